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

# The layers, lowest first. A folder includes only itself and earlier ones (scripts/check-structure).
layers = ['runtime', 'tuning', 'analysis', 'matrix', 'profile', 'factor', 'fused', 'interleaved',
          'inverse', 'pivoting', 'solve', 'batch', 'api', 'mpi']
foreach layer : layers
  subdir(layer)
endforeach

# The CPU's kernels are compiled for each instruction set and value type; launch.c chooses.
cpu_instruction_sets = {'portable': ['-DVECTOR_BYTES=16']}
if host_machine.cpu_family() == 'x86_64'
  # Haswell alone lacks the prefetch for writing, and skips it.
  x86_arguments = ['-mfma', '-mprfchw']
  cpu_instruction_sets += {'avx2': ['-DVECTOR_BYTES=32', '-mavx2', x86_arguments],
                           'avx512': ['-DVECTOR_BYTES=64', '-mavx512f', x86_arguments]}
endif

# Their loops are unrolled by pragmas, so -O3 would only double the time that they take to compile.
cpu_kernel_options = get_option('optimization') == '3' ? ['optimization=2'] : []
if get_option('b_sanitize') != 'none'
  cpu_kernel_options = ['optimization=0'] # Unrolled with every check, a file takes clang minutes.
endif
# A product is fused with its sum in every loop or in none, so that kernels can agree bit for bit.
fusing = ['-ffp-contract=fast']
if cc.get_id() == 'gcc'
  fusing += cc.get_supported_arguments('--param=avoid-fma-max-bits=0')
endif
foreach isa, isa_arguments : cpu_instruction_sets
  foreach type : ['double', 'float']
    variant = isa + '_' + type
    common_libraries += static_library(
      'sds_' + variant, cpu_kernel_sources,
      c_args: [isa_arguments, fusing, '-fopenmp-simd', '-DREAL=' + type, '-DVARIANT=' + variant],
      override_options: cpu_kernel_options, include_directories: library_includes,
      gnu_symbol_visibility: 'hidden', pic: true)
  endforeach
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
  if with_dense_libraries
    backend_arguments += '-DSDS_WITH_DENSE_LIBRARIES'
  endif
endif

sds_libraries = both_libraries('sds', api_sources, backend_sources, link_whole: sds_common,
                               c_args: api_arguments + backend_arguments,
                               include_directories: library_includes,
                               dependencies: [common_dependencies, cudart],
                               gnu_symbol_visibility: 'hidden',
                               version: meson.project_version(), install: true)

sds_dep = declare_dependency(link_with: sds_libraries.get_shared_lib(),
                             include_directories: public_includes)

# It has its own hidden copies of the helpers that it shares with libsds, but reaches the kernels
# and the orderings through that library. So the two must come from one build.
mpi = dependency('mpi', language: 'c', required: get_option('mpi'), include_type: 'system')
if mpi.found()
  sds_mpi_libraries = both_libraries(
    'sds_mpi', sds_mpi_sources, link_with: [sds_libraries.get_shared_lib(), sds_common],
    c_args: api_arguments, link_args: ['-Wl,--exclude-libs,ALL'],
    include_directories: library_includes, dependencies: [common_dependencies, mpi],
    gnu_symbol_visibility: 'hidden', version: meson.project_version(), install: true,
    install_rpath: '$ORIGIN')
  sds_mpi_dep = declare_dependency(link_with: sds_mpi_libraries.get_shared_lib(),
                                   dependencies: [sds_dep, mpi])
endif
