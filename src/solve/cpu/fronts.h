/* The sweeps' work on one front, or on one block of a split front.
 *
 * Going forward, a front passes its parent a vector of updates, as the factorization passes a
 * matrix, so every sum has a fixed order. Going backward, it reads its border's unknowns. */
#pragma once

#include "solve/cpu/several.h"

/* One worker's memory. */
typedef struct {
    const CpuPass *cpu;
    const Front *fronts;
    Vector *factor;
    const real *pivots; /* NULL to leave D out */
    real *unknowns;
    Vector *block;
    Updates updates;
    int64_t lookahead;
    Worker *worker;
} Sweeper;

/* It starts with the sliver of the border's first row. */
INLINE Vector *sweep_update(const Sweeper *sweeper, int32_t f)
{
    const PlannedFront *planned = &sweeper->updates.planned[f];
    return (Vector *)(sweeper->updates.base[planned->on_stack] + planned->update * ROW_VALUES);
}

/* Starts with a block of zeros. */
INLINE Rows take_rows(const Sweeper *sweeper, const Front *front, Range range)
{
    const Rows rows = {.front = front,
                       .pivots = sweeper->pivots && range.end == front->rows
                                     ? sweeper->pivots + front->first_pivot
                                     : NULL,
                       .unknowns = sweeper->unknowns + (int64_t)front->first_pivot * ROW_VALUES,
                       .slivers = slivers_of(range),
                       .block = sweeper->block,
                       .lookahead = sweeper->lookahead};
    clear_vectors(rows.block, (rows.slivers.end - rows.slivers.begin) * ROW_VALUES);
    return rows;
}

INLINE void add_child(const Sweeper *sweeper, const Rows *rows, int32_t f, Range segments)
{
    const Front *child = &sweeper->fronts[f];
    const Vector *update = sweep_update(sweeper, f);
    const int64_t skipped = (uint32_t)child->pivots % LANES;
    if (ROW_VALUES > 1) {
        const int64_t end = first_row_of(child, segments.end);
        for (int64_t i = first_row_of(child, segments.begin); i < end; i++)
            add_row(wide_row(rows, child->relative[i]), 1, (const Row *)update + skipped + i);
        return;
    }
    const Segment *end = child->segments + segments.end;
    for (const Segment *segment = child->segments + segments.begin; segment < end; segment++) {
        const SegmentSource source = source_of(skipped, *segment);
        rows->block[(int64_t)segment->sliver - rows->slivers.begin] +=
            GATHERED(spread_rows(&source.spread, update + source.one, update + source.next));
    }
}

INLINE void forward_panel(const int width, const Sweeper *sweeper, const Rows *rows, int32_t f,
                          int64_t start)
{
    /* The front's last panel writes the update, if there is one; the others work in place. */
    const Front *front = rows->front;
    const bool is_last =
        (width < PANEL || start + width == front->pivots) && front->rows > front->pivots;
    const int64_t below = slivers_below(rows, start, width).begin;
    Vector *result =
        is_last ? sweep_update(sweeper, f) + (below - sliver_of(start + width, LANES)) * ROW_VALUES
                : rows->block + (below - rows->slivers.begin) * ROW_VALUES;
    Vector *panel = panel_at(sweeper->factor, front, start, width);
    if (ROW_VALUES > 1)
        forward_several(width, rows, panel, start, (Row *)result);
    else
        forward_one(width, rows, panel, start, result);
}

/* `pivots` is not empty, here and going backward. */
INLINE void forward_panels(const Sweeper *sweeper, const Rows *rows, int32_t f, Range pivots)
{
    int64_t start = pivots.begin;
    for (; start + PANEL < pivots.end; start += PANEL)
        forward_panel(PANEL, sweeper, rows, f, start);
    WITH_CONSTANT_WIDTH(pivots.end - start, forward_panel, sweeper, rows, f, start)
}

/* Most fronts have one panel, and so a case of their own, in which its addresses are constants. */
INLINE void forward_front(const Sweeper *sweeper, int32_t f)
{
    const Front *fronts = sweeper->fronts, *front = &fronts[f];
    const Rows rows = take_rows(sweeper, front, (Range){0, front->rows});
    for (int32_t c = 0; c < front->child_count; c++)
        add_child(sweeper, &rows, front->children[c],
                  (Range){0, fronts[front->children[c]].segment_count});
    if (front->pivots > PANEL)
        forward_panels(sweeper, &rows, f, (Range){0, front->pivots});
    else
        WITH_CONSTANT_WIDTH(front->pivots, forward_panel, sweeper, &rows, f, 0)
}

static inline Range pivots_in(const Front *front, Range rows)
{
    return (Range){rows.begin, lesser(rows.end, front->pivots)};
}

/* It is raised when the block's pivots are solved. */
static inline int32_t progress_of(const Sweeper *sweeper, int32_t f, int64_t block)
{
    return sweeper->updates.planned[f].progress + (int32_t)block;
}

/* Schur rows only collect their children's updates. */
static inline void collect_rows(const Rows *rows, Range range)
{
    for (int64_t row = range.begin; row < range.end; row++)
        for (int c = 0; c < ROW_VALUES; c++)
            rows->unknowns[row * ROW_VALUES + c] +=
                ((const real *)rows->block)[(row - range.begin) * ROW_VALUES + c];
}

INLINE void forward_block(const Sweeper *sweeper, int32_t f, int64_t block)
{
    const Front *fronts = sweeper->fronts, *front = &fronts[f];
    const int64_t edge = sweeper->cpu->pass.rules.block_rows;
    const Rows rows = take_rows(sweeper, front, block_of(front, block, edge));
    for (int32_t c = 0; c < front->child_count; c++)
        add_child(sweeper, &rows, front->children[c],
                  segments_within(&fronts[front->children[c]], rows.slivers));
    if (is_schur_front(sweeper->cpu->pass.tree, f)) {
        collect_rows(&rows, block_of(front, block, edge));
        return;
    }
    for (int64_t k = 0; k <= block && k * edge < front->pivots; k++) {
        if (k < block)
            await_counter(sweeper->worker, progress_of(sweeper, f, k), 1);
        forward_panels(sweeper, &rows, f, pivots_in(front, block_of(front, k, edge)));
    }
    signal_counter(sweeper->worker, progress_of(sweeper, f, block));
}

INLINE void take_unknown(const Sweeper *sweeper, const Rows *rows, int64_t row, int64_t unknown)
{
    if (ROW_VALUES > 1)
        copy_row(wide_row(rows, row), (const Row *)sweeper->unknowns + unknown);
    else
        *row_in_block(rows, row) = sweeper->unknowns[unknown];
}

/* Takes the unknowns of the border rows in `range`. The borders are met from the last to the first,
 * but each is read upward, which the processor cannot foresee. */
INLINE void read_border(const Sweeper *sweeper, const Rows *rows, int32_t f, Range range)
{
    enum { ROWS_AHEAD = 256 };
    const FrontTree *tree = sweeper->cpu->pass.tree;
    const int32_t *border = tree->border + tree->border_start[f];
    const int64_t pivots = rows->front->pivots;
    for (int64_t row = greater(range.begin, pivots); row < range.end; row++) {
        __builtin_prefetch(border + (row - pivots - ROWS_AHEAD));
        take_unknown(sweeper, rows, row, GATHERED(border[row - pivots]));
    }
}

INLINE void backward_panel(const int width, const Sweeper *sweeper, const Rows *rows, int64_t start)
{
    Vector *panel = panel_at(sweeper->factor, rows->front, start, width);
    if (ROW_VALUES > 1)
        backward_several(width, rows, panel, start);
    else
        backward_one(width, rows, panel, start);
}

INLINE void backward_panels(const Sweeper *sweeper, const Rows *rows, Range pivots)
{
    int64_t start = panel_start(pivots.end - 1);
    WITH_CONSTANT_WIDTH(pivots.end - start, backward_panel, sweeper, rows, start)
    while ((start -= PANEL) >= pivots.begin)
        backward_panel(PANEL, sweeper, rows, start);
}

INLINE void backward_front(const Sweeper *sweeper, int32_t f)
{
    const Front *front = &sweeper->fronts[f];
    const Range range = {0, front->rows};
    const Rows rows = take_rows(sweeper, front, range);
    read_border(sweeper, &rows, f, range);
    if (front->pivots > PANEL)
        backward_panels(sweeper, &rows, (Range){0, front->pivots});
    else
        WITH_CONSTANT_WIDTH(front->pivots, backward_panel, sweeper, &rows, 0)
}

/* Solves for a block's pivots, taking the blocks of rows below them from the last up. */
INLINE void backward_block(const Sweeper *sweeper, int32_t f, int64_t block)
{
    const Front *front = &sweeper->fronts[f];
    const int32_t edge = sweeper->cpu->pass.rules.block_rows;
    for (int64_t k = blocks_of(front->rows, edge) - 1; k >= block; k--) {
        const Range range = block_of(front, k, edge), solved = pivots_in(front, range);
        const Rows rows = take_rows(sweeper, front, range);
        read_border(sweeper, &rows, f, range);
        if (k > block && solved.begin < solved.end) {
            await_counter(sweeper->worker, progress_of(sweeper, f, k), 1);
            for (int64_t row = solved.begin; row < solved.end; row++)
                take_unknown(sweeper, &rows, row, front->first_pivot + row);
        }
        backward_panels(sweeper, &rows, pivots_in(front, block_of(front, block, edge)));
    }
    signal_counter(sweeper->worker, progress_of(sweeper, f, block));
}
