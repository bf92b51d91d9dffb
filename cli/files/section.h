/* A run of numbers in one Fortran format. It starts on a new line. */
#pragma once

#include "fortran.h"

typedef struct {
    Text *text;
    Format format;
    const char *name; /* of the numbers */
    int64_t left, left_in_line;
    char *cursor;
    bool separated; /* blanks separate this line's fields, whose widths may then be wrong */
    char field[WIDEST_FIELD + 1];
} Section;

/* Without its blanks; NULL on failure. */
char *next_field(Section *section);

bool next_value(Section *section, double *value);

void remove_blanks(char *text);
