# Finds the CUDA toolkit. Sets with_cuda, cudart and cuda_library_folders, and with a toolkit also
# nvcc, cuda_include_arguments, with_dense_libraries and gpu_architectures.
oldest_toolkit = '12.0'

with_cuda = false
cuda_library_folders = []
cudart = dependency('', required: false)
nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: get_option('cuda'))
if not nvcc.found()
  subdir_done()
endif

nvcc_says = run_command(nvcc, '--version', check: true).stdout()
toolkit = nvcc_says.split('release ')[1].split(',')[0]
if toolkit.version_compare('<' + oldest_toolkit)
  too_old = '@0@ is from CUDA @1@, and the CUDA back end needs @2@ or later'.format(
    nvcc.full_path(), toolkit, oldest_toolkit)
  if get_option('cuda').enabled()
    error(too_old)
  endif
  warning(too_old + '; building for the CPU alone')
  subdir_done()
endif

# NVIDIA and conda lay a toolkit out differently, so nvcc is asked for its folders. A toolkit in the
# system's own folders names none. The stubs are for linking only, and must reach no run path.
cuda_include_arguments = []
dry_run = run_command(nvcc, '--dryrun', '-c', '-x', 'cu', '/dev/null', check: true)
foreach line : dry_run.stderr().split('\n')
  foreach word : line.split('"')
    if line.startswith('#$ INCLUDES=') and word.startswith('-I')
      cuda_include_arguments += '-isystem' + word.substring(2)
    elif line.startswith('#$ LIBRARIES=') and word.startswith('-L') and not word.endswith('/stubs')
      cuda_library_folders += word.substring(2)
    endif
  endforeach
endforeach
if dry_run.stderr().contains('#$ TOP=') # Some packagings name a lib64, and have only lib.
  cuda_library_folders += dry_run.stderr().split('#$ TOP=')[1].split('\n')[0].strip() / 'lib'
endif

# The C files and the kernels pass CUDA's structs to one runtime, and those differ between releases.
# The comment in the prefix keeps Meson from reusing its answer after an upgrade in place.
headers = cc.get_define('CUDART_VERSION',
                        prefix: '#include <cuda_runtime_api.h> /* @0@ */'.format(toolkit),
                        args: cuda_include_arguments).to_int()
headers = '@0@.@1@'.format(headers / 1000, headers % 1000 / 10)
if headers != toolkit
  error(('@0@ is from CUDA @1@, but the C compiler finds the headers of CUDA @2@. Take the other ' +
         'toolkit out of CFLAGS and CPATH, or set -Dcuda=disabled').format(
           nvcc.full_path(), toolkit, headers))
endif
cudart = declare_dependency(compile_args: cuda_include_arguments,
                            dependencies: cc.find_library('cudart', dirs: cuda_library_folders))

# A toolkit may lack these two, and the compiler then finds those of another.
with_dense_libraries = cc.compiles('''#include <cublas_v2.h>
  #include <cuda_runtime_api.h>
  #include <cusolverDn.h>
  _Static_assert(CUBLAS_VER_MAJOR == CUDART_VERSION / 1000, "of CUDA @0@");'''.format(toolkit),
  args: cuda_include_arguments, name: 'the headers of cuBLAS and cuSOLVER')

# Machine code serves every later card of its major version. Any other card makes the driver
# compile the PTX, which takes seconds and fails if the driver is older than the toolkit.
gpu_architectures = get_option('gpu_architectures')
if gpu_architectures.length() == 0
  known = run_command(nvcc, '--list-gpu-arch', check: true).stdout().split()
  foreach arch : ['75', '80', '90', '100', '120']
    if 'compute_' + arch in known
      gpu_architectures += arch
    endif
  endforeach
endif

with_cuda = true
summary({'Toolkit': toolkit, 'Compute capabilities': gpu_architectures}, section: 'CUDA',
        list_sep: ', ')
