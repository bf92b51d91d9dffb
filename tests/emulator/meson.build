# The headers in include/ stand in for CUDA's own, runtime/cuda/primitives.cuh and profile/marks.h.
emulated_includes = [include_directories('include'), test_includes]
emulated_cpp_arguments = meson.get_compiler('cpp').get_supported_arguments(
  '-fno-strict-aliasing', '-Wno-unknown-pragmas', '-Wno-pass-failed',
  '-Wno-missing-field-initializers')

emulator = static_library('emulator', 'fiber.cpp', 'memory.cpp', 'scheduler.cpp', 'streams.cpp',
                          include_directories: emulated_includes,
                          cpp_args: emulated_cpp_arguments)

# The host compiler takes each kernel file through a C++ file that includes it.
as_cpp = generator(find_program('include-kernels'), output: '@BASENAME@.cu.cpp',
                   arguments: ['@INPUT@', '@OUTPUT@'])
emulated_kernels = []
foreach source : cuda_kernel_sources
  emulated_kernels += as_cpp.process(source)
endforeach

sds_emulated = static_library('sds_emulated', api_sources, cuda_host_sources, emulated_kernels,
                              'dense_libraries.cpp',
                              c_args: [api_arguments, '-DSDS_WITH_CUDA'],
                              cpp_args: emulated_cpp_arguments,
                              include_directories: emulated_includes,
                              dependencies: common_dependencies,
                              link_with: [sds_common, emulator])

test('emulator', executable('test-emulator', 'selftest.cpp', link_with: emulator,
                            cpp_args: emulated_cpp_arguments,
                            include_directories: emulated_includes, dependencies: criterion),
     suite: 'emulated')
