/* Telling a file's format from its content. */
#include <stdlib.h>
#include <string.h>

#include "fields.h"
#include "foreign.h"
#include "formats.h"

/* The table has its first row. A vector has at most a row for its length and n more. */
static bool parse_table(Text *text, Table *table, Want want, int32_t n, Entries *entries)
{
    const int64_t telling_rows = want == WANT_VECTORS ? (int64_t)n + 2 : 3;
    if (!read_table(text, telling_rows, table))
        return false;
    if (table->rows == telling_rows && is_iajaa(table) &&
        (want != WANT_VECTORS || *table_row(table, 0) == n))
        return parse_iajaa(text, table, want, entries);
    return want == WANT_VECTORS ? parse_table_vectors(text, table, n, entries)
                                : parse_table_matrix(text, table, want, entries);
}

static bool parse(Text *text, Table *table, Want want, int32_t n, Entries *entries)
{
    if (!is_market_banner(text->unread) && is_boeing(text))
        return parse_boeing(text, want, entries);
    bool named = false; /* as Octave names a variable */
    char title[41] = "";
    int64_t title_line = 0;
    for (char *line = text_line(text); line; line = text_line(text)) {
        line = skip_blanks(line);
        if (is_market_banner(line))
            return parse_market(text, line, want, entries);
        if (named && octave_value(line, "type"))
            return parse_octave(text, line, want, n, entries);
        named = *line ? octave_value(line, "name") != NULL : named;
        if (at_line_end(line))
            continue;
        const char *cause = foreign_cause(line, strlen(line));
        if (cause)
            return fail_line(text, "%s", cause);
        if (title_line == 0) {
            snprintf(title, sizeof title, "%s", line);
            title_line = text->line;
        }
        if (!add_table_line(text, line, table))
            return false;
        if (table->rows > 0)
            return parse_table(text, table, want, n, entries);
    }
    if (title_line > 0)
        return fail_at(text->error, title_line,
                       "expected a Matrix Market banner or numbers, not \"%s\"", title);
    return fail_file(text->error, "the file is empty%s",
                     text->line > 0 ? ", but for blank lines and comments" : "");
}

/* n is the length of the vectors that are wanted. The caller frees entries->items. */
static bool read_entries(const char *path, Want want, int32_t n, Entries *entries, FileError *error)
{
    Text text;
    Table table = {0};
    const bool parsed =
        text_open(&text, path, want, error) && parse(&text, &table, want, n, entries);
    free(table.cells);
    return text_close(&text) && parsed;
}

static bool read_sparse(const char *path, Want want, SparseMatrix *matrix, FileError *error)
{
    Entries entries = {0};
    *matrix = (SparseMatrix){0};
    const bool done =
        read_entries(path, want, 0, &entries, error) && assemble_matrix(&entries, error, matrix);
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
    const bool done = read_entries(path, WANT_VECTORS, n, &entries, error) &&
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
