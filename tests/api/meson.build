api_tests = files('backward_error.c', 'capture.c', 'check_steps.c', 'checked.c', 'checked_graphs.c',
                  'checked_inputs.c', 'columns.c', 'common.c', 'graded.c', 'history.c',
                  'layouts.c', 'memory.c',
                  'misuse.c', 'odd_matrices.c', 'parameters.c', 'phases.c', 'refinement.c',
                  'regularization.c', 'slices.c', 'tuning.c')
api_emulated_tests = files('stalls.c', 'waits.c')
