api_sources += files('backend.c')
common_sources += files('analyze.c', 'checks.c', 'create.c', 'exact.c', 'execute.c',
                        'factor_results.c', 'factorize.c', 'features.c', 'fixed_settings.c',
                        'members.c', 'parameter_access.c', 'parameter_table.c', 'profile.c',
                        'results.c', 'settings.c', 'solve.c', 'value.c', 'vectors.c')
