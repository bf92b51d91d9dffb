#include "pivoting/host_matrix.h"

#include <string.h>

#include "matrix/row_sum.h"

static SDSStatus allocate(int32_t n, int64_t entries, Pool *pool, HostMatrix *a)
{
    *a = (HostMatrix){n, POOL_ZEROS(pool, int64_t, (int64_t)n + 1),
                      POOL_ARRAY(pool, int32_t, entries), POOL_ARRAY(pool, double, entries), NULL};
    return pool->status;
}

static void append(HostMatrix *copy, int32_t row, int32_t column, double value)
{
    if (value == 0)
        return;
    const int64_t slot = copy->start[row + 1]++;
    copy->column[slot] = column;
    copy->value[slot] = value;
}

/* The arrays of `a` are on the host. */
static void copy_rows(const Matrix *matrix, const MatrixView *a, HostMatrix *copy)
{
    const FullRows *rows = &matrix->host_rows;
    for (int32_t row = 0; row < copy->n; row++) {
        double diagonal = row_shift(a, row);
        copy->start[row + 1] = copy->start[row];
        for (int64_t k = rows->start[row]; k < rows->start[row + 1]; k++) {
            const double value = value_at(matrix->on, a->values, rows->source[k]);
            if (rows->column[k] == row)
                diagonal += value;
            else
                append(copy, row, rows->column[k], value);
        }
        append(copy, row, row, diagonal);
    }
}

SDSStatus sds_host_matrix_fetch(const Matrix *matrix, const MatrixView *a, Pool *pool,
                                HostMatrix *copy)
{
    const Executor *on = matrix->on;
    SDS_TRY(allocate(on->n, matrix->host_rows.start[on->n] + on->n, pool, copy));

    Pool scratch = {.space = pool->space};
    MatrixView near = {0};
    near.values = reach_from_host(on, &scratch, a->values, matrix->pattern->value_count,
                                  real_bytes(on->value_type));
    near.sign = reach_from_host(on, &scratch, a->sign, on->n, sizeof *a->sign);
    near.shifts = reach_from_host(on, &scratch, a->shifts, 1, sizeof *a->shifts);
    const SDSStatus status = scratch.status;
    if (status == SDS_OK)
        copy_rows(matrix, &near, copy);
    sds_pool_free(&scratch);
    return status;
}

SDSStatus sds_host_matrix_without(const HostMatrix *a, const int32_t *rows, int32_t count,
                                  Pool *pool, HostMatrix *block)
{
    *block = *a;
    if (count == 0)
        return SDS_OK;
    bool *is_left_out = POOL_ZEROS(pool, bool, a->n);
    SDS_TRY(allocate(a->n, a->start[a->n] + count, pool, block));
    for (int32_t k = 0; k < count; k++)
        is_left_out[rows[k]] = true;
    for (int32_t row = 0; row < a->n; row++) {
        block->start[row + 1] = block->start[row];
        for (int64_t k = a->start[row]; k < a->start[row + 1] && !is_left_out[row]; k++)
            append(block, row, a->column[k], is_left_out[a->column[k]] ? 0 : a->value[k]);
        append(block, row, row, is_left_out[row]);
    }
    return SDS_OK;
}

int32_t sds_host_matrix_bad_row(const HostMatrix *a)
{
    for (int32_t row = 0; row < a->n; row++)
        for (int64_t k = a->start[row]; k < a->start[row + 1]; k++)
            if (!isfinite(a->value[k]))
                return row + 1;
    return 0;
}

static int32_t find_root(int32_t *parent, int32_t node)
{
    while (parent[node] != node)
        node = parent[node] = parent[parent[node]];
    return node;
}

/* Equations are of one block if a chain of shared unknowns joins them. By symmetry, those that
 * share unknown j are the columns of row j. */
static void join_blocks(const HostMatrix *a, int32_t *parent)
{
    for (int32_t row = 0; row < a->n; row++)
        parent[row] = row;
    for (int32_t j = 0; j < a->n; j++) {
        if (a->start[j] == a->start[j + 1])
            continue;
        const int32_t first = find_root(parent, a->column[a->start[j]]);
        for (int64_t k = a->start[j] + 1; k < a->start[j + 1]; k++)
            if (parent[a->column[k]] != first)
                parent[find_root(parent, a->column[k])] = first;
    }
    for (int32_t row = 0; row < a->n; row++)
        parent[row] = find_root(parent, row);
}

/* The products are exact, since those with a huge x could round to any residual. */
SDSStatus sds_host_matrix_residual(const HostMatrix *a, double *x, const double *b, Pool *pool,
                                   BlockResidual *residual)
{
    *residual = (BlockResidual){b, POOL_ARRAY(pool, double, a->n), POOL_ARRAY(pool, int32_t, a->n)};
    SDS_TRY(pool->status);
    join_blocks(a, residual->block);
    for (int32_t row = 0; row < a->n; row++)
        x[row] /= a->scale[row];
    for (int32_t row = 0; row < a->n; row++) {
        RowSum sum = {0};
        for (int64_t k = a->start[row]; k < a->start[row + 1]; k++)
            add_term(&sum, a->value[k], x[a->column[k]], EXACT_TERMS);
        residual->scaled[row] = size_or_infinity(row_residual(sum, b[row] * a->scale[row]));
    }
    return SDS_OK;
}

double sds_host_matrix_residual_share(const HostMatrix *a, const BlockResidual *residual,
                                      const double *weight, double *largest_b)
{
    memset(largest_b, 0, (size_t)a->n * sizeof *largest_b);
    for (int32_t row = 0; row < a->n; row++) {
        double *largest = &largest_b[residual->block[row]];
        *largest = larger(*largest, fabs(residual->b[row] * weight[row]));
    }
    double share = 0;
    for (int32_t row = 0; row < a->n; row++) {
        const double size = residual->scaled[row] * (weight[row] / a->scale[row]);
        if (size > 0)
            share = larger(share, size_or_infinity(size / largest_b[residual->block[row]]));
    }
    return share;
}
