backends_tests = files('cases.c', 'test_answers.c', 'test_batches.c', 'test_failures.c', 'test_fronts.c',
                       'test_numerics.c', 'test_packed.c', 'test_pivoting.c', 'test_schedules.c',
                       'test_solves.c', 'test_strategies.c', 'test_tunings.c')
backends_emulated_tests = files('test_forced_schedules.c')
