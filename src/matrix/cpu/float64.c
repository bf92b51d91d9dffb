typedef double real;
#define OPERATIONS sds_cpu_matrix_float64
#include "matrix/cpu/operations.h"
