#include "api/ensemble.h"

#include <float.h>
#include <stdio.h>

#include "support/random_tuning.h"

enum { LABEL_BYTES = 2048 };

static int32_t eliminated_of(const Ensemble *ensemble)
{
    return ensemble->n - ensemble->kind.schur_count;
}

Dense ensemble_dense(const Ensemble *ensemble, int32_t member)
{
    const Dense a = dense_of(&ensemble->matrices[member]);
    for (int32_t i = 0; i < a.n; i++)
        *dense_at(a, i, i) +=
            ensemble->signs[i] < 0 ? -ensemble->delta_c[member] : ensemble->delta_w[member];
    return a;
}

static double condition_of(const Ensemble *ensemble, int32_t member)
{
    const Dense a = ensemble_dense(ensemble, member);
    const double inverse =
        dense_norm(dense_inverse(dense_block(a, ensemble->rows, eliminated_of(ensemble))));
    return inverse < INFINITY ? fmax(1, dense_norm(a) * inverse) : INFINITY;
}

void ensemble_refill(Ensemble *ensemble, int32_t member, Random *random)
{
    TestMatrix *matrix = &ensemble->matrices[member];
    const bool is_float = ensemble->kind.type == SDS_FLOAT32;
    ensemble->delta_w[member] = random_below(random, 2) * random_below(random, 8) / 4.0;
    ensemble->delta_c[member] = random_below(random, 2) * random_below(random, 8) / 4.0;
    for (int tries = ensemble->kind.is_hard ? 3 * random_below(random, 3) : 0; tries > 0; tries--) {
        matrix->values = random_values(matrix->nnz, random);
        for (int32_t i = 0; i < matrix->n; i++)
            matrix->values[i] *= random_below(random, 2 + 6 / tries) > 0;
        ensemble->condition[member] = condition_of(ensemble, member);
        if (ensemble->condition[member] < (is_float ? 2e3 : 1e6))
            return;
    }
    matrix_fill(matrix, ensemble->kind.structure, random);
    for (int32_t i = 0; i < matrix->n; i++)
        matrix->values[i] = ensemble->signs[i] * fabs(matrix->values[i]);
    ensemble->condition[member] = condition_of(ensemble, member);
}

void ensemble_update(const Ensemble *ensemble)
{
    const int32_t members = ensemble->kind.members;
    double *values = TEST_ARRAY(double, (int64_t)members * ensemble->nnz);
    for (int64_t member = 0; member < members; member++)
        memcpy(values + member * ensemble->nnz, ensemble->matrices[member].values,
               ensemble->nnz * sizeof *values);
    buffer_write(&ensemble->values, values);
    ASSERT_OK(sds_set_param(ensemble->solver, "delta_w", SDS_FLOAT64, ensemble->delta_w, members));
    ASSERT_OK(sds_set_param(ensemble->solver, "delta_c", SDS_FLOAT64, ensemble->delta_c, members));
}

Buffer ensemble_buffer(const Ensemble *ensemble, const double *values, int64_t count)
{
    return buffer_create(ensemble->kind.memory, ensemble->kind.type, values, count);
}

static const char *describe(const TestMatrix *pattern, EnsembleKind kind)
{
    char *label = TEST_ARRAY(char, LABEL_BYTES);
    (void)snprintf(
        label, LABEL_BYTES,
        "n %d, nnz %d, structure %d, type %d, memory %d, %d members, %d Schur rows, scaling %d, %s",
        pattern->n, pattern->nnz, kind.structure, kind.type, kind.memory, kind.members,
        kind.schur_count, kind.scales, kind.tuning ? describe_tuning(kind.tuning) : "");
    return label;
}

Ensemble ensemble_create(TestMatrix pattern, EnsembleKind kind, Random *random)
{
    kind.type = kind.type == SDS_FLOAT32 ? SDS_FLOAT32 : SDS_FLOAT64;
    Ensemble ensemble = {kind,
                         .label = describe(&pattern, kind),
                         .n = pattern.n,
                         .nnz = pattern.nnz,
                         .matrices = TEST_ARRAY(TestMatrix, kind.members),
                         .delta_w = TEST_ARRAY(double, kind.members),
                         .delta_c = TEST_ARRAY(double, kind.members),
                         .condition = TEST_ARRAY(double, kind.members),
                         .rows = TEST_ARRAY(int32_t, pattern.n)};
    random_permutation(random, pattern.n, ensemble.rows);
    matrix_fill(&pattern, kind.structure, random);
    ensemble.signs = pattern.signs;
    for (int32_t member = 0; member < kind.members; member++) {
        ensemble.matrices[member] = matrix_copy(&pattern);
        ensemble.matrices[member].signs = TEST_ARRAY(int32_t, pattern.n);
        ensemble_refill(&ensemble, member, random);
    }
    ensemble.values = ensemble_buffer(&ensemble, NULL, (int64_t)kind.members * pattern.nnz);
    SDSMatrix matrix = matrix_describe(&pattern);
    matrix.values = ensemble.values.data;
    matrix.value_type = kind.type;
    matrix.value_memory = kind.memory;
    ASSERT_OK(sds_create(&matrix, kind.structure, kind.backend, kind.tuning, &ensemble.solver));
    set_integer(ensemble.solver, "ubatch_size", kind.members);
    set_integer(ensemble.solver, "scaling", kind.scales);
    ASSERT_OK(sds_set_param(ensemble.solver, "pivot_sign", SDS_INT32, pattern.signs, pattern.n));
    ASSERT_OK(sds_set_param(ensemble.solver, "schur_rows", SDS_INT32,
                            ensemble.rows + eliminated_of(&ensemble), kind.schur_count));
    ensemble_update(&ensemble);
    ASSERT_OK(sds_analyze(ensemble.solver));
    return ensemble;
}

static TestMatrix draw_pattern(Random *random)
{
    const int32_t size = 1 + random_below(random, 12);
    switch (random_below(random, 8)) {
    case 0:
        return matrix_dense(7 * size);
    case 1:
        return matrix_grid(size, 1 + random_below(random, 9), 1);
    case 2:
        return matrix_fronts(1 + random_below(random, 3), 2 * size, 1 + random_below(random, 50));
    case 3:
        return matrix_scenarios(2 * size, 1 + random_below(random, 3), 1 + random_below(random, 9));
    case 4:
        return matrix_random(size * size, 1, random);
    case 5:
        return matrix_diagonal(size);
    default:
        return matrix_random(10 * size, 2 + random_below(random, 4), random);
    }
}

Ensemble ensemble_draw(SDSBackend backend, int32_t most_members, bool has_schur_rows,
                       Random *random)
{
    SDSTuning *tuning = TEST_ARRAY(SDSTuning, 1);
    *tuning = random_below(random, 4) > 0 ? random_tuning(random) : automatic_tuning();
    if (random_below(random, 2))
        tuning->cpu_batch_entries = tuning->cpu_batch_front_rows = SDS_AUTOMATIC;
    const TestMatrix pattern = draw_pattern(random);
    EnsembleKind kind = {backend, .tuning = tuning};
    kind.structure = (SDSStructure)random_below(random, 3);
    kind.is_hard = kind.structure == SDS_INDEFINITE;
    kind.type = random_below(random, 2) ? SDS_FLOAT32 : SDS_FLOAT64;
    kind.memory = random_below(random, 3) ? memory_of(backend) : SDS_HOST;
    kind.members = random_below(random, 2) ? 1 + random_below(random, most_members) : 1;
    kind.schur_count =
        has_schur_rows ? 1 + random_below(random, 1 + random_below(random, pattern.n)) : 0;
    kind.scales = random_below(random, 4) == 0;
    const Ensemble ensemble = ensemble_create(pattern, kind, random);
    ASSERT_OK(sds_factorize(ensemble.solver));
    return ensemble;
}

void ensemble_destroy(Ensemble *ensemble)
{
    sds_destroy(ensemble->solver);
    buffer_destroy(&ensemble->values);
}

double *ensemble_run(const Ensemble *ensemble, int phase, const double *b, int64_t count,
                     SDSStatus wanted, Random *random)
{
    const int64_t n = ensemble->n, columns = count * ensemble->kind.members,
                  ld = n + 3L * random_below(random, 2);
    double *spread = TEST_ARRAY(double, columns *ld), *x = TEST_ARRAY(double, columns *n);
    for (int64_t k = 0; k < columns; k++)
        memcpy(spread + k * ld, b + k * n, n * sizeof *b);
    Buffer given = ensemble_buffer(ensemble, spread, columns * ld),
           apart = ensemble_buffer(ensemble, spread, columns * ld);
    const Buffer *result = random_below(random, 2) ? &given : &apart;
    const SDSVectors vectors = {sizeof vectors, result->data, given.data, count, ld, ld};
    const SDSStatus status = sds_execute(ensemble->solver, (SDSPhase)phase, &vectors);
    cr_assert_eq(status, wanted, "phase %d gave %s (%s): %s", phase, sds_status_name(status),
                 sds_error_message(), ensemble->label);
    spread = buffer_read(result);
    for (int64_t k = 0; k < columns; k++) {
        memcpy(x + k * n, spread + k * ld, n * sizeof *x);
        for (int64_t gap = n; gap < ld; gap++)
            cr_assert_eq(spread[k * ld + gap], 0);
    }
    buffer_destroy(&given);
    buffer_destroy(&apart);
    return x;
}

int64_t *ensemble_integers(const Ensemble *ensemble, const char *name, int64_t count)
{
    int64_t *values = TEST_ARRAY(int64_t, count);
    ASSERT_OK(sds_get_param(ensemble->solver, name, SDS_INT64, values, count));
    return values;
}

double *ensemble_reals(const Ensemble *ensemble, const char *name, int64_t count)
{
    double *values = TEST_ARRAY(double, count);
    ASSERT_OK(sds_get_param(ensemble->solver, name, SDS_FLOAT64, values, count));
    return values;
}

void ensemble_select(const Ensemble *ensemble, const int32_t *mask)
{
    ASSERT_OK(sds_set_param(ensemble->solver, "ubatch_mask", SDS_INT32, mask,
                            mask ? ensemble->kind.members : 0));
}

void ensemble_select_only(const Ensemble *ensemble, int32_t member)
{
    int32_t *mask = TEST_ARRAY(int32_t, ensemble->kind.members);
    mask[member] = 1;
    ensemble_select(ensemble, mask);
}

void assert_close(const Ensemble *ensemble, int32_t member, const char *what, const double *got,
                  const double *wanted, int64_t count)
{
    const double unit = ensemble->kind.type == SDS_FLOAT32 ? FLT_EPSILON : DBL_EPSILON;
    const double allowed = (ensemble->kind.is_hard ? 200 : 20) * unit * ensemble->condition[member];
    double largest = 1e-3, error = 0;
    for (int64_t k = 0; k < count; k++) {
        largest = fmax(largest, fabs(wanted[k]));
        error = isnan(got[k]) ? INFINITY : fmax(error, fabs(got[k] - wanted[k]));
    }
    cr_assert_leq(error, allowed * largest, "%s of member %d is off by %g, where %g is allowed: %s",
                  what, member, error / largest, allowed, ensemble->label);
}

void assert_all_nan(const double *values, int64_t count)
{
    for (int64_t k = 0; k < count; k++)
        cr_assert(isnan(values[k]), "value %d is %g", (int)k, values[k]);
}
