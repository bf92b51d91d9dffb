executable('bench-results', 'results.c', dependencies: [sds_dep, files_dep])
