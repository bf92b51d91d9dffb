profile_sources = files(
  'command.c', 'json.c', 'limit.c', 'summary.c', 'text.c', 'trace.c', 'ceilings/cpu.c',
  'picture/fronts.c', 'picture/pattern.c', 'picture/picture.c', 'picture/raster.c', 'picture/svg.c',
  'picture/timeline.c', 'picture/tree.c')
if with_cuda
  profile_sources += files('ceilings/cuda.c')
endif

# In each instruction set that the library's kernels have, and optimized in every build.
ceiling_loops = []
foreach isa, isa_arguments : cpu_instruction_sets
  ceiling_loops += static_library(
    'ceiling_loops_' + isa, 'ceilings/loops.c', include_directories: '..',
    c_args: isa_arguments + ['-ffp-contract=fast', '-DLOOPS=@0@_loops'.format(isa),
                             '-DISA_NAME="@0@"'.format(isa)],
    override_options: ['optimization=2'])
endforeach
