/* Large fronts, left-looking: a tile takes the products of all earlier pivots, then finishes its
 * own pivot columns. A whole front is one tile. */
#include <string.h>

#include "fused/cpu/assembly.h"
#include "fused/cpu/panel.h"

static Range pivots_of(const Front *front, Tile tile)
{
    return (Range){tile.columns.begin, lesser(tile.columns.end, front->pivots)};
}

static bool on_diagonal(Tile tile)
{
    return tile.rows.begin == tile.columns.begin;
}

/* Sets the tile's part of one panel to the matrix's entries. */
static void load_panel(const Factorizer *self, const Front *front, Range rows, int64_t start)
{
    const FrontTree *tree = self->tree;
    const int32_t *entry_start = tree->entry_start + front->first_pivot + start;
    const real *values = self->job->values;
    const int64_t width = panel_width(front->pivots, start);
    const Range slivers = slivers_of((Range){greater(rows.begin, start), rows.end});
    Vector *panel = panel_at(self->factor, front, start, width);
    memset(panel + slivers.begin * width, 0, (slivers.end - slivers.begin) * width * sizeof *panel);
    for (int64_t k = 0; k < width; k++) {
        int32_t e = entry_start[k];
        const int32_t end = entry_start[k + 1];
        /* The rows are distinct, so one that is far above the tile allows a long step. */
        while (e < end && tree->entry_row[e] < rows.begin)
            e += e + 16 < end && tree->entry_row[e + 16] <= rows.begin ? 16 : 1;
        for (; e < end && tree->entry_row[e] < rows.end; e++)
            *panel_entry(panel, width, tree->entry_row[e], k) =
                GATHERED(values[tree->entry_source[e]]);
    }
}

static void load_tile(const Factorizer *self, const Front *front, Tile tile)
{
    const Range pivots = pivots_of(front, tile);
    for (int64_t start = pivots.begin; start < pivots.end; start += PANEL)
        load_panel(self, front, tile.rows, start);
}

static void shift_tile(const Factorizer *self, const Front *front, Tile tile)
{
    const Range pivots = pivots_of(front, tile);
    if (on_diagonal(tile) && shifts_diagonal(self->job->perturbation))
        for (int64_t k = pivots.begin; k < pivots.end; k++) {
            const int64_t start = panel_start(k), width = panel_width(front->pivots, start);
            *panel_entry(panel_at(self->factor, front, start, width), width, k, k - start) +=
                pivot_shift(self, front->first_pivot + k);
        }
}

static Contribution contribution_to(const Factorizer *self, int32_t child, Tile tile)
{
    Contribution contribution = whole_contribution(self, child);
    const Range columns = segments_within(contribution.front, slivers_of(tile.columns));
    contribution.columns = (Range){first_row_of(contribution.front, columns.begin),
                                   first_row_of(contribution.front, columns.end)};
    contribution.segments = on_diagonal(tile) || columns.begin == columns.end
                                ? columns
                                : segments_within(contribution.front, slivers_of(tile.rows));
    return contribution;
}

/* The first child from the c-th on that may have something for the tile. A tile that is all of its
 * front takes them all. */
static int32_t next_child(const Factorizer *self, const Front *front, Tile tile, int32_t c)
{
    if (tile.rows.end - tile.rows.begin == front->rows)
        return c;
    const CpuPass *cpu = self->arguments->cpu;
    const int32_t edge = cpu->pass.rules.block_rows;
    const uint64_t *met = cpu->tables.blocks_met + (front->children - self->tree->children);
    const uint64_t needed = bit_of_block((int32_t)tile.rows.begin / edge) |
                            bit_of_block((int32_t)tile.columns.begin / edge);
    while (c < front->child_count && (met[c] & needed) != needed)
        c++;
    return c;
}

INLINE void add_to_panels(const Factorizer *self, const Front *front, Contribution child)
{
    const int32_t *relative = child.front->relative;
    const int64_t end = lesser(child.columns.end, child.front->parent_pivots);
    for (Range run = {child.columns.begin, end}; run.begin < end; run.begin = run.end) {
        const int64_t start = panel_start(relative[run.begin]),
                      width = panel_width(front->pivots, start);
        for (run.end = run.begin + 1; run.end < end && relative[run.end] < start + PANEL;)
            run.end++;
        while (child.segments.begin < child.segments.end &&
               (int64_t)child.front->segments[child.segments.begin].sliver <
                   sliver_of(start, LANES))
            child.segments.begin++;
        add_columns(&child, run,
                    (Destination){panel_at(self->factor, front, start, width) - start, width, 0});
    }
}

INLINE void add_to_update(const Front *front, Vector *update, Contribution child)
{
    const Range columns = {greater(child.columns.begin, child.front->parent_pivots),
                           child.columns.end};
    const int64_t origin = update_origin(front->pivots, 0, LANES) - front->pivots;
    add_columns(&child, columns, (Destination){update + origin, LANES - front->pivots, LANES});
}

static void assemble_pivot_columns(const Factorizer *self, const Front *front, Tile tile)
{
    for (int32_t c = 0; (c = next_child(self, front, tile, c)) < front->child_count; c++)
        add_to_panels(self, front, contribution_to(self, front->children[c], tile));
}

INLINE void eliminate_panel(const int width, Factorizer *self, const Front *front, Tile tile,
                            int64_t start)
{
    Vector *panel = panel_at(self->factor, front, start, width);
    Triangle triangle;
    DiagonalBlock block;
    UNROLLED
    for (int j = 0; j < width; j++)
        block.rows[j] = panel_entry(panel, width, panel_start(start) + j, 0);
    if (on_diagonal(tile))
        factor_triangle(width, self, front, &block, panel, start, &triangle);
    else
        recall_triangle(width, self, front, panel, start, &triangle);
    const Range slivers =
        slivers_of((Range){greater(tile.rows.begin, start + width), tile.rows.end});
    for (int64_t s = slivers.begin; s < slivers.end; s++) {
        Sliver sliver;
        eliminate_sliver(width, &triangle, panel + s * width, panel + s * width, &sliver, NULL);
    }
    if (on_diagonal(tile))
        clear_upper_lanes(width, panel, start);
}

/* Turns the tile's pivot columns into L. Off the diagonal, it reads the diagonal tile's. */
static void finish_pivot_columns(Factorizer *self, int32_t f, Tile tile)
{
    const Front *front = &self->fronts[f];
    const Range pivots = pivots_of(front, tile);
    for (int64_t start = pivots.begin; start < pivots.end; start += PANEL) {
        const int64_t width = panel_width(front->pivots, start);
        sds_cpu_subtract_product(self, f, (Tile){tile.rows, {start, start + width}},
                                 (Range){pivots.begin, start});
        WITH_CONSTANT_WIDTH(width, eliminate_panel, self, front, tile, start)
    }
}

/* Completes the tile's border columns, given the products of the pivots left of the tile. */
static void finish_update(const Factorizer *self, int32_t f, Tile tile)
{
    const Front *front = &self->fronts[f];
    if (tile.columns.end <= front->pivots)
        return;
    sds_cpu_subtract_product(self, f, (Tile){tile.rows, {front->pivots, tile.columns.end}},
                             pivots_of(front, tile));
    Vector *update = update_of(&self->updates, f);
    for (int32_t c = 0; (c = next_child(self, front, tile, c)) < front->child_count; c++)
        add_to_update(front, update, contribution_to(self, front->children[c], tile));
}

void sds_cpu_factor_large_front(Factorizer *self, int32_t f)
{
    const Front *front = &self->fronts[f];
    const Tile tile = {{0, front->rows}, {0, front->rows}};
    load_tile(self, front, tile);
    shift_tile(self, front, tile);
    assemble_pivot_columns(self, front, tile);
    finish_pivot_columns(self, f, tile);
    finish_update(self, f, tile);
}

/* A block's progress counts the tiles in its rows whose pivot columns are finished. */
void sds_cpu_factor_tile(Factorizer *self, const Task *task)
{
    const Pass *pass = &self->arguments->cpu->pass;
    const int32_t f = task->front;
    const Front *front = &self->fronts[f];
    const int64_t edge = pass->rules.block_rows;
    const Tile tile = {block_of(front, task->row, edge), block_of(front, task->column, edge)};
    const bool has_pivots = tile.columns.begin < front->pivots;
    const int32_t progress = pass->plan.fronts[f].progress;

    /* Until the children have finished, the arena may be using the panels' memory. */
    await_children(self->worker, &pass->plan.fronts[f]);
    load_tile(self, front, tile);
    if (is_schur_front(self->tree, f)) {
        assemble_pivot_columns(self, front, tile);
        return;
    }
    shift_tile(self, front, tile);
    if (has_pivots)
        assemble_pivot_columns(self, front, tile);
    for (int32_t k = 0; k < task->column && k * edge < front->pivots; k++) {
        await_counter(self->worker, progress + task->row, k + 1);
        await_counter(self->worker, progress + task->column, k + 1);
        sds_cpu_subtract_product(self, f, tile,
                                 (Range){k * edge, lesser((k + 1) * edge, front->pivots)});
    }
    if (has_pivots) {
        if (!on_diagonal(tile))
            await_counter(self->worker, progress + task->column, task->column + 1);
        finish_pivot_columns(self, f, tile);
        signal_counter(self->worker, progress + task->row);
    }
    finish_update(self, f, tile);
}
