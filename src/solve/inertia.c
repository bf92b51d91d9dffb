/* The pivots give the inertia of M = L D L', which differs from A by a shift and by rounding. An
 * accurate solution does not show that the two agree.
 *
 * They agree if no matrix between M and A is singular: if T = inv(M) A has no real eigenvalue
 * t <= 0. The step v -= T v multiplies v's part along such an eigenvector by 1 - t, which is at
 * least 1. So if steps wear a random v down to nearly nothing, there is no such part. That holds in
 * any norm, so a poor scaling cannot confirm a wrong inertia. A Krylov method would not do: it fits
 * its steps to the solves' own rounding, and so passes a singular A. */
#include "solve/inertia.h"

/* About the chance that a wrong inertia is confirmed. */
static const double RISK = 1e-6;

/* Each step after the first must leave at most this share of v. A slower factor would also be slow
 * to refine with. */
static const double WEAR_RATE = 0.25;

/* A v that has grown longer than this has lost its random part to rounding. */
static const double LONGEST_DOUBLES = 1e8, LONGEST_FLOATS = 1e4;

static SDSStatus wear(const Refinement *r, void *v, void *image, Terms terms)
{
    const Executor *on = r->on;
    SDS_TRY(on->space->clear(image, vector_bytes(on), on->stream));
    SDS_TRY(r->operations->multiply(on, &r->a, image, 1, v, terms));
    SDS_TRY(sds_factor_solve(r->factor,
                             &(SDSVectors){sizeof(SDSVectors), image, image, 1, on->n, on->n}));
    return r->operations->axpy(on, v, -1, image);
}

/* v's entries are of size 1 in the scaled units, and so is its part in any one direction.
 *
 * If A is singular, inv(M) turns the rounding of A v's terms into a random multiple of v's null
 * part. The first step only draws that part anew, but each later one would be a new chance to
 * cancel it. So their terms are exact. */
SDSStatus sds_test_inertia(const Refinement *r, void *units, double *rate)
{
    void *v = r->vectors->directions[0], *image = r->vectors->images[0];
    SDS_TRY(r->operations->randomize(r->on, r->factor->scale, v, units));
    const double longest = r->on->value_type == SDS_FLOAT32 ? LONGEST_FLOATS : LONGEST_DOUBLES;
    *rate = 0;
    for (double length = INFINITY; length > RISK && *rate < INFINITY;) {
        const double before = length;
        SDS_TRY(wear(r, v, image, before < INFINITY ? EXACT_TERMS : ROUNDED_TERMS));
        SDS_TRY(r->operations->dot(r->on, v, v, r->factor->scale, r->vectors->partials, &length));
        length = sqrt(length);
        *rate =
            length < fmin(WEAR_RATE * before, longest) ? fmax(*rate, length / before) : INFINITY;
    }
    return SDS_OK;
}
