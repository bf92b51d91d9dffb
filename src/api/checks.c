#include "api/checks.h"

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
