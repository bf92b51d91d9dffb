/* Tuning files, and sds tune. No test here depends on a time. */
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "harness.h"
#include "tune/workload.h"

FOLDER_SUITE(tuning);

Test(tuning, a_file_loads_as_people_save_it)
{
    put("t", "\xEF\xBB\xBF# mine\r\n\r\n SDS-Tuning  1\r\n\tCPU_Tile=96 # why\r\n"
             "threads   3  \rnd_seed = AUTO");
    SDSTuning tuning = {.size = sizeof tuning};
    ASSERT_OK(sds_load_tuning("t", &tuning, NULL));
    cr_assert(tuning.cpu_tile == 96 && tuning.threads == 3);
    cr_assert(tuning.nd_seed == SDS_AUTOMATIC && tuning.nd_nseps == SDS_AUTOMATIC);
}

Test(tuning, a_file_loads_in_utf16)
{
    const char text[] = "sds-tuning 1\r\ncpu_tile = 96 # \xE9\r\n";
    for (int big = 0; big < 2; big++) {
        unsigned char wide[2 * sizeof text] = {big ? 0xFE : 0xFF, big ? 0xFF : 0xFE};
        for (size_t k = 1; k < sizeof text; k++)
            wide[2 * k + big] = (unsigned char)text[k - 1];
        SDSTuning tuning = {.size = sizeof tuning};
        ASSERT_OK(sds_load_tuning(put_bytes("t", wide, sizeof wide), &tuning, NULL));
        cr_assert_eq(tuning.cpu_tile, 96);
        ASSERT_FAILS(sds_load_tuning(put_bytes("t", wide, sizeof wide - 1), &tuning, NULL),
                     SDS_ERROR_ARGUMENT, "not text");
    }
}

Test(tuning, a_file_keeps_to_its_back_end)
{
    put("a", SAMPLE);
    SDSTuning tuning = {.size = sizeof tuning};
    SDSBackend backend = SDS_BACKEND_AUTO;
    ASSERT_OK(sds_load_tuning(put("g", "sds-tuning 1\nBackend = CUDA\n"), &tuning, &backend));
    cr_assert_eq(backend, SDS_BACKEND_CUDA);
    expect("solve a --tuning g --backend cpu", 2, "g is a tuning for --backend cuda");
    put("c", "sds-tuning 1\nbackend = cpu\n");
    ASSERT_HAS(expect("solve a --tuning c --json", 0, "").out, "\"backend\": \"cpu\"");
}

Test(tuning, tune_reads_its_inputs_once)
{
    put("a", SAMPLE);
    put_grid("b", 2, 0);
    expect("analyze a --save-ordering o", 0, "");
    const char *json =
        expect("tune a a --backend cpu --ordering - --budget 1 --out t --json <o", 0, "").out;
    cr_assert(json_number(json, "candidates") > 0 && json_number(json, "dropped") == 0);
    expect("tune a b --ordering o --out t", 2, "--ordering serves one pattern, but a and b differ");

    put("start", "sds-tuning 1\nbackend = cpu\nnd_seed = 5\n");
    expect("tune a --tuning - --threads 1 --min-gain 99 --budget 1 --out t <start", 0, "");
    cr_assert_str_eq(content_of("t", NULL),
                     "sds-tuning 1\nbackend = cpu\nthreads = 1\nnd_seed = 5\n");
}

Test(tuning, a_candidate_must_answer_as_well_as_the_start)
{
    const Answer start = {
        .inertia = {.positive = 2, .negative = 1}, .unrefined_error = 1e-8, .refinement_steps = 2};
    Answer worse[] = {start, start, start, start, start, start};
    worse[0].info = 3;
    worse[1].inertia = (SDSInertia){.positive = 3};
    worse[2].unrefined_error = 1e-5;
    worse[3].unrefined_error = NAN;
    worse[4].backward_error = 1e-9;
    worse[5].refinement_steps = 6;
    cr_assert(is_as_good(&start, &start, 1e-10));
    for (int k = 0; k < COUNT_OF(worse); k++)
        cr_assert_not(is_as_good(&worse[k], &start, 1e-10), "case %d", k);
}

Test(tuning, the_text_loads_again)
{
    SDSTuning tuning = {.size = sizeof tuning}, loaded = tuning;
    char text[4096];
    ASSERT_OK(sds_default_tuning(SDS_BACKEND_CPU, &tuning));
    ASSERT_OK(sds_format_tuning(&tuning, SDS_BACKEND_CPU, text, sizeof text));
    ASSERT_OK(sds_load_tuning(put("t", text), &loaded, NULL));
    cr_assert_arr_eq(&loaded, &tuning, sizeof tuning);
    ASSERT_FAILS(sds_format_tuning(&tuning, SDS_BACKEND_CPU, text, strlen(text)),
                 SDS_ERROR_ARGUMENT, "needs");
}

Test(tuning, faults_are_named)
{
    static const char *const cases[][2] = {
        {"# nothing\n", "t: the file is empty"},
        {"threads = 2\n", "line 1: a tuning file starts with \"sds-tuning 1\""},
        {"sds-tuning 2\n", "version is 2"},
        {"sds-tuning 1\r\n\r\ncpu_tiles = 1",
         "line 3: unknown name \"cpu_tiles\"; the nearest is cpu_tile"},
        {"sds-tuning 1\nfactor_workgroup = 128\n", "it must be 64 or 256"},
        {"sds-tuning 1\nthreads = 2\nsolve_workgroup = 33\n", "multiple of 32 from 32 to 256"},
        {"sds-tuning 1\nthreads = 2.5\n", "line 2: threads needs one whole number"},
        {"sds-tuning 1\nthreads = 1 024\n", "not \"1 024\""},
        {"sds-tuning 1\nthreads\n", "needs one whole number"},
        {"sds-tuning 1\nnd_seed = 99999999999999999999\n",
         "is 99999999999999999999, which has too many"},
        {"sds-tuning 1\nthreads = 1\n\nTHREADS = 2\n",
         "line 4: threads was already given on line 2"},
        {"sds-tuning 1\nbackend = gpu\n", "line 2: backend needs one word: auto, cpu or cuda"},
    };
    SDSTuning tuning = {.size = sizeof tuning, .threads = 7};
    for (int k = 0; k < COUNT_OF(cases); k++)
        ASSERT_FAILS(sds_load_tuning(put("t", cases[k][0]), &tuning, NULL), SDS_ERROR_ARGUMENT,
                     cases[k][1]);
    ASSERT_FAILS(sds_load_tuning("absent", &tuning, NULL), SDS_ERROR_ARGUMENT, "No such file");
    cr_assert(tuning.threads == 7);
}

Test(tuning, set_overrides_the_file)
{
    put("a", SAMPLE);
    put("t", "sds-tuning 1\nthreads = 5\n");
    cr_assert(json_number(expect("solve a --tuning t --json", 0, "").out, "threads") == 5);
    cr_assert(json_number(expect("solve a --threads 3 --tuning t --json", 0, "").out, "threads") ==
              3);
    const double all = json_number(expect("solve a --json", 0, "").out, "threads");
    cr_assert(json_number(expect("solve a --tuning t --set threads=auto --json", 0, "").out,
                          "threads") == all);
    expect("solve a --tuning a", 2, "a tuning file starts with");
}

Test(tuning, tune_keeps_the_start_unless_it_gains_enough)
{
    put_grid("a", 10, 0);
    put("start", "sds-tuning 1\ncpu_tile = 48\nspin_cap = 99\n");
    const char *json = expect("tune a --backend cpu --threads 1 --tuning start --min-gain 99 "
                              "--budget 1 --out t --json",
                              0, "")
                           .out;
    cr_assert(json_number(json, "speedup") == 1 && json_number(json, "dropped") == 0);
    SDSTuning tuning = {.size = sizeof tuning};
    ASSERT_OK(sds_load_tuning("t", &tuning, NULL));
    cr_assert(tuning.cpu_tile == 48 && tuning.spin_cap == 99 && tuning.nd_nseps == SDS_AUTOMATIC);
}

Test(tuning, tune_takes_several_patterns_and_saves_what_was_set)
{
    put_grid("a", 4, 0);
    put("b", SAMPLE);
    const char *json = expect("tune a b --backend cpu --set cpu_idle_us=0 --min-gain 99 "
                              "--budget 600 --out t --json",
                              0, "")
                           .out;
    ASSERT_HAS(json, "converged");
    cr_assert(json_number(json, "candidates") > 100 && json_number(json, "dropped") == 0);
    SDSTuning tuning = {.size = sizeof tuning};
    ASSERT_OK(sds_load_tuning("t", &tuning, NULL));
    cr_assert(tuning.cpu_idle_us == 0 && tuning.cpu_tile == SDS_AUTOMATIC);
}

static bool catches_interrupt(pid_t process)
{
    char path[64], line[256];
    snprintf(path, sizeof path, "/proc/%d/status", process);
    FILE *file = fopen(path, "r");
    cr_assert(file);
    unsigned long long caught = 0;
    while (fgets(line, sizeof line, file)) {
        cr_assert(strncmp(line, "State:\tZ", 8) != 0, "it ended too soon");
        if (strncmp(line, "SigCgt:", 7) == 0)
            caught = strtoull(line + 7, NULL, 16);
    }
    fclose(file);
    return caught >> (SIGINT - 1) & 1;
}

static void check_stop(int signal_number)
{
    put_grid("a", 40, 0);
    const pid_t process = start_sds("tune a --backend cpu --budget 600 --out t");
    while (!catches_interrupt(process))
        usleep(1000);
    kill(process, signal_number);
    const Outcome outcome = finish_sds(process);
    cr_assert(outcome.status == 0, "%s", outcome.err);
    ASSERT_HAS(outcome.out, "interrupted");
    expect("solve a --tuning t", 0, "");
    unlink("t");
}

Test(tuning, an_interrupted_search_still_saves)
{
    cr_assert(signal(SIGHUP, SIG_DFL) != SIG_ERR);
    check_stop(SIGINT);
    check_stop(SIGTERM);
    check_stop(SIGHUP);
}

Test(tuning, a_matrix_is_tuned_only_under_a_structure_that_solves_it)
{
    put("a", SYMMETRIC "2 2 1\n2 1 1\n");
    expect("tune a --out t", 1, "preset=kkt");
    cr_assert_not(exists("t"));
    const char *json = expect("tune a --structure indefinite --budget 1 --out t --json", 0, "").out;
    cr_assert(json_number(json, "dropped") == 0 && exists("t"));
}
