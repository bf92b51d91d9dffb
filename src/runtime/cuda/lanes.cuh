/* Small things that a thread asks about its place, and that a warp does together. */
#pragma once

#include "runtime/cuda/primitives.cuh"
#include "runtime/cuda/warp.h"

/* Arrays passed by reference stay in registers only if the call is inlined. */
#define DEVICE __device__ __forceinline__

DEVICE int thread_index()
{
    return static_cast<int>(threadIdx.x);
}

/* Kernels make many masks and addresses of it, which must not all be held at once. */
DEVICE int lane_index()
{
    return static_cast<int>(afresh(threadIdx.x % WARP));
}

DEVICE int warp_index()
{
    return static_cast<int>(threadIdx.x / WARP);
}

DEVICE int warp_count()
{
    return static_cast<int>(blockDim.x / WARP);
}

DEVICE int bits_below(LaneMask mask, int bit)
{
    return __popc(mask & ((LaneMask{1} << bit) - 1));
}

DEVICE int lanes_below(LaneMask mask)
{
    return bits_below(mask, lane_index());
}

DEVICE bool has_this_lane(LaneMask mask)
{
    return (mask >> lane_index() & 1) != 0;
}

/* Every lane gets the sum. */
template <typename Number>
DEVICE Number warp_sum(Number value)
{
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        value += __shfl_xor_sync(ALL_LANES, value, distance);
    return value;
}

/* Starts an array on its way into L2. */
template <typename Element>
DEVICE void warp_prefetch(const Element *array, int count)
{
    constexpr int SECTOR = 32, STEP = sizeof(Element) < SECTOR ? SECTOR / sizeof(Element) : 1;
    for (int i = lane_index() * STEP; i < count; i += WARP * STEP)
        prefetch(array + i);
}

/* A record on its way to shared memory, where it takes no registers. Each lane carries a word. */
template <typename Record>
struct Carried {
    static constexpr int WORDS = sizeof(Record) / sizeof(uint32_t);
    static_assert(WORDS <= WARP);
    uint32_t word;

    DEVICE void fetch(const Record &record)
    {
        word = lane_index() < WORDS ? reinterpret_cast<const uint32_t *>(&record)[lane_index()] : 0;
    }

    /* Every lane must have finished with the last record in that place. */
    DEVICE void deliver(Record &place) const
    {
        if (lane_index() < WORDS)
            reinterpret_cast<uint32_t *>(&place)[lane_index()] = word;
        __syncwarp();
    }
};

/* Calls visit() with records[first], records[first + step] and so on in `place`, stopping before
 * `end`. Each is loaded while the one before is in use. */
template <typename Record, typename Visitor>
DEVICE void for_each_record(Record &place, const Record *records, int first, int end, int step,
                            Visitor visit)
{
    Carried<Record> next;
    next.fetch(records[first]);
    for (int i = first + step;; i += step) {
        next.deliver(place);
        if (i != end)
            next.fetch(records[i]);
        visit();
        if (i == end)
            return;
    }
}
