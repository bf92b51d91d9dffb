# Each of these includes only from its own folder and from those below it:
#   main.c      the program sds
#   mpi/        the program sds-mpi
#   program.c   runs a command: analyze.c, bench.c, help.c, solve.c, profile/ or tune/
#   timing/     a system in the back end's memory, and the clocks that time it
#   system/     A x = b on the host, and the steps with a solver that every command takes
#   arguments/  the command line
#   output/     messages, reports and JSON
#   files/      matrices, vectors and orderings in files
#   base/       the clock, and the fields of a tuning
subdir('files')

# What sds and sds-mpi share.
command_sources = files(
  'analyze.c', 'bench.c', 'help.c', 'program.c', 'solve.c',
  'arguments/options.c', 'arguments/parse.c', 'arguments/paths.c',
  'output/json.c', 'output/messages.c', 'output/report.c', 'output/report_json.c', 'output/words.c',
  'system/session.c', 'system/system.c',
  'timing/accuracy.c', 'timing/benchmark.c', 'timing/fixture.c', 'timing/signs.c',
  'timing/stage_host.c')

# What only sds has.
one_process_sources = files(
  'system/calls_local.c',
  'profile/command.c', 'profile/json.c', 'profile/limit.c', 'profile/summary.c', 'profile/text.c',
  'profile/trace.c', 'profile/ceilings/cpu.c', 'profile/picture/fronts.c',
  'profile/picture/pattern.c', 'profile/picture/picture.c', 'profile/picture/raster.c',
  'profile/picture/svg.c', 'profile/picture/timeline.c', 'profile/picture/tree.c',
  'tune/comparison.c', 'tune/search.c', 'tune/stop.c', 'tune/tune.c', 'tune/workload.c')
if with_cuda
  command_sources += files('timing/stage_cuda.c')
  one_process_sources += files('profile/ceilings/cuda.c')
endif

# In each instruction set that the library's kernels have, and optimized in every build.
ceiling_loops = []
foreach isa, isa_arguments : cpu_instruction_sets
  ceiling_loops += static_library(
    'ceiling_loops_' + isa, 'profile/ceilings/loops.c',
    c_args: isa_arguments + ['-ffp-contract=fast', '-DLOOPS=@0@_loops'.format(isa),
                             '-DISA_NAME="@0@"'.format(isa)],
    override_options: ['optimization=2'])
endforeach

# For the program and its tests, each of which links the solver in its own way.
cli_dependencies = [files_dep, cudart, dependency('threads')]
cli_compile_arguments = with_cuda ? ['-DSDS_WITH_CUDA'] : []
cli_headers = [sds_dep.partial_dependency(includes: true, compile_args: true), cli_dependencies]
command_library = static_library('sds_commands', command_sources, c_args: cli_compile_arguments,
                                 dependencies: cli_headers)
cli_library = static_library('sds_cli', one_process_sources,
                             link_with: [command_library, ceiling_loops],
                             c_args: cli_compile_arguments, dependencies: cli_headers)

sds_program = executable('sds', 'main.c', link_with: cli_library,
                         dependencies: [sds_dep, cli_dependencies],
                         install: true, install_rpath: '$ORIGIN/..' / get_option('libdir'))

if mpi.found()
  sds_mpi_program = executable(
    'sds-mpi', 'mpi/blocks.c', 'mpi/calls.c', 'mpi/device.c', 'mpi/main.c', 'mpi/requests.c',
    c_args: cli_compile_arguments, link_with: command_library,
    dependencies: [sds_mpi_dep, cli_dependencies],
    install: true, install_rpath: '$ORIGIN/..' / get_option('libdir'))
endif
