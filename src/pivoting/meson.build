common_sources += files('factor.c', 'fit.c', 'front.c', 'host_matrix.c', 'matching.c',
                        'multifrontal.c', 'substitution.c')
