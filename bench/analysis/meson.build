executable('bench-analysis', 'analysis.c', 'patterns.c',
           c_args: 'cholmod' in peers ? '-DWITH_CHOLMOD' : [],
           dependencies: [peers.get('cholmod', []), sds_dep, files_dep, math])
