/* Rutherford-Boeing and Harwell-Boeing: four or five lines of header, then the column pointers,
 * the row indices and the values, each in a Fortran format that the header gives. */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "fields.h"
#include "formats.h"
#include "number.h"

enum { WIDEST_FIELD = 128 };

/* Such as (16I5) or (1P,4D20.12). */
typedef struct {
    int64_t repeat, width, decimals;
    bool scaled;
} Format;

typedef struct {
    bool has_values;
    int64_t count;
    Format pointers, indices, values;
} Header;

/* A run of fields in one format. It starts on a new line. */
typedef struct {
    Text *text;
    const Format *format;
    const char *name;
    int64_t left, left_in_line;
    char *cursor;
    bool separated; /* blanks separate this line's fields, whose widths may then be wrong */
    char field[WIDEST_FIELD + 1];
} Section;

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

static void remove_blanks(char *text)
{
    char *kept = text;
    for (; *text; text++)
        if (!is_blank(*text))
            *kept++ = *text;
    *kept = '\0';
}

static bool take_format(Text *text, char **cursor, Format *format)
{
    char *next = *cursor + (**cursor == '(');
    next += scan_count(next, &format->repeat);
    if (is_one_of(*next, "p")) {
        format->scaled = format->repeat != 0;
        next += 1 + (next[1] == ',');
        next += scan_count(next, &format->repeat);
    }
    if (format->repeat == 0)
        format->repeat = 1;
    if (is_one_of(*next, "iedfg")) {
        next += 1 + is_one_of(next[1], "s");
        next += scan_count(next, &format->width);
    }
    if (*next == '.')
        scan_count(next + 1, &format->decimals);
    next = strchr(next, ')');
    if (!next || format->width < 1 || format->width > WIDEST_FIELD)
        return fail_line(text, "expected a Fortran format such as (16I5), not \"%.40s\"", *cursor);
    *cursor = next + 1;
    return true;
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
    if (header->count >= INT32_MAX)
        return fail_line(text, "too many entries are declared; the limit is %d", INT32_MAX - 1);
    header->has_values = !is_one_of(type[0], "p");
    return declare_kind(text, want, (char)tolower(type[0]), (char)tolower(type[1]), entries) &&
           declare_sizes(text, want, rows, columns, entries);
}

static bool parse_header(Text *text, Want want, Header *header, Entries *entries)
{
    char *line = header_line(text) ? header_line(text) : NULL;
    if (!line)
        return false;
    int64_t line_counts[5] = {0}; /* in all; of pointers, indices, values, right-hand sides */
    for (int k = 0; k < 5 && take_count(&line, &line_counts[k]); k++)
        continue;
    line = parse_type(text, want, header, entries) ? header_line(text) : NULL;
    if (!line)
        return false;
    remove_blanks(line);
    return take_format(text, &line, &header->pointers) &&
           take_format(text, &line, &header->indices) &&
           (!header->has_values || take_format(text, &line, &header->values)) &&
           (line_counts[4] == 0 || header_line(text));
}

/* Of characters that are not blank. */
static size_t longest_run(const char *line)
{
    size_t longest = 0;
    for (size_t run = 0; *line; line++) {
        run = is_blank(*line) ? 0 : run + 1;
        longest = run > longest ? run : longest;
    }
    return longest;
}

static bool start_line(Section *section)
{
    section->cursor = text_line(section->text);
    if (!section->cursor)
        return fail_line(section->text, "the file ends with %" PRId64 " %s missing", section->left,
                         section->name);
    const int64_t repeat = section->format->repeat;
    section->left_in_line = section->left < repeat ? section->left : repeat;
    section->separated = count_fields(section->cursor) == section->left_in_line &&
                         longest_run(section->cursor) <= (size_t)section->format->width;
    return true;
}

/* NULL on failure. */
static char *next_field(Section *section)
{
    if (section->left_in_line == 0 && !start_line(section))
        return NULL;
    section->left--;
    section->left_in_line--;
    if (section->separated)
        return cut_field(&section->cursor);
    const size_t width = strnlen(section->cursor, (size_t)section->format->width);
    memcpy(section->field, section->cursor, width);
    section->field[width] = '\0';
    section->cursor += width;
    remove_blanks(section->field);
    if (section->left_in_line == 0 && *skip_blanks(section->cursor)) {
        record_fault(section->text->error, section->text->line,
                     "the line holds more %s than the header declares", section->name);
        return NULL;
    }
    return section->field;
}

/* Keeps the end of each column, as the `row` of one entry. */
static bool parse_pointers(Text *text, const Header *header, int32_t columns, Entries *ends)
{
    Section section = {text, &header->pointers, "column pointers", .left = (int64_t)columns + 1};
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
    Section section = {text, &header->indices, "row indices", .left = header->count};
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

/* Fortran would move the point of such a field, and other languages would not. */
static bool is_ambiguous(const Format *format, const char *field)
{
    return (format->decimals > 0 && !strchr(field, '.')) ||
           (format->scaled && !strpbrk(field + 1, "eEdD+-"));
}

static bool parse_values(Text *text, const Header *header, Entries *entries)
{
    Section section = {text, &header->values, "values", .left = header->count};
    for (int32_t k = 0; k < entries->count; k++) {
        char *field = next_field(&section), *cursor = field;
        if (!field || !take_value(text, &cursor, &entries->items[k].value))
            return false;
        if (entries->items[k].value != 0 && is_ambiguous(&header->values, field))
            return fail_line(text,
                             "%.40s is ambiguous in its format; give it a point and an "
                             "exponent",
                             field);
    }
    return true;
}

bool parse_boeing(Text *text, Want want, Entries *entries)
{
    Header header = {0};
    Entries ends = {0};
    const bool parsed = parse_header(text, want, &header, entries) &&
                        parse_pointers(text, &header, entries->columns, &ends) &&
                        parse_indices(text, &header, &ends, entries) &&
                        (!header.has_values || parse_values(text, &header, entries));
    free(ends.items);
    while (parsed && text_line(text)) /* right-hand sides may follow; a checksum may too */
        continue;
    return parsed;
}
