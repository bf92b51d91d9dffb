#include "mpi/harness.h"

#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void launch(int ranks)
{
    char count[16], filter[256], program[PATH_MAX];
    snprintf(count, sizeof count, "%d", ranks);
    snprintf(filter, sizeof filter, "--filter=%s/%s", criterion_current_test->category,
             criterion_current_test->name);
    cr_assert(realpath("/proc/self/exe", program));
    char *const arguments[] = {LAUNCHER, count, program, filter, "--jobs=1", NULL};

    FILE *log = tmpfile();
    cr_assert(log);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, fileno(log), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(log), STDERR_FILENO);
    pid_t process = 0;
    int status = 0;
    cr_assert(posix_spawn(&process, LAUNCHER, &actions, NULL, arguments, environ) == 0);
    posix_spawn_file_actions_destroy(&actions);
    cr_assert(waitpid(process, &status, 0) == process);

    char output[8192] = "";
    rewind(log);
    output[fread(output, 1, sizeof output - 1, log)] = '\0';
    fclose(log);
    cr_assert_eq(status, 0, "on %d ranks, it failed or ran out of time:\n%s", ranks, output);
}

void run_on_ranks(void (*body)(void), const int *counts)
{
    if (getenv("OMPI_COMM_WORLD_SIZE")) {
        int provided = 0;
        MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
        body();
        MPI_Finalize();
        return;
    }
    const char *ending = strrchr(criterion_current_test->name, '_');
    if (ending && strcmp(ending, "_cuda") == 0 && !device_exists())
        cr_skip_test("there is no CUDA device");
    unsetenv("BXFI_MAP"); /* With it, Criterion would take a rank for one of its own workers. */
    setenv("MPIEXEC_TIMEOUT", "100", 0);
    for (; *counts > 0; counts++)
        launch(*counts);
}

int rank_in(MPI_Comm comm)
{
    int rank = 0;
    MPI_Comm_rank(comm, &rank);
    return rank;
}

int size_of(MPI_Comm comm)
{
    int size = 0;
    MPI_Comm_size(comm, &size);
    return size;
}

bool is_last_rank(void)
{
    return rank_in(MPI_COMM_WORLD) == size_of(MPI_COMM_WORLD) - 1;
}

void assert_same_everywhere(const void *bytes, size_t count, const char *what)
{
    void *first = memcpy(test_array((int64_t)count, 1), bytes, count);
    MPI_Bcast(first, (int)count, MPI_BYTE, 0, MPI_COMM_WORLD);
    cr_assert(memcmp(first, bytes, count) == 0, "%s differs between ranks 0 and %d", what,
              rank_in(MPI_COMM_WORLD));
}

void assert_same_message(void)
{
    char first[1024] = "";
    snprintf(first, sizeof first, "%s", sds_error_message());
    MPI_Bcast(first, sizeof first, MPI_CHAR, 0, MPI_COMM_WORLD);
    cr_assert_str_eq(sds_error_message(), first, "rank 0 says \"%s\", but rank %d \"%s\"", first,
                     rank_in(MPI_COMM_WORLD), sds_error_message());
}

const char *blaming(int rank)
{
    static char words[32];
    snprintf(words, sizeof words, "rank %d: ", rank);
    return words;
}
