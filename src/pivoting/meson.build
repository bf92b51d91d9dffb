common_sources += files('factor.c', 'fit.c', 'front.c', 'host_matrix.c', 'inversion.c', 'matching.c',
                        'multifrontal.c', 'results.c', 'substitution.c')
