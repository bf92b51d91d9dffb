/* Checks of the paths on a command line, before any work is done. */
#include <libgen.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "arguments/options.h"

static bool is_standard_input(const char *path)
{
    return strcmp(path, "-") == 0;
}

static bool same_inode(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* For files that do not exist yet: one name, in one folder. */
static bool same_place(const char *a, const char *b)
{
    char first[PATH_MAX], second[PATH_MAX];
    if (!find_target(a, first) || !find_target(b, second) ||
        strcmp(basename(first), basename(second)) != 0)
        return false;
    struct stat folders[2];
    return stat(dirname(first), &folders[0]) == 0 && stat(dirname(second), &folders[1]) == 0 &&
           same_inode(&folders[0], &folders[1]);
}

/* Replacing such a file would lose what it holds, and all that is printed later. */
static bool is_redirected_to(int descriptor, const char *output)
{
    struct stat stream, out;
    return fstat(descriptor, &stream) == 0 && stat(output, &out) == 0 && S_ISREG(out.st_mode) &&
           same_inode(&stream, &out);
}

/* Under any name: links and redirections count. */
static bool same_file(const char *input, const char *output)
{
    struct stat in, out;
    if ((is_standard_input(input) ? fstat(STDIN_FILENO, &in) : stat(input, &in)) != 0 ||
        stat(output, &out) != 0)
        return same_place(input, output);
    return S_ISREG(out.st_mode) && same_inode(&in, &out);
}

static Status check_output(const Options *options, const char *flag, const char *path)
{
    if (strcmp(path, "-") == 0)
        return complain(STATUS_INPUT, "--%s needs a file: standard output has the report", flag);
    if (is_redirected_to(STDOUT_FILENO, path) || is_redirected_to(STDERR_FILENO, path))
        return complain(STATUS_INPUT, "--%s %s would replace the file that standard %s goes to",
                        flag, path, is_redirected_to(STDOUT_FILENO, path) ? "output" : "error");
    for (int32_t k = 0; k < options->input_count; k++)
        if (same_file(options->inputs[k], path))
            return complain(STATUS_INPUT, "--%s %s would overwrite an input", flag, path);
    FileError error;
    return check_file(check_writable(path, &error), &error);
}

Status check_paths(const Options *options)
{
    int32_t readers = 0;
    for (int32_t k = 0; k < options->input_count; k++)
        readers += is_standard_input(options->inputs[k]);
    if (readers > 1)
        return complain(STATUS_INPUT, "only one input can be -, standard input");
    const char *const flags[] = {"out", "save-ordering", "trace", "picture"};
    const char *const paths[] = {options->out, options->save_ordering, options->trace,
                                 options->picture};
    for (size_t k = 0; k < sizeof paths / sizeof *paths; k++) {
        if (!paths[k])
            continue;
        TRY(check_output(options, flags[k], paths[k]));
        for (size_t other = 0; other < k; other++)
            if (paths[other] && same_file(paths[other], paths[k]))
                return complain(STATUS_INPUT, "--%s and --%s name the same file", flags[other],
                                flags[k]);
    }
    return STATUS_OK;
}
