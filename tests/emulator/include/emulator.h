/* The controls of the SIMT emulator, which runs the CUDA kernels' own source on the host.
 *
 * Each CUDA thread is a fiber. It runs until it meets a barrier or a warp operation, or touches a
 * word that blocks share; then a seeded scheduler chooses who goes on. A launch has finished when
 * it returns, unless its stream is being captured. Fresh memory is all ones: NaN, or -1.
 *
 * A fault, such as a deadlock, ends the launch. As on a GPU, later calls then fail too;
 * cudaGetErrorString gives the diagnosis. */
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    uint64_t seed;
    int32_t multiprocessors; /* each of which claims to hold two blocks */
    int32_t resident_blocks; /* that really run at a time */
    int32_t polls_per_turn;  /* a waiting thread polls this often before any other runs */
    int32_t compute_capability;
    int32_t loading_error; /* the cudaError_t of loading a kernel */
} EmulatorSettings;

/* The process's settings. Change them between launches. */
extern EmulatorSettings emulator_settings;

/* Makes the `count`-th device allocation from now fail, once; 0 for none. */
void emulator_fail_allocation(int64_t count);

/* Device allocations so far, failed ones included, and those that are not yet freed. */
int64_t emulator_allocations_made(void);
int64_t emulator_allocations_live(void);

/* There are two devices, which share one memory. This counts the allocations, copies, launches
 * and waits that were made while `device` was current. */
int64_t emulator_device_uses(int device);

/* This thread's calls so far that wait for the device, as allocating and freeing also do. */
int64_t emulator_waits(void);

typedef enum { EMULATOR_OPERATIONS, EMULATOR_GATHERS, EMULATOR_COUNT_KINDS } EmulatorCount;

/* Starts counting from zero. An fma counts as an operation, unless it merely adds; an mma counts as
 * those that would do the same; and profile/marks.h counts the rest. Between two barriers or warp
 * operations, a warp counts as much as its busiest lane. A thread of the host counts alone. */
void emulator_start_counting(void);
void emulator_count(EmulatorCount kind);
int64_t emulator_counted(EmulatorCount kind);

#ifdef __cplusplus
}
#endif
