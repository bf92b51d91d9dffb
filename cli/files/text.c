#include "text.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "foreign.h"

enum { LONGEST_LINE = 1 << 28 };

static void read_raw(Text *text)
{
    text->raw_size +=
        bytes_read(&text->bytes, text->raw + text->raw_size, sizeof text->raw - text->raw_size);
}

/* Drops the lines that were taken, and leaves `room` bytes after the rest. */
static bool make_room(Text *text, size_t room)
{
    const size_t kept = (size_t)(text->end - text->unread);
    if (kept > LONGEST_LINE)
        return fail_at(text->error, text->line + 1, "the line is too long");
    if (text->unread != text->buffer)
        memmove(text->buffer, text->unread, kept);
    char *buffer = realloc(text->buffer, kept + room + 1);
    if (!buffer)
        return fail_system(text->error, ENOMEM);
    text->buffer = text->unread = buffer;
    text->end = buffer + kept;
    return true;
}

/* False at the end, or after a failure. Half a character waits for its other half. */
static bool add_block(Text *text)
{
    size_t room = 2 * sizeof text->raw;
    if (!make_room(text, room))
        return false;
    if (text->from_utf16)
        read_raw(text);
    char *from = text->raw, *block = text->end;
    if (!text->from_utf16) { /* Only the first block goes through `raw`. */
        text->end = mempcpy(block, from, text->raw_size);
        text->end += bytes_read(&text->bytes, text->end, sizeof text->raw);
        text->raw_size = 0;
    } else if (iconv(text->from_utf16, &from, &text->raw_size, &text->end, &room) == (size_t)-1 &&
               errno == EILSEQ) {
        return fail_file(text->error, "the file starts as UTF-16, but holds something else");
    }
    memmove(text->raw, from, text->raw_size);
    *text->end = '\0';
    if (strchr(block, '\0') < text->end) {
        const char *cause = text->line == 0
                                ? foreign_cause(text->buffer, (size_t)(text->end - text->buffer))
                                : NULL;
        return fail_file(text->error, "%s", cause ? cause : "the file holds binary data, not text");
    }
    return text->end > block && !has_failed(text->error);
}

static bool open_decoder(Text *text)
{
    read_raw(text);
    if (memcmp(text->raw, "\xFF\xFE", 2) != 0 && memcmp(text->raw, "\xFE\xFF", 2) != 0)
        return true;
    iconv_t decoder = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)decoder == -1)
        return fail_file(text->error, "cannot convert UTF-16: %s", strerror(errno));
    text->from_utf16 = decoder;
    return true;
}

bool text_open(Text *text, const char *path, Want wanted, FileError *error)
{
    *error = (FileError){.name = strcmp(path, "-") == 0 ? "standard input" : path};
    *text = (Text){.error = error};
    if (!bytes_open(&text->bytes, path, wanted, error) || !open_decoder(text))
        return false;
    add_block(text);
    if (has_failed(error))
        return false;
    if (strncmp(text->unread, "\xEF\xBB\xBF", 3) == 0)
        text->unread += 3;
    text->line_end = !strchr(text->unread, '\n') && strchr(text->unread, '\r') ? '\r' : '\n';
    return true;
}

bool text_close(Text *text)
{
    if (text->from_utf16)
        iconv_close(text->from_utf16);
    bytes_close(&text->bytes);
    free(text->buffer);
    return !has_failed(text->error);
}

char *text_line(Text *text)
{
    size_t length = 0;
    while (!has_failed(text->error)) {
        length = (size_t)(strchrnul(text->unread + length, text->line_end) - text->unread);
        if (text->unread[length] || !add_block(text))
            break;
    }
    if (has_failed(text->error) || text->unread == text->end)
        return NULL;
    char *line = text->unread;
    text->unread += length + (line[length] != '\0');
    line[length] = '\0';
    text->line++;
    char *first = skip_blanks(line);
    if (*first == '#' && text->is_counted && !*skip_blanks(first + strcspn(first, " \t,;")))
        *first = '%';
    return line;
}

/* Each language has its own: #DIV/0!, #WERT!, #NOM?. Only those for "not available" lack a mark. */
bool is_cell_error(const char *start)
{
    static const char *const unmarked[] = {"#N/A", "#NV", "#N/D", "#N/B", "#GETTING_DATA"};
    const size_t length = strcspn(start, " \t\r,;\"");
    for (size_t k = 0; k < sizeof unmarked / sizeof *unmarked; k++)
        if (length == strlen(unmarked[k]) && memcmp(start, unmarked[k], length) == 0)
            return true;
    const size_t letters = strspn(start + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0\u00A1\u00BF");
    const char after = start[length + strspn(start + length, " \t\r")];
    return letters >= 3 && length == letters + 2 && strchr("!?", start[length - 1]) &&
           !isalpha((unsigned char)after);
}

char *text_data_line(Text *text)
{
    for (char *line = text_line(text); line; line = text_line(text)) {
        line = skip_blanks(line);
        if (*line && !is_comment(line))
            return line;
    }
    return NULL;
}
