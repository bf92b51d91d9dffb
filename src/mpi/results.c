/* sds_get_param over MPI, and the parameters that differ there. Most results are known to every
 * rank. The others are worked out together first, and then read like them. */
#include "api/checks.h"
#include "api/settings.h"
#include "factor/diagonal.h"
#include "mpi/solver.h"

static SDSStatus read_fixed(const Access *access)
{
    return give_field(access, distributed(access->solver));
}

static SDSStatus read_analysed(const Access *access)
{
    SDS_TRY(require_share(distributed(access->solver), access->parameter->name));
    return read_fixed(access);
}

static SDSStatus read_found(const Access *access)
{
    SDS_TRY(require_factor(distributed(access->solver), access->parameter->name));
    return read_fixed(access);
}

SDSStatus sds_distributed_outcome(const SDSSolver *solver, const char *action, SDSOutcome *outcome)
{
    *outcome = distributed(solver)->findings.outcome;
    return require_factor(distributed(solver), action);
}

static SDSStatus require_order(const Distributed *self, const char *name)
{
    return self->cut.exists ? SDS_OK : require_share(self, name);
}

static SDSStatus read_ordering_used(const Access *access)
{
    const Distributed *self = distributed(access->solver);
    SDS_TRY(require_order(self, access->parameter->name));
    return give_text(access, self->cut.method);
}

static SDSStatus read_outcome_address(const Access *access)
{
    Distributed *self = distributed(access->solver);
    SDS_TRY(require_share(self, access->parameter->name));
    *(void **)access->data = &self->findings.outcome;
    return SDS_OK;
}

static SDSStatus read_inertia_check(const Access *access)
{
    const Distributed *self = distributed(access->solver);
    SDS_TRY(require_factor(self, access->parameter->name));
    return give_check(access, self->findings.outcome.inertia_check);
}

static SDSStatus read_backward_error(const Access *access)
{
    SDS_TRY(read_found(access));
    return distributed(access->solver)->measures.is_measured ? SDS_OK : refuse_backward_error();
}

static SDSStatus read_order(const Access *access)
{
    return give_indices(access, distributed(access->solver)->answer, access->count);
}

static SDSStatus read_reals(const Access *access)
{
    memcpy(access->data, distributed(access->solver)->answer,
           (size_t)access->count * sizeof(double));
    return SDS_OK;
}

static SDSStatus read_user_perm(const Access *access)
{
    if (!access->solver->user_order)
        return sds_fail(SDS_ERROR_STATE, "user_perm is not set on this rank");
    return give_indices(access, access->solver->user_order, access->count);
}

static SDSStatus write_user_perm(const Access *access)
{
    return sds_settings_give_order(access->solver, access->data);
}

static SDSStatus read_one(const Access *access)
{
    return give_integer(access, 1);
}

static SDSStatus refuse(const Access *access)
{
    return require_one_process(access->solver, access->parameter->name);
}

static SDSStatus write_one(const Access *access)
{
    return *(int64_t *)access->data == 1 ? SDS_OK : require_one_process(access->solver, "a batch");
}

static SDSStatus write_nothing(const Access *access)
{
    return access->data ? refuse(access) : SDS_OK;
}

#define FIELD(reader, field) .read = (reader), .offset = offsetof(Distributed, field)

const Parameter sds_distributed_parameters[] = {
    {"user_perm", SDS_INT32, ALL_ROWS, read_user_perm, .write = write_user_perm},
    {"schur_rows", SDS_INT32, SCHUR_ROWS, refuse, .write = write_nothing},
    {"ubatch_size", SDS_INT64, 1, read_one, .write = write_one},
    {"ubatch_mask", SDS_INT32, 1, refuse, .write = write_nothing},
    {"n", SDS_INT32, 1, FIELD(read_fixed, distribution.n)},
    {"nnz", SDS_INT64, 1, FIELD(read_fixed, input.nnz)},
    {"perm", SDS_INT32, ALL_ROWS, .read = read_order},
    {"perm_reorder_row", SDS_INT32, ALL_ROWS, .read = read_order},
    {"perm_reorder_col", SDS_INT32, ALL_ROWS, .read = read_order},
    {"ordering_used", SDS_TEXT, 1, .read = read_ordering_used},
    {"lu_nnz", SDS_INT64, 1, FIELD(read_analysed, totals.lu_nnz)},
    {"exact_nnz", SDS_INT64, 1, FIELD(read_analysed, totals.exact_nnz)},
    {"flops", SDS_FLOAT64, 1, FIELD(read_analysed, totals.flops)},
    {"nfronts", SDS_INT64, 1, FIELD(read_analysed, totals.nfronts)},
    {"nsuperpanels", SDS_INT64, 1, FIELD(read_analysed, totals.nfronts)},
    {"memory_estimates", SDS_INT64, 2, FIELD(read_analysed, memory)},
    {"outcome", SDS_POINTER, 1, .read = read_outcome_address},
    {"info", SDS_INT64, 1, FIELD(read_found, findings.outcome.info)},
    {"inertia", SDS_INT64, 3, FIELD(read_found, findings.outcome.positive)},
    {"inertia_check", SDS_TEXT, 1, .read = read_inertia_check},
    {"ubatch_inertia_check", SDS_INT64, 1, FIELD(read_found, findings.outcome.inertia_check)},
    {"npivots", SDS_INT64, 1, FIELD(read_found, findings.outcome.npivots)},
    {"shift_used", SDS_FLOAT64, 1, FIELD(read_found, findings.shift_used)},
    {"gathered", SDS_INT64, 1, FIELD(read_found, findings.gathered)},
    {"pivoted", SDS_INT64, 1, FIELD(read_found, findings.pivoted)},
    {"pivoted_nnz", SDS_INT64, 1, FIELD(read_found, findings.pivoted_nnz)},
    {"ndelays", SDS_INT64, 1, FIELD(read_found, findings.ndelays)},
    {"diag", SDS_FLOAT64, N_VALUES, .read = read_reals},
    {"log_det", SDS_FLOAT64, 1, .read = read_reals},
    {"pivot_growth", SDS_FLOAT64, 1, .read = read_reals},
    {"backward_error", SDS_FLOAT64, 1, FIELD(read_backward_error, measures.backward_error)},
    {"ir_steps_taken", SDS_INT64, 1, FIELD(read_analysed, measures.ir_steps_taken)},
    {0}};

static SDSStatus spread_order(Distributed *self, const char *name, Pool *scratch)
{
    const int32_t n = self->distribution.n;
    SDS_TRY(require_order(self, name));
    int32_t *order = is_root(self) ? self->cut.mapping.order : POOL_ARRAY(scratch, int32_t, n);
    SDS_TRY(agree(&self->ranks, scratch->status));
    sds_broadcast(&self->ranks, order, n, sizeof *order);
    self->answer = order;
    return SDS_OK;
}

/* `rows` is scratch for the share's. */
static SDSStatus query_parts(Share *share, DiagonalQuery query, double *rows, double *result)
{
    double own = 0;
    for (const OwnPart *p = share->parts; p < share->parts + share->part_count; p++) {
        double *found = &rows[p->first_row];
        sds_note(share->ranks,
                 sds_diagonal_read(&p->part.fused.factor, &p->part.outcome, query, found));
        own = query == DIAGONAL_GROWTH ? larger(own, *found) : own + *found;
    }
    SDS_TRY(agree(share->ranks, SDS_OK));
    if (query == DIAGONAL_VALUES) {
        sds_route_return(&share->row_route, result, rows, sizeof *rows);
        return SDS_OK;
    }
    *result = 0;
    const double *all = sds_all_gather(share->ranks, &own, sizeof own);
    for (int rank = 0; rank < share->ranks->count; rank++)
        *result = query == DIAGONAL_GROWTH ? larger(*result, all[rank]) : *result + all[rank];
    return SDS_OK;
}

static SDSStatus query_diagonal(Distributed *self, const char *name, Pool *scratch)
{
    const DiagonalQuery query = strcmp(name, "diag") == 0      ? DIAGONAL_VALUES
                                : strcmp(name, "log_det") == 0 ? DIAGONAL_LOG_DETERMINANT
                                                               : DIAGONAL_GROWTH;
    const Findings *findings = &self->findings;
    SDS_TRY(require_factor(self, name));
    double *result = POOL_ZEROS(scratch, double, self->input.owned_count + 1L);
    double *rows = POOL_ZEROS(scratch, double, self->share->on.n);
    SDS_TRY(agree(&self->ranks, scratch->status));
    self->answer = result;
    bool inertia_changed = false;
    if (query == DIAGONAL_LOG_DETERMINANT && findings->outcome.info != 0)
        return sds_factor_refuse("reading log_det", findings->outcome.info,
                                 self->solver->structure == SDS_SPD);
    if (query == DIAGONAL_LOG_DETERMINANT && !findings->gathered &&
        sds_policy_must_stabilize(&self->share->state))
        SDS_TRY(sds_gather_later(self, &inertia_changed));
    if (inertia_changed)
        return sds_policy_report_other_inertia(&findings->outcome);
    if (!counts_by_share(self)) /* Reading log_det may pivot, and so change that. */
        SDS_TRY(sds_gathered_read(self, name, result));
    return counts_by_share(self) ? query_parts(self->share, query, rows, result) : SDS_OK;
}

static const Parameter *collective_result(const char *name)
{
    for (const Parameter *p = sds_distributed_parameters; name && p->name; p++)
        if (strcmp(name, p->name) == 0 && (p->read == read_order || p->read == read_reals))
            return p;
    return NULL;
}

static SDSStatus read_together(Distributed *self, const Collective *collective)
{
    const ParameterCall *call = collective->parameter;
    Pool scratch = {0};
    SDSStatus status = (collective_result(call->name)->read == read_order
                            ? spread_order
                            : query_diagonal)(self, call->name, &scratch);
    if (status == SDS_OK)
        status = call->run(self->solver, call);
    sds_pool_free(&scratch);
    return status;
}

SDSStatus sds_distributed_get(SDSSolver *solver, const ParameterCall *call)
{
    return collective_result(call->name)
               ? sds_collective_call(solver, (Collective){"sds_get_param", call->name,
                                                          .work = read_together, .parameter = call})
               : call->run(solver, call);
}
