common_sources += files('amounts.c', 'from_trace.c', 'fronts.c', 'span.c', 'submatrix.c',
                        'tasks.c', 'trace.c')
