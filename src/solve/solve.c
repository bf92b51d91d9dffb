#include "solve/solve.h"

#include <inttypes.h>

#include "runtime/integers.h"

/* A product stages its two vectors together. */
enum { PRODUCT_COLUMNS = 2 };

SDSStatus sds_solve_open(SolveState *state, Matrix *matrix, Factor *factor)
{
    const Executor *on = matrix->on;
    *state = (SolveState){matrix, factor, .pool.space = on->space};
    if (matrix->is_staged)
        state->staged = sds_pool_array(&state->pool,
                                       greater(on->tuning->solve_columns, PRODUCT_COLUMNS) * on->n,
                                       real_bytes(on->value_type));
    return state->pool.status;
}

/* For columns in the back end's memory. Raises both fields of `worst`, though fixed steps leave
 * their error with the back end. */
static SDSStatus solve_and_refine(const SolveState *state, const SDSVectors *v, Accuracy accuracy,
                                  Refined *worst)
{
    if (!refines(accuracy))
        return sds_factor_solve(state->factor, v);
    const Executor *on = state->matrix->on;
    const Refinement refinement = {.on = on,
                                   .factor = state->factor,
                                   .a = view_as_factored(state->factor, state->matrix),
                                   .operations = state->matrix->operations,
                                   .vectors = &state->vectors,
                                   .steps = accuracy.ir_n_steps,
                                   .tolerance = accuracy.ir_tol};
    for (int64_t k = 0; k < v->count; k++) {
        void *x = column_of(on, v->x, v->ldx, k);
        const void *b = column_of(on, v->b, v->ldb, k);
        Refined refined = {.steps = refinement.steps};
        SDS_TRY(refinement.tolerance > 0 ? sds_refine_to_tolerance(&refinement, x, b, &refined)
                                         : sds_refine_fixed(&refinement, x, b));
        worst->error = fmax(worst->error, refined.error);
        worst->steps = greater(worst->steps, refined.steps);
    }
    return SDS_OK;
}

static SDSStatus solve_staged(const SolveState *state, const SDSVectors *v, Accuracy accuracy,
                              Refined *worst)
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
        SDS_TRY(solve_and_refine(state, &chunk, accuracy, worst));
        for (int64_t k = 0; k < count; k++)
            SDS_TRY(on->space->download(column_of(on, v->x, v->ldx, first + k),
                                        column_of(on, staged, n, k), vector_bytes(on), on->stream));
    }
    return SDS_OK;
}

static SDSStatus judge(const SolveState *state, Refined worst, double tolerance)
{
    const Executor *on = state->matrix->on;
    SDS_TRY(on->space->upload(state->vectors.error, &worst.error, sizeof worst.error, on->stream));
    if (worst.error == INFINITY)
        return sds_fail(SDS_ERROR_INACCURATE, "the solution or its residual is not finite: the "
                                              "matrix or b has NaN or Inf, or a number overflowed");
    if (worst.error > tolerance)
        return sds_fail(SDS_ERROR_INACCURATE,
                        "the backward error is %.2g after %" PRId64
                        " steps of refinement; ir_tol is %.2g",
                        worst.error, worst.steps, tolerance);
    return SDS_OK;
}

SDSStatus sds_solve_columns(SolveState *state, const SDSVectors *v, Accuracy accuracy, bool waits,
                            bool capturing)
{
    const Executor *on = state->matrix->on;
    Refined worst = {0};
    state->refined = false;
    if (refines(accuracy) && !state->matrix->copy_is_new)
        SDS_TRY(sds_matrix_load(state->matrix, capturing));
    if (refines(accuracy))
        SDS_TRY(on->space->clear(state->vectors.error, sizeof(double), on->stream));
    if (v->count > 0)
        SDS_TRY((state->staged ? solve_staged : solve_and_refine)(state, v, accuracy, &worst));
    if (waits)
        SDS_TRY(sds_factor_outcome(state->factor, "the solve", &(SDSOutcome){0}));
    state->refined = refines(accuracy);
    state->steps_taken = worst.steps;
    return accuracy.ir_tol > 0 ? judge(state, worst, accuracy.ir_tol) : SDS_OK;
}

static SDSStatus multiply_column(const SolveState *state, void *y, double alpha, const void *x)
{
    const Matrix *matrix = state->matrix;
    const Executor *on = matrix->on;
    const MatrixView a = view_of(matrix);
    if (!state->staged)
        return matrix->operations->multiply(on, &a, y, alpha, x);

    void *staged_y = state->staged, *staged_x = column_of(on, staged_y, on->n, 1);
    SDS_TRY(on->space->upload(staged_y, y, vector_bytes(on), on->stream));
    SDS_TRY(on->space->upload(staged_x, x, vector_bytes(on), on->stream));
    SDS_TRY(matrix->operations->multiply(on, &a, staged_y, alpha, staged_x));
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
