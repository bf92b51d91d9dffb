#include "mpi/spread.h"

#include <math.h>
#include <string.h>

static int32_t draw_owner(Dealing dealing, int32_t ranks, Random *random)
{
    return dealing == LOPSIDED && ranks > 1 ? 2 * random_below(random, ranks / 2) + 1
                                            : random_below(random, ranks);
}

static int32_t draw_giver(Dealing dealing, int32_t ranks, Random *random)
{
    const int32_t giver = random_below(random, ranks);
    return dealing == LOPSIDED && giver % 3 == 2 ? 0 : giver;
}

static void deal_rows(Spread *spread, Dealing dealing, Random *random)
{
    const int32_t n = spread->fixture.matrix->n, ranks = size_of(spread->comm);
    int32_t *order = TEST_ARRAY(int32_t, n);
    random_permutation(random, n, order);
    spread->owner = TEST_ARRAY(int32_t, n);
    spread->rows = TEST_ARRAY(int32_t, n);
    for (int32_t k = 0; k < n; k++) {
        const int32_t row = dealing == IN_TURN ? k : order[k];
        spread->owner[row] =
            dealing == IN_TURN ? k * ranks / n : draw_owner(dealing, ranks, random);
        if (spread->owner[row] == rank_in(spread->comm))
            spread->rows[spread->owned_count++] = row;
    }
}

static int32_t line_of(Entry entry, const Layout *layout)
{
    return layout->format == SDS_CSC ? entry.column : entry.row;
}

static void deal_entry(Spread *spread, Entry entry, const Layout *layout, Random *random)
{
    const bool is_free = !layout->is_compressed && layout->dealing != IN_TURN;
    const int32_t pieces = layout->dealing != IN_TURN && random_below(random, 4) == 0 ? 2 : 1;
    entry.share /= pieces;
    for (int32_t piece = 0; piece < pieces; piece++) {
        const int32_t giver = is_free ? draw_giver(layout->dealing, size_of(spread->comm), random)
                                      : spread->owner[line_of(entry, layout)];
        if (giver == rank_in(spread->comm))
            spread->entries[spread->described.nnz++] = entry;
    }
}

/* The triangle that a view does not read holds NaN. */
static void deal_entries(Spread *spread, const Layout *layout, Random *random)
{
    const TestMatrix *matrix = spread->fixture.matrix;
    const bool reads_upper = layout->view == SDS_UPPER || layout->view == SDS_UPPER_PART;
    const bool has_both = layout->view != SDS_LOWER && layout->view != SDS_UPPER;
    spread->entries = TEST_ARRAY(Entry, 4 * (int64_t)matrix->nnz);
    for (int32_t k = 0; k < matrix->nnz; k++) {
        const int32_t i = reads_upper ? matrix->columns[k] : matrix->rows[k];
        const int32_t j = reads_upper ? matrix->rows[k] : matrix->columns[k];
        deal_entry(spread, (Entry){i, j, k, 1}, layout, random);
        if (has_both && i != j)
            deal_entry(spread, (Entry){j, i, k, NAN}, layout, random);
    }
}

/* Sorts the entries by owned row, and returns the offsets. */
static int32_t *compress(Spread *spread, const Layout *layout)
{
    int32_t *offsets = TEST_ARRAY(int32_t, spread->owned_count + 1), placed = 0;
    Entry *sorted = TEST_ARRAY(Entry, spread->described.nnz);
    for (int32_t i = 0; i < spread->owned_count; i++) {
        for (int64_t k = 0; k < spread->described.nnz; k++)
            if (line_of(spread->entries[k], layout) == spread->rows[i])
                sorted[placed++] = spread->entries[k];
        offsets[i + 1] = placed;
    }
    spread->entries = sorted;
    return offsets;
}

static void *as_indices(const int32_t *numbers, int64_t count, const Layout *layout)
{
    void *indices = TEST_ARRAY(int64_t, count);
    for (int64_t k = 0; k < count; k++)
        if (layout->index_type == SDS_INT64)
            ((int64_t *)indices)[k] = numbers[k] + layout->base;
        else
            ((int32_t *)indices)[k] = numbers[k] + layout->base;
    return indices;
}

static void describe(Spread *spread, const Layout *layout)
{
    const int64_t nnz = spread->described.nnz;
    const void *offsets = layout->is_compressed ? as_indices(compress(spread, layout),
                                                             spread->owned_count + 1, layout)
                                                : NULL;
    int32_t *rows = TEST_ARRAY(int32_t, nnz), *columns = TEST_ARRAY(int32_t, nnz);
    for (int64_t k = 0; k < nnz; k++)
        rows[k] = spread->entries[k].row, columns[k] = spread->entries[k].column;
    spread->fixture.values = buffer_create(SDS_HOST, layout->setup.value_type, NULL, nnz);
    spread->described = (SDSMatrix){
        .size = sizeof(SDSMatrix),
        .n = spread->fixture.matrix->n,
        .nnz = nnz,
        .rows = layout->format == SDS_CSR ? offsets : as_indices(rows, nnz, layout),
        .columns = layout->format == SDS_CSC ? offsets : as_indices(columns, nnz, layout),
        .values = spread->fixture.values.data,
        .format = layout->format,
        .view = layout->view,
        .index_type = layout->index_type,
        .value_type = layout->setup.value_type,
        .base = layout->base,
    };
    if (layout->dealing != IN_TURN && spread->owned_count > 0)
        spread->owned_rows = as_indices(spread->rows, spread->owned_count, layout);
}

Spread spread_deal(TestMatrix *matrix, Layout layout, Random *random)
{
    Setup *setup = &layout.setup;
    setup->backend = setup->backend ? setup->backend : SDS_BACKEND_CPU;
    setup->value_type = setup->value_type ? setup->value_type : SDS_FLOAT64;
    setup->label = setup->label ? setup->label : "the solver";
    layout.format = layout.is_compressed ? layout.format : SDS_TRIPLETS;
    layout.index_type = layout.index_type ? layout.index_type : SDS_INT32;

    Spread spread = {.fixture = {.matrix = matrix, .setup = *setup},
                     .comm = layout.comm ? layout.comm : MPI_COMM_WORLD};
    deal_rows(&spread, layout.dealing, random);
    deal_entries(&spread, &layout, random);
    describe(&spread, &layout);
    spread_write_values(&spread);
    return spread;
}

SDSStatus spread_try_create(Spread *spread)
{
    const Setup *setup = &spread->fixture.setup;
    return sds_mpi_create(spread->comm, &spread->described, spread->owned_rows, spread->owned_count,
                          setup->structure, setup->backend, setup->tuning, &spread->fixture.solver);
}

Spread spread_create(TestMatrix *matrix, Layout layout, Random *random)
{
    Spread spread = spread_deal(matrix, layout, random);
    ASSERT_OK(spread_try_create(&spread));
    if (layout.setup.ordering)
        ASSERT_OK(sds_set_param(spread.fixture.solver, "reordering_alg", SDS_TEXT,
                                layout.setup.ordering, 0));
    return spread;
}

Spread spread_analyze(TestMatrix *matrix, Layout layout, Random *random)
{
    const Spread spread = spread_create(matrix, layout, random);
    ASSERT_OK(sds_analyze(spread.fixture.solver));
    return spread;
}

void spread_destroy(Spread *spread)
{
    sds_destroy(spread->fixture.solver);
    spread->fixture.solver = NULL;
}

void spread_write_values(const Spread *spread)
{
    const Buffer *buffer = &spread->fixture.values;
    double *values = TEST_ARRAY(double, buffer->count);
    for (int64_t k = 0; k < buffer->count; k++) {
        const Entry entry = spread->entries[k];
        values[k] = entry.share * spread->fixture.matrix->values[entry.source];
    }
    buffer_write(buffer, values);
}

void spread_factorize(const Spread *spread)
{
    spread_write_values(spread);
    ASSERT_OK(sds_refactorize(spread->fixture.solver));
}

Columns spread_columns(const Spread *spread, const double *whole, int64_t count, int64_t gap)
{
    const int64_t n = spread->fixture.matrix->n, stride = spread->owned_count + gap;
    double *values = TEST_ARRAY(double, (count * stride));
    for (int64_t j = 0; j < count; j++)
        for (int64_t i = 0; i < stride; i++)
            values[j * stride + i] =
                whole && i < spread->owned_count ? whole[j * n + spread->rows[i]] : NAN;
    const Buffer buffer =
        buffer_create(SDS_HOST, spread->fixture.setup.value_type, values, count * stride);
    return (Columns){buffer, spread->owned_count > 0 ? buffer.data : NULL, count, stride};
}

double *spread_gather(const Spread *spread, const Columns *columns)
{
    const int64_t n = spread->fixture.matrix->n;
    const double *values = buffer_read(&columns->buffer);
    double *whole = TEST_ARRAY(double, (columns->count * n));
    for (int64_t j = 0; j < columns->count; j++)
        for (int64_t i = 0; i < columns->stride; i++)
            if (i < spread->owned_count)
                whole[j * n + spread->rows[i]] = values[j * columns->stride + i];
            else if (!isnan(values[j * columns->stride + i]))
                cr_assert_fail("the gap between two columns was written");
    MPI_Allreduce(MPI_IN_PLACE, whole, (int)(columns->count * n), MPI_UINT64_T, MPI_BOR,
                  spread->comm);
    return whole;
}

double *spread_solve(const Spread *spread, const double *b, int64_t count)
{
    const Columns input = spread_columns(spread, b, count, 0);
    const Columns output = spread_columns(spread, NULL, count, 0);
    ASSERT_OK(sds_solve(spread->fixture.solver, output.data, input.data, count, 0, 0));
    return spread_gather(spread, &output);
}

double *spread_pivots(const Spread *spread)
{
    const Columns pivots = spread_columns(spread, NULL, 1, 0);
    ASSERT_OK(sds_get_param(spread->fixture.solver, "diag", pivots.buffer.type, pivots.buffer.data,
                            spread->owned_count));
    return spread_gather(spread, &pivots);
}

void spread_set_signs(const Spread *spread)
{
    int32_t *signs = TEST_ARRAY(int32_t, spread->owned_count);
    for (int32_t i = 0; i < spread->owned_count; i++)
        signs[i] = spread->fixture.matrix->signs[spread->rows[i]];
    ASSERT_OK(
        sds_set_param(spread->fixture.solver, "pivot_sign", SDS_INT32, signs, spread->owned_count));
}

static void assert_close(const Spread *spread, const char *what, const double *got,
                         const double *wanted, int64_t count)
{
    const Setup *setup = &spread->fixture.setup;
    const double difference = relative_difference(got, wanted, count);
    cr_assert_leq(difference, tolerance_of(setup->value_type),
                  "%s: %s differs from the reference by %g", setup->label, what, difference);
}

static Reference reference_in_order(const Spread *spread)
{
    const Fixture *fixture = &spread->fixture;
    int32_t *order = fixture_order(fixture);
    for (int32_t k = 0; k < fixture->matrix->n; k++)
        order[k] -= spread->described.base;
    return reference_factor(fixture->matrix, fixture->setup.structure, order);
}

Reference spread_check(const Spread *spread, Random *random)
{
    const Fixture *fixture = &spread->fixture;
    const int32_t n = fixture->matrix->n;
    const Reference reference = reference_in_order(spread);
    int64_t info = -1;
    SDSInertia inertia = {.size = sizeof inertia};
    ASSERT_OK(sds_get_info(fixture->solver, &info));
    ASSERT_OK(sds_get_inertia(fixture->solver, &inertia));
    cr_assert_eq(info, reference.info, "%s: info is %d, not %d", fixture->setup.label, (int)info,
                 (int)reference.info);
    cr_assert(memcmp(&inertia, &reference.inertia, sizeof inertia) == 0,
              "%s: the inertia is (%d, %d, %d), not (%d, %d, %d)", fixture->setup.label,
              (int)inertia.positive, (int)inertia.negative, (int)inertia.zero,
              (int)reference.inertia.positive, (int)reference.inertia.negative,
              (int)reference.inertia.zero);
    assert_close(spread, "D", spread_pivots(spread), reference.pivots, n);
    if (info != 0)
        return reference;

    const double *b = random_values(n, random);
    assert_close(spread, "x", spread_solve(spread, b, 1), reference_solve(&reference, b), n);
    double log_det = 0;
    for (int32_t i = 0; i < n; i++)
        log_det += log(fabs(reference.pivots[i]));
    cr_assert_leq(fabs(get_real(fixture->solver, "log_det") - log_det),
                  n * tolerance_of(fixture->setup.value_type), "%s: log_det is wrong",
                  fixture->setup.label);
    return reference;
}

void spread_check_known(const Spread *spread, const Known *known)
{
    SDSSolver *solver = spread->fixture.solver;
    if (known->has_trap)
        spring_traps(solver);
    spread_factorize(spread);
    if (known->has_trap)
        set_real(solver, "pivot_epsilon", 0);
    assert_known_inertia(&spread->fixture, known);
    if (known->inertia.zero > 0) {
        const Columns columns = spread_columns(spread, known->outside, 1, 0);
        ASSERT_ALL_FAIL(sds_solve(solver, columns.data, columns.data, 1, 0, 0), SDS_ERROR_SINGULAR,
                        "");
        const double *x = spread_gather(spread, &columns);
        for (int32_t i = 0; i < known->matrix.n; i++)
            if (!isnan(x[i]))
                cr_assert_fail("x[%d] is %g, not NaN", i, x[i]);
    }
    assert_known_solution(&spread->fixture, known, spread_solve(spread, known->b, 1));
}

void assert_solves(const Spread *spread, const double *x, const double *b, int64_t count)
{
    const Fixture *fixture = &spread->fixture;
    const int64_t n = fixture->matrix->n;
    for (int64_t j = 0; j < count; j++) {
        const double error = matrix_backward_error(fixture->matrix, x + j * n, b + j * n);
        cr_assert_leq(error, 8 * tolerance_of(fixture->setup.value_type),
                      "%s: column %d has a backward error of %g", fixture->setup.label, (int)j,
                      error);
    }
}

double get_real(SDSSolver *solver, const char *name)
{
    double value = NAN;
    ASSERT_OK(sds_get_param(solver, name, SDS_FLOAT64, &value, 1));
    return value;
}

void set_real(SDSSolver *solver, const char *name, double value)
{
    ASSERT_OK(sds_set_param(solver, name, SDS_FLOAT64, &value, 1));
}
