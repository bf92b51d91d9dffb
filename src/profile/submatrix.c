#include "profile/submatrix.h"

#include "analysis/arrays.h"

static int32_t rows_within(const int32_t *rows, int32_t count, Extent extent)
{
    return extent_length(
        (Extent){count_below(rows, count, extent.begin), count_below(rows, count, extent.end)});
}

int64_t sds_submatrix_size(Submatrix sub)
{
    int64_t size = 0;
    for (int32_t column = sub.columns.begin; column < sub.columns.end; column++)
        size += extent_length(extent_from(sub.rows, column));
    return size;
}

int64_t sds_submatrix_entries(const FrontTree *tree, Submatrix sub)
{
    const int32_t *start = tree->entry_start + tree->first_pivot[sub.front];
    const Extent pivots = extent_before(sub.columns, front_pivots(tree, sub.front));
    int64_t count = 0;
    for (int32_t k = pivots.begin; k < pivots.end; k++)
        count += rows_within(tree->entry_row + start[k], start[k + 1] - start[k], sub.rows);
    return count;
}

int32_t sds_rows_landing(const FrontTree *tree, int32_t child, Extent rows)
{
    return rows_within(tree->relative + tree->border_start[child], front_border(tree, child), rows);
}

int64_t sds_submatrix_updates(const FrontTree *tree, Submatrix sub)
{
    int64_t count = 0;
    for (int32_t c = tree->child_start[sub.front]; c < tree->child_start[sub.front + 1]; c++) {
        const int64_t rows = sds_rows_landing(tree, tree->children[c], sub.rows);
        count += sub.rows.begin == sub.columns.begin
                     ? rows * (rows + 1) / 2
                     : rows * sds_rows_landing(tree, tree->children[c], sub.columns);
    }
    return count;
}

int64_t sds_submatrix_update_rows(const FrontTree *tree, Submatrix sub)
{
    int64_t count = 0;
    for (int32_t c = tree->child_start[sub.front]; c < tree->child_start[sub.front + 1]; c++)
        count += sds_rows_landing(tree, tree->children[c], sub.rows);
    return count;
}

int64_t sds_submatrix_segments(const FrontTree *tree, Submatrix sub, int32_t width)
{
    int64_t count = 0;
    for (int32_t c = tree->child_start[sub.front]; c < tree->child_start[sub.front + 1]; c++)
        for (int32_t row = sub.rows.begin; row < sub.rows.end; row += width)
            count += sds_rows_landing(tree, tree->children[c], (Extent){row, row + width}) > 0;
    return count;
}
