/* The Hungarian method. Rows and columns each have a power. An entry's slack is minus the sum of
 * its exponent and its two powers: it is never negative, and it is 0 where the entry is matched. */
#include "pivoting/matching.h"

#include "analysis/arrays.h"
#include "matrix/ruiz.h"
#include "pivoting/fit.h"
#include "runtime/integers.h"

/* Distances of columns. A search that fails has seen only columns that no other can use. */
enum { UNSEEN = INT32_MAX, DEAD = -1 };

typedef struct {
    int32_t distance, column;
} Candidate;

typedef struct {
    const HostMatrix *a;
    int16_t *exponent; /* of each entry */
    int32_t *row_power, *column_power;
    int32_t *column_of, *row_of; /* the matching */

    /* One search. */
    int32_t *distance, *reached_from, *seen;
    int32_t seen_count;
    int32_t free_column; /* the nearest that is unmatched */
    Candidate *heap;
    int64_t heap_size;
    int32_t *nearest; /* a queue beside the heap, of the columns as near as the current one */
    int32_t nearest_end;
} Matching;

static bool precedes(Candidate a, Candidate b)
{
    return a.distance < b.distance;
}

static void push(Matching *m, int32_t column)
{
    const Candidate added = {m->distance[column], column};
    int64_t at = m->heap_size++;
    for (; at > 0 && precedes(added, m->heap[(at - 1) / 2]); at = (at - 1) / 2)
        m->heap[at] = m->heap[(at - 1) / 2];
    m->heap[at] = added;
}

static Candidate pop(Matching *m)
{
    const Candidate first = m->heap[0], last = m->heap[--m->heap_size];
    int64_t at = 0;
    for (int64_t child = 1; child < m->heap_size; at = child, child = 2 * at + 1) {
        child += child + 1 < m->heap_size && precedes(m->heap[child + 1], m->heap[child]);
        if (!precedes(m->heap[child], last))
            break;
        m->heap[at] = m->heap[child];
    }
    m->heap[at] = last;
    return first;
}

/* The row's largest exponent under the powers of the columns alone. */
static int32_t reach_of(const Matching *m, int32_t row)
{
    const HostMatrix *a = m->a;
    int64_t reach = a->start[row] < a->start[row + 1] ? INT32_MIN : 0;
    for (int64_t k = a->start[row]; k < a->start[row + 1]; k++)
        reach = greater(reach, (int64_t)m->exponent[k] + m->column_power[a->column[k]]);
    return (int32_t)reach;
}

/* Ruiz's sweeps on the powers of the columns, which serve for the rows as well. */
static void equilibrate(Matching *m)
{
    bool changed = true;
    for (int32_t sweep = 0; changed && sweep < RUIZ_SWEEPS; sweep++) {
        for (int32_t row = 0; row < m->a->n; row++)
            m->row_power[row] =
                m->column_power[row] - ruiz_step(reach_of(m, row) + m->column_power[row]);
        changed = memcmp(m->row_power, m->column_power, (size_t)m->a->n * sizeof(int32_t)) != 0;
        memcpy(m->column_power, m->row_power, (size_t)m->a->n * sizeof(int32_t));
    }
}

static int32_t shortest_path(const Matching *m)
{
    return m->free_column == NO_INDEX ? UNSEEN : m->distance[m->free_column];
}

static void scan_row(Matching *m, int32_t row, int32_t row_distance)
{
    const HostMatrix *a = m->a;
    for (int64_t k = a->start[row]; k < a->start[row + 1]; k++) {
        const int32_t column = a->column[k];
        const int32_t distance =
            row_distance - (m->exponent[k] + m->row_power[row] + m->column_power[column]);
        if (m->distance[column] == DEAD || distance >= m->distance[column] ||
            distance >= shortest_path(m))
            continue;
        if (m->distance[column] == UNSEEN)
            m->seen[m->seen_count++] = column;
        m->distance[column] = distance;
        m->reached_from[column] = row;
        if (m->row_of[column] == NO_INDEX)
            m->free_column = column;
        else if (distance == row_distance)
            m->nearest[m->nearest_end++] = column;
        else
            push(m, column);
    }
}

/* Takes the slack out of the path to the free column, and shifts the matching along it. */
static void augment(Matching *m, int32_t root)
{
    const int32_t length = shortest_path(m);
    m->row_power[root] += length;
    for (int32_t k = 0; k < m->seen_count; k++) {
        const int32_t column = m->seen[k], gain = length - m->distance[column];
        if (gain > 0) {
            m->column_power[column] -= gain;
            m->row_power[m->row_of[column]] += gain;
        }
    }
    for (int32_t column = m->free_column; column != NO_INDEX;) {
        const int32_t row = m->reached_from[column], released = m->column_of[row];
        m->column_of[row] = column;
        m->row_of[column] = row;
        column = released;
    }
}

/* Dijkstra's search, for the alternating path of least slack. */
static void match_row(Matching *m, int32_t root)
{
    m->seen_count = 0;
    m->heap_size = 0;
    m->free_column = NO_INDEX;
    m->nearest_end = 0;
    scan_row(m, root, 0);
    for (int32_t next = 0; next < m->nearest_end || m->heap_size > 0;) {
        const bool is_queued = next < m->nearest_end;
        const int32_t queued = is_queued ? m->nearest[next++] : NO_INDEX;
        const Candidate nearest = is_queued ? (Candidate){m->distance[queued], queued} : pop(m);
        if (nearest.distance >= shortest_path(m))
            break;
        if (nearest.distance == m->distance[nearest.column])
            scan_row(m, m->row_of[nearest.column], nearest.distance);
    }
    if (m->free_column != NO_INDEX)
        augment(m, root);
    for (int32_t k = 0; k < m->seen_count; k++)
        m->distance[m->seen[k]] = m->free_column == NO_INDEX ? DEAD : UNSEEN;
}

/* Gives the row its power, and a free column without slack if there is one. */
static void match_greedily(Matching *m, int32_t row)
{
    const HostMatrix *a = m->a;
    m->row_power[row] = -reach_of(m, row);
    for (int64_t k = a->start[row + 1] - 1; k >= a->start[row]; k--) {
        const int32_t column = a->column[k];
        if (m->row_of[column] == NO_INDEX &&
            m->exponent[k] + m->row_power[row] + m->column_power[column] == 0) {
            m->column_of[row] = column;
            m->row_of[column] = row;
            return;
        }
    }
}

/* By symmetry, the mean of a row's and its column's powers leaves no slack negative. The last
 * sweeps are for the rows that a structurally singular matrix leaves unmatched. */
static SDSStatus find_powers(Matching *m, const int32_t *start, Pool *scratch)
{
    const HostMatrix *a = m->a;
    for (int64_t k = 0; k < a->start[a->n]; k++)
        m->exponent[k] =
            (int16_t)(isnormal(a->value[k]) ? exponent_of(a->value[k]) : ilogb(a->value[k]));
    if (start)
        memcpy(m->column_power, start, (size_t)a->n * sizeof *start);
    else
        SDS_TRY(sds_fit_powers(a, m->exponent, scratch, m->column_power));
    fill_indices(m->column_of, a->n, NO_INDEX);
    fill_indices(m->row_of, a->n, NO_INDEX);
    fill_indices(m->distance, a->n, UNSEEN);
    equilibrate(m);
    for (int32_t row = 0; row < a->n; row++)
        match_greedily(m, row);
    for (int32_t row = 0; row < a->n; row++)
        if (m->column_of[row] == NO_INDEX)
            match_row(m, row);
    for (int32_t row = 0; row < a->n; row++)
        m->column_power[row] = (int32_t)floor((m->row_power[row] + m->column_power[row]) / 2.0);
    equilibrate(m);
    return SDS_OK;
}

static void apply_powers(HostMatrix *a, const int32_t *power, int32_t limit)
{
    for (int32_t row = 0; row < a->n; row++)
        a->scale[row] = power_of_two((int32_t)greater(-limit, lesser(power[row], limit)));
    for (int32_t row = 0; row < a->n; row++)
        for (int64_t k = a->start[row]; k < a->start[row + 1]; k++)
            a->value[k] *= a->scale[row] * a->scale[a->column[k]];
}

SDSStatus sds_scale_by_matching(HostMatrix *a, const HostMatrix *block, const int32_t *start,
                                int32_t limit, Pool *pool)
{
    a->scale = POOL_ARRAY(pool, double, a->n);
    SDS_TRY(pool->status);
    Pool scratch = {.space = pool->space};
    Matching m = {.a = block};
    m.exponent = POOL_ARRAY(&scratch, int16_t, block->start[a->n]);
    m.heap = POOL_ARRAY(&scratch, Candidate, block->start[a->n]);
    int32_t **const vectors[] = {&m.row_power, &m.column_power, &m.column_of, &m.row_of,
                                 &m.distance,  &m.reached_from, &m.seen,      &m.nearest};
    for (size_t k = 0; k < sizeof vectors / sizeof *vectors; k++)
        *vectors[k] = POOL_ARRAY(&scratch, int32_t, a->n);
    const SDSStatus status =
        scratch.status != SDS_OK ? scratch.status : find_powers(&m, start, &scratch);
    if (status == SDS_OK)
        apply_powers(a, m.column_power, limit);
    sds_pool_free(&scratch);
    return status;
}
