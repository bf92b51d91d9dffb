/* Counting sorts of a pattern's entries, shared among a crew. Each worker takes a band of lines,
 * and has a cursor of its own in every bucket. */
#pragma once

#include "analysis/crew.h"
#include "analysis/graph.h"
#include "analysis/pattern.h"

/* Both triangles by rows, each position once, columns ascending. */
typedef struct {
    int64_t *start; /* n + 1 */
    int32_t *column;
    int32_t *source; /* as in the pattern */
} FullRows;

typedef struct {
    int32_t column, source;
} RowEntry;

/* The lower triangle of the permuted matrix, by rows. A row's entries are in an order that depends
 * on the workers' timing. */
typedef struct {
    int64_t *start; /* n + 1 */
    RowEntry *entries;
} PermutedRows;

/* The arrays of each result come from `pool`. */
SDSStatus sds_full_rows(const Crew *crew, const Pattern *pattern, Pool *pool, FullRows *rows);

/* Its neighbours ascend, and no vertex is its own. */
SDSStatus sds_graph_of_pattern(const Crew *crew, const Pattern *pattern, Pool *pool, Graph *graph);

/* Also sets column_start[k] to the number of entries in the columns before k. */
SDSStatus sds_permuted_rows(const Crew *crew, const Pattern *pattern, const int32_t *position,
                            Pool *pool, PermutedRows *rows, int32_t *column_start);
