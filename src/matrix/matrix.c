#include "matrix/matrix.h"

#include "matrix/cpu/ranges.h"

/* An array of the pattern, where the back end can read it. */
static const void *share(Matrix *matrix, const void *array, int64_t count, size_t element_bytes)
{
    if (!matrix->on->device)
        return array;
    return sds_pool_upload(&matrix->pool, array, count, element_bytes, matrix->on->stream);
}

/* Ends the allocations made since the matrix was `before`. */
static SDSStatus settle(Matrix *matrix, const Matrix *before)
{
    const SDSStatus status = sds_pool_settle(&matrix->pool, before->pool, matrix->on->stream);
    if (status == SDS_OK)
        return SDS_OK;
    matrix->host.status = status;
    (void)sds_pool_settle(&matrix->host, before->host, NULL);
    *matrix = *before;
    return status;
}

SDSStatus sds_matrix_open(Matrix *matrix, const Perturbation *shifts)
{
    const Pattern *pattern = matrix->pattern;
    const int32_t count = pattern->duplicate_count;
    matrix->pool = (Pool){.space = matrix->on->space};
    matrix->shifts = sds_pool_upload(&matrix->pool, shifts, matrix->on->members, sizeof *shifts,
                                     matrix->on->stream);
    if (matrix->is_staged || count > 0)
        matrix->copy = new_for_members(matrix->on, &matrix->pool, pattern->value_count);
    if (count > 0) {
        const int32_t places = pattern->duplicate_start[count];
        matrix->duplicates.count = count;
        matrix->duplicates.value_count = pattern->value_count;
        matrix->duplicates.start = share(matrix, pattern->duplicate_start, count + 1, sizeof count);
        matrix->duplicates.source = share(matrix, pattern->duplicate_source, places, sizeof count);
        if (!matrix->on->device)
            sds_team_start(matrix->on->team, sds_range_workers(matrix->on, places));
    }
    return matrix->pool.status;
}

void sds_matrix_close(Matrix *matrix)
{
    sds_pool_free(&matrix->pool);
    sds_pool_free(&matrix->host);
}

SDSStatus sds_matrix_add_signs(Matrix *matrix, const int8_t *signs)
{
    const Matrix before = *matrix;
    const Executor *on = matrix->on;
    matrix->sign = signs ? sds_pool_upload(&matrix->pool, signs, on->n, sizeof *signs, on->stream)
                         : sds_pool_zeros(&matrix->pool, on->n, sizeof *signs, on->stream);
    matrix->sign_version++;
    return settle(matrix, &before);
}

SDSStatus sds_matrix_add_rows(Matrix *matrix)
{
    const Matrix before = *matrix;
    const Pattern *pattern = matrix->pattern;
    const Executor *on = matrix->on;
    const Crew crew = sds_crew(on->team, on->tuning, pattern_entries(pattern));
    FullRows *full = &matrix->host_rows;
    matrix->pool.status =
        sds_full_rows(&crew, pattern, on->device ? &matrix->host : &matrix->pool, full);
    if (matrix->pool.status != SDS_OK)
        return settle(matrix, &before);
    const int64_t n = pattern->n, entries = full->start[n];
    matrix->rows = (Rows){.value_count = pattern->value_count, .entry_count = entries};
    matrix->rows.start = share(matrix, full->start, n + 1, sizeof(int64_t));
    matrix->rows.column = share(matrix, full->column, entries, sizeof(int32_t));
    matrix->rows.source = share(matrix, full->source, entries, sizeof(int32_t));
    matrix->operations->arrange_rows(matrix->on, &matrix->pool, &matrix->rows);
    return settle(matrix, &before);
}

static const bool *mark_rows(Matrix *matrix, const int32_t *rows, int32_t count)
{
    const Executor *on = matrix->on;
    Pool scratch = {.status = matrix->pool.status};
    bool *marks = POOL_ZEROS(&scratch, bool, on->n);
    for (int32_t k = 0; marks && k < count; k++)
        marks[rows[k]] = true;
    matrix->pool.status = scratch.status;
    const bool *copy = sds_pool_upload(&matrix->pool, marks, on->n, sizeof *marks, on->stream);
    sds_pool_free(&scratch);
    return copy;
}

SDSStatus sds_matrix_add_scaling(Matrix *matrix, const int32_t *schur_rows, int32_t count)
{
    const Matrix before = *matrix;
    Scaling *scaling = &matrix->scaling;
    const int64_t rows = (int64_t)matrix->on->n * scratch_copies(matrix->on);
    scaling->values = new_scratch(matrix->on, &matrix->pool, matrix->pattern->value_count);
    scaling->powers[0] = POOL_ARRAY(&matrix->pool, int16_t, rows);
    scaling->settled = POOL_ARRAY(&matrix->pool, uint8_t, rows);
    scaling->is_schur_row = count > 0 ? mark_rows(matrix, schur_rows, count) : NULL;
    matrix->operations->reserve_scaling(matrix->on, &matrix->rows, &matrix->pool, scaling);
    return settle(matrix, &before);
}

SDSStatus sds_matrix_load(Matrix *matrix, int32_t members, bool capturing)
{
    const Executor *on = matrix->on;
    const size_t bytes =
        (size_t)matrix->pattern->value_count * real_bytes(on->value_type) * members;
    if (!matrix->given && bytes > 0)
        return sds_fail(SDS_ERROR_STATE, "the matrix has no values yet; call sds_update first");
    if (matrix->copy)
        SDS_TRY((matrix->is_staged ? on->space->upload : on->space->copy)(
            matrix->copy, matrix->given, bytes, on->stream));
    if (matrix->duplicates.count > 0)
        SDS_TRY(matrix->operations->sum_duplicates(on, &matrix->duplicates, matrix->copy, members));
    for (int32_t member = 0; member < members; member++)
        matrix[member].is_loaded |= !capturing;
    return SDS_OK;
}

void sds_matrix_share(Matrix *first, int32_t member)
{
    Matrix own = *first;
    own.pool = own.host = (Pool){0};
    own.given = part_of(first->on, first->given, first->pattern->value_count, member);
    own.copy = part_of(first->on, first->copy, first->pattern->value_count, member);
    own.shifts += member;
    own.is_loaded = first[member].is_loaded;
    first[member] = own;
}

void sds_matrix_fill_slices(const Matrix *matrix)
{
    const MatrixView a = view_of(matrix);
    if (matrix->operations->fill_slices)
        matrix->operations->fill_slices(matrix->on, &a);
}
