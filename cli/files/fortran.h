/* Fortran's formats, such as (16I5) or (1P,3(1X,D24.16)), and the fields that they lay out. */
#pragma once

#include "text.h"

enum { WIDEST_FIELD = 128, DEEPEST_GROUP = 4 };

typedef struct {
    char letter; /* i, f, e, d or g */
    bool starts_line;
    int64_t gap;   /* blanks before it */
    int64_t width; /* 0 if it is as wide as its number */
    int64_t decimals, scale;
} Field;

/* A format, and how far it has been followed. A copy goes on by itself. */
typedef struct {
    char letters[96]; /* in lower case, without blanks */
    int at, restart;  /* a new line restarts at the last outer group */
    int depth;
    struct {
        int start;
        int64_t left;
    } groups[DEEPEST_GROUP];
    int64_t repeats_left, column;
    Field field; /* the latest */
} Format;

/* Takes the format at *cursor, in a line without blanks. */
bool take_format(Text *text, char **cursor, Format *format);

/* Moves on to the next field. False if the format cannot be followed. */
bool advance_format(Format *format);
