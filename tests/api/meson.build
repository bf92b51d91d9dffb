api_tests = files('backward_error.c', 'capture.c', 'checked.c', 'checked_inputs.c', 'common.c',
                  'layouts.c', 'memory.c', 'misuse.c', 'odd_matrices.c', 'parameters.c', 'phases.c',
                  'refinement.c', 'regularization.c', 'tuning.c')
api_emulated_tests = files('stalls.c')
