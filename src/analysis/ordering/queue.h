/* Items by a score, in buckets whose bounds grow by a factor: 128 to each power of two. Within a
 * bucket, the latest item leaves first. */
#pragma once

#include <string.h>

#include "analysis/arrays.h"

enum { QUEUE_FRACTION_BITS = 7, QUEUE_BUCKETS = 64 << QUEUE_FRACTION_BITS };
enum { QUEUE_WORDS = QUEUE_BUCKETS / 64 };

typedef struct {
    int32_t next, previous;
} QueueLink;

typedef struct {
    QueueLink *links;             /* rings; bucket b's goes through the link at -1 - b */
    uint64_t filled[QUEUE_WORDS]; /* a bit for each bucket that has a ring, which may be empty */
    uint32_t first_word;          /* none before it has a bit */
} Queue;

/* `links` has room for the items and QUEUE_BUCKETS more. */
static inline void open_queue(Queue *queue, QueueLink *links)
{
    *queue = (Queue){.links = links + QUEUE_BUCKETS};
}

/* The score is from 0 to 2^63. Its bucket is the leading bits of score + 1. */
static inline void enqueue(Queue *queue, int32_t item, float score)
{
    const float from_one = score + 1;
    uint32_t bits = 0;
    memcpy(&bits, &from_one, sizeof bits);
    const uint32_t bucket = (bits >> (23 - QUEUE_FRACTION_BITS)) - (127 << QUEUE_FRACTION_BITS);
    const uint32_t word = bucket / 64;
    const uint64_t bit = UINT64_C(1) << (bucket % 64);
    QueueLink *links = queue->links;
    const int32_t head = -1 - (int32_t)bucket;
    const int32_t next = queue->filled[word] & bit ? links[head].next : head;
    links[item] = (QueueLink){next, head};
    links[head].next = links[next].previous = item;
    queue->filled[word] |= bit;
    queue->first_word = word < queue->first_word ? word : queue->first_word;
}

static inline void withdraw(const Queue *queue, int32_t item)
{
    const QueueLink link = queue->links[item];
    queue->links[link.previous].next = link.next;
    queue->links[link.next].previous = link.previous;
}

/* For an item that has left the queue, so that withdrawing it does no harm. */
static inline void set_aside(const Queue *queue, int32_t item)
{
    queue->links[item] = (QueueLink){item, item};
}

/* An item with the least score, which leaves the queue; NO_INDEX if there is none. */
static inline int32_t dequeue(Queue *queue)
{
    for (; queue->first_word < QUEUE_WORDS; queue->first_word++) {
        for (uint64_t *bits = &queue->filled[queue->first_word]; *bits; *bits &= *bits - 1) {
            const int32_t bucket = 64 * (int32_t)queue->first_word + __builtin_ctzll(*bits);
            const int32_t item = queue->links[-1 - bucket].next;
            if (item >= 0) {
                withdraw(queue, item);
                return item;
            }
        }
    }
    return NO_INDEX;
}
