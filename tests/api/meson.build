api_tests = files('backward_error.c', 'capture.c', 'check_steps.c', 'checked.c', 'checked_graphs.c',
                  'checked_inputs.c', 'columns.c', 'common.c', 'ensemble.c', 'familiar_names.c',
                  'graded.c', 'history.c', 'inverse.c', 'layouts.c', 'memory.c', 'misuse.c',
                  'odd_matrices.c', 'parameters.c', 'parts.c', 'phases.c', 'refinement.c',
                  'regularization.c', 'schur.c', 'slices.c', 'tuning.c', 'ubatch.c')
api_emulated_tests = files('stalls.c', 'waits.c')
