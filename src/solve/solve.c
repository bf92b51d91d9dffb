#include "solve/solve.h"

#include <inttypes.h>

#include "runtime/integers.h"
#include "solve/policy.h"

/* A product stages its two vectors together. */
enum { PRODUCT_COLUMNS = 2 };

SDSStatus sds_solve_open(SolveState *state, Matrix *matrix, Factor *fused, const FrontTree *tree,
                         const Space *host_space)
{
    const Executor *on = matrix->on;
    *state = (SolveState){matrix, fused, fused, fused, .pool.space = on->space};
    sds_pivoted_open(&state->pivoted, fused, tree, host_space);
    if (matrix->is_staged)
        state->staged = sds_pool_array(&state->pool,
                                       greater(on->tuning->solve_columns, PRODUCT_COLUMNS) * on->n,
                                       real_bytes(on->value_type));
    return state->pool.status;
}

void sds_solve_close(SolveState *state)
{
    sds_pivoted_clear(&state->pivoted);
    sds_pool_free(&state->pivoted.factor.pool);
    sds_pool_free(&state->pool);
}

/* Fixed steps leave their error with the back end. */
static SDSStatus solve_column(SolveState *state, void *x, const void *b, Accuracy accuracy,
                              Verdict *verdict)
{
    const Refinement refinement = refinement_for(state, accuracy);
    Refined refined = {.steps = refinement.steps};
    if (is_checked(state))
        SDS_TRY(sds_policy_solve(state, x, b, accuracy, &refined, verdict));
    else if (refinement.tolerance > 0)
        SDS_TRY(sds_refine_to_tolerance(&refinement, x, b, &refined));
    else
        SDS_TRY(sds_refine_fixed(&refinement, x, b));
    verdict->worst.error = fmax(verdict->worst.error, refined.error);
    verdict->worst.steps = greater(verdict->worst.steps, refined.steps);
    return SDS_OK;
}

/* For columns in the back end's memory. */
static SDSStatus solve_and_refine(SolveState *state, const SDSVectors *v, Accuracy accuracy,
                                  Verdict *verdict)
{
    if (!is_checked(state) && !refines(accuracy))
        return sds_factor_solve(state->factor, v);
    const Executor *on = state->matrix->on;
    for (int64_t k = 0; k < v->count; k++)
        SDS_TRY(solve_column(state, column_of(on, v->x, v->ldx, k), column_of(on, v->b, v->ldb, k),
                             accuracy, verdict));
    return SDS_OK;
}

static SDSStatus solve_staged(SolveState *state, const SDSVectors *v, Accuracy accuracy,
                              Verdict *verdict)
{
    const Executor *on = state->matrix->on;
    void *staged = state->staged;
    const int64_t n = on->n, most = on->tuning->solve_columns;
    for (int64_t first = 0; first < v->count; first += most) {
        const int64_t count = lesser(v->count - first, most);
        for (int64_t k = 0; k < count; k++)
            SDS_TRY(on->space->upload(column_of(on, staged, n, k),
                                      column_of(on, v->b, v->ldb, first + k), vector_bytes(on),
                                      on->stream));
        const SDSVectors chunk = {sizeof chunk, staged, staged, count, n, n};
        SDS_TRY(solve_and_refine(state, &chunk, accuracy, verdict));
        for (int64_t k = 0; k < count; k++)
            SDS_TRY(on->space->download(column_of(on, v->x, v->ldx, first + k),
                                        column_of(on, staged, n, k), vector_bytes(on), on->stream));
    }
    return SDS_OK;
}

static SDSStatus judge(const SolveState *state, Verdict verdict, Accuracy accuracy)
{
    const double tolerance = sds_policy_tolerance(state, accuracy);
    const Executor *on = state->matrix->on;
    const Refined worst = verdict.worst;
    SDS_TRY(on->space->upload(state->vectors.error, &worst.error, sizeof worst.error, on->stream));
    if (worst.error == INFINITY)
        return sds_fail(SDS_ERROR_INACCURATE, "the solution or its residual is not finite: the "
                                              "matrix or b has NaN or Inf, or a number overflowed");
    if (verdict.residual_share > 0)
        return sds_fail(SDS_ERROR_SINGULAR,
                        "there is no solution that can be checked: the matrix is singular, or "
                        "within rounding of it, and the x found leaves a residual of %.1e times b",
                        verdict.residual_share);
    if (worst.error > tolerance)
        return sds_fail(
            SDS_ERROR_INACCURATE,
            "the backward error is %.2g after %" PRId64 " steps of refinement; %s is %.2g",
            worst.error, worst.steps, accuracy.ir_tol > 0 ? "ir_tol" : "the limit", tolerance);
    if (verdict.inertia_changed)
        return sds_fail(SDS_ERROR_INACCURATE, "x is accurate, but it needed pivoting, which found "
                                              "another inertia; read the inertia again");
    return SDS_OK;
}

SDSStatus sds_solve_columns(SolveState *state, const SDSVectors *v, Accuracy accuracy, bool waits,
                            bool capturing)
{
    const Executor *on = state->matrix->on;
    const bool measures = is_checked(state) || refines(accuracy);
    Verdict verdict = {0};
    state->refined = false;
    if (measures && !state->matrix->copy_is_new)
        SDS_TRY(sds_matrix_load(state->matrix, capturing));
    if (measures)
        SDS_TRY(on->space->clear(state->vectors.error, sizeof(double), on->stream));
    if (v->count > 0)
        SDS_TRY((state->staged ? solve_staged : solve_and_refine)(state, v, accuracy, &verdict));
    if (waits)
        SDS_TRY(sds_factor_outcome(state->factor, "the solve", &(SDSOutcome){0}));
    state->refined = measures;
    state->steps_taken = verdict.worst.steps;
    return is_checked(state) || accuracy.ir_tol > 0 ? judge(state, verdict, accuracy) : SDS_OK;
}

static SDSStatus multiply_column(const SolveState *state, void *y, double alpha, const void *x)
{
    const Matrix *matrix = state->matrix;
    const Executor *on = matrix->on;
    const MatrixView a = view_of(matrix);
    if (!state->staged)
        return matrix->operations->multiply(on, &a, y, alpha, x, ROUNDED_TERMS);

    void *staged_y = state->staged, *staged_x = column_of(on, staged_y, on->n, 1);
    SDS_TRY(on->space->upload(staged_y, y, vector_bytes(on), on->stream));
    SDS_TRY(on->space->upload(staged_x, x, vector_bytes(on), on->stream));
    SDS_TRY(matrix->operations->multiply(on, &a, staged_y, alpha, staged_x, ROUNDED_TERMS));
    return on->space->download(y, staged_y, vector_bytes(on), on->stream);
}

SDSStatus sds_multiply_columns(const SolveState *state, const SDSVectors *v, double alpha)
{
    const Executor *on = state->matrix->on;
    for (int64_t k = 0; k < v->count; k++)
        SDS_TRY(multiply_column(state, column_of(on, v->x, v->ldx, k), alpha,
                                column_of(on, v->b, v->ldb, k)));
    return SDS_OK;
}
