#include "factor/diagonal.h"

#include "matrix/row_sum.h"

static SDSStatus fetch_vector(const Executor *on, Pool *pool, const void *from, void **copy)
{
    *copy = new_vector(on, pool);
    SDS_TRY(pool->status);
    return on->space->download(*copy, from, vector_bytes(on), on->stream);
}

static SDSStatus answer(const Factor *factor, const SDSOutcome *outcome, DiagonalQuery query,
                        Pool *scratch, double *result)
{
    const Executor *on = factor->on;
    void *pivots = NULL, *scales = NULL;
    SDS_TRY(fetch_vector(on, scratch, factor->pivots, &pivots));
    if (factor->is_scaled && query != DIAGONAL_GROWTH)
        SDS_TRY(fetch_vector(on, scratch, factor->scale, &scales));

    double total = 0;
    for (int32_t k = 0; k < on->n; k++) {
        const bool valid = k < outcome->positive + outcome->negative;
        const double pivot = valid ? value_at(on, pivots, k) : 0;
        const double scale = scales && valid ? value_at(on, scales, factor->order[k]) : 1;
        if (query == DIAGONAL_VALUES)
            result[factor->order[k]] = pivot / (scale * scale);
        else if (k >= factor->eliminated)
            break;
        else if (query == DIAGONAL_LOG_DETERMINANT)
            total += log(fabs(pivot)) - 2 * log(scale);
        else
            total = larger(total, valid ? fabs(pivot) : INFINITY);
    }
    if (query != DIAGONAL_VALUES)
        *result = total;
    return SDS_OK;
}

SDSStatus sds_diagonal_read(const Factor *factor, const SDSOutcome *outcome, DiagonalQuery query,
                            double *result)
{
    Pool scratch = {0};
    const SDSStatus status = answer(factor, outcome, query, &scratch, result);
    sds_pool_free(&scratch);
    return status;
}
