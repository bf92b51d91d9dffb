/* What D says of the matrix. Each call waits, and takes the factorization's outcome. */
#pragma once

#include "factor/factor.h"

typedef enum {
    DIAGONAL_VALUES, /* n: D of the unscaled matrix, in the caller's numbering; 0 from a failure on
                      */
    DIAGONAL_LOG_DETERMINANT,
    DIAGONAL_GROWTH /* the largest |pivot| of the scaled matrix; infinite after a failure */
} DiagonalQuery;

SDSStatus sds_diagonal_read(const Factor *factor, const SDSOutcome *outcome, DiagonalQuery query,
                            double *result);
