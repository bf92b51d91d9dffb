/* A table's numbers as entries, once its meaning and its sizes are known. */
#pragma once

#include "entries.h"
#include "table.h"

/* Each row is an entry, with indices from `base`. Its value is in the given one of the three
 * columns. */
bool add_triplets(Text *text, const Table *table, int value_column, int base, Entries *entries);

/* Each cell is an entry. */
bool add_cells(Text *text, const Table *table, Want want, Entries *entries);
