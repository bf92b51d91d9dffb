/* The cells of a table's line: between semicolons, commas or blanks, and perhaps in quotes. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    char *cursor;
    char separator;   /* ';', ',' or ' ' */
    int64_t position; /* of the latest cell, from 0, counting the empty ones */
    bool quoted;      /* the latest cell */
} Cells;

/* Cuts off the line's comment, and any separators at its end. */
Cells split_cells(char *line);

/* The next cell that is not empty, without its quotes and outer blanks. NULL at the end. */
char *next_cell(Cells *cells);
