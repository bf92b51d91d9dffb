cudss_includes = include_directories('.')
cudss_sources = files('analysis.c', 'arrays.c', 'config.c', 'data.c', 'execute.c', 'handle.c', 'log.c',
                      'matrix.c', 'members.c', 'refusals.c', 'results.c', 'schur.c', 'solve.c')
cudss_abis = {'0.7': '-DABI=7', '0.8': '-DABI=8', '1.0': '-DABI=10'}
cudss_libraries = {}
if not with_cuda
  subdir_done()
endif

# The three libraries have one name, and Meson builds a target in the folder that defines it.
foreach abi, abi_argument : cudss_abis
  cudss_options = {'c_args': abi_argument, 'soversion': abi[0],
                   'dependencies': [sds_dep, cudart, math, dependency('threads')],
                   'link_args': abi == '1.0' ? ['-Wl,--default-symver'] : [],
                   'gnu_symbol_visibility': 'hidden', 'install': true,
                   'install_dir': get_option('libdir') / 'sds/cudss-' + abi,
                   'install_rpath': '$ORIGIN/../..'}
  subdir(abi)
endforeach
