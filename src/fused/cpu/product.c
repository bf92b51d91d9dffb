/* The matrix product of large fronts.
 *
 * L's panels are already in the order that the inner kernel reads, so only the other operand is
 * packed: a strip of -L D, which then stays in the first-level cache down a whole tile. */
#include "fused/cpu/factorizer.h"
#include "tuning/tuning.h"

enum {
    HEIGHT = 3,                            /* slivers of the result that are held in registers */
    STRIP = STRIP_COLUMNS(VECTOR_BYTES),   /* and its columns */
    PIECE = LANES < STRIP ? LANES : STRIP, /* the rows of a strip that one sliver holds */
    LINE = 64 / VECTOR_BYTES               /* vectors in a cache line */
};

typedef real Piece __attribute__((vector_size(PIECE * sizeof(real))));

/* The pivots of one pass. */
typedef struct {
    const Vector *panels[MOST_PRODUCT_DEPTH / PANEL + 1]; /* the last twice, for prefetching */
    int64_t full_panels, last_width; /* a narrower panel may follow the full ones */
    const real *pivots;
    Piece strip[MOST_PRODUCT_DEPTH][STRIP / PIECE];
} Operands;

/* Where a strip of the result goes. */
typedef struct {
    Vector *panel; /* its pivot columns: column j of sliver s is panel[s * width + j] */
    int64_t width;
    Vector *update;
    int64_t column;  /* the strip's first */
    Range in_panel;  /* which of its columns are pivot columns of the tile */
    Range in_update; /* and which are border columns */
    int64_t front_pivots;
    bool overwrite_update;
} Target;

INLINE void pack_panel(const int64_t width, Operands *operands, int64_t q, int64_t column,
                       int64_t rows)
{
    UNROLLED
    for (int piece = 0; piece < STRIP / PIECE; piece++) {
        /* Past the front's last sliver, any rows will do. */
        const int64_t row = column + (column + (int64_t)piece * PIECE < rows ? piece * PIECE : 0);
        const real *l = panel_entry((Vector *)operands->panels[q], width, row, 0);
        for (int64_t k = 0; k < width; k++)
            operands->strip[q * PANEL + k][piece] =
                COUNTED(*(const Piece *)(l + k * LANES) * -operands->pivots[q * PANEL + k]);
    }
}

static void pack_strip(Operands *operands, int64_t column, int64_t rows)
{
    for (int64_t q = 0; q < operands->full_panels; q++)
        pack_panel(PANEL, operands, q, column, rows);
    if (operands->last_width > 0)
        pack_panel(operands->last_width, operands, operands->full_panels, column, rows);
}

INLINE void multiply_pivot(const int height, const Vector *l, int64_t width, const real *strip,
                           Vector sum[HEIGHT][STRIP])
{
    UNROLLED
    for (int j = 0; j < STRIP; j++) {
        UNROLLED
        for (int i = 0; i < height; i++)
            sum[i][j] += COUNTED(l[i * width] * strip[j]);
    }
}

INLINE int64_t update_offset(const Target *target, int64_t s)
{
    return update_origin(target->front_pivots, s, LANES) + target->column - target->front_pivots;
}

/* For a strip at an edge of the front, of its pivots or of its triangle. */
static void store_edge(const Target *target, int64_t s, const Vector sum[STRIP])
{
    for (int64_t j = 0; j < target->in_panel.end; j++)
        target->panel[s * target->width + j] += sum[j];
    const int64_t end = lesser(target->in_update.end, (s + 1) * LANES - target->column);
    const int64_t offset = update_offset(target, s);
    for (int64_t j = target->in_update.begin; j < end; j++)
        target->update[offset + j] =
            target->overwrite_update ? sum[j] : target->update[offset + j] + sum[j];
}

/* The slivers of a strip that lies whole in one array. Each is `step` vectors after the last, and
 * the step grows as the update's slivers do. */
typedef struct {
    Vector *next;
    int64_t step, growth;
    bool overwrite;
} Output;

/* `height` slivers of a strip, from sliver s. Meanwhile it asks for the vector `next_strip` of
 * each panel, so that the next packing finds it in cache. */
INLINE void multiply_slivers(const int height, const Operands *operands, Output *output, int64_t s,
                             int64_t next_strip)
{
    Vector sum[HEIGHT][STRIP] = {0}, *columns[HEIGHT];
    UNROLLED
    for (int i = 0; i < height; i++) {
        columns[i] = output->next;
        output->next += output->step;
        output->step += output->growth;
        UNROLLED
        for (int j = 0; j < STRIP; j += LINE)
            __builtin_prefetch(columns[i] + j, 1);
    }
    const real *strip = (const real *)operands->strip;
    for (int64_t q = 0; q < operands->full_panels; q++) {
        const Vector *l = operands->panels[q] + s * PANEL;
        __builtin_prefetch(operands->panels[q] + next_strip, 0, 2);
        const Vector *ahead = operands->panels[q + 1] + s * PANEL;
        /* Unrolled any further, GCC spills the sums. */
        _Pragma("GCC unroll 2") for (int k = 0; k < PANEL; k++, strip += STRIP)
        {
            UNROLLED
            for (int i = 0; i < height; i += LINE)
                __builtin_prefetch(ahead + (int64_t)k * height + i);
            multiply_pivot(height, l + k, PANEL, strip, sum);
        }
    }
    const int64_t width = operands->last_width;
    const Vector *l = operands->panels[operands->full_panels] + s * width;
    for (int64_t k = 0; k < width; k++, strip += STRIP)
        multiply_pivot(height, l + k, width, strip, sum);
    const bool overwrite = output->overwrite;
    UNROLLED
    for (int i = 0; i < height; i++) {
        UNROLLED
        for (int j = 0; j < STRIP; j++)
            columns[i][j] = overwrite ? sum[i][j] : sum[i][j] + columns[i][j];
    }
}

static void multiply_range(const Operands *operands, Output output, int64_t column, Range slivers)
{
    const int64_t next_rows = sliver_of(column + STRIP, LANES) * PANEL;
    for (int64_t s = slivers.begin, step = 0; s < slivers.end; step += LINE) {
        const int64_t next_strip = next_rows + (step & (PANEL * (STRIP / PIECE) - 1));
        const int64_t left = slivers.end - s;
        if (left == 1) {
            multiply_slivers(1, operands, &output, s, next_strip);
            s += 1;
        } else if (left == 2 || left == 4) {
            multiply_slivers(2, operands, &output, s, next_strip);
            s += 2;
        } else {
            multiply_slivers(HEIGHT, operands, &output, s, next_strip);
            s += HEIGHT;
        }
    }
}

static void multiply_edge(const Operands *operands, const Target *target, Range slivers)
{
    enum { AT_ONCE = 4 * HEIGHT };
    Vector sums[AT_ONCE][STRIP];
    for (int64_t first = slivers.begin; first < slivers.end; first += AT_ONCE) {
        const int64_t end = lesser(first + AT_ONCE, slivers.end);
        multiply_range(operands, (Output){sums[0], STRIP, 0, true}, target->column,
                       (Range){first, end});
        for (int64_t s = first; s < end; s++)
            store_edge(target, s, sums[s - first]);
    }
}

static void multiply_strip(const Operands *operands, const Target *target, Range slivers)
{
    const int64_t column = target->column;
    if (target->in_panel.end == STRIP) {
        multiply_range(
            operands,
            (Output){target->panel + slivers.begin * target->width, target->width, 0, false},
            column, slivers);
        return;
    }
    const bool in_update = target->in_update.end - target->in_update.begin == STRIP;
    const int64_t s =
        in_update ? greater(slivers.begin, sliver_of(column + STRIP - 1, LANES)) : slivers.end;
    multiply_edge(operands, target, (Range){slivers.begin, s});
    if (s < slivers.end)
        multiply_range(operands,
                       (Output){target->update + update_offset(target, s),
                                (s + 1) * LANES - target->front_pivots, LANES,
                                target->overwrite_update},
                       column, (Range){s, slivers.end});
}

static void aim_at_strip(const Factorizer *self, const Front *front, Range columns, Target *target)
{
    const int64_t column = target->column, start = panel_start(column);
    const int64_t end = lesser(columns.end - column, STRIP), pivots = front->pivots - column;
    target->in_panel = (Range){0, column < columns.begin ? 0 : lesser(end, pivots)};
    target->in_update = (Range){greater(pivots, 0), end};
    if (pivots > 0) {
        target->width = panel_width(front->pivots, start);
        target->panel = panel_at(self->factor, front, start, target->width) + (column - start);
    }
}

static void subtract_pass(const Factorizer *self, int32_t f, Tile tile, Range pivots)
{
    const Front *front = &self->fronts[f];
    Operands operands;
    operands.full_panels = (pivots.end - pivots.begin) / PANEL;
    operands.last_width = (pivots.end - pivots.begin) % PANEL;
    operands.pivots = self->pivots + front->first_pivot + pivots.begin;
    for (int64_t q = 0; q <= operands.full_panels; q++) {
        const int64_t start = panel_start(lesser(pivots.begin + q * PANEL, pivots.end - 1));
        operands.panels[q] =
            panel_at(self->factor, front, start, panel_width(front->pivots, start));
    }

    Target target = {.update = update_of(&self->updates, f),
                     .front_pivots = front->pivots,
                     .overwrite_update = pivots.begin == 0};
    for (int64_t column = tile.columns.begin & -STRIP; column < tile.columns.end; column += STRIP) {
        target.column = column;
        aim_at_strip(self, front, tile.columns, &target);
        pack_strip(&operands, column, front->rows);
        multiply_strip(&operands, &target,
                       slivers_of((Range){greater(tile.rows.begin, column), tile.rows.end}));
    }
}

void sds_cpu_subtract_product(const Factorizer *self, int32_t front, Tile tile, Range pivots)
{
    const int64_t depth = self->tuning->cpu_product_depth;
    for (int64_t begin = pivots.begin; begin < pivots.end; begin += depth)
        subtract_pass(self, front, tile, (Range){begin, lesser(begin + depth, pivots.end)});
}
