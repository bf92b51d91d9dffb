/* sds solve shifts or pivots when it must, and never succeeds with a wrong answer or inertia. */
#include <math.h>

#include "harness.h"

FOLDER_SUITE(numerics);

static const char *const structures[] = {"spd", "symmetric", "indefinite"};

static void assert_inertia(const char *json, int positive, int negative, int zero)
{
    cr_assert(json_number(json, "positive") == positive &&
                  json_number(json, "negative") == negative && json_number(json, "zero") == zero,
              "%s", json);
}

/* Each entry of the file "x", relative to its own size. */
static void assert_x(int32_t n, const double *wanted)
{
    Vectors x;
    FileError error;
    cr_assert(read_vectors("x", n, &x, &error), "%s", error.message);
    for (int32_t i = 0; i < n; i++)
        cr_assert(fabs(x.values[i] - wanted[i]) <= 1e-13 * fabs(wanted[i]), "x[%d] is %.17g", i,
                  x.values[i]);
    free_vectors(&x);
}

Test(numerics, a_good_matrix_is_not_perturbed)
{
    put("a", SYMMETRIC "2 2 3\n1 1 2\n2 1 1\n2 2 -3\n");
    const char *json = expect("solve a --json", 0, "").out;
    cr_assert(json_number(json, "static_shift") == 0 && !strstr(json, "attempts"));
    ASSERT_HAS(json, "\"pivoted\": false, \"ndelays\": 0");
    ASSERT_HAS(json, "\"confirmed\"");
}

/* The duals come first, so the first pivot is zero. */
#define ZERO_BLOCK SYMMETRIC "4 4 5\n3 1 1\n4 1 2\n4 2 3\n3 3 5\n4 4 7\n"

Test(numerics, a_zero_block_gets_a_shift)
{
    put("a", ZERO_BLOCK);
    const char *text = expect("solve a --out x --set reordering_alg=natural", 0, "").out;
    ASSERT_HAS(text, "shift 1e-10 (signs inferred)");
    ASSERT_HAS(text, "2 positive, 2 negative, 0 zero");
    assert_x(4, (double[]){1, 1, 1, 1});

    const char *json = expect("solve a --set reordering_alg=natural --json", 0, "").out;
    ASSERT_HAS(json, "\"attempts\": [{\"ordering\": \"natural\"");
    cr_assert(json_number(strstr(json, "attempts"), "static_shift") == 1e-10);

    put("signs", "-1\n-1\n1\n1\n");
    ASSERT_HAS(expect("solve a --signs signs --set reordering_alg=natural", 0, "").out, "given");
}

/* The second pivot cancels in any order, though no diagonal is small. The eigenvalues of the chain
 * are 1 + 2 cos(k pi / 101). */
Test(numerics, a_chain_of_ones_needs_pivoting)
{
    enum { N = 100 };
    FILE *a = fopen("a", "w"), *b = fopen("b", "w");
    double wanted[N];
    cr_assert(a && b);
    for (int i = 1; i <= N; i++) {
        wanted[i - 1] = i;
        fprintf(a, "%d %d 1\n", i, i);
        if (i < N)
            fprintf(a, "%d %d 1\n", i + 1, i);
        fprintf(b, "%d\n", i < N ? 3 * i : 2 * i - 1);
    }
    cr_assert(fclose(a) == 0 && fclose(b) == 0);
    const char *json =
        expect("solve a --rhs b --out x --set reordering_alg=natural --json", 0, "").out;
    assert_x(N, wanted);
    assert_inertia(json, 67, 33, 0);
    ASSERT_HAS(json, "\"confirmed\"");
    ASSERT_HAS(json, "\"attempts\": [{");
    ASSERT_HAS(strstr(json, "attempts"), "\"pivoted\": true");
    cr_assert(strstr(json, "\"pivoted\": true") < strstr(json, "attempts"));
    cr_assert(json_number(json, "ndelays") > 0, "%s", json);
    ASSERT_HAS(expect("solve a --structure symmetric", 0, "").out, "pivoting on the host");
}

Test(numerics, each_matrix_of_a_sequence_starts_afresh)
{
    put("a", SYMMETRIC "2 2 3\n1 1 1\n2 1 1\n2 2 1\n");
    put("good", SYMMETRIC "2 2 3\n1 1 2\n2 1 1\n2 2 -3\n");
    const char *text = expect("solve a good", 0, "").out;
    ASSERT_HAS(text, "pivoting on the host");
    ASSERT_HAS(strstr(text, "good"), "unperturbed");
}

/* The eigenvalues are 2 and -1e-9. The shift would make both positive. */
Test(numerics, a_shift_may_not_hide_an_eigenvalue)
{
    put("a", SYMMETRIC "2 2 3\n1 1 1\n2 1 1\n2 2 0.999999998\n");
    const char *json = expect("solve a --set preset=kkt --json", 0, "").out;
    assert_inertia(json, 1, 1, 0);
    ASSERT_HAS(json, "\"confirmed\"");
}

/* After the small pivot, the first unknown has only four digits. */
Test(numerics, a_large_unknown_may_not_hide_an_error_in_others)
{
    put("a", SYMMETRIC "3 3 4\n1 1 1e-12\n2 1 1\n2 2 1\n3 3 1\n");
    put("b", "2.000000000001\n3\n1e30\n");
    expect("solve a --rhs b --out x --set reordering_alg=natural", 0, "");
    assert_x(3, (double[]){1, 2, 1e30});
}

/* A matrix of small integers, with its unknowns in units of 1e12, 1e-12, 1 and 1e12. */
Test(numerics, blocks_may_have_very_different_units)
{
    put("a", SYMMETRIC "4 4 5\n1 1 2e24\n3 1 1e12\n4 2 -3\n3 3 2\n4 3 -3e12\n");
    put("b", "5e12\n-1.2e-11\n-5\n-1.5e13\n");
    assert_inertia(expect("solve a --rhs b --out x --json", 0, "").out, 3, 1, 0);
    assert_x(4, (double[]){1e-12, 2e12, 3, 4e-12});
}

/* Rounding after the tiny pivot turns the last one's sign. With b = 0 any factor gives x. */
Test(numerics, growth_may_not_change_the_inertia)
{
    put("a", SYMMETRIC "3 3 6\n1 1 1e-17\n2 1 0.3\n3 1 0.7\n2 2 1\n3 2 2\n3 3 1\n");
    put("c", SYMMETRIC "3 3 6\n1 1 1e-17\n2 1 0.3\n3 1 0.7\n2 2 1\n3 2 2\n3 3 4\n");
    put("b", "0\n0\n0\n");
    const char *json = expect("solve a c --rhs b --set reordering_alg=natural --json", 0, "").out;
    cr_assert(json_number(json, "negative") == 2);
    cr_assert(json_number(strchr(json, '\n'), "negative") == 1);
}

Test(numerics, an_indefinite_grid_has_its_known_inertia)
{
    enum { SIDE = 14 };
    static const double shifts[] = {-0.3, -2.1, -3.9, -7};
    for (int k = 0; k < COUNT_OF(shifts); k++) {
        int negative = 0;
        for (int i = 1; i <= SIDE; i++)
            for (int j = 1; j <= SIDE; j++)
                negative +=
                    4 + shifts[k] < 2 * cos(M_PI * i / (SIDE + 1)) + 2 * cos(M_PI * j / (SIDE + 1));
        put_grid("a", SIDE, shifts[k]);
        const char *json = expect("solve a --json", 0, "").out;
        cr_assert(json_number(json, "negative") == negative, "%s", json);
        cr_assert(json_number(json, "backward_error") < 1e-13);
    }
}

/* Three springs that nothing holds, under a net force. The last pivot rounds to either sign. */
Test(numerics, no_solution_is_a_failure_under_each_structure)
{
    char text[256];
    put("b", "1\n1\n1\n");
    for (int k = 1; k <= 8; k++) {
        snprintf(text, sizeof text, "1 1 %d\n2 1 -3\n3 1 %d\n2 2 10\n3 2 -7\n3 3 %d\n", 3 + k, -k,
                 7 + k);
        put("a", text);
        for (int s = 0; s < COUNT_OF(structures); s++) {
            snprintf(text, sizeof text, "solve a --rhs b --out x --json --structure %s",
                     structures[s]);
            const char *json = expect(text, 1, s == SDS_SPD ? "singular" : "no solution").out;
            ASSERT_HAS(json, "\"solved\": false");
            assert_inertia(json, 2, 0, 1);
            cr_assert_not(exists("x"));
        }
    }
}

Test(numerics, a_consistent_singular_system_is_solved_with_a_warning)
{
    put("a", SYMMETRIC "2 2 3\n1 1 1\n2 1 1\n2 2 1\n");
    const char *json = expect("solve a --out x --json", 0, "other solutions fit as well").out;
    assert_inertia(json, 1, 0, 1);
    ASSERT_HAS(json, "\"solved\": true");
    ASSERT_HAS(json, "\"borderline\"");
    Vectors x;
    FileError error;
    cr_assert(read_vectors("x", 2, &x, &error), "%s", error.message);
    cr_assert(fabs(x.values[0] + x.values[1] - 2) < 1e-14);
    free_vectors(&x);
}

Test(numerics, an_empty_row_is_named)
{
    put("b", "1\n1\n1\n");
    put("a", SYMMETRIC "3 3 2\n1 1 1\n3 3 1\n");
    assert_inertia(expect("solve a --rhs b --json", 1, "row 2 is empty").out, 2, 0, 1);
    put("a", SYMMETRIC "3 3 0\n");
    assert_inertia(expect("solve a --rhs b --json", 1, "row 1 is empty").out, 0, 0, 3);
}

Test(numerics, octaves_header_gives_the_order)
{
    put("a", "# name: A\n# type: sparse matrix\n# nnz: 2\n# rows: 4\n# columns: 4\n"
             "1 1 3\n2 2 -2\n");
    put("b", "6\n2\n0\n0\n");
    assert_inertia(expect("solve a --rhs b --out x --json", 0, "singular").out, 1, 1, 2);
    assert_x(4, (double[]){2, -1, 0, 0});
    put("b", "6\n2\n0\n1\n");
    assert_inertia(expect("solve a --rhs b --json", 1, "is empty").out, 1, 1, 2);
}

/* One eigenvalue is 2 - 4 cos(pi / 3). Under a shift, the solves' rounding swamps it. */
Test(numerics, rounding_may_not_hide_a_zero_eigenvalue)
{
    for (int32_t side = 5; side <= 20; side += 3) {
        put_grid("a", side, -2);
        const Outcome outcome = run_sds("solve a --json");
        ASSERT_HAS(outcome.err, "singular");
        cr_assert_null(strstr(outcome.out, "confirmed"), "%s", outcome.out);
        cr_assert(json_number(outcome.out, "zero") > 0, "%s", outcome.out);
    }
}

/* Only the rounding of its entries keeps this matrix from rank 1. */
Test(numerics, a_nearly_singular_matrix_gets_a_warning)
{
    put("a", SYMMETRIC "2 2 3\n1 1 0.01\n2 1 0.03\n2 2 0.09\n");
    ASSERT_HAS(expect("solve a --json", 0, "within rounding of singular").out, "\"borderline\"");
}

/* This one is as near, but its factor has no rounding. */
Test(numerics, an_exact_factor_gives_the_exact_answer)
{
    put("a", SYMMETRIC "2 2 3\n1 1 1\n2 1 1\n2 2 1.0000000000000004\n");
    put("b", "1\n2\n");
    assert_inertia(expect("solve a --rhs b --out x --json", 0, "").out, 2, 0, 0);
    assert_x(2, (double[]){1 - 0x1p51, 0x1p51});
}

Test(numerics, scale_alone_is_no_trouble)
{
    put("a", SYMMETRIC "3 3 4\n1 1 1e300\n2 1 0.5\n2 2 1e-300\n3 3 -1e-200\n");
    const char *json = expect("solve a --json", 0, "").out;
    ASSERT_HAS(json, "\"confirmed\"");
    cr_assert(json_number(json, "negative") == 1);
}

Test(numerics, the_answer_is_checked_whatever_is_set)
{
    static const char *const commands[] = {
        "solve a --out x --set static_shift=0.5 --set ir_n_steps=0",
        "solve a --out x --set pivot_epsilon=100", "solve a --out x --set ir_tol=0.01",
        "solve a --out x --set ir_tol=1e-30",
        "solve a --out x --structure symmetric --set checked=0"};
    put("a", ZERO_BLOCK);
    for (int k = 0; k < COUNT_OF(commands); k++) {
        ASSERT_HAS(expect(commands[k], 0, "").out, "2 positive, 2 negative, 0 zero\n");
        assert_x(4, (double[]){1, 1, 1, 1});
    }
}

Test(numerics, the_deltas_are_part_of_the_matrix)
{
    put("a", SYMMETRIC "2 2 1\n1 1 -1\n");
    put("signs", "1\n-1\n");
    put("b", "4\n8\n");
    expect("solve a --rhs b --signs signs --set delta_w=3 --set delta_c=2 --out x", 0, "");
    ASSERT_HAS(content_of("x", NULL), "\n2.0000000000000000e+00\n-4.0000000000000000e+00\n");
}
