#include "fused/cpu/entries.h"

void sds_cpu_read_column(const Pass *pass, const void *lower, int32_t front, int32_t column,
                         double *values)
{
    const Front *own = &((const CpuPass *)pass)->tables.fronts[front];
    for (int32_t row = column + 1; row < own->rows; row++)
        values[row] = value_at(pass->on, lower,
                               place_of_entry(pass->interleaved, own, row, column, pass->lanes));
}

/* A panel at a time, so that each row of it fills a cache line of the upper triangle. These
 * rows are never scaled. */
static void write_schur(const FusedFactor *fused, void *s, int64_t ld)
{
    const Factor *factor = &fused->factor;
    const Executor on = *factor->on;
    const Pass *pass = fused->work->passes[PASS_FACTORIZATION];
    const Front front = ((const CpuPass *)pass)->tables.fronts[pass->tree->count - 1];
    const int32_t *rows = factor->order + front.first_pivot;
    for (int64_t start = 0; start < front.pivots; start += PANEL)
        for (int64_t i = start; i < front.rows; i++) {
            const int64_t place = place_of_row(pass->interleaved, &front, i, start, pass->lanes);
            for (int64_t j = 0; j < lesser(PANEL, i + 1 - start); j++) {
                const double value = value_at(&on, fused->lower, place + j * pass->lanes);
                set_value(&on, s, schur_place(ld, i, start + j), value);
                if (ld > 0)
                    set_value(&on, s, i * ld + start + j, value);
            }
        }
    for (int64_t i = 0; i < front.rows; i++)
        set_value(
            &on, s, schur_place(ld, i, i),
            value_at(&on, s, schur_place(ld, i, i)) +
                callers_shift(&factor->record->applied, factor->sign ? factor->sign[rows[i]] : 0));
}

SDSStatus sds_cpu_schur(const Factor *factor, const SchurJob *job)
{
    const int64_t values = job->ld * (factor->on->n - factor->eliminated);
    for (int64_t member = 0; member < job->members.count; member++)
        if (is_selected(job->members, member))
            write_schur((const FusedFactor *)factor + member,
                        column_of(factor->on, job->s, values, member), job->ld);
    return SDS_OK;
}
