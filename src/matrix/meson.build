common_sources += files('matrix.c', 'cpu/ranges.c')
cpu_kernel_sources += files('cpu/operations.c', 'cpu/slices.c')
cuda_kernel_sources += files('cuda/operations.cu')
