#include "fused/cuda/wide/wide.h"

#include "fused/cuda/wide/kernel.h"
#include "runtime/integers.h"
#include "tuning/tuning.h"

SDSStatus sds_wide_choose(Pass *pass)
{
    const FrontTree *tree = pass->tree;
    if (pass->on->tuning->wide_strategy != WIDE_HOST || !pass->must_be_positive ||
        pass->on->members > 1 || tree->schur_rows > 0)
        return SDS_OK;
    bool *is_top = POOL_ZEROS(&pass->host, bool, tree->count);
    for (int32_t front = 0; is_top && front < tree->count; front++) {
        is_top[front] |= front_rows(tree, front) >= pass->on->tuning->wide_host_min;
        if (is_top[front] && tree->parent[front] != NO_FRONT)
            is_top[tree->parent[front]] = true;
        if (is_top[front])
            pass->rules.is_top = is_top;
    }
    return pass->host.status;
}

SDSStatus sds_wide_open(WideFronts *wide, const Pass *pass, Pool *host, Pool *device)
{
    const FrontTree *tree = pass->tree;
    const bool *is_top = pass->rules.is_top;
    if (!is_top)
        return SDS_OK;
    int64_t rows = 0;
    for (int32_t front = 0; front < tree->count; front++)
        rows = greater(rows, is_top[front] ? front_rows(tree, front) : 0);
    wide->pass = pass;
    wide->dense =
        sds_pool_zeros(device, rows * rows, real_bytes(pass->on->value_type), pass->on->stream);
    wide->library_info = POOL_ARRAY(device, int32_t, 1);
    SDS_TRY(device->status);
    SDS_TRY(sds_dense_open(pass->on->value_type, host, &wide->libraries));
    for (int32_t front = 0; front < tree->count; front++)
        if (is_top[front])
            SDS_TRY(sds_dense_reserve(wide->libraries, device, wide->dense,
                                      front_pivots(tree, front), front_rows(tree, front)));
    return SDS_OK;
}

SDSStatus sds_wide_factorize(const WideFronts *wide, int32_t blocks,
                             const FactorArguments *arguments)
{
    const Pass *pass = wide->pass;
    const SDSType type = pass->on->value_type;
    FactorArguments forest = *arguments;
    forest.tables.task_count = pass->plan.first_top_task;
    forest.job.record = NULL;
    SDS_TRY(sds_cuda_factor_launch(type, blocks, &forest));

    WideArguments step = {*arguments, pass->plan.first_top_task, wide->dense, wide->library_info};
    for (int32_t front = 0; front < pass->tree->count; front++) {
        if (!pass->rules.is_top[front])
            continue;
        const int32_t rows = front_rows(pass->tree, front);
        const int32_t tiles = (int32_t)tiles_of(rows, arguments->tables.tile);
        SDS_TRY(sds_wide_launch(WIDE_ASSEMBLE, type, tiles, &step));
        SDS_TRY(sds_dense_eliminate(wide->libraries, wide->dense, front_pivots(pass->tree, front),
                                    rows, wide->library_info, arguments->job.stream));
        SDS_TRY(sds_wide_launch(WIDE_STORE, type, tiles, &step));
        step.first_task += tiles;
    }
    step.first_task = pass->plan.first_top_task;
    return sds_wide_launch(WIDE_RESUME, type, 1, &step);
}
