ipopt_includes = include_directories('.')
ipopt_split_source = files('split.c')
ipopt_sources = ipopt_split_source + files('analysis.c', 'dump.c', 'entry.c', 'kkt.c', 'options.c',
                                           'prediction.c', 'report.c')

ipopt_dependencies = [math, dependency('threads')]

# Ipopt closes the plug-in after each run, which must not unload the library's thread-local state.
ipopt_link_arguments = ['-Wl,-z,nodelete']

sds_ipopt = shared_library('sds_ipopt', ipopt_sources, dependencies: [sds_dep, ipopt_dependencies],
                           gnu_symbol_visibility: 'hidden', link_args: ipopt_link_arguments,
                           install: true, install_rpath: '$ORIGIN')
