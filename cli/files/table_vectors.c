/* What a table means as vectors of length n: its columns, or its only row. */
#include <inttypes.h>

#include "fields.h"
#include "formats.h"
#include "table_entries.h"

static bool has_shape(int64_t rows, int64_t width, int32_t n)
{
    return rows == n || (rows == 1 && width == n);
}

/* A row too many is dropped if it is the length, or a data frame's column numbers. A lone 0 is
 * taken so only above numbers with points: it may as well start a vector that is too long. */
static bool drop_head(Table *table, int32_t n, FileError *error)
{
    if (table->sizes.count > 0)
        return (table->sizes.values[0] == (double)table->rows &&
                (table->sizes.count == 1 || table->sizes.values[1] == (double)table->width)) ||
               (table->sizes.count == 1 && table->rows == 1 && table->sizes.values[0] == n) ||
               fail_at(error, table->sizes.line,
                       "this is no row like those below, nor their sizes: %" PRId64 " by %" PRId64,
                       table->rows, table->width);
    if (table->rows == n || !has_shape(table->rows - 1, table->width, n))
        return true;
    if (table->width == 1 && table->first_is_bare && *table_row(table, 0) == n) {
        drop_first_row(table);
    } else if (table->numbered && table->names.count == 0) {
        if (table->width == 1 && table->later_is_bare)
            return fail_row(error, table, 0,
                            "there are %d numbers for %d rows; if this 0 is a data frame's "
                            "column name, remove it",
                            n + 1, n);
        drop_first_row(table);
    }
    return true;
}

static bool drop_labels(Table *table, int32_t n, FileError *error)
{
    if (!table->labelled && !index_columns(table) && table->rows == n && n > 1 &&
        table->width > 1 && (counts_from(table, 0) || counts_from(table, 1))) {
        table->labelled = table->names.count == table->width - 1 ||
                          (table->width == 2 && !table->real_labels && !table->later_is_bare);
        if (!table->labelled)
            return fail_row(error, table, 0,
                            "the first column may be the rows' numbers or a vector; name it "
                            "\"index\" in a header, or save vectors as Matrix Market");
    }
    while (table->width > 1 && (table->labelled || index_columns(table) & 1)) {
        for (int64_t k = 1; k < table->rows; k++)
            if (*table_row(table, k) <= *table_row(table, k - 1))
                return fail_row(error, table, k, "the rows' labels are out of order");
        drop_first_column(table);
    }
    return true;
}

bool parse_table_vectors(Text *text, Table *table, int32_t n, Entries *entries)
{
    return check_count(text->error, table->sizes.line, to_count(table->sizes.values[0])) &&
           read_table(text, INT64_MAX, table) &&
           ((table->rows == 1 && n == 2) || check_commas(table, text->error)) &&
           drop_head(table, n, text->error) && drop_labels(table, n, text->error) &&
           add_cells(text, table, WANT_VECTORS, entries);
}
