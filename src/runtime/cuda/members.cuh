/* A launch for a batch has a row of blocks for each member. Rows share only what nobody writes, so
 * each runs as a launch of its own would, with its own tickets and counters. */
#pragma once

#include "runtime/cuda/lanes.cuh"
#include "runtime/cuda/schedule_state.h"

DEVICE bool is_wanted(const Members &members)
{
    return !members.wanted || members.wanted[blockIdx.y] != 0;
}

/* Moves on from the first member's array to this block's. Each has `length` elements. */
template <typename Element, typename Pointee>
DEVICE void to_member(Pointee *&array, int64_t length = 1)
{
    array = static_cast<Pointee *>(const_cast<Element *>(static_cast<const Element *>(array)) +
                                   blockIdx.y * length);
}

/* The same for an array that may be NULL. */
template <typename Element, typename Pointee>
DEVICE void to_member_if_any(Pointee *&array, int64_t length)
{
    to_member<Element>(array, array ? length : 0);
}

DEVICE void to_member(Schedule &schedule)
{
    to_member<ScheduleHeader>(schedule.header);
    to_member<uint32_t>(schedule.counters, 2 * int64_t{schedule.counter_count});
}
