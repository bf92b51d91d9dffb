/* Writing a file whole or not at all: to a temporary beside it, which then takes its name. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "error.h"

enum { TEMPORARY_BYTES = PATH_MAX + 64 };

typedef struct {
    void (*print)(FILE *file, const void *content);
    const void *content;
} Printer;

/* Closes the descriptor. Returns 0 or the error's number. */
static int print_to(int descriptor, Printer printer)
{
    FILE *file = fdopen(descriptor, "w");
    if (!file) {
        close(descriptor);
        return ENOMEM;
    }
    const locale_t copy = duplocale(LC_GLOBAL_LOCALE);
    const locale_t plain = copy ? newlocale(LC_NUMERIC_MASK, "C", copy) : NULL;
    int fault = ENOMEM;
    if (plain) {
        const locale_t previous = uselocale(plain);
        printer.print(file, printer.content);
        fault = fflush(file) != 0 || ferror(file) ? errno : 0;
        uselocale(previous);
        freelocale(plain);
    }
    return fclose(file) != 0 && !fault ? errno : fault;
}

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

/* A new file beside `path`. Its name is short, since that of `path` may be the longest. */
static int open_temporary(const char *path, char temporary[TEMPORARY_BYTES])
{
    for (int attempt = 0;; attempt++) {
        snprintf(temporary, TEMPORARY_BYTES, "%.*s.sds-%ld-%d.part", folder_length(path), path,
                 (long)getpid(), attempt);
        const int descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0 || errno != EEXIST)
            return descriptor;
    }
}

/* `old` is the file that is replaced, or NULL. */
static int replace(const char *path, const struct stat *old, Printer printer)
{
    char temporary[TEMPORARY_BYTES];
    const int descriptor = open_temporary(path, temporary);
    if (descriptor < 0)
        return errno;
    if (old)
        fchmod(descriptor, old->st_mode & 0777);
    int fault = print_to(descriptor, printer);
    if (!fault && rename(temporary, path) != 0)
        fault = errno;
    if (fault)
        unlink(temporary);
    return fault;
}

/* Signals that would end the program wait until the temporary is gone. */
static int replace_undisturbed(const char *path, const struct stat *old, Printer printer)
{
    sigset_t ending, previous;
    sigemptyset(&ending);
    sigaddset(&ending, SIGINT);
    sigaddset(&ending, SIGTERM);
    sigaddset(&ending, SIGHUP);
    sigaddset(&ending, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &ending, &previous);
    const int fault = replace(path, old, printer);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return fault;
}

static int write_to(const char *path, Printer printer)
{
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) { /* a pipe or a device is written to, never replaced */
        const int descriptor = open(path, O_WRONLY | O_CLOEXEC);
        return descriptor < 0 ? errno : print_to(descriptor, printer);
    }
    char target[PATH_MAX]; /* a link stays a link */
    return find_target(path, target) ? replace_undisturbed(target, exists ? &old : NULL, printer)
                                     : errno;
}

bool write_file(const char *path, void (*print)(FILE *file, const void *content),
                const void *content, FileError *error)
{
    *error = (FileError){.name = path};
    const int fault = write_to(path, (Printer){print, content});
    return !fault || fail_system(error, fault);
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
    char target[PATH_MAX], temporary[TEMPORARY_BYTES];
    const int descriptor = find_target(path, target) ? open_temporary(target, temporary) : -1;
    if (descriptor < 0)
        return fail_system(error, errno);
    close(descriptor);
    unlink(temporary);
    return true;
}

static void print_vectors(FILE *file, const void *content)
{
    const Vectors *vectors = content;
    fprintf(file, "%%%%MatrixMarket matrix array real general\n%d %d\n", vectors->n,
            vectors->count);
    for (int64_t k = 0; k < (int64_t)vectors->n * vectors->count; k++)
        fprintf(file, "%.16e\n", vectors->values[k]);
}

bool write_vectors(const char *path, const Vectors *vectors, FileError *error)
{
    return write_file(path, print_vectors, vectors, error);
}
