#include "system/system.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool same_pattern(const SparseMatrix *a, const SparseMatrix *b)
{
    return a->n == b->n && a->nnz == b->nnz &&
           memcmp(a->starts, b->starts, ((size_t)a->n + 1) * sizeof *a->starts) == 0 &&
           (a->nnz == 0 || memcmp(a->rows, b->rows, (size_t)a->nnz * sizeof *a->rows) == 0);
}

double diagonal_addition(const System *system, int32_t row)
{
    return system->signs[row] < 0 ? -system->delta_c : system->delta_w;
}

void multiply(const System *system, const double *x, double *y)
{
    const SparseMatrix *a = &system->matrix;
    for (int32_t i = 0; i < a->n; i++)
        y[i] = diagonal_addition(system, i) * x[i];
    for (int32_t j = 0; j < a->n; j++)
        for (int32_t k = a->starts[j]; k < a->starts[j + 1]; k++) {
            const int32_t i = a->rows[k];
            y[i] += a->values[k] * x[j];
            if (i != j)
                y[j] += a->values[k] * x[i];
        }
}

static Status read_once(const char *path, const System *system, Vectors *vectors)
{
    FileError error;
    if (!vectors->values)
        return check_file(read_vectors(path, system->matrix.n, vectors, &error), &error);
    if (vectors->n != system->matrix.n)
        return complain(STATUS_INPUT, "%s: it has %d rows, and %s has %d", path, vectors->n,
                        system->path, system->matrix.n);
    return STATUS_OK;
}

static Status load_signs(const char *path, Vectors *given, System *system)
{
    TRY(ALLOCATE(system->signs, system->matrix.n));
    if (!path)
        return STATUS_OK;
    TRY(read_once(path, system, given));
    if (given->count != 1)
        return complain(STATUS_INPUT, "%s: the signs must be one column, not %d", path,
                        given->count);
    for (int32_t i = 0; i < given->n; i++) {
        const double sign = given->values[i];
        if (sign != 1 && sign != -1 && sign != 0)
            return complain(STATUS_INPUT, "%s: the sign of row %d is %g; it must be 1, -1 or 0",
                            path, i + 1, sign);
        system->signs[i] = (int32_t)sign;
    }
    system->signs_given = true;
    return STATUS_OK;
}

static Status allocate_rhs(System *system, int32_t count)
{
    system->b = (Vectors){.n = system->matrix.n, .count = count};
    return ALLOCATE(system->b.values, (int64_t)system->b.n * count);
}

static Status multiply_ones(System *system)
{
    TRY(allocate_rhs(system, 1));
    const int32_t n = system->matrix.n;
    double *ones = NULL;
    TRY(ALLOCATE(ones, n));
    for (int32_t i = 0; i < n; i++)
        ones[i] = 1;
    multiply(system, ones, system->b.values);
    free(ones);
    for (int32_t i = 0; i < n; i++)
        if (!isfinite(system->b.values[i]))
            return complain(STATUS_INPUT, "%s: row %d of A times ones overflows; give --rhs",
                            system->path, i + 1);
    return STATUS_OK;
}

static Status load_rhs(const Options *options, int32_t index, Vectors *shared, System *system)
{
    if (options->rhs_count == 0)
        return multiply_ones(system);
    if (options->rhs_count == options->matrix_count)
        return read_once(options->rhs[index], system, &system->b);
    TRY(read_once(options->rhs[0], system, shared));
    TRY(allocate_rhs(system, shared->count));
    memcpy(system->b.values, shared->values,
           (size_t)shared->n * (size_t)shared->count * sizeof(double));
    return STATUS_OK;
}

Status load_system(const Options *options, int32_t index, SharedInputs *shared, System *system)
{
    *system = (System){.path = options->matrices[index]};
    FileError error;
    TRY(check_file(read_matrix(system->path, &system->matrix, &error), &error));
    TRY(load_signs(options->signs, &shared->signs, system));
    return load_rhs(options, index, &shared->rhs, system);
}

void free_system(System *system)
{
    free_matrix(&system->matrix);
    free_vectors(&system->b);
    free(system->signs);
    *system = (System){0};
}

void free_shared_inputs(SharedInputs *shared)
{
    free_vectors(&shared->rhs);
    free_vectors(&shared->signs);
}
