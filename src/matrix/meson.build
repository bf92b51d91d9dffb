common_sources += files('matrix.c', 'cpu/float32.c', 'cpu/float64.c', 'cpu/ranges.c')
cuda_kernel_sources += files('cuda/operations.cu')
