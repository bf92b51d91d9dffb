/* The MPI library has a copy of this file, which reaches the one buffer by its public name. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "runtime/status.h"

void sds_set_message(const char *format, ...)
{
    char text[MESSAGE_BYTES] = "";
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    memcpy((char *)sds_error_message(), text, sizeof text);
}
