/* Files in a foreign locale, on a terminal, and under a limit on memory. */
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness.h"
#include "support/surroundings.h"

FOLDER_SUITE(surroundings);

Test(surroundings, files_have_a_decimal_point_in_any_locale)
{
    use_decimal_comma();
    cr_assert_eq(setenv("LC_ALL", "de_DE", 1), 0);
    put("a", SYMMETRIC "2 2 2\n1 1 0.25\n2 2 0.062500000000000000000000000e0\n");
    put("b", "0.125\n0.09375\n");
    expect("solve a --rhs b --out x", 0, "");
    ASSERT_HAS(content_of("x", NULL), "\n5.0000000000000000e-01\n1.5000000000000000e+00\n");
    put("a", SYMMETRIC "1 1 1\n1 1 1,5\n");
    expect("solve a", 2, "decimal comma");
}

/* SDS's stand-ins for METIS are larger than this limit. */
Test(surroundings, a_shared_metis_gets_a_warning)
{
    put_grid("a", 10, 0);
    cr_assert_str_empty(expect("analyze a --set reordering_alg=metis", 0, "").err);
    struct rlimit usual;
    cr_assert_eq(getrlimit(RLIMIT_FSIZE, &usual), 0);
    cr_assert_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){8192, usual.rlim_max}), 0);
#ifdef COUNTS_COVERAGE /* Neither the counts fit, nor gcov's complaints at the program's exit. */
    cr_assert(setenv("GCOV_PREFIX", "/dev/null", 1) == 0 && signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
#endif
    expect("analyze a --set reordering_alg=metis", 0, "METIS could not be isolated");
    cr_assert_eq(setrlimit(RLIMIT_FSIZE, &usual), 0);
    cr_assert_eq(unsetenv("GCOV_PREFIX"), 0);
}

/* Feeds comments into the pipe "a" until the terminal shows something, and then the entries. */
static void *feed_until_shown(void *terminal)
{
    enum { MOST_ROUNDS = 1000, ROUND_MS = 20, LINES = 1000 };
    struct pollfd shown = {.fd = *(int *)terminal, .events = POLLIN};
    FILE *pipe = fopen("a", "w");
    fputs(SYMMETRIC "3 3 5\n", pipe);
    for (int round = 0; round < MOST_ROUNDS && poll(&shown, 1, ROUND_MS) == 0; round++)
        for (int line = 0; line < LINES; line++)
            fputs("% a slow download\n", pipe);
    fputs(SAMPLE_ENTRIES, pipe);
    fclose(pipe);
    return NULL;
}

Test(surroundings, a_slow_read_shows_its_progress_on_a_terminal_and_erases_it)
{
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    cr_assert(terminal >= 0 && unlockpt(terminal) == 0 && mkfifo("a", 0600) == 0);
    const int screen = open(ptsname(terminal), O_WRONLY | O_NOCTTY), usual = dup(STDERR_FILENO);
    cr_assert(dup2(screen, STDERR_FILENO) >= 0 && close(screen) == 0);
    pthread_t feeder;
    cr_assert_eq(pthread_create(&feeder, NULL, feed_until_shown, &terminal), 0);
    assert_sample("a", "the pipe");
    cr_assert(pthread_join(feeder, NULL) == 0 && dup2(usual, STDERR_FILENO) >= 0);

    char shown[4096] = "";
    FILE *output = fdopen(terminal, "r");
    cr_assert(fread(shown, 1, sizeof shown - 1, output) > 0 && fclose(output) == 0);
    ASSERT_HAS(shown, "\rreading: ");
    ASSERT_HAS(shown, " MB\r\033[K");
}

Test(surroundings, a_huge_declared_size_allocates_nothing)
{
    put("order", SYMMETRIC "2000000000 2000000000 1\n1 1 1\n");
    put("count", SYMMETRIC "2000000 2000000 2000000000\n1 1 1\n");
    put("dense", "%%MatrixMarket matrix array real symmetric\n40000 40000\n1\n");
    put("triplets", "1 1 1\n2000000000 2000000000 1\n");
    limit_address_space(16 << 20);
    assert_refused("order", "too large");
    assert_refused("count", "");
    assert_refused("dense", "");
    assert_refused("triplets", "too large");
}

Test(surroundings, the_program_says_when_memory_runs_out)
{
    enum { ORDER = 70000 };
    FILE *arrow = fopen("a", "w");
    cr_assert(arrow);
    fprintf(arrow, "%s%d %d %d\n1 1 %d\n", SYMMETRIC, ORDER, ORDER, 2 * ORDER - 1, ORDER);
    for (int row = 2; row <= ORDER; row++)
        fprintf(arrow, "%d 1 1\n%d %d 2\n", row, row, row);
    cr_assert_eq(fclose(arrow), 0);
    limit_address_space(1 << 30);
    expect("solve a --backend cpu --set threads=2 --set reordering_alg=natural", 3,
           "L has 2450035000 entries");
    expect("solve a --backend cpu --set threads=2", 0, "");
}
