/* Printing JSON. A key is NULL inside an array. */
#pragma once

#include "output/messages.h"

typedef struct {
    FILE *file;
    bool needs_comma;
} Json;

/* Around one object, on one line. */
Json json_start(FILE *file);
void json_finish(const Json *json);

/* `bracket` is one of { [ ] }. */
void json_open(Json *json, const char *key, char bracket);
void json_close(Json *json, char bracket);

void json_integer(Json *json, const char *key, int64_t value);
void json_boolean(Json *json, const char *key, bool value);

/* null unless finite. */
void json_number(Json *json, const char *key, double value);

/* Bytes that are not UTF-8 become U+FFFD. */
void json_text(Json *json, const char *key, const char *text);
