api_sources += files('backend.c')
common_sources += files('analyze.c', 'checks.c', 'create.c', 'execute.c', 'factorize.c',
                        'features.c', 'parameter_access.c', 'parameter_table.c', 'profile.c',
                        'results.c', 'settings.c', 'solve.c', 'value.c')
