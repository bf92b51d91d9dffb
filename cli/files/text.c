#include "text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_LINE = 1 << 28 };

static void read_raw(Text *text)
{
    text->raw_size +=
        bytes_read(&text->bytes, text->raw + text->raw_size, sizeof text->raw - text->raw_size);
}

/* Makes the next block, which is empty at the end. Half a character waits for its other half. */
static bool decode_block(Text *text)
{
    read_raw(text);
    char *from = text->raw, *to = text->unread = text->block;
    size_t room = sizeof text->block - 1;
    if (!text->from_utf16) {
        to = mempcpy(to, from, text->raw_size);
        text->raw_size = 0;
    } else if (iconv(text->from_utf16, &from, &text->raw_size, &to, &room) == (size_t)-1 &&
               errno == EILSEQ) {
        return fail_file(text->error, "the file starts as UTF-16, but holds something else");
    }
    memmove(text->raw, from, text->raw_size);
    *to = '\0';
    if (strchr(text->block, '\0') < to)
        return fail_file(text->error, "the file holds binary data, not text");
    return !has_failed(text->error);
}

static ssize_t read_stream(void *cookie, char *buffer, size_t size)
{
    Text *text = cookie;
    if (text->line_bytes > LONGEST_LINE)
        record_fault(text->error, text->line + 1, "the line is too long");
    if (has_failed(text->error) || (!*text->unread && !decode_block(text)))
        return -1;
    size = strnlen(text->unread, size);
    memcpy(buffer, text->unread, size);
    text->unread += size;
    text->line_bytes += size;
    return (ssize_t)size;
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
    if (!bytes_open(&text->bytes, path, wanted, error) || !open_decoder(text) ||
        !decode_block(text))
        return false;
    if (strncmp(text->unread, "\xEF\xBB\xBF", 3) == 0)
        text->unread += 3;
    text->line_end = !strchr(text->unread, '\n') && strchr(text->unread, '\r') ? '\r' : '\n';
    text->stream = fopencookie(text, "r", (cookie_io_functions_t){.read = read_stream});
    return text->stream || fail_system(error, ENOMEM);
}

bool text_close(Text *text)
{
    if (text->stream)
        fclose(text->stream);
    if (text->from_utf16)
        iconv_close(text->from_utf16);
    bytes_close(&text->bytes);
    free(text->latest);
    return !has_failed(text->error);
}

char *text_line(Text *text)
{
    text->line_bytes = 0;
    const ssize_t length = getdelim(&text->latest, &text->capacity, text->line_end, text->stream);
    if (length < 0 && !feof(text->stream))
        record_system_fault(text->error, ENOMEM); /* unless read_stream has named the cause */
    if (length < 0 || has_failed(text->error))
        return NULL;
    if (text->latest[length - 1] == text->line_end)
        text->latest[length - 1] = '\0';
    text->line++;
    return text->latest;
}

char *text_data_line(Text *text)
{
    for (char *line = text_line(text); line; line = text_line(text)) {
        line = skip_blanks(line);
        if (*line && !is_comment(*line))
            return line;
    }
    return NULL;
}
