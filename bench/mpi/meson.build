estimate = executable('estimate', 'estimate.c', '../../src/mpi/mapping.c',
                      link_with: [cpu_driver, sds_libraries.get_static_lib()],
                      include_directories: library_includes,
                      dependencies: [files_dep, common_dependencies, cudart])
if not mpi.found()
  subdir_done()
endif

# Linked directly, OpenBLAS comes before whichever BLAS the system would give MUMPS.
parallel_mumps = [cc.find_library('openblas', required: false),
                  cc.find_library('dmumps', has_headers: 'dmumps_c.h', required: false)]
with_mumps = (parallel_mumps[0].found() and parallel_mumps[1].found()
              and cc.has_header_symbol('cblas.h', 'openblas_get_config'))
versus_mumps = executable('versus-mumps', 'versus.c', 'sds.c', with_mumps ? 'mumps.c' : [],
                          c_args: with_mumps ? '-DWITH_MUMPS' : [], link_with: cpu_driver,
                          dependencies: [sds_mpi_dep, files_dep, with_mumps ? parallel_mumps : []])

if is_variable('mpi_environment') and pytest.found()
  test('mpi-benchmarks', pytest,
       args: ['-q', '-p', 'no:cacheprovider', files('../../tests/mpi/test_benchmarks.py')],
       env: mpi_environment + {'ESTIMATE': estimate.full_path(),
                               'VERSUS_MUMPS': versus_mumps.full_path()},
       depends: [estimate, versus_mumps], suite: 'mpi', timeout: 300)
endif
