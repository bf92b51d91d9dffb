#include "api/parameter_table.h"

#include <float.h>

#include "api/checks.h"
#include "api/factor_results.h"
#include "api/features.h"
#include "api/fixed_settings.h"
#include "api/members.h"
#include "api/settings.h"

static SDSStatus need_analysis(const Access *access)
{
    return sds_require_analysis(access->solver, access->parameter->name);
}

static SDSStatus read_setting(const Access *access)
{
    return give_field(access, &access->solver->settings);
}

static SDSStatus write_setting(const Access *access)
{
    const Parameter *parameter = access->parameter;
    Settings next = access->solver->settings;
    memcpy((char *)&next + parameter->offset, access->data, sds_type_bytes(parameter->type));
    return sds_settings_apply(access->solver, &next);
}

static SDSStatus write_number(const Access *access)
{
    const Parameter *parameter = access->parameter;
    const bool is_real = parameter->type == SDS_FLOAT64;
    const double value = is_real ? *(double *)access->data : (double)*(int64_t *)access->data;
    if (value >= 0 && value <= parameter->most)
        return write_setting(access);
    if (parameter->most == DBL_MAX)
        return sds_fail(SDS_ERROR_ARGUMENT, "%s is %.15g; it must be finite and not negative",
                        parameter->name, value);
    return sds_fail(SDS_ERROR_ARGUMENT, "%s is %.15g; it must be from 0 to %.15g", parameter->name,
                    value, parameter->most);
}

static SDSStatus read_preset(const Access *access)
{
    return give_text(access, sds_settings_preset_name(access->solver));
}

static SDSStatus write_preset(const Access *access)
{
    return sds_settings_use_preset(access->solver, given_text(access));
}

static SDSStatus read_reordering_alg(const Access *access)
{
    return give_text(access, sds_ordering_name(access->solver->settings.reordering_alg));
}

static SDSStatus write_reordering_alg(const Access *access)
{
    return sds_settings_choose_ordering(access->solver, given_text(access));
}

static SDSStatus give_order(const Access *access, const int32_t *order)
{
    return give_indices(access, order, access->solver->pattern.n);
}

static SDSStatus read_user_perm(const Access *access)
{
    if (!access->solver->user_order)
        return sds_fail(SDS_ERROR_STATE, "user_perm is not set");
    return give_order(access, access->solver->user_order);
}

static SDSStatus write_user_perm(const Access *access)
{
    return sds_settings_give_order(access->solver, access->data);
}

static SDSStatus read_schur_rows(const Access *access)
{
    return give_indices(access, access->solver->schur.rows, access->solver->schur.count);
}

static SDSStatus write_schur_rows(const Access *access)
{
    return sds_settings_give_schur_rows(access->solver, access->data, (int32_t)access->count);
}

static SDSStatus read_ubatch_size(const Access *access)
{
    return give_integer(access, access->solver->members.count);
}

static SDSStatus write_ubatch_size(const Access *access)
{
    return sds_members_resize(access->solver, *(int64_t *)access->data);
}

static SDSStatus read_ubatch_mask(const Access *access)
{
    *(int32_t *)access->data = (int32_t)access->solver->members.selected[access->member];
    return SDS_OK;
}

static SDSStatus write_ubatch_mask(const Access *access)
{
    return sds_members_select(access->solver, access->data);
}

static SDSStatus read_delta(const Access *access)
{
    return give_field(access, &access->solver->members.shifts[access->member]);
}

static SDSStatus write_delta(const Access *access)
{
    return sds_members_set_delta(access->solver, access->parameter->name, access->parameter->offset,
                                 access->data, access->count);
}

static SDSStatus read_pivot_sign(const Access *access)
{
    int32_t *data = access->data;
    for (int32_t k = 0; k < access->solver->pattern.n; k++)
        data[k] = access->solver->signs ? access->solver->signs[k] : 0;
    return SDS_OK;
}

static SDSStatus write_pivot_sign(const Access *access)
{
    return sds_settings_give_signs(access->solver, access->data);
}

static SDSStatus read_backend(const Access *access)
{
    return give_text(access, access->solver->backend->name);
}

static SDSStatus read_device(const Access *access)
{
    return give_text(access, access->solver->device.name);
}

static SDSStatus read_ranks(const Access *access)
{
    const Distribution *distribution = access->solver->distribution;
    return give_integer(access, distribution ? distribution->ranks : 1);
}

static SDSStatus read_gathered(const Access *access)
{
    SDS_TRY(sds_require_factor(access->solver, access->parameter->name));
    return give_integer(access, 0);
}

static SDSStatus read_value_type(const Access *access)
{
    return give_integer(access, access->solver->value_type);
}

static SDSStatus read_pattern(const Access *access)
{
    return give_field(access, &access->solver->pattern);
}

static SDSStatus read_perm(const Access *access)
{
    const SDSSolver *solver = access->solver;
    if (solver->reordering.is_new)
        return give_order(access, solver->reordering.ordering.order);
    SDS_TRY(need_analysis(access));
    return give_order(access, solver->analysis->tree.order);
}

static SDSStatus read_final_perm(const Access *access)
{
    const Analysis *analysis = access->solver->analysis;
    if (analysis && analysis->state.begun && can_pivot(analysis->batch.states))
        return sds_read_checked_order(access);
    return analysis && analysis->state.begun ? give_order(access, analysis->tree.order)
                                             : read_perm(access);
}

static SDSStatus read_ordering_used(const Access *access)
{
    if (!access->solver->reordering.ordering.order)
        SDS_TRY(need_analysis(access));
    return give_text(access, access->solver->reordering.method);
}

static SDSStatus read_metis_mode(const Access *access)
{
    return give_text(access, sds_metis_mode());
}

static SDSStatus read_tree(const Access *access)
{
    SDS_TRY(need_analysis(access));
    return give_field(access, &access->solver->analysis->tree);
}

static SDSStatus read_pass(const Access *access)
{
    SDS_TRY(need_analysis(access));
    const Pass *pass = access->solver->analysis->passes[PASS_FACTORIZATION];
    return access->parameter->type == SDS_TEXT ? give_text(access, pass->kernels)
                                               : give_field(access, pass);
}

static SDSStatus read_memory_estimates(const Access *access)
{
    SDS_TRY(need_analysis(access));
    const Footprint held = sds_footprint(access->solver, access->solver->analysis);
    return give_field(access, &held);
}

static SDSStatus read_outcome_address(const Access *access)
{
    SDS_TRY(need_analysis(access));
    *(void **)access->data = &access->solver->lasting->record[access->member].outcome;
    return SDS_OK;
}

static SDSStatus read_steps_taken(const Access *access)
{
    SDS_TRY(need_analysis(access));
    return give_integer(access, access->solver->analysis->batch.states[access->member].steps_taken);
}

static SDSStatus read_status(const Access *access)
{
    SDS_TRY(need_analysis(access));
    return give_integer(access, access->solver->analysis->batch.statuses[access->member]);
}

/* The fields from `length` to `is_of_each` for the common kinds of parameter. */
#define NUMBER(field, most) 1, read_setting, write_number, offsetof(Settings, field), most, false
#define SETTING(length, name) length, read_##name, write_##name, 0, 0, false
#define FIXED 1, sds_read_fixed, sds_write_fixed, 0, 0, false
#define DELTA(field) 1, read_delta, write_delta, offsetof(Perturbation, field), 0, true
#define RESULT(length, reader) length, reader, NULL, 0, 0, false
#define FIELD(length, reader, type, field) length, reader, NULL, offsetof(type, field), 0, false
#define EACH(length, reader) length, reader, NULL, 0, 0, true
#define FIELD_OF_EACH(length, reader, type, field)                                                 \
    length, reader, NULL, offsetof(type, field), 0, true

const Parameter sds_parameters[] = {
    {"preset", SDS_TEXT, SETTING(1, preset),
     "default, or kkt for scaling, a static shift and refinement to a tolerance"},
    {"reordering_alg", SDS_TEXT, SETTING(1, reordering_alg),
     "auto, nd, metis, amd or natural; read by the analysis"},
    {"user_perm", SDS_INT32, SETTING(N_VALUES, user_perm),
     "n columns in the order of elimination; the analysis takes it over reordering_alg"},
    {"schur_rows", SDS_INT32, SETTING(SCHUR_ROWS, schur_rows),
     "the rows to leave to a Schur complement, in its order; read by the analysis"},
    {"ubatch_size", SDS_INT64, SETTING(1, ubatch_size),
     "the members of the batch: sets of values on the one pattern; set it before any analysis"},
    {"ubatch_mask", SDS_INT32, 1, read_ubatch_mask, write_ubatch_mask, 0, 0, true,
     "for each member, 1 if factorizations and solves are to include it, or 0"},
    {"memory_limit", SDS_INT64, NUMBER(memory_limit, DBL_MAX),
     "the most bytes of the back end's memory to hold, or 0 for no limit; read by the analysis"},
    {"stream", SDS_POINTER, 1, read_setting, write_setting, offsetof(Settings, stream), 0, false,
     "the cudaStream_t that all later work goes to"},
    {"deterministic_mode", SDS_INT64, NUMBER(deterministic_mode, 1),
     "0 or 1; either way every run gives the same bits"},
    {"checked", SDS_INT64, NUMBER(checked, 1),
     "1 to check each inertia and solution, and pivot where need be, as SDS_INDEFINITE always "
     "does"},
    {"check_steps", SDS_INT64, NUMBER(check_steps, 100),
     "the most steps of each check, which then never waits or pivots; 0 for as many as it needs"},
    {"scaling", SDS_INT64, NUMBER(scaling, 1), "1 to equilibrate the matrix at each factorization"},
    {"pivot_sign", SDS_INT32, SETTING(N_VALUES, pivot_sign),
     "n expected signs for the factorization: 1 primal, -1 dual, 0 unknown"},
    {"static_shift", SDS_FLOAT64, NUMBER(static_shift, DBL_MAX),
     "the factorization adds it to the scaled diagonal, with the expected sign"},
    {"pivot_epsilon", SDS_FLOAT64, NUMBER(pivot_epsilon, DBL_MAX),
     "the factorization replaces a smaller pivot by this, with the expected sign"},
    {"delta_w", SDS_FLOAT64, DELTA(delta_w),
     "added to the primal diagonal of the matrix, from the next factorization on"},
    {"delta_c", SDS_FLOAT64, DELTA(delta_c),
     "subtracted from the dual diagonal of the matrix, from the next factorization on"},
    {"ir_n_steps", SDS_INT64, NUMBER(accuracy.ir_n_steps, 10000),
     "the solve's steps of refinement: exactly so many, or with ir_tol at most so many"},
    {"ir_tol", SDS_FLOAT64, NUMBER(accuracy.ir_tol, DBL_MAX),
     "the backward error that the solve refines to, or 0 for fixed steps that never wait"},
    {"matching_alg", SDS_TEXT, FIXED, "only default: the analysis uses no matching"},
    {"solve_mode", SDS_TEXT, FIXED, "only 0: a solve is with A"},
    {"factor_precision", SDS_TEXT, FIXED, "only that of the values: Float64 or Float32"},
    {"pivot_type", SDS_TEXT, FIXED,
     "only A, for automatic, if the solver may pivot; otherwise only N"},
    {"pivot_pairs", SDS_TEXT, FIXED, "only none: the analysis pairs no rows"},

    {"backend", SDS_TEXT, RESULT(1, read_backend), "cpu or cuda"},
    {"device", SDS_TEXT, RESULT(1, read_device), "the name of the GPU, or CPU"},
    {"ranks", SDS_INT64, RESULT(1, read_ranks), "the MPI ranks that share the solver, or 1"},
    {"value_type", SDS_INT64, RESULT(1, read_value_type), "the SDSType of the values"},
    {"n", SDS_INT32, FIELD(1, read_pattern, Pattern, n), "the order of the matrix"},
    {"nnz", SDS_INT32, FIELD(1, read_pattern, Pattern, value_count), "its stored entries"},

    {"perm", SDS_INT32, RESULT(N_VALUES, read_perm), "n columns in the order of elimination"},
    {"perm_reorder_row", SDS_INT32, RESULT(N_VALUES, read_perm), "the same as perm"},
    {"perm_reorder_col", SDS_INT32, RESULT(N_VALUES, read_perm), "the same as perm"},
    {"ordering_used", SDS_TEXT, RESULT(1, read_ordering_used), "nd, metis, amd, natural or user"},
    {"metis_mode", SDS_TEXT, RESULT(1, read_metis_mode),
     "private, shared if METIS could not be isolated, or none if it has not been needed"},
    {"lu_nnz", SDS_INT64, FIELD(1, read_tree, FrontTree, lu_nnz),
     "the entries of L as it is stored, with its diagonal"},
    {"exact_nnz", SDS_INT64, FIELD(1, read_tree, FrontTree, exact_nnz),
     "the same without the zeros that amalgamation adds"},
    {"flops", SDS_FLOAT64, FIELD(1, read_tree, FrontTree, flops),
     "the operations of one factorization"},
    {"nfronts", SDS_INT32, FIELD(1, read_tree, FrontTree, count), "the number of fronts"},
    {"nsuperpanels", SDS_INT32, FIELD(1, read_tree, FrontTree, count), "the same as nfronts"},
    {"kernels", SDS_TEXT, RESULT(1, read_pass), "the instruction set in use"},
    {"plan_work", SDS_FLOAT64, FIELD(1, read_pass, Pass, plan.work),
     "the predicted nanoseconds of all the factorization's tasks"},
    {"plan_span", SDS_FLOAT64, FIELD(1, read_pass, Pass, plan.span),
     "the predicted nanoseconds of its longest chain of tasks"},
    {"memory_estimates", SDS_INT64, FIELD(2, read_memory_estimates, Footprint, host),
     "2 numbers: the bytes held on the host and on the device"},
    {"outcome", SDS_POINTER, EACH(1, read_outcome_address),
     "the address of the SDSOutcome in the back end's memory"},

    {"info", SDS_INT64, FIELD_OF_EACH(1, sds_read_outcome, SDSOutcome, info),
     "0, or the column of the first failed pivot, counted from 1"},
    {"inertia", SDS_INT64, FIELD_OF_EACH(3, sds_read_outcome, SDSOutcome, positive),
     "3 numbers: the positive, negative and zero pivots"},
    {"inertia_check", SDS_TEXT, RESULT(1, sds_read_inertia_check),
     "confirmed, borderline if the matrix is within rounding of singular, or unchecked"},
    {"ubatch_inertia_check", SDS_INT64,
     FIELD_OF_EACH(1, sds_read_outcome, SDSOutcome, inertia_check),
     "the same as an SDSCheck, for each member"},
    {"shift_used", SDS_FLOAT64, EACH(1, sds_read_shift_used),
     "the static shift of the factor in use"},
    {"pivoted", SDS_INT64, EACH(1, sds_read_pivoted),
     "1 if a check failed, so that the factor in use is the host's, with pivoting"},
    {"gathered", SDS_INT64, RESULT(1, read_gathered),
     "1 if, over MPI, rank 0 has taken the whole matrix in order to pivot"},
    {"pivoted_nnz", SDS_INT64, FIELD_OF_EACH(1, sds_read_pivoting, PivotedLDL, entries),
     "the entries of that factor's L, or 0"},
    {"ndelays", SDS_INT64, FIELD_OF_EACH(1, sds_read_pivoting, PivotedLDL, delays),
     "how often it passed a column up to the next front"},
    {"npivots", SDS_INT64, FIELD_OF_EACH(1, sds_read_outcome, SDSOutcome, npivots),
     "the pivots replaced under pivot_epsilon"},
    {"diag", SDS_FLOAT64, EACH(N_VALUES, sds_read_diag),
     "n values: D of the unscaled matrix, in the caller's numbering"},
    {"log_det", SDS_FLOAT64, EACH(1, sds_read_log_det),
     "the natural logarithm of the determinant's absolute value"},
    {"pivot_growth", SDS_FLOAT64, EACH(1, sds_read_pivot_growth),
     "the largest |pivot| of the scaled matrix; when it is huge, the inertia may be wrong"},
    {"perm_row", SDS_INT32, EACH(N_VALUES, read_final_perm),
     "n columns in the order of L, D and the parts of a solve: perm, after any pivoting"},
    {"perm_col", SDS_INT32, EACH(N_VALUES, read_final_perm), "the same as perm_row"},
    {"l_nnz", SDS_INT64, RESULT(1, sds_read_l_nnz), "the entries of L as a CSC matrix"},
    {"l_offsets", SDS_INT64, RESULT(N_OFFSETS, sds_read_l_offsets), "n + 1 offsets of its columns"},
    {"l_rows", SDS_INT32, RESULT(L_ENTRIES, sds_read_l_rows),
     "l_nnz rows, in the order of perm_row"},
    {"l_values", SDS_FLOAT64, RESULT(L_ENTRIES, sds_read_l_values),
     "l_nnz values, with 1 on the diagonal"},
    {"d_values", SDS_FLOAT64, RESULT(TWICE_N, sds_read_d_values),
     "2 n values: the diagonal of that L's D, and then the entry below each, which is 0 but in a 2 "
     "x 2 pivot"},

    {"backward_error", SDS_FLOAT64, EACH(1, sds_read_backward_error),
     "the componentwise backward error of the last refined solve"},
    {"ir_steps_taken", SDS_INT64, EACH(1, read_steps_taken),
     "the steps of refinement in the last solve"},
    {"ubatch_status", SDS_INT64, EACH(1, read_status),
     "each member's SDSStatus in the last call that factored, solved or inverted"},
};

const int32_t sds_parameter_count = sizeof sds_parameters / sizeof *sds_parameters;
