/* The log, and failures with their causes. */
#pragma once

#include <sds/sds.h>

#include "abi.h"

/* cuDSS's levels. Bit k - 1 of the mask lets level k through. */
enum { LOG_ERROR = 1, LOG_INFO = 4 };

/* Each exported function begins with this, so that the log can name it. */
#define ENTER() log_enter(__func__)
void log_enter(const char *function);

__attribute__((format(printf, 2, 3))) void log_line(int level, const char *format, ...);

#define FAIL(status, ...) (log_line(LOG_ERROR, __VA_ARGS__), CUDSS_STATUS_##status)

#define TRY(call)                                                                                  \
    do {                                                                                           \
        const cudssStatus_t tried = (call);                                                        \
        if (tried != CUDSS_STATUS_SUCCESS)                                                         \
            return tried;                                                                          \
    } while (0)

#define REQUIRE(pointer)                                                                           \
    TRY((pointer) ? CUDSS_STATUS_SUCCESS : FAIL(INVALID_VALUE, #pointer " is NULL"))

/* Each logs the cause of a failure. */
cudssStatus_t from_sds(SDSStatus status);
cudssStatus_t from_cuda(cudaError_t error);
