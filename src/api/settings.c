#include "api/settings.h"

#include "api/checks.h"
#include "api/features.h"
#include "api/members.h"

SDSStatus sds_settings_apply(SDSSolver *solver, const Settings *next)
{
    Analysis *analysis = solver->analysis;
    if (solver->structure == SDS_INDEFINITE && !next->checked)
        return sds_fail(
            SDS_ERROR_ARGUMENT,
            "SDS_INDEFINITE is always checked; SDS_SYMMETRIC is the same without checks");
    if (analysis)
        SDS_TRY(sds_features_provide(solver, analysis, sds_features_for(solver, next),
                                     "allocating for a new setting"));
    SDS_TRY(sds_members_follow(solver, next));
    solver->settings = *next;
    if (!analysis)
        return SDS_OK;
    analysis->on.stream = next->stream;
    analysis->state.may_be_perturbed |= analysis->state.captured && perturbs(next);
    return SDS_OK;
}

typedef struct {
    const char *name;
    int64_t scaling, ir_n_steps;
    double static_shift[2], ir_tol[2]; /* for doubles and for floats */
} Preset;

/* The shift is near the square root of the rounding unit, which balances the error that it makes
 * against the growth that it allows. Cholesky has no growth, so it gets no shift. */
static const Preset presets[] = {
    {.name = "default"},
    {"kkt", .scaling = 1, .ir_n_steps = 30, .static_shift = {1e-8, 3e-4}, .ir_tol = {1e-14, 1e-6}},
};

enum { PRESET_COUNT = sizeof presets / sizeof *presets };

static Settings with_preset(const SDSSolver *solver, const Preset *preset)
{
    const bool is_float = solver->value_type == SDS_FLOAT32;
    Settings settings = solver->settings;
    settings.scaling = preset->scaling;
    settings.static_shift = solver->structure == SDS_SPD ? 0 : preset->static_shift[is_float];
    settings.pivot_epsilon = 0;
    settings.accuracy.ir_n_steps = preset->ir_n_steps;
    settings.accuracy.ir_tol = preset->ir_tol[is_float];
    return settings;
}

SDSStatus sds_settings_use_preset(SDSSolver *solver, const char *name)
{
    for (int32_t i = 0; i < PRESET_COUNT; i++)
        if (strcmp(name, presets[i].name) == 0) {
            const Settings next = with_preset(solver, &presets[i]);
            return sds_settings_apply(solver, &next);
        }
    return sds_fail(SDS_ERROR_ARGUMENT, "preset is \"%.64s\"; it must be default or kkt", name);
}

const char *sds_settings_preset_name(const SDSSolver *solver)
{
    const Settings *own = &solver->settings;
    for (int32_t i = 0; i < PRESET_COUNT; i++) {
        const Settings preset = with_preset(solver, &presets[i]);
        if (own->scaling == preset.scaling &&
            own->accuracy.ir_n_steps == preset.accuracy.ir_n_steps &&
            own->accuracy.ir_tol == preset.accuracy.ir_tol &&
            own->static_shift == preset.static_shift && own->pivot_epsilon == preset.pivot_epsilon)
            return presets[i].name;
    }
    return "custom";
}

static const char *const ordering_names[] = {
    [ORDERING_AUTO] = "auto", [ORDERING_ND] = "nd",           [ORDERING_METIS] = "metis",
    [ORDERING_AMD] = "amd",   [ORDERING_NATURAL] = "natural",
};

const char *sds_ordering_name(OrderingMethod method)
{
    return ordering_names[method];
}

SDSStatus sds_settings_choose_ordering(SDSSolver *solver, const char *name)
{
    for (size_t i = 0; i < sizeof ordering_names / sizeof *ordering_names; i++)
        if (strcmp(name, ordering_names[i]) == 0) {
            solver->settings.reordering_alg = (OrderingMethod)i;
            return SDS_OK;
        }
    return sds_fail(SDS_ERROR_ARGUMENT,
                    "reordering_alg is \"%.64s\"; it must be auto, nd, metis, amd or natural",
                    name);
}

/* An array that stays with the solver. Its pool must outlive a failure. */
static SDSStatus allocate_kept(SDSSolver *solver, size_t element_bytes, void **array)
{
    *array = sds_pool_array(&solver->pool, solver->pattern.n, element_bytes);
    const SDSStatus status = solver->pool.status;
    solver->pool.status = SDS_OK;
    return status;
}

/* Uses `place`, of n, as scratch for the inverse. `fault` words a repeat. */
static SDSStatus check_distinct(const SDSSolver *solver, const char *name, const char *fault,
                                const int32_t *rows, int32_t count, int32_t *place)
{
    const int32_t n = solver->pattern.n, base = solver->base;
    for (int32_t k = 0; k < n; k++)
        place[k] = -1;
    for (int32_t k = 0; k < count; k++) {
        if (rows[k] < base || rows[k] - base >= n)
            return sds_fail(SDS_ERROR_ARGUMENT, "%s[%d] is %d; it must be from %d to %d", name, k,
                            rows[k], base, n - 1 + base);
        if (place[rows[k] - base] >= 0)
            return sds_fail(SDS_ERROR_ARGUMENT, "%s %s: [%d] and [%d] are both %d", name, fault,
                            place[rows[k] - base], k, rows[k]);
        place[rows[k] - base] = k;
    }
    return SDS_OK;
}

/* Replaces *kept by a 0-based copy of distinct rows, or by NULL. */
static SDSStatus keep_rows(SDSSolver *solver, const char *name, const char *fault,
                           const int32_t *rows, int32_t count, int32_t **kept)
{
    void *memory = NULL;
    if (rows) {
        SDS_TRY(allocate_kept(solver, sizeof *rows, &memory));
        const SDSStatus status = check_distinct(solver, name, fault, rows, count, memory);
        if (status != SDS_OK) {
            sds_pool_release(&solver->pool, memory);
            return status;
        }
    }
    sds_pool_release(&solver->pool, *kept);
    *kept = memory;
    for (int32_t k = 0; rows && k < count; k++)
        (*kept)[k] = rows[k] - solver->base;
    return SDS_OK;
}

SDSStatus sds_settings_give_order(SDSSolver *solver, const int32_t *order)
{
    return keep_rows(solver, "user_perm", "is no permutation", order, solver->pattern.n,
                     &solver->user_order);
}

SDSStatus sds_settings_give_schur_rows(SDSSolver *solver, const int32_t *rows, int32_t count)
{
    SDS_TRY(keep_rows(solver, "schur_rows", "repeats a row", rows, count, &solver->schur.rows));
    solver->schur.count = count;
    return SDS_OK;
}

static SDSStatus send_signs(SDSSolver *solver, const int8_t *signs)
{
    Analysis *analysis = solver->analysis;
    if (!analysis)
        return SDS_OK;
    SDS_TRY(sds_require_no_capture(solver, "setting pivot_sign"));
    if (solver->signs && memcmp(signs, solver->signs, (size_t)solver->pattern.n) == 0)
        return SDS_OK;
    if (analysis->state.captured && solver->members.count > 1)
        return sds_fail(SDS_ERROR_STATE,
                        "pivot_sign cannot change once a batch's factorization is in a graph, "
                        "which may leave some members as they are; call sds_analyze again");
    SDS_TRY(sds_features_provide(solver, analysis, FEATURE_FACTOR_SIGNS | FEATURE_SIGNS,
                                 "setting pivot_sign"));
    analysis->batch.matrices->sign_version++;
    sds_batch_share(&analysis->batch);
    return solver->backend->space->upload(analysis->batch.matrices->sign, signs,
                                          (size_t)solver->pattern.n, solver->settings.stream);
}

SDSStatus sds_settings_give_signs(SDSSolver *solver, const int32_t *signs)
{
    const int32_t n = solver->pattern.n;
    if (!signs && !solver->signs)
        return SDS_OK;
    for (int32_t k = 0; signs && k < n; k++)
        if (signs[k] < -1 || signs[k] > 1)
            return sds_fail(SDS_ERROR_ARGUMENT,
                            "pivot_sign[%d] is %d; it must be 1, -1, or 0 for unknown", k,
                            signs[k]);
    void *memory = NULL;
    SDS_TRY(allocate_kept(solver, sizeof(int8_t), &memory));
    int8_t *copy = memory;
    for (int32_t k = 0; k < n; k++)
        copy[k] = (int8_t)(signs ? signs[k] : 0);
    const SDSStatus status = send_signs(solver, copy);
    sds_pool_release(&solver->pool, status == SDS_OK ? solver->signs : copy);
    if (status == SDS_OK)
        solver->signs = copy;
    return status;
}
