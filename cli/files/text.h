/* An input as lines, whatever its line ends, in UTF-8 or in UTF-16 with a byte order mark. */
#pragma once

#include <iconv.h>

#include "bytes.h"

typedef struct {
    FileError *error;
    int64_t line; /* the number of the latest line, from 1 */
    char line_end;
    bool is_counted; /* a lost line would show, so a lone #WORD! can pass for a comment */
    Bytes bytes;
    iconv_t from_utf16; /* NULL for any other text */
    char raw[BLOCK_BYTES];
    size_t raw_size;    /* read, but not yet decoded */
    char *buffer, *end; /* of UTF-8, with a NUL at its end */
    char *unread;       /* in the buffer; until a line is taken, the start of the text */
} Text;

/* Call text_close even if this fails; it tells whether all went well. *text must not move. */
bool text_open(Text *text, const char *path, Want wanted, FileError *error);
bool text_close(Text *text);

/* The next line, which lasts until the next call. NULL at the end, or after a failure. */
char *text_line(Text *text);

/* The same, without its leading blanks, and passing over blank lines and comments. */
char *text_data_line(Text *text);

#define fail_line(text, ...) fail_at((text)->error, (text)->line, __VA_ARGS__)

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

/* Whether the text starts with what a spreadsheet saves for a failed formula, such as #N/A. */
bool is_cell_error(const char *start);

static inline bool is_comment(const char *start)
{
    return *start == '%' || (*start == '#' && !is_cell_error(start));
}

static inline char *skip_blanks(char *cursor)
{
    while (is_blank(*cursor))
        cursor++;
    return cursor;
}
