/* The tables of the tiled fronts, and the list of tasks.
 *
 * Pieces and entries are sorted by tile in two passes over the same code: the first counts them
 * and the second writes them. A tile's pieces keep the order of the children, which fixes the order
 * of every sum. */
#include "fused/cuda/segments.h"
#include "fused/cuda/tables.h"

typedef struct {
    const TableInputs *inputs;
    int32_t tile;
    FactorTables host;   /* its piece and entry arrays are NULL while counting */
    int32_t *first_tile; /* for each front, and one past the last */
    int64_t *next_piece; /* for each tile: a count, then a cursor, then its end */
    int64_t *next_entry; /* likewise */
    Segment *segments;   /* of one child, for each worker */
} Builder;

static int32_t tile_index(const Builder *builder, int32_t front, int32_t row, int32_t column)
{
    return builder->first_tile[front] + row * (row + 1) / 2 + column;
}

static void sort_child(Builder *builder, int32_t front, int32_t child)
{
    const FrontTree *tree = builder->inputs->tree;
    const int32_t border = front_border(tree, child);
    const int64_t update = builder->inputs->plan->fronts[child].update;
    Segment *row = builder->segments;
    for (int32_t first = 0; first < border; first = row++->end) {
        *row = segment_at(tree, child, first, builder->tile);
        for (const Segment *column = builder->segments; column <= row; column++) {
            const int64_t piece =
                builder->next_piece[tile_index(builder, front, row->block, column->block)]++;
            if (builder->host.pieces)
                builder->host.pieces[piece] = (TilePiece){
                    .rows = row->rows,
                    .columns = column->rows,
                    .corner = update + packed_index(border, row->first, column->first),
                    .stride = border - column->first - 1,
                };
        }
    }
}

static void sort_column(Builder *builder, int32_t front, int32_t column)
{
    const FrontTree *tree = builder->inputs->tree;
    const int32_t pivot = tree->first_pivot[front] + column, tile = builder->tile;
    for (int32_t e = tree->entry_start[pivot]; e < tree->entry_start[pivot + 1]; e++) {
        const int32_t row = tree->entry_row[e];
        const int64_t entry =
            builder->next_entry[tile_index(builder, front, row / tile, column / tile)]++;
        if (builder->host.tile_sources) {
            builder->host.tile_sources[entry] = tree->entry_source[e];
            builder->host.tile_positions[entry] = (uint16_t)(row % tile + tile * (column % tile));
        }
    }
}

static void sort_by_tile(void *context, LoopPart part)
{
    Builder own = *(const Builder *)context;
    const FrontTree *tree = own.inputs->tree;
    own.segments += (int64_t)part.worker * blocks_of(tree->n, own.tile);
    for (int32_t front = part.first; front < part.end; front++) {
        if (own.inputs->plan->fronts[front].chain != NO_CHAIN)
            continue;
        for (int32_t c = tree->child_start[front]; c < tree->child_start[front + 1]; c++)
            sort_child(&own, front, tree->children[c]);
        for (int32_t column = 0; column < front_pivots(tree, front); column++)
            sort_column(&own, front, column);
    }
}

/* Turns counts into starts, and returns their sum. */
static int64_t start_cursors(int64_t *counts, int32_t length)
{
    int64_t total = 0;
    for (int32_t i = 0; i < length; i++) {
        const int64_t count = counts[i];
        counts[i] = total;
        total += count;
    }
    return total;
}

static FactorTask describe_task(const Builder *builder, int32_t index)
{
    const TableInputs *inputs = builder->inputs;
    const Task task = inputs->plan->tasks[index];
    if (task.front == NO_FRONT)
        return (FactorTask){.first = task.first_chain, .end = task.end_chain};
    const PlannedFront *planned = &inputs->plan->fronts[task.front];
    const int32_t tile = tile_index(builder, task.front, task.row, task.column);
    const bool is_schur = is_schur_front(inputs->tree, task.front);
    return (FactorTask){
        .factor = inputs->factor_start[task.front],
        .update = is_schur ? inputs->factor_start[task.front] : planned->update,
        .first_pivot = inputs->tree->first_pivot[task.front],
        .pivots = is_schur ? 0 : front_pivots(inputs->tree, task.front),
        .rows = front_rows(inputs->tree, task.front),
        .row = task.row,
        .column = task.column,
        .first = tile > 0 ? (int32_t)builder->next_piece[tile - 1] : 0,
        .end = (int32_t)builder->next_piece[tile],
        .first_entry = tile > 0 ? (int32_t)builder->next_entry[tile - 1] : 0,
        .end_entry = (int32_t)builder->next_entry[tile],
        .arrivals = planned->arrivals,
        .expected = planned->expected,
        .progress = planned->progress,
        .signal = inputs->plan->signals[slot_of_task(inputs->plan, index)],
    };
}

static SDSStatus number_tiles(Builder *builder, Pool *scratch)
{
    const FrontTree *tree = builder->inputs->tree;
    builder->first_tile = POOL_ZEROS(scratch, int32_t, (int64_t)tree->count + 1);
    SDS_TRY(scratch->status);
    for (int32_t front = 0; front < tree->count; front++) {
        const bool tiled = builder->inputs->plan->fronts[front].chain == NO_CHAIN;
        const int32_t blocks = tiled ? blocks_of(front_rows(tree, front), builder->tile) : 0;
        builder->first_tile[front + 1] = tile_index(builder, front, blocks, 0);
    }
    builder->next_piece = POOL_ZEROS(scratch, int64_t, builder->first_tile[tree->count]);
    builder->next_entry = POOL_ZEROS(scratch, int64_t, builder->first_tile[tree->count]);
    builder->segments =
        POOL_ARRAY(scratch, Segment,
                   (int64_t)builder->inputs->crew.workers * blocks_of(tree->n, builder->tile));
    return scratch->status;
}

SDSStatus sds_cuda_tile_tables(const TableInputs *inputs, FactorTables *tables)
{
    Pool *scratch = inputs->scratch;
    const Plan *plan = inputs->plan;
    Builder builder = {.inputs = inputs, .tile = inputs->block_rows};
    FactorTables *host = &builder.host;
    SDS_TRY(number_tiles(&builder, scratch));
    SDS_TRY(share_loop(&inputs->crew, inputs->tree->count, sort_by_tile, &builder));

    const int32_t tile_count = builder.first_tile[inputs->tree->count];
    const int64_t piece_count = start_cursors(builder.next_piece, tile_count);
    const int64_t entry_count = start_cursors(builder.next_entry, tile_count);
    if (piece_count > INT32_MAX)
        return sds_fail(SDS_ERROR_TOO_LARGE, "the factor is too large: its tiles take over 2^31 "
                                             "pieces of updates");
    host->pieces = POOL_ARRAY(scratch, TilePiece, piece_count);
    host->tile_sources = POOL_ARRAY(scratch, int32_t, entry_count);
    host->tile_positions = POOL_ARRAY(scratch, uint16_t, entry_count);
    host->tasks = POOL_ARRAY(scratch, FactorTask, plan->task_count);
    SDS_TRY(scratch->status);
    SDS_TRY(share_loop(&inputs->crew, inputs->tree->count, sort_by_tile, &builder));
    for (int32_t index = 0; index < plan->task_count; index++)
        host->tasks[index] = describe_task(&builder, index);

    tables->tile = builder.tile;
    tables->task_count = plan->task_count;
    tables->tasks = UPLOAD(inputs, host->tasks, plan->task_count);
    tables->pieces = UPLOAD(inputs, host->pieces, piece_count);
    tables->tile_sources = UPLOAD(inputs, host->tile_sources, entry_count);
    tables->tile_positions = UPLOAD(inputs, host->tile_positions, entry_count);
    return inputs->device->status;
}
