/* The factorization's kernel, as host code sees it. */
#pragma once

#include "factor/job.h"
#include "fused/cuda/tables.h"
#include "runtime/cuda/schedule_state.h"
#include "runtime/device.h"

/* Sums over one factorization. All zero between them. */
typedef struct {
    uint32_t negative, replaced;
    uint32_t failed_from_end; /* the eliminated columns, less the first failed pivot */
    uint32_t stalled;
} PivotTally;

typedef struct {
    FactorJob job; /* with no record, the launch leaves its tally to a later one */
    FactorTables tables;
    Schedule schedule;
    int32_t n, eliminated;
    bool must_be_positive;
    void *factor, *arena;
    int64_t factor_size, arena_size; /* of each member */
    uint8_t *replaced; /* for each pivot; written only under a shift or a pivot_epsilon */
    PivotTally *tally;
} FactorArguments;

typedef struct {
    SchurJob job;
    int32_t rows;
    const int32_t *order; /* of those rows */
    const void *packed;   /* the Schur complement, as an update is stored */
    int64_t factor_size;
    const int8_t *sign;
    const FactorRecord *record;
} SchurArguments;

#ifdef __cplusplus
extern "C" {
#endif

SDSStatus sds_cuda_factor_occupancy(SDSType type, int32_t tile, int32_t members,
                                    int32_t *blocks_per_multiprocessor);

SDSStatus sds_cuda_factor_launch(SDSType type, int32_t blocks, const FactorArguments *arguments);

SDSStatus sds_cuda_schur_launch(const Executor *on, const SchurArguments *arguments);

#ifdef __cplusplus
}
#endif
