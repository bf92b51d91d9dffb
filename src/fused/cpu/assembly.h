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

INLINE void shift_diagonal(const Factorizer *self, const Front *front, Range pivots)
{
    for (int64_t k = pivots.begin; k < pivots.end; k++) {
        const int64_t start = panel_start(k);
        *panel_entry(panel_at(self->factor, front, start), panel_width(front->pivots, start), k,
                     k - start) += pivot_shift(self, front->first_pivot + k);
    }
}

/* The part of a child's update that goes to a part of its parent. */
typedef struct {
    const Front *front;
    const Vector *update;
    Range segments;
    Range columns; /* counted in its border */
} Contribution;

INLINE Contribution whole_contribution(const Factorizer *self, int32_t child)
{
    const Front *front = &self->fronts[child];
    return (Contribution){front, update_of(&self->updates, child), (Range){0, front->segment_count},
                          (Range){0, front->rows - front->pivots}};
}

/* Adds a segment's rows of the child's columns; the parent's column c is target[c + offset].
 * Columns past a sliver's own read the sliver after it, into lanes above the diagonal. */
INLINE void add_segment(const Contribution *child, const SegmentSource *source, Range columns,
                        Vector *target, int64_t offset)
{
    const int32_t *relative = child->front->relative;
    const Vector *one = child->update + update_origin(child->front->pivots, source->one, LANES);
    const Vector *next = child->update + update_origin(child->front->pivots, source->next, LANES);
    for (int64_t j = columns.begin; j < columns.end; j++)
        target[relative[j] + offset] += GATHERED(spread_rows(&source->spread, one + j, next + j));
}

/* Adds the child's columns that fall in the panel at `start`. */
INLINE void add_to_panel(const Contribution *child, Range columns, Vector *panel, int64_t start,
                         int64_t width)
{
    for (int64_t g = child->segments.begin; g < child->segments.end; g++) {
        const Segment segment = child->front->segments[g];
        const SegmentSource source = source_of(child->front, segment);
        add_segment(child, &source, columns, panel, (int64_t)segment.sliver * width - start);
    }
}

INLINE void add_to_panels(const Factorizer *self, const Front *front, Contribution child)
{
    const int32_t *relative = child.front->relative;
    const int64_t end = lesser(child.columns.end, child.front->parent_pivots);
    for (Range run = {child.columns.begin, end}; run.begin < end; run.begin = run.end) {
        const int64_t start = panel_start(relative[run.begin]);
        for (run.end = run.begin + 1; run.end < end && relative[run.end] < start + PANEL;)
            run.end++;
        while (child.segments.begin < child.segments.end &&
               (int64_t)child.front->segments[child.segments.begin].sliver <
                   sliver_of(start, LANES))
            child.segments.begin++;
        add_to_panel(&child, run, panel_at(self->factor, front, start), start,
                     panel_width(front->pivots, start));
    }
}

INLINE void add_to_update(const Front *front, Vector *update, Contribution child)
{
    const int64_t begin = greater(child.columns.begin, child.front->parent_pivots);
    for (int64_t g = child.segments.begin; g < child.segments.end; g++) {
        const Segment segment = child.front->segments[g];
        const SegmentSource source = source_of(child.front, segment);
        add_segment(&child, &source, (Range){begin, lesser(child.columns.end, source.end)}, update,
                    update_origin(front->pivots, (int64_t)segment.sliver, LANES) - front->pivots);
    }
}
