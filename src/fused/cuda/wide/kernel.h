/* The steps round the libraries' work, as host code sees them. */
#pragma once

#include "fused/cuda/kernel.h"

typedef struct {
    FactorArguments factor;
    int32_t first_task; /* of the front or, for WIDE_RESUME, of all top fronts */
    void *dense;
    const int32_t *library_info;
} WideArguments;

typedef enum { WIDE_ASSEMBLE, WIDE_STORE, WIDE_RESUME } WideStep;

#ifdef __cplusplus
extern "C" {
#endif

SDSStatus sds_wide_launch(WideStep step, SDSType type, int32_t blocks,
                          const WideArguments *arguments);

#ifdef __cplusplus
}
#endif
