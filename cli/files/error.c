#include "error.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

void record_fault(FileError *error, int64_t line, const char *format, ...)
{
    if (has_failed(error))
        return;
    char cause[400], place[32] = "";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (line > 0)
        snprintf(place, sizeof place, "line %" PRId64 ": ", line);
    snprintf(error->message, sizeof error->message, "%.512s: %s%s", error->name, place, cause);
}

void record_system_fault(FileError *error, int error_number)
{
    if (has_failed(error))
        return;
    error->machine_fault = error_number == ENOMEM || error_number == ENOSPC ||
                           error_number == EDQUOT || error_number == EFBIG || error_number == EIO;
    record_fault(error, 0, "%s", strerror(error_number));
}
