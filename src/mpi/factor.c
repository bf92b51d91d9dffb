/* The whole factor, from the parts of all ranks. Contribution blocks and right-hand sides travel up
 * the tree of parts, and solutions travel down. No send waits for its receiver. */
#include <string.h>

#include "mpi/share.h"

static Envelope envelope_for(const Share *share, const Link *link, int64_t count)
{
    return (Envelope){link->rank, link->tag, count, real_bytes(share->on.value_type)};
}

static void await_children(Share *share, OwnPart *own)
{
    for (Link *child = own->children; child < own->children + own->child_count; child++)
        sds_await(share->ranks, &child->request, 1);
}

static void await_parents(Share *share)
{
    for (OwnPart *own = share->parts; own < share->parts + share->part_count; own++)
        sds_await(share->ranks, &own->parent.request, 1);
}

static void expect_blocks(Share *share, OwnPart *own)
{
    int64_t place = own->value_count;
    for (Link *child = own->children; child < own->children + own->child_count; child++) {
        sds_post_receive(share->ranks, envelope_for(share, child, triangle_of(child->rows)),
                         column_of(&share->on, own->assembled, 1, place), &child->request);
        place += triangle_of(child->rows);
    }
}

/* The blocks' entries are duplicates of the part's own, so summing those is the extend-add. */
static const void *assemble(Share *share, OwnPart *own, const void *values)
{
    memcpy(own->assembled, values, (size_t)own->value_count * real_bytes(share->on.value_type));
    await_children(share, own);
    sds_part_sum_duplicates(&own->part, own->assembled, own->part.duplicates.value_count);
    return own->assembled;
}

static void factorize_part(Share *share, OwnPart *own, FactorJob job)
{
    job.values = column_of(&share->on, job.values, 1, own->first_value);
    job.scale = part_of(&share->on, job.scale, 1, own->first_row);
    job.sign += own->first_row;
    if (own->child_count > 0)
        job.values = assemble(share, own, job.values);
    sds_note(share->ranks, sds_part_factorize(&own->part, &job));
    if (own->parent.rows > 0)
        sds_post_send(share->ranks,
                      envelope_for(share, &own->parent, triangle_of(own->parent.rows)),
                      own->part.block, &own->parent.request);
}

/* The order of elimination goes part by part, so a failure voids the parts that follow it. */
static SDSOutcome find_outcome(Share *share)
{
    int64_t first_failed = INT64_MAX;
    for (int32_t k = share->part_count - 1; k >= 0; k--)
        first_failed =
            share->parts[k].part.outcome.info != 0 ? share->parts[k].number : first_failed;
    sds_reduce_integers(share->ranks, MPI_MIN, &first_failed, 1);
    enum { INFO, POSITIVE, NEGATIVE, REPLACED, TOTALS };
    int64_t sum[TOTALS] = {0};
    for (OwnPart *own = share->parts; own < share->parts + share->part_count; own++) {
        SDSOutcome *outcome = &own->part.outcome;
        if (own->number > first_failed)
            *outcome = (SDSOutcome){0};
        if (outcome->info != 0)
            sum[INFO] = share->callers_row[own->first_row + outcome->info - 1] + 1;
        sum[POSITIVE] += outcome->positive;
        sum[NEGATIVE] += outcome->negative;
        sum[REPLACED] += outcome->npivots;
    }
    sds_reduce_integers(share->ranks, MPI_SUM, sum, TOTALS);
    return (SDSOutcome){sum[INFO], sum[POSITIVE], sum[NEGATIVE],
                        share->n - sum[POSITIVE] - sum[NEGATIVE], .npivots = sum[REPLACED]};
}

static SDSStatus factorize(Factor *factor, const FactorJob *job)
{
    Share *share = share_on(factor->on);
    for (OwnPart *own = share->parts; own < share->parts + share->part_count; own++)
        expect_blocks(share, own);
    for (OwnPart *own = share->parts; own < share->parts + share->part_count; own++)
        factorize_part(share, own, *job);
    await_parents(share);
    SDS_TRY(agree(share->ranks, SDS_OK));
    *job->record = (FactorRecord){find_outcome(share), .applied = *job->perturbation};
    return SDS_OK;
}

/* One part's rows of the job's x. */
typedef struct {
    const Executor *on;
    void *x;
    int64_t count, ld;
} Columns;

static Columns columns_of(const Share *share, const OwnPart *own, const SolveJob *job)
{
    return (Columns){&share->on, column_of(&share->on, job->x, 1, own->first_row), job->count,
                     job->ldx};
}

typedef enum { TAKE, PUT, ADD } Passage;

/* Between the part's rows and the link's columns. Without places, they are the rows from `first`.
 */
static void pass_border(Columns v, const Link *link, int32_t first, Passage passage)
{
    for (int64_t c = 0, k = 0; c < v.count; c++)
        for (int32_t i = 0; i < link->rows; i++, k++) {
            const int64_t row = c * v.ld + (link->place ? link->place[i] : first + i);
            if (passage == TAKE)
                set_value(v.on, link->columns, k, value_at(v.on, v.x, row));
            else
                set_value(v.on, v.x, row,
                          value_at(v.on, link->columns, k) +
                              (passage == ADD ? value_at(v.on, v.x, row) : 0));
        }
}

static void send_border(Share *share, Columns v, Link *link, int32_t first)
{
    pass_border(v, link, first, TAKE);
    sds_post_send(share->ranks, envelope_for(share, link, link->rows * v.count), link->columns,
                  &link->request);
}

static void receive_border(Share *share, Columns v, Link *link, int32_t first, Passage passage)
{
    sds_await(share->ranks, &link->request, 1);
    sds_post_receive(share->ranks, envelope_for(share, link, link->rows * v.count), link->columns,
                     &link->request);
    sds_await(share->ranks, &link->request, 1);
    pass_border(v, link, first, passage);
}

static void condense(Share *share, OwnPart *own, Columns v)
{
    const int32_t pivots = eliminated_columns(&own->part.tree);
    for (int64_t c = 0; c < v.count; c++)
        memset(column_of(v.on, v.x, 1, c * v.ld + pivots), 0,
               (size_t)own->parent.rows * real_bytes(v.on->value_type));
    for (Link *child = own->children; child < own->children + own->child_count; child++)
        receive_border(share, v, child, 0, ADD);
    sds_note(share->ranks, sds_part_solve(&own->part, SDS_PHASE_CONDENSATION, v.x, v.count, v.ld));
    if (own->parent.rows > 0)
        send_border(share, v, &own->parent, pivots);
}

static void expand(Share *share, OwnPart *own, Columns v)
{
    if (own->parent.rows > 0)
        receive_border(share, v, &own->parent, eliminated_columns(&own->part.tree), PUT);
    sds_note(share->ranks, sds_part_solve(&own->part, SDS_PHASE_EXPANSION, v.x, v.count, v.ld));
    for (Link *child = own->children; child < own->children + own->child_count; child++)
        send_border(share, v, child, 0);
}

/* For at most MOST_COLUMNS. It ignores the ghosts of b. */
static SDSStatus solve(const Factor *factor, const SolveJob *job)
{
    const Executor *on = factor->on;
    Share *share = share_on(on);
    OwnPart *parts = share->parts;
    for (int64_t c = 0; c < job->count; c++) {
        void *x = column_of(on, job->x, job->ldx, c);
        if (job->record->outcome.info != 0)
            (void)on->space->fill_with_nan(x, vector_bytes(on), NULL);
        else if (job->x != job->b)
            memcpy(x, column_of(on, job->b, job->ldb, c), vector_bytes(on));
    }
    if (job->record->outcome.info != 0)
        return SDS_OK;
    for (int32_t k = 0; k < share->part_count; k++)
        condense(share, &parts[k], columns_of(share, &parts[k], job));
    for (int32_t k = share->part_count - 1; k >= 0; k--)
        expand(share, &parts[k], columns_of(share, &parts[k], job));
    for (int32_t k = 0; k < share->part_count; k++)
        await_children(share, &parts[k]);
    return agree(share->ranks, SDS_OK);
}

const FactorMethods sds_share_factor = {factorize, .solve = solve};
