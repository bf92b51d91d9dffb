common_sources += files('cpu/launch.c')
cpu_kernel_sources += files('cpu/inverse_kernel.c')
cuda_host_sources += files('cuda/launch.c')
cuda_kernel_sources += files('cuda/inverse_kernel.cu')
