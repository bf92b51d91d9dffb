/* The tables of the fronts that single warps factor. */
#include "fused/cuda/tables.h"

typedef struct {
    const TableInputs *inputs;
    FactorTables host;
    int32_t child_count, entry_count;
} Builder;

static LaneMask mask_of(const int32_t *rows, int32_t count)
{
    LaneMask mask = 0;
    for (int32_t i = 0; i < count; i++)
        mask |= (LaneMask)1 << rows[i];
    return mask;
}

static int64_t update_place(const Plan *plan, int32_t front)
{
    return place_of(plan->fronts[front].update, plan->fronts[front].on_stack);
}

static int32_t children_of(const FrontTree *tree, int32_t front)
{
    return tree->child_start[front + 1] - tree->child_start[front];
}

static int32_t entries_in(const FrontTree *tree, int32_t front)
{
    return tree->entry_start[tree->first_pivot[front + 1]] -
           tree->entry_start[tree->first_pivot[front]];
}

static WarpFront add_front(Builder *builder, int32_t front)
{
    const FrontTree *tree = builder->inputs->tree;
    const Plan *plan = builder->inputs->plan;
    const int32_t first_pivot = tree->first_pivot[front], end_pivot = tree->first_pivot[front + 1];

    for (int32_t c = tree->child_start[front]; c < tree->child_start[front + 1]; c++) {
        const int32_t child = tree->children[c];
        builder->host.children[builder->child_count++] = (WarpChild){
            .update = update_place(plan, child),
            .rows = mask_of(tree->relative + tree->border_start[child], front_border(tree, child)),
        };
    }
    for (int32_t pivot = first_pivot; pivot < end_pivot; pivot++) {
        const int32_t first = tree->entry_start[pivot], end = tree->entry_start[pivot + 1];
        builder->host.column_rows[pivot] = mask_of(tree->entry_row + first, end - first);
        for (int32_t entry = first; entry < end; entry++)
            builder->host.warp_sources[builder->entry_count++] = tree->entry_source[entry];
    }
    return (WarpFront){
        .factor = builder->inputs->factor_start[front],
        .update = update_place(plan, front),
        .first_pivot = first_pivot,
        .pivots = end_pivot - first_pivot,
        .rows = front_rows(tree, front),
        .children = children_of(tree, front),
        .entries = entries_in(tree, front),
        .arrivals = plan->fronts[front].arrivals,
        .expected = plan->fronts[front].expected,
    };
}

static WarpChain place_chain(Builder *builder, int32_t index)
{
    const FrontTree *tree = builder->inputs->tree;
    const Plan *plan = builder->inputs->plan;
    WarpChain chain = {
        .first_front = plan->chain_start[index],
        .end_front = plan->chain_start[index + 1],
        .first_child = builder->child_count,
        .first_entry = builder->entry_count,
        .signal = plan->signals[index],
    };
    for (int32_t i = chain.first_front; i < chain.end_front; i++) {
        builder->child_count += children_of(tree, plan->chain_fronts[i]);
        builder->entry_count += entries_in(tree, plan->chain_fronts[i]);
    }
    chain.end_child = builder->child_count;
    chain.end_entry = builder->entry_count;
    return chain;
}

static void fill_chains(void *context, LoopPart part)
{
    Builder own = *(const Builder *)context;
    const WarpChain *first = &own.host.chains[part.first], *last = &own.host.chains[part.end - 1];
    own.child_count = first->first_child;
    own.entry_count = first->first_entry;
    for (int32_t i = first->first_front; i < last->end_front; i++)
        own.host.fronts[i] = add_front(&own, own.inputs->plan->chain_fronts[i]);
}

SDSStatus sds_cuda_warp_tables(const TableInputs *inputs, FactorTables *tables)
{
    Pool *scratch = inputs->scratch;
    const FrontTree *tree = inputs->tree;
    const Plan *plan = inputs->plan;
    const int32_t front_count = plan->chain_start[plan->chain_count];
    Builder builder = {.inputs = inputs};
    FactorTables *host = &builder.host;
    host->chains = POOL_ARRAY(scratch, WarpChain, plan->chain_count);
    host->fronts = POOL_ARRAY(scratch, WarpFront, front_count);
    host->children = POOL_ARRAY(scratch, WarpChild, tree->count);
    host->column_rows = POOL_ZEROS(scratch, LaneMask, tree->n);
    host->warp_sources = POOL_ARRAY(scratch, int32_t, tree->entry_start[tree->n]);
    SDS_TRY(scratch->status);

    for (int32_t chain = 0; chain < plan->chain_count; chain++)
        host->chains[chain] = place_chain(&builder, chain);
    SDS_TRY(share_loop(&inputs->crew, plan->chain_count, fill_chains, &builder));

    tables->chains = UPLOAD(inputs, host->chains, plan->chain_count);
    tables->fronts = UPLOAD(inputs, host->fronts, front_count);
    tables->children = UPLOAD(inputs, host->children, builder.child_count);
    tables->column_rows = UPLOAD(inputs, host->column_rows, tree->n);
    tables->warp_sources = UPLOAD(inputs, host->warp_sources, builder.entry_count);
    return inputs->device->status;
}
