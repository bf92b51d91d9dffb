/* Writing a file whole or not at all: to a temporary beside it, which then takes its name. */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "error.h"

/* With its final slash; 0 for a bare name. */
static int folder_length(const char *path)
{
    return (int)(basename(path) - path);
}

bool find_target(const char *path, char target[PATH_MAX])
{
    enum { MOST_LINKS = 40 };
    if (access(path, F_OK) == 0)
        return realpath(path, target) != NULL;
    if (errno != ENOENT || !*path)
        return false;
    int length = snprintf(target, PATH_MAX, "%s", path);
    for (int links = 0; length < PATH_MAX && links < MOST_LINKS; links++) {
        char next[PATH_MAX] = "";
        if (readlink(target, next, sizeof next - 1) < 0)
            return errno == ENOENT;
        const int kept = next[0] == '/' ? 0 : folder_length(target);
        length = kept + snprintf(target + kept, (size_t)(PATH_MAX - kept), "%s", next);
    }
    errno = length < PATH_MAX ? ELOOP : ENAMETOOLONG;
    return false;
}

/* The signals that are sent to end a program. Any thread may get one. */
static const int endings[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGALRM,
                              SIGUSR1, SIGUSR2, SIGPIPE, SIGXCPU, SIGXFSZ};

static char temporary[PATH_MAX + 64];

static void abandon(int signal_number)
{
    unlink(temporary);
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

/* A signal that the program ignores or handles stays as it is. */
static void replace_handlers(void (*old)(int), void (*new)(int))
{
    for (size_t k = 0; k < sizeof endings / sizeof *endings; k++) {
        struct sigaction action;
        if (sigaction(endings[k], NULL, &action) == 0 && action.sa_handler == old)
            sigaction(endings[k], &(struct sigaction){.sa_handler = new}, NULL);
    }
}

/* Its name is short, since the target's may be the longest. */
static FILE *open_temporary(const char *target, void (*handler)(int))
{
    FILE *file = NULL;
    int attempt = 0, error_number = 0;
    do {
        snprintf(temporary, sizeof temporary, "%.*s.sds-%ld-%d.part", folder_length(target), target,
                 (long)getpid(), attempt++);
        replace_handlers(SIG_DFL, handler);
        file = fopen(temporary, "wxe");
        error_number = errno;
        if (!file)
            replace_handlers(abandon, SIG_DFL);
    } while (!file && error_number == EEXIST);
    errno = error_number;
    return file;
}

static bool start_output(const char *path, void (*handler)(int), Output *output, FileError *error)
{
    *error = (FileError){.name = path};
    *output = (Output){.error = error};
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) /* a pipe or a device is written to, never replaced */
        output->file = fopen(path, "we");
    else if (find_target(path, output->target)) /* a link stays a link */
        output->file = open_temporary(output->target, handler);
    if (!output->file)
        return fail_system(error, errno);
    if (exists && S_ISREG(old.st_mode))
        fchmod(fileno(output->file), old.st_mode & 0777);
    return true;
}

bool open_output(const char *path, Output *output, FileError *error)
{
    return start_output(path, abandon, output, error);
}

/* The temporary is removed unless it is to be kept, and is whole. */
static bool end_output(Output *output, bool keep)
{
    if (fflush(output->file) != 0 || ferror(output->file))
        record_system_fault(output->error, errno);
    if (fclose(output->file) != 0)
        record_system_fault(output->error, errno);
    if (*output->target) {
        if (keep && !has_failed(output->error) && rename(temporary, output->target) != 0)
            record_system_fault(output->error, errno);
        if (!keep || has_failed(output->error))
            unlink(temporary);
        replace_handlers(abandon, SIG_DFL);
    }
    return !has_failed(output->error);
}

bool close_output(Output *output)
{
    return end_output(output, true);
}

bool check_writable(const char *path, FileError *error)
{
    *error = (FileError){.name = path};
    struct stat status;
    if (stat(path, &status) == 0) {
        if (S_ISDIR(status.st_mode))
            return fail_system(error, EISDIR);
        if (access(path, W_OK) != 0)
            return fail_system(error, errno);
        if (!S_ISREG(status.st_mode))
            return true;
    }
    Output trial;
    sigset_t all, usual; /* There are no other threads yet, so signals can wait. */
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &usual);
    const bool writable = start_output(path, SIG_DFL, &trial, error) && end_output(&trial, false);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    return writable;
}
