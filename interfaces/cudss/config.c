/* The settings. All are kept, and the phases read those that mean something to SDS. */
#include <stdlib.h>
#include <string.h>

#include "objects.h"

cudssStatus_t cudssConfigCreate(cudssConfig_t *config)
{
    ENTER();
    REQUIRE(config);
    TRY(host_allocate(config, 1, sizeof **config));
    cudssConfig_t own = *config;
    REAL_SETTING(own, PIVOT_THRESHOLD) = 1;
    REAL_SETTING(own, PIVOT_EPSILON) = -1; /* for the default of the matrix's precision */
    own->settings[CUDSS_CONFIG_MAX_LU_NNZ].wide = -1;
    own->settings[CUDSS_CONFIG_HYBRID_DEVICE_MEMORY_LIMIT].wide = -1;
    SETTING(own, HOST_NTHREADS) = SETTING(own, UBATCH_INDEX) = -1;
    SETTING(own, UBATCH_SIZE) = SETTING(own, DEVICE_COUNT) = 1;
    SETTING(own, USE_CUDA_REGISTER_MEMORY) = SETTING(own, USE_SUPERPANELS) = 1;
    SETTING(own, ND_NLEVELS) = 10;
    SINCE_8(SETTING(own, ND_UBFACTOR) = 20;)
    return CUDSS_STATUS_SUCCESS;
}

cudssStatus_t cudssConfigDestroy(cudssConfig_t config)
{
    free(config);
    return CUDSS_STATUS_SUCCESS;
}

static cudssStatus_t find_size(cudssConfigParam_t which, size_t *bytes)
{
    if ((unsigned)which >= SETTING_COUNT)
        return FAIL(INVALID_VALUE, "there is no setting %d", (int)which);
    const bool is_wide = which == CUDSS_CONFIG_IR_TOL || which == CUDSS_CONFIG_PIVOT_THRESHOLD ||
                         which == CUDSS_CONFIG_PIVOT_EPSILON || which == CUDSS_CONFIG_MAX_LU_NNZ ||
                         which == CUDSS_CONFIG_HYBRID_DEVICE_MEMORY_LIMIT;
    *bytes = is_wide ? sizeof(int64_t) : sizeof(int);
    return CUDSS_STATUS_SUCCESS;
}

cudssStatus_t cudssConfigSet(cudssConfig_t config, cudssConfigParam_t which, IN void *value,
                             size_t bytes)
{
    ENTER();
    REQUIRE(config);
    REQUIRE(value);
    size_t needed = 0;
    TRY(find_size(which, &needed));
    if (which == CUDSS_CONFIG_DEVICE_INDICES ? bytes < needed : bytes != needed)
        return FAIL(INVALID_VALUE, "setting %d has %zu bytes, not %zu", (int)which, needed, bytes);
    if (which == CUDSS_CONFIG_DEVICE_COUNT && *(const int *)value != 1)
        return FAIL(NOT_SUPPORTED, "SDS works on one GPU");
    memcpy(&config->settings[which], value, needed);
    return CUDSS_STATUS_SUCCESS;
}

cudssStatus_t cudssConfigGet(cudssConfig_t config, cudssConfigParam_t which, void *value,
                             size_t bytes, size_t *written)
{
    ENTER();
    REQUIRE(config);
    size_t needed = 0;
    TRY(find_size(which, &needed));
    if (written)
        *written = needed;
    if (written && bytes == 0)
        return CUDSS_STATUS_SUCCESS;
    REQUIRE(value);
    if (bytes < needed)
        return FAIL(INVALID_VALUE, "setting %d has %zu bytes, not %zu", (int)which, needed, bytes);
    memcpy(value, &config->settings[which], needed);
    return CUDSS_STATUS_SUCCESS;
}
