/* The factorization's kernel, as host code sees it. */
#pragma once

#include "factor/job.h"
#include "fused/cuda/tables.h"
#include "runtime/cuda/schedule_state.h"
#include "runtime/device.h"

/* Sums over one factorization. All zero between them. */
typedef struct {
    uint32_t negative, replaced;
    uint32_t failed_from_end; /* n minus the first failed pivot */
    uint32_t stalled;
} PivotTally;

typedef struct {
    FactorJob job; /* with no record, the launch leaves its tally to a later one */
    FactorTables tables;
    Schedule schedule;
    int32_t n;
    bool must_be_positive;
    void *factor, *arena;
    uint8_t *replaced; /* for each pivot; written only under a shift or a pivot_epsilon */
    PivotTally *tally;
} FactorArguments;

#ifdef __cplusplus
extern "C" {
#endif

SDSStatus sds_cuda_factor_occupancy(SDSType type, int32_t tile, int32_t *blocks_per_multiprocessor);

SDSStatus sds_cuda_factor_launch(SDSType type, int32_t blocks, const FactorArguments *arguments);

#ifdef __cplusplus
}
#endif
