#include "table.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cells.h"
#include "fields.h"
#include "number.h"
#include "pattern.h"

static const char index_name[] =
    "@(@(i|j|id|idx|index|node|dof|row|col|column)?(s|ind*|idx|[ _.]*)|unnamed*)";
static const char missing_value[] =
    "?([+-])@(nan?([(qs]*)|inf?(inity)|na|n/a|null|none|missing|[#*]*)";

/* One line. Its numbers wait behind the table's last row. */
typedef struct {
    Names names; /* what it would give as a header */
    int64_t layout, words;
    char separator;
    char *fault; /* the first cell that is neither a number nor a label */
    bool worded; /* it starts with a word */
    bool uncounted, real_first, real_last, quoted_first, quoted_last;
} Row;

static double *next_row(const Table *table)
{
    return table->cells + table->rows * table->stride;
}

static bool reserve(Text *text, Table *table, int64_t count)
{
    if (table->rows * table->stride + count <= table->capacity)
        return true;
    table->capacity = 2 * table->capacity + 1024;
    double *cells = reallocarray(table->cells, (size_t)table->capacity, sizeof *cells);
    if (!cells)
        return fail_system(text->error, ENOMEM);
    table->cells = cells;
    return true;
}

/* Looks for a line that one number with a decimal comma could not give. */
static void note_commas(const Text *text, const char *line, Table *table)
{
    if (table->commas_separate)
        return;
    double ignored = 0;
    const char *rest = line + scan_real(line, &ignored);
    if (rest > line && rest[0] == ',' && rest[1] >= '0' && rest[1] <= '9') {
        table->comma_line = table->comma_line ? table->comma_line : text->line;
        rest += 1 + scan_real(rest + 1, &ignored);
        table->commas_separate = *rest != '\0' || strchr(line, '.');
    } else {
        table->commas_separate =
            (rest > line && *rest) || (table->rows == 0 && line[strspn(line, "\"")] == ',');
    }
}

bool check_commas(const Table *table, FileError *error)
{
    return !table->comma_line || table->commas_separate ||
           fail_at(error, table->comma_line,
                   "a decimal comma, or two columns? Numbers take a point, and columns a header");
}

/* Where the decimal mark is a comma, spreadsheets put semicolons between cells. */
static bool settle_decimal_mark(Text *text, char *cell, Table *table)
{
    char *mark = cell + strspn(cell, "+-0123456789");
    if ((*mark != ',' && *mark != '.') || mark[1] < '0' || mark[1] > '9')
        return true;
    if (table->decimal_mark && table->decimal_mark != *mark)
        return fail_line(text, "the table has both points and decimal commas: %.40s", cell);
    table->decimal_mark = *mark;
    *mark = '.';
    return true;
}

/* NaN for anything but a finite number. */
static double take_cell(char *cell, Row *row)
{
    const int64_t column = row->names.count;
    int64_t count = 0;
    const size_t digits = scan_count(cell, &count);
    double value = (double)count;
    const size_t length = !cell[digits] && count < INT64_MAX ? digits : scan_real(cell, &value);
    row->real_last = cell[digits] && (strchr(cell, '.') || strpbrk(cell, "eEdD"));
    if (!cell[length] && isfinite(value))
        return value;
    const bool is_word = !matches(cell, missing_value) && (column > 0 || length == 0);
    row->words += is_word;
    if (column < 8 && matches(cell, index_name))
        row->names.indices |= 1U << column;
    if (column == 0 && is_word)
        row->worded = true;
    else if (!row->fault)
        row->fault = cell;
    return NAN;
}

static bool take_row(Text *text, Cells cells, Table *table, Row *row)
{
    *row = (Row){.separator = cells.separator};
    for (char *cell = next_cell(&cells); cell; cell = next_cell(&cells), row->names.count++) {
        const int64_t column = row->names.count;
        if (!reserve(text, table, column + 2) ||
            (cells.separator == ';' && !settle_decimal_mark(text, cell, table)))
            return false;
        double *values = next_row(table);
        values[column] = take_cell(cell, row);
        if (column == 0) {
            row->names.first = cells.position;
            row->real_first = row->real_last;
            row->quoted_first = cells.quoted;
        }
        const double first = row->worded ? -1 : values[0];
        row->uncounted |=
            !isnan(values[column]) && (row->real_last || values[column] != first + (double)column);
        row->quoted_last = cells.quoted;
        row->names.last = cells.position;
        row->layout += cells.position;
    }
    return true;
}

/* Mostly words, or a data frame's "index,0,1". */
static bool is_header(const Row *row)
{
    return row->worded && (2 * row->words > row->names.count ||
                           (row->names.indices == 1 && !row->uncounted && !row->fault));
}

static bool fail_cell(Text *text, const Row *row)
{
    char *rest = row->fault;
    double ignored = 0;
    if (take_value(text, &rest, &ignored))
        record_fault(text->error, text->line, "\"%.40s\" is not one number%s", row->fault,
                     row->separator == ',' ? "; is there a decimal comma?" : "");
    return false;
}

/* What came before a row of another width may have been sizes, or numbers as column names. */
static bool set_aside_rows(const Row *row, Table *table)
{
    const double *first = table_row(table, 0);
    const bool has_corner = table->layout > table->width * (table->width - 1) / 2;
    if (table->rows == 1 && row->names.count == table->width + 1 && row->names.first == 0 &&
        (table->numbered || has_corner)) {
        table->names = (Names){.count = table->width, .first = 1, .last = row->names.last};
        return true;
    }
    if (table->sizes.count > 0 || table->rows * table->width > 3)
        return false;
    table->sizes.line = line_of_row(table, 0);
    for (int64_t k = 0; k < table->rows * table->width; k++) {
        const double size = first[k + k / table->width];
        if (!is_count(size))
            return false;
        table->sizes.values[table->sizes.count++] = size;
    }
    return true;
}

static bool fit_row(Text *text, const Row *row, Table *table)
{
    const double *values = next_row(table);
    if (row->names.count == table->width) {
        if (row->worded != (isnan(*table_row(table, 0)) != 0))
            return fail_at(text->error, row->worded ? text->line : line_of_row(table, 0),
                           "the row starts with a word, and others with a number");
        return row->layout == table->layout || fail_line(text, "a cell is empty");
    }
    if (!check_commas(table, text->error))
        return false;
    if (!set_aside_rows(row, table))
        return fail_line(text, "%s: the line has %" PRId64 ", and line %" PRId64 " has %" PRId64,
                         row->names.count < table->width ? "a value is missing"
                         : row->separator == ','         ? "too many numbers, or a decimal comma"
                                                         : "too many numbers",
                         row->names.count, line_of_row(table, 0), table->width);
    memmove(table->cells, values, (size_t)row->names.count * sizeof *values);
    table->rows = 0;
    return true;
}

/* A data frame leaves its row labels without a name. R also quotes them. */
static void start_rows(const Row *row, Table *table)
{
    const Names *names = &table->names;
    table->width = row->names.count;
    table->stride = table->width + 1;
    table->layout = row->layout;
    table->numbered = !row->uncounted && table->cells[0] == 0;
    table->first_is_bare = !row->real_last;
    table->later_is_bare = table->real_labels = false;
    table->labelled =
        row->worded || (names->count > 0 && names->count == table->width - 1 &&
                        ((names->first > row->names.first && names->last == row->names.last) ||
                         (row->quoted_first && !row->quoted_last)));
}

bool add_table_line(Text *text, char *line, Table *table)
{
    /* A spreadsheet that did not split a matrix's lines saves each as one cell. */
    char *quote = *line == '"' && text->bytes.wanted != WANT_VECTORS ? strchr(line + 1, '"') : NULL;
    if (quote && at_line_end(quote + 1))
        *line = *quote = ' ';
    const Cells cells = split_cells(line);
    note_commas(text, line, table);
    Row row;
    if (!take_row(text, cells, table, &row))
        return false;
    if (row.names.count == 0)
        return true;
    if (table->rows == 0 && is_header(&row)) {
        if (row.names.indices || !table->names.indices || row.names.count != table->names.count)
            table->names = row.names; /* and not the units below the names */
        table->commas_separate = row.separator == ',' && row.names.last == 1;
        return true;
    }
    if (row.fault)
        return fail_cell(text, &row);
    if (table->rows > 0 && !fit_row(text, &row, table))
        return false;
    if (table->rows == INT32_MAX - 1 || row.names.count >= INT32_MAX)
        return fail_line(text, "too many entries; the limit is %d", INT32_MAX - 1);
    if (table->rows == 0)
        start_rows(&row, table);
    table->later_is_bare |= table->rows > 0 && !row.real_last;
    table->real_labels |= row.real_first;
    next_row(table)[table->width] = (double)text->line;
    table->rows++;
    return true;
}

bool read_table(Text *text, int64_t rows, Table *table)
{
    while (table->rows < rows) {
        char *line = text_data_line(text);
        if (!line || !add_table_line(text, line, table))
            break;
    }
    return !has_failed(text->error);
}

bool counts_from(const Table *table, double first)
{
    for (int64_t row = 0; row < table->rows; row++)
        if (*table_row(table, row) != first + (double)row)
            return false;
    return true;
}

unsigned index_columns(const Table *table)
{
    return table->names.count == table->width ? table->names.indices : 0;
}

void drop_first_row(Table *table)
{
    table->start += table->stride;
    table->rows--;
}

void drop_first_column(Table *table)
{
    if (table->names.count == table->width) {
        table->names.count--;
        table->names.indices >>= 1;
    }
    table->start++;
    table->width--;
    table->labelled = false;
}
