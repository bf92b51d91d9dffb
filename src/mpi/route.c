#include "mpi/route.h"

#include <inttypes.h>
#include <string.h>

#include "analysis/arrays.h"
#include "runtime/integers.h"

enum { ROUTE_TAG = 0 };

/* Consecutive items of an array, or those that an index lists. */
typedef struct {
    char *array;
    const int32_t *index;
} Items;

static inline __attribute__((always_inline)) void move_items(Items to, Items from, int32_t count,
                                                             size_t bytes, Addition *addition)
{
    for (int32_t k = 0; k < count; k++) {
        char *target = to.array + (size_t)(to.index ? to.index[k] : k) * bytes;
        const char *source = from.array + (size_t)(from.index ? from.index[k] : k) * bytes;
        if (addition)
            addition(target, source);
        else
            memcpy(target, source, bytes);
    }
}

static void move(Items to, Items from, int32_t count, size_t bytes, Addition *addition)
{
    if (!addition && bytes == sizeof(double))
        move_items(to, from, count, sizeof(double), NULL);
    else if (!addition && bytes == sizeof(float))
        move_items(to, from, count, sizeof(float), NULL);
    else
        move_items(to, from, count, bytes, addition);
}

/* One end of a transfer. */
typedef struct {
    const RouteEnd *end;
    char *array;
    size_t bytes;
    char *buffer; /* what is left of it */
} Side;

static Items items_of(const Side *side, const Message *message)
{
    const int32_t *index = side->end->index;
    return index ? (Items){side->array, index + message->first}
                 : (Items){side->array + (size_t)message->first * side->bytes, NULL};
}

/* Where the next message to or from another rank lies in one piece. */
static Items next_piece(Side *side, const Message *message)
{
    if (!side->end->index)
        return items_of(side, message);
    const Items piece = {side->buffer, NULL};
    side->buffer += (size_t)message->count * side->bytes;
    return piece;
}

static Envelope envelope_of(const Side *side, const Message *message)
{
    return (Envelope){message->rank, ROUTE_TAG, message->count, side->bytes};
}

/* Both ends list the messages between two ranks in the same order. */
static void transfer(const Route *route, Side to, Side from, Addition *addition)
{
    Ranks *ranks = route->ranks;
    const Message *inward = to.end->messages, *outward = from.end->messages;
    MPI_Request *request = route->requests;
    to.buffer = to.end->buffer;
    from.buffer = from.end->buffer;
    for (const Message *m = inward; m < inward + to.end->message_count; m++)
        if (m->rank != ranks->rank)
            sds_post_receive(ranks, envelope_of(&to, m), next_piece(&to, m).array, request++);
    for (const Message *m = outward; m < outward + from.end->message_count; m++)
        if (m->rank != ranks->rank) {
            const Items piece = next_piece(&from, m);
            if (from.end->index)
                move(piece, items_of(&from, m), m->count, from.bytes, NULL);
            sds_post_send(ranks, envelope_of(&from, m), piece.array, request++);
        }
    sds_await(ranks, route->requests, (int32_t)(request - route->requests));
    to.buffer = to.end->buffer;
    for (const Message *m = inward; m < inward + to.end->message_count; m++)
        if (m->rank == ranks->rank) {
            while (outward->rank != ranks->rank)
                outward++;
            move(items_of(&to, m), items_of(&from, outward++), m->count, to.bytes, addition);
        } else if (to.end->index) {
            move(items_of(&to, m), next_piece(&to, m), m->count, to.bytes, addition);
        }
}

void sds_route_send(const Route *route, void *far, const void *near, size_t element_bytes,
                    Addition *addition)
{
    transfer(route, (Side){&route->far, far, element_bytes, NULL},
             (Side){&route->near, (void *)near, element_bytes, NULL}, addition);
}

void sds_route_return(const Route *route, void *near, const void *far, size_t element_bytes)
{
    transfer(route, (Side){&route->near, near, element_bytes, NULL},
             (Side){&route->far, (void *)far, element_bytes, NULL}, NULL);
}

/* The arguments of the MPI_Alltoallv that tells each bucket what it will get. */
typedef struct {
    int32_t buckets, own_buckets;
    int *first_bucket, *bucket_counts, *own_counts, *own_starts; /* by rank */
    int32_t *sent;                                               /* by bucket, after a zero */
    int32_t *received;                                           /* by rank and own bucket */
} Census;

static SDSStatus count_items(const Ranks *ranks, const RoutePlan *plan, Pool *scratch, Census *c)
{
    c->first_bucket = POOL_ARRAY(scratch, int, ranks->count + 1);
    c->bucket_counts = POOL_ARRAY(scratch, int, ranks->count);
    c->own_counts = POOL_ARRAY(scratch, int, ranks->count);
    c->own_starts = POOL_ARRAY(scratch, int, ranks->count);
    SDS_TRY(scratch->status);
    for (int rank = 0; rank <= ranks->count; rank++)
        c->first_bucket[rank] = plan->first_bucket ? plan->first_bucket[rank] : rank;
    c->buckets = c->first_bucket[ranks->count];
    c->own_buckets = c->first_bucket[ranks->rank + 1] - c->first_bucket[ranks->rank];
    for (int rank = 0; rank < ranks->count; rank++) {
        c->bucket_counts[rank] = c->first_bucket[rank + 1] - c->first_bucket[rank];
        c->own_counts[rank] = c->own_buckets;
        c->own_starts[rank] = rank * c->own_buckets;
    }
    c->sent = POOL_ZEROS(scratch, int32_t, c->buckets + 1);
    c->received = POOL_ARRAY(scratch, int32_t, (int64_t)c->own_buckets * ranks->count);
    SDS_TRY(scratch->status);
    for (int32_t k = 0; k < plan->count; k++)
        if (!plan->bucket || plan->bucket[k] != NO_INDEX)
            c->sent[(plan->bucket ? plan->bucket[k] : 0) + 1]++;
    return SDS_OK;
}

/* It only counts, until the end has room for messages. */
static void add_message(RouteEnd *end, int32_t rank, int32_t count)
{
    if (count > 0 && end->messages)
        end->messages[end->message_count] = (Message){rank, end->count, count};
    end->message_count += count > 0;
    end->count += count;
}

static void list_messages(Route *route, const Census *c)
{
    const int ranks = route->ranks->count;
    route->near = (RouteEnd){.messages = route->near.messages};
    route->far = (RouteEnd){.messages = route->far.messages};
    for (int rank = 0; rank < ranks; rank++)
        for (int32_t bucket = c->first_bucket[rank]; bucket < c->first_bucket[rank + 1]; bucket++)
            add_message(&route->near, rank, c->sent[bucket + 1]);
    for (int32_t bucket = 0; bucket < c->own_buckets;
         route->bucket_start[++bucket] = route->far.count)
        for (int rank = 0; rank < ranks; rank++)
            add_message(&route->far, rank, c->received[c->own_starts[rank] + bucket]);
}

static void add_index(Route *route, RouteEnd *end, size_t widest, int32_t **index)
{
    int64_t travelling = 0;
    for (int32_t m = 0; m < end->message_count; m++)
        travelling += end->messages[m].rank != route->ranks->rank ? end->messages[m].count : 0;
    *index = POOL_ARRAY(&route->pool, int32_t, end->count);
    end->buffer = sds_pool_array(&route->pool, travelling, widest);
}

static SDSStatus lay_out(Route *route, const RoutePlan *plan, const Census *c, int32_t **places)
{
    int64_t arriving = 0;
    for (int64_t k = 0; k < (int64_t)c->own_buckets * route->ranks->count; k++)
        arriving += c->received[k];
    const int64_t most = INT32_MAX / greater((int64_t)(plan->widest / sizeof(double)), 1);
    if (arriving > most)
        return sds_fail(SDS_ERROR_TOO_LARGE,
                        "one rank would receive %" PRId64 " entries; the limit is %" PRId64,
                        arriving, most);
    Pool *pool = &route->pool;
    route->bucket_start = POOL_ZEROS(pool, int32_t, c->own_buckets + 1);
    SDS_TRY(pool->status);
    list_messages(route, c);
    route->near.messages = POOL_ARRAY(pool, Message, route->near.message_count);
    route->far.messages = POOL_ARRAY(pool, Message, route->far.message_count);
    route->requests = POOL_ARRAY(pool, MPI_Request,
                                 (int64_t)route->near.message_count + route->far.message_count);
    SDS_TRY(pool->status);
    list_messages(route, c);
    if (plan->bucket)
        add_index(route, &route->near, plan->widest, &route->near.index);
    if (plan->place)
        add_index(route, &route->far, plan->widest, places);
    SDS_TRY(pool->status);
    counts_to_cursors(c->sent, c->buckets);
    for (int32_t k = 0; plan->bucket && k < plan->count; k++)
        if (plan->bucket[k] != NO_INDEX)
            route->near.index[c->sent[plan->bucket[k] + 1]++] = k;
    return SDS_OK;
}

static SDSStatus open_route(Route *route, const RoutePlan *plan, Pool *scratch)
{
    Ranks *ranks = route->ranks;
    Census c = {0};
    int32_t *places = NULL;
    SDS_TRY(agree(ranks, count_items(ranks, plan, scratch, &c)));
    sds_note_mpi(ranks,
                 MPI_Alltoallv(c.sent + 1, c.bucket_counts, c.first_bucket, MPI_INT32_T, c.received,
                               c.own_counts, c.own_starts, MPI_INT32_T, ranks->comm));
    SDS_TRY(agree(ranks, lay_out(route, plan, &c, &places)));
    if (plan->place)
        sds_route_send(route, places, plan->place, sizeof *places, NULL);
    route->far.index = places;
    return SDS_OK;
}

SDSStatus sds_route_open(Route *route, Ranks *ranks, RoutePlan plan)
{
    Pool scratch = {0};
    *route = (Route){ranks, .pool.space = plan.space};
    const SDSStatus status = open_route(route, &plan, &scratch);
    sds_pool_free(&scratch);
    return status;
}
