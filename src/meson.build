internal_includes = include_directories('.')
library_includes = [public_includes, internal_includes]

# Each folder adds to these.
common_sources = []      # C that is the same with and without CUDA
common_libraries = []    # static libraries of such code, built with flags of their own
common_dependencies = [math, dependency('threads'), cc.find_library('dl', required: false)]
api_sources = []         # C that asks whether SDS_WITH_CUDA is defined
cpu_kernel_sources = []  # C that is compiled for each instruction set and value type
cuda_host_sources = []   # C that only a build with CUDA has
cuda_kernel_sources = [] # .cu files

# The layers, lowest first. A folder includes only itself and earlier ones (scripts/check-includes).
layers = ['runtime', 'tuning', 'analysis', 'matrix', 'profile', 'fused', 'solve', 'engine', 'api']
foreach layer : layers
  subdir(layer)
endforeach

sds_common = static_library('sds_common', common_sources, link_whole: common_libraries,
                            include_directories: library_includes,
                            dependencies: common_dependencies,
                            gnu_symbol_visibility: 'hidden', pic: true)

api_arguments = ['-DSDS_VERSION="@0@"'.format(meson.project_version())]
backend_sources = no_device_sources
backend_arguments = []

if with_cuda
  # nvcc runs as a generator because Meson's own CUDA rules do not track a .cu file's headers.
  # Without exceptions and guarded statics, the objects need no C++ runtime.
  nvcc_arguments = ['-std=c++17', '-O3', '-lineinfo', '-cudart=shared',
                    '-Xcompiler=-fPIC,-fvisibility=hidden,-fno-exceptions,-fno-threadsafe-statics',
                    '-I' + meson.current_source_dir(),
                    '-I' + meson.project_source_root() / 'include']
  if get_option('werror')
    nvcc_arguments += ['-Werror=all-warnings']
  endif
  foreach arch : gpu_architectures
    nvcc_arguments += ['-gencode=arch=compute_@0@,code=[sm_@0@,compute_@0@]'.format(arch)]
  endforeach
  compile_cuda = generator(nvcc, output: '@BASENAME@.cu.o', depfile: '@BASENAME@.cu.d',
                           arguments: nvcc_arguments + ['-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@',
                                                        '-o', '@OUTPUT@'])

  backend_sources = [cuda_host_sources, dense_library_sources,
                     compile_cuda.process(cuda_kernel_sources)]
  backend_arguments = ['-DSDS_WITH_CUDA']
endif

sds_libraries = both_libraries('sds', api_sources, backend_sources, link_whole: sds_common,
                               c_args: api_arguments + backend_arguments,
                               include_directories: library_includes,
                               dependencies: [common_dependencies, cudart],
                               gnu_symbol_visibility: 'hidden',
                               version: meson.project_version(), install: true)

sds_dep = declare_dependency(link_with: sds_libraries.get_shared_lib(),
                             include_directories: public_includes)
