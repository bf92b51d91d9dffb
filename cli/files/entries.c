#include "entries.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "fields.h"

bool add_entry(Text *text, Entries *entries, Entry entry)
{
    if (entries->count == INT32_MAX)
        return fail_line(text, "too many entries; the limit is %d", INT32_MAX);
    if (entries->count == entries->capacity) {
        entries->capacity = 2 * entries->capacity + 1024;
        Entry *items = reallocarray(entries->items, (size_t)entries->capacity, sizeof *items);
        if (!items)
            return fail_system(text->error, ENOMEM);
        entries->items = items;
    }
    entries->items[entries->count++] = entry;
    return true;
}

bool add_dense_entry(Text *text, Want want, Entries *entries, Entry entry)
{
    return (entry.value == 0 && want != WANT_VECTORS) || add_entry(text, entries, entry);
}

bool check_count(FileError *error, int64_t line, int64_t count)
{
    return count < INT32_MAX ||
           fail_at(error, line, "too many entries are declared; the limit is %d", INT32_MAX - 1);
}

bool declare_sizes(FileError *error, int64_t line, Want want, int64_t rows, int64_t columns,
                   Entries *entries)
{
    if (rows > LARGEST_ORDER || columns > LARGEST_ORDER)
        return fail_at(error, line, "the declared order is too large; the limit is %d",
                       LARGEST_ORDER);
    if (rows != columns && (want != WANT_VECTORS || entries->storage == STORED_SYMMETRIC))
        return fail_at(error, line, "%" PRId64 " by %" PRId64 " is not square", rows, columns);
    entries->rows = (int32_t)rows;
    entries->columns = (int32_t)columns;
    return true;
}

bool declare_kind(Text *text, Want want, char field, char symmetry, Entries *entries)
{
    if (field == 'c')
        return fail_line(text, "complex values are not supported");
    if (field == 'p' && want != WANT_PATTERN)
        return fail_line(text, "a pattern file has no values");
    if (symmetry == 'z')
        return fail_line(text, "the matrix is skew-symmetric, not symmetric");
    entries->storage = symmetry == 's' || symmetry == 'h' ? STORED_SYMMETRIC : STORED_WHOLE;
    return true;
}
