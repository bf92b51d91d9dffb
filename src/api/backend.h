/* All that the API needs of a back end. */
#pragma once

#include "fused/factor.h"
#include "solve/scans.h"

/* A kind of fused factor. A pass is NULL if it has no use for it. */
typedef struct {
    const PassMethods *passes[PASS_COUNT];
    FactorMethods methods;
} FusedKind;

typedef struct {
    const char *name;
    bool is_device; /* whether its memory is apart from the host's */
    const Space *space;
    const FusedKind *(*fused)(const Executor *on, const FrontTree *tree, bool may_interleave);
    const MatrixOperations *(*operations)(const Executor *on);
    const ScanOperations *(*scans)(const Executor *on);

    /* As in runtime/device.h. */
    SDSStatus (*enter)(const Device *device, CallerState *caller);
    void (*leave)(CallerState caller);
    bool (*is_capturing)(void *stream);
    bool (*can_reach)(const void *pointer, SDSMemory from);
} Backend;

/* Describes the current device too, or names the CPU. SDS_BACKEND_AUTO falls back on the CPU only
 * where there is no device that can run the kernels; a device that fails is an error. */
SDSStatus sds_backend_choose(SDSBackend wanted, const Backend **backend, Device *device);

/* The device, for the layers that take NULL to mean the CPU. */
static inline const Device *device_or_null(const Backend *backend, const Device *device)
{
    return backend->is_device ? device : NULL;
}
