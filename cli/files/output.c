/* Writing a file whole or not at all: to a temporary beside it, which then takes its name. */
#include <errno.h>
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

/* Its name is short, since the target's may be the longest. Signals that would end the program
 * wait until it is gone. */
static FILE *open_temporary(Output *output)
{
    sigset_t ending;
    sigemptyset(&ending);
    sigaddset(&ending, SIGINT);
    sigaddset(&ending, SIGTERM);
    sigaddset(&ending, SIGHUP);
    sigaddset(&ending, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &ending, &output->blocked);
    FILE *file = NULL;
    int attempt = 0;
    do {
        snprintf(output->temporary, sizeof output->temporary, "%.*s.sds-%ld-%d.part",
                 folder_length(output->target), output->target, (long)getpid(), attempt++);
        file = fopen(output->temporary, "wxe");
    } while (!file && errno == EEXIST);
    if (!file)
        pthread_sigmask(SIG_SETMASK, &output->blocked, NULL);
    return file;
}

bool open_output(const char *path, Output *output, FileError *error)
{
    *error = (FileError){.name = path};
    *output = (Output){.error = error};
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) /* a pipe or a device is written to, never replaced */
        output->file = fopen(path, "we");
    else if (find_target(path, output->target)) /* a link stays a link */
        output->file = open_temporary(output);
    if (!output->file)
        return fail_system(error, errno);
    if (exists && S_ISREG(old.st_mode))
        fchmod(fileno(output->file), old.st_mode & 0777);
    return true;
}

/* The temporary is removed unless it is to be kept, and is whole. */
static bool end_output(Output *output, bool keep)
{
    if (fflush(output->file) != 0 || ferror(output->file))
        record_system_fault(output->error, errno);
    if (fclose(output->file) != 0)
        record_system_fault(output->error, errno);
    if (*output->temporary) {
        if (keep && !has_failed(output->error) && rename(output->temporary, output->target) != 0)
            record_system_fault(output->error, errno);
        if (!keep || has_failed(output->error))
            unlink(output->temporary);
        pthread_sigmask(SIG_SETMASK, &output->blocked, NULL);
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
    return open_output(path, &trial, error) && end_output(&trial, false);
}
