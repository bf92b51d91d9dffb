/* A fixed way for the items of each rank's near array to reach places in the ranks' far arrays.
 * Once it is made, a transfer in either direction allocates nothing, and a rank talks only to those
 * that it has items for or from. */
#pragma once

#include "mpi/ranks.h"

typedef struct {
    int32_t rank, first, count;
} Message;

typedef struct {
    int32_t count, message_count;
    Message *messages;
    int32_t *index; /* of each item in this end's array; NULL if they lie in order */
    void *buffer;   /* with an index, for the items of other ranks */
} RouteEnd;

typedef struct {
    Ranks *ranks;
    Pool pool;
    RouteEnd near, far;
    int32_t *bucket_start; /* where this rank's buckets begin among the far items, and end */
    MPI_Request *requests;
} Route;

/* Items go to buckets, each of which is on one rank. They arrive by bucket, then by the rank that
 * they come from, and then in their own order. */
typedef struct {
    int32_t count;
    const int32_t *bucket;       /* of each item, or NO_INDEX to stay; NULL for the first bucket */
    const int32_t *first_bucket; /* of each rank, and past the last; NULL for one each */
    const int32_t *place;        /* of each item in its far array; NULL for the order of arrival */
    size_t widest;               /* the bytes of an element; at least those of an index */
    const Space *space;
} RoutePlan;

/* Collective. Free it through its pool, after a failure too. */
SDSStatus sds_route_open(Route *route, Ranks *ranks, RoutePlan plan);

/* Adds one element to another. */
typedef void Addition(void *sum, const void *term);

/* With an `addition`, the far end must have places. Its terms come in a fixed order. */
void sds_route_send(const Route *route, void *far, const void *near, size_t element_bytes,
                    Addition *addition);
void sds_route_return(const Route *route, void *near, const void *far, size_t element_bytes);
