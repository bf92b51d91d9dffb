/* A x for a window of rows, by the rules of row_sum.h. */
#pragma once

#include "matrix/cpu/slices.h"
#include "matrix/row_sum.h"

/* A RowSum in each lane. */
typedef struct {
    Doubles sum, carry, magnitude;
} LaneSums;

INLINE void add_terms(LaneSums *rows, Doubles entry, Doubles x, const Terms terms,
                      const bool compensates)
{
    const Doubles term = terms == EXACT_TERMS ? fused(entry, x, (Doubles){0}) : entry * x;
    const Doubles sum = rows->sum + term, taken = sum - rows->sum;
    const Doubles lost = (rows->sum - (sum - taken)) + (term - taken);
    if (compensates)
        rows->carry += terms == EXACT_TERMS ? lost + fused(entry, x, -term) : lost;
    rows->sum = sum;
    rows->magnitude += magnitudes(term);
}

INLINE LaneSums join_lanes(LaneSums rows)
{
    RowSum row = {.carry = total_of(rows.carry)};
    for (int lane = 0; lane < WIDTH; lane++)
        add_compensated(&row, rows.sum[lane]);
    return (LaneSums){all_lanes(row.sum), all_lanes(row.carry),
                      all_lanes(total_of(rows.magnitude))};
}

INLINE LaneSums sum_slice(const Slice *slice, const int32_t *column, const real *value,
                          Doubles diagonal, const real *x, const Terms terms,
                          const bool compensates)
{
    const Doubles own = gather(x, column), term = diagonal * own;
    LaneSums rows = {0};
    if (compensates)
        add_terms(&rows, diagonal, own, terms, true);
    else
        rows = (LaneSums){term, .magnitude = magnitudes(term)};
    for (int64_t k = WIDTH, end = (int64_t)slice->steps * WIDTH; k < end; k += WIDTH)
        add_terms(&rows, load_reals(value + k, WIDTH), gather(x, column + k), terms, compensates);
    if (slice->is_long)
        rows = join_lanes(rows);
    if (compensates)
        rows.sum += only(magnitudes(rows.sum) < INFINITY, rows.carry);
    return rows;
}

static inline bool has_deltas(const MatrixView *a)
{
    return a->shifts->delta_w != 0 || a->shifts->delta_c != 0;
}

INLINE Doubles slice_shifts(const MatrixView *a, const Slice *slice, const int32_t *column)
{
#define LANE(lane) row_shift(a, column[lane])
    return only(first_lanes(slice->is_long ? 1 : WIDTH), (Doubles)EACH_LANE(LANE));
#undef LANE
}

/* For the window from row `first` on. The sizes are those of row_size, without b. A slice
 * of at most `most_plain` steps is summed without compensation. */
INLINE void sum_window(const MatrixView *a, int32_t first, const real *x, const Terms terms,
                       int32_t most_plain, WindowVector *totals, WindowVector *sizes)
{
    const SliceWindow window = a->rows.windows[first / WINDOW];
    const bool is_shifted = has_deltas(a);
    const int32_t *column = window.column;
    const real *value = window.value;
    for (const Slice *slice = window.slices; slice < window.end; slice++) {
        Doubles diagonal = load_reals(value, WIDTH), floor = load_reals(slice->floor, WIDTH);
        if (is_shifted) {
            diagonal += slice_shifts(a, slice, column);
            floor = largest_of(
                floor, largest_of(magnitudes(diagonal), all_lanes(least_entry(sizeof(real)))) *
                           least_unknown(sizeof(real)));
        }
        const LaneSums rows = terms == EXACT_TERMS || slice->steps > most_plain
                                  ? sum_slice(slice, column, value, diagonal, x, terms, true)
                                  : sum_slice(slice, column, value, diagonal, x, terms, false);
        scatter(totals, column, rows.sum);
        if (sizes)
            scatter(sizes, column, rows.magnitude + floor);
        column += (int64_t)slice->steps * WIDTH;
        value += (int64_t)slice->steps * WIDTH;
    }
}
