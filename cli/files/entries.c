#include "entries.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "fields.h"

static bool grow(Text *text, Entries *entries)
{
    if (entries->capacity == INT32_MAX)
        return fail_line(text, "too many entries; the limit is %d", INT32_MAX);
    const int64_t doubled = 2 * (int64_t)entries->capacity + 1024;
    const int32_t capacity = doubled < INT32_MAX ? (int32_t)doubled : INT32_MAX;
    Entry *items = reallocarray(entries->items, (size_t)capacity, sizeof *items);
    if (!items)
        return fail_system(text->error, ENOMEM);
    entries->items = items;
    entries->capacity = capacity;
    return true;
}

bool add_entry(Text *text, Entries *entries, Entry entry)
{
    if (entries->count == entries->capacity && !grow(text, entries))
        return false;
    entries->items[entries->count++] = entry;
    return true;
}

bool declare_sizes(Text *text, Want want, int64_t rows, int64_t columns, Entries *entries)
{
    if (rows > LARGEST_ORDER || columns > LARGEST_ORDER)
        return fail_line(text, "the declared order is too large; the limit is %d", LARGEST_ORDER);
    if (rows != columns && (want != WANT_VECTORS || entries->storage == STORED_SYMMETRIC))
        return fail_line(text, "%" PRId64 " by %" PRId64 " is not square", rows, columns);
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
