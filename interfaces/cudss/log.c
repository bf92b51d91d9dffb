#include "log.h"

#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_BYTES = 512, LEVELS = 5 };

/* As in cuDSS, the process has one log. */
static struct {
    pthread_mutex_t lock;
    int mask;
    bool is_disabled;
    FILE *file, *opened; /* the second if the layer opened it */
    void (*callback)(int level, const char *function, const char *message);
} logger = {PTHREAD_MUTEX_INITIALIZER, .mask = 1};

static _Thread_local const char *current_function;

static int mask_of(long level)
{
    return (1 << (level < 0 ? 0 : level > LEVELS ? LEVELS : level)) - 1;
}

__attribute__((constructor)) static void read_environment(void)
{
    const char *level = getenv("CUDSS_LOG_LEVEL"), *mask = getenv("CUDSS_LOG_MASK"),
               *path = getenv("CUDSS_LOG_FILE");
    logger.mask = mask    ? (int)strtol(mask, NULL, 10)
                  : level ? mask_of(strtol(level, NULL, 10))
                          : logger.mask;
    logger.opened = path ? fopen(path, "ae") : NULL;
    logger.file = logger.opened ? logger.opened : stderr;
}

void log_enter(const char *function)
{
    current_function = function;
}

void log_line(int level, const char *format, ...)
{
    char line[LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);

    pthread_mutex_lock(&logger.lock);
    const bool is_wanted = !logger.is_disabled && (logger.mask >> (level - 1) & 1);
    void (*callback)(int, const char *, const char *) = logger.callback;
    if (is_wanted && logger.file && !callback) {
        fprintf(logger.file, "sds_cudss: %s: %s\n", current_function, line);
        fflush(logger.file);
    }
    pthread_mutex_unlock(&logger.lock);
    if (is_wanted && callback)
        callback(level, current_function, line);
}

cudssStatus_t from_sds(SDSStatus status)
{
    if (status == SDS_OK)
        return CUDSS_STATUS_SUCCESS;
    log_line(LOG_ERROR, "%s", sds_error_message());
    switch (status) {
    case SDS_ERROR_ARGUMENT:
    case SDS_ERROR_STATE:
        return CUDSS_STATUS_INVALID_VALUE;
    case SDS_ERROR_MEMORY:
        return CUDSS_STATUS_ALLOC_FAILED;
    case SDS_ERROR_TOO_LARGE:
    case SDS_ERROR_NOT_SUPPORTED:
        return CUDSS_STATUS_NOT_SUPPORTED;
    case SDS_ERROR_INTERNAL:
        return CUDSS_STATUS_INTERNAL_ERROR;
    default:
        return CUDSS_STATUS_EXECUTION_FAILED;
    }
}

cudssStatus_t from_cuda(cudaError_t error)
{
    if (error == cudaSuccess)
        return CUDSS_STATUS_SUCCESS;
    (void)cudaGetLastError();
    return FAIL(EXECUTION_FAILED, "CUDA failed: %s", cudaGetErrorString(error));
}

#if ABI >= 8
#define CHANGE(field, value)                                                                       \
    (pthread_mutex_lock(&logger.lock), logger.field = (value), pthread_mutex_unlock(&logger.lock), \
     CUDSS_STATUS_SUCCESS)

static cudssStatus_t write_to(FILE *file, FILE *opened)
{
    pthread_mutex_lock(&logger.lock);
    if (logger.opened)
        fclose(logger.opened);
    logger.file = file;
    logger.opened = opened;
    pthread_mutex_unlock(&logger.lock);
    return CUDSS_STATUS_SUCCESS;
}

cudssStatus_t cudssLoggerSetFile(FILE *file)
{
    return write_to(file, NULL);
}

cudssStatus_t cudssLoggerOpenFile(const char *path)
{
    ENTER();
    REQUIRE(path);
    FILE *file = fopen(path, "we");
    return file ? write_to(file, file)
                : FAIL(INVALID_VALUE, "cannot open %s: %s", path, strerror(errno));
}

cudssStatus_t cudssLoggerSetCallback(cudssLoggerCallback_t callback)
{
    return CHANGE(callback, callback);
}

cudssStatus_t cudssLoggerSetLevel(int level)
{
    return CHANGE(mask, mask_of(level));
}

cudssStatus_t cudssLoggerSetMask(int mask)
{
    return CHANGE(mask, mask);
}

cudssStatus_t cudssLoggerForceDisable(void)
{
    return CHANGE(is_disabled, true);
}
#endif
