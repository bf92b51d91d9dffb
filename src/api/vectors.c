#include "api/vectors.h"

#include <inttypes.h>

#include "api/checks.h"

SDSStatus sds_check_columns(const SDSSolver *solver, const char *name, const void *array,
                            int64_t rows, int64_t count, int64_t *ld)
{
    *ld = *ld == 0 ? rows : *ld;
    if (*ld < rows)
        return sds_fail(SDS_ERROR_ARGUMENT,
                        "ld%s is %" PRId64 "; it must be 0 or at least %s%" PRId64, name, *ld,
                        rows != solver->pattern.n ? ""
                        : solver->distribution    ? "owned_count = "
                                                  : "n = ",
                        rows);
    if (count > PTRDIFF_MAX / (int64_t)real_bytes(solver->value_type) / *ld / solver->members.count)
        return sds_fail(SDS_ERROR_ARGUMENT,
                        "%s cannot hold %" PRId64 " columns that are %" PRId64 " values apart",
                        name, count, *ld);
    return sds_require_array(solver, array, name, solver->value_memory);
}

/* The columns of the two arrays may interleave, so this walks both in the order of address. */
static bool columns_overlap(const Executor *on, const SDSVectors *v)
{
    for (int64_t i = 0, j = 0; i < v->count * on->members && j < v->count * on->members;) {
        const uintptr_t x = (uintptr_t)column_of(on, v->x, v->ldx, i);
        const uintptr_t b = (uintptr_t)column_of(on, v->b, v->ldb, j);
        if ((x < b ? b - x : x - b) < vector_bytes(on))
            return true;
        i += x < b;
        j += x > b;
    }
    return false;
}

SDSStatus sds_import_vectors(const SDSSolver *solver, const SDSVectors *given, Roles roles,
                             SDSVectors *v)
{
    SDS_TRY(sds_require_size(given, "vectors", "SDSVectors", offsetof(SDSVectors, ldx)));
    sds_import_struct(v, sizeof *v, given);
    if (v->count < 0)
        return sds_fail(SDS_ERROR_ARGUMENT, "count is %" PRId64 "; it cannot be negative",
                        v->count);
    if (solver->pattern.n == 0)
        v->count = 0;
    if (v->count == 0)
        return SDS_OK;
    SDS_TRY(sds_check_columns(solver, roles.output, v->x, solver->pattern.n, v->count, &v->ldx));
    SDS_TRY(sds_check_columns(solver, roles.input, v->b, solver->pattern.n, v->count, &v->ldb));
    const bool coincide =
        v->x == v->b && (v->ldx == v->ldb || v->count * solver->members.count == 1);
    const Executor on = {solver->pattern.n, solver->members.count,
                         .value_type = solver->value_type};
    if (!(coincide && roles.may_coincide) && columns_overlap(&on, v))
        return sds_fail(SDS_ERROR_ARGUMENT, "%s and %s overlap%s", roles.output, roles.input,
                        roles.may_coincide ? " without being the same columns" : "");
    if (solver->backend->is_device && solver->value_memory == SDS_HOST)
        return sds_require_no_capture(solver, "reading vectors from host memory");
    return SDS_OK;
}

SDSStatus sds_require_finite(const Executor *on, const SDSVectors *v, int64_t first)
{
    for (int64_t k = first; k < first + v->count; k++) {
        const void *b = column_of(on, v->b, v->ldb, k);
        for (int32_t row = 0; row < on->n; row++)
            if (!isfinite(value_at(on, b, row)))
                return sds_fail(SDS_ERROR_ARGUMENT,
                                "the right-hand side is not finite: b[%" PRId64 "] is %f",
                                k * v->ldb + row, value_at(on, b, row));
    }
    return SDS_OK;
}

/* The back end's own test is quicker, but does not say where. */
static SDSStatus check_finite(const Matrix *matrix, const SDSVectors *v, int64_t first)
{
    const Executor *on = matrix->on;
    SDSVectors own = *v;
    own.b = column_of(on, v->b, v->ldb, first);
    if (matrix->operations->is_finite && matrix->operations->is_finite(on, &own))
        return SDS_OK;
    return sds_require_finite(on, v, first);
}

void sds_check_finite(SDSSolver *solver, const SDSVectors *vectors)
{
    Batch *batch = &solver->analysis->batch;
    for (int32_t member = 0; solver->value_memory == SDS_HOST && member < batch->on->members;
         member++)
        if (is_under_way(batch, member) && vectors->count > 0)
            sds_batch_note(batch, member,
                           check_finite(batch->matrices, vectors, member * vectors->count));
}
