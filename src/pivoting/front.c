/* Within a panel the elimination looks left, so trying a column changes nothing in the front. */
#include "pivoting/front.h"

#include <float.h>
#include <stdatomic.h>
#include <string.h>

#include "matrix/cpu/ranges.h"
#include "matrix/row_sum.h"

/* A 2 x 2 pivot's diagonal is at most this share of its other entry (Bunch and Parlett). */
static const double DOMINANCE = 0.64;

/* For sharing an update among threads. */
enum { COLUMNS_PER_TICKET = 8, PRODUCTS_PER_ENTRY = 8 };

typedef struct {
    const Executor *on;
    DenseFront *front;
    double threshold, negligible;
    int32_t pending; /* the latest pivots, whose columns of L D are in the panel */
    atomic_int ticket;
} Elimination;

static double *column_in(const DenseFront *front, double *array, int32_t column)
{
    return array + (int64_t)column * front->rows;
}

/* Subtracts the pending pivots' share of a column from `to`, from row `first` on. */
static void subtract_pending(const Elimination *e, int32_t column, int32_t first,
                             double *restrict to)
{
    const DenseFront *front = e->front;
    const int64_t rows = front->rows;
    const double *l = column_in(front, front->entries, front->eliminated - e->pending);
    const double *w = front->panel + column;
    int32_t left = e->pending;
    for (; left >= 4; left -= 4, l += 4 * rows, w += 4 * rows) {
        const double w0 = w[0], w1 = w[rows], w2 = w[2 * rows], w3 = w[3 * rows];
        for (int64_t i = first; i < rows; i++)
            to[i] -= (l[i] * w0 + l[rows + i] * w1) + (l[2 * rows + i] * w2 + l[3 * rows + i] * w3);
    }
    for (; left > 0; left--, l += rows, w += rows) {
        const double w0 = w[0];
        for (int64_t i = first; i < rows; i++)
            to[i] -= l[i] * w0;
    }
}

static void update_columns(void *context, int32_t worker)
{
    (void)worker;
    Elimination *e = context;
    const DenseFront *front = e->front;
    for (;;) {
        const int32_t first =
            atomic_fetch_add_explicit(&e->ticket, COLUMNS_PER_TICKET, memory_order_relaxed);
        if (first >= front->rows)
            return;
        for (int32_t j = first; j < first + COLUMNS_PER_TICKET && j < front->rows; j++)
            subtract_pending(e, j, j, column_in(front, front->entries, j));
    }
}

static void apply_pending(Elimination *e)
{
    const Executor *on = e->on;
    if (e->pending == 0)
        return;
    const int64_t left = e->front->rows - e->front->eliminated;
    const int32_t workers =
        sds_range_workers(on, left * left / 2 * e->pending / PRODUCTS_PER_ENTRY);
    atomic_store_explicit(&e->ticket, e->front->eliminated, memory_order_relaxed);
    if (workers > 1)
        sds_team_run(on->team, workers, update_columns, e);
    else
        update_columns(e, 0);
    e->pending = 0;
}

/* A candidate's column as it stands now, in the panel's first or second free column. */
static double *load_column(const Elimination *e, int32_t column, int32_t slot)
{
    const DenseFront *front = e->front;
    double *w = column_in(front, front->panel, e->pending + slot);
    for (int32_t i = front->eliminated; i < column; i++)
        w[i] = column_in(front, front->entries, i)[column];
    memcpy(w + column, column_in(front, front->entries, column) + column,
           (size_t)(front->rows - column) * sizeof *w);
    subtract_pending(e, column, front->eliminated, w);
    return w;
}

/* The largest magnitude in a loaded column, outside two of its rows. */
static double largest_outside(const DenseFront *front, const double *w, int32_t a, int32_t b)
{
    double largest = 0;
    for (int32_t i = front->eliminated; i < front->tested; i++)
        largest = larger(largest, i == a || i == b ? 0 : size_or_infinity(w[i]));
    return largest;
}

static void swap(double *a, double *b)
{
    const double first = *a;
    *a = *b;
    *b = first;
}

/* Moves a candidate up to the place p, in the front and in the panel's first `columns`. */
static void interchange(DenseFront *front, int32_t p, int32_t q, int32_t columns)
{
    if (p == q)
        return;
    double *first = column_in(front, front->entries, p),
           *second = column_in(front, front->entries, q);
    for (int32_t j = 0; j < p; j++)
        swap(column_in(front, front->entries, j) + p, column_in(front, front->entries, j) + q);
    for (int32_t i = p + 1; i < q; i++)
        swap(first + i, column_in(front, front->entries, i) + q);
    for (int32_t i = q + 1; i < front->rows; i++)
        swap(first + i, second + i);
    swap(first + p, second + q);
    for (int32_t j = 0; j < columns; j++)
        swap(column_in(front, front->panel, j) + p, column_in(front, front->panel, j) + q);
    const int32_t variable = front->variable[p];
    front->variable[p] = front->variable[q];
    front->variable[q] = variable;
}

/* Its column of L is zero, and updates nothing. */
static void take_zero(Elimination *e, int32_t column)
{
    DenseFront *front = e->front;
    const int32_t k = front->eliminated;
    apply_pending(e);
    interchange(front, k, column, 0);
    memset(column_in(front, front->entries, k) + k, 0, (size_t)(front->rows - k) * sizeof(double));
    front->pivots[front->eliminated++] = (Pivot){0};
}

/* Takes the column that is loaded first as a 1 x 1 pivot, if it passes. */
static bool try_single(Elimination *e, int32_t column)
{
    DenseFront *front = e->front;
    const int32_t k = front->eliminated;
    const double *w = column_in(front, front->panel, e->pending);
    const double size = size_or_infinity(w[column]),
                 other = largest_outside(front, w, column, column);
    if (larger(size, other) <= e->negligible) {
        take_zero(e, column);
        return true;
    }
    if (!(size < INFINITY && size >= DBL_MIN && size >= e->threshold * other))
        return false;
    interchange(front, k, column, e->pending + 1);
    const double inverse = 1 / w[k];
    double *l = column_in(front, front->entries, k);
    for (int32_t i = k + 1; i < front->rows; i++)
        l[i] = w[i] * inverse;
    front->pivots[front->eliminated++] = (Pivot){.diagonal = w[k]};
    e->pending++;
    return true;
}

/* Takes the two loaded columns as a 2 x 2 pivot, if they pass Duff and Reid's test. */
static bool try_pair(Elimination *e, int32_t p, int32_t q)
{
    DenseFront *front = e->front;
    const int32_t k = front->eliminated;
    const double *u = column_in(front, front->panel, e->pending), *v = u + front->rows;
    const Pivot block[2] = {{.diagonal = u[p], .below = u[q]}, {.diagonal = v[q]}};
    if (!(larger(fabs(u[p]), fabs(v[q])) <= DOMINANCE * fabs(u[q]) && fabs(u[q]) < INFINITY))
        return false;
    const PairInverse inverse = invert_pair(block);
    const double first = largest_outside(front, u, p, q), second = largest_outside(front, v, p, q);
    if (!(fabs(inverse.first) * first + fabs(inverse.below) * second <= 1 / e->threshold &&
          fabs(inverse.below) * first + fabs(inverse.second) * second <= 1 / e->threshold))
        return false;

    interchange(front, k, p, e->pending + 2);
    interchange(front, k + 1, q == k ? p : q, e->pending + 2);
    double *l = column_in(front, front->entries, k), *next = l + front->rows;
    l[k + 1] = 0;
    for (int32_t i = k + 2; i < front->rows; i++) {
        l[i] = u[i] * inverse.first + v[i] * inverse.below;
        next[i] = u[i] * inverse.below + v[i] * inverse.second;
    }
    memcpy(front->pivots + k, block, sizeof block);
    front->eliminated += 2;
    e->pending += 2;
    return true;
}

/* Tries a candidate alone, then with the candidate of its largest entry, and then that one alone.
 * In a root, one of these passes for the column that holds the largest entry. */
static bool try_candidate(Elimination *e, int32_t column)
{
    const DenseFront *front = e->front;
    double *w = load_column(e, column, 0);
    if (try_single(e, column))
        return true;
    int32_t partner = column;
    double largest = 0;
    for (int32_t i = front->eliminated; i < front->candidates; i++)
        if (i != column && fabs(w[i]) > largest)
            largest = fabs(w[partner = i]);
    if (partner == column)
        return false;
    const double *other = load_column(e, partner, 1);
    if (try_pair(e, column, partner))
        return true;
    memcpy(w + front->eliminated, other + front->eliminated,
           (size_t)(front->rows - front->eliminated) * sizeof *w);
    return try_single(e, partner);
}

/* Goes round the candidates, until all that are left have failed since the last pivot. */
void sds_front_eliminate(const Executor *on, DenseFront *front, double threshold, double negligible)
{
    Elimination e = {
        .on = on, .front = front, .threshold = threshold, .negligible = fmax(negligible, DBL_MIN)};
    for (int32_t column = 0, misses = 0; misses < front->candidates - front->eliminated; column++) {
        if (column < front->eliminated || column >= front->candidates)
            column = front->eliminated;
        misses = try_candidate(&e, column) ? 0 : misses + 1;
        if (e.pending >= PIVOTING_PANEL)
            apply_pending(&e);
    }
    apply_pending(&e);
}
