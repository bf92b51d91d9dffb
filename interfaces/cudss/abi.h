/* The binary interface of NVIDIA's cuDSS, for ABI = 7 (0.7), 8 (0.8) or 10 (1.0).
 *
 * These declarations are SDS's own. tests/interfaces/check-cudss-abi compares them with NVIDIA's,
 * by giving NVIDIAS_HEADER. */
#pragma once

#include <cuda_runtime_api.h>
#include <library_types.h>
#include <stdint.h>
#include <stdio.h>

/* Before 0.8, inputs were not const, and offsets had the type of the indices. */
#if ABI >= 8
#define IN const
#define SINCE_8(...) __VA_ARGS__
#else
#define IN
#define SINCE_8(...)
#endif

#pragma GCC visibility push(default)
#ifdef NVIDIAS_HEADER
#include NVIDIAS_HEADER
#else
#include "abi_calls.h"
#endif
#pragma GCC visibility pop

/* The type of an array's elements has the same values in every ABI, but in 0.8 another name. */
#if ABI == 8 && defined(NVIDIAS_HEADER)
#define ElementType cudssDataType_t
#elif defined(NVIDIAS_HEADER)
#define ElementType cudaDataType_t
#endif
