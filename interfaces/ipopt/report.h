/* Ipopt's interface has no place for a message, so the plug-in writes to standard error. */
#pragma once

#include <sds/sds.h>
#include <stdbool.h>

/* Writes one line that starts with the plug-in's name. */
__attribute__((format(printf, 1, 2))) void report(const char *format, ...);

/* Whether a call of the library succeeded. If not, reports its message. */
bool succeeded(SDSStatus status);
