/* Files with no header: "row column value" triplets, and a vector as bare numbers. */
#include <string.h>

#include "fields.h"
#include "formats.h"

/* Commas separate the fields only where there are several: one alone may be a decimal comma. */
static char find_separator(char *line)
{
    if (strchr(line, ';'))
        return ';';
    return strchr(line, ',') != strrchr(line, ',') ? ',' : ' ';
}

static bool parse_triplet(Text *text, char *line, char separator, Entries *entries)
{
    for (char *next = line; separator != ' ' && *next; next++)
        if (*next == separator || *next == '"')
            *next = ' ';
    if (at_line_end(line))
        return true;
    if (count_fields(line) > 3)
        return fail_line(text, "no Matrix Market banner, and more fields than row, column, value");
    Entry entry = {0};
    if (!take_index(text, &line, "row", LARGEST_ORDER, &entry.row) ||
        !take_index(text, &line, "column", LARGEST_ORDER, &entry.column) ||
        !take_value(text, &line, &entry.value))
        return false;
    const int32_t needed = 1 + (entry.row > entry.column ? entry.row : entry.column);
    if (needed > entries->rows)
        entries->rows = entries->columns = needed;
    return add_entry(text, entries, entry);
}

/* A line of sizes, "n n count", would pass for the last diagonal entry. */
static bool starts_with_sizes(const Entries *entries)
{
    const int32_t last = entries->rows - 1;
    const Entry *items = entries->items;
    if (entries->count < 2 || items[0].row != last || items[0].column != last)
        return false;
    bool repeated = false;
    for (int32_t k = 1; k < entries->count; k++)
        repeated |= items[k].row == last && items[k].column == last;
    return repeated || items[0].value == entries->count - 1;
}

bool parse_triplets(Text *text, char *line, Entries *entries)
{
    const char separator = find_separator(line);
    const int64_t first_line = text->line;
    entries->storage = STORED_UNSTATED;
    for (; line; line = text_data_line(text))
        if (!parse_triplet(text, line, separator, entries))
            return false;
    if (entries->count == 0)
        return fail_file(text->error, "the file holds no numbers");
    if (starts_with_sizes(entries) && entries->items[0].value != 0)
        return fail_at(text->error, first_line,
                       "this looks like the sizes of a Matrix Market file that has no banner; put "
                       "\"%%%%MatrixMarket matrix coordinate real symmetric\" before it");
    return true;
}

bool parse_bare_vector(Text *text, char *line, Entries *entries)
{
    for (int64_t lines = 1; line; line = text_data_line(text), lines++) {
        while (!at_line_end(line)) {
            Entry entry = {.row = entries->count};
            if (!take_value(text, &line, &entry.value) || !add_entry(text, entries, entry))
                return false;
        }
        if (lines > 1 && entries->count != lines)
            return fail_line(text, "with no Matrix Market banner, a vector has one number a line, "
                                   "or all on one line");
    }
    entries->rows = entries->count;
    entries->columns = 1;
    return true;
}
