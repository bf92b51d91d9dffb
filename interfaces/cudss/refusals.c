/* The exported functions for what SDS cannot do. */
#include "log.h"

/* None reads its arguments, and the caller removes them, so one form serves every ABI. */
#define REFUSE(name, cause)                                                                        \
    __attribute__((visibility("default"))) cudssStatus_t refuse_##name(void) __asm__(#name);       \
    cudssStatus_t refuse_##name(void)                                                              \
    {                                                                                              \
        log_enter(#name);                                                                          \
        return FAIL(NOT_SUPPORTED, cause);                                                         \
    }

#define NO_MIXED_BATCHES "SDS takes only uniform batches: see CUDSS_CONFIG_UBATCH_SIZE"
REFUSE(cudssMatrixCreateBatchCsr, NO_MIXED_BATCHES)
REFUSE(cudssMatrixCreateBatchDn, NO_MIXED_BATCHES)
REFUSE(cudssMatrixGetBatchCsr, NO_MIXED_BATCHES)
REFUSE(cudssMatrixGetBatchDn, NO_MIXED_BATCHES)
REFUSE(cudssMatrixSetBatchCsrPointers, NO_MIXED_BATCHES)
REFUSE(cudssMatrixSetBatchValues, NO_MIXED_BATCHES)

#define NO_DISTRIBUTION "SDS works in one process, and takes no distributed matrix"
REFUSE(cudssMatrixGetDistributionRow1d, NO_DISTRIBUTION)
REFUSE(cudssMatrixSetDistributionRow1d, NO_DISTRIBUTION)
REFUSE(cudssSetCommLayer, NO_DISTRIBUTION)
