common_sources += files('launch.c')
cpu_kernel_sources += files('factorization.c', 'sweeps.c')
