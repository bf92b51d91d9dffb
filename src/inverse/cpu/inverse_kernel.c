/* One worker's part in the inversion. A task takes the panels of its rows from the last up. */
#include "inverse/cpu/rows.h"

/* A panel of L: the rows below its diagonal block are in the Inverter. */
typedef struct {
    int64_t start;
    real triangle[PANEL][PANEL];
} PanelOfL;

INLINE void find_panel(const int width, const Inverter *self, const Front *front, PanelOfL *panel)
{
    const real *lower = self->arguments->lower;
    const int64_t start = panel->start;
    const Front own = *front;
    for (int64_t k = start + width; k < own.rows; k++)
        self->panel_rows[k] = lower + place_of_row(self->interleaved, &own, k, start, LANES);
    const Vector *origin = panel_at((Vector *)lower, front, start, width);
    UNROLLED
    for (int j = 1; j < width; j++) {
        UNROLLED
        for (int k = 0; k < j; k++)
            panel->triangle[j][k] =
                self->interleaved ? lower[place_of_entry(true, &own, start + j, start + k, LANES)]
                                  : *diagonal_entry((Vector *)origin, width, start, j, k);
    }
}

/* Minus a sliver of Z, times the rows of the panel that are below its diagonal block. */
INLINE void multiply_sliver(const int width, const Inverter *self, const Vector *z, Range below,
                            Vector sum[PANEL])
{
    const real *const *panel_rows = self->panel_rows;
    UNROLLED
    for (int j = 0; j < width; j++)
        sum[j] = (Vector){0};
    for (int64_t k = below.begin; k < below.end; k++) {
        const real *l = panel_rows[k];
        UNROLLED
        for (int j = 0; j < width; j++)
            sum[j] -= z[k] * l[(int64_t)j * LANES];
    }
}

INLINE void finish_sliver(const int width, const Inverter *self, const RowsInHand *rows,
                          const PanelOfL *panel, int64_t s)
{
    Vector *z = sliver_at(rows, s), sum[PANEL];
    multiply_sliver(width, self, z, (Range){panel->start + width, rows->front->rows}, sum);
    UNROLLED
    for (int j = width - 1; j >= 0; j--) {
        z[panel->start + j] = sum[j];
        UNROLLED
        for (int k = 0; k < j; k++)
            sum[k] -= sum[j] * panel->triangle[j][k];
    }
}

/* The panel's own rows get their later columns, from the rows in hand and from later blocks. */
INLINE void mirror_panel(const int width, const Inverter *self, const RowsInHand *rows,
                         int64_t start)
{
    const Front *front = rows->front;
    real *own[PANEL];
    UNROLLED
    for (int j = 0; j < width; j++)
        own[j] = row_in_hand(rows, panel_start(start) + j);
    for (int64_t k = start + width; k < rows->range.end; k++) {
        const real *row = row_in_hand(rows, k) + start * LANES;
        UNROLLED
        for (int j = 0; j < width; j++)
            own[j][k * LANES] = row[(int64_t)j * LANES];
    }
    for (int64_t first = rows->range.end; first < front->rows; first += INVERSE_BLOCK_ROWS) {
        const int64_t end = lesser(first + INVERSE_BLOCK_ROWS, front->rows);
        const int32_t progress = self->inversion->cpu.pass.plan.fronts[rows->index].progress;
        await_counter(self->worker, progress + (int32_t)(first / INVERSE_BLOCK_ROWS),
                      (int32_t)((lesser(end, front->pivots) - 1 - start) / PANEL + 1));
        for (int j = 0; j < width; j++) {
            const real *column = kept_column(self, rows->index, start + j);
            for (int64_t k = first; k < end; k++)
                own[j][k * LANES] = column[k];
        }
    }
}

INLINE void finish_diagonal_block(const int width, const Inverter *self, const RowsInHand *rows,
                                  const PanelOfL *panel)
{
    enum { MOST_SLIVERS = (PANEL + LANES - 1) / LANES };
    const int64_t start = panel->start, first = sliver_of(start, LANES);
    const real *pivots = (const real *)self->arguments->factor->pivots + rows->front->first_pivot;
    Vector sums[MOST_SLIVERS][PANEL] = {0};
    for (int64_t s = 0; s * LANES < width; s++)
        multiply_sliver(width, self, sliver_at(rows, first + s),
                        (Range){start + width, rows->front->rows}, sums[s]);
    const int64_t skipped = (int)LANES > PANEL ? start % LANES : 0;
    real z[PANEL][PANEL] = {0};
    UNROLLED
    for (int j = width - 1; j >= 0; j--) {
        UNROLLED
        for (int i = width - 1; i >= j; i--) {
            real sum = ((const real *)&sums[i / LANES][j])[skipped + i % LANES];
            if (i == j)
                sum += 1 / pivots[start + j];
            UNROLLED
            for (int k = width - 1; k > j; k--)
                sum -= (k > i ? z[k][i] : z[i][k]) * panel->triangle[k][j];
            z[i][j] = sum;
            row_in_hand(rows, panel_start(start) + i)[(start + j) * LANES] = sum;
            row_in_hand(rows, panel_start(start) + j)[(start + i) * LANES] = sum;
        }
    }
}

INLINE void invert_panel(const int width, const Inverter *self, const RowsInHand *rows,
                         int64_t start)
{
    PanelOfL panel = {.start = start};
    find_panel(width, self, rows->front, &panel);
    const Range below = {greater(rows->range.begin, start + width), rows->range.end};
    const Range slivers = slivers_of(below);
    for (int64_t s = slivers.begin; below.begin < below.end && s < slivers.end; s++)
        finish_sliver(width, self, rows, &panel, s);
    if (start < rows->range.begin)
        return;
    mirror_panel(width, self, rows, start);
    finish_diagonal_block(width, self, rows, &panel);
}

static void invert_rows(const Inverter *self, int32_t f, Range range, bool has_parent_in_hand)
{
    const RowsInHand rows = take_rows(self, f, range);
    const int64_t pivots = rows.front->pivots;
    const int32_t progress = self->inversion->cpu.pass.plan.fronts[f].progress;
    (has_parent_in_hand ? copy_from_parent : copy_from_ancestors)(self, &rows);
    for (int64_t start = panel_start(lesser(range.end, pivots) - 1); start >= 0; start -= PANEL) {
        WITH_CONSTANT_WIDTH(pivots - start, invert_panel, self, &rows, start)
        if (self->inversion->places[f].kept != NOT_KEPT)
            keep_columns(self, &rows, (Range){start, lesser(start + PANEL, pivots)});
        if (progress != NO_COUNTER)
            signal_counter(self->worker, progress + (int32_t)(range.begin / INVERSE_BLOCK_ROWS));
    }
    if (range.begin == 0)
        signal_children(self->worker, f);
    write_results(self, &rows);
}

void IN_VARIANT(sds_cpu_inverse_kernel)(const void *given, Worker *worker)
{
    const InverseArguments *arguments = given;
    const CpuInversion *inversion = arguments->inversion;
    const Pass *pass = &inversion->cpu.pass;
    const Plan *plan = &pass->plan;
    const int64_t share = (int64_t)worker->number * inversion->most_rows;
    const Inverter self = {arguments,
                           inversion,
                           pass->tree,
                           inversion->cpu.tables.fronts,
                           (Vector *)arguments->stacks + worker->number * inversion->stack_size,
                           arguments->positions + share,
                           (const real **)arguments->rows + share,
                           pass->factorization->interleaved != 0,
                           worker};
    for (int32_t slot = 0; (slot = sds_cpu_next_slot(worker)) != NO_SLOT;) {
        if (slot >= plan->chain_count) {
            const Task *task = &plan->tasks[slot - plan->chain_count];
            await_parent(worker, task->front);
            invert_rows(&self, task->front,
                        block_of(&self.fronts[task->front], task->row, INVERSE_BLOCK_ROWS), false);
            continue;
        }
        await_parent(worker, last_front_of(plan, slot));
        for (int32_t last = plan->chain_start[slot + 1] - 1, i = last; i >= plan->chain_start[slot];
             i--) {
            const int32_t f = plan->chain_fronts[i];
            invert_rows(&self, f, (Range){0, self.fronts[f].rows}, i < last);
        }
    }
}
