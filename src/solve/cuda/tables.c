#include "solve/cuda/tables.h"

#include "analysis/arrays.h"
#include "fused/cuda/segments.h"

typedef struct {
    const TableInputs *inputs;
    SolveTables host; /* its pieces are NULL while they are counted */
    int64_t piece_count;
    int64_t *first_piece; /* by part of the slots; while counting, [i + 1] has part i's count */
} Builder;

static int32_t update_place(const Plan *plan, int32_t front, int32_t row)
{
    return (int32_t)place_of(plan->fronts[front].update + row, plan->fronts[front].on_stack);
}

/* The first row of the child's border that lands at or after `row` of the parent. */
static int32_t first_landing(const FrontTree *tree, int32_t child, int32_t row)
{
    const int32_t *relative = tree->relative + tree->border_start[child];
    return row > 0 ? count_below(relative, front_border(tree, child), row) : 0;
}

/* Describes the front, with the pieces that land in its strips [first_strip, end_strip). */
static SolveFront add_front(Builder *builder, int32_t front, int32_t first_strip, int32_t end_strip)
{
    const FrontTree *tree = builder->inputs->tree;
    const Plan *plan = builder->inputs->plan;
    const int64_t first_piece = builder->piece_count;
    for (int32_t c = tree->child_start[front]; c < tree->child_start[front + 1]; c++) {
        const int32_t child = tree->children[c];
        Segment segment =
            segment_at(tree, child, first_landing(tree, child, first_strip * WARP), WARP);
        for (; segment.rows && segment.block < end_strip;
             segment = segment_at(tree, child, segment.end, WARP)) {
            if (builder->host.pieces)
                builder->host.pieces[builder->piece_count] =
                    (StripPiece){update_place(plan, child, segment.first), segment.block,
                                 (LaneMask)segment.rows};
            builder->piece_count++;
        }
    }
    return (SolveFront){
        .factor = builder->inputs->factor_start[front],
        .border = tree->border_start[front],
        .update = update_place(plan, front, 0),
        .first_pivot = tree->first_pivot[front],
        .pivots = front_pivots(tree, front),
        .rows = front_rows(tree, front),
        .first_piece = (int32_t)first_piece,
        .end_piece = (int32_t)builder->piece_count,
        .arrivals = plan->fronts[front].arrivals,
        .expected = plan->fronts[front].expected,
    };
}

/* Going backward, a whole front raises its arrivals once more. The first block of a split front is
 * its last to finish. */
static ParentLink link_to_parent(const Builder *builder, int32_t front, int32_t slot)
{
    const Plan *plan = builder->inputs->plan;
    const int32_t parent = builder->inputs->tree->parent[front], signal = plan->signals[slot];
    if (parent == NO_FRONT)
        return (ParentLink){signal, NO_COUNTER, 0};
    const PlannedFront *planned = &plan->fronts[parent];
    if (planned->chain != NO_CHAIN)
        return (ParentLink){signal, planned->arrivals, planned->expected + 1};
    return (ParentLink){signal, planned->progress, BACKWARD_DONE};
}

static SolveTask add_task(Builder *builder, int32_t index)
{
    const Plan *plan = builder->inputs->plan;
    const Task task = plan->tasks[index];
    if (task.front == NO_FRONT)
        return (SolveTask){.first_chain = task.first_chain, .end_chain = task.end_chain};
    const int32_t strips = builder->inputs->block_rows / WARP;
    return (SolveTask){
        .front = add_front(builder, task.front, task.row * strips, (task.row + 1) * strips),
        .block = task.row,
        .progress = plan->fronts[task.front].progress,
        .parent = link_to_parent(builder, task.front, slot_of_task(plan, index)),
    };
}

static SolveChain add_chain(Builder *builder, int32_t chain)
{
    const Plan *plan = builder->inputs->plan;
    const int32_t first = plan->chain_start[chain], end = plan->chain_start[chain + 1];
    for (int32_t i = first; i < end; i++)
        builder->host.fronts[i] = add_front(builder, plan->chain_fronts[i], 0, INT32_MAX);
    return (SolveChain){first, end, link_to_parent(builder, last_front_of(plan, chain), chain)};
}

static void describe_slots(void *context, LoopPart part)
{
    Builder own = *(const Builder *)context;
    const int32_t chains = own.inputs->plan->chain_count;
    own.piece_count = own.host.pieces ? own.first_piece[part.index] : 0;
    for (int32_t slot = part.first; slot < part.end; slot++) {
        if (slot < chains)
            own.host.chains[slot] = add_chain(&own, slot);
        else
            own.host.tasks[slot - chains] = add_task(&own, slot - chains);
    }
    if (!own.host.pieces)
        own.first_piece[part.index + 1] = own.piece_count;
}

SDSStatus sds_cuda_solve_tables(const TableInputs *inputs, SolveTables *tables)
{
    Builder builder = {.inputs = inputs};
    Pool *scratch = inputs->scratch;
    const Plan *plan = inputs->plan;
    const int32_t front_count = plan->chain_start[plan->chain_count];
    SolveTables *host = &builder.host;
    host->tasks = POOL_ARRAY(scratch, SolveTask, plan->task_count);
    host->chains = POOL_ARRAY(scratch, SolveChain, plan->chain_count);
    host->fronts = POOL_ARRAY(scratch, SolveFront, front_count);
    const int32_t slots = slot_of_task(plan, plan->task_count);
    const int32_t parts = part_count(&inputs->crew, slots);
    builder.first_piece = POOL_ZEROS(scratch, int64_t, parts + 1);
    SDS_TRY(scratch->status);
    SDS_TRY(share_loop(&inputs->crew, slots, describe_slots, &builder));
    for (int32_t part = 1; part <= parts; part++)
        builder.first_piece[part] = builder.piece_count += builder.first_piece[part];
    if (builder.piece_count > INT32_MAX - WARP || plan->arena_size > INT32_MAX)
        return sds_fail(SDS_ERROR_TOO_LARGE,
                        "the factor is too large: the solve's updates pass 2^31 rows");
    host->pieces = POOL_ARRAY(scratch, StripPiece, builder.piece_count);
    SDS_TRY(scratch->status);
    SDS_TRY(share_loop(&inputs->crew, slots, describe_slots, &builder));

    tables->task_count = plan->task_count;
    tables->tasks = UPLOAD(inputs, host->tasks, plan->task_count);
    tables->chains = UPLOAD(inputs, host->chains, plan->chain_count);
    tables->fronts = UPLOAD(inputs, host->fronts, front_count);
    tables->pieces = UPLOAD(inputs, host->pieces, builder.piece_count);
    tables->border =
        UPLOAD(inputs, inputs->tree->border, inputs->tree->border_start[inputs->tree->count]);
    return inputs->device->status;
}
