/* The CUDA runtime, as the rest of the library sees it. In a build without CUDA, and on a machine
 * without a driver, sds_device_find says so and nothing else may be called. */
#pragma once

#include "runtime/memory.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { OLDEST_CAPABILITY = 75 };

/* The rows of blocks that a launch can have. */
enum { MOST_MEMBERS = 65535 };

typedef struct {
    int32_t ordinal;
    int32_t multiprocessors;
    int32_t threads_per_multiprocessor;
    int32_t compute_capability; /* 90 for 9.0 */
    char name[256];
} Device;

/* The calling thread's settings in the CUDA runtime. */
typedef struct {
    int32_t device, capture_mode;
} CallerState;

/* The current device's memory. */
extern const Space sds_device_space;

/* Describes this thread's current device. SDS_ERROR_NOT_SUPPORTED, with the cause, if there is none
 * or if it cannot run this build's kernels. */
SDSStatus sds_device_find(Device *device);

/* Until sds_device_leave(*caller), `device` is current, and this thread may wait and allocate while
 * graphs are captured on other streams. So ask sds_device_is_capturing about the one in use. */
SDSStatus sds_device_enter(const Device *device, CallerState *caller);
void sds_device_leave(CallerState caller);

bool sds_device_is_capturing(void *stream);

/* Whether `pointer` is memory that the host, or a kernel, can use. */
bool sds_device_can_reach(const void *pointer, SDSMemory from);

/* Each member's share of the blocks that the device holds at once, if it can use `most`. */
static inline int32_t blocks_for_each(int64_t members, int32_t resident, int32_t most)
{
    const int32_t share = (int32_t)(resident / members);
    return share > most ? most : share < 1 ? 1 : share;
}

/* Turns a cudaError_t into a status, with a message that names `action`. */
SDSStatus sds_device_check(int error, const char *action);

#ifdef __cplusplus
}
#endif
