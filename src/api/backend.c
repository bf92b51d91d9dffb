/* What depends on how the library was built. */
#include "api/backend.h"

#include <stdio.h>

#include "fused/cpu/entries.h"
#include "fused/cpu/launch.h"
#include "fused/cuda/launch.h"
#include "interleaved/launch.h"
#include "inverse/inverse.h"
#include "runtime/cpu/variants.h"
#include "solve/cpu/launch.h"
#include "solve/cpu/packed.h"
#include "solve/cuda/launch.h"

static SDSStatus host_enter(const Device *device, CallerState *caller)
{
    (void)device;
    *caller = (CallerState){0};
    return SDS_OK;
}

static void host_leave(CallerState caller)
{
    (void)caller;
}

static bool host_is_capturing(void *stream)
{
    (void)stream;
    return false;
}

static bool host_can_reach(const void *pointer, SDSMemory from)
{
    (void)pointer;
    return from == SDS_HOST;
}

CPU_VARIANTS(const MatrixOperations, cpu_matrix_variants, sds_cpu_matrix);
CPU_VARIANTS(const ScanOperations, cpu_scan_variants, sds_cpu_scans);

static const MatrixOperations *cpu_operations(const Executor *on)
{
    return VARIANT_FOR(cpu_matrix_variants, on);
}

static const ScanOperations *cpu_scans(const Executor *on)
{
    return VARIANT_FOR(cpu_scan_variants, on);
}

static const FusedKind *cpu_fused(const Executor *on, const FrontTree *tree, bool may_interleave)
{
    static const FusedKind planned = {{&sds_cpu_factorization, &sds_cpu_sweeps, &sds_cpu_inversion},
                                      {sds_cpu_factorize, sds_cpu_solve, sds_cpu_schur,
                                       sds_cpu_invert, sds_fused_copy, sds_cpu_add_packed,
                                       sds_cpu_pack}};
    static const FusedKind interleaved = {{&sds_interleaved_pass, NULL, &sds_cpu_inversion},
                                          {sds_interleaved_factorize, sds_interleaved_solve,
                                           sds_cpu_schur, sds_cpu_invert, .copy = sds_fused_copy}};
    return may_interleave && sds_interleaving_pays(on, tree) ? &interleaved : &planned;
}

static const Backend cpu_backend = {
    .name = "cpu",
    .space = &sds_host_space,
    .fused = cpu_fused,
    .operations = cpu_operations,
    .scans = cpu_scans,
    .enter = host_enter,
    .leave = host_leave,
    .is_capturing = host_is_capturing,
    .can_reach = host_can_reach,
};

#ifdef SDS_WITH_CUDA
static const FusedKind *cuda_fused(const Executor *on, const FrontTree *tree, bool may_interleave)
{
    (void)on, (void)tree, (void)may_interleave;
    static const FusedKind only = {{&sds_cuda_factorization, &sds_cuda_sweeps, &sds_cuda_inversion},
                                   {sds_cuda_factorize, sds_cuda_solve, sds_cuda_schur,
                                    sds_cuda_invert, .copy = sds_fused_copy}};
    return &only;
}

static const MatrixOperations *cuda_operations(const Executor *on)
{
    return on->value_type == SDS_FLOAT32 ? &sds_cuda_matrix_float32 : &sds_cuda_matrix_float64;
}

static const ScanOperations *cuda_scans(const Executor *on)
{
    return on->value_type == SDS_FLOAT32 ? &sds_cuda_scans_float32 : &sds_cuda_scans_float64;
}
#endif

static const Backend cuda_backend = {
    .name = "cuda",
    .is_device = true,
#ifdef SDS_WITH_CUDA /* Without it sds_device_find fails, so this back end is never chosen. */
    .space = &sds_device_space,
    .fused = cuda_fused,
    .operations = cuda_operations,
    .scans = cuda_scans,
    .enter = sds_device_enter,
    .leave = sds_device_leave,
    .is_capturing = sds_device_is_capturing,
    .can_reach = sds_device_can_reach,
#endif
};

/* The lack of a device is no failure here, so it must leave the last failure's message alone. */
static SDSStatus look_for_device(Device *device, bool *found)
{
    char earlier[MESSAGE_BYTES];
    (void)snprintf(earlier, sizeof earlier, "%s", sds_error_message());
    const SDSStatus status = sds_device_find(device);
    *found = status == SDS_OK;
    if (status != SDS_ERROR_NOT_SUPPORTED)
        return status;
    sds_set_message("%s", earlier);
    return SDS_OK;
}

SDSStatus sds_backend_choose(SDSBackend wanted, const Backend **backend, Device *device)
{
    bool on_device = wanted == SDS_BACKEND_CUDA;
    if (on_device)
        SDS_TRY(sds_device_find(device));
    else if (wanted == SDS_BACKEND_AUTO)
        SDS_TRY(look_for_device(device, &on_device));
    else if (wanted != SDS_BACKEND_CPU)
        return sds_fail(SDS_ERROR_ARGUMENT, "backend is %d, which is no SDSBackend", (int)wanted);

    *backend = on_device ? &cuda_backend : &cpu_backend;
    if (!on_device)
        *device = (Device){.name = "CPU"};
    return SDS_OK;
}

const char *sds_version(void)
{
    return SDS_VERSION;
}
