/* Rutherford-Boeing and Harwell-Boeing: four or five lines of header, then the column pointers,
 * the row indices and the values, each in a Fortran format that the header gives. */
#pragma once

#include "entries.h"

/* Both come before any line is taken. */
bool is_boeing(const Text *text);
bool parse_boeing(Text *text, Want want, Entries *entries);
