/* cudssExecute, and the factorization. */
#include <string.h>

#include "phases.h"

enum { FACTORING = CUDSS_PHASE_FACTORIZATION | CUDSS_PHASE_REFACTORIZATION };

/* cuDSS pivots unless it is told not to, and then still replaces tiny pivots. SDS's checks stand in
 * for the first, and choose their own epsilon. Cholesky needs neither. */
static cudssStatus_t choose_pivoting(cudssConfig_t config, cudssData_t data)
{
#if ABI >= 8
    const bool is_relative = SETTING(config, PIVOT_EPSILON_ALG) == CUDSS_PIVOT_EPSILON_ALG_SCALED;
#else
    const bool is_relative = SETTING(config, PIVOT_EPSILON_ALG) == CUDSS_ALG_1;
#endif
    if (is_cholesky(&data->matrix))
        return CUDSS_STATUS_SUCCESS;
    const bool pivots = SETTING(config, PIVOT_TYPE) != CUDSS_PIVOT_NONE;
    double epsilon = REAL_SETTING(config, PIVOT_EPSILON);
    if (epsilon < 0)
        epsilon = data->matrix.value_type == CUDA_R_32F ? 1e-5 : 1e-13;
    TRY(data_set_number(data, "pivot_epsilon", pivots ? 0 : epsilon));
    TRY(data_set_number(data, "scaling", is_relative));
    TRY(data_set_number(data, "checked", pivots));
    data->is_checked = pivots;
    return CUDSS_STATUS_SUCCESS;
}

static cudssStatus_t follow_batch(cudssConfig_t config, cudssData_t data)
{
    const int size = SETTING(config, UBATCH_SIZE), index = SETTING(config, UBATCH_INDEX);
    if (size != data->members || index < -1 || index >= size)
        return FAIL(INVALID_VALUE,
                    "the batch was analysed with %d members, but has the size %d and the index %d",
                    data->members, size, index);
    data->index = size > 1 ? index : -1;
    return select_members(data);
}

/* One copy for each run of selected members. */
static cudssStatus_t copy_values(cudssData_t data, cudssMatrix_t a)
{
    const struct cudssMatrix *analysed = &data->matrix;
    REQUIRE(a);
    if (a->rows != analysed->rows || a->nnz != analysed->nnz || a->type != analysed->type ||
        a->value_type != analysed->value_type || a->view != analysed->view)
        return FAIL(INVALID_VALUE, "the matrix differs from the one that was analysed");
    if (!a->values && a->nnz > 0)
        return FAIL(INVALID_VALUE, "the matrix's values are NULL");
    const size_t bytes = (size_t)a->nnz * bytes_of(a->value_type);
    for (size_t first = 0, end = 0; bytes > 0 && first < (size_t)data->members; first = ++end) {
        while (end < (size_t)data->members && data->selected[end])
            end++;
        if (end > first)
            TRY(enqueue_copy(data->values.data + first * bytes,
                             (char *)a->values + (first - (size_t)members_skipped(data)) * bytes,
                             (end - first) * bytes, data->memory.stream));
    }
    return CUDSS_STATUS_SUCCESS;
}

static cudssStatus_t factorize(int phases, cudssConfig_t config, cudssData_t data, cudssMatrix_t a)
{
    TRY(choose_pivoting(config, data));
    TRY(copy_values(data, a));
    const SDSStatus status = phases & CUDSS_PHASE_FACTORIZATION ? sds_factorize(data->solver)
                                                                : sds_refactorize(data->solver);
    for (int32_t member = 0; member < data->members; member++)
        if (data->selected[member])
            data->states[member] = (Member){status == SDS_OK, status == SDS_OK, false};
    data->is_in_graph |= status == SDS_OK && is_capturing(data->memory.stream);
    return from_sds(status);
}

/* It allocates for the settings as they are, so that a graph can hold the later phases. */
static cudssStatus_t analyse(int phases, cudssConfig_t config, cudssData_t data)
{
    const size_t column = (size_t)data->matrix.rows * bytes_of(data->matrix.value_type);
    data->is_in_graph = false;
    memset(data->states, 0, (size_t)data->members * sizeof *data->states);
    if (data->index >= 0)
        TRY(buffer_reserve(&data->memory, &data->staging, column * (size_t)data->members));
    TRY(choose_pivoting(config, data));
    TRY(choose_refinement(config, data, true));
    const int steps =
        (phases & CUDSS_PHASE_REORDERING ? SDS_PHASE_REORDERING : 0) |
        (phases & CUDSS_PHASE_SYMBOLIC_FACTORIZATION ? SDS_PHASE_SYMBOLIC_FACTORIZATION : 0);
    return from_sds(sds_execute(data->solver, (SDSPhase)steps, NULL));
}

cudssStatus_t cudssExecute(cudssHandle_t handle, int phases, cudssConfig_t config, cudssData_t data,
                           cudssMatrix_t a, cudssMatrix_t x, cudssMatrix_t b)
{
    ENTER();
    REQUIRE(handle);
    REQUIRE(config);
    REQUIRE(data);
    if (phases == 0 || (phases & ~(CUDSS_PHASE_ANALYSIS | FACTORING | CUDSS_PHASE_SOLVE)))
        return FAIL(INVALID_VALUE, "there is no phase %d", phases);
    if (is_interrupted(data))
        return FAIL(EXECUTION_FAILED, "the client has interrupted the call");
    TRY(data_follow_stream(data, handle));
    if (phases & CUDSS_PHASE_REORDERING)
        TRY(create_solver(handle, config, data, a));
    TRY(data_require_solver(data));
    TRY(follow_batch(config, data));
    if (phases & CUDSS_PHASE_ANALYSIS)
        TRY(analyse(phases, config, data));
    if (phases & FACTORING)
        TRY(factorize(phases, config, data, a));
    return phases & CUDSS_PHASE_SOLVE ? run_solve(phases & CUDSS_PHASE_SOLVE, config, data, x, b)
                                      : CUDSS_STATUS_SUCCESS;
}
