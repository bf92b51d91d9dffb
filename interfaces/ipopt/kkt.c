#include "kkt.h"

#include <math.h>
#include <string.h>

#include "analysis.h"
#include "report.h"

typedef struct {
    char text[256];
} Result;

/* For the log. It is empty if it cannot be read. */
static Result result(const KKTSystem *kkt, const char *name)
{
    Result value = {""};
    (void)sds_get_param(kkt->solver, name, SDS_TEXT, value.text, sizeof value.text);
    return value;
}

bool kkt_analyze(KKTSystem *kkt, const Triangle *pattern, const char *ordering, bool verbose)
{
    *kkt = (KKTSystem){.n = pattern->n, .verbose = verbose};
    if (!analyze_pattern(pattern, ordering, verbose, &kkt->solver))
        return false;
    if (verbose)
        report("SDS %s on %s (%s): order %d, %s entries in the factor", sds_version(),
               result(kkt, "backend").text, result(kkt, "device").text, kkt->n,
               result(kkt, "lu_nnz").text);
    if (strcmp(result(kkt, "metis_mode").text, "shared") == 0)
        report("METIS could not be isolated, so the ordering may differ from usual");
    return dump_open(&kkt->dump);
}

void kkt_free(KKTSystem *kkt)
{
    sds_destroy(kkt->solver);
    dump_close(&kkt->dump);
}

KKTResult kkt_factor(KKTSystem *kkt, const Triangle *matrix)
{
    SDSInertia inertia = {.size = sizeof inertia};
    if (!dump_matrix(&kkt->dump, matrix) || !succeeded(sds_update(kkt->solver, matrix->values)) ||
        !succeeded(sds_refactorize(kkt->solver)) ||
        !succeeded(sds_get_inertia(kkt->solver, &inertia)))
        return KKT_FAILED;
    kkt->negative = (int)inertia.negative;
    kkt->has_warned = false;
    if (kkt->verbose)
        report("pivoted %s, shift %s: %d negative and %d zero eigenvalues, %s",
               result(kkt, "pivoted").text, result(kkt, "shift_used").text, kkt->negative,
               (int)inertia.zero, result(kkt, "inertia_check").text);
    return inertia.zero > 0 ? KKT_SINGULAR : KKT_FACTORED;
}

static void fill(double *x, int n, double value)
{
    for (int i = 0; i < n; i++)
        x[i] = value;
}

/* Any error from a solve would end Ipopt's run, but Ipopt can recover from a step that fails its
 * own residual test. A zero step does so. */
static bool solve_column(KKTSystem *kkt, double *x)
{
    const SDSStatus status = sds_solve(kkt->solver, x, x, 1, 0, 0);
    if (status == SDS_ERROR_ARGUMENT) { /* The right-hand side is not finite. */
        fill(x, kkt->n, NAN);
        return true;
    }
    if (status != SDS_ERROR_INACCURATE && status != SDS_ERROR_SINGULAR && !succeeded(status))
        return false;
    if (status == SDS_ERROR_SINGULAR)
        fill(x, kkt->n, 0);
    if (status != SDS_OK && !kkt->has_warned)
        report("%s; Ipopt's own residual test decides on such steps", sds_error_message());
    kkt->has_warned |= status != SDS_OK;
    if (kkt->verbose)
        report("  error %s after %s steps, pivoted %s", result(kkt, "backward_error").text,
               result(kkt, "ir_steps_taken").text, result(kkt, "pivoted").text);
    return true;
}

bool kkt_solve(KKTSystem *kkt, double *x, int count, int ldx)
{
    bool fine = dump_rhs(&kkt->dump, kkt->n, count, x, ldx);
    for (int column = 0; fine && column < count; column++)
        fine = solve_column(kkt, x + (size_t)column * ldx);
    return fine;
}
