/* Local changes to x, for rows whose terms are far smaller than their neighbours'. Both back ends
 * use these rules.
 *
 * Each correction leaves noise in such a row, which refinement would need many more steps to get
 * below the row's own size, and for ever where the exact terms are zero. These changes are only
 * guesses: x keeps them if its backward error then proves to be small. */
#pragma once

#include "matrix/row_sum.h"

typedef struct {
    const void *x, *b, *residual, *row_size;
    const void *previous; /* x before the last step; NULL if there was none */
    double bound;         /* only rows with a larger error change their unknowns */
} NoiseJob;

/* To bound the work, only short rows are solved, and for unknowns that are in few rows. */
enum { MOST_TERMS = 16, MOST_NEIGHBOURS = 128 };

/* A row may pass on this multiple of its error to other rows, for the next round to remove. */
#define PASSED_ON 2

SDS_ANYWHERE bool is_over_bound(const NoiseJob *job, size_t value_bytes, int64_t row)
{
    return fabs(typed_value(job->residual, value_bytes, row)) >
           job->bound * typed_value(job->row_size, value_bytes, row);
}

/* Whether all the row's unknowns should be tried as zeros. */
SDS_ANYWHERE bool may_be_noise(const NoiseJob *job, size_t value_bytes, int64_t row)
{
    return typed_value(job->b, value_bytes, row) == 0 && is_over_bound(job, value_bytes, row);
}

/* Whether an unknown should be, even if its rows agree: the last step took most of it away. */
SDS_ANYWHERE bool is_fading(const NoiseJob *job, size_t value_bytes, int64_t j)
{
    return job->previous && fabs(typed_value(job->x, value_bytes, j)) <
                                fabs(typed_value(job->previous, value_bytes, j)) / 2;
}

SDS_ANYWHERE int64_t row_length(const Rows *rows, int32_t row)
{
    return rows->start[row + 1] - rows->start[row];
}

/* The entry in a slot of the row, with its shift. */
SDS_ANYWHERE double entry_at(const MatrixView *a, size_t value_bytes, int32_t row, int64_t slot)
{
    return typed_value(a->values, value_bytes, a->rows.source[slot]) +
           (a->rows.column[slot] == row ? row_shift(a, row) : 0);
}

/* Its nonzeros; but all long rows count alike. */
SDS_ANYWHERE int64_t terms_in(const MatrixView *a, size_t value_bytes, int32_t row)
{
    if (row_length(&a->rows, row) > MOST_TERMS)
        return MOST_TERMS + 1;
    int64_t count = 0;
    for (int64_t slot = a->rows.start[row]; slot < a->rows.start[row + 1]; slot++)
        count += entry_at(a, value_bytes, row, slot) != 0;
    return count;
}

SDS_ANYWHERE bool comes_first(int64_t terms, int32_t row, int64_t other_terms, int32_t other)
{
    return terms < other_terms || (terms == other_terms && row < other);
}

/* What it costs a row over the bound to move unknown j by `change`: the number of such rows that
 * hold j, plus the error that the others get. It is infinite if that error is over `allowed`, or if
 * j belongs to another row. It belongs to the shortest, so no two rows write it. */
SDS_ANYWHERE double cost_of_moving(const MatrixView *a, size_t value_bytes, const NoiseJob *job,
                                   int32_t row, int64_t terms, int32_t j, double change,
                                   double allowed)
{
    const Rows *rows = &a->rows;
    if (row_length(rows, j) > MOST_NEIGHBOURS)
        return INFINITY;
    double sharers = 0, harm = 0;
    for (int64_t slot = rows->start[j]; slot < rows->start[j + 1]; slot++) {
        const int32_t other = rows->column[slot];
        const double entry = entry_at(a, value_bytes, j, slot);
        if (other == row || entry == 0)
            continue;
        if (!is_over_bound(job, value_bytes, other))
            harm =
                larger(harm, fabs(entry * change) / typed_value(job->row_size, value_bytes, other));
        else if (comes_first(terms_in(a, value_bytes, other), other, terms, row))
            return INFINITY;
        else
            sharers++;
    }
    return harm <= allowed ? sharers + harm : INFINITY;
}

/* A step of Jacobi's method for a row over the bound. Returns the unknown that it solves for, and
 * that one's *value; or -1. */
SDS_ANYWHERE int32_t solve_row(const MatrixView *a, size_t value_bytes, const NoiseJob *job,
                               int32_t row, double *value)
{
    const Rows *rows = &a->rows;
    if (!is_over_bound(job, value_bytes, row) || row_length(rows, row) > MOST_TERMS)
        return -1;
    const double residual = typed_value(job->residual, value_bytes, row);
    const double error = fabs(residual) / typed_value(job->row_size, value_bytes, row);
    const int64_t terms = terms_in(a, value_bytes, row);
    int64_t chosen = -1;
    double least = INFINITY;
    for (int64_t slot = rows->start[row]; slot < rows->start[row + 1]; slot++) {
        const double entry = entry_at(a, value_bytes, row, slot);
        const double cost =
            entry == 0 ? INFINITY
                       : cost_of_moving(a, value_bytes, job, row, terms, rows->column[slot],
                                        residual / entry, larger(job->bound, PASSED_ON * error));
        chosen = cost < least ? slot : chosen;
        least = fmin(least, cost);
    }
    if (chosen < 0)
        return -1;

    double rest = typed_value(job->b, value_bytes, row);
    bool has_diagonal = false;
    for (int64_t slot = rows->start[row]; slot < rows->start[row + 1]; slot++) {
        has_diagonal |= rows->column[slot] == row;
        if (slot != chosen)
            rest -= entry_at(a, value_bytes, row, slot) *
                    typed_value(job->x, value_bytes, rows->column[slot]);
    }
    if (!has_diagonal)
        rest -= row_shift(a, row) * typed_value(job->x, value_bytes, row);
    *value = rest / entry_at(a, value_bytes, row, chosen);
    return rows->column[chosen];
}
