/* Tuning files: a line with the format's version, then NAME = VALUE lines, as in
 *
 *     sds-tuning 1
 *     backend = cpu
 *     cpu_tile = 96   # a comment
 *
 * No name may come twice. */
#include <errno.h>
#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/memory.h"
#include "runtime/spelling.h"
#include "tuning/tuning.h"

#define MAGIC "sds-tuning"

enum { FORMAT_VERSION = 1, LARGEST_FILE = 1 << 16, LARGEST_TEXT = LARGEST_FILE / 2 * 3 };

/* The names are the fields' and, after them, "backend". */
enum { BACKEND_NAME = TUNING_FIELD_COUNT, NAME_COUNT };

static const char *const backends[] = {
    [SDS_BACKEND_AUTO] = "auto", [SDS_BACKEND_CPU] = "cpu", [SDS_BACKEND_CUDA] = "cuda"};

typedef struct {
    SDSTuning tuning;
    SDSBackend backend;
    int32_t line_of[NAME_COUNT]; /* 0 until the name has come */
} Content;

static const char *name_at(int32_t index)
{
    return index == BACKEND_NAME ? "backend" : sds_tuning_field(index)->name;
}

/* Takes one word, in lower case, and the blanks or = after it. */
static char *take_word(char **cursor)
{
    char *word = *cursor, *end = word + strcspn(word, " \t=");
    *cursor = end + strspn(end, " \t=");
    *end = '\0';
    for (char *letter = word; letter < end; letter++)
        if (*letter >= 'A' && *letter <= 'Z')
            *letter = (char)(*letter - 'A' + 'a');
    return word;
}

static SDSStatus parse_value(const char *name, char *rest, int64_t *value)
{
    const char *word = take_word(&rest);
    if (strcmp(word, "auto") == 0 && !*rest) {
        *value = SDS_AUTOMATIC;
        return SDS_OK;
    }
    char *end = NULL;
    errno = 0;
    *value = strtoll(word, &end, 10);
    if (end == word || *end || *rest)
        return sds_fail(SDS_ERROR_ARGUMENT,
                        "%s needs one whole number, or auto, not \"%.32s%s%.32s\"", name, word,
                        *rest ? " " : "", rest);
    if (errno == ERANGE)
        return sds_fail(SDS_ERROR_ARGUMENT, "%s is %.32s, which has too many digits", name, word);
    return SDS_OK;
}

static SDSStatus parse_backend(char *rest, SDSBackend *backend)
{
    const char *word = take_word(&rest);
    for (SDSBackend each = SDS_BACKEND_AUTO; each <= SDS_BACKEND_CUDA && !*rest; each++)
        if (strcmp(word, backends[each]) == 0) {
            *backend = each;
            return SDS_OK;
        }
    return sds_fail(SDS_ERROR_ARGUMENT, "backend needs one word: auto, cpu or cuda");
}

static SDSStatus parse_version(char *line)
{
    int64_t version = 0;
    if (strcmp(take_word(&line), MAGIC) != 0 || parse_value(MAGIC, line, &version) != SDS_OK)
        return sds_fail(SDS_ERROR_ARGUMENT, "a tuning file starts with \"" MAGIC " %d\"",
                        FORMAT_VERSION);
    if (version != FORMAT_VERSION)
        return sds_fail(SDS_ERROR_ARGUMENT,
                        "the format's version is %lld; this library reads version %d",
                        (long long)version, FORMAT_VERSION);
    return SDS_OK;
}

static SDSStatus parse_setting(char *line, int32_t number, Content *content)
{
    const char *name = take_word(&line);
    int32_t index = 0;
    while (index < NAME_COUNT && strcmp(name, name_at(index)) != 0)
        index++;
    if (index == NAME_COUNT)
        return sds_fail(SDS_ERROR_ARGUMENT, "unknown name \"%.64s\"; the nearest is %s", name,
                        nearest_name(name, name_at, NAME_COUNT));
    if (content->line_of[index] != 0)
        return sds_fail(SDS_ERROR_ARGUMENT, "%s was already given on line %d", name,
                        content->line_of[index]);
    content->line_of[index] = number;
    if (index == BACKEND_NAME)
        return parse_backend(line, &content->backend);
    int64_t value = 0;
    SDS_TRY(parse_value(name, line, &value));
    return sds_tuning_set(&content->tuning, sds_tuning_field(index), value);
}

/* Takes one line, without its comment and its leading blanks. */
static char *take_line(char **cursor)
{
    char *line = *cursor + strspn(*cursor, " \t"), *end = line + strcspn(line, "\r\n");
    *cursor = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
    *end = '\0';
    line[strcspn(line, "#")] = '\0';
    return line;
}

static SDSStatus parse(char *text, Content *content)
{
    bool versioned = false;
    text += strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    for (int32_t number = 1; *text; number++) {
        char *line = take_line(&text);
        if (!*line)
            continue;
        const SDSStatus status =
            versioned ? parse_setting(line, number, content) : parse_version(line);
        if (status != SDS_OK)
            return sds_fail(status, "line %d: %s", number, sds_error_message());
        versioned = true;
    }
    return versioned ? SDS_OK : sds_fail(SDS_ERROR_ARGUMENT, "the file is empty");
}

static SDSStatus fail_encoding(void)
{
    return sds_fail(SDS_ERROR_ARGUMENT, "not text in UTF-8, or in UTF-16 with a byte order mark");
}

/* Into UTF-8. Only such a file makes the C library load its converter; no locale takes part. */
static SDSStatus decode_utf16(char *bytes, size_t size, char *text, size_t *length)
{
    iconv_t decoder = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)decoder == -1)
        return sds_fail(errno == ENOMEM ? SDS_ERROR_MEMORY : SDS_ERROR_NOT_SUPPORTED,
                        "cannot convert UTF-16: %s", strerror(errno));
    size_t room = LARGEST_TEXT;
    iconv(decoder, &bytes, &size, &text, &room);
    iconv_close(decoder);
    *length = LARGEST_TEXT - room;
    return size == 0 ? SDS_OK : fail_encoding();
}

/* `bytes` has room for LARGEST_FILE + 1 characters, and `text` for LARGEST_TEXT + 1. */
static SDSStatus read_text(const char *path, char *bytes, char *text)
{
    FILE *file = fopen(path, "rbe");
    size_t size = file ? fread(bytes, 1, LARGEST_FILE + 1, file) : 0;
    const int fault = !file || ferror(file) ? errno : 0;
    if (file)
        fclose(file);
    if (fault)
        return sds_fail(SDS_ERROR_ARGUMENT, "%s", strerror(fault));
    if (size > LARGEST_FILE)
        return sds_fail(SDS_ERROR_ARGUMENT, "too large for a tuning file");
    if (size >= 2 && (memcmp(bytes, "\xFF\xFE", 2) == 0 || memcmp(bytes, "\xFE\xFF", 2) == 0))
        SDS_TRY(decode_utf16(bytes, size, text, &size));
    else
        memcpy(text, bytes, size);
    text[size] = '\0';
    return strlen(text) == size ? SDS_OK : fail_encoding();
}

SDSStatus sds_load_tuning(const char *path, SDSTuning *tuning, SDSBackend *backend)
{
    if (!path || !tuning)
        return sds_fail(SDS_ERROR_ARGUMENT, "%s is NULL", path ? "tuning" : "path");
    Content loaded = {.backend = SDS_BACKEND_AUTO};
    SDS_TRY(sds_tuning_import(NULL, &loaded.tuning));
    Pool pool = {0};
    char *bytes = POOL_ARRAY(&pool, char, LARGEST_FILE + 1);
    char *text = POOL_ARRAY(&pool, char, LARGEST_TEXT + 1);
    SDSStatus status = text ? read_text(path, bytes, text) : pool.status;
    if (status == SDS_OK)
        status = parse(text, &loaded);
    sds_pool_free(&pool);
    if (status != SDS_OK)
        return sds_fail(status, "%.200s: %s", path, sds_error_message());
    SDS_TRY(sds_tuning_export(&loaded.tuning, tuning));
    if (backend)
        *backend = loaded.backend;
    return SDS_OK;
}

SDSStatus sds_format_tuning(const SDSTuning *tuning, SDSBackend backend, char *text, size_t size)
{
    if (!text)
        return sds_fail(SDS_ERROR_ARGUMENT, "text is NULL");
    if ((unsigned)backend > SDS_BACKEND_CUDA)
        return sds_fail(SDS_ERROR_ARGUMENT, "backend is %d, which is no SDSBackend", (int)backend);
    SDSTuning whole;
    SDS_TRY(sds_tuning_import(tuning, &whole));
    size_t length =
        (size_t)(backend == SDS_BACKEND_AUTO ? snprintf(text, size, MAGIC " %d\n", FORMAT_VERSION)
                                             : snprintf(text, size, MAGIC " %d\nbackend = %s\n",
                                                        FORMAT_VERSION, backends[backend]));
    for (int32_t i = 0; i < TUNING_FIELD_COUNT; i++) {
        const SDSTuningField *field = sds_tuning_field(i);
        const int32_t value = sds_tuning_get(&whole, field);
        const size_t used = length < size ? length : size;
        if (value != SDS_AUTOMATIC)
            length += (size_t)snprintf(text + used, size - used, "%s = %d\n", field->name, value);
    }
    if (length >= size)
        return sds_fail(SDS_ERROR_ARGUMENT, "the tuning's text needs %zu bytes, not %zu",
                        length + 1, size);
    return SDS_OK;
}
