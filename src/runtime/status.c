#include "runtime/status.h"

static _Thread_local char message[MESSAGE_BYTES];

const char *sds_error_message(void)
{
    return message;
}

const char *sds_status_name(SDSStatus status)
{
    static const char *const names[] = {
        [SDS_OK] = "SDS_OK",
        [SDS_ERROR_ARGUMENT] = "SDS_ERROR_ARGUMENT",
        [SDS_ERROR_STATE] = "SDS_ERROR_STATE",
        [SDS_ERROR_MEMORY] = "SDS_ERROR_MEMORY",
        [SDS_ERROR_TOO_LARGE] = "SDS_ERROR_TOO_LARGE",
        [SDS_ERROR_NOT_SUPPORTED] = "SDS_ERROR_NOT_SUPPORTED",
        [SDS_ERROR_DEVICE] = "SDS_ERROR_DEVICE",
        [SDS_ERROR_FAILED_FACTOR] = "SDS_ERROR_FAILED_FACTOR",
        [SDS_ERROR_INACCURATE] = "SDS_ERROR_INACCURATE",
        [SDS_ERROR_INTERRUPTED] = "SDS_ERROR_INTERRUPTED",
        [SDS_ERROR_INTERNAL] = "SDS_ERROR_INTERNAL",
        [SDS_ERROR_SINGULAR] = "SDS_ERROR_SINGULAR",
    };
    return (size_t)status < sizeof names / sizeof *names ? names[status] : "an unknown status";
}
