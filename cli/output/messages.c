#include "output/messages.h"

#include <limits.h>
#include <stdarg.h>
#include <string.h>

const char *program_name = "sds";

void print_error(const char *format, ...)
{
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fflush(stdout);
    fprintf(stderr, "%s: ", program_name);
    print_plainly(stderr, message);
    fputc('\n', stderr);
}

Status check_library(SDSStatus status)
{
    if (status == SDS_OK)
        return STATUS_OK;
    return complain(status == SDS_ERROR_ARGUMENT ? STATUS_INPUT : STATUS_OTHER, "%s",
                    sds_error_message());
}

Status check_file(bool done, const FileError *error)
{
    if (done)
        return STATUS_OK;
    return complain(error->machine_fault ? STATUS_OTHER : STATUS_INPUT, "%s", error->message);
}

wint_t take_character(const char **text)
{
    wchar_t character = 0;
    const int length = (int)mbrtowc(&character, *text, strnlen(*text, MB_LEN_MAX), &(mbstate_t){0});
    const bool valid = length > 0 && character <= 0x10FFFF;
    *text += valid ? length : 1;
    return valid ? (wint_t)character : WEOF;
}

bool is_printable(wint_t character)
{
    return character != WEOF && character >= ' ' && (character < 0x7F || character >= 0xA0);
}

void print_plainly(FILE *file, const char *text)
{
    while (*text) {
        const wint_t character = take_character(&text);
        fprintf(file, "%lc", is_printable(character) ? character : '?');
    }
}
