#include "pivoting/results.h"

#include <stdlib.h>

#include "analysis/arrays.h"
#include "pivoting/inversion.h"

/* The host matrix has the caller's shifts in it already. */
SDSStatus sds_pivoted_schur(const Factor *factor, const SchurJob *job)
{
    const PivotedFactor *pivoted = (const PivotedFactor *)factor;
    const Executor *on = factor->on;
    const int32_t *rows = pivoted->ldl.order + factor->eliminated;
    const double *scale = pivoted->a.scale;
    const int64_t count = on->n - factor->eliminated;
    for (int64_t j = 0; j < count; j++) {
        for (int64_t i = 0; i < count; i++) {
            const int64_t row = greater(i, j), column = lesser(i, j);
            const double entry =
                pivoted->ldl.schur[column * count - column * (column + 1) / 2 + row];
            set_value(on, pivoted->staged, i, entry / scale[rows[row]] / scale[rows[column]]);
        }
        SDS_TRY(on->space->upload(column_of(on, job->s, job->ld, j), pivoted->staged,
                                  (size_t)count * real_bytes(on->value_type), on->stream));
    }
    return SDS_OK;
}

static SDSStatus invert(const PivotedFactor *pivoted, const InverseJob *job, Pool *scratch)
{
    const Executor *on = pivoted->factor.on;
    const Pattern *pattern = pivoted->matrix->pattern;
    const size_t bytes = real_bytes(on->value_type);
    void *entries = job->entries ? sds_pool_array(scratch, pattern->value_count, bytes) : NULL;
    SDS_TRY(scratch->status);
    SDS_TRY(sds_pivoted_invert(on, pivoted->tree, &pivoted->ldl, &pivoted->matrix->host_rows,
                               pivoted->a.scale, scratch, pivoted->staged, entries));
    if (job->diagonal)
        SDS_TRY(on->space->upload(job->diagonal, pivoted->staged, vector_bytes(on), on->stream));
    if (!entries)
        return SDS_OK;
    repeat_entries(on, pattern, entries);
    return on->space->upload(job->entries, entries, (size_t)pattern->value_count * bytes,
                             on->stream);
}

SDSStatus sds_pivoted_inverse(const Factor *factor, const InverseJob *job)
{
    const PivotedFactor *pivoted = (const PivotedFactor *)factor;
    Pool scratch = {.space = pivoted->host_space};
    const SDSStatus status = invert(pivoted, job, &scratch);
    sds_pool_free(&scratch);
    return status;
}

typedef struct {
    int32_t position, place; /* in the order of elimination, and in the front */
} FrontRow;

static int compare_rows(const void *one, const void *other)
{
    return ((const FrontRow *)one)->position - ((const FrontRow *)other)->position;
}

/* Returns where the next front's columns start. Its own pivots are its first rows in either order.
 */
static int64_t copy_front(const PivotedFactor *pivoted, const FrontFactor *front,
                          const FrontRow *rows, int64_t next, const FactorCopy *copy)
{
    const PivotedLDL *ldl = &pivoted->ldl;
    const int32_t *variable = ldl->variables + front->first_row;
    const double *scale = pivoted->a.scale;
    for (int32_t j = 0; j < front->eliminated; j++) {
        const double *l = column_of_l(ldl, front, j);
        if (copy->start)
            copy->start[rows[j].position] = next;
        for (int32_t i = j; i < front->rows; i++, next++) {
            const int32_t place = rows[i].place;
            if (copy->row)
                copy->row[next] = rows[i].position;
            if (copy->value)
                copy->value[next] =
                    i == j ? 1 : l[place - j - 1] * (scale[variable[j]] / scale[variable[place]]);
        }
    }
    return next;
}

static SDSStatus copy_lower(const PivotedFactor *pivoted, const FactorCopy *copy, Pool *scratch)
{
    const PivotedLDL *ldl = &pivoted->ldl;
    int32_t *position = POOL_ARRAY(scratch, int32_t, ldl->n);
    FrontRow *rows = POOL_ARRAY(scratch, FrontRow, ldl->n);
    SDS_TRY(scratch->status);
    invert_permutation(ldl->order, ldl->n, position);
    int64_t next = 0;
    for (const FrontFactor *front = ldl->fronts; front < ldl->fronts + ldl->front_count; front++) {
        for (int32_t i = 0; i < front->rows; i++)
            rows[i] = (FrontRow){position[ldl->variables[front->first_row + i]], i};
        qsort(rows, (size_t)front->rows, sizeof *rows, compare_rows);
        next = copy_front(pivoted, front, rows, next, copy);
    }
    end_with_identity(copy, ldl->eliminated, ldl->n, next);
    return SDS_OK;
}

SDSStatus sds_pivoted_copy(const Factor *factor, const FactorCopy *copy)
{
    const PivotedFactor *pivoted = (const PivotedFactor *)factor;
    const PivotedLDL *ldl = &pivoted->ldl;
    const double *scale = pivoted->a.scale;
    for (int32_t k = 0; copy->d && k < ldl->eliminated; k++) {
        const Pivot *pivot = &ldl->pivots[k];
        const double own = scale[ldl->order[k]];
        copy->d[k] = pivot->diagonal / own / own;
        copy->d[(int64_t)ldl->n + k] =
            pivot->below != 0 ? pivot->below / own / scale[ldl->order[k + 1]] : 0;
    }
    Pool scratch = {0};
    const SDSStatus status = copy_lower(pivoted, copy, &scratch);
    sds_pool_free(&scratch);
    return status;
}
