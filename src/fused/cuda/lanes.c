/* Each function mirrors the loops of the device function that it names. */
#include "fused/cuda/lanes.h"

typedef struct {
    const FrontTree *tree;
    int32_t pivots, rows; /* of the front */
    int32_t tile;
    int32_t depth_step; /* a product's depth is rounded up to this */
} Shape;

/* The values of a tile that a thread holds. */
enum { THREAD_VALUES = WARP_ROWS * PANEL / WARP };

/* factor_front. A pivot takes a reciprocal, a multiplier and the other live columns. */
static void count_warp_front(const Shape *shape, int32_t front, int64_t entries, SDSLanes *lanes)
{
    const FrontTree *tree = shape->tree;
    for (int32_t j = 0; j < shape->pivots; j++)
        lanes->operations += (double)(1 + rounded_up(shape->rows - j, COLUMN_GROUP));
    lanes->gathers += (double)(blocks_of((int32_t)entries, ENTRY_WINDOW) *
                               rounded_up(shape->pivots, COLUMN_GROUP));
    for (int32_t c = tree->child_start[front]; c < tree->child_start[front + 1]; c++) {
        const int32_t last_row = tree->relative[tree->border_start[tree->children[c] + 1] - 1];
        lanes->gathers += (double)rounded_up(last_row + 1, CHILD_COLUMNS);
    }
}

/* needed_fragments, for the warp that starts at this row and column of the front. */
static int64_t fragments(const Shape *shape, int32_t row, int32_t column, int32_t first_column)
{
    const Extent strip = extent_from((Extent){column, column + PANEL}, first_column);
    const Extent live = extent_before(extent_before(strip, row + WARP_ROWS), shape->rows);
    return row < shape->rows && extent_length(live) > 0
               ? blocks_of(live.end, FRAGMENT_COLUMNS) - live.begin / FRAGMENT_COLUMNS
               : 0;
}

/* subtract_product, for one panel. */
static int64_t product(const Shape *shape, Submatrix sub, int32_t first, int32_t width)
{
    int64_t count = 0;
    for (int32_t row = sub.rows.begin; row < sub.rows.end; row += WARP_ROWS)
        for (int32_t column = sub.columns.begin; column < sub.columns.end; column += PANEL)
            count += fragments(shape, row, column, first + width);
    return count * WARP_ROWS * FRAGMENT_COLUMNS / WARP * rounded_up(width, shape->depth_step);
}

/* subtract_earlier, for every group. */
static int64_t between_groups(int32_t width, int32_t group)
{
    const int64_t groups = blocks_of(width, group);
    return groups * (groups - 1) / 2 * group * group;
}

/* factor_diagonal_block. */
static int64_t diagonal_block(int32_t width)
{
    int64_t count = between_groups(width, COLUMN_GROUP);
    for (int32_t j = 0; j < width; j++)
        count += 1 + COLUMN_GROUP - j % COLUMN_GROUP;
    return count;
}

/* substitute_row. */
static int64_t substitution(int32_t width, int32_t group)
{
    return between_groups(width, group) + rounded_up(width, group) * (group + 1) / 2;
}

/* load_panel multiplies by D, and for the tile's own panel takes the reciprocals. */
static int64_t loading(const Shape *shape, int32_t width, bool own)
{
    const int32_t columns = PANEL_LOADS * TILE_THREADS(shape->tile) / shape->tile;
    return rounded_up(width, columns) * shape->tile / WARP + own;
}

/* factor_tile. */
static int64_t tile(const Shape *shape, Submatrix sub)
{
    int64_t count = 0;
    for (int32_t first = 0; first < extent_before(sub.columns, shape->pivots).end; first += PANEL) {
        const int32_t width = width_at(shape->pivots, first);
        const bool own = first >= sub.columns.begin;
        const int32_t rows_below = extent_length(extent_from(sub.rows, first + PANEL));
        count +=
            own && first >= sub.rows.begin ? diagonal_block(width) : loading(shape, width, own);
        count +=
            own ? blocks_of(rows_below, WARP) * substitution(width, SUBSTITUTION_GROUP(shape->tile))
                : 0;
        count += product(shape, sub, first, width);
    }
    return count;
}

/* add_piece, for one child. */
static int64_t assembly(const Shape *shape, Submatrix sub, int32_t child)
{
    int64_t warps = 0;
    for (int32_t row = sub.rows.begin; row < sub.rows.end; row += WARP_ROWS)
        for (int32_t column = sub.columns.begin; column < sub.columns.end; column += PANEL)
            warps += fragments(shape, row, column, 0) > 0 &&
                     sds_rows_landing(shape->tree, child, (Extent){row, row + WARP_ROWS}) > 0 &&
                     sds_rows_landing(shape->tree, child, (Extent){column, column + PANEL}) > 0;
    return warps * THREAD_VALUES;
}

void sds_cuda_count_factorization(const Trace *trace, Stage stage, Submatrix sub, SDSLanes *lanes)
{
    (void)stage;
    const FrontTree *tree = trace->tree;
    const bool uses_mma =
        trace->on->value_type == SDS_FLOAT64 && trace->on->device->compute_capability >= 80;
    const Shape shape = {tree, front_pivots(tree, sub.front), front_rows(tree, sub.front),
                         trace->block_rows, uses_mma ? 4 : 1};
    const int64_t entries = sds_submatrix_entries(tree, sub);
    lanes->gathered += (double)(entries + sds_submatrix_updates(tree, sub));
    if (trace->plan->fronts[sub.front].chain != NO_CHAIN) {
        count_warp_front(&shape, sub.front, entries, lanes);
        return;
    }
    lanes->operations += (double)tile(&shape, sub);
    lanes->gathers += blocks_of((int32_t)entries, WARP);
    for (int32_t c = tree->child_start[sub.front]; c < tree->child_start[sub.front + 1]; c++)
        lanes->gathers += (double)assembly(&shape, sub, tree->children[c]);
}
