/* What every collective call does before and after its work. */
#include "api/checks.h"
#include "mpi/solver.h"

Footprint sds_footprint_of_rank(Distributed *self)
{
    const Whole *whole = &self->whole;
    Footprint held = {.host = bytes_outside(self) + whole->pool.bytes +
                              whole->entry_route.pool.bytes + whole->row_route.pool.bytes};
    if (whole->solver && whole->solver->analysis)
        held.host += sds_footprint(whole->solver, whole->solver->analysis).host;
    if (!self->share)
        return held;
    self->share->outside = held.host;
    return sds_share_footprint(self->share);
}

SDSStatus sds_take_vectors(const Distributed *self, Roles roles, Collective *call)
{
    SDSVectors *v = &call->vectors;
    SDS_TRY(sds_import_vectors(self->solver, call->given, roles, v));
    if (v->count == 0) /* so that no column has an offset */
        *v = (SDSVectors){.x = v, .b = v};
    v->count = self->distribution.n > 0 ? call->given->count : 0;
    return SDS_OK;
}

static SDSStatus check_here(Distributed *self, Collective *call)
{
    SDS_TRY(sds_require_no_capture(self->solver, "a call over MPI"));
    return call->check ? call->check(self, call) : SDS_OK;
}

static SDSStatus begin(Distributed *self, const Collective *call, SDSStatus status)
{
    enum { CALL, COUNT, ALPHA, COMPARED };
    int64_t values[COMPARED] = {hash_of(call->name) ^ hash_of(call->detail), call->vectors.count};
    memcpy(&values[ALPHA], &call->alpha, sizeof call->alpha);
    int32_t unequal = NO_INDEX;
    status = sds_compare(&self->ranks, status, values, COMPARED, &unequal);
    if (unequal == CALL)
        return sds_status_of_root(
            &self->ranks,
            sds_fail(SDS_ERROR_STATE,
                     "the ranks have made different calls; that of rank 0 is %s%s%.64s", call->name,
                     call->detail ? " of " : "", call->detail ? call->detail : ""));
    if (status != SDS_OK || unequal == NO_INDEX)
        return status;
    return refuse_unequal(unequal == COUNT ? "count" : "alpha");
}

static SDSStatus run_together(Distributed *self, Collective *call)
{
    const SDSSolver *solver = self->solver;
    CallerState caller;
    const SDSStatus entered = solver->backend->enter(&solver->device, &caller);
    SDSStatus status = begin(self, call, entered == SDS_OK ? check_here(self, call) : entered);
    if (status == SDS_OK) {
        status = call->work(self, call);
        const Footprint own = sds_footprint_of_rank(self);
        int64_t most[] = {own.host, own.device};
        status = sds_confer(&self->ranks, status, most, 2);
        self->memory = (Footprint){most[0], most[1]};
    }
    if (entered == SDS_OK)
        solver->backend->leave(caller);
    return status;
}

SDSStatus sds_collective_call(SDSSolver *solver, Collective call)
{
    SDSStatus status = SDS_OK;
    IN_DEFAULT_ENVIRONMENT(status = run_together(distributed(solver), &call));
    return status;
}
