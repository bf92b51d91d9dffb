/* A share's MatrixOperations. */
#include "matrix/cpu/ranges.h"
#include "matrix/ruiz.h"
#include "mpi/share.h"

typedef struct {
    const Executor *on;
    const Scaling *scaling;
    const MatrixView *a;
    int32_t number;
    Fold reaches;
} Sweep;

/* The largest entry, under the scales of the columns alone. */
static RowSum reach_of(const void *context, int32_t row)
{
    const Sweep *sweep = context;
    const Executor on = *sweep->on;
    const Product *product = &share_on(sweep->on)->product;
    const int64_t *start = product->rows.start, end = start[row + 1];
    double reach = 0;
    for (int64_t k = start[row]; k < end; k++)
        reach = larger(fabs(product->entries[k]) *
                           value_at(&on, sweep->scaling->scale, product->rows.column[k]),
                       reach);
    return (RowSum){.largest = reach};
}

static double scale_values(const void *arguments, RowRange range)
{
    const Sweep *sweep = arguments;
    const Executor on = *sweep->on;
    const Product product = share_on(sweep->on)->product;
    const Rows *rows = &product.rows;
    const Scaling to = *sweep->scaling;
    for (int32_t row = range.first; row < range.end; row++)
        for (int64_t k = rows->start[row]; k < rows->start[row + 1]; k++)
            if (rows->column[k] >= row)
                set_value(&on, to.values, rows->source[k],
                          product.entries[k] * (value_at(&on, to.scale, row) *
                                                value_at(&on, to.scale, rows->column[k])));
    return 0;
}

/* Returns how many powers changed. */
static double sweep_range(const void *arguments, RowRange range)
{
    const Sweep *sweep = arguments;
    const Share *share = share_on(sweep->on);
    const int32_t limit = power_limit(real_bytes(sweep->on->value_type));
    int16_t *power = sweep->scaling->powers[0];
    uint8_t *settled = sweep->scaling->settled;
    int32_t changes = 0;
    for (int32_t row = range.first; row < range.end; row++) {
        if (settled[row] || is_ghost(share, row))
            continue;
        const int32_t next =
            next_power(power[row], exponent_of(folded(&sweep->reaches, row).largest),
                       exponent_of(row_shift(sweep->a, row)), limit);
        settled[row] = sweep->number > 0 && next == power[row];
        changes += next != power[row];
        power[row] = (int16_t)next;
    }
    return changes;
}

static void write_scale(const Executor on, const Scaling scaling, const Product *product)
{
    for (int32_t row = 0; row < on.n; row++)
        set_value(&on, scaling.scale, row, power_of_two(scaling.powers[0][row]));
    gather_ghosts(product, scaling.scale, real_bytes(on.value_type));
}

static SDSStatus equilibrate(const Executor *on, const MatrixView *a, const Scaling *scaling)
{
    const Share *share = share_on(on);
    Sweep job = {on, scaling, .a = a};
    memset(scaling->powers[0], 0, (size_t)on->n * sizeof(int16_t));
    memset(scaling->settled, false, (size_t)on->n);
    write_scale(*on, *scaling, &share->product);
    for (int64_t changes = 1; job.number < RUIZ_SWEEPS && changes > 0; job.number++) {
        job.reaches = sds_product_fold(&share->product, reach_of, &job);
        changes = (int64_t)sds_run_ranges(on, on->n, a->rows.entry_count, sweep_range, &job);
        sds_reduce_integers(share->ranks, MPI_SUM, &changes, 1);
        write_scale(*on, *scaling, &share->product);
    }
    sds_run_ranges(on, on->n, a->rows.entry_count, scale_values, &job);
    return SDS_OK;
}

static SDSStatus multiply(const Executor *on, const MatrixView *a, void *y, double alpha,
                          const void *x)
{
    sds_product_add(&share_on(on)->product, a, y, on->n, alpha, (void *)x);
    return SDS_OK;
}

static SDSStatus dot(const Executor *on, const void *u, const void *v, const void *weights,
                     double *partials, double *result)
{
    const Share *share = share_on(on);
    *partials = *result = 0;
    for (int32_t row = 0; row < on->n; row++)
        if (!is_ghost(share, row)) {
            const double weight = value_at(on, weights, row);
            *partials += (value_at(on, u, row) * weight) * (value_at(on, v, row) * weight);
        }
    const double *all = sds_all_gather(share->ranks, partials, sizeof *partials);
    for (int rank = 0; rank < share->ranks->count; rank++)
        *result += all[rank];
    return SDS_OK;
}

static SDSStatus axpy(const Executor *on, void *y, double alpha, const void *x)
{
    for (int32_t row = 0; row < on->n; row++)
        set_value(on, y, row, value_at(on, y, row) + alpha * value_at(on, x, row));
    return SDS_OK;
}

const MatrixOperations sds_share_operations = {
    .equilibrate = equilibrate, .multiply = multiply, .dot = dot, .axpy = axpy};
