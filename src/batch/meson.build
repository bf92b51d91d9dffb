common_sources += files('batch.c', 'exact.c', 'factorize.c', 'solve.c')
