#include "support/known.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

static double *joined(const double *first, int32_t first_count, const double *second, int32_t count)
{
    double *both = TEST_ARRAY(double, first_count + count);
    for (int32_t i = 0; i < first_count + count; i++)
        both[i] = i < first_count ? first[i] : second[i - first_count];
    return both;
}

static double *ones(int32_t count)
{
    double *values = TEST_ARRAY(double, count);
    for (int32_t i = 0; i < count; i++)
        values[i] = 1;
    return values;
}

Known known_from(TestMatrix matrix, int64_t positive, int64_t negative, Random *random)
{
    const int32_t n = matrix.n;
    Known known = {
        matrix, {sizeof(SDSInertia), positive, negative, n - positive - negative}, .log_det = NAN};
    known.x = random_integers(n, random);
    known.b = matrix_multiply(&matrix, known.x);
    known.outside = matrix_multiply(&matrix, known.x);
    known.x_unit = ones(n);
    known.b_unit = ones(n);
    return known;
}

/* M D M' while it is being built. */
typedef struct {
    int64_t n, negative;
    double log_det;
    double *a;    /* n x n */
    double *miss; /* M times a null vector of D, which is outside the range */
    bool *is_dual;
} Product;

static Product place_blocks(Recipe recipe, Random *random)
{
    const int64_t n = recipe.singles + 2 * recipe.pairs + recipe.zeros;
    Product p = {n,
                 recipe.pairs,
                 0,
                 TEST_ARRAY(double, (n * n)),
                 TEST_ARRAY(double, n),
                 TEST_ARRAY(bool, n)};
    int32_t *place = TEST_ARRAY(int32_t, n);
    random_permutation(random, (int32_t)n, place);
    const double *d = random_integers(n, random);
    for (int32_t k = 0; k < recipe.singles; k++, place++, d++) {
        p.a[*place * (n + 1)] = *d;
        p.negative += *d < 0;
        p.log_det += log(fabs(*d));
    }
    for (int32_t k = 0; k < recipe.pairs; k++, place += 2, d++) {
        const int64_t primal = place[0], dual = place[1];
        p.a[primal * (n + 1)] = recipe.shape == BIPARTITE ? 0 : random_below(random, 3) - 1;
        p.a[primal * n + dual] = p.a[dual * n + primal] = *d;
        p.is_dual[dual] = true;
        p.log_det += 2 * log(fabs(*d));
    }
    for (int32_t k = 0; k < recipe.zeros; k++) {
        p.is_dual[place[k]] = random_below(random, 4) > 0;
        p.miss[place[k]] = k == 0;
    }
    return p;
}

static void add_layer(const Product *p, Shape shape, Random *random)
{
    const int64_t n = p->n;
    int32_t *order = TEST_ARRAY(int32_t, n);
    random_permutation(random, (int32_t)n, order);
    for (int32_t k = 0; k + 1 < n; k += 2) {
        const int64_t to = order[k], from = order[k + 1];
        const bool crosses = p->is_dual[to] != p->is_dual[from];
        if (crosses && (shape == BIPARTITE || (shape == SADDLE_POINT && p->is_dual[to])))
            continue;
        const double sign = random_below(random, 2) ? 1 : -1;
        for (int64_t j = 0; j < n; j++)
            p->a[to * n + j] += sign * p->a[from * n + j];
        for (int64_t i = 0; i < n; i++)
            p->a[i * n + to] += sign * p->a[i * n + from];
        p->miss[to] += sign * p->miss[from];
    }
}

Known known_draw(Recipe recipe, Random *random)
{
    const Product p = place_blocks(recipe, random);
    for (int32_t layer = 0; layer < recipe.layers; layer++)
        add_layer(&p, recipe.shape, random);
    TestMatrix matrix = matrix_diagonal((int32_t)p.n);
    for (int32_t i = 0; i < p.n; i++) {
        matrix.values[i] = p.a[i * (p.n + 1)];
        matrix.signs[i] = p.is_dual[i] ? -1 : 1;
        for (int32_t j = 0; j < i; j++)
            if (p.a[i * p.n + j] != 0)
                matrix_add(&matrix, i, j, p.a[i * p.n + j]);
    }

    Known known = known_from(matrix, p.n - p.negative - recipe.zeros, p.negative, random);
    known.log_det = p.log_det;
    for (int32_t i = 0; recipe.is_sparse && i < p.n; i++)
        known.x[i] *= random_below(random, 3) == 0;
    known.b = matrix_multiply(&matrix, known.x);
    for (int32_t i = 0; i < p.n; i++)
        known.outside[i] = known.b[i] + p.miss[i];
    return known;
}

/* Its eigenvalues are 2, 2 and -1. */
Known known_trap(Random *random)
{
    TestMatrix matrix = matrix_diagonal(3);
    matrix_add(&matrix, 1, 0, 1);
    matrix_add(&matrix, 2, 0, 1);
    matrix_add(&matrix, 2, 1, -1);
    Known known = known_from(matrix, 2, 1, random);
    known.log_det = log(4);
    known.has_trap = true;
    return known;
}

void spring_traps(SDSSolver *solver)
{
    ASSERT_OK(sds_set_param(solver, "pivot_epsilon", SDS_FLOAT64, &(double){DBL_TRUE_MIN}, 1));
}

static void copy_block(TestMatrix *matrix, const TestMatrix *block, int32_t first)
{
    for (int32_t i = 0; i < block->n; i++) {
        matrix->values[first + i] = block->values[i];
        matrix->signs[first + i] = block->signs[i];
    }
    for (int32_t k = block->n; k < block->nnz; k++)
        matrix_add(matrix, first + block->rows[k], first + block->columns[k], block->values[k]);
}

Known known_join(Known first, Known second, int32_t links, Random *random)
{
    const int32_t m = first.matrix.n, n = second.matrix.n;
    Known both = {matrix_diagonal(m + n),
                  first.inertia,
                  first.log_det + second.log_det,
                  joined(first.x, m, second.x, n),
                  joined(first.b, m, second.b, n),
                  joined(first.outside, m, second.outside, n),
                  joined(first.x_unit, m, second.x_unit, n),
                  joined(first.b_unit, m, second.b_unit, n),
                  first.has_trap || second.has_trap};
    both.inertia.positive += second.inertia.positive;
    both.inertia.negative += second.inertia.negative;
    both.inertia.zero += second.inertia.zero;
    copy_block(&both.matrix, &first.matrix, 0);
    copy_block(&both.matrix, &second.matrix, m);
    for (int32_t k = 0; k < links; k++) {
        const int32_t row = m + random_below(random, n);
        matrix_add(&both.matrix, row, random_below(random, m), 0);
    }
    return both;
}

/* Entry (i, j) has the same place in every dense matrix of one order. */
void known_make_dense(Known *known)
{
    const TestMatrix sparse = known->matrix;
    const int64_t n = sparse.n;
    double *a = TEST_ARRAY(double, (n * n));
    for (int32_t k = 0; k < sparse.nnz; k++)
        a[sparse.rows[k] * n + sparse.columns[k]] += sparse.values[k];
    TestMatrix *dense = &known->matrix;
    *dense = matrix_dense(sparse.n);
    dense->signs = sparse.signs;
    for (int32_t k = 0; k < dense->nnz; k++)
        dense->values[k] = a[dense->rows[k] * n + dense->columns[k]];
}

void known_change_units(Known *known, int32_t most, Random *random)
{
    const double *scale = matrix_scale(&known->matrix, most, random);
    for (int32_t i = 0; i < known->matrix.n; i++) {
        known->x[i] /= scale[i];
        known->x_unit[i] /= scale[i];
        known->b[i] *= scale[i];
        known->outside[i] *= scale[i];
        known->b_unit[i] *= scale[i];
        known->log_det += 2 * log(scale[i]);
    }
}

void known_magnify(Known *known, int32_t power)
{
    double *const vectors[] = {known->x, known->b, known->outside, known->x_unit, known->b_unit};
    for (int32_t k = 0; k < COUNT_OF(vectors); k++)
        for (int32_t i = 0; i < known->matrix.n; i++)
            vectors[k][i] = ldexp(vectors[k][i], power);
}

void assert_known_inertia(const Fixture *fixture, const Known *known)
{
    const char *label = fixture->setup.label;
    const SDSInertia wanted = known->inertia;
    SDSInertia got = {.size = sizeof got};
    char trust[16];
    cr_assert_eq(get_integer(fixture->solver, "info"), 0, "%s: a pivot failed", label);
    ASSERT_OK(sds_get_inertia(fixture->solver, &got));
    cr_assert(memcmp(&got, &wanted, sizeof got) == 0,
              "%s: the inertia is (%" PRId64 ", %" PRId64 ", %" PRId64 "), not (%" PRId64
              ", %" PRId64 ", %" PRId64 ")",
              label, got.positive, got.negative, got.zero, wanted.positive, wanted.negative,
              wanted.zero);
    ASSERT_OK(sds_get_param(fixture->solver, "inertia_check", SDS_TEXT, trust, sizeof trust));
    cr_assert_str_eq(trust, wanted.zero > 0 ? "borderline" : "confirmed", "%s: the inertia is %s",
                     label, trust);
}

void assert_known_solution(const Fixture *fixture, const Known *known, const double *x)
{
    const bool is_singular = known->inertia.zero > 0;
    const double tolerance = fixture->setup.value_type == SDS_FLOAT32 ? 1e-3 : 1e-10;
    const double *product = matrix_multiply(&known->matrix, x);
    for (int32_t i = 0; i < known->matrix.n; i++) {
        const double error = is_singular ? (product[i] - known->b[i]) / known->b_unit[i]
                                         : (x[i] - known->x[i]) / known->x_unit[i];
        if (!(fabs(error) <= tolerance))
            cr_assert_fail("%s: %s[%d] is off by %g units", fixture->setup.label,
                           is_singular ? "(A x)" : "x", i, error);
    }
}

static double *solve_with_status(const Fixture *fixture, const double *b, SDSStatus wanted)
{
    const Buffer *like = &fixture->values;
    Buffer column = buffer_create(like->memory, like->type, b, fixture->matrix->n);
    const SDSStatus status = sds_solve(fixture->solver, column.data, column.data, 1, 0, 0);
    cr_assert_eq(status, wanted, "%s: the solve gave %s \"%s\"", fixture->setup.label,
                 sds_status_name(status), status == SDS_OK ? "" : sds_error_message());
    double *x = buffer_read(&column);
    buffer_destroy(&column);
    return x;
}

void known_check(const Fixture *fixture, const Known *known)
{
    if (known->has_trap)
        spring_traps(fixture->solver);
    fixture_factorize(fixture);
    if (known->has_trap)
        ASSERT_OK(sds_set_param(fixture->solver, "pivot_epsilon", SDS_TEXT, "0", 0));
    assert_known_inertia(fixture, known);
    if (known->inertia.zero > 0) {
        const double *x = solve_with_status(fixture, known->outside, SDS_ERROR_SINGULAR);
        for (int32_t i = 0; i < known->matrix.n; i++)
            if (!isnan(x[i]))
                cr_assert_fail("%s: x[%d] is %g, not NaN", fixture->setup.label, i, x[i]);
    }
    assert_known_solution(fixture, known, solve_with_status(fixture, known->b, SDS_OK));
}
