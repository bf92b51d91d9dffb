/* Fills the packed factor, and sweeps with it. */
#include "matrix/cpu/ranges.h"
#include "runtime/cpu/variant.h"
#include "solve/cpu/packed.h"

typedef struct Sweep {
    const FusedFactor *fused;
    const real *b;
    real *x;
    void (*work)(const struct Sweep *sweep, const ColumnGroup *group);
    int32_t group_count;
} Sweep;

static void run_group(void *context, int32_t group)
{
    const Sweep *sweep = context;
    sweep->work(sweep, &sweep->fused->packed->groups[group]);
}

static void run_groups(Sweep sweep)
{
    const Executor *on = sweep.fused->factor.on;
    sds_run_items(on, sweep.group_count, sweep.fused->packed->start[on->n], run_group, &sweep);
}

static void pack_group(const Sweep *sweep, const ColumnGroup *group)
{
    const Factor *factor = &sweep->fused->factor;
    const PackedFactor p = *sweep->fused->packed;
    const real *lower = sweep->fused->lower, *pivots = factor->pivots, *scale = factor->scale;
    const int32_t first = group->first_column, end = group[1].first_column;
    for (int32_t e = p.start[first], last = p.start[end]; e < last; e++)
        ((real *)p.lower)[e] = lower[p.place[e]];
    for (int32_t j = first; j < end; j++) {
        ((real *)p.inverse_pivots)[j] = 1 / pivots[p.pivot[j]];
        ((real *)p.scale)[j] = scale[p.variable[j]];
    }
}

static void pack(const FusedFactor *fused)
{
    run_groups((Sweep){fused, .work = pack_group, .group_count = fused->packed->group_count + 1});
}

static void read_b(const Sweep *sweep, const ColumnGroup *group)
{
    const PackedFactor p = *sweep->fused->packed;
    const real *b = sweep->b, *scale = p.scale;
    real *y = p.unknowns;
    for (int32_t j = group->first_column, end = group[1].first_column; j < end; j++)
        y[j] = b[p.variable[j]] * scale[j];
    for (int32_t k = group->first_stand_in; k < group[1].first_stand_in; k++)
        y[k] = 0;
}

/* Calls step(count, e, ...) on a column's entries, with constant counts. */
#define IN_FOURS(e, left, step, ...)                                                               \
    do {                                                                                           \
        for (; (left) > 4; (left) -= 4, (e) += 4)                                                  \
            step(4, e, __VA_ARGS__);                                                               \
        if ((left) == 4)                                                                           \
            step(4, e, __VA_ARGS__);                                                               \
        else if ((left) == 3)                                                                      \
            step(3, e, __VA_ARGS__);                                                               \
        else if ((left) == 2)                                                                      \
            step(2, e, __VA_ARGS__);                                                               \
        else if ((left) == 1)                                                                      \
            step(1, e, __VA_ARGS__);                                                               \
    } while (0)

/* The loads come before the stores, since the processor may make a load wait for any store. */
INLINE void subtract_entries(const int count, int64_t e, const PackedFactor *p, real known)
{
    const int32_t *row = p->row + e;
    const real *lower = (const real *)p->lower + e;
    real *y = p->unknowns, next[4];
    UNROLLED
    for (int k = 0; k < count; k++)
        next[k] = y[row[k]] - lower[k] * known;
    UNROLLED
    for (int k = 0; k < count; k++)
        y[row[k]] = next[k];
}

static void forward_columns(const PackedFactor *packed, const ColumnGroup *group)
{
    const PackedFactor p = *packed;
    for (int64_t j = group->first_column, end = group[1].first_column; j < end; j++) {
        int64_t e = p.start[j], left = p.start[j + 1] - e;
        const real known = ((const real *)p.unknowns)[j];
        IN_FOURS(e, left, subtract_entries, &p, known);
    }
}

static void forward_group(const Sweep *sweep, const ColumnGroup *group)
{
    read_b(sweep, group);
    forward_columns(sweep->fused->packed, group);
}

INLINE void gather_entries(const int count, int64_t e, const PackedFactor *p, real *sum)
{
    const int32_t *row = p->row + e;
    const real *lower = (const real *)p->lower + e, *y = p->unknowns;
    real part = lower[count - 1] * y[row[count - 1]];
    UNROLLED
    for (int k = count - 2; k >= 0; k--)
        part += lower[k] * y[row[k]];
    *sum -= part;
}

static void backward_group(const Sweep *sweep, const ColumnGroup *group)
{
    const PackedFactor p = *sweep->fused->packed;
    const real *inverse = p.inverse_pivots, *scale = p.scale;
    const int32_t *stands_for = p.stands_for, n = sweep->fused->factor.on->n;
    real *y = p.unknowns, *x = sweep->x;
    for (int32_t k = group->first_stand_in; k < group[1].first_stand_in; k++)
        y[k] = y[stands_for[k - n]];
    for (int64_t j = group[1].first_column - 1, first = group->first_column; j >= first; j--) {
        int64_t e = p.start[j], left = p.start[j + 1] - e;
        real sum = y[j] * inverse[j];
        IN_FOURS(e, left, gather_entries, &p, &sum);
        y[j] = sum;
        x[p.variable[j]] = sum * scale[j];
    }
}

static void solve(const FusedFactor *fused, const SolveJob *job)
{
    const PackedFactor *p = fused->packed;
    const ColumnGroup *top = &p->groups[p->group_count];
    const int32_t n = fused->factor.on->n;
    real *y = p->unknowns;
    for (int64_t k = 0; k < job->count; k++) {
        Sweep sweep = {fused, (const real *)job->b + k * job->ldb, (real *)job->x + k * job->ldx,
                       forward_group, .group_count = p->group_count};
        run_groups(sweep);
        read_b(&sweep, top);
        for (int32_t stand_in = n; stand_in < top->first_stand_in; stand_in++)
            y[p->stands_for[stand_in - n]] += y[stand_in];
        forward_columns(p, top);
        backward_group(&sweep, top);
        sweep.work = backward_group;
        run_groups(sweep);
    }
}

const PackedKernels IN_VARIANT(sds_cpu_packed) = {pack, solve};
