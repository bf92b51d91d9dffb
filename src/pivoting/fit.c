/* The normal equations say that each row's scaled exponents sum to 0. They are solved by conjugate
 * gradients, with the rows' lengths as the preconditioner. */
#include "pivoting/fit.h"

/* A step carries a row's power one row further. Along a long chain, an exact fit would only make
 * the powers drift without end. */
enum { MOST_STEPS = 40 };

/* The fit ends when the rows' mean exponents are this near 0, as a root of their sum of squares. */
static const double CLOSE = 0.25;

/* Returns the product of the two. */
static double find_image(const HostMatrix *a, const double *direction, double *image)
{
    double product = 0;
    for (int32_t row = 0; row < a->n; row++) {
        double sum = direction[row] * (double)(a->start[row + 1] - a->start[row]);
        for (int64_t k = a->start[row]; k < a->start[row + 1]; k++)
            sum += direction[a->column[k]];
        image[row] = sum;
        product += sum * direction[row];
    }
    return product;
}

SDSStatus sds_fit_powers(const HostMatrix *a, const int16_t *exponent, Pool *scratch,
                         int32_t *power)
{
    double *fit = POOL_ZEROS(scratch, double, a->n), *residual = POOL_ZEROS(scratch, double, a->n);
    double *direction = POOL_ZEROS(scratch, double, a->n),
           *image = POOL_ARRAY(scratch, double, a->n);
    double *inverse_length = POOL_ARRAY(scratch, double, a->n);
    SDS_TRY(scratch->status);
    double before = INFINITY, square = 0;
    for (int32_t row = 0; row < a->n; row++) {
        const int64_t length = a->start[row + 1] - a->start[row];
        inverse_length[row] = length > 0 ? 1 / (double)length : 0;
        for (int64_t k = a->start[row]; k < a->start[row + 1]; k++)
            residual[row] -= exponent[k];
        square += residual[row] * residual[row] * inverse_length[row];
    }

    for (int32_t step = 0; step < MOST_STEPS && square > CLOSE * CLOSE; step++) {
        const double kept = square / before;
        for (int32_t row = 0; row < a->n; row++)
            direction[row] = residual[row] * inverse_length[row] + kept * direction[row];
        const double length = square / find_image(a, direction, image);
        before = square;
        square = 0;
        for (int32_t row = 0; row < a->n; row++) {
            fit[row] += length * direction[row];
            residual[row] -= length * image[row];
            square += residual[row] * residual[row] * inverse_length[row];
        }
    }
    for (int32_t row = 0; row < a->n; row++)
        power[row] = (int32_t)lround(fit[row]);
    return SDS_OK;
}
