/* Octave's text format. Each variable has comments such as "# rows: 3", and then its numbers. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "fields.h"
#include "formats.h"
#include "pattern.h"
#include "table_entries.h"

static const char real_type[] =
    "?(global )?(sparse )?(float |bool |?(u)int+([0-9]) )?(diagonal )@(matrix|scalar)";

typedef struct {
    char type[48];
    int64_t line; /* of the last size */
    int64_t rows, columns, nnz;
    bool by_columns; /* one number a line, and not one row */
} Variable;

char *octave_value(char *line, const char *key)
{
    line = skip_blanks(line);
    if (!is_comment(line))
        return NULL;
    line = skip_blanks(line + 1);
    const size_t length = strlen(key);
    return strncmp(line, key, length) == 0 && line[length] == ':' ? skip_blanks(line + length + 1)
                                                                  : NULL;
}

static bool take_size(Text *text, char *line, const char *key, int64_t *size, Variable *variable)
{
    char *value = octave_value(line, key);
    if (value)
        variable->line = text->line;
    return !value || take_count(&value, size) ||
           fail_line(text, "expected a whole number after \"%s:\"", key);
}

/* Leaves *line at the first line of numbers, or the next variable's name. */
static bool parse_header(Text *text, char **line, Variable *variable)
{
    *variable = (Variable){.rows = 1, .columns = 1, .line = text->line};
    for (; *line && at_line_end(*line) && !octave_value(*line, "name"); *line = text_line(text)) {
        const char *type = octave_value(*line, "type");
        if (type)
            snprintf(variable->type, sizeof variable->type, "%.*s", (int)strcspn(type, "\r"), type);
        if (!take_size(text, *line, "rows", &variable->rows, variable) ||
            !take_size(text, *line, "columns", &variable->columns, variable) ||
            !take_size(text, *line, "nnz", &variable->nnz, variable) ||
            !check_count(text->error, text->line, variable->nnz))
            return false;
        char *sizes = octave_value(*line, "ndims") ? text_line(text) : NULL;
        if (!sizes)
            continue;
        variable->by_columns = true;
        variable->line = text->line;
        if (!take_count(&sizes, &variable->rows) || !take_count(&sizes, &variable->columns) ||
            !at_line_end(sizes))
            strcpy(variable->type, "array of many dimensions");
    }
    return true;
}

/* A dense variable of three columns may hold triplets, as spconvert takes them. */
static bool is_wanted(const Variable *variable, Want want, int32_t n)
{
    const int64_t rows = variable->rows, columns = variable->columns;
    if (!matches(variable->type, real_type))
        return false;
    if (want == WANT_VECTORS)
        return (rows == n && (columns != n || n == 1)) || (rows == 1 && columns == n);
    if (strstr(variable->type, "sparse"))
        return rows == columns;
    return rows > 1 && (rows == columns || (columns == 3 && !variable->by_columns));
}

/* The table holds each value, or each one of the diagonal. */
static bool add_list(Text *text, const Table *table, bool diagonal, Want want, Entries *entries)
{
    for (int32_t k = 0; k < table->rows; k++) {
        const Entry entry = {k % entries->rows, diagonal ? k : k / entries->rows,
                             *table_row(table, k)};
        if (!add_dense_entry(text, want, entries, entry))
            return false;
    }
    return true;
}

/* Leaves *line at the next variable's name. */
static bool parse_numbers(Text *text, char **line, const Variable *variable, Want want,
                          Table *table, Entries *entries)
{
    if (!declare_sizes(text->error, variable->line, WANT_VECTORS, variable->rows, variable->columns,
                       entries))
        return false;
    const bool sparse = strstr(variable->type, "sparse"), diagonal = strstr(variable->type, "diag");
    const int64_t m = variable->rows, n = variable->columns;
    const int64_t width = sparse ? 3 : diagonal || variable->by_columns ? 1 : n;
    const int64_t rows = sparse     ? variable->nnz
                         : diagonal ? (m < n ? m : n)
                                    : m * (variable->by_columns ? n : 1);
    if (!check_count(text->error, variable->line, sparse ? rows : rows * width))
        return false;
    table->commas_separate = true;
    for (; *line && !octave_value(*line, "name") && table->rows <= rows; *line = text_line(text))
        if (!add_table_line(text, *line, table))
            return false;
    if (table->rows != rows || table->labelled || table->sizes.count > 0 ||
        (rows > 0 && table->width != width))
        return fail_at(text->error, variable->line,
                       "Octave's header declares %" PRId64 " lines of %" PRId64
                       " numbers, and that is not what follows",
                       rows, width);
    entries->storage = sparse ? STORED_UNSTATED : STORED_WHOLE;
    if (sparse)
        return add_triplets(text, table, 2, 1, entries);
    if (width == 1)
        return add_list(text, table, diagonal, want, entries);
    if (want != WANT_VECTORS && width == 3 && m != n)
        return table_to_triplets(text, table, want, entries);
    return add_cells(text, table, want, entries);
}

bool parse_octave(Text *text, char *line, Want want, int32_t n, Entries *entries)
{
    Variable variable = {0};
    bool found = false;
    for (; line && parse_header(text, &line, &variable); line = text_line(text)) {
        if (is_wanted(&variable, want, n)) {
            if (found)
                return fail_at(text->error, variable.line,
                               "a second variable would serve; save the one that is meant alone");
            Table table = {0};
            found = parse_numbers(text, &line, &variable, want, &table, entries);
            free(table.cells);
        }
        while (line && !octave_value(line, "name"))
            line = text_line(text);
    }
    if (found)
        return !has_failed(text->error);
    char wanted[64] = "square matrix";
    if (want == WANT_VECTORS)
        snprintf(wanted, sizeof wanted, "vector of length %d", n);
    if (!matches(variable.type, real_type))
        return fail_file(text->error, "it holds no real %s; Octave's type \"%s\" is not supported",
                         wanted, variable.type);
    return fail_at(text->error, variable.line,
                   "it holds no %s; this variable is %" PRId64 " by %" PRId64, wanted,
                   variable.rows, variable.columns);
}
