#include "report.h"

#include <stdarg.h>
#include <stdio.h>

void report(const char *format, ...)
{
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fprintf(stderr, "sds_ipopt: %s\n", line);
}

bool succeeded(SDSStatus status)
{
    if (status != SDS_OK)
        report("%s", sds_error_message());
    return status == SDS_OK;
}
