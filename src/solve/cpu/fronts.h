/* The sweeps' work on one front, or on one block of a split front, for one right-hand side.
 *
 * Going forward, a front passes its parent a vector of updates, as the factorization passes a
 * matrix, so every sum has a fixed order. Going backward, it reads its border's unknowns. */
#pragma once

#include "solve/cpu/kernel.h"
#include "solve/cpu/substitution.h"

/* One worker's memory for one right-hand side. */
typedef struct {
    const CpuPass *cpu;
    Vector *factor;
    const real *pivots;
    real *unknowns;
    Vector *block;
    Updates updates;
    int64_t lookahead;
    Worker *worker;
} Sweeper;

/* Starts with a block of zeros. Most fronts need only the part of it that has a fixed size. */
INLINE Rows take_rows(const Sweeper *sweeper, const Front *front, Range range)
{
    const Rows rows = {.front = front,
                       .factor = sweeper->factor,
                       .pivots = sweeper->pivots + front->first_pivot,
                       .unknowns = sweeper->unknowns + front->first_pivot,
                       .slivers = slivers_of(range),
                       .block = sweeper->block,
                       .lookahead = sweeper->lookahead};
    UNROLLED
    for (int s = 0; s < LEAST_BLOCK_ROWS / LANES; s++)
        rows.block[s] = (Vector){0};
    for (int64_t s = LEAST_BLOCK_ROWS / LANES; s < rows.slivers.end - rows.slivers.begin; s++)
        rows.block[s] = (Vector){0};
    return rows;
}

INLINE void add_child(const Sweeper *sweeper, const Rows *rows, int32_t f, Range segments)
{
    const Front *child = &sweeper->cpu->tables.fronts[f];
    const Vector *update = update_of(&sweeper->updates, f);
    const int64_t first = sliver_of(child->pivots, LANES);
    for (int64_t g = segments.begin; g < segments.end; g++) {
        const Segment segment = child->segments[g];
        const SegmentSource source = source_of(child, segment);
        rows->block[(int64_t)segment.sliver - rows->slivers.begin] += GATHERED(spread_rows(
            &source.spread, update + (source.one - first), update + (source.next - first)));
    }
}

/* The front's last panel writes the update, if there is one; the others work in place. */
INLINE void forward_panels(const Sweeper *sweeper, const Rows *rows, int32_t f, Range pivots)
{
    const Front *front = rows->front;
    const int64_t last = front->rows > front->pivots ? panel_start(front->pivots - 1) : -1;
    for (int64_t start = pivots.begin; start < pivots.end; start += PANEL) {
        const int64_t width = panel_width(front->pivots, start);
        const int64_t below = slivers_below(rows, start, width).begin;
        Vector *result = start == last ? update_of(&sweeper->updates, f) +
                                             (below - sliver_of(front->pivots, LANES))
                                       : rows->block + (below - rows->slivers.begin);
        WITH_CONSTANT_WIDTH(width, forward_panel, rows, start, result)
    }
}

static inline void forward_front(const Sweeper *sweeper, int32_t f)
{
    const Front *fronts = sweeper->cpu->tables.fronts, *front = &fronts[f];
    const Rows rows = take_rows(sweeper, front, (Range){0, front->rows});
    for (int32_t c = 0; c < front->child_count; c++)
        add_child(sweeper, &rows, front->children[c],
                  (Range){0, fronts[front->children[c]].segment_count});
    forward_panels(sweeper, &rows, f, (Range){0, front->pivots});
}

static inline Range pivots_in(const Front *front, Range rows)
{
    return (Range){rows.begin, lesser(rows.end, front->pivots)};
}

static inline int32_t progress_of(const Sweeper *sweeper, int32_t f, int64_t block)
{
    return sweeper->updates.planned[f].progress + (int32_t)block;
}

/* A block's progress counts the right-hand sides for which its pivots are solved. */
static inline void forward_block(const Sweeper *sweeper, int32_t f, int64_t block, int32_t rhs)
{
    const Front *fronts = sweeper->cpu->tables.fronts, *front = &fronts[f];
    const int64_t edge = sweeper->cpu->pass.rules.block_rows;
    const Rows rows = take_rows(sweeper, front, block_of(front, block, edge));
    for (int32_t c = 0; c < front->child_count; c++)
        add_child(sweeper, &rows, front->children[c],
                  segments_within(&fronts[front->children[c]], rows.slivers));
    for (int64_t k = 0; k <= block && k * edge < front->pivots; k++) {
        if (k < block)
            await_counter(sweeper->worker, progress_of(sweeper, f, k), rhs + 1);
        forward_panels(sweeper, &rows, f, pivots_in(front, block_of(front, k, edge)));
    }
    signal_counter(sweeper->worker, progress_of(sweeper, f, block));
}

/* Takes the unknowns of the border rows in `range`. */
INLINE void read_border(const Sweeper *sweeper, const Rows *rows, int32_t f, Range range)
{
    const FrontTree *tree = sweeper->cpu->pass.tree;
    const int32_t *border = tree->border + tree->border_start[f];
    const int64_t pivots = rows->front->pivots;
    for (int64_t row = greater(range.begin, pivots); row < range.end; row++)
        *row_in_block(rows, row) = GATHERED(sweeper->unknowns[border[row - pivots]]);
}

INLINE void backward_panels(const Rows *rows, Range pivots)
{
    for (int64_t start = panel_start(pivots.end - 1); start >= pivots.begin; start -= PANEL)
        WITH_CONSTANT_WIDTH(pivots.end - start, backward_panel, rows, start)
}

static inline void backward_front(const Sweeper *sweeper, int32_t f)
{
    const Front *front = &sweeper->cpu->tables.fronts[f];
    const Range range = {0, front->rows};
    const Rows rows = take_rows(sweeper, front, range);
    read_border(sweeper, &rows, f, range);
    backward_panels(&rows, pivots_in(front, range));
}

/* Solves for a block's pivots, taking the blocks of rows below them from the last up. */
static inline void backward_block(const Sweeper *sweeper, int32_t f, int64_t block, int32_t rhs)
{
    const Front *front = &sweeper->cpu->tables.fronts[f];
    const int32_t edge = sweeper->cpu->pass.rules.block_rows;
    for (int64_t k = blocks_of(front->rows, edge) - 1; k >= block; k--) {
        const Range range = block_of(front, k, edge), solved = pivots_in(front, range);
        const Rows rows = take_rows(sweeper, front, range);
        read_border(sweeper, &rows, f, range);
        if (k > block && solved.begin < solved.end) {
            await_counter(sweeper->worker, progress_of(sweeper, f, k), rhs + 1);
            for (int64_t row = solved.begin; row < solved.end; row++)
                *row_in_block(&rows, row) = rows.unknowns[row];
        }
        backward_panels(&rows, pivots_in(front, block_of(front, block, edge)));
    }
    signal_counter(sweeper->worker, progress_of(sweeper, f, block));
}
