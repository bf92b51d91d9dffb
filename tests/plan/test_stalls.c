/* Under a plan that waits for a signal too many, the CPU's passes give up and say so. */
#include "api/solver.h"
#include "support/fixture.h"
#include "support/random_tuning.h"

static void miscount_root(const SDSSolver *solver, PassKind kind, int32_t extra)
{
    const Analysis *analysis = solver->analysis;
    analysis->passes[kind]->plan.fronts[analysis->tree.count - 1].expected += extra;
}

Test(stalls, end_with_an_error_and_leave_the_solver_usable)
{
    Random random = {1};
    TestMatrix matrix = matrix_fronts(3, 40, 40);
    matrix_fill(&matrix, SDS_SPD, &random);
    for (int32_t threads = 1; threads <= 3; threads += 2) {
        SDSTuning tuning = automatic_tuning();
        tuning.threads = threads;
        tuning.whole_front_rows = tuning.solve_whole_front_entries = tuning.cpu_parallel_min_us = 0;
        Fixture fixture = fixture_analyze(
            &matrix, (Setup){SDS_BACKEND_CPU, .tuning = &tuning, .ordering = "natural"});
        SDSSolver *solver = fixture.solver;
        miscount_root(solver, PASS_FACTORIZATION, 1);
        fixture_factorize(&fixture);
        ASSERT_FAILS(sds_get_info(solver, &(int64_t){0}), SDS_ERROR_DEVICE, "making progress");
        miscount_root(solver, PASS_FACTORIZATION, -1);
        fixture_factorize(&fixture);

        double *x = random_values(matrix.n, &random);
        miscount_root(solver, PASS_SWEEPS, 1);
        ASSERT_FAILS(sds_solve(solver, x, x, 1, 0, 0), SDS_ERROR_DEVICE, "making progress");
        cr_assert(isnan(x[0]));
        miscount_root(solver, PASS_SWEEPS, -1);
        fixture_check(&fixture, &random);
        fixture_destroy(&fixture);
    }
}
