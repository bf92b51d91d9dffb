#include "problem.h"

static void add_entry(Problem *problem, int32_t i, int32_t j)
{
    SDSMatrix *matrix = &problem->matrix;
    const Entry lower = {i > j ? i : j, i > j ? j : i}, upper = {lower.column, lower.row};
    if (matrix->nnz + 2 > MOST_ENTRIES)
        return;
    problem->entries[matrix->nnz++] = matrix->view == SDS_UPPER ? upper : lower;
    if (matrix->view == SDS_FULL && i != j)
        problem->entries[matrix->nnz++] = upper;
}

static void add_clique(Problem *problem, Choices *choices)
{
    const int32_t n = (int32_t)problem->matrix.n, first = choose(choices, n);
    const int32_t stride = 1 + choose(choices, 4), size = choose(choices, n);
    for (int32_t i = 0; i < size; i++)
        for (int32_t j = 0; j < i; j++)
            add_entry(problem, (first + i * stride) % n, (first + j * stride) % n);
}

/* The diagonal, a band with scattered entries, and cliques. Some entries come twice. */
static void choose_pattern(Problem *problem, Choices *choices)
{
    const int32_t n = (int32_t)problem->matrix.n;
    const int32_t absent = rarely(choices) ? choose(choices, n) : -1;
    for (int32_t i = 0; i < n; i++)
        if (i != absent)
            add_entry(problem, i, i);
    const int32_t band = 1 + choose(choices, n);
    for (int32_t left = 2 * choose(choices, 256); left > 0; left--) {
        const int32_t i = random_below(&problem->random, n);
        add_entry(problem, i, (i + 1 + random_below(&problem->random, band)) % n);
    }
    for (int32_t left = choose(choices, 4); left > 0; left--)
        add_clique(problem, choices);
}

static int by_row(const void *a, const void *b)
{
    return ((const Entry *)a)->row - ((const Entry *)b)->row;
}

static int by_column(const void *a, const void *b)
{
    return ((const Entry *)a)->column - ((const Entry *)b)->column;
}

void problem_choose(Problem *problem, SDSBackend backend, Choices *choices)
{
    const int32_t memories = backend == SDS_BACKEND_CUDA ? 2 : 1;
    SDSMatrix *matrix = &problem->matrix;
    *matrix = (SDSMatrix){.size = sizeof *matrix, .n = choose(choices, MOST_ORDER + 1)};
    matrix->format = (SDSFormat)choose(choices, 3);
    matrix->view = (SDSView)choose(choices, 3);
    matrix->index_type = choose(choices, 2) ? SDS_INT64 : SDS_INT32;
    matrix->value_type = choose(choices, 2) ? SDS_FLOAT32 : SDS_FLOAT64;
    matrix->base = choose(choices, 2);
    matrix->index_memory = (SDSMemory)choose(choices, memories);
    matrix->value_memory = (SDSMemory)choose(choices, memories);
    problem->structure = (SDSStructure)choose(choices, 3);
    problem->random.state = (uint64_t)choose(choices, 256);
    if (matrix->n > 0)
        choose_pattern(problem, choices);
    if (matrix->format != SDS_TRIPLETS)
        qsort(problem->entries, (size_t)matrix->nnz, sizeof(Entry),
              matrix->format == SDS_CSR ? by_row : by_column);
    problem->values = array_create(matrix->value_type, matrix->value_memory, matrix->nnz);
}

/* One of the two index arrays, as offsets or as indices. With `damaged`, one is out of range. */
static Array write_indices(const Problem *problem, bool of_rows, bool damaged, Choices *choices)
{
    const SDSMatrix *matrix = &problem->matrix;
    const bool offsets = matrix->format == (of_rows ? SDS_CSR : SDS_CSC);
    const int32_t n = (int32_t)matrix->n, nnz = (int32_t)matrix->nnz, count = offsets ? n + 1 : nnz;
    const Array array = array_create(matrix->index_type, matrix->index_memory, count);
    int32_t next = 0;
    for (int32_t k = 0; k < nnz; k++) {
        const int32_t index = of_rows ? problem->entries[k].row : problem->entries[k].column;
        if (!offsets)
            array_set(array, k, index + matrix->base);
        while (offsets && next <= index)
            array_set(array, next++, k + matrix->base);
    }
    while (offsets && next <= n)
        array_set(array, next++, nnz + matrix->base);

    if (damaged) {
        const double wrong[] = {matrix->base - 1, (offsets ? nnz + 1 : n) + matrix->base, INT32_MAX,
                                0x1p32, NAN};
        const int32_t place = choose(choices, 256) % count;
        array_set(array, place, wrong[choose(choices, COUNT_OF(wrong))]);
    }
    return array;
}

SDSSolver *problem_create_solver(const Problem *problem, SDSBackend backend, Choices *choices)
{
    enum { NO_FAULT, BAD_ROW, BAD_COLUMN, FAULTS };
    const int32_t fault =
        rarely(choices) && problem->matrix.nnz > 0 ? choose(choices, FAULTS) : NO_FAULT;
    const Array rows = write_indices(problem, true, fault == BAD_ROW, choices);
    const Array columns = write_indices(problem, false, fault == BAD_COLUMN, choices);
    SDSMatrix matrix = problem->matrix;
    matrix.rows = rows.data;
    matrix.columns = columns.data;
    matrix.values = problem->values.data;

    const SDSTuning tuning = {.size = offsetof(SDSTuning, nd_nseps),
                              .threads = 1 + choose(choices, 3)};
    SDSSolver *solver = NULL;
    const SDSStatus status = sds_create(&matrix, problem->structure, backend, &tuning, &solver);
    REQUIRE(status == (fault == NO_FAULT ? SDS_OK : SDS_ERROR_ARGUMENT));
    array_destroy(rows);
    array_destroy(columns);
    return solver;
}

static bool is_read(const Problem *problem, Entry entry)
{
    return problem->matrix.view != SDS_FULL || entry.row >= entry.column;
}

void problem_fill(Problem *problem, Choices *choices)
{
    const int32_t nnz = (int32_t)problem->matrix.nnz;
    double diagonal[MOST_ORDER] = {0};
    for (int32_t k = 0; k < nnz; k++) {
        diagonal[problem->entries[k].row] += 2;
        diagonal[problem->entries[k].column] += 2;
    }
    for (int32_t i = 0; i < problem->matrix.n; i++)
        if (problem->structure != SDS_SPD && random_below(&problem->random, 2))
            diagonal[i] = -diagonal[i];

    for (int32_t k = 0; k < nnz; k++) {
        const Entry entry = problem->entries[k];
        const double value = entry.row == entry.column ? diagonal[entry.row]
                                                       : random_between(&problem->random, -1, 1);
        array_set(problem->values, k, is_read(problem, entry) ? value : NAN);
    }
    while (nnz > 0 && rarely(choices))
        array_set(problem->values, random_below(&problem->random, nnz), choose_number(choices));
}

void problem_to_dense(const Problem *problem, Dense *dense)
{
    dense->n = (int32_t)problem->matrix.n;
    for (int32_t i = 0; i < dense->n; i++)
        for (int32_t j = 0; j < dense->n; j++)
            dense->at[i][j] = 0;
    for (int32_t k = 0; k < problem->matrix.nnz; k++) {
        const Entry entry = problem->entries[k];
        if (is_read(problem, entry))
            dense->at[entry.column][entry.row] = dense->at[entry.row][entry.column] +=
                array_get(problem->values, k);
    }
}
