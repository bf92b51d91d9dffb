/* The solve for up to eight right-hand sides. */
#define ROW_VALUES 8
#include "solve/cpu/solve_kernel.h"
