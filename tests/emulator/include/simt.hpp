/* What the emulated intrinsics need of the scheduler. */
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

struct uint3 {
    unsigned x, y, z;
};

inline thread_local uint3 threadIdx, blockIdx, blockDim, gridDim;

namespace emulator
{

constexpr int LANES = 32;
constexpr unsigned char POISON = 0xff;

/* Rows of blocks, which have one dimension. */
struct Grid {
    int blocks, threads;
    size_t shared_bytes;
    std::function<void()> kernel;
    int rows = 1;
};

/* Runs a grid to its end. Returns the diagnosis of a fault, or nothing. */
std::string run_grid(const Grid &grid);

/* The rest is for a kernel's threads. */

inline bool is_counting;
inline thread_local void *shared_bytes;

/* Gives each lane in `lanes` its result, through the record that it brought. */
using Combine = void (*)(void *const records[LANES], uint32_t lanes);

/* Waits for the lanes of `mask` that have not exited, and calls `combine` once for all of them. */
void meet_warp(uint32_t mask, void *record, Combine combine);

struct Votes {
    int yes, all;
};

/* Waits for the block's threads that have not exited. */
Votes meet_block(bool vote);

/* Let others run: after a write that they may be waiting for, or before a read in a wait. */
void yield_after_signal();
void yield_before_poll();

/* Ends the launch. */
[[noreturn]] void fault(const char *cause);

} // namespace emulator
