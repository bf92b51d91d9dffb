profile_tests = files('../backends/cases.c', 'checker.c', 'test_calls.c', 'test_lanes.c',
                      'test_span.c', 'test_tasks.c')
profile_emulated_tests = files('test_emulated.c')
