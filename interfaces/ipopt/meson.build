ipopt_includes = include_directories('.')
ipopt_split_source = files('split.c')

# Ipopt closes the plug-in after each run, which must not unload the library's thread-local state.
sds_ipopt = shared_library('sds_ipopt',
                           'dump.c', 'entry.c', 'kkt.c', 'options.c', 'report.c',
                           ipopt_split_source,
                           dependencies: [sds_dep, math, dependency('threads')],
                           gnu_symbol_visibility: 'hidden', link_args: '-Wl,-z,nodelete',
                           install: true, install_rpath: '$ORIGIN')
