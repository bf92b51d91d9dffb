/* Rutherford-Boeing and Harwell-Boeing: four or five lines of header, then the column pointers,
 * the row indices, the values and any right-hand sides, each in a Fortran format that the header
 * gives. */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "fields.h"
#include "formats.h"
#include "section.h"

/* The matrix, or the right-hand sides. */
typedef struct {
    bool dense, has_values;
    int64_t count;
    Format pointers, indices, values;
} Header;

static bool is_one_of(char c, const char *letters)
{
    return c != '\0' && strchr(letters, tolower((unsigned char)c));
}

/* The third line starts with the matrix's type, such as "RSA". */
bool is_boeing(const Text *text)
{
    const char *line = text->unread;
    for (int skipped = 0; skipped < 2; skipped++) {
        line = strchr(line, text->line_end);
        if (!line)
            return false;
        line++;
    }
    return is_one_of(line[0], "rcpi") && is_one_of(line[1], "suhzr") && is_one_of(line[2], "ae") &&
           is_blank(line[3]);
}

static char *header_line(Text *text)
{
    char *line = text_line(text);
    if (!line)
        record_fault(text->error, text->line, "the file ends inside its header");
    return line;
}

static bool parse_type(Text *text, Want want, Header *header, Entries *entries)
{
    char *line = header_line(text);
    if (!line)
        return false;
    const char *type = cut_field(&line);
    int64_t rows = 0, columns = 0;
    if (is_one_of(type[2], "e"))
        return fail_line(text, "a matrix of unassembled elements is not supported");
    if (!take_count(&line, &rows) || !take_count(&line, &columns) ||
        !take_count(&line, &header->count))
        return fail_line(text, "expected the rows, the columns and the entry count after the type");
    header->has_values = !is_one_of(type[0], "p");
    return check_count(text->error, text->line, header->count) &&
           declare_kind(text, want, (char)tolower(type[0]), (char)tolower(type[1]), entries) &&
           declare_sizes(text->error, text->line, want, rows, columns, entries);
}

/* Leaves *rest at the format of the right-hand sides. */
static bool parse_formats(Text *text, Header *header, char **rest)
{
    *rest = header_line(text);
    if (!*rest)
        return false;
    remove_blanks(*rest);
    return take_format(text, rest, &header->pointers) &&
           take_format(text, rest, &header->indices) &&
           (!header->has_values || take_format(text, rest, &header->values));
}

/* The fifth line: F (full) or M (stored as the matrix is), their number, and M's entry count. */
static bool parse_rhs_type(Text *text, int32_t rows, Header *header, Entries *entries)
{
    char *line = header_line(text);
    if (!line)
        return false;
    header->dense = is_one_of(*skip_blanks(line), "f");
    header->has_values = true;
    const bool known = is_one_of(*skip_blanks(line), "fm");
    line += strspn(line, "FfMmGgXxNn \t");
    int64_t columns = 0;
    if (!known || !take_count(&line, &columns) ||
        !(header->dense || take_count(&line, &header->count)))
        return fail_line(text, "expected F or M, and the number of right-hand sides");
    if (!declare_sizes(text->error, text->line, WANT_VECTORS, rows, columns, entries))
        return false;
    if (header->dense)
        header->count = rows * columns;
    return check_count(text->error, text->line, header->count);
}

/* Keeps the end of each column, as the `row` of one entry. */
static bool parse_pointers(Text *text, const Header *header, int32_t columns, Entries *ends)
{
    Section section = {text, header->pointers, "column pointers", .left = (int64_t)columns + 1};
    int64_t previous = 1;
    for (int32_t column = -1; column < columns; column++) {
        char *field = next_field(&section), *cursor = field;
        int64_t pointer = 0;
        if (!field)
            return false;
        const int64_t least = column == columns - 1 ? header->count + 1 : previous;
        const int64_t most = column < 0 ? 1 : header->count + 1;
        if (!take_count(&cursor, &pointer) || pointer < least || pointer > most)
            return fail_line(text,
                             "bad column pointer \"%.40s\"; they must rise from 1 to %" PRId64,
                             field, header->count + 1);
        if (column >= 0 && !add_entry(text, ends, (Entry){.row = (int32_t)pointer - 1}))
            return false;
        previous = pointer;
    }
    return true;
}

static bool parse_indices(Text *text, const Header *header, const Entries *ends, Entries *entries)
{
    Section section = {text, header->indices, "row indices", .left = header->count};
    for (int32_t column = 0; column < ends->count; column++)
        while (entries->count < ends->items[column].row) {
            Entry entry = {.column = column, .value = 1};
            char *field = next_field(&section);
            if (!field || !take_index(text, &field, "row", entries->rows, &entry.row) ||
                !add_entry(text, entries, entry))
                return false;
        }
    return true;
}

static bool parse_values(Text *text, const Header *header, Entries *entries)
{
    Section section = {text, header->values, "values", .left = header->count};
    for (int32_t k = 0; k < entries->count; k++)
        if (!next_value(&section, &entries->items[k].value))
            return false;
    return true;
}

static bool parse_sparse(Text *text, const Header *header, Entries *entries)
{
    Entries ends = {0};
    const bool parsed = parse_pointers(text, header, entries->columns, &ends) &&
                        parse_indices(text, header, &ends, entries) &&
                        (!header->has_values || parse_values(text, header, entries));
    free(ends.items);
    return parsed;
}

/* Some writers start a new line for each vector. */
static bool parse_dense(Text *text, const Header *header, Entries *entries)
{
    Section section = {text, header->values, "right-hand side values", .left = header->count};
    for (int32_t k = 0; k < header->count; k++) {
        Entry entry = {.row = k % entries->rows, .column = k / entries->rows};
        if (k > 0 && entry.row == 0 && at_line_end(section.cursor))
            section.format = header->values;
        if (!next_value(&section, &entry.value) || !add_entry(text, entries, entry))
            return false;
    }
    return true;
}

/* The matrix must be read to find where they start. Guesses and solutions may follow them. */
static bool parse_rhs(Text *text, Entries *entries)
{
    Header matrix_header = {0};
    Entries matrix = {0};
    char *rest = NULL;
    if (!parse_type(text, WANT_PATTERN, &matrix_header, &matrix) ||
        !parse_formats(text, &matrix_header, &rest))
        return false;
    Header header = matrix_header;
    if (!matrix_header.has_values && strstr(rest, ")(")) /* a format for values that are absent */
        rest = strstr(rest, ")(") + 1;
    const bool parsed = take_format(text, &rest, &header.values) &&
                        parse_rhs_type(text, matrix.rows, &header, entries) &&
                        parse_sparse(text, &matrix_header, &matrix);
    free(matrix.items);
    return parsed && (header.dense ? parse_dense : parse_sparse)(text, &header, entries);
}

static bool parse_matrix(Text *text, Want want, bool has_rhs, Entries *entries)
{
    Header header = {0};
    char *rest = NULL;
    if (!parse_type(text, want, &header, entries))
        return false;
    if (want == WANT_VECTORS && entries->storage == STORED_SYMMETRIC && entries->rows > 1)
        return fail_file(text->error, "the file holds a matrix, and no right-hand side");
    return parse_formats(text, &header, &rest) && (!has_rhs || header_line(text)) &&
           parse_sparse(text, &header, entries);
}

bool parse_boeing(Text *text, Want want, Entries *entries)
{
    char *line = header_line(text) ? header_line(text) : NULL;
    if (!line)
        return false;
    int64_t line_counts[5] = {0}; /* in all; of pointers, indices, values, right-hand sides */
    for (int k = 0; k < 5 && take_count(&line, &line_counts[k]); k++)
        continue;
    const bool has_rhs = line_counts[4] > 0;
    const bool parsed = has_rhs && want == WANT_VECTORS
                            ? parse_rhs(text, entries)
                            : parse_matrix(text, want, has_rhs, entries);
    while (parsed && text_line(text)) /* up to any checksum */
        continue;
    return parsed;
}
