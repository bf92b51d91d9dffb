/* The interface that compiled programs rely on, for 64-bit Linux. This file compiles only against
 * headers that keep it. Append what is new; change no line, except to let a struct grow. A new
 * field starts at the old size, and a struct with a `size` ends with no padding. */
#include <sds/profile.h>
#include <sds/sds.h>

#define VALUE(constant, value) _Static_assert((constant) == (value), #constant " has changed")
#define SIZE(Type, bytes)                                                                          \
    _Static_assert(sizeof(Type) == (bytes), #Type " has a new size: list its new fields here")
#define FIELD(Struct, name, offset, Type)                                                          \
    _Static_assert(offsetof(Struct, name) == (offset) &&                                           \
                       __builtin_types_compatible_p(__typeof__(((Struct *)0)->name), Type),        \
                   #Struct "." #name " has moved or changed its type")

VALUE(SDS_OK, 0);
VALUE(SDS_ERROR_ARGUMENT, 1);
VALUE(SDS_ERROR_STATE, 2);
VALUE(SDS_ERROR_MEMORY, 3);
VALUE(SDS_ERROR_TOO_LARGE, 4);
VALUE(SDS_ERROR_NOT_SUPPORTED, 5);
VALUE(SDS_ERROR_DEVICE, 6);
VALUE(SDS_ERROR_FAILED_FACTOR, 7);
VALUE(SDS_ERROR_INACCURATE, 8);
VALUE(SDS_ERROR_INTERRUPTED, 9);
VALUE(SDS_ERROR_INTERNAL, 10);
VALUE(SDS_ERROR_SINGULAR, 11);

VALUE(SDS_UNCHECKED, 0);
VALUE(SDS_CONFIRMED, 1);
VALUE(SDS_BORDERLINE, 2);

VALUE(SDS_SPD, 0);
VALUE(SDS_SYMMETRIC, 1);
VALUE(SDS_INDEFINITE, 2);

VALUE(SDS_BACKEND_AUTO, 0);
VALUE(SDS_BACKEND_CPU, 1);
VALUE(SDS_BACKEND_CUDA, 2);

VALUE(SDS_FLOAT64, 1);
VALUE(SDS_FLOAT32, 2);
VALUE(SDS_INT32, 3);
VALUE(SDS_INT64, 4);
VALUE(SDS_TEXT, 5);
VALUE(SDS_POINTER, 6);

VALUE(SDS_CSR, 0);
VALUE(SDS_CSC, 1);
VALUE(SDS_TRIPLETS, 2);

VALUE(SDS_LOWER, 0);
VALUE(SDS_UPPER, 1);
VALUE(SDS_FULL, 2);
VALUE(SDS_LOWER_PART, 3);
VALUE(SDS_UPPER_PART, 4);

VALUE(SDS_HOST, 0);
VALUE(SDS_DEVICE, 1);

VALUE(SDS_PHASE_REORDERING, 1);
VALUE(SDS_PHASE_SYMBOLIC_FACTORIZATION, 2);
VALUE(SDS_PHASE_ANALYSIS, 3);
VALUE(SDS_PHASE_FACTORIZATION, 4);
VALUE(SDS_PHASE_REFACTORIZATION, 8);
VALUE(SDS_PHASE_SOLVE, 16);
VALUE(SDS_PHASE_PERMUTATION, 32);
VALUE(SDS_PHASE_FORWARD, 64);
VALUE(SDS_PHASE_DIAGONAL, 128);
VALUE(SDS_PHASE_BACKWARD, 256);
VALUE(SDS_PHASE_INVERSE_PERMUTATION, 512);
VALUE(SDS_PHASE_CONDENSATION, 96);
VALUE(SDS_PHASE_EXPANSION, 896);

VALUE(SDS_AUTOMATIC, -1);

VALUE(SDS_TUNED_ON_CPU, 1);
VALUE(SDS_TUNED_ON_CUDA, 2);
VALUE(SDS_ONLY_ORDERS, 4);

FIELD(SDSMatrix, size, 0, size_t);
FIELD(SDSMatrix, n, 8, int64_t);
FIELD(SDSMatrix, nnz, 16, int64_t);
FIELD(SDSMatrix, rows, 24, const void *);
FIELD(SDSMatrix, columns, 32, const void *);
FIELD(SDSMatrix, values, 40, const void *);
FIELD(SDSMatrix, format, 48, SDSFormat);
FIELD(SDSMatrix, view, 52, SDSView);
FIELD(SDSMatrix, index_type, 56, SDSType);
FIELD(SDSMatrix, value_type, 60, SDSType);
FIELD(SDSMatrix, base, 64, int32_t);
FIELD(SDSMatrix, index_memory, 68, SDSMemory);
FIELD(SDSMatrix, value_memory, 72, SDSMemory);
FIELD(SDSMatrix, unused, 76, int32_t);
SIZE(SDSMatrix, 80);

FIELD(SDSVectors, size, 0, size_t);
FIELD(SDSVectors, x, 8, void *);
FIELD(SDSVectors, b, 16, const void *);
FIELD(SDSVectors, count, 24, int64_t);
FIELD(SDSVectors, ldx, 32, int64_t);
FIELD(SDSVectors, ldb, 40, int64_t);
SIZE(SDSVectors, 48);

FIELD(SDSInertia, size, 0, size_t);
FIELD(SDSInertia, positive, 8, int64_t);
FIELD(SDSInertia, negative, 16, int64_t);
FIELD(SDSInertia, zero, 24, int64_t);
SIZE(SDSInertia, 32);

FIELD(SDSOutcome, info, 0, int64_t);
FIELD(SDSOutcome, positive, 8, int64_t);
FIELD(SDSOutcome, negative, 16, int64_t);
FIELD(SDSOutcome, zero, 24, int64_t);
FIELD(SDSOutcome, npivots, 32, int64_t);
FIELD(SDSOutcome, inertia_check, 40, int64_t);
FIELD(SDSOutcome, solve_check, 48, int64_t);
SIZE(SDSOutcome, 56);

FIELD(SDSAllocator, size, 0, size_t);
FIELD(SDSAllocator, allocate, 8, void *(*)(void *, size_t));
FIELD(SDSAllocator, release, 16, void (*)(void *, void *));
FIELD(SDSAllocator, context, 24, void *);
SIZE(SDSAllocator, 32);

FIELD(SDSTuningField, name, 0, const char *);
FIELD(SDSTuningField, offset, 8, size_t);
FIELD(SDSTuningField, least, 16, int32_t);
FIELD(SDSTuningField, most, 20, int32_t);
FIELD(SDSTuningField, step, 24, int32_t);
FIELD(SDSTuningField, traits, 28, int32_t);
FIELD(SDSTuningField, help, 32, const char *);
SIZE(SDSTuningField, 40);

FIELD(SDSTuning, size, 0, size_t);
FIELD(SDSTuning, threads, 8, int32_t);
FIELD(SDSTuning, nd_nseps, 12, int32_t);
FIELD(SDSTuning, nd_seed, 16, int32_t);
FIELD(SDSTuning, nd_retries, 20, int32_t);
FIELD(SDSTuning, nd_imbalance, 24, int32_t);
FIELD(SDSTuning, nd_leaf_size, 28, int32_t);
FIELD(SDSTuning, amd_max_entries, 32, int32_t);
FIELD(SDSTuning, dense_row_factor, 36, int32_t);
FIELD(SDSTuning, ordering_parallelism, 40, int32_t);
FIELD(SDSTuning, amalgamation_zeros, 44, int32_t);
FIELD(SDSTuning, amalgamation_percent, 48, int32_t);
FIELD(SDSTuning, whole_front_rows, 52, int32_t);
FIELD(SDSTuning, subtree_parallelism, 56, int32_t);
FIELD(SDSTuning, path_budget, 60, int32_t);
FIELD(SDSTuning, solve_whole_front_entries, 64, int32_t);
FIELD(SDSTuning, solve_subtree_parallelism, 68, int32_t);
FIELD(SDSTuning, solve_columns, 72, int32_t);
FIELD(SDSTuning, cpu_isa, 76, int32_t);
FIELD(SDSTuning, cpu_tile, 80, int32_t);
FIELD(SDSTuning, cpu_product_depth, 84, int32_t);
FIELD(SDSTuning, cpu_small_front_rows, 88, int32_t);
FIELD(SDSTuning, cpu_solve_rows, 92, int32_t);
FIELD(SDSTuning, cpu_stack, 96, int32_t);
FIELD(SDSTuning, cpu_prefetch_bytes, 100, int32_t);
FIELD(SDSTuning, cpu_parallel_min_us, 104, int32_t);
FIELD(SDSTuning, cpu_idle_us, 108, int32_t);
FIELD(SDSTuning, factor_workgroup, 112, int32_t);
FIELD(SDSTuning, solve_workgroup, 116, int32_t);
FIELD(SDSTuning, warp_stack, 120, int32_t);
FIELD(SDSTuning, solve_warp_stack, 124, int32_t);
FIELD(SDSTuning, max_blocks, 128, int32_t);
FIELD(SDSTuning, poll_pause_ns, 132, int32_t);
FIELD(SDSTuning, spin_cap, 136, int32_t);
FIELD(SDSTuning, wide_strategy, 140, int32_t);
FIELD(SDSTuning, wide_host_min, 144, int32_t);
FIELD(SDSTuning, graph_max_n, 148, int32_t);
FIELD(SDSTuning, cpu_packed_front_entries, 152, int32_t);
FIELD(SDSTuning, cpu_packed_group_entries, 156, int32_t);
FIELD(SDSTuning, expected_factorizations, 160, int32_t);
FIELD(SDSTuning, amalgamation_siblings, 164, int32_t);
FIELD(SDSTuning, cpu_batch_entries, 168, int32_t);
FIELD(SDSTuning, cpu_batch_front_rows, 172, int32_t);
SIZE(SDSTuning, 176);

VALUE(SDS_TASK_CHAIN, 0);
VALUE(SDS_TASK_SINGLE_TILE, 1);
VALUE(SDS_TASK_DIAGONAL_TILE, 2);
VALUE(SDS_TASK_PANEL_TILE, 3);
VALUE(SDS_TASK_UPDATE_TILE, 4);
VALUE(SDS_TASK_LIBRARY_FRONT, 5);
VALUE(SDS_TASK_FORWARD_CHAIN, 6);
VALUE(SDS_TASK_FORWARD_BLOCK, 7);
VALUE(SDS_TASK_BACKWARD_CHAIN, 8);
VALUE(SDS_TASK_BACKWARD_BLOCK, 9);
VALUE(SDS_TASK_PERMUTATION, 10);

FIELD(SDSFront, border, 0, const int32_t *);
FIELD(SDSFront, zeros, 8, int64_t);
FIELD(SDSFront, parent, 16, int32_t);
FIELD(SDSFront, first_pivot, 20, int32_t);
FIELD(SDSFront, pivots, 24, int32_t);
FIELD(SDSFront, rows, 28, int32_t);
SIZE(SDSFront, 32);

FIELD(SDSLanes, operations, 0, double);
FIELD(SDSLanes, useful, 8, double);
FIELD(SDSLanes, zeros, 16, double);
FIELD(SDSLanes, gathers, 24, double);
FIELD(SDSLanes, gathered, 32, double);
SIZE(SDSLanes, 40);

FIELD(SDSTask, start, 0, int64_t);
FIELD(SDSTask, end, 8, int64_t);
FIELD(SDSTask, waiting, 16, int64_t);
FIELD(SDSTask, critical, 24, int64_t);
FIELD(SDSTask, flops, 32, double);
FIELD(SDSTask, bytes, 40, double);
FIELD(SDSTask, lanes, 48, const SDSLanes *);
FIELD(SDSTask, fronts, 56, const int32_t *);
FIELD(SDSTask, front_count, 64, int32_t);
FIELD(SDSTask, row, 68, int32_t);
FIELD(SDSTask, column, 72, int32_t);
FIELD(SDSTask, kind, 76, SDSTaskKind);
FIELD(SDSTask, worker, 80, int32_t);
FIELD(SDSTask, worker_count, 84, int32_t);
SIZE(SDSTask, 88);

FIELD(SDSProfile, fronts, 0, const SDSFront *const *);
FIELD(SDSProfile, front_count, 8, int64_t);
FIELD(SDSProfile, tasks, 16, const SDSTask *const *);
FIELD(SDSProfile, task_count, 24, int64_t);
FIELD(SDSProfile, critical_path, 32, const int64_t *);
FIELD(SDSProfile, critical_count, 40, int64_t);
FIELD(SDSProfile, call, 48, int64_t);
FIELD(SDSProfile, elapsed, 56, int64_t);
FIELD(SDSProfile, work, 64, int64_t);
FIELD(SDSProfile, span, 72, int64_t);
FIELD(SDSProfile, workers, 80, int32_t);
FIELD(SDSProfile, block_workers, 84, int32_t);
FIELD(SDSProfile, lanes, 88, int32_t);
FIELD(SDSProfile, scaling, 96, int64_t);
FIELD(SDSProfile, kernels, 104, int64_t);
FIELD(SDSProfile, checks, 112, int64_t);
FIELD(SDSProfile, refinement, 120, int64_t);
FIELD(SDSProfile, pivoting, 128, int64_t);
SIZE(SDSProfile, 136);

/* The library exports exactly these. A changed prototype conflicts with its line here. */
SDSStatus sds_create(const SDSMatrix *matrix, SDSStructure structure, SDSBackend backend,
                     const SDSTuning *tuning, SDSSolver **solver);
void sds_destroy(SDSSolver *solver);
SDSStatus sds_set_allocator(SDSSolver *solver, const SDSAllocator *allocator);
SDSStatus sds_set_interrupt(SDSSolver *solver, int (*interrupted)(void *context), void *context);
SDSStatus sds_execute(SDSSolver *solver, SDSPhase phase, const SDSVectors *vectors);
SDSStatus sds_analyze(SDSSolver *solver);
SDSStatus sds_factorize(SDSSolver *solver);
SDSStatus sds_refactorize(SDSSolver *solver);
SDSStatus sds_update(SDSSolver *solver, const void *values);
SDSStatus sds_solve(SDSSolver *solver, void *x, const void *b, int64_t count, int64_t ldx,
                    int64_t ldb);
SDSStatus sds_multiply(SDSSolver *solver, void *y, double alpha, const void *x, int64_t count,
                       int64_t ldy, int64_t ldx);
SDSStatus sds_get_info(SDSSolver *solver, int64_t *info);
SDSStatus sds_get_inertia(SDSSolver *solver, SDSInertia *inertia);
SDSStatus sds_set_param(SDSSolver *solver, const char *name, SDSType type, const void *values,
                        int64_t count);
SDSStatus sds_get_param(SDSSolver *solver, const char *name, SDSType type, void *values,
                        int64_t count);
const char *sds_param_help(int32_t index);
const char *sds_error_message(void);
const char *sds_status_name(SDSStatus status);
const char *sds_version(void);
SDSStatus sds_default_tuning(SDSBackend backend, SDSTuning *tuning);
SDSStatus sds_resolve_tuning(const SDSSolver *solver, SDSTuning *tuning);
const SDSTuningField *sds_tuning_field(int32_t index);
SDSStatus sds_load_tuning(const char *path, SDSTuning *tuning, SDSBackend *backend);
SDSStatus sds_format_tuning(const SDSTuning *tuning, SDSBackend backend, char *text, size_t size);
SDSStatus sds_profile(SDSSolver *solver, SDSPhase phase, const SDSVectors *vectors,
                      SDSProfile **profile);
void sds_destroy_profile(SDSProfile *profile);
const char *sds_task_kind_name(int32_t kind);
SDSStatus sds_get_schur(SDSSolver *solver, void *s, int64_t lds);
SDSStatus sds_get_inverse(SDSSolver *solver, void *diagonal, void *entries);
