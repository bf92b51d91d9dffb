/* Files are written whole or not at all, and never over an input. */
#include <glob.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness.h"

FOLDER_SUITE(output);

Test(output, values_survive_a_round_trip)
{
    double values[] = {0.1, -1.0 / 3, 1e-310, 1.7976931348623157e308, 0, 0x1.0000000000001p0};
    Vectors read;
    FileError error;
    cr_assert(write_vectors("x", &(Vectors){3, 2, values}, &error));
    cr_assert(read_vectors("x", 3, &read, &error) && read.count == 2);
    for (int k = 0; k < COUNT_OF(values); k++)
        cr_assert(read.values[k] == values[k]);
    free_vectors(&read);
}

Test(output, a_failed_write_keeps_the_old_file)
{
    put("x", "old");
    struct rlimit usual;
    cr_assert(getrlimit(RLIMIT_FSIZE, &usual) == 0 && signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    cr_assert(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, usual.rlim_max}) == 0);
    FileError error;
    const bool written = write_vectors("x", &(Vectors){999, 1, TEST_ARRAY(double, 999)}, &error);
    cr_assert(setrlimit(RLIMIT_FSIZE, &usual) == 0);
    cr_assert(!written && error.machine_fault);
    cr_assert_str_eq(content_of("x", NULL), "old");
    glob_t found;
    cr_assert(glob(".*.part", 0, NULL, &found) == GLOB_NOMATCH);
}

/* The wait status of a process that gets the signal in the middle of a write. */
static int interrupt_write(int signal_number, void (*action)(int))
{
    const pid_t process = fork();
    if (process == 0) {
        Output output;
        FileError error;
        signal(signal_number, action);
        if (setrlimit(RLIMIT_CORE, &(struct rlimit){0}) != 0 || !open_output("x", &output, &error))
            _exit(1);
        fputs("new", output.file);
        raise(signal_number);
        /* After a fork, ThreadSanitizer holds a signal back until the next atomic operation. */
        static atomic_flag delivered = ATOMIC_FLAG_INIT;
        atomic_flag_test_and_set(&delivered);
        _exit(!close_output(&output));
    }
    int status = 0;
    cr_assert(process > 0 && waitpid(process, &status, 0) == process);
    return status;
}

Test(output, a_signal_abandons_the_write)
{
    static const int signals[] = {SIGTERM, SIGINT, SIGHUP, SIGQUIT, SIGXCPU, SIGUSR1};
    put("x", "old");
    for (int k = 0; k < COUNT_OF(signals); k++) {
        const int status = interrupt_write(signals[k], SIG_DFL);
        cr_assert(WIFSIGNALED(status) && WTERMSIG(status) == signals[k]);
        cr_assert_str_eq(content_of("x", NULL), "old");
        glob_t found;
        cr_assert(glob(".*.part", 0, NULL, &found) == GLOB_NOMATCH);
    }
    cr_assert_eq(interrupt_write(SIGHUP, SIG_IGN), 0);
    cr_assert_str_eq(content_of("x", NULL), "new");
}

Test(output, a_link_and_its_permissions_stay)
{
    put("a", SAMPLE);
    cr_assert(chmod(put("target", "old"), 0600) == 0 && symlink("target", "link") == 0);
    expect("solve a --out link", 0, "");
    struct stat link, target;
    cr_assert(lstat("link", &link) == 0 && S_ISLNK(link.st_mode));
    cr_assert(stat("target", &target) == 0 && (target.st_mode & 0777) == 0600);
    ASSERT_HAS(content_of("target", NULL), "%%MatrixMarket");
}

Test(output, a_dangling_link_gets_its_target)
{
    put("a", SAMPLE);
    cr_assert(mkdir("folder", 0700) == 0 && symlink("folder/second", "first") == 0 &&
              symlink("target", "folder/second") == 0);
    expect("solve a --out first --save-ordering folder/target", 2, "the same file");
    expect("solve a --out first", 0, "");
    struct stat link;
    cr_assert(lstat("first", &link) == 0 && S_ISLNK(link.st_mode));
    ASSERT_HAS(content_of("folder/target", NULL), "%%MatrixMarket");
}

Test(output, a_name_may_be_as_long_as_the_system_allows)
{
    put("a", SAMPLE);
    char words[NAME_MAX + 32];
    snprintf(words, sizeof words, "solve a --out %0*d", NAME_MAX, 1);
    expect(words, 0, "");
    cr_assert(exists(strchr(words, '0')));
    glob_t found;
    cr_assert(glob(".*.part", 0, NULL, &found) == GLOB_NOMATCH);
    snprintf(words, sizeof words, "solve absent --out %0*d", NAME_MAX + 1, 1);
    expect(words, 2, "too long");
}

/* The harness sends both streams to files of their names. */
Test(output, the_file_behind_a_standard_stream_is_never_replaced)
{
    put("a", SAMPLE);
    expect("solve a --out /dev/stdout", 2, "the file that standard output goes to");
    expect("solve a --out stdout", 2, "the file that standard output goes to");
    expect("analyze a --save-ordering /dev/stderr", 2, "the file that standard error goes to");
    expect("solve a --out /dev/null", 0, "");
}

Test(output, an_input_is_never_overwritten)
{
    put("a", SAMPLE);
    put("b", SAMPLE_RHS);
    cr_assert(symlink("a", "soft") == 0 && link("b", "hard") == 0);
    expect("solve a --out ./a", 2, "would overwrite an input");
    expect("solve a --out soft", 2, "would overwrite an input");
    expect("solve a --rhs b --out hard", 2, "would overwrite an input");
    expect("solve - --out a <a", 2, "would overwrite an input");
    expect("analyze a --save-ordering a", 2, "would overwrite an input");
    expect("solve a --out x --save-ordering x", 2, "the same file");
    assert_sample("a", "the input");
}

Test(output, a_bad_path_is_refused_before_any_work)
{
    expect("solve absent --out no/x", 2, "no/x: No such file");
    expect("solve absent --out .", 2, "Is a directory");
    expect("solve absent --out no/", 2, "no/: No such file");
    cr_assert(symlink("no/x", "astray") == 0 && symlink("loop", "loop") == 0);
    expect("solve absent --out astray", 2, "astray: No such file");
    expect("solve absent --out loop", 2, "loop: Too many levels");
}

Test(output, nothing_is_written_without_a_solution)
{
    put("a", SYMMETRIC "1 1 1\n1 1 -1\n");
    expect("solve a --structure spd --out x", 1, "not positive definite");
    cr_assert_not(exists("x"));
}

Test(output, names_stay_text)
{
    put("q\"\\\n\xC3\xA9\xFF\033", SAMPLE);
    ASSERT_HAS(expect("solve q\"\\\n\xC3\xA9\xFF\033 --json", 0, "").out,
               "\"q\\\"\\\\\\u000a\xC3\xA9\\ufffd\\u001b\"");
    ASSERT_HAS(expect("solve q\"\\\n\xC3\xA9\xFF\033", 0, "").out, "q\"\\?\xC3\xA9??\n");
    put("a", "\033[2J\n");
    expect("solve a", 2, "\"?[2J\"");
}
