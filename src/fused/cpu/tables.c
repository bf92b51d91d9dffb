#include "fused/cpu/tables.h"

#include <assert.h>

#include "analysis/arrays.h"

/* Returns the number of segments, and writes them unless `segments` is NULL. */
static int32_t cut_border(const FrontTree *tree, int32_t front, int32_t lanes, Segment *segments)
{
    const int32_t *relative = tree->relative + tree->border_start[front];
    const int32_t border = front_border(tree, front), shift = __builtin_ctz(lanes);
    int32_t count = 0;
    for (int32_t row = 0; row < border; count++) {
        const int32_t first = row, sliver = relative[row] >> shift;
        uint32_t filled = 0;
        for (; row < border && relative[row] >> shift == sliver; row++)
            filled |= 1U << (relative[row] & (lanes - 1));
        if (segments)
            segments[count] = (Segment){.lanes = filled, .first = first, .sliver = sliver};
    }
    return count;
}

static int32_t count_parent_pivots(const FrontTree *tree, int32_t front)
{
    const int32_t parent = tree->parent[front];
    if (parent == NO_FRONT)
        return 0;
    return count_below(tree->relative + tree->border_start[front], front_border(tree, front),
                       front_pivots(tree, parent));
}

static void place_entries(const FrontTree *tree, const Front *front, int32_t lanes, uint32_t *place)
{
    const int32_t *entry_start = tree->entry_start + front->first_pivot;
    const int32_t shift = __builtin_ctz(lanes);
    for (int64_t start = 0; start < front->pivots; start += PANEL) {
        const int64_t origin =
            front->factor + panel_origin(front->pivots, front->rows, start, lanes);
        const int64_t width = panel_width(front->pivots, start);
        for (int64_t k = 0; k < width; k++)
            for (int32_t e = entry_start[start + k]; e < entry_start[start + k + 1]; e++) {
                const int32_t row = tree->entry_row[e];
                const int64_t vector = origin + (row >> shift) * width + k;
                assert(row >= start + k && row < front->rows);
                place[e] = (uint32_t)(vector * lanes + (row & (lanes - 1)));
            }
    }
}

SDSStatus sds_cpu_tables(const FrontTree *tree, int32_t lanes, Pool *pool, Tables *tables)
{
    int64_t segment_count = 0;
    for (int32_t f = 0; f < tree->count; f++)
        segment_count += cut_border(tree, f, lanes, NULL);
    Segment *segments = POOL_ARRAY(pool, Segment, segment_count);
    *tables = (Tables){
        .fronts = POOL_ARRAY(pool, Front, tree->count),
        .entry_place = POOL_ARRAY(pool, uint32_t, tree->entry_start[tree->n]),
        .position = POOL_ARRAY(pool, int32_t, tree->n),
    };
    SDS_TRY(pool->status);

    for (int32_t f = 0; f < tree->count; f++) {
        Front *front = &tables->fronts[f];
        *front = (Front){
            .factor = tables->factor_size,
            .relative = tree->relative + tree->border_start[f],
            .segments = segments,
            .children = tree->children + tree->child_start[f],
            .segment_count = cut_border(tree, f, lanes, segments),
            .child_count = tree->child_start[f + 1] - tree->child_start[f],
            .first_pivot = tree->first_pivot[f],
            .pivots = front_pivots(tree, f),
            .rows = front_rows(tree, f),
            .parent_pivots = count_parent_pivots(tree, f),
            .first_entry = tree->entry_start[tree->first_pivot[f]],
            .end_entry = tree->entry_start[tree->first_pivot[f + 1]],
        };
        place_entries(tree, front, lanes, tables->entry_place);
        segments += front->segment_count;
        tables->factor_size += panels_end(front->pivots, front->rows, front->pivots, lanes);
    }
    invert_permutation(tree->order, tree->n, tables->position);
    return SDS_OK;
}
