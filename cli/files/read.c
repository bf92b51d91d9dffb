/* Telling a file's format from its content. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "fields.h"
#include "formats.h"

/* What people hand over by mistake, by how it starts. */
static const struct {
    const char *start, *cause;
} mistakes[] = {
    {"version https://git-lfs", "this is a Git LFS pointer, not a matrix; run git lfs pull"},
    {"<", "no Matrix Market banner; this looks like HTML, as a failed download leaves"},
    {"sds-ordering", "this is a saved ordering; give it to --ordering"},
};

static bool fail_unknown(Text *text, const char *line)
{
    for (size_t k = 0; k < sizeof mistakes / sizeof *mistakes; k++)
        if (strncasecmp(line, mistakes[k].start, strlen(mistakes[k].start)) == 0)
            return fail_line(text, "%s", mistakes[k].cause);
    return fail_line(text, "expected a Matrix Market banner or numbers, not \"%.40s\"", line);
}

static bool parse(Text *text, Want want, Entries *entries)
{
    if (!is_market_banner(text->unread) && is_boeing(text))
        return parse_boeing(text, want, entries);
    for (char *line = text_line(text); line; line = text_line(text)) {
        line = skip_blanks(line);
        if (is_market_banner(line))
            return parse_market(text, line, want, entries);
        if (at_line_end(line))
            continue;
        if (!strchr("0123456789+-.\"", *line))
            return fail_unknown(text, line);
        return want == WANT_VECTORS ? parse_bare_vector(text, line, entries)
                                    : parse_triplets(text, line, entries);
    }
    return fail_file(text->error, "the file is empty%s",
                     text->line > 0 ? ", but for blank lines and comments" : "");
}

/* The caller frees entries->items. */
static bool read_entries(const char *path, Want want, Entries *entries, FileError *error)
{
    Text text;
    const bool parsed = text_open(&text, path, want, error) && parse(&text, want, entries);
    return text_close(&text) && parsed;
}

static bool read_sparse(const char *path, Want want, SparseMatrix *matrix, FileError *error)
{
    Entries entries = {0};
    *matrix = (SparseMatrix){0};
    const bool done =
        read_entries(path, want, &entries, error) && assemble_matrix(&entries, error, matrix);
    free(entries.items);
    if (!done)
        free_matrix(matrix);
    return done;
}

bool read_matrix(const char *path, SparseMatrix *matrix, FileError *error)
{
    return read_sparse(path, WANT_MATRIX, matrix, error);
}

bool read_pattern(const char *path, SparseMatrix *matrix, FileError *error)
{
    return read_sparse(path, WANT_PATTERN, matrix, error);
}

bool read_vectors(const char *path, int32_t n, Vectors *vectors, FileError *error)
{
    Entries entries = {0};
    *vectors = (Vectors){0};
    const bool done = read_entries(path, WANT_VECTORS, &entries, error) &&
                      assemble_vectors(&entries, n, error, vectors);
    free(entries.items);
    if (!done)
        free_vectors(vectors);
    return done;
}

void free_matrix(SparseMatrix *matrix)
{
    free(matrix->starts);
    free(matrix->rows);
    free(matrix->values);
    *matrix = (SparseMatrix){0};
}

void free_vectors(Vectors *vectors)
{
    free(vectors->values);
    *vectors = (Vectors){0};
}
