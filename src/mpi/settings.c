/* sds_set_param over MPI. Each rank sets its own, and takes that back unless all succeed. */
#include "mpi/solver.h"

/* What shapes the matrix or steers the checks must be equal, or the ranks would part ways. */
static SDSStatus agree_on_settings(Ranks *ranks, SDSStatus status, const SDSSolver *solver,
                                   const char *name)
{
    const Settings *s = &solver->settings;
    const Perturbation *p = solver->members.shifts;
    const double values[] = {s->reordering_alg,
                             (double)s->checked,
                             (double)s->check_steps,
                             (double)s->scaling,
                             (double)s->accuracy.ir_n_steps,
                             s->accuracy.ir_tol,
                             p->static_shift,
                             p->pivot_epsilon,
                             p->delta_w,
                             p->delta_c};
    int64_t bits[sizeof values / sizeof *values];
    memcpy(bits, values, sizeof bits);
    int32_t unequal = NO_INDEX;
    SDS_TRY(sds_compare(ranks, status, bits, sizeof bits / sizeof *bits, &unequal));
    return unequal == NO_INDEX ? SDS_OK : refuse_unequal(name);
}

static SDSStatus try_setting(Distributed *self, const ParameterCall *call)
{
    SDSSolver *solver = self->solver;
    SDS_TRY(agree_on_settings(&self->ranks, call->run(solver, call), solver, call->name));
    if (solver->tuning.threads == SDS_AUTOMATIC)
        solver->tuning.threads = self->default_threads;
    return self->share
               ? agree(&self->ranks,
                       sds_share_provide(self->share, sds_features_for(solver, &solver->settings)))
               : SDS_OK;
}

static SDSStatus set_signs(Distributed *self, const ParameterCall *call, Pool *scratch)
{
    SDSSolver *solver = self->solver;
    const int32_t count = self->input.owned_count;
    const int8_t *earlier = sds_pool_upload(scratch, solver->signs, count, sizeof *earlier, NULL);
    SDS_TRY(agree(&self->ranks, scratch->status));
    const SDSStatus status = agree(&self->ranks, call->run(solver, call));
    if (status != SDS_OK)
        memcpy(solver->signs, earlier, (size_t)count);
    else if (self->share)
        send_signs(self);
    return status;
}

/* The root checks the order as a solver of the whole matrix's size would. */
static SDSStatus set_order(Distributed *self, const ParameterCall *call)
{
    if (!is_root(self))
        return SDS_OK;
    SDSSolver *solver = self->solver;
    solver->pattern.n = self->distribution.n;
    const SDSStatus status = call->run(solver, call);
    solver->pattern.n = self->input.owned_count;
    return status;
}

static SDSStatus set(Distributed *self, const Collective *collective)
{
    const ParameterCall *call = collective->parameter;
    SDSSolver *solver = self->solver;
    if (call->name && strcmp(call->name, "user_perm") == 0)
        return set_order(self, call);
    if (call->name && strcmp(call->name, "pivot_sign") == 0) {
        Pool scratch = {0};
        const SDSStatus status = set_signs(self, call, &scratch);
        sds_pool_free(&scratch);
        return status;
    }
    const Settings settings = solver->settings;
    const SDSTuning tuning = solver->tuning;
    const Perturbation shifts = *solver->members.shifts;
    const SDSStatus status = try_setting(self, call);
    if (status != SDS_OK) {
        solver->settings = settings;
        solver->tuning = tuning;
        *solver->members.shifts = shifts;
    }
    for (int32_t k = 0; self->share && k < self->share->part_count; k++)
        self->share->parts[k].part.on.stream = solver->settings.stream;
    return status;
}

SDSStatus sds_distributed_set(SDSSolver *solver, const ParameterCall *call)
{
    return sds_collective_call(
        solver, (Collective){"sds_set_param", call->name, .work = set, .parameter = call});
}
