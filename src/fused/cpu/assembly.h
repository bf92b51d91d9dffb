/* Assembly: the matrix's entries and the children's updates, added into a front.
 *
 * A child's update is added a segment at a time, so one permutation serves a run of columns.
 * The order of the sums is that of the children, whoever made their updates. */
#pragma once

#include "fused/cpu/factorizer.h"

INLINE real pivot_shift(const Factorizer *self, int64_t pivot)
{
    const FactorJob *job = self->job;
    const real *scale = job->scale;
    const int32_t column = self->tree->order[pivot];
    return (real)diagonal_shift(job->perturbation, job->sign ? job->sign[column] : 0,
                                scale ? scale[column] : 1);
}

/* The part of a child's update that goes to a part of its parent. */
typedef struct {
    const Front *front;
    const Vector *update;
    const int32_t *relative;
    int64_t pivots;
    Range segments;
    Range columns; /* counted in its border */
} Contribution;

INLINE Contribution whole_contribution(const Factorizer *self, int32_t child)
{
    const Front *front = &self->fronts[child];
    return (Contribution){
        front,         update_of(&self->updates, child), front->relative,
        front->pivots, (Range){0, front->segment_count}, (Range){0, front->rows - front->pivots}};
}

/* One segment's rows on their way: the child's column j goes to target[relative[j]]. */
typedef struct {
    Spread spread;
    const Vector *one, *next;
    Vector *target;
    int64_t end; /* of the columns that the segment's rows have */
} Transfer;

/* Column c of sliver s is first[c + s * step + s * (s - 1) / 2 * growth]. */
typedef struct {
    Vector *first;
    int64_t step, growth;
} Destination;

INLINE Transfer transfer_of(const Contribution *child, Segment segment, Destination to)
{
    const SegmentSource source = source_of(child->pivots, segment);
    const int64_t s = (int64_t)segment.sliver;
    Transfer t = {source.spread, child->update + update_origin(child->pivots, source.one, LANES),
                  child->update + update_origin(child->pivots, source.next, LANES),
                  to.first + s * (to.step + (s - 1) * (to.growth / 2)), source.end};
    KEEP_IN_REGISTER(t.one);
    KEEP_IN_REGISTER(t.next);
    KEEP_IN_REGISTER(t.target);
    return t;
}

/* Columns past a sliver's own read the sliver after it, into lanes above the diagonal. */
INLINE void add_column(const Transfer *t, int64_t j, int64_t column)
{
    t->target[column] += GATHERED(spread_rows(&t->spread, t->one + j, t->next + j));
}

/* Adds the lower triangle in some of the child's columns. Two segments share each loop. */
INLINE void add_columns(const Contribution *child, Range columns, Destination to)
{
    const int32_t *relative = child->relative;
    const Segment *segment = child->front->segments + child->segments.begin;
    const Segment *end = child->front->segments + child->segments.end;
    if ((end - segment) % 2 != 0) {
        const Transfer only = transfer_of(child, *segment++, to);
        for (int64_t j = columns.begin; j < lesser(columns.end, only.end); j++)
            add_column(&only, j, relative[j]);
    }
    for (; segment < end; segment += 2) {
        const Transfer upper = transfer_of(child, segment[0], to),
                       lower = transfer_of(child, segment[1], to);
        int64_t j = columns.begin;
        for (; j < lesser(columns.end, upper.end); j++) {
            add_column(&upper, j, relative[j]);
            add_column(&lower, j, relative[j]);
        }
        for (; j < lesser(columns.end, lower.end); j++)
            add_column(&lower, j, relative[j]);
    }
}
