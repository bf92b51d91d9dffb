/* What a table means as a matrix: triplets, perhaps after a line of sizes, or every entry. */
#include <inttypes.h>
#include <math.h>

#include "fields.h"
#include "formats.h"
#include "table_entries.h"

/* Of the indices in a table of triplets. */
typedef struct {
    double least, most;
} Range;

static Range index_range(const Table *table, int64_t first_row, int value_column)
{
    Range range = {INFINITY, 0};
    for (int64_t k = first_row; k < table->rows; k++)
        for (int column = 0; column < 3; column++)
            if (column != value_column) {
                const double index = table_row(table, k)[column];
                range.least = index < range.least ? index : range.least;
                range.most = index > range.most ? index : range.most;
            }
    return range;
}

static bool has_whole_columns(const Table *table, int64_t columns)
{
    for (int64_t k = 0; k < table->rows * columns; k++)
        if (!is_count(table_row(table, k / columns)[k % columns]))
            return false;
    return true;
}

static bool looks_symmetric(const Table *table)
{
    double largest = 0, gap = 0;
    for (int64_t i = 0; i < table->rows && table->rows == table->width; i++)
        for (int64_t j = 0; j <= i; j++) {
            largest = fmax(largest, fabs(table_row(table, i)[j]));
            gap = fmax(gap, fabs(table_row(table, i)[j] - table_row(table, j)[i]));
        }
    /* Indices differ by 1 or more, whatever the size of the values beside them. */
    return table->rows == table->width && gap <= 1e-10 * largest &&
           (gap == 0 || !has_whole_columns(table, 2));
}

/* "n n count" would also pass for the last diagonal entry. It gives the sizes if the count is
 * right, and that entry comes again or would be out of order. */
static bool find_size_line(Table *table, FileError *error)
{
    const double *first = table_row(table, 0), order = first[0], count = first[2];
    if (table->rows < 2 || first[1] != order || !is_count(order) || !is_count(count) ||
        count == 0 || order < *table_row(table, table->rows - 1))
        return true;
    const Range range = index_range(table, 1, 2);
    if (order < range.most + (range.least == 0))
        return true;
    bool misplaced = range.least == 0;
    for (int64_t k = 1; k < table->rows; k++)
        misplaced |= table_row(table, k)[0] == order && table_row(table, k)[1] == order;
    const double *second = table_row(table, 1), *last = table_row(table, table->rows - 1);
    const bool rising = second[0] + second[1] < last[0] + last[1];
    const double found = (double)(table->rows - 1);
    if (count == found && (misplaced || rising)) {
        table->sizes = (Sizes){3, line_of_row(table, 0), {order, order, count}};
        drop_first_row(table);
        return true;
    }
    const bool cut_short = rising && count > found && !table->later_is_bare && table->first_is_bare;
    return !(misplaced || count == found || cut_short) ||
           fail_row(error, table, 0,
                    "this looks like the sizes, with %.0f entries, and %.0f follow; if it is an "
                    "entry, move it down, or else start with a Matrix Market banner",
                    count, found);
}

/* The sizes are "n", "n n", "n count" or "n n count". */
static int64_t declared_count(const Sizes *sizes)
{
    const double *values = sizes->values;
    const bool has_count = sizes->count == 3 || (sizes->count == 2 && values[1] != values[0]);
    return has_count ? to_count(values[sizes->count - 1]) : -1;
}

static bool take_sizes(const Table *table, Want want, FileError *error, Entries *entries)
{
    const Sizes *sizes = &table->sizes;
    const int64_t count = declared_count(sizes);
    if (count >= 0 && count != table->rows)
        return fail_at(error, sizes->line,
                       "%" PRId64 " entries are declared, and %" PRId64 " follow", count,
                       table->rows);
    return declare_sizes(error, sizes->line, want, to_count(sizes->values[0]),
                         to_count(sizes->values[sizes->count == 3]), entries);
}

bool table_to_triplets(Text *text, Table *table, Want want, Entries *entries)
{
    const unsigned indices = index_columns(table);
    const int value_column = indices == 6 ? 0 : indices == 5 ? 1 : 2;
    if (table->sizes.count == 0 && value_column == 2 && !find_size_line(table, text->error))
        return false;
    const Range range = index_range(table, 0, value_column);
    const int base = range.least != 0;
    entries->storage = STORED_UNSTATED;
    entries->rows = entries->columns = (int32_t)fmin(range.most + 1 - base, LARGEST_ORDER);
    return (table->sizes.count == 0 || take_sizes(table, want, text->error, entries)) &&
           add_triplets(text, table, value_column, base, entries);
}

/* Drops a data frame's row labels, and its column numbers. */
static bool drop_labels(Table *table, FileError *error)
{
    const bool one_too_wide =
        table->width == 4 || (table->width > 4 && table->width == table->rows + 1);
    if (table->labelled ||
        (one_too_wide && !looks_symmetric(table) &&
         ((table->rows > 1 && counts_from(table, 0)) ||
          (table->names.count > 0 && (counts_from(table, 1) || index_columns(table) == 7))))) {
        drop_first_column(table);
        return true;
    }
    if (!table->numbered || table->rows == 1 || table->names.count > 0 || table->sizes.count > 0)
        return true;
    if (table->width != 3 ? table->rows == table->width + 1 : !table->later_is_bare)
        drop_first_row(table);
    else if (table->width == 3)
        return fail_row(error, table, 0,
                        "0, 1, 2 may be an entry or the columns' names; put a header such as "
                        "row,col,value first");
    return true;
}

static bool table_to_matrix(Text *text, Table *table, Want want, Entries *entries)
{
    if (!drop_labels(table, text->error))
        return false;
    const bool symmetric = looks_symmetric(table);
    if (table->width == 3) {
        if (!symmetric || declared_count(&table->sizes) >= 0 ||
            __builtin_popcount(index_columns(table)) == 2)
            return table_to_triplets(text, table, want, entries);
        if (has_whole_columns(table, 2))
            return fail_row(text->error, table, 0,
                            "this may be a dense matrix or three triplets; start with a Matrix "
                            "Market banner, or a header such as row,col,value");
    }
    if (table->width == 5 && !symmetric && has_whole_columns(table, 4))
        return fail_row(text->error, table, 0,
                        "this looks like an Abaqus matrix (node, dof, node, dof, value); write it "
                        "with FORMAT=COORDINATE");
    if (table->rows != table->width)
        return fail_row(text->error, table, 0,
                        "no Matrix Market banner, and %s fields than row, column, value; as a "
                        "dense matrix, %" PRId64 " by %" PRId64 " is not square",
                        table->width > 3 ? "more" : "fewer", table->rows, table->width);
    if (table->sizes.count > 0 && table->sizes.values[0] != (double)table->rows)
        return fail_at(text->error, table->sizes.line,
                       "the order %.0f is declared, and %" PRId64 " rows follow",
                       table->sizes.values[0], table->rows);
    return add_cells(text, table, want, entries);
}

bool parse_table_matrix(Text *text, Table *table, Want want, Entries *entries)
{
    return check_count(text->error, table->sizes.line, declared_count(&table->sizes)) &&
           read_table(text, INT64_MAX, table) && table_to_matrix(text, table, want, entries);
}
