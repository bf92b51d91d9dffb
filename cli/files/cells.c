#include "cells.h"

#include <string.h>

#include "text.h"

static bool is_gap(char c)
{
    return is_blank(c) || c == ',' || c == ';';
}

Cells split_cells(char *line)
{
    char *end = line, separator = ' ', pending = ' ';
    bool quoted = false;
    for (char *next = line; *next; next++) {
        if (*next >= '-' && *next <= '9') { /* Most characters are these. */
            separator = pending;
            end = next + 1;
            continue;
        }
        quoted ^= *next == '"';
        if (!quoted && is_gap(*next)) {
            if (!is_blank(*next) && pending != ';')
                pending = *next;
        } else if (!quoted && is_comment(next) && (next == line || is_gap(next[-1]))) {
            break;
        } else {
            separator = pending;
            end = next + 1;
        }
    }
    *end = '\0';
    return (Cells){.cursor = line, .separator = separator, .position = -1};
}

static bool ends_cell(char c, char separator)
{
    return separator == ' ' ? is_blank(c) : c == separator;
}

char *next_cell(Cells *cells)
{
    while (*cells->cursor) {
        char *cell = skip_blanks(cells->cursor), *end = cell;
        for (bool quoted = false; *end && (quoted || !ends_cell(*end, cells->separator)); end++)
            quoted ^= *end == '"';
        cells->cursor = end + (*end != '\0');
        cells->position++;
        cells->quoted = *cell == '"';
        while (end > cell && (is_blank(end[-1]) || end[-1] == '"'))
            end--;
        *end = '\0';
        while (is_blank(*cell) || *cell == '"')
            cell++;
        if (*cell)
            return cell;
    }
    return NULL;
}
