#include "api/factor_results.h"

#include "api/checks.h"
#include "api/exact.h"
#include "factor/diagonal.h"

static Batch *batch_of(const Access *access)
{
    return &access->solver->analysis->batch;
}

static SolveState *state_of(const Access *access)
{
    return &batch_of(access)->states[access->member];
}

static SDSOutcome *outcome_of(const Access *access)
{
    return &batch_of(access)->records[access->member].outcome;
}

/* One fetch serves all the members. */
static SDSStatus fetch(const Access *access, const char *action)
{
    return access->member == 0 ? sds_read_outcomes(access->solver, action) : SDS_OK;
}

/* In a batch, a member that lacks the result must not hide the others'. */
static bool reads_as_nan(const Access *access, bool is_lacking)
{
    *(double *)access->data = NAN;
    return is_lacking && access->solver->members.count > 1;
}

SDSStatus sds_read_outcome(const Access *access)
{
    SDS_TRY(fetch(access, access->parameter->name));
    return give_field(access, outcome_of(access));
}

static SDSStatus query_diagonal(const Access *access, DiagonalQuery query)
{
    return sds_diagonal_read(state_of(access)->counted, outcome_of(access), query, access->data);
}

SDSStatus sds_read_diag(const Access *access)
{
    SDS_TRY(fetch(access, "reading diag"));
    return query_diagonal(access, DIAGONAL_VALUES);
}

/* The others' values may have changed since their factorization, so they cannot be pivoted. */
static bool is_selected_member(const Access *access)
{
    return batch_of(access)->selected[access->member] || access->solver->members.count == 1;
}

static SDSStatus naming_member(const Access *access, SDSStatus status)
{
    if (status == SDS_OK)
        return status;
    sds_batch_begin(batch_of(access));
    sds_batch_note(batch_of(access), access->member, status);
    return sds_batch_end(batch_of(access));
}

SDSStatus sds_read_log_det(const Access *access)
{
    SDS_TRY(fetch(access, "reading log_det"));
    const bool is_out_of_reach =
        !is_selected_member(access) && sds_policy_must_stabilize(state_of(access));
    if (reads_as_nan(access, outcome_of(access)->info != 0 || is_out_of_reach))
        return SDS_OK;
    SDS_TRY(sds_batch_require_success(batch_of(access), access->member, "reading log_det"));
    SDS_TRY(naming_member(access, sds_policy_stabilize(state_of(access))));
    return query_diagonal(access, DIAGONAL_LOG_DETERMINANT);
}

SDSStatus sds_read_pivot_growth(const Access *access)
{
    SDS_TRY(fetch(access, "reading pivot_growth"));
    return query_diagonal(access, DIAGONAL_GROWTH);
}

/* The weakest of the selected members'. */
SDSStatus sds_read_inertia_check(const Access *access)
{
    SDS_TRY(fetch(access, access->parameter->name));
    const Batch *batch = batch_of(access);
    bool has[SDS_BORDERLINE + 1] = {false};
    for (int32_t member = 0; member < batch->on->members; member++)
        has[batch->records[member].outcome.inertia_check] |= batch->selected[member];
    return give_check(access, has[SDS_UNCHECKED]    ? SDS_UNCHECKED
                              : has[SDS_BORDERLINE] ? SDS_BORDERLINE
                              : has[SDS_CONFIRMED]  ? SDS_CONFIRMED
                                                    : SDS_UNCHECKED);
}

SDSStatus sds_read_pivoted(const Access *access)
{
    SDS_TRY(sds_require_factor(access->solver, access->parameter->name));
    return give_integer(access, has_pivoted(state_of(access)));
}

SDSStatus sds_read_pivoting(const Access *access)
{
    SDS_TRY(sds_require_factor(access->solver, access->parameter->name));
    const SolveState *state = state_of(access);
    return has_pivoted(state) ? give_field(access, &state->pivoted.ldl) : give_integer(access, 0);
}

static SDSStatus download_real(const Access *access, const double *value)
{
    const Executor *on = batch_of(access)->on;
    return on->space->download(access->data, value, sizeof *value, on->stream);
}

SDSStatus sds_read_shift_used(const Access *access)
{
    SDS_TRY(fetch(access, "reading shift_used"));
    const SolveState *state = state_of(access);
    *(double *)access->data = 0;
    return has_pivoted(state) ? SDS_OK
                              : download_real(access, &state->fused->record->applied.static_shift);
}

SDSStatus sds_read_backward_error(const Access *access)
{
    SDS_TRY(fetch(access, "reading backward_error"));
    const SolveState *state = state_of(access);
    if (reads_as_nan(access, !state->refined))
        return SDS_OK;
    if (!state->refined)
        return refuse_backward_error();
    return download_real(access, state->vectors.error);
}

/* A member without an exact factor has the order of the analysis. */
SDSStatus sds_read_checked_order(const Access *access)
{
    SDS_TRY(fetch(access, access->parameter->name));
    SolveState *state = state_of(access);
    if (is_selected_member(access))
        SDS_TRY(naming_member(access, sds_policy_make_exact(state)));
    const bool is_pivoted = state->exact == &state->pivoted.factor;
    return give_indices(access, is_pivoted ? state->pivoted.ldl.order : state->fused->order,
                        state->matrix->on->n);
}

/* Of the one member that is selected. */
static SDSStatus find_factor(const Access *access, const Factor **factor, int32_t *member)
{
    ExactRequest request = {access->parameter->name,
                            .needs_inverse = access->solver->schur.count > 0, .waits = true};
    SDS_TRY(sds_find_only_member(access->solver, request.action, member));
    SDS_TRY(sds_prepare_exact(access->solver, &request));
    return sds_batch_find_exact(batch_of(access), &request, *member, factor);
}

SDSStatus sds_read_l_nnz(const Access *access)
{
    const Factor *factor = NULL;
    int32_t member = 0;
    SDS_TRY(find_factor(access, &factor, &member));
    const SolveState *state = &batch_of(access)->states[member];
    const FrontTree *tree = &access->solver->analysis->tree;
    const int64_t schur = tree->schur_rows;
    return give_integer(access,
                        schur + (factor == state->fused ? tree->lu_nnz - schur * (schur + 1) / 2
                                                        : state->pivoted.ldl.entries));
}

static SDSStatus copy_factor(const Access *access, FactorCopy copy)
{
    const Factor *factor = NULL;
    SDS_TRY(find_factor(access, &factor, &(int32_t){0}));
    return factor->methods->copy(factor, &copy);
}

SDSStatus sds_read_l_offsets(const Access *access)
{
    int64_t *start = access->data;
    SDS_TRY(copy_factor(access, (FactorCopy){.start = start}));
    for (int64_t k = 0; k < access->count; k++)
        start[k] += access->solver->base;
    return SDS_OK;
}

SDSStatus sds_read_l_rows(const Access *access)
{
    SDS_TRY(copy_factor(access, (FactorCopy){.row = access->data}));
    return give_indices(access, access->data, access->count);
}

SDSStatus sds_read_l_values(const Access *access)
{
    return copy_factor(access, (FactorCopy){.value = access->data});
}

SDSStatus sds_read_d_values(const Access *access)
{
    return copy_factor(access, (FactorCopy){.d = access->data});
}
