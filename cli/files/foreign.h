/* Naming the files that people hand over by mistake. */
#pragma once

#include <stddef.h>

/* Why a file that starts so cannot be read, or NULL if it is of no known kind. */
const char *foreign_cause(const char *start, size_t size);
