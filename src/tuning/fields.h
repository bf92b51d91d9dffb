/* The values that SDSTuning's fields take, and their defaults. */
#pragma once

#include <sds/sds.h>

typedef enum { ISA_PORTABLE, ISA_AVX2, ISA_AVX512 } InstructionSet;

typedef enum { WIDE_MERGED, WIDE_HOST } WideStrategy;

/* Machines that share their defaults. The GPUs go by their threads a multiprocessor. */
typedef enum { CLASS_CPU, CLASS_GPU_2048, CLASS_GPU_1536, CLASS_UNKNOWN, CLASS_COUNT } DeviceClass;

enum { TUNING_FIELD_COUNT = (sizeof(SDSTuning) - sizeof(size_t)) / sizeof(int32_t) };

/* The ends of two ranges. The second sizes an array on a thread's stack. */
enum { MOST_SOLVE_COLUMNS = 16, MOST_PRODUCT_DEPTH = 512 };

/* Of sds_tuning_field(index). */
int32_t sds_tuning_default(int32_t index, DeviceClass device_class);
