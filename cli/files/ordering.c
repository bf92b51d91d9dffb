/* A saved ordering:
 *
 *     sds-ordering 1
 *     n 5
 *     pattern 8d3c1e5f0a9b7264
 *
 * and then the columns, from 1, in elimination order and one a line. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

#include "fields.h"

enum { FORMAT_VERSION = 1 };

typedef struct {
    char digits[17];
} Fingerprint;

/* FNV-1a, a 64-bit word at a time, of the places below the diagonal: they alone bear on an
 * ordering. The format depends on this. */
static Fingerprint fingerprint(const SparseMatrix *matrix)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (int32_t j = 0; j < matrix->n; j++)
        for (int32_t k = matrix->starts[j]; k < matrix->starts[j + 1]; k++)
            if (matrix->rows[k] != j)
                hash = (hash ^ ((uint64_t)j << 32 | (uint64_t)matrix->rows[k])) * 0x100000001b3;
    Fingerprint print;
    snprintf(print.digits, sizeof print.digits, "%016" PRIx64, hash);
    return print;
}

bool write_ordering(const char *path, const SparseMatrix *matrix, const int32_t *order,
                    FileError *error)
{
    Output output;
    if (!open_output(path, &output, error))
        return false;
    fprintf(output.file, "sds-ordering %d\nn %d\npattern %s\n", FORMAT_VERSION, matrix->n,
            fingerprint(matrix).digits);
    for (int32_t k = 0; k < matrix->n; k++)
        fprintf(output.file, "%d\n", order[k] + 1);
    return close_output(&output);
}

/* What follows `key` on the next line, or NULL if the line starts otherwise. */
static char *keyed_line(Text *text, const char *key)
{
    char *line = text_data_line(text);
    return line && strcasecmp(cut_field(&line), key) == 0 ? line : NULL;
}

static bool parse_header(Text *text, const SparseMatrix *matrix)
{
    text->is_counted = true;
    int64_t version = 0, n = 0;
    char *rest = keyed_line(text, "sds-ordering");
    if (!rest || !take_count(&rest, &version))
        return fail_line(text, "not a saved ordering, which starts with \"sds-ordering %d\"",
                         FORMAT_VERSION);
    if (version != FORMAT_VERSION)
        return fail_line(text, "the format's version is %" PRId64 "; this program reads version %d",
                         version, FORMAT_VERSION);
    rest = keyed_line(text, "n");
    if (!rest || !take_count(&rest, &n))
        return fail_line(text, "expected \"n\" and the matrix's order");
    if (n != matrix->n)
        return fail_line(text, "the ordering is for another matrix, of order %" PRId64 ", not %d",
                         n, matrix->n);
    rest = keyed_line(text, "pattern");
    if (!rest)
        return fail_line(text, "expected \"pattern\" and the pattern's fingerprint");
    if (strcasecmp(cut_field(&rest), fingerprint(matrix).digits) != 0)
        return fail_line(text, "the ordering is for another matrix, of the same order but with "
                               "another pattern");
    return true;
}

static bool parse_columns(Text *text, int32_t n, bool *seen, int32_t *order)
{
    int32_t count = 0;
    for (char *line = text_data_line(text); line; line = text_data_line(text)) {
        int32_t column = 0;
        if (!take_index(text, &line, "column", n, &column) || !take_line_end(text, line))
            return false;
        if (seen[column]) /* which also stops a list of more than n */
            return fail_line(text, "column %d comes twice", column + 1);
        seen[column] = true;
        order[count++] = column;
    }
    return count == n || fail_line(text, "the file ends after %d of %d columns", count, n);
}

bool read_ordering(const char *path, const SparseMatrix *matrix, int32_t *order, FileError *error)
{
    Text text;
    bool *seen = calloc((size_t)matrix->n + 1, sizeof *seen);
    const bool parsed = text_open(&text, path, WANT_MATRIX, error) &&
                        (seen || fail_system(error, ENOMEM)) && parse_header(&text, matrix) &&
                        parse_columns(&text, matrix->n, seen, order);
    free(seen);
    return text_close(&text) && parsed;
}
