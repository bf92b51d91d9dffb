#include "fields.h"

#include <errno.h>
#include <math.h>
#include <string.h>

#include "number.h"

static bool ends_field(char c)
{
    return c == '\0' || is_blank(c);
}

static char *field_end(char *cursor)
{
    while (!ends_field(*cursor))
        cursor++;
    return cursor;
}

char *cut_field(char **cursor)
{
    char *field = skip_blanks(*cursor), *end = field_end(field);
    *cursor = end + (*end != '\0');
    *end = '\0';
    return field;
}

int64_t count_fields(char *cursor)
{
    int64_t count = 0;
    for (; !at_line_end(cursor); count++)
        cursor = field_end(skip_blanks(cursor));
    return count;
}

static bool fail_number(Text *text, char *cursor, const char *what)
{
    if (at_line_end(cursor))
        return fail_line(text, "the %s is missing", what);
    const char *field = cut_field(&cursor);
    double ignored = 0;
    const char *rest = field + scan_real(field, &ignored);
    if (field[0] == '#')
        return fail_line(text, "%.*s is a spreadsheet's error, not a number",
                         (int)strcspn(field, ",;"), field);
    if (strcasestr(field, "nan") || strstr(field, "#IND"))
        return fail_line(text, "the %s is NaN", what);
    if (strcasestr(field, "inf"))
        return fail_line(text, "the %s is infinite", what);
    if (rest[0] == ',' && rest[1] >= '0' && rest[1] <= '9')
        return fail_line(
            text, "a decimal comma in %.40s? Numbers take a point, and blanks between them", field);
    if (field[0] == '*')
        return fail_line(text,
                         "%.40s is not a number; Fortran prints stars when a value does "
                         "not fit its field",
                         field);
    return fail_line(text, "the %s \"%.40s\" is not a number", what, field);
}

static bool take_real(Text *text, char **cursor, const char *what, double *value)
{
    char *field = skip_blanks(*cursor);
    const size_t length = scan_real(field, value);
    if (length == 0 || !ends_field(field[length]))
        return fail_number(text, field, what);
    if (isnan(*value))
        return fail_system(text->error, ENOMEM);
    if (isinf(*value))
        return fail_line(text, "the %s %.40s does not fit a double", what, cut_field(cursor));
    *cursor = field + length;
    return true;
}

bool take_value(Text *text, char **cursor, double *value)
{
    return take_real(text, cursor, "value", value);
}

bool take_count(char **cursor, int64_t *count)
{
    char *field = skip_blanks(*cursor);
    const size_t length = scan_count(field, count);
    if (length == 0 || !ends_field(field[length]))
        return false;
    *cursor = field + length;
    return true;
}

bool to_index(FileError *error, int64_t line, const char *what, double number, int base,
              int32_t limit, int32_t *index)
{
    if (number < 0)
        return fail_at(error, line, "negative index: %s %.17g", what, number);
    if (!is_count(number))
        return fail_at(error, line, "the %s index %.15g is not a whole number", what, number);
    if (number < base)
        return fail_at(error, line, "%s index 0; indices start at 1", what);
    if (number - base >= limit && limit == LARGEST_ORDER)
        return fail_at(error, line, "%s %.17g is too large; the limit is %d", what, number, limit);
    if (number - base >= limit)
        return fail_at(error, line, "%s %.17g in a matrix of %d %ss%s", what, number, limit, what,
                       base == 0 ? ", where other indices count from 0" : "");
    *index = (int32_t)number - base;
    return true;
}

bool take_index(Text *text, char **cursor, const char *what, int32_t limit, int32_t *index)
{
    char *rest = *cursor;
    int64_t number = 0;
    if (!take_count(&rest, &number) || number < 1 || number > limit) {
        double real = 0; /* MATLAB writes indices so */
        return take_real(text, cursor, what, &real) &&
               to_index(text->error, text->line, what, real, 1, limit, index);
    }
    *index = (int32_t)number - 1;
    *cursor = rest;
    return true;
}

bool at_line_end(char *cursor)
{
    const char *next = skip_blanks(cursor);
    return *next == '\0' || is_comment(next);
}

bool take_line_end(Text *text, char *cursor)
{
    return at_line_end(cursor) ||
           fail_line(text, "one field too many: \"%.40s\"", cut_field(&cursor));
}
