#include "output/json.h"

#include <inttypes.h>
#include <math.h>

static FILE *start_value(Json *json, const char *key)
{
    if (json->needs_comma)
        fputs(", ", json->file);
    if (key)
        fprintf(json->file, "\"%s\": ", key);
    json->needs_comma = true;
    return json->file;
}

void json_open(Json *json, const char *key, char bracket)
{
    fputc(bracket, start_value(json, key));
    json->needs_comma = false;
}

void json_close(Json *json, char bracket)
{
    fputc(bracket, json->file);
    json->needs_comma = true;
}

Json json_start(FILE *file)
{
    fputc('{', file);
    return (Json){.file = file};
}

void json_finish(const Json *json)
{
    fputs("}\n", json->file);
}

void json_integer(Json *json, const char *key, int64_t value)
{
    fprintf(start_value(json, key), "%" PRId64, value);
}

void json_boolean(Json *json, const char *key, bool value)
{
    fputs(value ? "true" : "false", start_value(json, key));
}

void json_number(Json *json, const char *key, double value)
{
    FILE *file = start_value(json, key);
    if (!isfinite(value))
        fputs("null", file);
    else if (value == floor(value) && fabs(value) < 1e18)
        fprintf(file, "%.0f", value);
    else
        fprintf(file, "%.6g", value);
}

void json_text(Json *json, const char *key, const char *text)
{
    FILE *file = start_value(json, key);
    fputc('"', file);
    while (*text) {
        const char *start = text;
        const wint_t character = take_character(&text);
        if (character == WEOF)
            fputs("\\ufffd", file);
        else if (character == '"' || character == '\\')
            fprintf(file, "\\%c", *start);
        else if (character < ' ' || character == 0x7F || character == '<')
            fprintf(file, "\\u%04x", character);
        else
            fwrite(start, 1, (size_t)(text - start), file);
    }
    fputc('"', file);
}
