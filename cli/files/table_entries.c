#include "table_entries.h"

#include "fields.h"

bool add_triplets(Text *text, const Table *table, int value_column, int base, Entries *entries)
{
    for (int64_t k = 0; k < table->rows; k++) {
        const double *row = table_row(table, k);
        const int64_t line = line_of_row(table, k);
        Entry entry = {.value = row[value_column]};
        if (!to_index(text->error, line, "row", row[value_column == 0], base, entries->rows,
                      &entry.row) ||
            !to_index(text->error, line, "column", row[value_column == 2 ? 1 : 2], base,
                      entries->columns, &entry.column) ||
            !add_entry(text, entries, entry))
            return false;
    }
    return true;
}

bool add_cells(Text *text, const Table *table, Want want, Entries *entries)
{
    entries->storage = STORED_WHOLE;
    entries->rows = (int32_t)table->rows;
    entries->columns = (int32_t)table->width;
    for (int32_t j = 0; j < entries->columns; j++)
        for (int32_t i = 0; i < entries->rows; i++)
            if (!add_dense_entry(text, want, entries, (Entry){i, j, table_row(table, i)[j]}))
                return false;
    return true;
}
