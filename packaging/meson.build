meson.override_dependency('sds', sds_dep)

install_subdir('../include/sds', install_dir: get_option('includedir'),
               exclude_files: mpi.found() ? [] : ['mpi.h'])
install_data('../LICENSE', install_dir: get_option('datadir') / 'doc/sds')

pkgconfig = import('pkgconfig')
pkgconfig.generate(sds_libraries, libraries_private: common_dependencies,
                   description: 'A sparse direct solver for interior-point optimizers')

# MPI's own flags come from its compiler, mpicc, since not every MPI has a file for pkg-config.
if mpi.found()
  meson.override_dependency('sds_mpi', sds_mpi_dep)
  pkgconfig.generate(name: 'sds_mpi', requires: 'sds', libraries: ['-L${libdir}', '-lsds_mpi'],
                     description: 'SDS over MPI')
endif

foreach name : ['sdsConfig.cmake', 'sdsConfigVersion.cmake']
  configure_file(input: name + '.in', output: name,
                 configuration: {'version': meson.project_version(),
                                 'libdir': get_option('prefix') / get_option('libdir'),
                                 'includedir': get_option('prefix') / get_option('includedir')},
                 install_dir: get_option('libdir') / 'cmake/sds')
endforeach
