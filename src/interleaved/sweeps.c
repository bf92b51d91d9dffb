/* The solve of one group, a column of each member at a time. */
#include "factor/parts.h"
#include "fused/cpu/front.h"
#include "interleaved/kernel.h"
#include "interleaved/transposition.h"

typedef struct {
    const Front *front;
    const Vector *lower; /* of the front */
    Vector *unknowns;    /* in elimination order */
    const int32_t *border;
    int64_t lookahead; /* in bytes of L */
} FrontSweep;

INLINE const Vector *row_of_panel(const FrontSweep *sweep, int64_t row, int64_t start)
{
    return sweep->lower + interleaved_row(sweep->front->pivots, row) + start;
}

INLINE Vector *unknown_of(const FrontSweep *sweep, int64_t row)
{
    const Front *front = sweep->front;
    return sweep->unknowns +
           (row < front->pivots ? front->first_pivot + row : sweep->border[row - front->pivots]);
}

INLINE void forward_panel(const int width, const FrontSweep *sweep, int64_t start, bool divides)
{
    Vector y[PANEL], *own = unknown_of(sweep, start);
    UNROLLED
    for (int j = 0; j < width; j++) {
        const Vector *l = row_of_panel(sweep, start + j, start);
        y[j] = own[j];
        UNROLLED
        for (int k = 0; k < j; k++)
            y[j] -= l[k] * y[k];
        prefetch_ahead(l, j + 1, sweep->lookahead);
        own[j] = divides ? y[j] * l[j] : y[j];
    }
    for (int64_t row = start + width; row < sweep->front->rows; row++) {
        const Vector *l = row_of_panel(sweep, row, start);
        Vector *unknown = unknown_of(sweep, row), sum = *unknown;
        prefetch_ahead(l, width, sweep->lookahead);
        UNROLLED
        for (int k = 0; k < width; k++)
            sum -= l[k] * y[k];
        *unknown = sum;
    }
}

INLINE void backward_panel(const int width, const FrontSweep *sweep, int64_t start)
{
    Vector x[PANEL], *own = unknown_of(sweep, start);
    UNROLLED
    for (int k = 0; k < width; k++)
        x[k] = own[k];
    for (int64_t row = sweep->front->rows - 1; row >= start + width; row--) {
        const Vector *l = row_of_panel(sweep, row, start), known = *unknown_of(sweep, row);
        UNROLLED
        for (int k = width - 1; k >= 0; k--)
            x[k] -= l[k] * known;
    }
    UNROLLED
    for (int j = width - 1; j >= 0; j--) {
        const Vector *l = row_of_panel(sweep, start + j, start);
        own[j] = x[j];
        UNROLLED
        for (int k = 0; k < j; k++)
            x[k] -= l[k] * x[j];
    }
}

INLINE FrontSweep sweep_of(const Group *group, int32_t f)
{
    const FrontTree *tree = group->cpu->pass.tree;
    const Front *front = &group->cpu->tables.fronts[f];
    return (FrontSweep){front, (const Vector *)group->lower + front->factor, group->scratch,
                        tree->border + tree->border_start[f],
                        group->cpu->pass.on->tuning->cpu_prefetch_bytes};
}

static int32_t eliminated_fronts(const Group *group)
{
    const FrontTree *tree = group->cpu->pass.tree;
    return tree->count - (tree->schur_rows > 0);
}

static void sweep_forward(const Group *group, bool divides)
{
    for (int32_t f = 0; f < eliminated_fronts(group); f++) {
        const FrontSweep sweep = sweep_of(group, f);
        const int64_t pivots = sweep.front->pivots;
        for (int64_t start = 0; start < pivots; start += PANEL)
            WITH_CONSTANT_WIDTH(pivots - start, forward_panel, &sweep, start, divides)
    }
}

static void sweep_backward(const Group *group)
{
    for (int32_t f = eliminated_fronts(group) - 1; f >= 0; f--) {
        const FrontSweep sweep = sweep_of(group, f);
        const int64_t pivots = sweep.front->pivots;
        for (int64_t start = panel_start(pivots - 1); start >= 0; start -= PANEL)
            WITH_CONSTANT_WIDTH(pivots - start, backward_panel, &sweep, start)
    }
}

/* A whole solve with no scaling needs no weights. */
static void solve_plainly(const Group *group, const SolveJob *job, int64_t column)
{
    const int32_t *position = group->cpu->tables.position, n = group->cpu->pass.tree->n;
    const real *b[LANES];
    real *x[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        const SolveJob own = solve_of_member(group->cpu->pass.on, job, group->members[lane]);
        b[lane] = (const real *)own.b + column * own.ldb;
        x[lane] = group->factors[lane] ? (real *)own.x + column * own.ldx : NULL;
    }
    interleave(b, n, position, group->scratch);
    sweep_forward(group, true);
    sweep_backward(group);
    deinterleave(x, n, position, group->scratch);
    for (int lane = 0; lane < LANES; lane++)
        if (group->factors[lane] && group->factors[lane]->factor.record->outcome.info != 0)
            for (int64_t i = 0; i < n; i++)
                x[lane][i] = NAN;
}

static void run_step(const Group *group, const SolveJob *job, PartStep step, int64_t column)
{
    for (int lane = 0; lane < LANES; lane++) {
        const SolveJob own = solve_of_member(group->cpu->pass.on, job, group->members[lane]);
        if (group->factors[lane])
            sds_step_on_host(&group->factors[lane]->factor, &own, step, column,
                             (real *)group->scratch + lane, LANES);
    }
}

static void solve_in_parts(const Group *group, const SolveJob *job, int64_t column)
{
    memset(group->scratch, 0, (size_t)group->cpu->pass.tree->n * sizeof(Vector));
    run_step(group, job, STEP_READ, column);
    if (takes_part(job, SDS_PHASE_FORWARD))
        sweep_forward(group, false);
    run_step(group, job, STEP_WEIGH, column);
    if (takes_part(job, SDS_PHASE_BACKWARD))
        sweep_backward(group);
    run_step(group, job, STEP_WRITE, column);
}

void IN_VARIANT(sds_interleaved_sweeps)(const Group *group, const void *solve_job)
{
    const SolveJob *job = solve_job;
    const bool is_plain = job->parts == 0 && !job->scale && group->cpu->pass.tree->schur_rows == 0;
    for (int64_t column = 0; column < job->count; column++)
        (is_plain ? solve_plainly : solve_in_parts)(group, job, column);
}
