#include "api/checks.h"

#include <inttypes.h>

#include "factor/parts.h"

static size_t stated_size(const void *given)
{
    size_t size = 0;
    memcpy(&size, given, sizeof size);
    return size;
}

SDSStatus sds_require_size(const void *given, const char *name, const char *type, size_t least)
{
    SDS_TRY(require_pointer(given, name));
    if (stated_size(given) < least)
        return sds_fail(SDS_ERROR_ARGUMENT, "%s.size is %zu; set it to sizeof(%s)", name,
                        stated_size(given), type);
    return SDS_OK;
}

void sds_import_struct(void *copy, size_t copy_size, const void *given)
{
    memset(copy, 0, copy_size);
    memcpy(copy, given, stated_size(given) < copy_size ? stated_size(given) : copy_size);
}

static SDSStatus check_count(const char *name, int64_t count)
{
    if (count < 0)
        return sds_fail(SDS_ERROR_ARGUMENT, "matrix.%s is %" PRId64 "; it cannot be negative", name,
                        count);
    if (count > INT32_MAX)
        return sds_fail(SDS_ERROR_TOO_LARGE, "matrix.%s is %" PRId64 "; the limit is %d", name,
                        count, INT32_MAX);
    return SDS_OK;
}

static SDSStatus check_choices(const SDSMatrix *matrix, SDSStructure structure)
{
    const struct {
        const char *name;
        int value, least, most;
        const char *choices;
    } fields[] = {
        {"structure", (int)structure, SDS_SPD, SDS_INDEFINITE,
         "SDS_SPD, SDS_SYMMETRIC or SDS_INDEFINITE"},
        {"matrix.format", (int)matrix->format, SDS_CSR, SDS_TRIPLETS,
         "SDS_CSR, SDS_CSC or SDS_TRIPLETS"},
        {"matrix.view", (int)matrix->view, SDS_LOWER, SDS_UPPER_PART,
         "SDS_LOWER, SDS_UPPER, SDS_FULL, SDS_LOWER_PART or SDS_UPPER_PART"},
        {"matrix.index_type", (int)matrix->index_type, SDS_INT32, SDS_INT64,
         "SDS_INT32 or SDS_INT64"},
        {"matrix.value_type", (int)matrix->value_type, SDS_FLOAT64, SDS_FLOAT32,
         "SDS_FLOAT64 or SDS_FLOAT32"},
        {"matrix.base", matrix->base, 0, 1, "0 or 1"},
        {"matrix.index_memory", (int)matrix->index_memory, SDS_HOST, SDS_DEVICE,
         "SDS_HOST or SDS_DEVICE"},
        {"matrix.value_memory", (int)matrix->value_memory, SDS_HOST, SDS_DEVICE,
         "SDS_HOST or SDS_DEVICE"},
    };
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        if (fields[i].value < fields[i].least || fields[i].value > fields[i].most)
            return sds_fail(SDS_ERROR_ARGUMENT, "%s is %d; it must be %s", fields[i].name,
                            fields[i].value, fields[i].choices);
    return SDS_OK;
}

SDSStatus sds_import_matrix(const SDSMatrix *given, SDSStructure structure, SDSMatrix *matrix)
{
    SDS_TRY(sds_require_size(given, "matrix", "SDSMatrix", offsetof(SDSMatrix, base)));
    sds_import_struct(matrix, sizeof *matrix, given);
    SDS_TRY(check_count("n", matrix->n));
    SDS_TRY(check_count("nnz", matrix->nnz));
    return check_choices(matrix, structure);
}

/* NULL for what is no single phase. */
static const char *phase_name(SDSPhase phase)
{
    switch (phase) {
    case SDS_PHASE_REORDERING:
        return "reordering";
    case SDS_PHASE_SYMBOLIC_FACTORIZATION:
        return "symbolic factorization";
    case SDS_PHASE_ANALYSIS:
        return "analysis";
    case SDS_PHASE_FACTORIZATION:
        return "factorization";
    case SDS_PHASE_REFACTORIZATION:
        return "refactorization";
    case SDS_PHASE_SOLVE:
        return "solve";
    default:
        return phase != 0 && (phase & ~(unsigned)ALL_PARTS) == 0 ? "parts of a solve" : NULL;
    }
}

SDSStatus sds_name_phase(SDSPhase phase, const char **name)
{
    *name = phase_name(phase);
    if (!*name)
        return sds_fail(SDS_ERROR_ARGUMENT,
                        "phase is %d, which is no single SDSPhase, nor a sum of a solve's parts",
                        (int)phase);
    return SDS_OK;
}

SDSStatus sds_require_array(const SDSSolver *solver, const void *array, const char *name,
                            SDSMemory memory)
{
    SDS_TRY(require_pointer(array, name));
    if (!solver->backend->can_reach(array, memory))
        return sds_fail(SDS_ERROR_ARGUMENT, "%s is not in %s memory, as the SDSMatrix says it is",
                        name, memory == SDS_HOST ? "host" : "device");
    return SDS_OK;
}

SDSStatus sds_require_analysis(const SDSSolver *solver, const char *action)
{
    SDS_TRY(require_one_process(solver, action));
    if (!solver->analysis)
        return sds_fail(SDS_ERROR_STATE, "%s needs the analysis; call sds_analyze first", action);
    return SDS_OK;
}

SDSStatus sds_require_factor(const SDSSolver *solver, const char *action)
{
    SDS_TRY(sds_require_analysis(solver, action));
    if (!solver->analysis->state.begun)
        return sds_fail(SDS_ERROR_STATE, "%s needs a factor; call sds_factorize first", action);
    return SDS_OK;
}

SDSStatus sds_require_no_capture(const SDSSolver *solver, const char *action)
{
    if (is_capturing(solver))
        return sds_fail(SDS_ERROR_STATE,
                        "%s waits for the stream, which it cannot do during a graph capture",
                        action);
    return SDS_OK;
}

SDSStatus sds_require_same_schur_rows(const SDSSolver *solver)
{
    const FrontTree *tree = &solver->analysis->tree;
    const SchurRows *schur = &solver->schur;
    if (schur->count == tree->schur_rows &&
        (schur->count == 0 || memcmp(schur->rows, tree->order + eliminated_columns(tree),
                                     (size_t)schur->count * sizeof *schur->rows) == 0))
        return SDS_OK;
    return sds_fail(SDS_ERROR_STATE,
                    "schur_rows has changed since the reordering; call sds_analyze again");
}

SDSStatus sds_require_no_schur_rows(const SDSSolver *solver, const char *action,
                                    const char *instead)
{
    SDS_TRY(sds_require_same_schur_rows(solver));
    if (solver->schur.count > 0)
        return sds_fail(SDS_ERROR_STATE,
                        "%s needs the factor of the whole matrix, but schur_rows is set; %s",
                        action, instead);
    return SDS_OK;
}
