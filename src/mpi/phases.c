/* sds_execute over MPI. */
#include "api/checks.h"
#include "mpi/solver.h"

static SDSStatus analyze(Distributed *self, SDSPhase phase)
{
    if (!(phase & SDS_PHASE_REORDERING))
        return self->cut.exists ? sds_distribute(self)
                                : sds_fail(SDS_ERROR_STATE, "the symbolic factorization needs an "
                                                            "order; run the reordering first");
    Cut earlier = self->cut;
    SDSStatus status = sds_reorder(self, &self->cut);
    if (status == SDS_OK && (phase & SDS_PHASE_SYMBOLIC_FACTORIZATION))
        status = sds_distribute(self);
    sds_pool_free(status == SDS_OK ? &earlier.mapping.pool : &self->cut.mapping.pool);
    if (status != SDS_OK)
        self->cut = earlier;
    return status;
}

/* The root keeps the whole matrix's analysis only while one factorization after another needs it.
 */
static SDSStatus factorize(Distributed *self, SDSPhase phase)
{
    const Settings *settings = &self->solver->settings;
    Share *share = self->share;
    const CheckRequest request = request_for_checks(self->solver, phase);
    if (!self->findings.gathered)
        sds_whole_close(&self->whole);
    self->has_factor = false;
    self->findings = (Findings){.outcome.info = INFO_NOT_FACTORED};
    sds_share_load(share, self->solver->values);
    sds_policy_reset(&share->state);
    SDS_TRY(settings->checked ? sds_policy_factorize(&share->state, &request)
                              : sds_factor_unchecked(&share->factor, &share->matrix, one_member(),
                                                     settings->scaling, false));
    if (needs_pivoting(&share->state, &request))
        SDS_TRY(sds_gathered_factorize(self, phase));
    else
        self->findings =
            (Findings){share->record.outcome, .shift_used = share->record.applied.static_shift};
    self->has_factor = true;
    return SDS_OK;
}

static SDSVectors columns_from(const Executor *on, SDSVectors v, int64_t first)
{
    v.x = column_of(on, v.x, v.ldx, first);
    v.b = column_of(on, v.b, v.ldb, first);
    v.count -= first;
    return v;
}

/* Takes the first `count` of the caller's columns through the share. If one of them needs the last
 * resort, it leaves x alone, which may be b. */
static SDSStatus solve_some(Share *share, Call *call, const SDSVectors *v, int64_t count)
{
    const Executor *on = &share->on;
    const size_t bytes = real_bytes(on->value_type);
    void *b = share->columns, *x = column_of(on, b, on->n, measures(call) ? count : 0);
    const SolveJob job = sds_solve_job(&share->factor, &(SDSVectors){0, x, b, count, on->n, on->n});
    for (int64_t c = 0; c < count; c++)
        sds_route_send(&share->row_route, column_of(on, b, on->n, c),
                       column_of(on, v->b, v->ldb, c), bytes, NULL);
    SDS_TRY(measures(call) ? sds_call_refine(call, &job)
                           : share->factor.methods->solve(&share->factor, &job));
    for (int64_t c = 0; c < count && !(can_pivot(call->state) && call->verdict.is_unconfirmed); c++)
        sds_route_return(&share->row_route, column_of(on, v->x, v->ldx, c),
                         column_of(on, x, on->n, c), bytes);
    return SDS_OK;
}

/* For the columns that are left. `earlier` is the verdict on the others, which have passed. */
static SDSStatus hand_over(Distributed *self, const SDSVectors *v, Verdict earlier)
{
    Measures *last = &self->measures;
    SDS_TRY(sds_gather_later(self, &earlier.inertia_changed));
    const SDSStatus status = sds_gathered_solve(self, v, false);
    last->backward_error = fmax(last->backward_error, earlier.error);
    last->ir_steps_taken = greater(last->ir_steps_taken, earlier.steps);
    return status == SDS_OK && earlier.inertia_changed ? refuse_changed_inertia() : status;
}

static SDSStatus solve_on_shares(Distributed *self, const SDSVectors *v, bool has_new_values)
{
    Share *share = self->share;
    Call call = {&share->state, self->solver->settings.accuracy, .waits = true};
    const int64_t copies = measures(&call) ? 2 : 1, most = MOST_COLUMNS / copies;
    SDS_TRY(agree(&self->ranks, sds_share_reserve_columns(share, copies * lesser(v->count, most))));
    if (measures(&call) && (has_new_values || !is_checked(call.state)))
        sds_share_load(share, self->solver->values);
    for (int64_t first = 0; first < v->count; first += most) {
        const SDSVectors rest = columns_from(&share->on, *v, first);
        const Verdict earlier = call.verdict;
        SDS_TRY(solve_some(share, &call, &rest, lesser(rest.count, most)));
        if (can_pivot(call.state) && call.verdict.is_unconfirmed)
            return hand_over(self, &rest, earlier);
    }
    self->measures = (Measures){measures(&call), call.verdict.error, call.verdict.steps};
    return sds_call_end(&call, SDS_OK);
}

static SDSStatus solve(Distributed *self, const SDSVectors *v)
{
    const bool has_new_values = !self->share->matrix.is_loaded;
    self->measures.is_measured = false;
    const SDSStatus status = self->findings.gathered ? sds_gathered_solve(self, v, has_new_values)
                                                     : solve_on_shares(self, v, has_new_values);
    self->findings.outcome.solve_check =
        status == SDS_OK && is_checked(&self->share->state) ? SDS_CONFIRMED : SDS_UNCHECKED;
    return status;
}

static SDSStatus check_solve(Distributed *self, Collective *call)
{
    const int64_t info = self->findings.outcome.info;
    const Executor owned = {self->input.owned_count, .value_type = self->solver->value_type};
    SDS_TRY(require_factor(self, "the solve"));
    SDS_TRY(sds_take_vectors(self, (Roles){"x", "b", true}, call));
    return info != 0 ? sds_factor_refuse("the solve", info, self->solver->structure == SDS_SPD)
                     : sds_require_finite(&owned, &call->vectors, 0);
}

static SDSStatus check_phase(Distributed *self, Collective *call)
{
    SDS_TRY(sds_name_phase(call->phase, &call->detail));
    if (call->phase > SDS_PHASE_SOLVE)
        return require_one_process(self->solver, "a part of the solve");
    if (call->phase == SDS_PHASE_SOLVE)
        return check_solve(self, call);
    if (call->phase & SDS_PHASE_ANALYSIS)
        return SDS_OK;
    SDS_TRY(require_share(self, "the factorization"));
    return require_values(self);
}

static SDSStatus execute(Distributed *self, const Collective *call)
{
    return call->phase & SDS_PHASE_ANALYSIS ? analyze(self, call->phase)
           : call->phase == SDS_PHASE_SOLVE ? solve(self, &call->vectors)
                                            : factorize(self, call->phase);
}

SDSStatus sds_distributed_execute(SDSSolver *solver, SDSPhase phase, const SDSVectors *vectors)
{
    Collective call = {"sds_execute", NULL, check_phase, execute, phase, .given = vectors};
    (void)sds_name_phase(phase, &call.detail);
    return sds_collective_call(solver, call);
}
