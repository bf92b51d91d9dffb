/* The solve for up to four right-hand sides. */
#define ROW_VALUES 4
#include "solve/cpu/solve_kernel.h"
