/* Printing JSON. A key is NULL at the top and inside an array. */
#pragma once

#include "output/messages.h"

typedef struct {
    FILE *file;
    bool needs_comma;
} Json;

/* `bracket` is one of { [ ] }. */
void json_open(Json *json, const char *key, char bracket);
void json_close(Json *json, char bracket);

/* Starts a new line before the next value. Without it, all is on one. */
void json_break(Json *json);

void json_integer(Json *json, const char *key, int64_t value);
void json_boolean(Json *json, const char *key, bool value);

/* null unless finite. */
void json_number(Json *json, const char *key, double value);

/* A count that is not negative, over 1000, exactly. */
void json_thousandths(Json *json, const char *key, int64_t count);

/* Bytes that are not UTF-8 become U+FFFD. */
void json_text(Json *json, const char *key, const char *text);
