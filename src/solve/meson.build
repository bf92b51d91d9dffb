common_sources += files('attempts.c', 'inertia.c', 'policy.c', 'refine.c', 'solve.c',
                        'staging.c',
                        'cpu/lanes.c', 'cpu/launch.c', 'cpu/packed.c', 'cpu/plan.c')
cpu_kernel_sources += files('cpu/packed_kernels.c', 'cpu/scans.c', 'cpu/solve_kernel_1.c',
                            'cpu/solve_kernel_4.c', 'cpu/solve_kernel_8.c')
cuda_host_sources += files('cuda/lanes.c', 'cuda/launch.c', 'cuda/plan.c', 'cuda/tables.c')
cuda_kernel_sources += files('cuda/part_steps.cu', 'cuda/scans.cu', 'cuda/solve_kernel.cu')
