/* The emulator's stand-in for the types that CUDA's libraries share. */
#pragma once

typedef enum {
    CUDA_R_32F = 0,
    CUDA_R_64F = 1,
    CUDA_C_64F = 5,
    CUDA_R_32I = 10,
    CUDA_R_64I = 24
} cudaDataType_t;

typedef enum { MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL } libraryPropertyType;
