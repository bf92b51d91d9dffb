common_sources += files('factor.c', 'pass.c', 'workspace.c', 'cpu/entries.c', 'cpu/lanes.c',
                        'cpu/launch.c', 'cpu/plan.c', 'cpu/schedule.c', 'cpu/tables.c')
cpu_kernel_sources += files('cpu/factor_kernel.c', 'cpu/product.c', 'cpu/small_fronts.c',
                            'cpu/tiles.c')
cuda_host_sources += files('cuda/lanes.c', 'cuda/launch.c', 'cuda/plan.c', 'cuda/tile_tables.c',
                           'cuda/trace.c', 'cuda/warp_tables.c', 'cuda/wide/wide.c')
cuda_kernel_sources += files('cuda/factor_kernel.cu', 'cuda/schur.cu',
                             'cuda/wide/wide_kernels.cu')
dense_library_sources = files('cuda/wide/libraries.c')
