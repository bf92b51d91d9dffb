#include "solve/inertia.h"

static const double LONGEST_DOUBLES = 1e8, LONGEST_FLOATS = 1e4;

WearJob sds_inertia_job(const Refinement *r, Wear *wear, const bool *is_schur_row)
{
    const RefinementVectors *vectors = r->vectors;
    return (WearJob){.a = r->a,
                     .scratch = vectors->scratch,
                     .wear = wear,
                     .wanted = vectors->wanted,
                     .v = vectors->shared.previous,
                     .image = vectors->residuals,
                     .scale = r->factor->scale,
                     .is_schur_row = is_schur_row,
                     .record = r->factor->record,
                     .most_steps = INT64_MAX,
                     .longest =
                         r->on->value_type == SDS_FLOAT32 ? LONGEST_FLOATS : LONGEST_DOUBLES};
}

SDSStatus sds_inertia_begin(const Refinement *r, const WearJob *job)
{
    return r->scans->wear(r->on, job, &(Wear){.due = SCAN_DRAW, .length = INFINITY});
}

SDSStatus sds_inertia_finish(const Refinement *r, const WearJob *job, Wear *tests)
{
    const Members members = r->a.members;
    int64_t expected = 0;
    for (int64_t member = 0; member < members.count; member++)
        expected = greater(expected, is_selected(members, member) ? tests[member].steps : 0);
    for (int64_t steps = steps_ahead(r, expected, job->most_steps);; steps = 1 + runs_ahead(r)) {
        for (int64_t step = 0; step < steps; step++) {
            SDS_TRY(sweep_if_wanted(r, job->image, 1));
            SDS_TRY(r->scans->wear(r->on, job, NULL));
        }
        if (r->never_waits)
            return SDS_OK;
        SDS_TRY(r->on->space->download(tests, job->wear, (size_t)members.count * sizeof *tests,
                                       r->on->stream));
        bool has_ended = true;
        for (int64_t member = 0; member < members.count; member++)
            has_ended &= !is_selected(members, member) || tests[member].due == DUE_NOTHING;
        if (has_ended)
            return SDS_OK;
    }
}
