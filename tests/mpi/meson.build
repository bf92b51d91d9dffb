# The launcher is for Open MPI.
mpirun = find_program('mpirun', required: false)
if not mpi.found() or not mpirun.found()
  subdir_done()
elif not run_command(mpirun, '--version', check: false).stdout().contains('Open MPI')
  subdir_done()
endif
launch = find_program('launch')

# Open MPI's own leaks cannot be told from the library's, which test_memory.c counts instead.
mpi_environment = {'LSAN_OPTIONS': 'detect_leaks=0'}

mpi_support = declare_dependency(sources: files('harness.c', 'spread.c', 'test_devices.c'),
                                 compile_args: '-DLAUNCHER="@0@"'.format(launch.full_path()),
                                 include_directories: test_includes, dependencies: criterion)

mpi_tests = files('test_checks.c', 'test_errors.c', 'test_guest.c', 'test_product.c',
                  'test_solves.c', 'test_traffic.c')
spooles = cc.find_library('spooles', has_headers: 'spooles/SPOOLES.h', required: false)
if spooles.found()
  mpi_tests += files('test_spooles.c')
endif
program = executable('test-mpi', mpi_tests, link_with: [support, real_device],
                     dependencies: [mpi_support, sds_mpi_dep, spooles, math, cudart])
test('mpi', program, args: host_only, env: mpi_environment, suite: 'mpi', timeout: 300)
# On its first use, a driver or a simulator may take minutes to compile the PTX.
test('mpi-cuda', program, args: cuda_only, env: mpi_environment + {'MPIEXEC_TIMEOUT': '900'},
     suite: ['mpi', 'cuda'], timeout: 300)

test('mpi-emulated',
     executable('test-mpi-emulated', 'test_memory.c', '../memory/watched_heap.c',
                objects: sds_mpi_libraries.get_shared_lib().extract_all_objects(recursive: false),
                link_args: watched, dependencies: [mpi_support, on_emulator, mpi]),
     env: mpi_environment, suite: ['mpi', 'emulated'], timeout: 300)

if pytest.found()
  test('mpi-program', pytest, args: ['-q', '-p', 'no:cacheprovider', files('test_program.py')],
       env: mpi_environment + {'SDS_MPI_PROGRAM': sds_mpi_program.full_path()},
       depends: sds_mpi_program, suite: 'mpi', timeout: 300)
endif

example = custom_target(output: 'example.c', depfile: 'example.d',
                        depend_files: '../docs/manual.py',
                        command: [extract_c, 'mpi', '@OUTPUT@', '@DEPFILE@'])
test('mpi-manual-c', launch,
     args: ['3', executable('test-mpi-manual', example, dependencies: [sds_mpi_dep, math])],
     env: mpi_environment, suite: 'mpi')
test('mpi-manual-commands', run_commands, args: [launch.full_path(), '3', sds_mpi_program],
     env: mpi_environment, suite: 'mpi')
