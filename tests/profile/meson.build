profile_tests = files('../backends/cases.c', 'checker.c', 'test_calls.c', 'test_lanes.c',
                      'test_span.c', 'test_tasks.c')
profile_emulated_tests = files('test_emulated.c')

# The sanitizers see the same kernels in the other tests, and would take up to a minute over these.
runs_counts = get_option('b_sanitize') == 'none'

# These builds of the CPU's kernels count their operations, and displace the library's own: doubles
# on the narrowest vectors, and floats on whichever are the processor's widest.
counting_kernels = []
foreach isa, isa_arguments : cpu_instruction_sets
  foreach type : isa == 'portable' ? ['double', 'float'] : ['float']
    variant = isa + '_' + type
    counting_kernels += static_library(
      'counting_' + variant, cpu_kernel_sources,
      c_args: isa_arguments + ['-fopenmp-simd', '-DREAL=' + type, '-DVARIANT=' + variant],
      override_options: ['optimization=0'], include_directories: emulated_includes,
      build_by_default: runs_counts)
  endforeach
endforeach

counts = executable('test-counts', 'test_counts.c', 'checker.c', '../backends/cases.c',
                    link_whole: counting_kernels, dependencies: on_emulator,
                    build_by_default: runs_counts)
if runs_counts
  test('counts', counts, suite: 'emulated', timeout: 300)
endif
