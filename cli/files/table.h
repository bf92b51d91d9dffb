/* Rows of numbers, as spreadsheets, data frames and print statements save them. A table does not
 * say what it stands for, so this also keeps the clues in its header and its spelling. */
#pragma once

#include "text.h"

/* The line of column names. */
typedef struct {
    int64_t count, first, last; /* of names; the positions of the outer ones */
    unsigned indices;           /* bit k: name k is one such as "row" */
} Names;

/* Shorter lines of whole numbers before the rows. */
typedef struct {
    int64_t count, line;
    double values[3];
} Sizes;

/* Start with zeros, and free `cells`. */
typedef struct {
    int64_t rows, width;
    Names names;
    Sizes sizes;
    bool labelled;      /* the header, or words, show that the first column names the rows */
    bool numbered;      /* the first row is 0, 1, 2...: data, or a data frame's default names */
    bool first_is_bare; /* the first row ends with a number that has no point or exponent */
    bool later_is_bare; /* some later row does */
    bool real_labels;   /* some row starts with a number that has one */

    int64_t comma_line;   /* the first line such as 1,5 */
    bool commas_separate; /* some line shows that such commas are no decimal marks */
    char decimal_mark;    /* between semicolons */
    int64_t layout;       /* the sum of the positions of a row's cells */

    double *cells; /* each row is followed by its line number; a word is NaN */
    int64_t start, stride, capacity;
} Table;

/* Takes a row, or a title or a header before the first row. */
bool add_table_line(Text *text, char *line, Table *table);

/* Takes lines until the table has `rows` rows, or the file ends. */
bool read_table(Text *text, int64_t rows, Table *table);

/* Fails if the table may be one column with decimal commas. */
bool check_commas(const Table *table, FileError *error);

/* Whether the first column counts up from `first`. */
bool counts_from(const Table *table, double first);

/* Names.indices, if each column has a name. */
unsigned index_columns(const Table *table);

/* After either, no more rows can be added. */
void drop_first_row(Table *table);
void drop_first_column(Table *table);

static inline const double *table_row(const Table *table, int64_t row)
{
    return table->cells + table->start + row * table->stride;
}

static inline int64_t line_of_row(const Table *table, int64_t row)
{
    return (int64_t)table_row(table, row)[table->width];
}

#define fail_row(error, table, row, ...) fail_at(error, line_of_row(table, row), __VA_ARGS__)
