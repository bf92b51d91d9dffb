/* Each function mirrors the loops of the kernel that it names. */
#include "fused/cpu/lanes.h"

#include "fused/cpu/kernel.h"

typedef struct {
    const FrontTree *tree;
    int64_t lanes, strip;
    int32_t pivots, rows; /* of the front */
} Shape;

/* factor_triangle. */
static int64_t triangle(int64_t width)
{
    return substitution(width) + (width - 1) * width * (width + 1) / 6;
}

/* sds_cpu_factor_small_front. */
static int64_t small_front(const Shape *shape)
{
    int64_t count = 0;
    for (int64_t start = 0; start < shape->pivots; start += PANEL) {
        const int64_t width = panel_width(shape->pivots, start);
        count += triangle(width);
        for (int64_t s = sliver_of(start + width, shape->lanes); s * shape->lanes < shape->rows;
             s++) {
            const int64_t end = lesser((s + 1) * shape->lanes, shape->rows);
            count += substitution(width) + width * (end - start - width);
        }
    }
    return count;
}

/* sds_cpu_subtract_product, over `depth` pivots: it packs each strip, and then multiplies. */
static int64_t product(const Shape *shape, Extent rows, Extent columns, int64_t depth)
{
    int64_t count = 0;
    for (int64_t column = columns.begin & -shape->strip; column < columns.end;
         column += shape->strip)
        count += slivers_in(shape->strip, shape->lanes) +
                 shape->strip * slivers_holding(extent_from(rows, (int32_t)column), shape->lanes);
    return count * depth;
}

/* sds_cpu_factor_tile, or sds_cpu_factor_large_front. */
static int64_t tile(const Shape *shape, Submatrix sub)
{
    const Extent pivots = extent_before(sub.columns, shape->pivots);
    int64_t count = product(shape, sub.rows, sub.columns, lesser(pivots.begin, shape->pivots));
    for (int32_t start = pivots.begin; start < pivots.end; start += PANEL) {
        const int32_t width = (int32_t)panel_width(shape->pivots, start);
        count += product(shape, sub.rows, (Extent){start, start + width}, start - pivots.begin) +
                 (sub.rows.begin == sub.columns.begin ? triangle(width) : width) +
                 substitution(width) *
                     slivers_holding(extent_from(sub.rows, start + width), shape->lanes);
    }
    if (sub.columns.end > shape->pivots)
        count += product(shape, sub.rows, extent_from(sub.columns, shape->pivots),
                         extent_length(pivots));
    return count;
}

/* add_columns: a segment takes the child's columns up to the end of its sliver. */
static int64_t assembly(const Shape *shape, Submatrix sub, int32_t child)
{
    int64_t count = 0;
    for (int32_t row = sub.rows.begin; row < sub.rows.end; row += (int32_t)shape->lanes) {
        const int32_t end = row + (int32_t)shape->lanes;
        if (sds_rows_landing(shape->tree, child, (Extent){row, end}) > 0)
            count += sds_rows_landing(shape->tree, child, extent_before(sub.columns, end));
    }
    return count;
}

void sds_cpu_count_factorization(const Trace *trace, Stage stage, Submatrix sub, SDSLanes *lanes)
{
    (void)stage;
    const FrontTree *tree = trace->tree;
    const Shape shape = {tree, trace->lanes,
                         STRIP_COLUMNS(trace->lanes * real_bytes(trace->on->value_type)),
                         front_pivots(tree, sub.front), front_rows(tree, sub.front)};
    const bool small = takes_small_kernel(trace->on->tuning, shape.pivots, shape.rows);
    lanes->operations += (double)(small ? small_front(&shape) : tile(&shape, sub));
    const int64_t entries = sds_submatrix_entries(tree, sub);
    lanes->gathers += (double)entries;
    lanes->gathered += (double)(entries + sds_submatrix_updates(tree, sub));
    for (int32_t c = tree->child_start[sub.front]; c < tree->child_start[sub.front + 1]; c++)
        lanes->gathers += (double)assembly(&shape, sub, tree->children[c]);
}
