#include "fortran.h"

#include <ctype.h>
#include <string.h>

#include "number.h"

/* Between two fields; a format that needs more has none, or repeats blanks without end. */
enum { MOST_STEPS = 1000 };

static bool accept(Format *format, const char *letters)
{
    const bool found = strncmp(format->letters + format->at, letters, strlen(letters)) == 0;
    format->at += found ? (int)strlen(letters) : 0;
    return found;
}

static int64_t take_number(Format *format, int64_t otherwise)
{
    int64_t number = 0;
    const size_t length = scan_count(format->letters + format->at, &number);
    format->at += (int)length;
    return length == 0 ? otherwise : number < INT32_MAX ? number : INT32_MAX;
}

/* Such as I5, F8.2, ES25.16E3 or G0. */
static bool take_descriptor(Format *format, int64_t repeat)
{
    Field *field = &format->field;
    field->letter = format->letters[format->at];
    if (!(accept(format, "es") || accept(format, "en") || accept(format, "e") ||
          accept(format, "d") || accept(format, "f") || accept(format, "g") || accept(format, "i")))
        return false;
    field->width = take_number(format, -1);
    field->decimals = accept(format, ".") ? take_number(format, 0) : 0;
    if (field->letter == 'i')
        field->decimals = 0;
    else if (accept(format, "e"))
        take_number(format, 0);
    format->repeats_left = repeat;
    return field->width >= 0 && field->width <= WIDEST_FIELD;
}

static void end_line(Format *format)
{
    format->field.starts_line = true;
    format->field.gap = format->column = 0;
}

static void end_group(Format *format)
{
    if (format->depth == 0) {
        format->at = format->restart;
        end_line(format);
    } else if (--format->groups[format->depth - 1].left > 0) {
        format->at = format->groups[format->depth - 1].start;
    } else {
        format->depth--;
    }
}

/* Follows one item of the format. */
static bool step(Format *format)
{
    Field *field = &format->field;
    const int start = format->at;
    const int64_t sign = accept(format, "-") ? -1 : 1;
    const int64_t count = accept(format, "*") ? INT32_MAX : take_number(format, 1);
    if (accept(format, "p")) {
        field->scale = sign * count;
    } else if (accept(format, "(")) {
        if (format->depth == DEEPEST_GROUP)
            return false;
        format->restart = format->depth == 0 ? start : format->restart;
        format->groups[format->depth].start = format->at;
        format->groups[format->depth++].left = count;
    } else if (accept(format, ")")) {
        end_group(format);
    } else if (accept(format, "/")) {
        end_line(format);
    } else if (accept(format, "x")) {
        field->gap += count;
    } else if (accept(format, "tr")) {
        field->gap += take_number(format, 1);
    } else if (accept(format, "t")) {
        field->gap = take_number(format, 0) - 1 - format->column;
    } else if (!(accept(format, ",") || accept(format, ":") || accept(format, "bn") ||
                 accept(format, "sp") || accept(format, "ss") || accept(format, "s"))) {
        return take_descriptor(format, count);
    }
    return field->gap >= 0;
}

bool advance_format(Format *format)
{
    format->field.starts_line = format->field.letter == '\0';
    format->field.gap = 0;
    for (int steps = 0; format->repeats_left == 0; steps++)
        if (steps == MOST_STEPS || !step(format))
            return false;
    format->repeats_left--;
    format->column += format->field.gap + format->field.width;
    return true;
}

bool take_format(Text *text, char **cursor, Format *format)
{
    *format = (Format){.at = 1, .restart = 1};
    size_t length = 0;
    int depth = 0;
    do {
        const char c = (*cursor)[length];
        depth += (c == '(') - (c == ')');
        format->letters[length++] = (char)tolower((unsigned char)c);
    } while (depth > 0 && format->letters[length - 1] && length < sizeof format->letters - 1);
    Format trial = *format;
    if (**cursor != '(' || depth != 0 || !advance_format(&trial))
        return fail_line(text, "expected a Fortran format such as (16I5), not \"%.40s\"", *cursor);
    *cursor += length;
    return true;
}
