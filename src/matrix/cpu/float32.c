typedef float real;
#define OPERATIONS sds_cpu_matrix_float32
#include "matrix/cpu/operations.h"
