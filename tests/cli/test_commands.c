/* The command-line contract. */
#include <math.h>
#include <stdlib.h>

#include "harness.h"

FOLDER_SUITE(commands);

static void assert_solution(const char *path, int32_t count, const double *wanted)
{
    Vectors x;
    FileError error;
    cr_assert(read_vectors(path, 3, &x, &error), "%s", error.message);
    cr_assert(x.count == count);
    for (int32_t k = 0; k < 3 * count; k++)
        cr_assert(fabs(x.values[k] - wanted[k]) < 1e-13, "x[%d] is %g", k, x.values[k]);
    free_vectors(&x);
}

Test(commands, solve)
{
    put("a", SAMPLE);
    put("b", SAMPLE_RHS);
    const char *json = expect("solve - --rhs=b --out x --json --backend cpu <a", 0, "").out;
    assert_solution("x", 1, (double[]){1, 2, 3});
    cr_assert(strchr(json, '\n')[1] == '\0');
    ASSERT_HAS(json, "\"backend\": \"cpu\"");
    ASSERT_HAS(json, "\"inertia\": {\"positive\": 3, \"negative\": 0, \"zero\": 0}");
    cr_assert(json_number(json, "n") == 3 && json_number(json, "nnz") == 5);
    cr_assert(json_number(json, "lu_nnz") >= 5 && json_number(json, "flops") > 0);
    cr_assert(json_number(json, "info") == 0 && json_number(json, "npivots") == 0);
    cr_assert(json_number(json, "backward_error") < 1e-14);

    ASSERT_HAS(expect("solve a --out x", 0, "").out, "3 positive, 0 negative, 0 zero");
    assert_solution("x", 1, (double[]){1, 1, 1});
}

Test(commands, a_sequence_is_analysed_once_for_each_pattern)
{
    put("a", SAMPLE);
    put("twice", SYMMETRIC "3 3 5\n1 1 8\n2 1 -3\n2 2 20\n3 2 4\n3 3 50\n");
    put("identity", SYMMETRIC "3 3 3\n1 1 1\n2 2 1\n3 3 1\n");
    put("b", SAMPLE_RHS);
    const char *first = expect("solve a twice identity --rhs - --out x --json <b", 0, "").out;
    assert_solution("x", 3, (double[]){1, 2, 3, 0.5, 1, 1.5, 1, 24.5, 79});
    const char *second = strchr(first, '\n') + 1, *third = strchr(second, '\n') + 1;
    cr_assert(strstr(second, "\"refactorization\"") < third);
    cr_assert(strstr(second, "\"analysis\"") > third);

    put("two", ARRAY "3 2\n1\n2\n3\n4\n5\n6\n");
    expect("solve a identity --rhs b --rhs two --out x", 0, "");
    assert_solution("x", 3, (double[]){1, 2, 3, 1, 2, 3, 4, 5, 6});
}

Test(commands, a_failure_does_not_stop_a_sequence)
{
    put("bad", SYMMETRIC "1 1 1\n1 1 -1\n");
    put("good", SYMMETRIC "1 1 1\n1 1 2\n");
    const char *first = expect("solve bad good --structure spd --json", 1, "column 1 failed").out;
    cr_assert(json_number(first, "info") == 1 && json_number(strchr(first, '\n'), "info") == 0);
}

Test(commands, analyze)
{
    put("a", "%%MatrixMarket matrix coordinate pattern symmetric\n3 3 3\n2 1\n3 1\n3 2\n");
    cr_assert(json_number(expect("analyze a --json", 0, "").out, "lu_nnz") == 6);
    ASSERT_HAS(expect("analyze a --set reordering_alg=natural", 0, "").out, "ordering natural");
    ASSERT_HAS(expect("analyze a --backend cpu --set cpu_tile=64", 0, "").out, " cpu_tile=64");
    cr_assert(json_number(expect("analyze a --json", 0, "").out, "whole_front_rows") > 0);
    expect("analyze a --set memory_limit=1", 3, "memory_limit");
}

Test(commands, bench)
{
    put_grid("a", 12, 0);
    const char *json = expect("bench a --repeat 3 --nrhs 5 --json", 0, "").out;
    cr_assert(json_number(json, "refactorization") >= 0 && json_number(json, "solve") >= 0);
    cr_assert(json_number(json, "nrhs") == 5 && json_number(json, "positive") == 144);
    cr_assert(json_number(json, "unrefined_error") < 1e-13);

    json = expect("bench a --repeat 2 --precision float --json", 0, "").out;
    cr_assert(json_number(json, "unrefined_error") > 1e-10);
    cr_assert(json_number(json, "backward_error") < 1e-5);

    put("swap", SYMMETRIC "2 2 1\n2 1 1\n");
    expect("bench swap", 1, "preset=kkt");
    ASSERT_HAS(expect("bench swap --set preset=kkt", 0, "").out, "1 positive, 1 negative");
}

BACKEND_TEST(commands, bench_times_a_whole_batch)
{
    put_grid("a", 5, 0);
    static const char *const settings[] = {"--nrhs 2", "--precision float",
                                           "--structure indefinite"};
    for (int k = 0; k < COUNT_OF(settings); k++) {
        char words[128];
        snprintf(words, sizeof words, "bench a --batch 9 --repeat 1 --json %s --backend %s",
                 settings[k], backend == SDS_BACKEND_CPU ? "cpu" : "cuda");
        const char *json = expect(words, 0, "").out;
        cr_assert(json_number(json, "batch") == 9 && json_number(json, "positive") == 25);
        cr_assert(json_number(json, "unrefined_error") < 1e-5);
    }
    ASSERT_HAS(expect("bench a --batch 2 --backend cpu", 0, "").out, "2 copies");
    expect("bench a --batch 0", 2, "--batch");
    expect("solve a --set ubatch_size=2", 2, "--batch");
}

Test(commands, bench_times_the_checked_calls)
{
    put("swap", SYMMETRIC "2 2 1\n2 1 1\n");
    const char *text = expect("bench swap --structure indefinite --nrhs 2", 0, "").out;
    ASSERT_HAS(text, "1 positive, 1 negative, 0 zero\n");
    ASSERT_HAS(text, "2 right-hand sides, checked");
    cr_assert(!strstr(text, "unrefined") && !strstr(text, "without"), "%s", text);

    put("singular", SYMMETRIC "2 2 3\n1 1 1\n2 1 1\n2 2 1\n");
    put("b", "1\n2\n");
    ASSERT_HAS(expect("bench singular --structure indefinite", 0, "").out, "pivoting on the host");
    ASSERT_HAS(expect("bench singular --structure indefinite --rhs b --json", 1, "no solution").out,
               "\"solved\": false");
}

/* Without pivoting, no test confirms the inertia of a singular matrix, though x has no error. */
BACKEND_TEST(commands, a_check_that_fails_within_check_steps_is_a_failure)
{
    put("a", SAMPLE);
    put("singular", SYMMETRIC "3 3 3\n1 1 1\n2 1 1\n3 1 1\n");
    static const char *const commands[] = {"solve", "bench --repeat 1", "profile --repeat 1",
                                           "tune --budget 1 --out t"};
    for (int k = 0; k < 2 * COUNT_OF(commands) - 1; k++) {
        const bool fails = k % 2 == 0;
        char words[128];
        snprintf(words, sizeof words,
                 "%s %s --structure indefinite --set check_steps=3 --backend %s", commands[k / 2],
                 fails ? "singular" : "a", backend == SDS_BACKEND_CPU ? "cpu" : "cuda");
        expect(words, fails, fails ? "check_steps" : "");
    }
}

Test(commands, an_empty_matrix)
{
    put("a", SYMMETRIC "0 0 0\n");
    cr_assert(json_number(expect("solve a --json --out x", 0, "").out, "n") == 0);
    cr_assert_str_eq(content_of("x", NULL), ARRAY "0 1\n");
    expect("analyze a --save-ordering p", 0, "");
    expect("bench a --nrhs 2 --ordering p", 0, "");
}

Test(commands, help_and_version)
{
    ASSERT_HAS(expect("--help", 0, "").out, "sds analyze");
    ASSERT_HAS(expect("bench -h", 0, "").out, "--repeat N");
    ASSERT_HAS(expect("--help parameters", 0, "").out, "static_shift");
    ASSERT_HAS(expect("--version", 0, "").out, sds_version());
}

Test(commands, options_go_anywhere_before_two_dashes)
{
    put("a", SAMPLE);
    put("--json", SAMPLE);
    cr_assert_eq(setenv("POSIXLY_CORRECT", "1", 1), 0);
    ASSERT_HAS(expect("--backend=CPU solve a --json --out -x", 0, "").out, "\"cpu\"");
    ASSERT_HAS(expect("solve --out=--y -- --json", 0, "").out, "--json\n");
    cr_assert(exists("-x") && exists("--y"));
}

Test(commands, misuse_is_named)
{
    static const char *const cases[][2] = {
        {"", "give a command"},
        {"factor a", "unknown command \"factor\""},
        {"solve", "needs a matrix"},
        {"analyze a a", "takes one matrix"},
        {"solve a --fast", "unknown option --fast"},
        {"solve a --js", "unknown option --js;"},
        {"solve a --save x", "unknown option --save;"},
        {"solve a --ou=x", "unknown option --ou=x;"},
        {"solve a --ou", "unknown option --ou;"},
        {"solve a -json", "unknown option -json;"},
        {"solve a -help", "unknown option -help;"},
        {"solve a --out=", "--out needs FILE"},
        {"bench a --out x", "bench does not take --out"},
        {"solve a --rhs", "--rhs needs FILE"},
        {"solve a --out --json", "--out needs FILE"},
        {"solve a --json=1", "takes no value"},
        {"solve a --out x --out y", "given twice"},
        {"solve a --repeat 2", "solve does not take --repeat"},
        {"bench a --repeat 0", "from 1 to"},
        {"solve a --backend gpu", "auto|cpu|cuda"},
        {"solve a --threads 0", "threads"},
        {"solve a --set scaling", "NAME=VALUE"},
        {"solve a --set colour=red", "colour"},
        {"solve a --set delta_c=1", "needs --signs"},
        {"solve a a a --rhs b --rhs b", "once for each matrix"},
        {"solve - --rhs -", "only one input"},
        {"solve a --signs b", "the sign of row 2 is 24.5"},
        {"solve a small --rhs b", "it has 3 rows, and small has 1"},
        {"solve a small --out x", "cannot hold both"},
        {"tune a", "needs --out"},
    };
    put("a", SAMPLE);
    put("b", SAMPLE_RHS);
    put("small", "1 1 2\n");
    for (int k = 0; k < COUNT_OF(cases); k++)
        expect(cases[k][0], 2, cases[k][1]);
}
