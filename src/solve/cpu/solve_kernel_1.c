/* The solve for one right-hand side. */
#define ROW_VALUES 1
#include "solve/cpu/solve_kernel.h"
