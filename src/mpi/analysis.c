/* The symbolic factorization: from the root's mapping, every rank makes its share and its routes.
 */
#include "mpi/solver.h"

/* Every rank has all of this while the analysis runs. */
typedef struct {
    Distributed *self;
    Share *share;
    Pool scratch;
    Mapping mapping;

    int32_t *first_bucket; /* of each rank: the parts are buckets, rank by rank */
    int32_t *bucket;       /* of each part */
    int32_t *first_row;    /* of each part, on its rank */
    int32_t *part, *place; /* of each of the caller's rows: where it is a pivot */
    int32_t *local;        /* of each of the caller's rows: its number in the part at hand */
    Entries arrived;       /* beside the share's values, in the caller's numbers */
} Layout;

static int32_t *new_indices(Layout *layout, int64_t count)
{
    return POOL_ARRAY(&layout->scratch, int32_t, count);
}

static SDSStatus spread_mapping(Layout *layout)
{
    Ranks *ranks = &layout->self->ranks;
    Mapping *mapping = &layout->mapping;
    *mapping = layout->self->cut.mapping;
    sds_broadcast(ranks, mapping, 1, sizeof *mapping);
    if (!is_root(layout->self)) {
        mapping->parts = POOL_ARRAY(&layout->scratch, MappedPart, mapping->count);
        mapping->order = new_indices(layout, mapping->n);
        mapping->border = new_indices(layout, mapping->border_count);
    }
    SDS_TRY(agree(ranks, layout->scratch.status));
    sds_broadcast(ranks, mapping->parts, mapping->count, sizeof *mapping->parts);
    sds_broadcast(ranks, mapping->order, mapping->n, sizeof *mapping->order);
    sds_broadcast(ranks, mapping->border, mapping->border_count, sizeof *mapping->border);
    return SDS_OK;
}

/* A part's pivots keep the caller's order, which is that of the values and the vectors. */
static SDSStatus number_rows(Layout *layout)
{
    const Mapping *mapping = &layout->mapping;
    const int ranks = layout->self->ranks.count;
    int64_t *rows = POOL_ZEROS(&layout->scratch, int64_t, ranks);
    int32_t *taken = POOL_ZEROS(&layout->scratch, int32_t, mapping->count);
    layout->first_bucket = POOL_ZEROS(&layout->scratch, int32_t, ranks + 1);
    layout->bucket = new_indices(layout, mapping->count);
    layout->first_row = new_indices(layout, mapping->count);
    layout->part = new_indices(layout, mapping->n);
    layout->place = new_indices(layout, mapping->n);
    layout->local = new_indices(layout, mapping->n);
    SDS_TRY(layout->scratch.status);
    for (int32_t p = 0; p < mapping->count; p++)
        layout->first_bucket[mapping->parts[p].rank + 1]++;
    counts_to_cursors(layout->first_bucket, ranks);
    for (int32_t p = 0; p < mapping->count; p++) {
        const MappedPart *part = &mapping->parts[p];
        layout->bucket[p] = layout->first_bucket[part->rank + 1]++;
        layout->first_row[p] = (int32_t)rows[part->rank];
        rows[part->rank] += (int64_t)part->pivots + part->border_rows;
        if (rows[part->rank] > INT32_MAX)
            return sds_fail(SDS_ERROR_TOO_LARGE, "one rank would have over %d rows", INT32_MAX);
        for (int32_t k = 0; k < part->pivots; k++)
            layout->part[mapping->order[part->first_pivot + k]] = p;
    }
    for (int32_t row = 0; row < mapping->n; row++)
        layout->place[row] = layout->first_row[layout->part[row]] + taken[layout->part[row]]++;
    layout->share->on.n = (int32_t)rows[layout->self->ranks.rank];
    return SDS_OK;
}

static int32_t rank_of_row(const Layout *layout, int32_t row)
{
    return layout->mapping.parts[layout->part[row]].rank;
}

/* Also gives each of the share's rows its owner, if it is a ghost, and its place there. */
static SDSStatus list_rows(Layout *layout, int32_t **owner, int32_t **place)
{
    const Mapping *mapping = &layout->mapping;
    Share *share = layout->share;
    const int rank = share->ranks->rank;
    share->callers_row = POOL_ARRAY(&share->pool, int32_t, share->on.n);
    share->parts = POOL_ZEROS(&share->pool, OwnPart,
                              layout->first_bucket[rank + 1] - layout->first_bucket[rank]);
    SDS_TRY(share->pool.status);
    *owner = new_indices(layout, share->on.n);
    *place = new_indices(layout, share->on.n);
    SDS_TRY(layout->scratch.status);
    fill_indices(*owner, share->on.n, NO_INDEX);
    for (int32_t row = 0; row < mapping->n; row++)
        if (rank_of_row(layout, row) == rank)
            share->callers_row[layout->place[row]] = row;
    for (int32_t p = 0; p < mapping->count; p++) {
        const MappedPart *part = &mapping->parts[p];
        if (part->rank != rank)
            continue;
        share->parts[share->part_count++] =
            (OwnPart){.number = p, .first_row = layout->first_row[p]};
        for (int32_t k = 0; k < part->border_rows; k++) {
            const int32_t ghost = layout->first_row[p] + part->pivots + k;
            const int32_t row = share->callers_row[ghost] =
                mapping->border[part->first_border_row + k];
            (*owner)[ghost] = rank_of_row(layout, row);
            (*place)[ghost] = layout->place[row];
        }
    }
    return SDS_OK;
}

static SDSStatus route_rows(Layout *layout)
{
    const Input *input = &layout->self->input;
    Share *share = layout->share;
    int32_t *rank = new_indices(layout, input->owned_count);
    int32_t *place = new_indices(layout, input->owned_count);
    SDS_TRY(agree(share->ranks, layout->scratch.status));
    for (int32_t k = 0; k < input->owned_count; k++) {
        rank[k] = rank_of_row(layout, input->owned[k]);
        place[k] = layout->place[input->owned[k]];
    }
    return sds_route_open(
        &share->row_route, share->ranks,
        (RoutePlan){input->owned_count, rank, NULL, place, sizeof(double), share->on.space});
}

/* Of an entry's two parts, one is the other or lies below it, and so comes first. */
static SDSStatus route_values(Layout *layout)
{
    const Input *input = &layout->self->input;
    const Entries *own = &input->entries;
    Share *share = layout->share;
    Route *route = &share->value_route;
    int32_t *bucket = new_indices(layout, own->count);
    SDS_TRY(agree(share->ranks, layout->scratch.status));
    for (int32_t e = 0; e < own->count; e++)
        bucket[e] =
            is_read(input, e)
                ? layout->bucket[lesser(layout->part[own->row[e]], layout->part[own->column[e]])]
                : NO_INDEX;
    SDS_TRY(sds_route_open(route, share->ranks,
                           (RoutePlan){own->count, bucket, layout->first_bucket, NULL,
                                       real_bytes(share->on.value_type), share->on.space}));
    sds_pool_release(&layout->scratch, bucket);
    layout->arrived = (Entries){own->n, route->far.count, new_indices(layout, route->far.count),
                                new_indices(layout, route->far.count)};
    SDS_TRY(agree(share->ranks, layout->scratch.status));
    sds_route_send(route, layout->arrived.row, own->row, sizeof(int32_t), NULL);
    sds_route_send(route, layout->arrived.column, own->column, sizeof(int32_t), NULL);
    return SDS_OK;
}

/* The link to the parent of part p, which leads to `rank` from this end. */
static Link link_of(const Layout *layout, int32_t p, int32_t rank)
{
    const MappedPart *part = &layout->mapping.parts[p];
    Share *share = layout->share;
    return (Link){
        .rank = rank,
        .tag = 1 + layout->bucket[p] - layout->first_bucket[part->rank],
        .rows = part->border_rows,
        .columns = new_scratch(&share->on, &share->pool, (int64_t)part->border_rows * MOST_COLUMNS),
        .request = MPI_REQUEST_NULL};
}

/* *count is that of the part's values, with its children's blocks. */
static SDSStatus link_part(Layout *layout, OwnPart *own, int64_t *count)
{
    const Mapping *mapping = &layout->mapping;
    const int32_t parent = mapping->parts[own->number].parent;
    Share *share = layout->share;
    own->parent =
        link_of(layout, own->number, parent == NO_PART ? ROOT : mapping->parts[parent].rank);
    for (int32_t p = 0; p < own->number; p++)
        own->child_count += mapping->parts[p].parent == own->number;
    Link *child = own->children = POOL_ARRAY(&share->pool, Link, own->child_count);
    *count = own->value_count;
    for (int32_t p = 0; p < own->number && share->pool.status == SDS_OK; p++) {
        const MappedPart *below = &mapping->parts[p];
        if (below->parent != own->number)
            continue;
        *child = link_of(layout, p, below->rank);
        child->place = POOL_ARRAY(&share->pool, int32_t, child->rows);
        for (int32_t k = 0; child->place && k < child->rows; k++)
            child->place[k] = layout->local[mapping->border[below->first_border_row + k]];
        *count += triangle_of(child++->rows);
    }
    SDS_TRY(share->pool.status);
    if (greater(*count, triangle_of(own->parent.rows)) > INT32_MAX)
        return sds_fail(SDS_ERROR_TOO_LARGE,
                        "the contribution blocks of one part of the tree have over %d entries",
                        INT32_MAX);
    if (own->child_count > 0)
        own->assembled = new_scratch(&share->on, &share->pool, *count);
    return share->pool.status;
}

static void add_entry(Entries *entries, int32_t i, int32_t j)
{
    entries->row[entries->count] = (int32_t)greater(i, j);
    entries->column[entries->count++] = (int32_t)lesser(i, j);
}

static SDSStatus plan_part(Layout *layout, OwnPart *own, int64_t count, Pool *scratch)
{
    const SDSSolver *solver = layout->self->solver;
    const MappedPart *mapped = &layout->mapping.parts[own->number];
    const Entries *arrived = &layout->arrived;
    Share *share = layout->share;
    const int32_t n = mapped->pivots + mapped->border_rows;
    PartPlan plan = {
        .backend = solver->backend,
        .budget = solver->backend->is_device ? &share->device : &share->host,
        .host_space = share->on.space,
        .crew = sds_crew(share->on.team, &share->tuning, n + count),
        .must_be_positive = solver->structure == SDS_SPD,
        .entries = {n, 0, POOL_ARRAY(scratch, int32_t, count), POOL_ARRAY(scratch, int32_t, count)},
        .order = POOL_ARRAY(scratch, int32_t, n),
        .border_rows = mapped->border_rows};
    SDS_TRY(scratch->status);
    plan.crew.interrupted = solver->interrupted;
    plan.crew.interrupt_context = solver->interrupt_context;
    for (int32_t k = 0; k < n; k++)
        plan.order[k] =
            k < mapped->pivots ? layout->local[layout->mapping.order[mapped->first_pivot + k]] : k;
    for (int32_t e = own->first_value; e < own->first_value + own->value_count; e++)
        add_entry(&plan.entries, layout->local[arrived->row[e]], layout->local[arrived->column[e]]);
    for (const Link *child = own->children; child < own->children + own->child_count; child++)
        for (int32_t i = 0; i < child->rows; i++)
            for (int32_t j = 0; j <= i; j++)
                add_entry(&plan.entries, child->place[i], child->place[j]);

    Executor *on = &own->part.on;
    *on = share->on;
    on->n = n;
    on->space = &plan.budget->space;
    on->device = device_or_null(solver->backend, &solver->device);
    on->stream = solver->settings.stream;
    return sds_part_open(&own->part, &plan);
}

static SDSStatus open_parts(Layout *layout)
{
    Share *share = layout->share;
    const int32_t *start = share->value_route.bucket_start;
    for (OwnPart *own = share->parts; own < share->parts + share->part_count; own++, start++) {
        const MappedPart *mapped = &layout->mapping.parts[own->number];
        own->first_value = start[0];
        own->value_count = start[1] - start[0];
        for (int32_t k = 0; k < mapped->pivots + mapped->border_rows; k++)
            layout->local[share->callers_row[own->first_row + k]] = k;
        int64_t count = 0;
        SDS_TRY(link_part(layout, own, &count));
        Pool scratch = {0};
        const SDSStatus status = plan_part(layout, own, count, &scratch);
        sds_pool_free(&scratch);
        SDS_TRY(status);
        (void)sds_share_footprint(share);
    }
    const SDSSolver *solver = layout->self->solver;
    SDS_TRY(sds_share_open(share, solver));
    return sds_share_provide(share, sds_features_for(solver, &solver->settings));
}

/* Each part's own tree has put its pivots in an equivalent order, which the root now learns. */
static SDSStatus report_order(Layout *layout)
{
    const Share *share = layout->share;
    int32_t *row = new_indices(layout, share->on.n), *place = new_indices(layout, share->on.n);
    SDS_TRY(agree(share->ranks, layout->scratch.status));
    int32_t count = 0;
    for (const OwnPart *own = share->parts; own < share->parts + share->part_count; own++)
        for (int32_t k = 0; k < eliminated_columns(&own->part.tree); k++, count++) {
            row[count] = share->callers_row[own->first_row + own->part.tree.order[k]];
            place[count] = layout->mapping.parts[own->number].first_pivot + k;
        }
    Route route;
    const SDSStatus status = sds_route_open(
        &route, share->ranks, (RoutePlan){count, .place = place, .widest = sizeof *row});
    if (status == SDS_OK)
        sds_route_send(&route, layout->mapping.order, row, sizeof *row, NULL);
    sds_pool_free(&route.pool);
    return status;
}

static Totals find_totals(const Share *share)
{
    Totals own = {0}, whole = {0};
    for (int32_t k = 0; k < share->part_count; k++) {
        const FrontTree *tree = &share->parts[k].part.tree;
        own.lu_nnz += tree->lu_nnz - triangle_of(tree->schur_rows);
        own.nfronts += tree->count - (tree->schur_rows > 0);
        own.flops += tree->flops;
    }
    const Totals *all = sds_all_gather(share->ranks, &own, sizeof own);
    for (int rank = 0; rank < share->ranks->count; rank++)
        whole = (Totals){whole.lu_nnz + all[rank].lu_nnz, whole.nfronts + all[rank].nfronts,
                         whole.flops + all[rank].flops, 0};
    return whole;
}

static SDSStatus make_share(Layout *layout)
{
    Distributed *self = layout->self;
    Ranks *ranks = &self->ranks;
    int32_t *owner = NULL, *place = NULL;
    SDS_TRY(agree(ranks, sds_share_create(self->solver, ranks, &layout->share)));
    Share *share = layout->share;
    share->outside = bytes_outside(self);
    (void)sds_share_footprint(share);
    SDS_TRY(spread_mapping(layout));
    SDS_TRY(agree(ranks, number_rows(layout)));
    SDS_TRY(agree(ranks, list_rows(layout, &owner, &place)));
    SDS_TRY(sds_product_open(&share->product, ranks, &share->on, owner, place));
    SDS_TRY(route_rows(layout));
    SDS_TRY(route_values(layout));
    SDS_TRY(agree(ranks, open_parts(layout)));
    return report_order(layout);
}

SDSStatus sds_distribute(Distributed *self)
{
    Layout layout = {.self = self};
    const SDSStatus status = make_share(&layout);
    sds_pool_free(&layout.scratch);
    sds_share_destroy(status == SDS_OK ? self->share : layout.share);
    SDS_TRY(status);
    self->share = layout.share;
    self->totals = find_totals(self->share);
    self->totals.exact_nnz = self->cut.exact_nnz;
    self->has_factor = false;
    self->findings = (Findings){.outcome.info = INFO_NOT_FACTORED};
    self->measures = (Measures){0};
    sds_whole_close(&self->whole);
    send_signs(self);
    return SDS_OK;
}
