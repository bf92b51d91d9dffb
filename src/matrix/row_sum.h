/* One row of a product with A, and its backward error. Both back ends use these rules. */
#pragma once

#include <float.h>

#include "matrix/operations.h"

/* A zeroed RowSum is empty. */
typedef struct {
    double sum, carry; /* the sum of the terms a x, and what rounding took from it */
    double magnitude;  /* the sum of |a x| */
    double largest;    /* the largest |a| */
    double diagonal;   /* held back until its shift joins it */
} RowSum;

SDS_ANYWHERE double larger(double a, double b)
{
    return a > b ? a : b;
}

/* |value|, with NaN as infinity so that no maximum can lose it. */
SDS_ANYWHERE double size_or_infinity(double value)
{
    return fabs(value) < INFINITY ? fabs(value) : INFINITY;
}

SDS_ANYWHERE double row_shift(const MatrixView *a, int32_t row)
{
    return callers_shift(a->shifts, a->sign ? a->sign[row] : 0);
}

/* Knuth's two-sum. With it a dense row's residual is as accurate as a short one's. */
SDS_ANYWHERE void add_compensated(RowSum *row, double term)
{
    const double sum = row->sum + term, taken = sum - row->sum;
    row->carry += (row->sum - (sum - taken)) + (term - taken);
    row->sum = sum;
}

SDS_ANYWHERE void add_term(RowSum *row, double entry, double x)
{
    const double term = entry * x;
    add_compensated(row, term);
    row->magnitude += fabs(term);
    row->largest = larger(row->largest, fabs(entry));
}

SDS_ANYWHERE double row_total(const RowSum *row)
{
    return fabs(row->sum) < INFINITY ? row->sum + row->carry : row->sum;
}

SDS_ANYWHERE double row_residual(RowSum row, double b)
{
    add_compensated(&row, -b);
    return -row_total(&row);
}

/* The backward error of Arioli, Demmel and Duff divides a row's residual by |A||x| + |b|. Where
 * that is negligible, the row's largest entry times the largest |x| stands in for |b|. The
 * threshold uses double's epsilon for floats too, where their own would pass 1 at n = 8,400. */
SDS_ANYWHERE double row_size(const RowSum *row, double b, double largest_x, int32_t n)
{
    const double reach = row->largest * largest_x;
    const bool negligible =
        row->magnitude + fabs(b) <= 1000.0 * n * DBL_EPSILON * (reach + fabs(b));
    return row->magnitude + (negligible && reach < INFINITY ? reach : fabs(b));
}

SDS_ANYWHERE double row_error(double residual, double size, double largest_x)
{
    if (!(size < INFINITY && largest_x < INFINITY))
        return INFINITY;
    return residual == 0 ? 0 : size_or_infinity(residual / size);
}

SDS_ANYWHERE double weighted_product(double u, double v, double size)
{
    return size > 0 ? (u / size) * (v / size) : 0;
}
