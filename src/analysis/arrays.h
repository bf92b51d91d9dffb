/* Small operations on arrays of indices. */
#pragma once

#include <stdint.h>

enum { NO_INDEX = -1 };

/* A loop over short lists of indices spends its time waiting for what they point to, since each
 * list ends in a mispredicted branch. So it fetches that for the later lists, in up to three steps.
 */
enum { NEAR_AHEAD = 16, MIDDLE_AHEAD = 32, FAR_AHEAD = 64 };

/* Of so many indices, those before the result are worth looking ahead from. */
static inline int64_t end_of_prefetching(int64_t count)
{
    enum { CACHED = 1 << 18 };
    return count > CACHED ? count - FAR_AHEAD : 0;
}

static inline void fill_indices(int32_t *array, int32_t count, int32_t value)
{
    for (int32_t i = 0; i < count; i++)
        array[i] = value;
}

static inline void invert_permutation(const int32_t *permutation, int32_t count, int32_t *inverse)
{
    for (int32_t i = 0; i < count; i++)
        inverse[permutation[i]] = i;
}

/* How many of `count` ascending indices are less than `bound`. */
static inline int32_t count_below(const int32_t *indices, int32_t count, int32_t bound)
{
    int32_t low = 0, high = count;
    while (low < high) {
        const int32_t middle = low + (high - low) / 2;
        if (indices[middle] < bound)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The middle step of a counting sort. start[i + 1] holds the size of bucket i, and gets its first
 * slot; placing each item at start[i + 1]++ then leaves the usual offsets. Returns the total. */
static inline int32_t counts_to_cursors(int32_t *start, int32_t buckets)
{
    int32_t total = 0;
    for (int32_t i = 0; i < buckets; i++) {
        const int32_t size = start[i + 1];
        start[i + 1] = total;
        total += size;
    }
    return total;
}

/* Lists the children of each node of a forest, ascending. `start` has count + 1 zeros. */
static inline void list_children(const int32_t *parent, int32_t count, int32_t *start,
                                 int32_t *children)
{
    for (int32_t node = 0; node < count; node++)
        if (parent[node] != NO_INDEX)
            start[parent[node] + 1]++;
    counts_to_cursors(start, count);
    for (int32_t node = 0; node < count; node++)
        if (parent[node] != NO_INDEX)
            children[start[parent[node] + 1]++] = node;
}
