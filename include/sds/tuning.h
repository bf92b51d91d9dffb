/* The performance settings of SDS. Included by sds.h. */
#ifndef SDS_TUNING_H
#define SDS_TUNING_H

#include <stddef.h>
#include <stdint.h>

#define SDS_AUTOMATIC (-1)

/* Start from sds_default_tuning. SDS_AUTOMATIC in any field means its default. The analysis reads
 * the fields, and bench/ARCH-TUNING.md gives the range and meaning of each.
 *
 * Many fields change the rounding as well as the speed. Without pivoting, that can decide whether a
 * pivot fails, how accurate x is, and the inertia of an ill-conditioned matrix. Too small a
 * spin_cap makes calls fail with SDS_ERROR_DEVICE. */
typedef struct {
    size_t size;

    int32_t threads;

    /* The ordering */
    int32_t nd_nseps;
    int32_t nd_seed;
    int32_t nd_retries;
    int32_t nd_imbalance;
    int32_t nd_leaf_size;
    int32_t amd_max_entries;
    int32_t dense_row_factor;
    int32_t ordering_parallelism;

    /* The fronts and the plans */
    int32_t amalgamation_zeros;
    int32_t amalgamation_percent;
    int32_t whole_front_rows;
    int32_t subtree_parallelism;
    int32_t path_budget;
    int32_t solve_whole_front_entries;
    int32_t solve_subtree_parallelism;
    int32_t solve_columns;

    /* The CPU back end */
    int32_t cpu_isa;
    int32_t cpu_tile;
    int32_t cpu_product_depth;
    int32_t cpu_small_front_rows;
    int32_t cpu_solve_rows;
    int32_t cpu_stack;
    int32_t cpu_prefetch_bytes;
    int32_t cpu_parallel_min_us;
    int32_t cpu_idle_us;

    /* The CUDA back end */
    int32_t factor_workgroup;
    int32_t solve_workgroup;
    int32_t warp_stack;
    int32_t solve_warp_stack;
    int32_t max_blocks;
    int32_t poll_pause_ns;
    int32_t spin_cap;
    int32_t wide_strategy;
    int32_t wide_host_min;
    int32_t graph_max_n;

    /* More of the CPU back end */
    int32_t cpu_packed_front_entries;
    int32_t cpu_packed_group_entries;

    /* More of the analysis */
    int32_t expected_factorizations;
    int32_t amalgamation_siblings;

    /* Batches on the CPU */
    int32_t cpu_batch_entries;
    int32_t cpu_batch_front_rows;
} SDSTuning;

typedef enum {
    /* A tuner can choose the field by timing a refactorization and a solve on that back end.
     * Fields that timing cannot decide, such as spin_cap and cpu_idle_us, have neither trait. */
    SDS_TUNED_ON_CPU = 1,
    SDS_TUNED_ON_CUDA = 2,
    SDS_ONLY_ORDERS = 4 /* only the reordering reads the field */
} SDSTuningTrait;

/* One int32_t field of SDSTuning. The library owns this description, and may append to it. */
typedef struct {
    const char *name;
    size_t offset;             /* in SDSTuning */
    int32_t least, most, step; /* it takes least, least + step, ..., most, and SDS_AUTOMATIC */
    int32_t traits;            /* a sum of SDSTuningTrait */
    const char *help;
} SDSTuningField;

#endif
