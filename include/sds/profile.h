/* Where the time of one factorization or one solve goes. docs/profiling.md explains the figures.
 *
 *     SDSProfile *profile;
 *     sds_profile(solver, SDS_PHASE_REFACTORIZATION, NULL, &profile);
 *     for (int64_t t = 0; t < profile->task_count; t++)
 *         draw(profile->tasks[t]);
 *     sds_destroy_profile(profile);
 *
 * The library owns these structs and may append fields, so arrays of them hold pointers. Indices
 * start at 0, and rows and columns are in elimination order. Times are in nanoseconds.
 * docs/glossary.md defines front, chain, tile and worker. */
#ifndef SDS_PROFILE_H
#define SDS_PROFILE_H

#include "sds.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The columns of L of one supernode. Its rows are its consecutive pivots, then its border. */
typedef struct {
    const int32_t *border; /* the indices of the other (rows - pivots) rows, ascending */
    int64_t zeros;         /* the zeros that amalgamation added to its entries in L */
    int32_t parent;        /* a later front, or -1 at a root */
    int32_t first_pivot, pivots, rows;
} SDSFront;

/* Later versions may add kinds. */
typedef enum {
    SDS_TASK_CHAIN = 0,          /* whole fronts, one after another: a subtree or a path */
    SDS_TASK_SINGLE_TILE = 1,    /* a front that is one tile */
    SDS_TASK_DIAGONAL_TILE = 2,  /* in a larger front, a tile with pivots on its diagonal */
    SDS_TASK_PANEL_TILE = 3,     /* a tile below a diagonal tile */
    SDS_TASK_UPDATE_TILE = 4,    /* a tile within the contribution block */
    SDS_TASK_LIBRARY_FRONT = 5,  /* a front that cuSOLVER and cuBLAS factor */
    SDS_TASK_FORWARD_CHAIN = 6,  /* forward substitution through whole fronts */
    SDS_TASK_FORWARD_BLOCK = 7,  /* the same through a block of rows of a larger front */
    SDS_TASK_BACKWARD_CHAIN = 8, /* division by D and back substitution, through whole fronts */
    SDS_TASK_BACKWARD_BLOCK = 9, /* the same through a block of rows */
    SDS_TASK_PERMUTATION = 10    /* of rows of b or x; CUDA has no separate task for this */
} SDSTaskKind;

/* How full a task's vector or warp operations are, counted from the shapes of its fronts and of the
 * kernels. useful / operations is its vectorization intensity, and SDSProfile.lanes the ideal.
 * Lanes that are in neither `useful` nor `zeros` are idle, or work on padding. */
typedef struct {
    double operations; /* multiplications, multiply-adds and divisions; 0 for a library front */
    double useful;     /* their lanes that would be needed without amalgamation */
    double zeros;      /* their lanes that work on amalgamation's zeros */
    double gathers;    /* further operations, which move or add values through an index map */
    double gathered;   /* the number of values that the gathers move */
} SDSLanes;

typedef struct {
    int64_t start, end; /* from the start of the first task */
    int64_t waiting;    /* how much of that time it waited for other tasks */
    int64_t critical;   /* its contribution to the span; 0 off the critical path */
    double flops;       /* in a factorization, these add up to the result `flops` */
    double bytes;       /* of the values that it must read and write, each counted once */
    const SDSLanes *lanes;
    const int32_t *fronts; /* those that it works on, children first */
    int32_t front_count;   /* 1 for a tile or a block, and 0 for a permutation */
    int32_t row, column;   /* where a tile or a block starts in its front, or a permutation in x */
    SDSTaskKind kind;
    int32_t worker, worker_count; /* it occupies this many workers, from this one on */
} SDSTask;

typedef struct {
    const SDSFront *const *fronts; /* in postorder */
    int64_t front_count;
    const SDSTask *const *tasks; /* each after those that it depends on */
    int64_t task_count;
    const int64_t *critical_path; /* indices of tasks, from the first to the last */
    int64_t critical_count;

    int64_t call;    /* the whole call by the host's clock, with copies, scaling and refinement */
    int64_t elapsed; /* from the start of the first task to the end of the last */
    int64_t work;    /* the sum of (end - start - waiting) * worker_count */
    int64_t span;    /* the longest path of dependent work, by the measured times */

    int32_t workers;       /* threads of the CPU, or warps of the launch */
    int32_t block_workers; /* consecutive workers that form a block of threads; 1 on the CPU */
    int32_t lanes;         /* values in a vector, or 32 for a warp */

    /* The parts of `call`, by the host's clock. On CUDA each has a wait of its own. */
    int64_t scaling;
    int64_t kernels;    /* every fused factorization, or a solve's first sweeps */
    int64_t checks;     /* of the inertia, or the first measure of x */
    int64_t refinement; /* with the measure of each later x */
    int64_t pivoting;   /* all that is done with the pivoted factor */
} SDSProfile;

/* Runs a phase as sds_execute does, with the same bits, and traces it. `phase` is a factorization,
 * or the solve of one right-hand side. With refinement, only the last step's solve is traced, and
 * of a checked factorization the last with the fused kernels. A checked solve has no tasks.
 *
 * Waits, so it is refused during a graph capture. Allocates memory that `memory_limit` does not
 * count. The profile may outlive the solver. On failure *profile is NULL. */
SDS_API SDSStatus sds_profile(SDSSolver *solver, SDSPhase phase, const SDSVectors *vectors,
                              SDSProfile **profile);

/* Accepts NULL. */
SDS_API void sds_destroy_profile(SDSProfile *profile);

/* A kind's name, such as "diagonal tile", or NULL past the last kind. */
SDS_API const char *sds_task_kind_name(int32_t kind);

#ifdef __cplusplus
}
#endif

#endif
