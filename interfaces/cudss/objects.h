/* What the client's four kinds of handle point to. */
#pragma once

#include <stdbool.h>

#include "arrays.h"

struct cudssContext {
    cudaStream_t stream;
    cudssDeviceMemHandler_t device_memory;
#if ABI >= 10
    cudssPinnedMemHandler_t pinned_memory; /* never called */
#endif
};

enum {
#if ABI >= 10
    SETTING_COUNT = CUDSS_CONFIG_MEMORY_OPTIMIZATION_SETTING + 1
#elif ABI >= 8
    SETTING_COUNT = CUDSS_CONFIG_ND_UBFACTOR + 1
#else
    SETTING_COUNT = CUDSS_CONFIG_DETERMINISTIC_MODE + 1
#endif
};

struct cudssConfig {
    union {
        int narrow;
        int64_t wide;
        double real;
    } settings[SETTING_COUNT];
};

#define SETTING(config, name) ((config)->settings[CUDSS_CONFIG_##name].narrow)
#define REAL_SETTING(config, name) ((config)->settings[CUDSS_CONFIG_##name].real)

struct cudssMatrix {
    int format;
    int64_t rows, columns;
    void *values;
    cudaDataType_t value_type;

    int64_t ld; /* dense */
    cudssLayout_t layout;

    int64_t nnz; /* CSR */
    void *starts, *ends, *indices;
    cudaDataType_t offset_type, index_type;
    cudssMatrixType_t type;
    cudssMatrixViewType_t view;
    cudssIndexBase_t base;
};

/* A copy of an array of integers, whose width is known only once its length is. */
typedef struct {
    void *data;
    size_t bytes;
} Integers;

/* What is known of a member's factor. The last two are since the client has reset INFO. */
typedef struct {
    bool is_factored;
    bool has_news;         /* it has been made or used, so INFO must tell of a failed pivot */
    bool solve_has_failed; /* or its Schur complement */
} Member;

struct cudssData {
    Integers user_perm, schur_marks, mask;
    const int32_t *interrupt;
    DeviceMemory memory;

    /* From the reordering on. The solver's values, x and b are always on the device. */
    SDSSolver *solver;
    struct cudssMatrix matrix; /* but for its arrays, which may be gone */
    int32_t members, schur_rows;
    int32_t index; /* of the member that the last phase took alone, or -1 */
    Member *states;
    int32_t *selected; /* as the solver has it */
    Buffer values;     /* the client may change its own before the solve, which reads them again */
    Buffer staging;    /* for results on the host, or of one member */

    /* A failed factorization stays in `info`, once the client has read it, until it resets that. */
    int info;
    bool is_in_graph; /* so there may always be news */
    bool is_checked, has_tolerance;
};

static inline bool is_cholesky(const struct cudssMatrix *matrix)
{
    return matrix->type == CUDSS_MTYPE_SPD || matrix->type == CUDSS_MTYPE_HPD;
}

static inline size_t bytes_of(cudaDataType_t type)
{
    return type == CUDA_R_64F || type == CUDA_R_64I ? sizeof(int64_t) : sizeof(int32_t);
}

static inline SDSType sds_type(cudaDataType_t type)
{
    if (type == CUDA_R_64F || type == CUDA_R_32F)
        return type == CUDA_R_64F ? SDS_FLOAT64 : SDS_FLOAT32;
    return type == CUDA_R_64I ? SDS_INT64 : SDS_INT32;
}

/* Elements of an array on the host. */

static inline double real_at(const void *array, cudaDataType_t type, int64_t place)
{
    return type == CUDA_R_64F ? ((const double *)array)[place] : ((const float *)array)[place];
}

static inline void store_number(void *array, cudaDataType_t type, int64_t place, double value)
{
    if (type == CUDA_R_64F)
        ((double *)array)[place] = value;
    else if (type == CUDA_R_32F)
        ((float *)array)[place] = (float)value;
    else if (type == CUDA_R_64I)
        ((int64_t *)array)[place] = (int64_t)value;
    else
        ((int32_t *)array)[place] = (int32_t)value;
}
