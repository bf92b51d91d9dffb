/* One row of a product with A, and its backward error. Both back ends use these rules. */
#pragma once

#include <float.h>

#include "matrix/operations.h"

/* How each term a x is formed. Exact ones are slower. */
typedef enum { ROUNDED_TERMS, EXACT_TERMS } Terms;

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

SDS_ANYWHERE double typed_value(const void *values, size_t value_bytes, int64_t k)
{
    return value_bytes == sizeof(float) ? ((const float *)values)[k] : ((const double *)values)[k];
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

/* An exact term is rounded by fma too, since a compiler may fuse a plain product into the sum. */
SDS_ANYWHERE void add_term(RowSum *row, double entry, double x, Terms terms)
{
    const double term = terms == EXACT_TERMS ? fma(entry, x, 0.0) : entry * x;
    add_compensated(row, term);
    if (terms == EXACT_TERMS)
        row->carry += fma(entry, x, -term);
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

/* A smaller unknown may have lost digits to underflow. */
SDS_ANYWHERE double least_unknown(size_t value_bytes)
{
    return value_bytes == sizeof(float) ? 0x1p10 * FLT_MIN : 0x1p26 * DBL_MIN;
}

/* Its product with that is the least normal number. */
SDS_ANYWHERE double least_entry(size_t value_bytes)
{
    return value_bytes == sizeof(float) ? 0x1p-10 : 0x1p-26;
}

/* The backward error of Oettli and Prager divides a row's residual by |A||x| + |b|. No change of
 * units alters that ratio, and no other row's size enters it. The last term allows for underflow.
 */
SDS_ANYWHERE double row_size(const RowSum *row, double b, size_t value_bytes)
{
    return row->magnitude + fabs(b) +
           larger(row->largest, least_entry(value_bytes)) * least_unknown(value_bytes);
}

SDS_ANYWHERE double row_error(double residual, double size)
{
    return size < INFINITY ? size_or_infinity(residual / size) : INFINITY;
}
