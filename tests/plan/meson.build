plan_tests = files('checker.c', 'test_plan.c', 'test_stalls.c')
