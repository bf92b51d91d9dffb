/* The tree of fronts, hanging from its roots. A front is as wide as its subtree's columns and as
 * high as its pivots, so the picture's depth is the longest chain of dependent pivots. */
#include <math.h>

#include "profile/picture/panels.h"

/* A front of at least this many cells gives up its last one, to stand apart from the next. */
enum { ROOM_FOR_A_GAP = 4, AXIS_WIDTH = 44 };

typedef struct {
    const SDSProfile *trace;
    const Place *places;
    Box box;
    double across, down; /* pixels for a column, and for a pivot */
} Layout;

/* Returns the depth of the tree, in pivots. */
static int32_t place_fronts(const SDSProfile *trace, Place *places)
{
    for (int64_t f = 0; f < trace->front_count; f++)
        places[f] = (Place){.first_column = trace->fronts[f]->first_pivot};
    for (int64_t f = 0; f < trace->front_count; f++) {
        const int32_t parent = trace->fronts[f]->parent;
        if (parent >= 0 && places[f].first_column < places[parent].first_column)
            places[parent].first_column = places[f].first_column;
    }
    int32_t deepest = 0;
    for (int64_t f = trace->front_count - 1; f >= 0; f--) {
        const SDSFront *front = trace->fronts[f];
        if (front->parent >= 0)
            places[f].depth = places[front->parent].depth + trace->fronts[front->parent]->pivots;
        if (places[f].depth + front->pivots > deepest)
            deepest = places[f].depth + front->pivots;
    }
    return deepest;
}

/* From the corner of the layout's box. */
static Box box_of(const Layout *layout, int64_t f)
{
    const SDSFront *front = layout->trace->fronts[f];
    const Place place = layout->places[f];
    const int32_t columns = front->first_pivot + front->pivots - place.first_column;
    return (Box){place.first_column * layout->across, place.depth * layout->down,
                 columns * layout->across, front->pivots * layout->down};
}

/* A front gets the cells whose centres it covers, so the small ones are sampled. */
static void paint_front(Raster *raster, Box box, int32_t ink)
{
    const int32_t left = (int32_t)lround(box.x), top = (int32_t)lround(box.y);
    int32_t right = (int32_t)lround(box.x + box.width),
            bottom = (int32_t)lround(box.y + box.height);
    right -= right - left >= ROOM_FOR_A_GAP;
    bottom -= bottom - top >= ROOM_FOR_A_GAP && right - left >= ROOM_FOR_A_GAP;
    for (int32_t y = top; y < bottom; y++)
        for (int32_t x = left; x < right; x++)
            paint(raster, x, y, ink);
}

/* The deepest front of the critical path's first task, or -1. */
static int32_t critical_leaf(const Layout *layout)
{
    const SDSProfile *trace = layout->trace;
    if (trace->critical_count == 0)
        return -1;
    const SDSTask *task = trace->tasks[trace->critical_path[0]];
    int32_t leaf = -1;
    for (int32_t k = 0; k < task->front_count; k++)
        if (leaf < 0 || layout->places[task->fronts[k]].depth > layout->places[leaf].depth)
            leaf = task->fronts[k];
    return leaf;
}

/* Through the middle of each front from the leaf to its root, with a point every few pixels. */
static void draw_critical_path(FILE *file, const Layout *layout)
{
    const int32_t leaf = critical_leaf(layout);
    if (leaf < 0)
        return;
    fputs("<polyline class=\"critical\" points=\"", file);
    double last_y = INFINITY;
    for (int32_t f = leaf; f >= 0; f = layout->trace->fronts[f]->parent) {
        const Box front = box_of(layout, f);
        const double y = front.y + front.height / 2;
        if (last_y - y >= 3 || layout->trace->fronts[f]->parent < 0) {
            fprintf(file, "%.1f,%.1f ", layout->box.x + front.x + front.width / 2,
                    layout->box.y + y);
            last_y = y;
        }
    }
    fputs("\"/>\n", file);
}

static void draw_axis(FILE *file, const Layout *layout, int32_t depth)
{
    const int64_t step = (int64_t)tick_step(depth, 6);
    for (int64_t pivots = 0; pivots <= depth; pivots += step) {
        const double x = layout->box.x, y = layout->box.y + (double)pivots * layout->down;
        svg_line(file, x - 4, y, x, y, "rule");
        svg_text(file, x - 7, y + 4, "note end", grouped(pivots).text);
    }
}

void draw_tree(FILE *file, const Profile *profile, Place *places, Box box)
{
    const SDSProfile *trace = profile->phases[0].trace;
    const int32_t depth = place_fronts(trace, places);
    svg_heading(file, box, phrase("The tree, %s deep", counted(depth, "pivot").text).text,
                "A front is as high as its pivots and as wide as its subtree; the red line is the "
                "critical path");
    box.x += AXIS_WIDTH;
    box.width -= AXIS_WIDTH;
    const Layout layout = {trace, places, box, share(box.width, (double)profile->report->n),
                           share(box.height, depth)};
    Raster raster = {(int32_t)box.width, (int32_t)box.height, {0}};
    for (int64_t f = 0; f < trace->front_count; f++)
        paint_front(&raster, box_of(&layout, f), size_class(trace->fronts[f]->rows));
    svg_box(file, box, PANEL_COLOUR);
    print_raster(file, &raster, box, size_inks, SIZE_CLASSES);
    draw_critical_path(file, &layout);
    draw_axis(file, &layout, depth);
}
