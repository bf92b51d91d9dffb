#include "system/session.h"
#include "timing/check_cuda.h"
#include "timing/stage.h"

static Status allocate(void **array, size_t bytes)
{
    return check_cuda(cudaMalloc(array, bytes));
}

static void release(void *array)
{
    cudaFree(array);
}

static Status copy(void *to, const void *from, size_t bytes)
{
    TRY(check_cuda(cudaMemcpy(to, from, bytes, cudaMemcpyDefault)));
    return check_cuda(cudaStreamSynchronize(NULL));
}

static Status time_between(cudaEvent_t events[2], SDSSolver *solver, SDSPhase phase,
                           const SDSVectors *vectors, float *ms)
{
    TRY(check_cuda(cudaEventCreate(&events[0])));
    TRY(check_cuda(cudaEventCreate(&events[1])));
    TRY(check_cuda(cudaEventRecord(events[0], NULL)));
    TRY(check_phase(sds_execute(solver, phase, vectors)));
    TRY(check_cuda(cudaEventRecord(events[1], NULL)));
    TRY(check_cuda(cudaEventSynchronize(events[1])));
    return check_cuda(cudaEventElapsedTime(ms, events[0], events[1]));
}

static Status time_on_device(SDSSolver *solver, SDSPhase phase, const SDSVectors *vectors,
                             double *ms)
{
    cudaEvent_t events[2] = {NULL, NULL};
    float elapsed = 0;
    const Status status = time_between(events, solver, phase, vectors, &elapsed);
    for (int k = 0; k < 2; k++)
        if (events[k])
            cudaEventDestroy(events[k]);
    *ms = elapsed;
    return status;
}

const Stage cuda_stage = {SDS_DEVICE, allocate, release, copy, time_on_device};
