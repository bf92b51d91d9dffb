/* Ipopt's .iajaa, with one number a line: the order, the entry count, a triangle by rows (row
 * pointers, column indices, values; from 1), and then perhaps a right-hand side. */
#include <inttypes.h>

#include "fields.h"
#include "formats.h"

enum { HEADER_ROWS = 2 };

static double number_at(const Table *table, int64_t row)
{
    return *table_row(table, row);
}

bool is_iajaa(const Table *table)
{
    return table->width == 1 && table->rows > HEADER_ROWS && table->sizes.count == 0 &&
           table->names.count == 0 && table->first_is_bare && is_count(number_at(table, 0)) &&
           is_count(number_at(table, 1)) && number_at(table, HEADER_ROWS) == 1;
}

static bool add_rows(Text *text, const Table *table, int64_t count, Entries *entries)
{
    const int32_t n = entries->rows;
    const int64_t indices = HEADER_ROWS + (int64_t)n + 1, values = indices + count;
    for (int32_t i = 0; i < n; i++) {
        const double end = number_at(table, HEADER_ROWS + 1 + (int64_t)i) - 1;
        if (!is_count(end) || end > (double)count ||
            end < (double)(i == n - 1 ? count : entries->count))
            return fail_row(text->error, table, HEADER_ROWS + 1 + (int64_t)i,
                            "bad row pointer %.17g; they must rise from 1 to %" PRId64, end + 1,
                            count + 1);
        for (int32_t k = entries->count; k < end; k++) {
            Entry entry = {.row = i, .value = number_at(table, values + k)};
            if (!to_index(text->error, line_of_row(table, indices + k), "column",
                          number_at(table, indices + k), 1, n, &entry.column) ||
                !add_entry(text, entries, entry))
                return false;
        }
    }
    return true;
}

bool parse_iajaa(Text *text, Table *table, Want want, Entries *entries)
{
    const int64_t n = to_count(number_at(table, 0)), count = to_count(number_at(table, 1));
    if (!declare_sizes(text->error, line_of_row(table, 0), want, n, n, entries) ||
        !check_count(text->error, line_of_row(table, 1), count))
        return false;
    const int64_t end = HEADER_ROWS + n + 1 + 2 * count;
    if (!read_table(text, end + n + 1, table))
        return false;
    if (table->width != 1 || (table->rows != end && table->rows != end + n))
        return fail_line(text,
                         "the file starts as Ipopt's .iajaa, but does not hold the %" PRId64
                         " numbers of that matrix, or %" PRId64 " with a right-hand side",
                         end, end + n);
    entries->storage = STORED_UNSTATED;
    if (!add_rows(text, table, count, entries))
        return false;
    if (want != WANT_VECTORS)
        return true;
    if (table->rows == end)
        return fail_file(text->error, "the file holds a matrix, and no right-hand side");
    entries->count = 0;
    entries->columns = 1;
    for (int32_t i = 0; i < n; i++)
        if (!add_entry(text, entries, (Entry){.row = i, .value = number_at(table, end + i)}))
            return false;
    return true;
}
