/* The one table of SDSTuning's fields. bench/ARCH-TUNING.md says how each default was found. */
#include "tuning/fields.h"

#define FIELD(name) #name, offsetof(SDSTuning, name)

enum {
    NEITHER = 0,
    CPU = SDS_TUNED_ON_CPU,
    CUDA = SDS_TUNED_ON_CUDA,
    BOTH = CPU | CUDA,
    ORDER = BOTH | SDS_ONLY_ORDERS,
};

/* Name; least, most, step; traits; help. Then the defaults for a CPU, for GPUs with 2048
 * threads per multiprocessor, for those with fewer, and for unknown ones.
 * A search takes the fields in this order, so those that matter most come first. */
static const struct {
    SDSTuningField field;
    int32_t defaults[CLASS_COUNT];
} table[] = {
    {{FIELD(threads), 1, 1024, 1, CPU, "host threads; by default as many as the process may use"},
     {SDS_AUTOMATIC, SDS_AUTOMATIC, SDS_AUTOMATIC, SDS_AUTOMATIC}},
    {{FIELD(amalgamation_zeros), 0, 1 << 20, 1, BOTH,
      "a front merges with its parent if that adds at most this many zeros to L"},
     {24, 96, 24, 96}},
    {{FIELD(amalgamation_percent), 0, 100, 1, BOTH,
      "a front may merge with its parent if at most this percentage of the result is zeros"},
     {10, 10, 10, 10}},
    {{FIELD(amalgamation_siblings), 2, INT32_MAX, 1, BOTH,
      "at least this many siblings may merge with each other, or be summed in batches"},
     {8, 8, 8, 8}},
    {{FIELD(whole_front_rows), 0, 1 << 20, 1, BOTH,
      "a front with more rows is factored in tiles; at most 32 on a GPU"},
     {384, 32, 32, 32}},
    {{FIELD(subtree_parallelism), 1, 4096, 1, BOTH,
      "subtrees to aim for per thread or warp, in the factorization"},
     {4, 4, 4, 4}},
    {{FIELD(solve_whole_front_entries), 0, 1 << 30, 1, BOTH,
      "a front with more entries in L is solved in blocks of rows"},
     {1 << 17, 768, 768, 768}},
    {{FIELD(solve_subtree_parallelism), 1, 4096, 1, BOTH,
      "subtrees to aim for per thread or warp, in the solve"},
     {8, 4, 4, 4}},
    {{FIELD(solve_columns), 1, MOST_SOLVE_COLUMNS, 1, CPU,
      "right-hand sides in one pass over L on a CPU (at most 8), or copied to a GPU at once"},
     {8, 4, 4, 4}},

    {{FIELD(cpu_tile), 16, 1024, 16, CPU, "rows and columns in a CPU tile"}, {192, 192, 192, 192}},
    {{FIELD(cpu_small_front_rows), 0, 256, 1, CPU,
      "a front with more rows uses the kernels with packed operands"},
     {96, 96, 96, 96}},
    {{FIELD(cpu_product_depth), 8, MOST_PRODUCT_DEPTH, 8, CPU,
      "the inner dimension of one block of a matrix product"},
     {256, 256, 256, 256}},
    {{FIELD(cpu_solve_rows), 16, 4096, 16, CPU, "rows in a block of the CPU's solve"},
     {256, 256, 256, 256}},
    {{FIELD(cpu_packed_front_entries), 0, 1 << 20, 1, CPU,
      "checked solves use a packed copy of L if a front has fewer nonzeros, on average"},
     {64, 64, 64, 64}},
    {{FIELD(cpu_packed_group_entries), 1, 1 << 24, 1, CPU,
      "the nonzeros of that copy that a thread takes at once"},
     {1 << 14, 1 << 14, 1 << 14, 1 << 14}},
    {{FIELD(cpu_batch_entries), 0, 1 << 30, 1, NEITHER,
      "a batch's members share vectors if L has at most this many entries"},
     {1 << 19, 1 << 19, 1 << 19, 1 << 19}},
    {{FIELD(cpu_batch_front_rows), 0, 4096, 1, NEITHER,
      "they share vectors only if no front has more rows than this"},
     {160, 160, 160, 160}},
    {{FIELD(cpu_parallel_min_us), 0, 1 << 30, 1, CPU,
      "a factorization or solve predicted to take fewer microseconds runs on one thread"},
     {100, 100, 100, 100}},
    {{FIELD(cpu_stack), 0, 1 << 30, 1, CPU,
      "the size of each thread's stack of contribution blocks, in values"},
     {1 << 20, 1 << 20, 1 << 20, 1 << 20}},
    {{FIELD(cpu_prefetch_bytes), 0, 1 << 20, 64, CPU, "how far ahead to prefetch L, in bytes"},
     {8192, 8192, 8192, 8192}},
    {{FIELD(cpu_isa), ISA_PORTABLE, ISA_AVX512, 1, CPU,
      "the widest instruction set allowed: 0 portable, 1 AVX2, 2 AVX-512"},
     {ISA_AVX512, ISA_AVX512, ISA_AVX512, ISA_AVX512}},
    {{FIELD(cpu_idle_us), 0, 1000000, 1, NEITHER,
      "microseconds for which an idle thread spins before it sleeps"},
     {200, 200, 200, 200}},

    {{FIELD(factor_workgroup), 64, 256, 192, CUDA,
      "threads per block in the factorization; tiles are then 32 or 64 wide"},
     {256, 256, 64, 256}},
    {{FIELD(solve_workgroup), 32, 256, 32, CUDA,
      "threads per block in the solve, and so rows per task"},
     {128, 128, 128, 128}},
    {{FIELD(warp_stack), 0, 512, 1, CUDA,
      "the size of each warp's stack of contribution blocks in shared memory, in values"},
     {512, 512, 512, 512}},
    {{FIELD(solve_warp_stack), 0, 1 << 16, 1, CUDA,
      "the size of each warp's stack of contributions in the solve, in rows"},
     {256, 256, 256, 256}},
    {{FIELD(max_blocks), 1, 1 << 16, 1, CUDA,
      "the most thread blocks in a launch; lower it on a shared GPU"},
     {1 << 16, 1 << 16, 1 << 16, 1 << 16}},
    {{FIELD(poll_pause_ns), 1, 1000, 1, CUDA,
      "nanoseconds between a waiting warp's polls; ten times as many in a long wait"},
     {20, 20, 20, 20}},
    {{FIELD(wide_strategy), WIDE_MERGED, WIDE_HOST, 1, CUDA,
      "what factors wide fronts in Cholesky: 0 SDS's kernel, 1 cuSOLVER and cuBLAS"},
     {WIDE_MERGED, WIDE_MERGED, WIDE_MERGED, WIDE_MERGED}},
    {{FIELD(wide_host_min), 1, INT32_MAX, 1, CUDA,
      "under wide_strategy 1, a front with at least this many rows is wide"},
     {2048, 2048, 2048, 2048}},
    {{FIELD(graph_max_n), 0, INT32_MAX, 1, NEITHER,
      "for a matrix up to this order, repeated calls are replayed as CUDA graphs"},
     {0, 0, 0, 0}},
    {{FIELD(spin_cap), 1, INT32_MAX, 1, NEITHER,
      "a kernel gives up if no task finishes during this many rounds of 256 polls"},
     {1 << 17, 1 << 17, 1 << 17, 1 << 20}},

    {{FIELD(path_budget), 0, 1 << 20, 1, BOTH,
      "a task costing more than this many synchronizations ends rather than wait"},
     {24, 3, 3, 3}},
    {{FIELD(ordering_parallelism), 1, 1 << 16, 1, ORDER,
      "the core count assumed when comparing orderings"},
     {2, 200, 200, 200}},
    {{FIELD(nd_leaf_size), 1, 1 << 20, 1, ORDER,
      "dissection stops at subgraphs with this many vertices"},
     {64, 16, 16, 16}},
    {{FIELD(nd_imbalance), 1, 500, 1, ORDER,
      "the imbalance allowed in a bisection, in thousandths"},
     {300, 300, 300, 300}},
    {{FIELD(nd_retries), 0, 64, 1, ORDER,
      "the most times to repeat a bisection whose separator causes many flops"},
     {5, 0, 0, 0}},
    {{FIELD(nd_nseps), 1, 64, 1, ORDER, "separators that METIS computes for each bisection"},
     {1, 1, 1, 1}},
    {{FIELD(amd_max_entries), 0, INT32_MAX, 1, ORDER,
      "minimum degree is tried first up to this many entries of the reduced matrix"},
     {1 << 26, 1 << 26, 1 << 26, 1 << 26}},
    {{FIELD(dense_row_factor), 1, 1 << 16, 1, ORDER,
      "dissection puts a row last if it exceeds this multiple of both sqrt(n) and the mean"},
     {10, 10, 10, 10}},
    {{FIELD(expected_factorizations), 1, INT32_MAX, 1, SDS_ONLY_ORDERS,
      "the factorizations that will follow an analysis; more buy a better ordering"},
     {40, 2000, 2000, 2000}},
    {{FIELD(nd_seed), 0, INT32_MAX, 1, SDS_ONLY_ORDERS, "the seed of METIS's random choices"},
     {1, 1, 1, 1}},
};

_Static_assert(sizeof table / sizeof *table == TUNING_FIELD_COUNT, "a field lacks its row");

const SDSTuningField *sds_tuning_field(int32_t index)
{
    return index >= 0 && index < TUNING_FIELD_COUNT ? &table[index].field : NULL;
}

int32_t sds_tuning_default(int32_t index, DeviceClass device_class)
{
    return table[index].defaults[device_class];
}
