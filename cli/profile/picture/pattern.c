/* The pattern of L, with its last columns enlarged in the empty upper triangle. */
#include <math.h>

#include "profile/picture/panels.h"

enum { CELL_PIXELS = 2, INSET_MARGIN = 24 };

/* The inset spans this many times the largest front's rows, and at most this part of L. */
enum { INSET_FRONTS = 4, INSET_PART = 8 };

/* Some last rows and columns of L, on a square of cells. */
typedef struct {
    int64_t first, count, cells;
} View;

static int32_t cell_of(View view, int64_t index)
{
    return (int32_t)((index - view.first) * view.cells / view.count);
}

static void paint_front(Raster *raster, View view, const SDSFront *front)
{
    const int64_t last = front->first_pivot + front->pivots - 1;
    if (last < view.first)
        return;
    const int32_t ink = size_class(front->rows), right = cell_of(view, last);
    const int32_t left = front->first_pivot < view.first ? 0 : cell_of(view, front->first_pivot);
    for (int32_t x = left; x <= right; x++) {
        for (int32_t y = x; y <= right; y++)
            paint(raster, x, y, ink);
        for (int32_t k = 0; k < front->rows - front->pivots; k++)
            paint(raster, x, cell_of(view, front->border[k]), ink);
    }
}

static void draw_last_columns(FILE *file, const Profile *profile, int64_t count, Box box)
{
    if (count == 0)
        return;
    const SDSProfile *trace = profile->phases[0].trace;
    const View view = {profile->report->n - count, count,
                       (int64_t)fmin((double)count, box.width / CELL_PIXELS)};
    Raster raster = {(int32_t)view.cells, (int32_t)view.cells, {0}};
    for (int64_t f = 0; f < trace->front_count; f++)
        paint_front(&raster, view, trace->fronts[f]);
    print_raster(file, &raster, box, size_inks, SIZE_CLASSES);
}

static void draw_inset(FILE *file, const Profile *profile, Box box)
{
    const SDSProfile *trace = profile->phases[0].trace;
    const int64_t n = profile->report->n;
    double most_rows = 0;
    for (int64_t f = 0; f < trace->front_count; f++)
        most_rows = fmax(most_rows, trace->fronts[f]->rows);
    const int64_t count = (int64_t)fmin(INSET_FRONTS * most_rows, (double)n / INSET_PART);

    const double side = box.width / 2 - INSET_MARGIN - 12, right = box.x + box.width;
    const Box inset = {right - 12 - side, box.y + 12, side, side};
    svg_box(file, inset, "#fff");
    draw_last_columns(file, profile, count, inset);
    svg_outline(file, inset, "rule");
    svg_printf(file, right - 20, inset.y + 18, "note end", "the last %s columns",
               grouped(count).text);

    const double source = fmax(3, box.width * (double)count / (double)n),
                 bottom = box.y + box.height;
    svg_outline(file, (Box){right - source, bottom - source, source, source}, "rule");
    svg_line(file, right - source / 2, bottom - source, right - 24, inset.y + side, "rule");
}

void draw_pattern(FILE *file, const Profile *profile, Box box)
{
    const int64_t n = profile->report->n;
    const double per_cell = (double)n * CELL_PIXELS / box.width;
    const Words scale = phrase("A dot shows the largest front in about %s columns and rows",
                               grouped(llround(ceil(per_cell))).text);
    svg_heading(file, box, "The factor L",
                per_cell > 1 ? scale.text : "In the order of elimination");
    svg_box(file, box, PANEL_COLOUR);
    draw_last_columns(file, profile, n, box);
    if (per_cell > 1)
        draw_inset(file, profile, box);
}
