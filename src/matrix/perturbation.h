/* What is added to the matrix's diagonal, by the caller and by us. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "runtime/anywhere.h"

/* All zero means that nothing is perturbed. None is negative. */
typedef struct {
    double delta_w, delta_c; /* the caller's: part of A, on its primal and dual diagonal */
    double static_shift;     /* ours: added to the scaled diagonal, with the expected sign */
    double pivot_epsilon;    /* a smaller pivot is replaced */
} Perturbation;

SDS_ANYWHERE bool shifts_diagonal(const Perturbation *p)
{
    return p->delta_w != 0 || p->delta_c != 0 || p->static_shift != 0;
}

/* `sign` is the pivot's expected sign: -1 dual, +1 primal, and 0, for unknown, counts as primal. */
SDS_ANYWHERE double callers_shift(const Perturbation *p, int sign)
{
    return sign < 0 ? -p->delta_c : p->delta_w;
}

/* A factorization takes a code for each row: its expected sign, times one of these. */
enum { SHIFT_ALONG = 1, SHIFT_AGAINST = 2, SHIFT_NONE = 3 };

/* `direction` is that of the static shift, or 0 for none. */
SDS_ANYWHERE int8_t sign_code(int sign, int direction)
{
    const int side = sign < 0 ? -1 : 1;
    return (int8_t)(side * (direction == 0      ? SHIFT_NONE
                            : direction == side ? SHIFT_ALONG
                                                : SHIFT_AGAINST));
}

SDS_ANYWHERE int shift_direction(int code)
{
    const int side = code < 0 ? -1 : 1;
    return side * code == SHIFT_NONE ? 0 : side * code == SHIFT_AGAINST ? -side : side;
}

/* Of the scaled matrix S A S. */
SDS_ANYWHERE double diagonal_shift(const Perturbation *p, int code, double scale)
{
    return callers_shift(p, code) * scale * scale + shift_direction(code) * p->static_shift;
}
