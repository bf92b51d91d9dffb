/* sds_multiply over MPI, with the entries on the ranks that gave them. */
#include "mpi/solver.h"
#include "tuning/tuning.h"

void sds_multiplier_close(Multiplier *multiplier)
{
    sds_product_close(&multiplier->product);
    sds_team_destroy(multiplier->on.team);
    sds_pool_free(&multiplier->pool);
    *multiplier = (Multiplier){0};
}

/* The rank's rows, as they are found. */
typedef struct {
    Owners owners;
    int32_t *local; /* of each of the whole matrix's rows, or NO_INDEX */
    int32_t *owner, *place;
    int32_t count;
} Support;

static int32_t support_row(Support *support, int32_t row, bool is_owned)
{
    if (support->local[row] == NO_INDEX) {
        support->owner[support->count] = is_owned ? NO_INDEX : support->owners.rank[row];
        support->place[support->count] = support->owners.place[row];
        support->local[row] = support->count++;
    }
    return support->local[row];
}

static SDSStatus allocate(const SDSSolver *solver, const Entries *entries, Multiplier *multiplier)
{
    const SDSTuning *tuning = &multiplier->tuning;
    multiplier->tuning = solver->tuning;
    sds_tuning_resolve(&multiplier->tuning, NULL);
    SDS_TRY(sds_team_create(tuning->threads, tuning->cpu_idle_us, &multiplier->on.team));
    SDS_TRY(sds_product_add_entries(&multiplier->product, entries));
    multiplier->x = new_vector(&multiplier->on, &multiplier->pool);
    return multiplier->pool.status;
}

static SDSStatus open_multiplier(Distributed *self, Pool *scratch)
{
    const Input *input = &self->input;
    const Entries *given = &input->entries;
    Multiplier *multiplier = &self->multiplier;
    sds_budget_open(&multiplier->budget, &sds_host_space, (SDSAllocator){0},
                    self->share ? self->share->host.limit : 0);
    multiplier->budget.elsewhere = sds_footprint_of_rank(self).host;
    Support support = {0};
    SDS_TRY(sds_find_owners(input, &self->ranks, self->solver->base, scratch, &support.owners));
    support.local = POOL_ARRAY(scratch, int32_t, given->n);
    support.owner = POOL_ARRAY(scratch, int32_t, given->n);
    support.place = POOL_ARRAY(scratch, int32_t, given->n);
    Entries entries = {0, given->count, POOL_ARRAY(scratch, int32_t, given->count),
                       POOL_ARRAY(scratch, int32_t, given->count)};
    SDS_TRY(agree(&self->ranks, scratch->status));
    fill_indices(support.local, given->n, NO_INDEX);
    for (int32_t k = 0; k < input->owned_count; k++)
        support_row(&support, input->owned[k], true);
    for (int32_t e = 0; e < given->count; e++) {
        entries.row[e] = is_read(input, e) ? support_row(&support, given->row[e], false) : NO_INDEX;
        entries.column[e] = is_read(input, e) ? support_row(&support, given->column[e], false) : 0;
    }
    multiplier->on = (Executor){support.count, 1, self->solver->value_type, &multiplier->tuning,
                                .space = &multiplier->budget.space};
    multiplier->pool.space = multiplier->on.space;
    SDS_TRY(sds_product_open(&multiplier->product, &self->ranks, &multiplier->on, support.owner,
                             support.place));
    return agree(&self->ranks, allocate(self->solver, &entries, multiplier));
}

static SDSStatus provide_multiplier(Distributed *self)
{
    if (self->multiplier.x)
        return SDS_OK;
    Pool scratch = {0};
    const SDSStatus status = open_multiplier(self, &scratch);
    sds_pool_free(&scratch);
    if (status != SDS_OK)
        sds_multiplier_close(&self->multiplier);
    return status;
}

static SDSStatus check_product(Distributed *self, Collective *call)
{
    SDS_TRY(sds_take_vectors(self, (Roles){"y", "x", false}, call));
    return require_values(self);
}

static SDSStatus multiply(Distributed *self, const Collective *call)
{
    const SDSSolver *solver = self->solver;
    const Multiplier *multiplier = &self->multiplier;
    const Executor *on = &multiplier->on;
    const int32_t owned = self->input.owned_count;
    const SDSVectors v = call->vectors;
    SDS_TRY(provide_multiplier(self));
    const MatrixView a = {multiplier->product.rows, solver->values, solver->signs,
                          .shifts = solver->members.shifts};
    sds_product_load(&multiplier->product, solver->values);
    for (int64_t c = 0; c < v.count; c++) {
        memcpy(multiplier->x, column_of(on, v.b, v.ldb, c),
               (size_t)owned * real_bytes(on->value_type));
        sds_product_add(&multiplier->product, &a, column_of(on, v.x, v.ldx, c), owned, call->alpha,
                        multiplier->x);
    }
    return SDS_OK;
}

SDSStatus sds_distributed_multiply(SDSSolver *solver, double alpha, const SDSVectors *vectors)
{
    return sds_collective_call(solver, (Collective){"sds_multiply", NULL, check_product, multiply,
                                                    .given = vectors, .alpha = alpha});
}
