/* Recording why a file could not be used. The first cause is kept, and each call returns false. */
#pragma once

#include "files.h"

static inline bool has_failed(const FileError *error)
{
    return error->message[0] != '\0';
}

/* `line` is 0 for a fault of the whole file. */
void record_fault(FileError *error, int64_t line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void record_system_fault(FileError *error, int error_number);

#define fail_at(error, line, ...) (record_fault(error, line, __VA_ARGS__), false)
#define fail_file(error, ...) fail_at(error, 0, __VA_ARGS__)
#define fail_system(error, error_number) (record_system_fault(error, error_number), false)
