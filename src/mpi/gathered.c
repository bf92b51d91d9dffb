/* The last resort of the checks. Pivoting needs a scaling by a matching of the whole matrix, and
 * may delay columns past any part. So the root gathers the matrix, and a checked solver of one
 * process takes over there until the next factorization. */
#include "mpi/solver.h"

static SDSStatus set_real(SDSSolver *solver, const char *name, double value)
{
    return sds_set_param(solver, name, SDS_FLOAT64, &value, 1);
}

/* On CUDA the host gets memory_limit to itself, as on one process. */
static SDSStatus analyze_on_root(Distributed *self)
{
    SDSSolver *solver = self->whole.solver;
    solver->settings.checked = 1;
    solver->settings.memory_limit = self->share->device.limit;
    solver->held_beside = self->share->host.limit > 0 ? sds_footprint_of_rank(self).host : 0;
    solver->user_order = self->cut.mapping.order;
    const SDSStatus status = sds_analyze(solver);
    solver->user_order = NULL;
    return status;
}

static SDSStatus open_whole(Distributed *self)
{
    const Input *input = &self->input;
    Whole *whole = &self->whole;
    SDS_TRY(sds_whole_open(self, SDS_BACKEND_CPU, whole));
    SDS_TRY(sds_route_open(
        &whole->row_route, &self->ranks,
        (RoutePlan){input->owned_count, .place = input->owned, .widest = sizeof(double)}));
    whole->values = new_scratch(&self->share->on, &whole->pool, whole->entry_route.far.count);
    SDS_TRY(agree(&self->ranks, whole->pool.status));
    return agree(&self->ranks, is_root(self) ? analyze_on_root(self) : SDS_OK);
}

static SDSStatus send_values(Distributed *self)
{
    Whole *whole = &self->whole;
    sds_route_send(&whole->entry_route, whole->values, self->solver->values,
                   real_bytes(self->solver->value_type), NULL);
    return agree(&self->ranks, is_root(self) ? sds_update(whole->solver, whole->values) : SDS_OK);
}

/* The matrix is the share's, with the shifts and the signs that it had when it was factored. */
static SDSStatus factorize_on_root(Distributed *self, SDSPhase phase, const int32_t *signs)
{
    SDSSolver *solver = self->whole.solver;
    const Perturbation *applied = &self->share->record.applied;
    const Settings *settings = &self->solver->settings;
    SDS_TRY(set_real(solver, "delta_w", applied->delta_w));
    SDS_TRY(set_real(solver, "delta_c", applied->delta_c));
    SDS_TRY(set_real(solver, "static_shift", settings->static_shift));
    SDS_TRY(set_real(solver, "pivot_epsilon", settings->pivot_epsilon));
    SDS_TRY(sds_set_param(solver, "pivot_sign", SDS_INT32, signs, self->distribution.n));
    return sds_execute(solver, phase, NULL);
}

static SDSStatus factorize(Distributed *self, SDSPhase phase, Pool *scratch)
{
    const Share *share = self->share;
    const int32_t owned = self->input.owned_count;
    if (!self->whole.values)
        SDS_TRY(open_whole(self));
    int8_t *own_signs = POOL_ARRAY(scratch, int8_t, owned);
    int32_t *wide_signs = POOL_ARRAY(scratch, int32_t, owned);
    int32_t *signs = POOL_ARRAY(scratch, int32_t, self->whole.row_route.far.count);
    SDS_TRY(agree(&self->ranks, scratch->status));
    sds_route_return(&share->row_route, own_signs, share->factor.sign, sizeof *own_signs);
    for (int32_t k = 0; k < owned; k++)
        wide_signs[k] = (int32_t)own_signs[k];
    sds_route_send(&self->whole.row_route, signs, wide_signs, sizeof *signs, NULL);
    SDS_TRY(send_values(self));
    return agree(&self->ranks, is_root(self) ? factorize_on_root(self, phase, signs) : SDS_OK);
}

static Findings findings_on_root(const Distributed *self)
{
    const SolveState *state = self->whole.solver->analysis->batch.states;
    const FactorRecord *record = state->fused->record;
    const bool pivoted = has_pivoted(state);
    return (Findings){.outcome = state->checks.outcome,
                      .gathered = 1,
                      .pivoted = pivoted,
                      .pivoted_nnz = pivoted ? state->pivoted.ldl.entries : 0,
                      .ndelays = pivoted ? state->pivoted.ldl.delays : 0,
                      .shift_used = pivoted ? 0 : record->applied.static_shift};
}

/* Returns whether the counts have changed. */
static bool take_findings(Distributed *self)
{
    const SDSOutcome reported = self->findings.outcome, own = self->share->state.checks.outcome;
    SDSOutcome *outcome = &self->findings.outcome;
    if (is_root(self))
        self->findings = findings_on_root(self);
    sds_broadcast(&self->ranks, &self->findings, 1, sizeof self->findings);
    outcome->solve_check = reported.solve_check;
    if (counts_by_share(self))
        outcome->positive = own.positive, outcome->negative = own.negative, outcome->zero = 0;
    return outcome->positive != reported.positive || outcome->negative != reported.negative;
}

static SDSStatus gather(Distributed *self, SDSPhase phase, bool *inertia_changed)
{
    Pool scratch = {0};
    const SDSStatus status = factorize(self, phase, &scratch);
    sds_pool_free(&scratch);
    if (status != SDS_OK) {
        sds_whole_close(&self->whole);
        return sds_fail(status, "rank 0 must take the whole matrix, to pivot: %s",
                        sds_error_message());
    }
    *inertia_changed = take_findings(self);
    return SDS_OK;
}

SDSStatus sds_gathered_factorize(Distributed *self, SDSPhase phase)
{
    return gather(self, phase, &(bool){false});
}

SDSStatus sds_gather_later(Distributed *self, bool *inertia_changed)
{
    SDS_TRY(agree(&self->ranks, require_values(self)));
    return gather(self, SDS_PHASE_FACTORIZATION, inertia_changed);
}

static SDSStatus solve_on_root(Distributed *self, void *x, const void *b, int64_t count)
{
    SDSSolver *solver = self->whole.solver;
    const Accuracy *accuracy = &self->solver->settings.accuracy;
    SDS_TRY(set_real(solver, "ir_tol", accuracy->ir_tol));
    SDS_TRY(set_real(solver, "ir_n_steps", (double)accuracy->ir_n_steps));
    const SDSStatus status = sds_solve(solver, x, b, count, 0, 0);
    const SolveState *state = solver->analysis->batch.states;
    self->measures = (Measures){state->refined, *state->vectors.error, state->steps_taken};
    return status;
}

static SDSStatus solve(Distributed *self, const SDSVectors *v, Pool *scratch)
{
    const Executor *on = &self->share->on;
    const Route *route = &self->whole.row_route;
    const size_t bytes = real_bytes(on->value_type);
    const int64_t n = route->far.count;
    void *x = sds_pool_array(scratch, v->count, greater(n, 1) * bytes);
    void *b = sds_pool_array(scratch, v->count, greater(n, 1) * bytes);
    SDS_TRY(agree(&self->ranks, scratch->status));
    for (int64_t c = 0; c < v->count; c++)
        sds_route_send(route, column_of(on, b, n, c), column_of(on, v->b, v->ldb, c), bytes, NULL);
    const SDSStatus own = is_root(self) ? solve_on_root(self, x, b, v->count) : SDS_OK;
    const SDSStatus status = sds_status_of_root(&self->ranks, own);
    (void)take_findings(self);
    sds_broadcast(&self->ranks, &self->measures, 1, sizeof self->measures);
    const bool has_x =
        status == SDS_OK || status == SDS_ERROR_INACCURATE || status == SDS_ERROR_SINGULAR;
    for (int64_t c = 0; has_x && c < v->count; c++)
        sds_route_return(route, column_of(on, v->x, v->ldx, c), column_of(on, x, n, c), bytes);
    return status;
}

SDSStatus sds_gathered_solve(Distributed *self, const SDSVectors *vectors, bool has_new_values)
{
    if (has_new_values)
        SDS_TRY(send_values(self));
    Pool scratch = {0};
    const SDSStatus status = solve(self, vectors, &scratch);
    sds_pool_free(&scratch);
    return status;
}

static SDSStatus read_diagonal(Distributed *self, Pool *scratch, double *result)
{
    const Route *route = &self->whole.row_route;
    double *all = POOL_ARRAY(scratch, double, route->far.count);
    SDS_TRY(agree(&self->ranks, scratch->status));
    SDS_TRY(agree(&self->ranks, is_root(self) ? sds_get_param(self->whole.solver, "diag",
                                                              SDS_FLOAT64, all, route->far.count)
                                              : SDS_OK));
    sds_route_return(route, result, all, sizeof *all);
    return SDS_OK;
}

SDSStatus sds_gathered_read(Distributed *self, const char *name, double *result)
{
    if (strcmp(name, "diag") == 0) {
        Pool scratch = {0};
        const SDSStatus status = read_diagonal(self, &scratch, result);
        sds_pool_free(&scratch);
        return status;
    }
    const SDSStatus status = sds_status_of_root(
        &self->ranks,
        is_root(self) ? sds_get_param(self->whole.solver, name, SDS_FLOAT64, result, 1) : SDS_OK);
    (void)take_findings(self);
    sds_broadcast(&self->ranks, result, 1, sizeof *result);
    return status;
}
