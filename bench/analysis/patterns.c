#include "patterns.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char pattern_names[] =
    "  FILE             a matrix file\n"
    "  chain:N          the KKT matrix of optimal control, of order N\n"
    "  mesh:N           the five-point stencil on a square of N points\n"
    "  diag:N           a diagonal\n"
    "  factor:N:K       a diagonal and K full rows\n"
    "  rows:N:K         a path and K rows that are 1% full\n"
    "  scenarios:S:M:K  S paths of M vertices, each tied to all of K shared ones\n"
    "  lsq:N:K:E        N residuals that each touch E of K parameters\n"
    "  transport:A:B    the flows between A sources and B sinks\n";

enum { MOST_SIZES = 3, MOST_SIZE = 100000000, MOST_ENTRIES = 1 << 30 };

/* A matrix that is being made, column by column. */
typedef struct {
    int64_t size[MOST_SIZES];
    unsigned short seed[3];
    SparseMatrix *matrix;
    int64_t capacity;
} Maker;

static void *grow(void *array, int64_t count, size_t element_bytes)
{
    array = count <= MOST_ENTRIES ? realloc(array, ((size_t)count + 1) * element_bytes) : NULL;
    if (!array) {
        fputs("the pattern is too large\n", stderr);
        exit(EXIT_FAILURE);
    }
    return array;
}

/* Rows must ascend. Those past the matrix are dropped. */
static void add_row(Maker *maker, int64_t row)
{
    SparseMatrix *matrix = maker->matrix;
    if (matrix->nnz == maker->capacity) {
        maker->capacity = 2 * maker->capacity + 1;
        matrix->rows = grow(matrix->rows, maker->capacity, sizeof(int32_t));
    }
    if (row < matrix->n)
        matrix->rows[matrix->nnz++] = (int32_t)row;
}

/* Each stage has multipliers, states and controls. */
static void chain(Maker *maker, int64_t column)
{
    enum { STATES = 8, CONTROLS = 3, STAGE = 2 * STATES + CONTROLS };
    if (column % STAGE < STATES)
        add_row(maker, column + STATES);
    for (int32_t i = 0; column % STAGE >= STATES && i < STATES; i++)
        add_row(maker, (column / STAGE + 1) * STAGE + i);
}

static void mesh(Maker *maker, int64_t column)
{
    const int64_t side = (int64_t)sqrt((double)maker->size[0]);
    if ((column + 1) % side != 0)
        add_row(maker, column + 1);
    add_row(maker, column + side);
}

static void factor(Maker *maker, int64_t column)
{
    (void)column;
    for (int64_t k = 0; k < maker->size[1]; k++)
        add_row(maker, maker->size[0] + k);
}

static void rows(Maker *maker, int64_t column)
{
    if (column + 1 < maker->size[0])
        add_row(maker, column + 1);
    for (int64_t k = 0; k < maker->size[1]; k++)
        if (erand48(maker->seed) < 0.01)
            add_row(maker, maker->size[0] + k);
}

static void scenarios(Maker *maker, int64_t column)
{
    const int64_t length = maker->size[1], shared = maker->size[2], place = column % length;
    if (place + 1 < length)
        add_row(maker, column + 1);
    for (int64_t k = (place * shared + length - 1) / length; k * length / shared == place; k++)
        add_row(maker, maker->size[0] * length + k);
}

static void lsq(Maker *maker, int64_t column)
{
    (void)column;
    const int64_t group = maker->size[1] / maker->size[2];
    for (int64_t k = 0; group > 0 && k < maker->size[2]; k++)
        add_row(maker, maker->size[0] + k * group + nrand48(maker->seed) % group);
}

static void transport(Maker *maker, int64_t column)
{
    const int64_t sources = maker->size[0], sinks = maker->size[1];
    add_row(maker, sources * sinks + column / sinks);
    add_row(maker, sources * sinks + sources + column % sinks);
}

/* The first columns, as many as the product of `body` sizes, have entries below the diagonal. They
 * are followed by as many as the sum of the sizes from first_tail up to end_tail. */
typedef struct {
    const char *name;
    void (*add_rows)(Maker *maker, int64_t column); /* NULL for none */
    int32_t sizes, body, first_tail, end_tail;
} Kind;

static const Kind kinds[] = {
    {"chain", chain, 1, 1, 0, 0}, {"mesh", mesh, 1, 1, 0, 0},
    {"diag", NULL, 1, 1, 0, 0},   {"factor", factor, 2, 1, 1, 2},
    {"rows", rows, 2, 1, 1, 2},   {"scenarios", scenarios, 3, 2, 2, 3},
    {"lsq", lsq, 3, 1, 1, 2},     {"transport", transport, 2, 2, 0, 2},
};

static bool make(const Kind *kind, const char *sizes, SparseMatrix *matrix)
{
    Maker maker = {.seed = {1, 2, 3}, .matrix = matrix};
    for (int32_t i = 0; i < kind->sizes; i++) {
        char *end = NULL;
        maker.size[i] = *sizes == ':' ? strtol(sizes + 1, &end, 10) : 0;
        if (maker.size[i] < 1 || maker.size[i] > MOST_SIZE)
            return false;
        sizes = end;
    }
    const int64_t body = maker.size[0] * (kind->body > 1 ? maker.size[1] : 1);
    int64_t n = body;
    for (int32_t i = kind->first_tail; i < kind->end_tail; i++)
        n += maker.size[i];
    if (*sizes != '\0' || n > MOST_SIZE)
        return false;
    *matrix = (SparseMatrix){.n = (int32_t)n, .starts = grow(NULL, n + 1, sizeof(int32_t))};
    matrix->starts[0] = 0;
    for (int64_t column = 0; column < n; column++) {
        add_row(&maker, column);
        if (column < body && kind->add_rows)
            kind->add_rows(&maker, column);
        matrix->starts[column + 1] = matrix->nnz;
    }
    return true;
}

static bool find_pattern(const char *name, SparseMatrix *matrix)
{
    const size_t length = strcspn(name, ":");
    for (const Kind *kind = kinds; kind < kinds + sizeof kinds / sizeof *kinds; kind++) {
        if (name[length] != ':' || strlen(kind->name) != length ||
            strncmp(name, kind->name, length) != 0)
            continue;
        const bool made = make(kind, name + length, matrix);
        if (!made)
            fprintf(stderr, "%s: %s takes %d positive sizes, for an order of at most %d\n", name,
                    kind->name, kind->sizes, MOST_SIZE);
        return made;
    }
    FileError error;
    const bool read = read_pattern(name, matrix, &error);
    if (!read)
        fprintf(stderr, "%s\n", error.message);
    return read;
}

bool load_pattern(const char *name, SparseMatrix *matrix)
{
    if (!find_pattern(name, matrix))
        return false;
    matrix->values = grow(matrix->values, matrix->nnz, sizeof(double));
    for (int32_t column = 0; column < matrix->n; column++)
        for (int32_t k = matrix->starts[column]; k < matrix->starts[column + 1]; k++)
            matrix->values[k] = matrix->rows[k] == column ? matrix->n : -1;
    return true;
}
