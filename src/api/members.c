#include "api/members.h"

#include <float.h>
#include <inttypes.h>

#include "api/checks.h"

SDSStatus sds_members_resize(SDSSolver *solver, int64_t count)
{
    const MemberSettings earlier = solver->members;
    if (count < 1 || count > MOST_MEMBERS)
        return sds_fail(count < 1 ? SDS_ERROR_ARGUMENT : SDS_ERROR_TOO_LARGE,
                        "ubatch_size is %" PRId64 "; a batch has from 1 to %d members", count,
                        MOST_MEMBERS);
    if (count == earlier.count)
        return SDS_OK;
    if (solver->analysis)
        return sds_fail(
            SDS_ERROR_STATE,
            "ubatch_size cannot change after the first analysis; create another solver");
    MemberSettings next = {.count = (int32_t)count};
    next.selected = POOL_ARRAY(&next.pool, uint32_t, 2 * count);
    next.shifts = POOL_ARRAY(&next.pool, Perturbation, count);
    next.proposed = POOL_ARRAY(&next.pool, Perturbation, count);
    const SDSStatus status = next.pool.status;
    for (int64_t member = 0; status == SDS_OK && member < count; member++) {
        next.selected[member] = 1;
        next.shifts[member] = earlier.count > 0 ? earlier.shifts[0] : (Perturbation){0};
    }
    sds_pool_free_with_owner(status == SDS_OK ? earlier.pool : next.pool);
    if (status == SDS_OK)
        solver->members = next;
    return status;
}

SDSStatus sds_members_select(SDSSolver *solver, const int32_t *mask)
{
    MemberSettings *members = &solver->members;
    uint32_t *next = members->selected + members->count;
    for (int32_t member = 0; member < members->count; member++) {
        if (mask && mask[member] != 0 && mask[member] != 1)
            return sds_fail(SDS_ERROR_ARGUMENT, "ubatch_mask[%d] is %d; it must be 0 or 1", member,
                            mask[member]);
        next[member] = !mask || mask[member];
    }
    if (solver->analysis) {
        SDS_TRY(sds_require_no_capture(solver, "setting ubatch_mask"));
        SDS_TRY(sds_batch_send_mask(&solver->analysis->batch, next));
    }
    memcpy(members->selected, next, (size_t)members->count * sizeof *next);
    return SDS_OK;
}

static bool same_perturbation(const Perturbation *a, const Perturbation *b)
{
    return a->delta_w == b->delta_w && a->delta_c == b->delta_c &&
           a->static_shift == b->static_shift && a->pivot_epsilon == b->pivot_epsilon;
}

static SDSStatus adopt_proposal(SDSSolver *solver, void *stream)
{
    const MemberSettings *members = &solver->members;
    const size_t bytes = (size_t)members->count * sizeof *members->shifts;
    bool is_same = true;
    for (int32_t member = 0; member < members->count; member++)
        is_same &= same_perturbation(&members->proposed[member], &members->shifts[member]);
    if (solver->analysis && !is_same) {
        SDS_TRY(sds_require_no_capture(solver, "changing a shift or pivot_epsilon"));
        SDS_TRY(solver->backend->space->upload(solver->analysis->batch.matrices->shifts,
                                               members->proposed, bytes, stream));
    }
    memcpy(members->shifts, members->proposed, bytes);
    return SDS_OK;
}

SDSStatus sds_members_set_delta(SDSSolver *solver, const char *name, size_t offset,
                                const double *values, int64_t count)
{
    const MemberSettings *members = &solver->members;
    for (int32_t member = 0; member < members->count; member++) {
        const double value = values[count > 1 ? member : 0];
        if (!(value >= 0 && value <= DBL_MAX))
            return sds_fail(SDS_ERROR_ARGUMENT, "%s %s %.15g; it must be finite and not negative",
                            name, count > 1 ? "has a value of" : "is", value);
        members->proposed[member] = members->shifts[member];
        memcpy((char *)&members->proposed[member] + offset, &value, sizeof value);
    }
    return adopt_proposal(solver, solver->settings.stream);
}

SDSStatus sds_members_follow(SDSSolver *solver, const Settings *next)
{
    const MemberSettings *members = &solver->members;
    for (int32_t member = 0; member < members->count; member++) {
        members->proposed[member] = members->shifts[member];
        members->proposed[member].static_shift = next->static_shift;
        members->proposed[member].pivot_epsilon = next->pivot_epsilon;
    }
    return adopt_proposal(solver, next->stream);
}
