/* Exit statuses, and the messages that go with them. */
#pragma once

#include <sds/sds.h>
#include <stdlib.h>
#include <wchar.h>

#include "files/files.h"

typedef enum {
    STATUS_OK = 0,
    STATUS_NUMERICAL = 1, /* a failed pivot, or an answer that cannot be trusted */
    STATUS_INPUT = 2,     /* bad input or usage */
    STATUS_OTHER = 3
} Status;

/* As messages and the help give it. */
extern const char *program_name;

/* Prints one line on standard error. */
void print_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Each of these says what went wrong, if anything did, and gives the status for it. */
#define complain(status, ...) (print_error(__VA_ARGS__), (status))
#define out_of_memory() complain(STATUS_OTHER, "out of memory")
Status check_library(SDSStatus status);
Status check_file(bool done, const FileError *error);

/* Points `array` at `count` zeroed elements, and at one more so that `count` may be 0. */
#define ALLOCATE(array, count)                                                                     \
    (((array) = calloc((size_t)(count) + 1, sizeof(__typeof__(*(array))))) ? STATUS_OK             \
                                                                           : out_of_memory())

/* Returns a failed call's status. Use it only where the function has nothing to release. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        const Status tried_status = (call);                                                        \
        if (tried_status != STATUS_OK)                                                             \
            return tried_status;                                                                   \
    } while (0)

/* Takes one character of UTF-8, by the locale that main sets. A stray byte gives WEOF. */
wint_t take_character(const char **text);

/* Whether it is well formed, and no control character. */
bool is_printable(wint_t character);

/* Prints text from a file or its name, with '?' for what could steer a terminal. */
void print_plainly(FILE *file, const char *text);
