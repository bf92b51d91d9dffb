#include "dump.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "report.h"

#define VARIABLE "SDS_IPOPT_DUMP"

static bool fail(const char *folder)
{
    report(VARIABLE ": cannot write to %s: %s", folder, strerror(errno));
    return false;
}

bool dump_open(Dump *dump)
{
    *dump = (Dump){0};
    const char *root = getenv(VARIABLE);
    if (!root || !*root)
        return true;
    if (mkdir(root, 0777) != 0 && errno != EEXIST)
        return fail(root);

    /* mkdir is atomic, so runs on other threads or in other processes get other numbers. */
    for (int run = 0;; run++) {
        char *folder;
        if (asprintf(&folder, "%s/run_%03d", root, run) < 0)
            return fail(root);
        if (mkdir(folder, 0777) == 0) {
            dump->folder = folder;
            return true;
        }
        bool taken = errno == EEXIST;
        if (!taken)
            fail(root);
        free(folder);
        if (!taken)
            return false;
    }
}

void dump_close(Dump *dump)
{
    free(dump->folder);
    dump->folder = NULL;
}

/* A negative number is left out of the name. */
static FILE *begin_file(const Dump *dump, const char *stem, int number, const char *kind)
{
    char path[PATH_MAX + NAME_MAX];
    if (number < 0)
        snprintf(path, sizeof path, "%s/%s.mtx", dump->folder, stem);
    else
        snprintf(path, sizeof path, "%s/%s_%04d.mtx", dump->folder, stem, number);
    FILE *file = fopen(path, "w");
    if (file)
        fprintf(file, "%%%%MatrixMarket matrix %s\n", kind);
    return file;
}

static bool end_file(const Dump *dump, FILE *file)
{
    bool written = !ferror(file);
    return (fclose(file) == 0 && written) || fail(dump->folder);
}

/* The host's locale may have made the decimal point a comma. */
static void write_value(FILE *file, double value)
{
    char text[32];
    snprintf(text, sizeof text, "%.17g\n", value);
    char *comma = strchr(text, ',');
    if (comma)
        *comma = '.';
    fputs(text, file);
}

static bool dump_signs(const Dump *dump, int n)
{
    FILE *file = begin_file(dump, "signs", -1, "array integer general");
    if (!file)
        return fail(dump->folder);
    fprintf(file, "%d 1\n", n);
    for (int row = 0; row < n; row++)
        fputs(row < dump->primal_rows ? "1\n" : "-1\n", file);
    return end_file(dump, file);
}

bool dump_matrix(Dump *dump, const Triangle *matrix)
{
    if (!dump->folder)
        return true;
    dump->awaits_rhs = true;
    dump->primal_rows = count_primal_rows(matrix, dump->primal_rows);
    FILE *file = begin_file(dump, "K", dump->matrices++, "coordinate real symmetric");
    if (!file)
        return fail(dump->folder);

    int n = matrix->n;
    int base = matrix->base;
    fprintf(file, "%d %d %d\n", n, n, matrix->starts[n] - base);
    for (int row = 0; row < n; row++) {
        for (int k = matrix->starts[row] - base; k < matrix->starts[row + 1] - base; k++) {
            fprintf(file, "%d %d ", matrix->columns[k] - base + 1, row + 1);
            write_value(file, matrix->values[k]);
        }
    }
    return end_file(dump, file) && dump_signs(dump, n);
}

bool dump_rhs(Dump *dump, int n, int count, const double *b, int ldb)
{
    if (!dump->awaits_rhs)
        return true;
    dump->awaits_rhs = false;
    FILE *file = begin_file(dump, "b", dump->matrices - 1, "array real general");
    if (!file)
        return fail(dump->folder);

    fprintf(file, "%d %d\n", n, count);
    for (int column = 0; column < count; column++)
        for (int row = 0; row < n; row++)
            write_value(file, b[(size_t)column * ldb + row]);
    return end_file(dump, file);
}
