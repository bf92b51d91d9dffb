/* Whether the current device can run this build's kernels. */
#pragma once

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Loads an empty kernel, which is compiled for the same architectures as all the others. */
cudaError_t sds_cuda_probe(void);

#ifdef __cplusplus
}
#endif
