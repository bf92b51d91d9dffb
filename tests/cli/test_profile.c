/* The report and the trace of sds profile. They are read by a real parser, and must add up. */
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "harness.h"
#include "support/surroundings.h"

FOLDER_SUITE(profile);

static json_t *parse_json(const char *text)
{
    json_error_t error;
    json_t *value = json_loads(text, JSON_REJECT_DUPLICATES, &error);
    cr_assert(value, "line %d, column %d: %s", error.line, error.column, error.text);
    return value;
}

static json_t *member(const json_t *object, const char *key)
{
    json_t *value = json_object_get(object, key);
    cr_assert(value, "there is no \"%s\"", key);
    return value;
}

static double number(const json_t *object, const char *key)
{
    cr_assert(json_is_number(member(object, key)), "\"%s\" is no number", key);
    return json_number_value(member(object, key));
}

static bool has_text(const json_t *object, const char *key, const char *text)
{
    const char *value = json_string_value(json_object_get(object, key));
    return value && strcmp(value, text) == 0;
}

/* Of one key over an array's elements, or over an object's values. */
static double sum(json_t *parts, const char *key)
{
    double total = 0;
    for (size_t k = 0; k < json_array_size(parts); k++)
        total += number(json_array_get(parts, k), key);
    for (void *at = json_object_iter(parts); at; at = json_object_iter_next(parts, at))
        total += number(json_object_iter_value(at), key);
    return total;
}

/* To the six digits that are printed. */
#define ASSERT_NEAR(a, b) cr_assert(fabs((a) - (b)) <= 2e-5 * fabs(b), "%.9g is not %.9g", a, b)

static void check_phase(const json_t *phase)
{
    static const char *const keys[] = {"tasks",   "work_ms", "waiting_ms",
                                       "span_ms", "flops",   "bytes"};
    for (int k = 0; k < COUNT_OF(keys); k++)
        ASSERT_NEAR(sum(member(phase, "kinds"), keys[k]), number(phase, keys[k]));
    const double taken = number(phase, "work_ms") + number(phase, "waiting_ms");
    cr_assert(taken <= 1.0001 * number(phase, "elapsed_ms") * number(phase, "workers"));
    cr_assert(number(phase, "span_ms") <= 1.0001 * number(phase, "work_ms"));

    const json_t *lanes = member(phase, "lanes"), *ceilings = member(phase, "ceilings");
    ASSERT_NEAR(number(lanes, "intensity") * number(lanes, "operations"), number(lanes, "useful"));
    cr_assert(number(lanes, "intensity") > 0 &&
              number(lanes, "intensity") <= number(phase, "ideal_lanes"));
    cr_assert(number(ceilings, "flops_per_s") > 0 && number(ceilings, "bytes_per_s") > 0);
}

Test(profile, the_json_adds_up)
{
    put_grid("a", 40, 0);
    const char *line = expect("profile a --json --backend cpu" SPLIT, 0, "").out;
    cr_assert(strchr(line, '\n')[1] == '\0');
    json_t *all = parse_json(line), *fronts = member(all, "fronts");
    cr_assert(number(all, "n") == 1600 && number(member(all, "inertia"), "positive") == 1600);
    cr_assert(sum(fronts, "count") == number(all, "nfronts"));
    cr_assert(sum(fronts, "lu_nnz") == number(all, "lu_nnz"));
    cr_assert(sum(fronts, "flops") == number(all, "flops"));

    const json_t *ms = member(all, "time_ms"), *phases = member(all, "phases");
    ASSERT_NEAR(number(ms, "reordering") + number(ms, "symbolic_factorization"),
                number(ms, "analysis"));
    const json_t *factor = member(phases, "refactorization");
    check_phase(factor);
    check_phase(member(phases, "solve"));
    ASSERT_NEAR(number(factor, "flops"), number(all, "flops"));
    ASSERT_NEAR(number(factor, "flops_per_s") * number(ms, "refactorization"),
                1e3 * number(all, "flops"));
    cr_assert(number(member(member(factor, "kinds"), "diagonal_tile"), "tasks") > 0);
    cr_assert(has_text(member(factor, "ceilings"), "source", "measured"));
    cr_assert(number(member(all, "tuning"), "cpu_tile") == 32);
    json_decref(all);
}

/* Checks the sums, and returns the time of one part. */
static double part_ms(const json_t *all, const char *phase_name, const char *name)
{
    const json_t *phase = member(member(all, "phases"), phase_name);
    json_t *parts = member(phase, "parts");
    for (void *at = json_object_iter(parts); at; at = json_object_iter_next(parts, at))
        cr_assert(number(json_object_iter_value(at), "time_ms") >= 0);
    ASSERT_NEAR(sum(parts, "time_ms"), number(phase, "call_ms"));
    ASSERT_NEAR(sum(parts, "share"), 1.0);
    return number(member(parts, name), "time_ms");
}

BACKEND_TEST(profile, a_checked_step_has_parts)
{
    for (int pivots = 0; pivots < 2; pivots++) {
        put("a", pivots ? SYMMETRIC "2 2 3\n1 1 1\n2 1 1\n2 2 1\n" : SAMPLE);
        char words[128];
        snprintf(words, sizeof words,
                 "profile a --structure indefinite --json --trace t --backend %s",
                 backend == SDS_BACKEND_CPU ? "cpu" : "cuda");
        json_t *all = parse_json(expect(words, 0, "").out);
        json_t *trace = parse_json(content_of("t", NULL));
        cr_assert(json_is_true(member(all, "pivoted")) == pivots);
        cr_assert(part_ms(all, "refactorization", "scaling") > 0);
        cr_assert(part_ms(all, "refactorization", "checks") > 0);
        cr_assert((part_ms(all, "refactorization", "pivoting") > 0) == pivots);
        cr_assert((part_ms(all, "solve", "pivoting") > 0) == pivots);
        check_phase(member(member(all, "phases"), "refactorization"));
        cr_assert(number(member(member(all, "phases"), "solve"), "tasks") == 0);
        json_decref(trace);
        json_decref(all);
    }
}

Test(profile, the_report_has_parts_only_with_scaling_or_checks)
{
    put("a", SYMMETRIC "2 2 3\n1 1 1\n2 1 1\n2 2 1\n");
    const char *text = expect("profile a --structure indefinite", 0, "").out;
    ASSERT_HAS(text, "The solve, by parts");
    ASSERT_HAS(text, "which failed its check");
    cr_assert(!strstr(text, "The solve, traced") && !strstr(text, "nan"), "%s", text);
    put("a", SAMPLE);
    ASSERT_HAS(expect("profile a --set scaling=1", 0, "").out, "\n  scaling ");
    cr_assert_not(strstr(expect("profile a", 0, "").out, "by parts"));
}

/* A dense matrix is one front, whose columns have 1, 2, ..., n entries. */
Test(profile, a_front_falls_in_the_class_of_its_rows)
{
    static const int cases[][3] = {{8, 1, 8}, {9, 9, 16}, {32, 17, 32}, {33, 33, 64}};
    for (int k = 0; k < COUNT_OF(cases); k++) {
        const int n = cases[k][0];
        FILE *file = fopen("a", "w");
        for (int j = 1; j <= n; j++)
            for (int i = j; i <= n; i++)
                fprintf(file, "%d %d %d\n", i, j, i == j ? 2 * n : 1);
        fclose(file);
        json_t *all = parse_json(expect("profile a --json --repeat 1", 0, "").out);
        const json_t *fronts = member(all, "fronts"), *only = json_array_get(fronts, 0);
        cr_assert(json_array_size(fronts) == 1 && number(only, "count") == 1);
        cr_assert(number(only, "min_rows") == cases[k][1] &&
                  number(only, "max_rows") == cases[k][2]);
        cr_assert(2 * number(only, "lu_nnz") == n * (n + 1) && number(only, "zeros") == 0);
        cr_assert(6 * number(only, "flops") == n * (n + 1) * (2 * n + 1));
        json_decref(all);
    }
}

Test(profile, the_report_fits_a_terminal)
{
    put_grid("a", 40, 0);
    const char *text = expect("profile a --backend cpu" SPLIT, 0, "").out;
    static const char *const parts[] = {"reordering",     "What limits it", "1 to 8",
                                        "work / span",    "measured",       "diagonal tile",
                                        "backward chain", "cannot tell"};
    for (int k = 0; k < COUNT_OF(parts); k++)
        ASSERT_HAS(text, parts[k]);
    for (const char *line = strstr(text, "What limits it"); *line; line = strchr(line, '\n') + 1)
        cr_assert(strcspn(line, "\n") <= 80, "too long: %s", line);
}

/* One thread of a trace, so far. */
typedef struct {
    bool named;
    int64_t end; /* of its latest slice, in nanoseconds */
} Track;

static int by_start(const void *a, const void *b)
{
    const json_t *first = *(json_t *const *)a, *second = *(json_t *const *)b;
    const double later = number(first, "ts") - number(second, "ts");
    const double order = later != 0 ? later : number(first, "dur") - number(second, "dur");
    return (order > 0) - (order < 0);
}

/* Every slice is on a named thread, and starts after the one before it there has ended. */
static void check_tracks(const json_t *events)
{
    enum { MOST_TRACKS = 1 << 16 };
    Track *tracks = TEST_ARRAY(Track, MOST_TRACKS);
    json_t **slices = TEST_ARRAY(json_t *, json_array_size(events));
    size_t count = 0;
    for (size_t k = 0; k < json_array_size(events); k++) {
        json_t *event = json_array_get(events, k);
        cr_assert(number(event, "tid") < MOST_TRACKS);
        if (has_text(event, "ph", "X"))
            slices[count++] = event;
        else
            tracks[(int)number(event, "tid")].named =
                *json_string_value(member(member(event, "args"), "name"));
    }
    qsort((void *)slices, count, sizeof(json_t *), by_start);
    for (size_t k = 0; k < count; k++) {
        Track *track = &tracks[(int)number(slices[k], "tid")];
        const int64_t start = llround(1e3 * number(slices[k], "ts"));
        cr_assert(track->named && tracks[(int)number(slices[k], "pid")].named &&
                  start >= track->end);
        track->end = start + llround(1e3 * number(slices[k], "dur"));
    }
}

/* The slices of one category: how many there are, and how long they take together. */
static double count_slices(const json_t *events, const char *category, double *ms)
{
    double count = 0;
    *ms = 0;
    for (size_t k = 0; k < json_array_size(events); k++)
        if (has_text(json_array_get(events, k), "cat", category)) {
            count++;
            *ms += 1e-3 * number(json_array_get(events, k), "dur");
        }
    return count;
}

Test(profile, the_trace_agrees_with_the_json)
{
    put_grid("a", 40, 0);
    json_t *all = parse_json(expect("profile a --json --trace t --backend cpu" SPLIT, 0, "").out);
    json_t *trace = parse_json(content_of("t", NULL)), *phases = member(all, "phases");
    const json_t *events = member(trace, "traceEvents");
    check_tracks(events);
    double others, critical, path, waiting;
    const double tasks =
        count_slices(events, "task", &others) + count_slices(events, "task,critical", &critical);
    cr_assert(tasks == sum(phases, "tasks"));
    ASSERT_NEAR(others + critical, sum(phases, "work_ms"));
    cr_assert(count_slices(events, "path", &path) == sum(phases, "critical_tasks"));
    ASSERT_NEAR(path, sum(phases, "span_ms"));
    count_slices(events, "wait", &waiting);
    ASSERT_NEAR(waiting, sum(phases, "waiting_ms"));
    json_decref(trace);
    json_decref(all);
}

CUDA_TEST(profile, the_json_and_the_trace_add_up)
{
    (void)backend;
    put_grid("a", 40, 0);
    json_t *all =
        parse_json(expect("profile a --backend cuda --repeat 1 --json --trace t", 0, "").out);
    json_t *trace = parse_json(content_of("t", NULL));
    const json_t *factor = member(member(all, "phases"), "refactorization");
    check_phase(factor);
    check_phase(member(member(all, "phases"), "solve"));
    cr_assert(number(factor, "ideal_lanes") == 32);
    cr_assert(has_text(member(factor, "ceilings"), "source", "nominal"));
    check_tracks(member(trace, "traceEvents"));
    ASSERT_HAS(content_of("t", NULL), ", warp 0]\"");
    json_decref(trace);
    json_decref(all);
}

CUDA_TEST(profile, a_block_of_one_warp_is_no_thread)
{
    (void)backend;
    put_grid("a", 8, 0);
    expect("profile a --backend cuda --repeat 1 --set solve_workgroup=32 --trace t", 0, "");
    ASSERT_HAS(content_of("t", NULL), "[warp ");
    cr_assert_not(strstr(content_of("t", NULL), "[thread "));
}

/* The array that passes the caches has at least 128 MiB. */
Test(profile, too_little_room_leaves_the_memory_ceiling_unknown)
{
    limit_address_space(INT64_C(1) << 32); /* to skip the test under a sanitizer */
    put("a", SAMPLE);
    const pid_t process = fork();
    if (process == 0) {
        if (setrlimit(RLIMIT_AS, &(struct rlimit){128 << 20, 128 << 20}) == 0 &&
            freopen("stdout", "w", stdout) && freopen("stderr", "w", stderr))
            execl(SDS_PROGRAM, SDS_PROGRAM, "profile", "a", "--json", "--backend=cpu", NULL);
        _exit(EXIT_FAILURE);
    }
    const Outcome outcome = finish_sds(process);
    cr_assert(outcome.status == 0, "%s", outcome.err);
    json_t *all = parse_json(outcome.out);
    const json_t *ceilings = member(member(member(all, "phases"), "solve"), "ceilings");
    cr_assert(number(ceilings, "flops_per_s") > 0 && json_is_null(member(ceilings, "bytes_per_s")));
    json_decref(all);
}

Test(profile, names_stay_text)
{
    put(HOSTILE_NAME, SAMPLE);
    json_t *all = parse_json(expect("profile " HOSTILE_NAME " --json --trace t", 0, "").out);
    json_t *trace = parse_json(content_of("t", NULL));
    const char *in_json = "x<script>&amp;\"'%s]]>\\\xC3\xA9\xEF\xBF\xBD\033\xEF\xBF\xBF";
    cr_assert(has_text(all, "matrix", in_json) &&
              has_text(member(trace, "otherData"), "matrix", in_json));
    json_decref(trace);
    json_decref(all);
}

Test(profile, outputs_overwrite_nothing_else)
{
    put("a", SAMPLE);
    put("b", SAMPLE_RHS);
    cr_assert(symlink("b", "soft") == 0);
    expect("profile a --trace ./a", 2, "--trace ./a would overwrite an input");
    expect("profile a --rhs b --picture soft", 2, "--picture soft would overwrite an input");
    expect("profile a --trace x --picture ./x", 2, "--trace and --picture name the same file");
    expect("profile a --picture -", 2, "needs a file");
    expect("profile absent --trace no/x", 2, "no/x: No such file");
    assert_sample("a", "the input");
    cr_assert_not(exists("x"));
}

Test(profile, a_failed_pivot_gives_no_profile)
{
    put("swap", SYMMETRIC "2 2 1\n2 1 1\n");
    json_t *all =
        parse_json(expect("profile swap --json --trace t --picture p", 1, "preset=kkt").out);
    cr_assert(number(all, "info") > 0 && !json_object_get(all, "phases"));
    cr_assert(!exists("t") && !exists("p"));
    json_decref(all);
    ASSERT_HAS(expect("profile swap --set preset=kkt", 0, "").out, "What limits it");
}

Test(profile, the_smallest_matrices)
{
    static const char *const matrices[] = {SYMMETRIC "0 0 0\n", SYMMETRIC "1 1 1\n1 1 2\n"};
    for (int n = 0; n < COUNT_OF(matrices); n++) {
        put("a", matrices[n]);
        json_t *all = parse_json(expect("profile a --json --trace t", 0, "").out);
        json_t *trace = parse_json(content_of("t", NULL));
        cr_assert(sum(member(all, "fronts"), "count") == n);
        check_tracks(member(trace, "traceEvents"));
        cr_assert_not(strstr(expect("profile a --precision float", 0, "").out, "nan"));
        cr_assert_not(strstr(expect("profile a --structure indefinite", 0, "").out, "nan"));
        json_decref(trace);
        json_decref(all);
    }
}
