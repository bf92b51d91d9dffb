#include "entry.h"

#include <pthread.h>
#include <stdlib.h>

#include "kkt.h"
#include "report.h"

typedef struct Handle {
    KKTSystem kkt;
    int64_t factor_entries;
    double flops;

    /* Ipopt analyses again without freeing, and under `ma97_order=best` it passes uninitialized
     * slots. So an analysis never reads its slot: it finds the handle that it replaces by these. */
    void **slot;
    const MA97Control *owner;
    struct Handle *next;
} Handle;

static Handle *live_handles;
static pthread_mutex_t live_handles_lock = PTHREAD_MUTEX_INITIALIZER;

static void enlist(Handle *handle)
{
    pthread_mutex_lock(&live_handles_lock);
    handle->next = live_handles;
    live_handles = handle;
    pthread_mutex_unlock(&live_handles_lock);
}

/* Frees `handle`, or else the one that `owner` last had stored in `slot`, if there is one. */
static void discard(const Handle *handle, void **slot, const MA97Control *owner)
{
    pthread_mutex_lock(&live_handles_lock);
    Handle **link = &live_handles;
    while (*link && *link != handle && !((*link)->slot == slot && (*link)->owner == owner))
        link = &(*link)->next;
    Handle *found = *link;
    if (found)
        *link = found->next;
    pthread_mutex_unlock(&live_handles_lock);

    if (found)
        kkt_free(&found->kkt);
    free(found);
}

static const char *ordering_name(const MA97Control *control)
{
    if (control->ordering == MA97_AMD)
        return "amd";
    return control->ordering == MA97_METIS ? "metis" : "auto";
}

static bool analyze(Handle *handle, const Triangle *pattern, const MA97Control *control)
{
    KKTSystem *kkt = &handle->kkt;
    return kkt_analyze(kkt, pattern, ordering_name(control), control->print_level > 0) &&
           succeeded(sds_get_param(kkt->solver, "lu_nnz", SDS_INT64, &handle->factor_entries, 1)) &&
           succeeded(sds_get_param(kkt->solver, "flops", SDS_FLOAT64, &handle->flops, 1));
}

/* Every call fills the whole struct: Ipopt reads `num_neg` after a solve too. */
static MA97Info describe(const Handle *handle, MA97Flag flag)
{
    if (!handle)
        return (MA97Info){.flag = flag};
    return (MA97Info){
        .flag = flag,
        .rank = flag == MA97_SINGULAR ? handle->kkt.n - 1 : handle->kkt.n,
        .factor_entries = handle->factor_entries,
        .flops = (long)handle->flops,
        .num_neg = handle->kkt.negative,
    };
}

void ma97_default_control_d(MA97Control *control)
{
    *control = (MA97Control){.ordering = MA97_AUTOMATIC, .u = 1e-8};
}

void ma97_analyse_d(int check, int n, const int *starts, const int *columns, const double *values,
                    void **analysis, const MA97Control *control, MA97Info *info, const int *order)
{
    (void)check, (void)values, (void)order;
    discard(NULL, analysis, control);
    *analysis = NULL;
    *info = describe(NULL, MA97_FATAL);

    Handle *handle = malloc(sizeof *handle);
    if (!handle) {
        report("out of memory");
        return;
    }
    *handle = (Handle){.slot = analysis, .owner = control};
    enlist(handle);

    const Triangle pattern = {n, control->base != 0, starts, columns, NULL};
    if (!analyze(handle, &pattern, control)) {
        discard(handle, NULL, NULL);
        return;
    }
    *analysis = handle;
    *info = describe(handle, MA97_FINE);
}

void ma97_factor_d(int matrix_type, const int *starts, const int *columns, const double *values,
                   void **analysis, void **factor, const MA97Control *control, MA97Info *info,
                   const double *scale)
{
    static const MA97Flag flags[] = {
        [KKT_FACTORED] = MA97_FINE, [KKT_SINGULAR] = MA97_SINGULAR, [KKT_FAILED] = MA97_FATAL};
    (void)matrix_type, (void)scale;
    Handle *handle = *analysis;
    *factor = NULL;
    if (!handle) {
        report("no analysis came before the factorization; set ma97_order to auto, amd or metis");
        *info = describe(NULL, MA97_FATAL);
        return;
    }

    const Triangle matrix = {handle->kkt.n, control->base != 0, starts, columns, values};
    const KKTResult result = kkt_factor(&handle->kkt, &matrix);
    if (result == KKT_FACTORED)
        *factor = handle;
    *info = describe(handle, flags[result]);
}

void ma97_solve_d(int job, int count, double *x, int ldx, void **analysis, void **factor,
                  const MA97Control *control, MA97Info *info)
{
    (void)control;
    Handle *handle = *analysis;
    bool solved = false;
    if (job != 0)
        report("only whole solves (job 0) are supported, not job %d", job);
    else if (!handle || *factor != handle)
        report("no successful factorization came before the solve");
    else
        solved = kkt_solve(&handle->kkt, x, count, ldx);
    *info = describe(handle, solved ? MA97_FINE : MA97_FATAL);
}

void ma97_factor_solve_d(int matrix_type, const int *starts, const int *columns,
                         const double *values, int count, double *x, int ldx, void **analysis,
                         void **factor, const MA97Control *control, MA97Info *info,
                         const double *scale)
{
    ma97_factor_d(matrix_type, starts, columns, values, analysis, factor, control, info, scale);
    if (info->flag == MA97_FINE)
        ma97_solve_d(0, count, x, ldx, analysis, factor, control, info);
}

void ma97_free_akeep_d(void **analysis)
{
    discard(*analysis, NULL, NULL);
    *analysis = NULL;
}

void ma97_finalise_d(void **analysis, void **factor)
{
    ma97_free_akeep_d(analysis);
    *factor = NULL;
}
