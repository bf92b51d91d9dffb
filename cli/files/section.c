#include "section.h"

#include <inttypes.h>
#include <string.h>

#include "fields.h"

void remove_blanks(char *text)
{
    char *kept = text;
    for (; *text; text++)
        if (!is_blank(*text))
            *kept++ = *text;
    *kept = '\0';
}

/* Of characters that are not blank. */
static int64_t longest_run(const char *line)
{
    int64_t longest = 0;
    for (int64_t run = 0; *line; line++) {
        run = is_blank(*line) ? 0 : run + 1;
        longest = run > longest ? run : longest;
    }
    return longest;
}

static bool start_line(Section *section)
{
    section->cursor = text_line(section->text);
    if (!section->cursor)
        return fail_line(section->text, "the file ends with %" PRId64 " %s missing", section->left,
                         section->name);
    const int64_t length = (int64_t)strlen(section->cursor);
    Format ahead = section->format;
    int64_t count = 1;
    while (count < section->left && count <= length && advance_format(&ahead) &&
           !ahead.field.starts_line)
        count++;
    section->left_in_line = count;
    const int64_t width = section->format.field.width;
    section->separated = width == 0 || (count_fields(section->cursor) == count &&
                                        longest_run(section->cursor) <= width);
    return true;
}

static char *cut_columns(Section *section)
{
    const Field *field = &section->format.field;
    for (int64_t k = 0; k < field->gap && *section->cursor; k++)
        if (!is_blank(*section->cursor++)) {
            record_fault(section->text->error, section->text->line,
                         "the %s reach into a column that their format skips", section->name);
            return NULL;
        }
    const size_t width = strnlen(section->cursor, (size_t)field->width);
    memcpy(section->field, section->cursor, width);
    section->field[width] = '\0';
    section->cursor += width;
    remove_blanks(section->field);
    return section->field;
}

char *next_field(Section *section)
{
    Text *text = section->text;
    if (!advance_format(&section->format))
        record_fault(text->error, text->line, "cannot follow the format %s",
                     section->format.letters);
    if (has_failed(text->error) || (section->format.field.starts_line && !start_line(section)))
        return NULL;
    section->left--;
    char *field = section->separated ? cut_field(&section->cursor) : cut_columns(section);
    if (--section->left_in_line == 0 && !at_line_end(section->cursor))
        record_fault(text->error, text->line, "the line holds more %s than the header declares",
                     section->name);
    return has_failed(text->error) ? NULL : field;
}

/* The value is the one that Fortran wrote: a scale factor multiplies what F writes, and leaves
 * alone what G writes without an exponent. Fortran writes no other field without a point or an
 * exponent, and in reading one it would move the point, as other languages would not. */
bool next_value(Section *section, double *value)
{
    char *digits = next_field(section), *cursor = digits;
    if (!digits || !take_value(section->text, &cursor, value))
        return false;
    const Field *field = &section->format.field;
    const bool scaled =
        field->scale != 0 && !strchr("gi", field->letter) && !strpbrk(digits + 1, "eEdD+-");
    if (*value != 0 &&
        ((field->decimals > 0 && !strchr(digits, '.')) || (scaled && field->letter != 'f')))
        return fail_line(section->text,
                         "%.40s is ambiguous in its format; give it a point and an exponent",
                         digits);
    if (!scaled)
        return true;
    char unscaled[WIDEST_FIELD + 32];
    snprintf(unscaled, sizeof unscaled, "%.*se%" PRId64, WIDEST_FIELD, digits, -field->scale);
    cursor = unscaled;
    return take_value(section->text, &cursor, value);
}
