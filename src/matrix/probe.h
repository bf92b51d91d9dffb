/* What a checked factorization needs to know of each row. Both back ends use these rules. */
#pragma once

#include "matrix/row_sum.h"

#define RANDOM_VARIANCE (7.0 / 12)

/* A fixed sequence with either sign and magnitudes from 1/2 to 1, by the mixing function of
 * SplitMix64. */
SDS_ANYWHERE double random_entry(int64_t index)
{
    uint64_t bits = (uint64_t)(index + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    const double half = (double)(int64_t)(bits ^ (bits >> 31)) * 0x1p-64;
    return half + (half < 0 ? -0.5 : 0.5);
}

/* Chooses the rows that get the static shift, and its sign in each. */
typedef struct {
    double bound;          /* on the magnitude of their scaled diagonal */
    double small;          /* the bound of a second attempt */
    int8_t *diagonal_sign; /* scratch */
    int8_t *code;          /* out: as sign_code gives */
} ShiftJob;

/* With the caller's shift. A row's columns ascend. */
SDS_ANYWHERE double diagonal_of(const MatrixView *a, size_t value_bytes, int32_t row)
{
    int64_t low = a->rows.start[row], high = a->rows.start[row + 1];
    const int64_t end = high;
    while (low < high) {
        const int64_t middle = low + (high - low) / 2;
        if (a->rows.column[middle] < row)
            low = middle + 1;
        else
            high = middle;
    }
    const bool is_stored = low < end && a->rows.column[low] == row;
    return (is_stored ? typed_value(a->values, value_bytes, a->rows.source[low]) : 0) +
           row_shift(a, row);
}

/* The sign that a row's pivot is likely to have: that of its diagonal, or the caller's hint. */
SDS_ANYWHERE int own_sign(const MatrixView *a, const int8_t *diagonal_sign, int32_t row)
{
    return diagonal_sign[row] != 0 ? diagonal_sign[row] : a->sign ? a->sign[row] : 0;
}

/* With neither, it opposes the sum of its neighbours' diagonal signs. Failing that, a row after all
 * its neighbours is dual. */
SDS_ANYWHERE int sign_among(int32_t balance, bool is_last)
{
    return balance > 0 || (balance == 0 && is_last) ? -1 : 1;
}

SDS_ANYWHERE int likely_sign(const MatrixView *a, const int8_t *diagonal_sign, int32_t row)
{
    const int own = own_sign(a, diagonal_sign, row);
    if (own != 0)
        return own;
    int32_t balance = 0, last = row;
    for (int64_t k = a->rows.start[row]; k < a->rows.start[row + 1]; k++) {
        last = a->rows.column[k];
        balance += diagonal_sign[last];
    }
    return sign_among(balance, last <= row);
}

/* Whether a row gets the static shift. */
typedef enum { NOT_SHIFTED, SHIFTED, SMALL_UNSHIFTED } ShiftedRow;

/* The first of two scans. It leaves the row's ShiftedRow as its code. */
SDS_ANYWHERE ShiftedRow choose_row(const ShiftJob *job, int32_t row, double diagonal, double scale)
{
    const double size = fabs(diagonal) * scale * scale;
    const ShiftedRow choice = size <= job->bound   ? SHIFTED
                              : size <= job->small ? SMALL_UNSHIFTED
                                                   : NOT_SHIFTED;
    job->diagonal_sign[row] = (int8_t)((diagonal > 0) - (diagonal < 0));
    job->code[row] = (int8_t)choice;
    return choice;
}

SDS_ANYWHERE void place_shift(const MatrixView *a, const ShiftJob *job, int32_t row)
{
    job->code[row] =
        sign_code(a->sign ? a->sign[row] : 0,
                  job->code[row] == SHIFTED ? likely_sign(a, job->diagonal_sign, row) : 0);
}
