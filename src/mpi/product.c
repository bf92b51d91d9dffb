#include "mpi/product.h"

#include "analysis/arrays.h"
#include "matrix/cpu/ranges.h"

SDSStatus sds_product_open(Product *product, Ranks *ranks, const Executor *on, const int32_t *owner,
                           const int32_t *place)
{
    *product = (Product){on, .pool.space = on->space};
    product->is_ghost = POOL_ARRAY(&product->pool, bool, on->n);
    product->is_shared = POOL_ARRAY(&product->pool, bool, on->n);
    SDS_TRY(agree(ranks, product->pool.status));
    SDS_TRY(sds_route_open(&product->halo, ranks,
                           (RoutePlan){on->n, owner, NULL, place, sizeof(RowSum), on->space}));
    for (int32_t row = 0; row < on->n; row++)
        product->is_ghost[row] = product->is_shared[row] = owner[row] != NO_INDEX;
    for (int32_t k = 0; k < product->halo.far.count; k++)
        product->is_shared[product->halo.far.index[k]] = true;
    return SDS_OK;
}

void sds_product_close(Product *product)
{
    sds_pool_free(&product->halo.pool);
    sds_pool_free(&product->pool);
}

SDSStatus sds_product_add_entries(Product *product, const Entries *entries)
{
    Pool *pool = &product->pool;
    const Pool before = *pool;
    const int32_t n = product->on->n, *row = entries->row, *column = entries->column;
    int64_t *start = POOL_ZEROS(pool, int64_t, (int64_t)n + 2), total = 0;
    for (int32_t e = 0; start && e < entries->count; e++)
        if (row[e] != NO_INDEX) {
            start[row[e] + 2L]++;
            start[column[e] + 2L] += row[e] != column[e];
        }
    for (int64_t k = 2; start && k < n + 2L; k++)
        total = start[k] += start[k - 1];
    int32_t *columns = POOL_ARRAY(pool, int32_t, total), *source = POOL_ARRAY(pool, int32_t, total);
    double *by_slot = POOL_ARRAY(pool, double, total);
    RowSum *sums = POOL_ARRAY(pool, RowSum, n);
    SDS_TRY(sds_pool_settle(pool, before, NULL));

    for (int takes_diagonal = 1; takes_diagonal >= 0; takes_diagonal--)
        for (int32_t e = 0; e < entries->count; e++) {
            if (row[e] == NO_INDEX || (row[e] == column[e]) != takes_diagonal)
                continue;
            const int64_t slot = start[row[e] + 1L]++;
            const int64_t mirror = takes_diagonal ? slot : start[column[e] + 1L]++;
            columns[slot] = column[e];
            columns[mirror] = row[e];
            source[slot] = source[mirror] = e;
        }
    product->rows = (Rows){entries->count, total, start, columns, .source = source};
    product->entries = by_slot;
    product->sums = sums;
    sds_team_start(product->on->team, sds_range_workers(product->on, n + total));
    return SDS_OK;
}

typedef struct {
    const Product *product;
    const void *values;
} Loading;

static double load_range(const void *arguments, RowRange range)
{
    const Loading job = *(const Loading *)arguments;
    const Executor on = *job.product->on;
    const Rows rows = job.product->rows;
    double *entries = job.product->entries;
    for (int64_t k = rows.start[range.first]; k < rows.start[range.end]; k++)
        entries[k] = value_at(&on, job.values, rows.source[k]);
    return 0;
}

void sds_product_load(const Product *product, const void *values)
{
    const Executor *on = product->on;
    sds_run_ranges(on, on->n, product->rows.entry_count, load_range, &(Loading){product, values});
}

static void add_sum(void *to, const void *from)
{
    RowSum *sum = to;
    const RowSum *term = from;
    add_compensated(sum, term->sum);
    sum->carry += term->carry;
    sum->magnitude += term->magnitude;
    sum->largest = larger(sum->largest, term->largest);
}

static double fold_range(const void *arguments, RowRange range)
{
    const Fold fold = *(const Fold *)arguments;
    const bool *is_shared = fold.product->is_shared;
    for (int32_t row = range.first; row < range.end; row++)
        if (is_shared[row])
            fold.product->sums[row] = fold.rule(fold.context, row);
    return 0;
}

Fold sds_product_fold(const Product *product, RowRule *rule, const void *context)
{
    const Fold fold = {product, rule, context};
    sds_run_ranges(product->on, product->on->n, product->on->n, fold_range, &fold);
    sds_route_send(&product->halo, product->sums, product->sums, sizeof(RowSum), add_sum);
    return fold;
}

static inline void add_plainly(RowSum *row, double entry, double x)
{
    row->sum += entry * x;
    row->magnitude += fabs(entry * x);
    row->largest = larger(row->largest, fabs(entry));
}

/* The owner adds the row's shift. */
static inline __attribute__((always_inline)) RowSum row_times(const Factors *f, int32_t row,
                                                              size_t bytes)
{
    const Product *p = f->product;
    const int32_t *column = p->rows.column;
    const int64_t end = p->rows.start[row + 1];
    int64_t k = p->rows.start[row];
    const bool is_plain = end - k <= f->most_plain && !p->is_shared[row];
    RowSum sum = {0};
    for (; k < end && column[k] == row; k++)
        sum.diagonal += p->entries[k];
    sum.diagonal += p->is_ghost[row] ? 0 : row_shift(f->a, row);
    for (; is_plain && k < end; k++)
        add_plainly(&sum, p->entries[k], typed_value(f->x, bytes, column[k]));
    for (; k < end; k++)
        add_term(&sum, p->entries[k], typed_value(f->x, bytes, column[k]), f->terms);
    add_term(&sum, sum.diagonal, typed_value(f->x, bytes, row), f->terms);
    return sum;
}

static RowSum terms_of_doubles(const void *factors, int32_t row)
{
    return row_times(factors, row, sizeof(double));
}

static RowSum terms_of_floats(const void *factors, int32_t row)
{
    return row_times(factors, row, sizeof(float));
}

Fold sds_product_sums(const Factors *factors)
{
    const SDSType type = factors->product->on->value_type;
    gather_ghosts(factors->product, factors->x, real_bytes(type));
    return sds_product_fold(factors->product,
                            type == SDS_FLOAT32 ? terms_of_floats : terms_of_doubles, factors);
}

typedef struct {
    Fold sums;
    void *y;
    double alpha;
} Update;

static double add_range(const void *arguments, RowRange range)
{
    const Update job = *(const Update *)arguments;
    const Executor *on = job.sums.product->on;
    for (int32_t row = range.first; row < range.end; row++) {
        const RowSum sum = folded(&job.sums, row);
        set_value(on, job.y, row, value_at(on, job.y, row) + job.alpha * row_total(&sum));
    }
    return 0;
}

void sds_product_add(const Product *product, const MatrixView *a, void *y, int32_t count,
                     double alpha, void *x)
{
    const Factors factors = {product, a, x, ROUNDED_TERMS, 0};
    sds_run_ranges(product->on, count, product->rows.entry_count, add_range,
                   &(Update){sds_product_sums(&factors), y, alpha});
}
