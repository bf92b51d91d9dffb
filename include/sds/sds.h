/* SDS: a sparse direct solver for symmetric systems, on NVIDIA GPUs and on CPUs.
 *
 * Analyse one pattern, refactorize it with new values, read the inertia, solve:
 *
 *     sds_create(&matrix, SDS_INDEFINITE, SDS_BACKEND_AUTO, NULL, &solver);
 *     sds_analyze(solver);
 *     while (...) {
 *         sds_refactorize(solver);
 *         sds_get_inertia(solver, &inertia);
 *         sds_solve(solver, x, b, 1, 0, 0);
 *     }
 *     sds_destroy(solver);
 *
 * A call that fails returns a status, leaves its cause in sds_error_message and leaves the solver
 * usable. Use a solver from one thread at a time; separate solvers may run on separate threads.
 * Set a struct's `size` field to its sizeof: the library reads and writes no further.
 *
 * SDS_INDEFINITE checks the inertia and each solution; the other structures do not, unless the
 * parameter `checked` is set. docs/accuracy.md has the details. "Waits" below means that a call on
 * CUDA waits for the solver's stream. */
#ifndef SDS_SDS_H
#define SDS_SDS_H

#include <stddef.h>
#include <stdint.h>

#include "tuning.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SDS_API __attribute__((visibility("default")))

typedef struct SDSSolver SDSSolver;

typedef enum {
    SDS_OK = 0,
    SDS_ERROR_ARGUMENT = 1,      /* a bad pointer, index, name or value */
    SDS_ERROR_STATE = 2,         /* a call out of order, or one that would wait in a capture */
    SDS_ERROR_MEMORY = 3,        /* too little host or device memory */
    SDS_ERROR_TOO_LARGE = 4,     /* past a limit of the library, or past `memory_limit` */
    SDS_ERROR_NOT_SUPPORTED = 5, /* this build, machine or back end cannot do it */
    SDS_ERROR_DEVICE = 6,        /* CUDA reported an error, or a kernel stopped making progress */
    SDS_ERROR_FAILED_FACTOR = 7, /* a solve after a factorization whose info is not 0 */
    SDS_ERROR_INACCURATE = 8,    /* a solve missed its tolerance; x holds its best iterate */
    SDS_ERROR_INTERRUPTED = 9,   /* the caller's callback stopped the analysis */
    SDS_ERROR_INTERNAL = 10,     /* a fault in SDS or in a library that it calls */
    SDS_ERROR_SINGULAR = 11      /* the checks found no solution, and x is NaN; or no inverse */
} SDSStatus;

typedef enum {
    SDS_SPD = 0,       /* Cholesky: every pivot must be positive. Unchecked. */
    SDS_SYMMETRIC = 1, /* LDL' without pivoting. Unchecked. */
    SDS_INDEFINITE = 2 /* any symmetric matrix: checked, and with pivoting where need be */
} SDSStructure;

typedef enum { SDS_BACKEND_AUTO = 0, SDS_BACKEND_CPU = 1, SDS_BACKEND_CUDA = 2 } SDSBackend;

typedef enum {
    SDS_FLOAT64 = 1,
    SDS_FLOAT32 = 2,
    SDS_INT32 = 3,
    SDS_INT64 = 4,
    SDS_TEXT = 5,   /* parameters only: a NUL-terminated string */
    SDS_POINTER = 6 /* parameters only: a void *, such as a cudaStream_t */
} SDSType;

typedef enum { SDS_CSR = 0, SDS_CSC = 1, SDS_TRIPLETS = 2 } SDSFormat;

/* Which entries are stored, and which of them are read. */
typedef enum {
    SDS_LOWER = 0,      /* an entry above the diagonal is an error */
    SDS_UPPER = 1,      /* an entry below it is an error */
    SDS_FULL = 2,       /* the pattern must be symmetric; the lower triangle's values are read */
    SDS_LOWER_PART = 3, /* entries above the diagonal are ignored */
    SDS_UPPER_PART = 4  /* entries below it are ignored */
} SDSView;

typedef enum { SDS_HOST = 0, SDS_DEVICE = 1 } SDSMemory;

/* A symmetric matrix. Entries may come in any order, duplicates add up, and an absent diagonal
 * entry is zero. n and nnz are each below 2^31. */
typedef struct {
    size_t size;
    int64_t n;
    int64_t nnz;         /* stored entries */
    const void *rows;    /* CSR: n + 1 offsets. Otherwise nnz row indices. Copied. */
    const void *columns; /* CSC: n + 1 offsets. Otherwise nnz column indices. Copied. */
    const void *values;  /* nnz values. Not copied: read by each factorization, and by a
                            refined solve; a checked one may.
                            May be NULL until sds_update. A batch (`ubatch_size`) has nnz for each
                            member in turn. */
    SDSFormat format;
    SDSView view;
    SDSType index_type;     /* SDS_INT32 or SDS_INT64 */
    SDSType value_type;     /* SDS_FLOAT64 or SDS_FLOAT32; also that of every x and b */
    int32_t base;           /* 0 or 1: the first index and the first offset */
    SDSMemory index_memory; /* where `rows` and `columns` are */
    SDSMemory value_memory; /* where `values` is, and every x and b */
    int32_t unused; /* Padding, never read. It keeps any future field past today's `size`. */
} SDSMatrix;

/* Right-hand sides and solutions: `count` columns of n values each. In a batch every member has
 * that many, which follow those of the member before. */
typedef struct {
    size_t size;
    void *x;       /* written; may be b itself, with the same leading dimension */
    const void *b; /* read */
    int64_t count;
    int64_t ldx, ldb; /* leading dimensions, in values; 0 means n */
} SDSVectors;

typedef enum {
    SDS_PHASE_REORDERING = 1,
    SDS_PHASE_SYMBOLIC_FACTORIZATION = 2,
    SDS_PHASE_ANALYSIS = 3, /* both of the above */
    SDS_PHASE_FACTORIZATION = 4,
    SDS_PHASE_REFACTORIZATION = 8,
    SDS_PHASE_SOLVE = 16,

    /* The parts of a solve, where P A P' = L D L' with a unit L. Any sum of them is a phase, which
     * takes them in this order. They never refine. */
    SDS_PHASE_PERMUTATION = 32,          /* x = P b */
    SDS_PHASE_FORWARD = 64,              /* x = inverse(L) b */
    SDS_PHASE_DIAGONAL = 128,            /* x = inverse(D) b */
    SDS_PHASE_BACKWARD = 256,            /* x = inverse(L') b */
    SDS_PHASE_INVERSE_PERMUTATION = 512, /* x = P' b */

    /* The two halves. With `schur_rows`, the first ends x with the Schur complement's right-hand
     * side. Put its solution in that place, and the second gives the whole solution. */
    SDS_PHASE_CONDENSATION = 96,
    SDS_PHASE_EXPANSION = 896
} SDSPhase;

/* The signs of the eigenvalues or pivots. After a failure, the failed pivot and all later ones
 * count as zero. */
typedef struct {
    size_t size;
    int64_t positive, negative, zero;
} SDSInertia;

/* What a check has found. */
typedef enum {
    SDS_UNCHECKED = 0, /* none was made, or it did not pass */
    SDS_CONFIRMED = 1,
    SDS_BORDERLINE = 2 /* the inertia is that of a matrix within rounding of A */
} SDSCheck;

/* The results of the last factorization. The library owns this and may append fields. The result
 * `outcome` gives its address in the back end's memory, so that your kernels can read it. */
typedef struct {
    int64_t info; /* as sds_get_info; -1 if the kernel stalled; -2 if there is no factor yet */
    int64_t positive, negative, zero;
    int64_t npivots;       /* pivots replaced under `pivot_epsilon`, or by the checks */
    int64_t inertia_check; /* an SDSCheck */
    int64_t solve_check;   /* SDS_CONFIRMED if every x of the last solve to run has passed */
} SDSOutcome;

/* Where a solver gets its device memory. `allocate` returns memory that is aligned to 256 bytes and
 * ready for use on any stream, or NULL. Both run with the solver's device current. */
typedef struct {
    size_t size;
    void *(*allocate)(void *context, size_t bytes);
    void (*release)(void *context, void *memory);
    void *context;
} SDSAllocator;

/* Checks and copies the pattern. `tuning` may be NULL for the device's defaults. SDS_BACKEND_AUTO
 * chooses CUDA if the current device can run this build's kernels, and otherwise the CPU; the
 * result `backend` tells which. On failure *solver is NULL. */
SDS_API SDSStatus sds_create(const SDSMatrix *matrix, SDSStructure structure, SDSBackend backend,
                             const SDSTuning *tuning, SDSSolver **solver);

/* Waits for the solver's `stream`, which must still exist, then frees the solver. Accepts NULL. */
SDS_API void sds_destroy(SDSSolver *solver);

/* From the next analysis on, the solver takes its device memory from `allocator`, which is copied.
 * NULL restores cudaMalloc. The CPU back end never calls it. */
SDS_API SDSStatus sds_set_allocator(SDSSolver *solver, const SDSAllocator *allocator);

/* The analysis calls interrupted(context) now and then, on the calling thread, and ends with
 * SDS_ERROR_INTERRUPTED when that returns nonzero. The callback must not use the solver. NULL
 * removes it. */
SDS_API SDSStatus sds_set_interrupt(SDSSolver *solver, int (*interrupted)(void *context),
                                    void *context);

/* Runs one phase. `vectors` is for the solve and its parts, and is ignored by the others. The parts
 * use the factor as sds_get_schur does. */
SDS_API SDSStatus sds_execute(SDSSolver *solver, SDSPhase phase, const SDSVectors *vectors);

/* Orders the pattern, plans the work and allocates the memory for factorizations and solves. Reads
 * no values. Waits. Discards any earlier analysis and its factor, unless it fails. */
SDS_API SDSStatus sds_analyze(SDSSolver *solver);

/* Factor the current values. A failed pivot still returns SDS_OK: see sds_get_info.
 *
 * Checked, they wait, and allocate within `memory_limit` if they must pivot. Only then do the two
 * differ: the second starts with what has worked for the earlier matrices.
 *
 * Unchecked or under `check_steps`, and with the default tuning, they allocate nothing. With device
 * values they then only enqueue work on `stream`, so keep the values unchanged until it is done. */
SDS_API SDSStatus sds_factorize(SDSSolver *solver);
SDS_API SDSStatus sds_refactorize(SDSSolver *solver);

/* Makes later calls read `values`: nnz values for each member, in the order, type and memory given
 * to sds_create. A captured graph keeps the old address, so capture again. */
SDS_API SDSStatus sds_update(SDSSolver *solver, const void *values);

/* Solves A x = b; the arguments are those of SDSVectors. A b in host memory must be finite. After a
 * failed factorization it returns SDS_ERROR_FAILED_FACTOR.
 *
 * With a checked factor it waits, and may factor again with pivoting, so leave the values as they
 * were. It returns SDS_OK only for an x that has passed the checks. But under `check_steps`
 * and with device data it only enqueues work, and the verdict is the SDSOutcome's `solve_check`.
 * Unchecked and with the default tuning, it allocates nothing. With device data it then only
 * enqueues work, unless `ir_tol` is set; and after a failed factorization whose `info` has not been
 * read, it returns SDS_OK and fills x with NaN. */
SDS_API SDSStatus sds_solve(SDSSolver *solver, void *x, const void *b, int64_t count, int64_t ldx,
                            int64_t ldb);

/* Y += alpha A X for `count` columns, where A has the current values, `delta_w` and `delta_c`.
 * X and Y are laid out as in SDSVectors and must not overlap. Needs the analysis. The first call
 * allocates, unless refinement or scaling is on; with device data later ones only enqueue work. */
SDS_API SDSStatus sds_multiply(SDSSolver *solver, void *y, double alpha, const void *x,
                               int64_t count, int64_t ldy, int64_t ldx);

/* Writes both triangles of the Schur complement on the k `schur_rows`, in their order: k columns
 * for each member, `lds` values apart (0 means k), in the memory and type of the matrix's values.
 *
 * The result is that of A, with `delta_w` and `delta_c`. So a checked solver may first factor again
 * with pivoting, and an unchecked one refuses a factor that `static_shift` or `pivot_epsilon` has
 * changed. Otherwise, with device data, it only enqueues work; and after a failed factorization
 * whose `info` has not been read, it returns SDS_OK and writes NaN. */
SDS_API SDSStatus sds_get_schur(SDSSolver *solver, void *s, int64_t lds);

/* Writes entries of A's inverse: n on its diagonal, and nnz in the places of the stored values, for
 * each member. Either array may be NULL. The first call allocates, and with both NULL does no more.
 * The rest is as above. */
SDS_API SDSStatus sds_get_inverse(SDSSolver *solver, void *diagonal, void *entries);

/* *info is 0, or the 1-based original column of the first failed pivot in elimination order: the
 * pivot or its reciprocal is not finite or, for SDS_SPD, it is not positive. SDS_INDEFINITE
 * fails only on NaN, infinity or overflow. For a batch it is the first that is not 0, of the
 * members that `ubatch_mask` selects. Waits. */
SDS_API SDSStatus sds_get_info(SDSSolver *solver, int64_t *info);

/* The inertia from the last factorization. A checked one is the matrix's, unless the result
 * `inertia_check` is "borderline", as it is whenever `zero` is not 0. An unchecked one counts the
 * signs of the pivots, which shifts and rounding can change. For a batch, read the result
 * `inertia`. Waits. */
SDS_API SDSStatus sds_get_inertia(SDSSolver *solver, SDSInertia *inertia);

/* Set or read a parameter, a result or a field of SDSTuning by name (docs/parameters.md).
 *
 * `values` is a host array of `count` elements of `type`, copied during the call. Numbers convert
 * between types where the value fits. A single number may also be SDS_TEXT: `values` is then
 * the string, and `count` is ignored when setting and is the buffer's size when reading.
 * Turning on a feature may allocate. Reading a result of a factorization or solve waits. */
SDS_API SDSStatus sds_set_param(SDSSolver *solver, const char *name, SDSType type,
                                const void *values, int64_t count);
SDS_API SDSStatus sds_get_param(SDSSolver *solver, const char *name, SDSType type, void *values,
                                int64_t count);

/* One line of help for the index-th name that the two calls above know, or NULL past the last.
 * The line starts with the name, and lasts until this thread asks for another. */
SDS_API const char *sds_param_help(int32_t index);

/* The cause of this thread's latest failed call. Lasts until its next failure. */
SDS_API const char *sds_error_message(void);

/* The status's name, such as "SDS_ERROR_MEMORY". */
SDS_API const char *sds_status_name(SDSStatus status);

/* The library's version, as "major.minor.patch". */
SDS_API const char *sds_version(void);

/* Sets *tuning's fields to the defaults for this machine's CPU or current CUDA device. */
SDS_API SDSStatus sds_default_tuning(SDSBackend backend, SDSTuning *tuning);

/* Sets *tuning's fields to what the solver really uses: those of its analysis or, before one, those
 * that an analysis would take. None is SDS_AUTOMATIC, and a limit that the machine cannot reach is
 * lowered to what it can. Reads only tuning->size. */
SDS_API SDSStatus sds_resolve_tuning(const SDSSolver *solver, SDSTuning *tuning);

/* Describes the index-th field of SDSTuning, or returns NULL past the last. The order is not the
 * struct's, and a newer library has fields that lie past an older caller's struct. */
SDS_API const SDSTuningField *sds_tuning_field(int32_t index);

/* Reads a tuning file, such as `sds tune` writes. Fields that it does not name become
 * SDS_AUTOMATIC. *backend becomes the one that the file is for, to give to sds_create, or
 * SDS_BACKEND_AUTO if it names none; `backend` may be NULL. On failure both are unchanged. */
SDS_API SDSStatus sds_load_tuning(const char *path, SDSTuning *tuning, SDSBackend *backend);

/* Writes the text of a tuning file into a buffer of `size` bytes. It leaves out automatic fields,
 * and the back end if that is SDS_BACKEND_AUTO. */
SDS_API SDSStatus sds_format_tuning(const SDSTuning *tuning, SDSBackend backend, char *text,
                                    size_t size);

#ifdef __cplusplus
}
#endif

#endif
