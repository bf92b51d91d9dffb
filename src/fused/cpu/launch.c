#include "fused/cpu/launch.h"

#include <string.h>

#include "fused/cpu/entries.h"
#include "fused/cpu/kernel.h"
#include "fused/cpu/lanes.h"

CPU_VARIANTS(CpuKernel, kernels, sds_cpu_factor_kernel);

typedef struct {
    CpuSchedule schedule;
    PivotTally *tallies;
    bool *replaced;
} State;

static SDSStatus open_state(const Pass *pass, Pool *host, Pool *pool, void *memory)
{
    (void)host;
    State *state = memory;
    state->tallies = POOL_ARRAY(pool, PivotTally, pass->workers);
    state->replaced = POOL_ARRAY(pool, bool, pass->tree->n);
    return sds_cpu_schedule_open(&state->schedule, pass, pool);
}

const PassMethods sds_cpu_factorization = {.pass_bytes = sizeof(CpuPass),
                                           .state_bytes = sizeof(State),
                                           .set_rules = sds_cpu_set_factor_rules,
                                           .complete = sds_cpu_complete_factor_pass,
                                           .tabulate = sds_cpu_tabulate,
                                           .open = open_state,
                                           .read_column = sds_cpu_read_column,
                                           .count = sds_cpu_count_factorization};

/* A failure spoils only later pivots, so the work goes on, and the earlier ones are recounted. */
static SDSOutcome find_outcome(const Pass *pass, const State *state, const void *pivots)
{
    int64_t negative = 0, replaced = 0, n = eliminated_columns(pass->tree), good = n;
    for (int32_t worker = 0; worker < pass->workers; worker++) {
        negative += state->tallies[worker].negative;
        replaced += state->tallies[worker].replaced;
        good = lesser(good, state->tallies[worker].first_failed);
    }
    SDSOutcome outcome = {.negative = negative, .npivots = replaced};
    if (good < n) {
        outcome = (SDSOutcome){.info = (int64_t)pass->tree->order[good] + 1, .zero = n - good};
        for (int64_t k = 0; k < good; k++) {
            outcome.negative += value_at(pass->on, pivots, k) < 0;
            outcome.npivots += replaced > 0 && state->replaced[k];
        }
    }
    outcome.positive = good - outcome.negative;
    return outcome;
}

static void factorize_member(FusedFactor *fused, const FactorJob *job)
{
    fused->is_packed = false;
    const Pass *pass = fused->work->passes[PASS_FACTORIZATION];
    State *state = fused->work->states[PASS_FACTORIZATION];
    const Executor *on = pass->on;
    for (int32_t worker = 0; worker < pass->workers; worker++)
        state->tallies[worker] = (PivotTally){.first_failed = on->n};
    if (job->perturbation->pivot_epsilon > 0)
        memset(state->replaced, 0, on->n * sizeof *state->replaced);

    const CpuPass *cpu = (const CpuPass *)pass;
    const FactorArguments arguments = {
        .job = job,
        .cpu = cpu,
        .factor = fused->lower,
        .arena = on->members > 1
                     ? column_of(on, fused->work->scratch, cpu->worker_values, pass->workers)
                     : column_of(on, fused->lower, 1, pass->factor_values - pass->plan.arena_size),
        .scratch = fused->work->scratch,
        .tallies = state->tallies,
        .replaced = state->replaced};
    CpuKernel *kernel = VARIANT_FOR(kernels, on);
    job->record->outcome =
        sds_cpu_run(&state->schedule, STAGE_FACTOR, fused->work->trace, kernel, &arguments)
            ? find_outcome(pass, state, job->pivots)
            : (SDSOutcome){.info = INFO_STALLED, .zero = fused->factor.eliminated};
    job->record->applied = *job->perturbation;
}

SDSStatus sds_cpu_factorize(Factor *factor, const FactorJob *job)
{
    for (int64_t member = 0; member < job->members.count; member++) {
        const FactorJob own = factorization_of_member(factor->on, job, member);
        if (is_selected(job->members, member))
            factorize_member((FusedFactor *)factor + member, &own);
    }
    return SDS_OK;
}
