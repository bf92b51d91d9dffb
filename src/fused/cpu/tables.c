#include "fused/cpu/tables.h"

#include <assert.h>

#include "analysis/arrays.h"

typedef struct {
    const FrontTree *tree;
    int32_t lanes;
    const SDSTuning *tuning;
    Tables *tables;
    Segment *segments;
} Builder;

static int32_t count_segments(const int32_t *relative, int32_t border, int32_t lanes)
{
    int32_t count = border > 0;
    for (int32_t row = 1; row < border; row++)
        count += (relative[row] ^ relative[row - 1]) >= lanes;
    return count;
}

/* A segment is written again for each of its rows, which needs no branch. */
static void cut_border(const Front *front, int32_t lanes, Segment *segments)
{
    const int32_t shift = __builtin_ctz(lanes);
    int32_t count = 0, first = 0, previous = NO_INDEX;
    uint32_t filled = 0;
    for (int32_t row = 0; row < front->rows - front->pivots; row++) {
        const int32_t sliver = front->relative[row] >> shift, starts = sliver != previous;
        count += starts;
        first += (row - first) & -starts;
        filled = (filled & (starts - 1)) | 1U << (front->relative[row] & (lanes - 1));
        segments[count - 1] = (Segment){.lanes = filled, .first = first, .sliver = sliver};
        previous = sliver;
    }
}

static int32_t count_parent_pivots(const FrontTree *tree, int32_t front)
{
    const int32_t parent = tree->parent[front];
    if (parent == NO_FRONT)
        return 0;
    return count_below(tree->relative + tree->border_start[front], front_border(tree, front),
                       front_pivots(tree, parent));
}

static void place_entries(const FrontTree *tree, const Front *front, int32_t lanes, uint16_t *place)
{
    const int32_t *entry_start = tree->entry_start + front->first_pivot;
    for (int32_t k = 0; k < front->pivots; k++)
        for (int32_t e = entry_start[k]; e < entry_start[k + 1]; e++) {
            const int32_t row = tree->entry_row[e];
            assert(row >= k && row < front->rows);
            place[e] = (uint16_t)((assembled_origin(sliver_of(row, lanes), lanes) + k) * lanes +
                                  (row & (lanes - 1)));
        }
}

static void describe_fronts(void *context, LoopPart part)
{
    const Builder *self = context;
    const FrontTree *tree = self->tree;
    for (int32_t f = part.first; f < part.end; f++) {
        const int32_t *relative = tree->relative + tree->border_start[f];
        const int32_t pivots = front_pivots(tree, f), rows = front_rows(tree, f);
        const bool is_small =
            takes_small_kernel(self->tuning, pivots, rows) && !is_schur_front(tree, f);
        self->tables->fronts[f] = (Front){
            .factor = panels_size(pivots, rows, is_small, self->lanes), /* for now */
            .is_small = is_small,
            .relative = relative,
            .children = tree->children + tree->child_start[f],
            .segment_count = count_segments(relative, front_border(tree, f), self->lanes),
            .child_count = tree->child_start[f + 1] - tree->child_start[f],
            .first_pivot = tree->first_pivot[f],
            .pivots = pivots,
            .rows = rows,
            .parent_pivots = count_parent_pivots(tree, f),
            .first_entry = tree->entry_start[tree->first_pivot[f]],
            .end_entry = tree->entry_start[tree->first_pivot[f + 1]],
        };
    }
}

static uint64_t find_blocks_met(const Front *child, int32_t block_rows)
{
    uint64_t blocks = 0;
    int64_t block_end = 0;
    for (int32_t row = 0; row < child->rows - child->pivots; row++) {
        if (child->relative[row] < block_end)
            continue;
        const int32_t block = child->relative[row] / block_rows;
        blocks |= bit_of_block(block);
        block_end = ((int64_t)block + 1) * block_rows;
    }
    return blocks;
}

static void map_fronts(void *context, LoopPart part)
{
    const Builder *self = context;
    const FrontTree *tree = self->tree;
    const Tables *tables = self->tables;
    for (int32_t f = part.first; f < part.end; f++) {
        const Front *front = &tables->fronts[f];
        cut_border(front, self->lanes, self->segments + (front->segments - self->segments));
        if (front->is_small)
            place_entries(tree, front, self->lanes, tables->entry_place);
        for (int32_t c = tree->child_start[f]; c < tree->child_start[f + 1]; c++)
            tables->blocks_met[c] =
                front->rows > self->tuning->cpu_tile
                    ? find_blocks_met(&tables->fronts[tree->children[c]], self->tuning->cpu_tile)
                    : bit_of_block(0);
    }
    for (int32_t k = tree->first_pivot[part.first]; k < tree->first_pivot[part.end]; k++)
        tables->position[tree->order[k]] = k;
}

SDSStatus sds_cpu_tables(Jobs *jobs, const FrontTree *tree, int32_t lanes, const SDSTuning *tuning,
                         Pool *pool, Tables *tables)
{
    *tables = (Tables){
        .fronts = POOL_ARRAY(pool, Front, tree->count),
        .entry_place = POOL_ARRAY(pool, uint16_t, tree->entry_start[tree->n]),
        .position = POOL_ARRAY(pool, int32_t, tree->n),
        .blocks_met = POOL_ARRAY(pool, uint64_t, tree->count),
    };
    SDS_TRY(pool->status);
    Builder builder = {tree, lanes, tuning, tables, NULL};
    SDS_TRY(sds_jobs_share_loop(jobs, tree->count, describe_fronts, &builder));

    int64_t segment_count = 0;
    for (int32_t f = 0; f < tree->count; f++)
        segment_count += tables->fronts[f].segment_count;
    const Segment *next = builder.segments = POOL_ARRAY(pool, Segment, segment_count);
    SDS_TRY(pool->status);
    for (Front *front = tables->fronts; front < tables->fronts + tree->count; front++) {
        const int64_t size = front->factor;
        front->factor = tables->factor_size;
        front->segments = next;
        tables->factor_size += size;
        next += front->segment_count;
        if (front->is_small)
            tables->small_rows = (int32_t)greater(tables->small_rows, front->rows);
    }
    return sds_jobs_share_loop(jobs, tree->count, map_fronts, &builder);
}
