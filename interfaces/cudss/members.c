#include "members.h"

#include <stdlib.h>

static bool is_selected(cudssData_t data, int32_t member)
{
    if (data->index >= 0)
        return member == data->index;
    return data->mask.bytes == 0 || integer_at(data->mask, data->members, member);
}

cudssStatus_t select_members(cudssData_t data)
{
    if (data->mask.bytes > 0)
        TRY(integers_require(data->mask, data->members, "CUDSS_DATA_UBATCH_MASK"));
    bool has_changed = false;
    for (int32_t member = 0; member < data->members; member++)
        has_changed |= data->selected[member] != is_selected(data, member);
    if (!has_changed)
        return CUDSS_STATUS_SUCCESS;
    TRY(learn_info(data));
    data->has_news = false;
    for (int32_t member = 0; member < data->members; member++)
        data->selected[member] = is_selected(data, member);
    const cudssStatus_t status = from_sds(
        sds_set_param(data->solver, "ubatch_mask", SDS_INT32, data->selected, data->members));
    if (status)
        (void)sds_get_param(data->solver, "ubatch_mask", SDS_INT32, data->selected, data->members);
    return status;
}

cudssStatus_t require_factors(cudssData_t data)
{
    for (int32_t member = 0; member < data->members; member++)
        if (data->selected[member] && !data->is_factored[member])
            return FAIL(INVALID_VALUE, "matrix %d has not been factored", member);
    return CUDSS_STATUS_SUCCESS;
}

/* cuDSS counts a failed pivot in the order of elimination. */
cudssStatus_t learn_info(cudssData_t data)
{
    int64_t column = 0;
    if (data->info == 0 && (data->has_news || data->is_in_graph))
        TRY(from_sds(sds_get_info(data->solver, &column)));
    if (column <= 0)
        return CUDSS_STATUS_SUCCESS;
    int32_t *order = NULL;
    TRY(host_allocate(&order, (size_t)data->matrix.rows, sizeof *order));
    const SDSStatus status =
        sds_get_param(data->solver, "perm", SDS_INT32, order, data->matrix.rows);
    for (int place = 0; status == SDS_OK && place < data->matrix.rows; place++)
        if (order[place] == column - 1 + data->matrix.base)
            data->info = place + 1;
    free(order);
    return from_sds(status);
}

bool goes_to_info(cudssData_t data, SDSStatus status)
{
    data->has_news = true;
    if (status != SDS_ERROR_FAILED_FACTOR && status != SDS_ERROR_SINGULAR &&
        status != SDS_ERROR_INACCURATE)
        return false;
    if (!data->solve_has_failed)
        log_line(LOG_ERROR, "%s", sds_error_message());
    return data->solve_has_failed = true;
}
