#include "members.h"

#include <stdlib.h>

enum { SOLVE_FAILED = -1 };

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
        if (data->selected[member] && !data->states[member].is_factored)
            return FAIL(INVALID_VALUE, "matrix %d has not been factored", member);
    return CUDSS_STATUS_SUCCESS;
}

/* cuDSS counts a failed pivot in the order of elimination. `numbers` has room for one of each
 * member, and for one of each row. */
static cudssStatus_t find_failed_pivot(cudssData_t data, int32_t *numbers)
{
    const int64_t n = data->matrix.rows;
    int32_t column = 0;
    TRY(from_sds(sds_get_param(data->solver, "info", SDS_INT32, numbers, data->members)));
    for (int32_t member = 0; member < data->members && column <= 0; member++)
        column = data->states[member].has_news || data->is_in_graph ? numbers[member] : 0;
    if (column > 0)
        TRY(from_sds(sds_get_param(data->solver, "perm", SDS_INT32, numbers, n)));
    for (int place = 0; column > 0 && place < n; place++)
        if (numbers[place] == column - 1 + (int32_t)data->matrix.base)
            data->info = place + 1;
    return CUDSS_STATUS_SUCCESS;
}

cudssStatus_t read_info(cudssData_t data, int *info)
{
    bool has_news = data->is_in_graph, solve_has_failed = false;
    for (int32_t member = 0; member < data->members; member++) {
        has_news |= data->states[member].has_news;
        solve_has_failed |= data->states[member].solve_has_failed;
    }
    if (data->info == 0 && has_news) {
        int32_t *numbers = NULL;
        const int64_t most = data->matrix.rows > data->members ? data->matrix.rows : data->members;
        TRY(host_allocate(&numbers, (size_t)most, sizeof *numbers));
        const cudssStatus_t status = find_failed_pivot(data, numbers);
        free(numbers);
        TRY(status);
    }
    *info = data->info == 0 && solve_has_failed ? SOLVE_FAILED : data->info;
    return CUDSS_STATUS_SUCCESS;
}

/* Without the members' statuses, all that are selected count as failed. One line of the log serves
 * for all the failures with one factor. */
static void note_failures(cudssData_t data)
{
    int32_t *statuses = data->members > 1 ? calloc((size_t)data->members, sizeof *statuses) : NULL;
    const bool knows = statuses && sds_get_param(data->solver, "ubatch_status", SDS_INT32, statuses,
                                                 data->members) == SDS_OK;
    bool is_new = false;
    for (int32_t member = 0; member < data->members; member++)
        if (knows ? statuses[member] : data->selected[member]) {
            is_new |= !data->states[member].solve_has_failed;
            data->states[member].solve_has_failed = true;
        }
    free(statuses);
    if (is_new)
        log_line(LOG_ERROR, "%s", sds_error_message());
}

bool goes_to_info(cudssData_t data, SDSStatus status)
{
    for (int32_t member = 0; member < data->members; member++)
        data->states[member].has_news |= data->selected[member];
    const bool is_numerical = status == SDS_ERROR_FAILED_FACTOR || status == SDS_ERROR_SINGULAR ||
                              status == SDS_ERROR_INACCURATE;
    if (is_numerical)
        note_failures(data);
    return is_numerical;
}
