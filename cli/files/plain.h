/* Files with no header: "row column value" triplets, and a vector as bare numbers. */
#pragma once

#include "entries.h"

/* `line` is the first line of data. */
bool parse_triplets(Text *text, char *line, Entries *entries);
bool parse_bare_vector(Text *text, char *line, Entries *entries);
