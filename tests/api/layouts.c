/* Every way of storing a matrix and its vectors gives the same answer. */
#include "api/common.h"

typedef struct {
    int32_t row, column;
    double value;
} Entry;

/* The entries of a view, shuffled, with every third one stored as two halves. */
static Entry *entries_of(const TestMatrix *matrix, SDSView view, Random *random, int32_t *count)
{
    Entry *entries = TEST_ARRAY(Entry, 4 * (int64_t)matrix->nnz);
    int32_t *order = TEST_ARRAY(int32_t, matrix->nnz);
    random_permutation(random, matrix->nnz, order);
    *count = 0;
    for (int32_t place = 0; place < 2 * matrix->nnz; place++) {
        const int32_t k = order[place % matrix->nnz], i = matrix->rows[k], j = matrix->columns[k];
        const bool halved = k % 3 == 0;
        if (place >= matrix->nnz && !halved)
            continue;
        const double value = matrix->values[k] / (halved ? 2 : 1);
        const bool upper = view == SDS_UPPER || view == SDS_UPPER_PART;
        const int32_t partner = view == SDS_FULL ? j : random_below(random, matrix->n);
        entries[(*count)++] = upper ? (Entry){j, i, value} : (Entry){i, j, value};
        if (view >= SDS_FULL && partner < i) /* never read */
            entries[(*count)++] = upper ? (Entry){i, partner, NAN} : (Entry){partner, i, NAN};
    }
    return entries;
}

/* Sorts the entries by row or by column, and returns the offsets. */
static int64_t *compress(Entry **entries, int32_t count, int32_t n, bool by_rows)
{
    int64_t *offsets = TEST_ARRAY(int64_t, n + 1);
    Entry *sorted = TEST_ARRAY(Entry, count);
    for (int32_t line = 0; line < n; line++) {
        offsets[line + 1] = offsets[line];
        for (int32_t k = 0; k < count; k++)
            if ((by_rows ? (*entries)[k].row : (*entries)[k].column) == line)
                sorted[offsets[line + 1]++] = (*entries)[k];
    }
    *entries = sorted;
    return offsets;
}

static void *index_array(const SDSMatrix *layout, const int64_t *indices, int64_t count)
{
    const size_t bytes = layout->index_type == SDS_INT32 ? sizeof(int32_t) : sizeof(int64_t);
    void *host = test_array(count, bytes);
    for (int64_t k = 0; k < count; k++)
        if (layout->index_type == SDS_INT32)
            ((int32_t *)host)[k] = (int32_t)indices[k] + layout->base;
        else
            ((int64_t *)host)[k] = indices[k] + layout->base;
    if (layout->index_memory == SDS_HOST)
        return host;
    void *device = device_allocate((size_t)count * bytes);
    device_copy(device, host, (size_t)count * bytes);
    return device;
}

/* Stores the matrix as the enumerations in `layout` say. */
static Fixture store(TestMatrix *matrix, SDSMatrix layout, SDSBackend backend, Random *random)
{
    int32_t count = 0;
    Entry *entries = entries_of(matrix, layout.view, random, &count);
    const int64_t *offsets = layout.format == SDS_TRIPLETS
                                 ? NULL
                                 : compress(&entries, count, matrix->n, layout.format == SDS_CSR);
    int64_t *rows = TEST_ARRAY(int64_t, count), *columns = TEST_ARRAY(int64_t, count);
    double *values = TEST_ARRAY(double, count);
    for (int32_t k = 0; k < count; k++) {
        rows[k] = entries[k].row;
        columns[k] = entries[k].column;
        values[k] = entries[k].value;
    }
    void *row_array = layout.format == SDS_CSR ? index_array(&layout, offsets, matrix->n + 1)
                                               : index_array(&layout, rows, count);
    void *column_array = layout.format == SDS_CSC ? index_array(&layout, offsets, matrix->n + 1)
                                                  : index_array(&layout, columns, count);
    Fixture fixture = {.matrix = matrix,
                       .setup = {backend, SDS_SYMMETRIC, layout.value_type, .label = "a layout"},
                       .values =
                           buffer_create(layout.value_memory, layout.value_type, values, count)};
    layout.size = sizeof layout;
    layout.n = matrix->n;
    layout.nnz = count;
    layout.rows = row_array;
    layout.columns = column_array;
    layout.values = fixture.values.data;
    ASSERT_OK(sds_create(&layout, SDS_SYMMETRIC, backend, NULL, &fixture.solver));
    if (layout.index_memory == SDS_DEVICE) { /* The pattern is copied. */
        device_free(row_array);
        device_free(column_array);
    }
    return fixture;
}

/* Takes the next choice, of `count`, from the digits of a case's number. */
static int32_t choose(int32_t *number, int32_t count)
{
    const int32_t choice = *number % count;
    *number /= count;
    return choice;
}

BACKEND_TEST(layouts, every_format_view_base_and_type)
{
    Random random = {1};
    TestMatrix matrix = matrix_random(12, 2, &random);
    matrix_fill(&matrix, SDS_SYMMETRIC, &random);
    const int32_t memories = backend == SDS_BACKEND_CUDA ? 2 : 1;
    for (int32_t number = 0; number < 3 * 5 * 2 * 2 * 2; number++) {
        int32_t digits = number;
        SDSMatrix layout = {0};
        layout.format = (SDSFormat)choose(&digits, 3);
        layout.view = (SDSView)choose(&digits, 5);
        layout.base = choose(&digits, 2);
        layout.index_type = choose(&digits, 2) ? SDS_INT64 : SDS_INT32;
        layout.value_type = choose(&digits, 2) ? SDS_FLOAT32 : SDS_FLOAT64;
        layout.index_memory = (SDSMemory)random_below(&random, memories);
        layout.value_memory = (SDSMemory)random_below(&random, memories);

        Fixture fixture = store(&matrix, layout, backend, &random);
        set_integer(fixture.solver, "scaling", random_below(&random, 2));
        set_integer(fixture.solver, "ir_n_steps", random_below(&random, 2));
        ASSERT_OK(sds_analyze(fixture.solver));
        ASSERT_OK(sds_factorize(fixture.solver));
        ASSERT_OK(sds_refactorize(fixture.solver)); /* Duplicates must not add up twice. */
        cr_assert_leq(solve_error(&fixture, &matrix, &random), tolerance_of(layout.value_type),
                      "layout %d", number);
        fixture_destroy(&fixture);
    }
}

enum { COLUMNS = 9, PADDING = 3 };

/* More columns than are staged at once, with padding that must stay as it is. */
static void check_columns(const Fixture *fixture, bool in_place, Random *random)
{
    const int64_t n = fixture->matrix->n, ldb = n + PADDING, ldx = in_place ? ldb : n + 1;
    const double *b = random_values(COLUMNS * ldb, random);
    Buffer input = buffer_create(fixture->values.memory, SDS_FLOAT64, b, COLUMNS * ldb);
    Buffer output = buffer_create(fixture->values.memory, SDS_FLOAT64, b, COLUMNS * ldx);
    const Buffer *solution = in_place ? &input : &output;
    ASSERT_OK(sds_solve(fixture->solver, solution->data, input.data, COLUMNS, ldx, ldb));
    const double *x = buffer_read(solution);
    for (int64_t k = 0; k < COLUMNS; k++) {
        cr_assert_leq(matrix_backward_error(fixture->matrix, x + k * ldx, b + k * ldb), 1e-14);
        cr_assert_eq(x[k * ldx + n], b[k * ldx + n]);
    }
    if (!in_place)
        cr_assert_eq(relative_difference(buffer_read(&input), b, input.count), 0);
    buffer_destroy(&input);
    buffer_destroy(&output);
}

BACKEND_TEST(layouts, many_columns_with_leading_dimensions)
{
    Random random = {2};
    TestMatrix matrix = filled_grid(5, SDS_SYMMETRIC, &random);
    for (SDSMemory memory = SDS_HOST; memory <= memory_of(backend); memory++) {
        const SDSMatrix layout = {
            .index_type = SDS_INT32, .value_type = SDS_FLOAT64, .value_memory = memory};
        Fixture fixture = store(&matrix, layout, backend, &random);
        ASSERT_OK(sds_analyze(fixture.solver));
        ASSERT_OK(sds_factorize(fixture.solver));
        for (int32_t mode = 0; mode < 6; mode++) {
            set_integer(fixture.solver, "ir_n_steps", mode >= 2);
            set_real(fixture.solver, "ir_tol", mode >= 4 ? 1e-15 : 0);
            check_columns(&fixture, mode % 2, &random);
        }
        fixture_destroy(&fixture);
    }
}

BACKEND_TEST(layouts, columns_of_x_and_b_may_interleave)
{
    Random random = {3};
    TestMatrix matrix = filled_grid(3, SDS_SPD, &random);
    const int64_t n = matrix.n;
    SDSSolver *solver = host_solver(&matrix, SDS_SPD, backend);
    ASSERT_OK(sds_analyze(solver));
    ASSERT_OK(sds_factorize(solver));
    double *both = random_values(4 * n, &random);
    ASSERT_OK(sds_solve(solver, both + n, both, 2, 2 * n, 2 * n));
    cr_assert_leq(matrix_backward_error(&matrix, both + 3 * n, both + 2 * n), 1e-14);
    sds_destroy(solver);
}

/* Each struct lies in a block of exactly its stated size, where a sanitizer sees any excess. */
static void *truncated(const void *full, size_t size)
{
    void *shorter = memcpy(test_array(1, size), full, size);
    return memcpy(shorter, &size, sizeof size);
}

BACKEND_TEST(layouts, structs_of_other_sizes)
{
    Random random = {4};
    TestMatrix matrix = filled_grid(3, SDS_SPD, &random);
    const SDSMatrix described = matrix_describe(&matrix);
    const SDSTuning tuning = {.threads = 3};
    SDSSolver *solver = NULL;
    ASSERT_OK(sds_create(truncated(&described, offsetof(SDSMatrix, base)), SDS_SPD, backend,
                         truncated(&tuning, offsetof(SDSTuning, nd_nseps)), &solver));
    cr_assert_eq(get_integer(solver, "threads"), 3);
    ASSERT_OK(sds_analyze(solver));
    ASSERT_OK(sds_factorize(solver));

    double *b = random_values(matrix.n, &random), *x = TEST_ARRAY(double, matrix.n);
    const SDSVectors vectors = {.x = x, .b = b, .count = 1};
    ASSERT_OK(sds_execute(solver, SDS_PHASE_SOLVE, truncated(&vectors, offsetof(SDSVectors, ldx))));
    cr_assert_leq(matrix_backward_error(&matrix, x, b), 1e-14);

    SDSInertia older = {offsetof(SDSInertia, zero), -7, -7, -7};
    ASSERT_OK(sds_get_inertia(solver, &older));
    cr_assert(older.positive == matrix.n && older.negative == 0 && older.zero == -7);
    struct {
        SDSInertia known;
        int64_t unknown;
    } newer = {{.size = sizeof newer}, -7};
    ASSERT_OK(sds_get_inertia(solver, &newer.known));
    cr_assert(newer.known.size == sizeof newer && newer.known.positive == matrix.n);
    cr_assert_eq(newer.unknown, -7);
    sds_destroy(solver);

    SDSTuning defaults = {.size = offsetof(SDSTuning, nd_nseps), .nd_nseps = -7};
    ASSERT_OK(sds_default_tuning(backend, &defaults));
    cr_assert(defaults.threads >= 1 && defaults.nd_nseps == -7);
}
