/* A report, for people or as JSON. */
#pragma once

#include "output/results.h"

void print_report(const Report *report, bool json);

/* The file's name, or "standard input". */
const char *matrix_name(const Report *report);

/* A row of a report: its label alone, or with text that is wrapped to fit a terminal. */
void print_label(const char *label);
void print_row(const char *label, const char *text);
