/* A copy of the matrix in the sliced ELLPACK format: each lane of a vector has a row.
 *
 * Within each WINDOW of rows, the slices go by length. So little is padding, and the processor
 * can predict where a row ends. */
#pragma once

#include "matrix/cpu/doubles.h"
#include "matrix/cpu/ranges.h"

/* A slice has a slot for each lane and step. The first step is the diagonal, so its columns are the
 * slice's rows. Padding is a zero in that column too.
 *
 * A row may fill several lanes of the window's last short slice. A long row is dealt to all the
 * lanes of a slice, and the first has its diagonal. */
typedef struct {
    int32_t steps;
    bool is_long;
    real floor[WIDTH]; /* of each lane's size: what row_size allows for underflow */
} Slice;

typedef struct SliceWindow {
    Slice *slices, *end;
    const int32_t *column, *source; /* by slot; the source of padding is NO_INDEX */
    real *value;
} SliceWindow;

#define sds_cpu_slice_rows IN_VARIANT(sds_cpu_slice_rows)
#define sds_cpu_fill_slices IN_VARIANT(sds_cpu_fill_slices)

/* The arrange_rows and fill_slices of MatrixOperations. */
void sds_cpu_slice_rows(const Executor *on, Pool *pool, Rows *rows);
void sds_cpu_fill_slices(const Executor *on, const MatrixView *a);

static inline int32_t window_count(int32_t n)
{
    return n / WINDOW + (n % WINDOW != 0);
}

static inline int32_t window_end(int32_t first, int32_t end)
{
    return end - first > WINDOW ? first + WINDOW : end;
}

/* A number for each row of a window. */
typedef struct {
    Doubles of[WINDOW / WIDTH];
} WindowVector;

INLINE double *entry_for(WindowVector *vector, uint32_t row)
{
    return (double *)vector->of + row % WINDOW;
}

INLINE Doubles vector_from(const WindowVector *vector, uint32_t row)
{
    return vector->of[row % WINDOW / WIDTH];
}

INLINE void scatter(WindowVector *vector, const int32_t rows[WIDTH], Doubles v)
{
    UNROLLED
    for (int lane = 0; lane < WIDTH; lane++)
        *entry_for(vector, rows[lane]) = v[lane];
}
