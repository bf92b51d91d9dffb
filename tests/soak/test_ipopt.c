/* The soak test through the Ipopt plug-in's entry points. */
#include <stdlib.h>
#include <string.h>

#include "entry.h"
#include "soak/soak.h"

enum {
    VARIABLES_PER_CONSTRAINT = 8,
    TURN_COST = 40, /* The plug-in copies, scales, refines, and checks on the host. */
    MA97_INDEFINITE = 4
};

/* [H J'; J 0], where each constraint holds a variable of its own, so J has full rank. */
static TestMatrix add_constraints(const TestMatrix *hessian)
{
    const int32_t constraints = hessian->n / VARIABLES_PER_CONSTRAINT;
    TestMatrix kkt = matrix_diagonal(hessian->n + constraints);
    for (int32_t k = hessian->n; k < hessian->nnz; k++)
        matrix_add(&kkt, hessian->rows[k], hessian->columns[k], 0);
    for (int32_t c = 0; c < constraints; c++)
        matrix_add(&kkt, hessian->n + c, c * VARIABLES_PER_CONSTRAINT, 0);
    return kkt;
}

/* The upper triangle by rows, counted from 1. Entry k of the triplets goes to place[k]. */
typedef struct {
    int *starts, *columns, *place;
} Rows;

static Rows sort_by_rows(const TestMatrix *matrix)
{
    const Rows rows = {TEST_ARRAY(int, matrix->n + 1), TEST_ARRAY(int, matrix->nnz),
                       TEST_ARRAY(int, matrix->nnz)};
    for (int32_t k = 0; k < matrix->nnz; k++)
        rows.place[k] = rows.starts[matrix->columns[k] + 1]++;
    rows.starts[0] = 1;
    for (int32_t i = 0; i < matrix->n; i++)
        rows.starts[i + 1] += rows.starts[i];
    for (int32_t k = 0; k < matrix->nnz; k++) {
        rows.place[k] += rows.starts[matrix->columns[k]] - 1;
        rows.columns[rows.place[k]] = matrix->rows[k] + 1;
    }
    return rows;
}

BACKEND_TEST(soak, through_the_ipopt_plugin)
{
    setenv("SDS_IPOPT_OPTIONS", backend == SDS_BACKEND_CUDA ? "backend=cuda" : "backend=cpu", 1);
    unsetenv("SDS_IPOPT_DUMP");
    Random random = {1};
    const TestMatrix hessian = soak_pattern(), pattern = add_constraints(&hessian);
    const Soak soak = soak_create(&pattern, hessian.n, 1, &random);
    const Rows rows = sort_by_rows(&pattern);
    const int n = pattern.n;
    double *values = TEST_ARRAY(double, pattern.nnz);

    MA97Control control;
    MA97Info info;
    void *analysis = NULL, *factor = NULL;
    ma97_default_control_d(&control);
    control.base = 1;
    ma97_analyse_d(0, n, rows.starts, rows.columns, NULL, &analysis, &control, &info, NULL);
    cr_assert_eq(info.flag, MA97_FINE);
    for (int32_t turn = 0; soak_goes_on(turn, TURN_COST); turn++) {
        for (int32_t k = 0; k < pattern.nnz; k++)
            values[rows.place[k]] = soak.matrices[turn % 2].values[k];
        memcpy(soak.x, soak.b[turn % 2], (size_t)n * sizeof *soak.x);
        ma97_factor_d(MA97_INDEFINITE, rows.starts, rows.columns, values, &analysis, &factor,
                      &control, &info, NULL);
        cr_assert(info.flag == MA97_FINE && info.num_neg == n - hessian.n,
                  "turn %d has the flag %d and %d negative pivots", turn, info.flag, info.num_neg);
        ma97_solve_d(0, 1, soak.x, n, &analysis, &factor, &control, &info);
        cr_assert_eq(info.flag, MA97_FINE);
        soak_check(&soak, turn);
    }
    ma97_finalise_d(&analysis, &factor);
}
