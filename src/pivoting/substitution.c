#include "pivoting/substitution.h"

#include "matrix/probe.h"

/* With four, an estimate is 100 times too small once in 5,000. */
enum { SAMPLES = 4 };

void sds_pivoted_forward(const PivotedLDL *ldl, double *y)
{
    for (int32_t index = 0; index < ldl->front_count; index++) {
        const FrontFactor *front = &ldl->fronts[index];
        const int32_t *variable = ldl->variables + front->first_row;
        const double *l = ldl->lower + front->first_value;
        for (int32_t j = 0; j < front->eliminated; j++) {
            const double known = y[variable[j]];
            for (int32_t i = j + 1; i < front->rows; i++)
                y[variable[i]] -= *l++ * known;
        }
    }
}

void sds_pivoted_divide(const PivotedLDL *ldl, bool keeps_null, double *y)
{
    for (int32_t k = 0; k < ldl->eliminated; k++) {
        const Pivot *pivot = &ldl->pivots[k];
        const bool dropped = pivot->is_null && !keeps_null;
        double *first = &y[ldl->order[k]];
        if (pivot->below == 0) {
            *first = dropped || pivot->diagonal == 0 ? 0 : *first / pivot->diagonal;
            continue;
        }
        const PairInverse inverse = dropped ? (PairInverse){0} : invert_pair(pivot);
        double *second = &y[ldl->order[++k]];
        const double u = *first, v = *second;
        *first = u * inverse.first + v * inverse.below;
        *second = u * inverse.below + v * inverse.second;
    }
}

void sds_pivoted_backward(const PivotedLDL *ldl, double *y)
{
    for (int32_t index = ldl->front_count - 1; index >= 0; index--) {
        const FrontFactor *front = &ldl->fronts[index];
        const int32_t *variable = ldl->variables + front->first_row;
        for (int64_t j = front->eliminated - 1; j >= 0; j--) {
            const double *l = column_of_l(ldl, front, j);
            double sum = 0;
            for (int64_t i = j + 1; i < front->rows; i++)
                sum += *l++ * y[variable[i]];
            y[variable[j]] -= sum;
        }
    }
}

/* Pivot k is v' A v, where v is row k of L's inverse. So a change E of A moves it by v' E v, and it
 * is judged against |v|^2. Forward sweeps of random vectors estimate that for all rows at once. */
SDSStatus sds_pivoted_mark_null(PivotedLDL *ldl, double rounding, Pool *scratch)
{
    double *y = POOL_ARRAY(scratch, double, ldl->n), *squares = POOL_ZEROS(scratch, double, ldl->n);
    SDS_TRY(scratch->status);
    for (int64_t sample = 0; sample < SAMPLES; sample++) {
        for (int32_t i = 0; i < ldl->n; i++)
            y[i] = random_entry(sample * ldl->n + i);
        sds_pivoted_forward(ldl, y);
        for (int32_t k = 0; k < ldl->eliminated; k++)
            squares[k] += y[ldl->order[k]] * y[ldl->order[k]] / (SAMPLES * RANDOM_VARIANCE);
    }
    for (int32_t k = 0; k < ldl->eliminated; k++) {
        Pivot *pivot = &ldl->pivots[k];
        if (pivot->below == 0) {
            pivot->is_null = fabs(pivot->diagonal) <= rounding * fmax(squares[k], 1);
            continue;
        }
        const double square = sqrt(fmax(squares[k], 1) * fmax(squares[k + 1], 1));
        pivot->is_null = pivot[1].is_null = fabs(pivot->below) <= rounding * square;
        k++;
    }
    return SDS_OK;
}
