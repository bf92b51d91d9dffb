/* A report, for people or as JSON. */
#pragma once

#include "output/results.h"

enum { TEXT_COLUMN = 19, LINE_COLUMNS = 80 };

void print_report(const Report *report, bool json);

/* The file's name, or "standard input". */
const char *matrix_name(const Report *report);

/* A label, and then text as printf formats it, with or without the line's end. */
#define print_row(label, ...) (printf("  %-*s", TEXT_COLUMN - 2, label), printf(__VA_ARGS__))

/* The same for text that is wrapped to fit a terminal. */
void print_paragraph(const char *label, const char *text);
