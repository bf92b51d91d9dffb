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

/* The columns that a lane keeps of a front or a diagonal block with this many. */
static int64_t register_width(int32_t columns)
{
    return columns <= WARP / 2 ? WARP / 2 : WARP;
}

/* eliminate_column (a reciprocal, a multiplier and the other columns), then record_pivot. */
static int64_t elimination(int32_t pivots, int32_t columns)
{
    return pivots * (register_width(columns) + 1) + 1;
}

/* factor_front. */
static void count_warp_front(const Shape *shape, int32_t front, SDSLanes *lanes)
{
    const int32_t children = shape->tree->child_start[front + 1] - shape->tree->child_start[front];
    lanes->operations += (double)elimination(shape->pivots, shape->rows);
    lanes->gathers += (double)(children * register_width(shape->rows) + shape->pivots);
}

/* warp_is_needed, for the warp that starts at this row and column of the front. */
static bool is_needed(const Shape *shape, int32_t row, int32_t column, int32_t first_column)
{
    const Extent columns = extent_from((Extent){column, column + PANEL}, first_column);
    return row < shape->rows &&
           extent_length(extent_before(extent_before(columns, row + WARP_ROWS), shape->rows)) > 0;
}

/* subtract_product, for one panel. */
static int64_t product(const Shape *shape, Submatrix sub, int32_t first, int32_t width)
{
    int64_t warps = 0;
    for (int32_t row = sub.rows.begin; row < sub.rows.end; row += WARP_ROWS)
        for (int32_t column = sub.columns.begin; column < sub.columns.end; column += PANEL)
            warps += is_needed(shape, row, column, first + width);
    return warps * THREAD_VALUES * rounded_up(width, shape->depth_step);
}

/* substitute_row: triangles of 8 columns, and the squares between them. */
static int64_t substitution(int32_t width)
{
    const int64_t edge = 8, groups = blocks_of(width, (int32_t)edge);
    return groups * edge * (edge + 1) / 2 + groups * (groups - 1) / 2 * edge * edge;
}

/* factor_tile. load_panel multiplies a tile's worth of rows by D. */
static int64_t tile(const Shape *shape, Submatrix sub)
{
    int64_t count = 0;
    for (int32_t first = 0; first < extent_before(sub.columns, shape->pivots).end; first += PANEL) {
        const int32_t width = width_at(shape->pivots, first);
        const bool own = first >= sub.columns.begin;
        const int32_t rows_below = extent_length(extent_from(sub.rows, first + PANEL));
        count += own && first >= sub.rows.begin ? elimination(width, width) : shape->tile;
        count += own ? 1 + blocks_of(rows_below, WARP) * substitution(width) : 0;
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
            warps += is_needed(shape, row, column, 0) &&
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
                         trace->block_rows, uses_mma ? 8 : 1};
    const int64_t entries = sds_submatrix_entries(tree, sub);
    lanes->gathered += (double)(entries + sds_submatrix_updates(tree, sub));
    if (trace->plan->fronts[sub.front].chain != NO_CHAIN) {
        count_warp_front(&shape, sub.front, lanes);
        return;
    }
    lanes->operations += (double)tile(&shape, sub);
    lanes->gathers += blocks_of((int32_t)entries, WARP);
    for (int32_t c = tree->child_start[sub.front]; c < tree->child_start[sub.front + 1]; c++)
        lanes->gathers += (double)assembly(&shape, sub, tree->children[c]);
}
