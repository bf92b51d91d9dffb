/* From a file's entries to a sorted lower triangle, or to dense vectors. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formats.h"
#include "symmetry.h"

/* A declared size may pass what the entries can fill by this much; more allocates nothing. */
enum { EMPTY_ALLOWANCE = 1 << 20 };

/* The sums of the entries given at one place of the lower triangle, and at its mirror image. */
typedef struct {
    int32_t row, column;
    double lower, upper;
    bool in_lower, in_upper;
} Place;

static int32_t lower_row(const Entry *entry)
{
    return entry->row > entry->column ? entry->row : entry->column;
}

static int32_t lower_column(const Entry *entry)
{
    return entry->row > entry->column ? entry->column : entry->row;
}

/* A stable counting sort of entry numbers. `from` is NULL for the file's order. */
static inline void sort_by(int32_t (*key)(const Entry *), const Entries *entries,
                           const int32_t *from, int32_t *to, int32_t *next)
{
    memset(next, 0, ((size_t)entries->rows + 1) * sizeof *next);
    for (int32_t k = 0; k < entries->count; k++)
        next[key(&entries->items[k]) + 1]++;
    for (int32_t i = 0; i < entries->rows; i++)
        next[i + 1] += next[i];
    for (int32_t k = 0; k < entries->count; k++) {
        const int32_t number = from ? from[k] : k;
        to[next[key(&entries->items[number])]++] = number;
    }
}

static bool in_order(const Entry *first, const Entry *second)
{
    return lower_column(first) < lower_column(second) ||
           (lower_column(first) == lower_column(second) && lower_row(first) <= lower_row(second));
}

/* By column, then by row. Most files come so. The matrix's arrays serve as scratch space. */
static void sort_entries(const Entries *entries, int32_t *order, const SparseMatrix *scratch)
{
    for (int32_t k = 0; k < entries->count; k++) {
        order[k] = k;
        if (k > 0 && !in_order(&entries->items[k - 1], &entries->items[k])) {
            sort_by(lower_row, entries, NULL, scratch->rows, scratch->starts);
            sort_by(lower_column, entries, scratch->rows, order, scratch->starts);
            return;
        }
    }
}

/* Adds up the entries at the place of order[*position], and moves *position past them. */
static Place gather_place(const Entries *entries, const int32_t *order, int32_t *position)
{
    const Entry *first = &entries->items[order[*position]];
    Place place = {.row = lower_row(first), .column = lower_column(first)};
    for (; *position < entries->count; ++*position) {
        const Entry *entry = &entries->items[order[*position]];
        if (lower_row(entry) != place.row || lower_column(entry) != place.column)
            break;
        if (entry->row >= entry->column) {
            place.lower += entry->value;
            place.in_lower = true;
        } else {
            place.upper += entry->value;
            place.in_upper = true;
        }
    }
    return place;
}

/* Whether all that is not zero off the diagonal is on one side of it; if so, names that side. */
static const char *only_triangle(const Entries *entries)
{
    bool below = false, above = false;
    for (int32_t k = 0; k < entries->count && !(below && above); k++) {
        const Entry *entry = &entries->items[k];
        below |= entry->row > entry->column && entry->value != 0;
        above |= entry->row < entry->column && entry->value != 0;
    }
    return below == above ? NULL : below ? "lower" : "upper";
}

static bool check_mismatches(const Entries *entries, bool mirrored, const Mismatch *mismatches,
                             int32_t count, FileError *error, SparseMatrix *matrix)
{
    const char *triangle = only_triangle(entries);
    char complaint[160] = "the matrix is not symmetric";
    if (mirrored)
        strcpy(complaint, "both triangles are given, and they differ");
    else if (triangle)
        snprintf(complaint, sizeof complaint,
                 "the matrix is not symmetric, since only the %s triangle is given (if that stands "
                 "for both, write symmetric in a Matrix Market banner)",
                 triangle);
    return reconcile(matrix, mismatches, count, complaint, error);
}

static bool fill_matrix(const Entries *entries, const int32_t *order, FileError *error,
                        SparseMatrix *matrix)
{
    /* Whether an entry stands for a mirror image that is absent, or that image is zero. */
    const bool mirrored = entries->storage == STORED_SYMMETRIC ||
                          (entries->storage == STORED_UNSTATED && only_triangle(entries));
    Mismatch *mismatches = NULL;
    int32_t count = 0;
    memset(matrix->starts, 0, ((size_t)matrix->n + 1) * sizeof *matrix->starts);
    for (int32_t position = 0; position < entries->count && !has_failed(error); matrix->nnz++) {
        const Place place = gather_place(entries, order, &position);
        const bool single =
            place.row == place.column || (mirrored && place.in_lower != place.in_upper);
        matrix->starts[place.column + 1]++;
        matrix->rows[matrix->nnz] = place.row;
        matrix->values[matrix->nnz] = single && place.in_upper ? place.upper : place.lower;
        if (!isfinite(place.lower) || !isfinite(place.upper))
            record_fault(error, 0, "the sum of the entries at (%d,%d) does not fit a double",
                         place.row + 1, place.column + 1);
        if (single || nearly_equal(place.lower, place.upper))
            continue;
        if (!mismatches)
            mismatches = malloc((size_t)entries->count * sizeof *mismatches);
        if (!mismatches)
            return fail_system(error, ENOMEM);
        mismatches[count++] = (Mismatch){matrix->nnz, place.column, place.upper};
    }
    for (int32_t j = 0; j < matrix->n; j++)
        matrix->starts[j + 1] += matrix->starts[j];
    const bool filled =
        !has_failed(error) &&
        (count == 0 || check_mismatches(entries, mirrored, mismatches, count, error, matrix));
    free(mismatches);
    return filled;
}

bool assemble_matrix(const Entries *entries, FileError *error, SparseMatrix *matrix)
{
    if (entries->rows > 2 * (int64_t)entries->count + EMPTY_ALLOWANCE)
        return fail_file(error, "the order %d is too large for %d entries: most rows are empty",
                         entries->rows, entries->count);
    const size_t room = (size_t)entries->count + 1;
    int32_t *order = malloc(room * sizeof *order);
    *matrix = (SparseMatrix){.n = entries->rows,
                             .starts = malloc(((size_t)entries->rows + 1) * sizeof(int32_t)),
                             .rows = malloc(room * sizeof(int32_t)),
                             .values = malloc(room * sizeof(double))};
    bool filled = false;
    if (order && matrix->starts && matrix->rows && matrix->values) {
        sort_entries(entries, order, matrix);
        filled = fill_matrix(entries, order, error, matrix);
    } else {
        record_system_fault(error, ENOMEM);
    }
    free(order);
    return filled;
}

static bool check_shape(const Entries *entries, int32_t n, bool transposed, FileError *error)
{
    if (entries->rows != n && !transposed)
        return fail_file(error, "it has %d rows, and the matrix has %d", entries->rows, n);
    if (entries->columns == 0)
        return fail_file(error, "it has no columns");
    if (entries->storage == STORED_SYMMETRIC && n > 1)
        return fail_file(error, "the header says symmetric; vectors must be stored as general");
    if (!transposed && entries->columns > 1 && entries->columns > entries->count &&
        (int64_t)entries->columns * (n + 1) > EMPTY_ALLOWANCE)
        return fail_file(error, "%d columns are too many for %d entries: most are empty",
                         entries->columns, entries->count);
    return true;
}

bool assemble_vectors(const Entries *entries, int32_t n, FileError *error, Vectors *vectors)
{
    const bool transposed = entries->rows == 1 && entries->columns == n;
    if (!check_shape(entries, n, transposed, error))
        return false;
    const int32_t count = transposed ? 1 : entries->columns;
    *vectors = (Vectors){n, count, calloc((size_t)n * (size_t)count + 1, sizeof(double))};
    if (!vectors->values)
        return fail_system(error, ENOMEM);
    for (int32_t k = 0; k < entries->count; k++) {
        const Entry *entry = &entries->items[k];
        double *sum = &vectors->values[entry->row + (int64_t)entry->column * entries->rows];
        *sum += entry->value;
        if (!isfinite(*sum))
            return fail_file(error, "the sum of the entries at (%d,%d) does not fit a double",
                             entry->row + 1, entry->column + 1);
    }
    return true;
}
