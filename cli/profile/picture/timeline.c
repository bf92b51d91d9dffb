/* What each worker does over time. Where there are many, a row stands for several.
 * A cell has the colour of the kind of task that works longest in it, and is pale if its workers
 * are mostly not working. */
#include <math.h>
#include <string.h>

#include "profile/picture/panels.h"

enum { COLUMNS = 1040, MOST_ROWS = 64, MOST_ROW_HEIGHT = 22, MOST_HEIGHT = 192 };
enum { PATH_HEIGHT = 8, PATH_GAP = 4, AXIS_HEIGHT = 20, LABEL_HEIGHT = 18 };

/* A task of at least this many cells gives up its last one, to stand apart from the next. */
enum { ROOM_FOR_A_GAP = 5 };

enum { WAITING = KIND_COUNT, ACTIVITIES, SHADES = 3 };

static const char *const colours[ACTIVITIES] = {
    [SDS_TASK_CHAIN] = "#3b82c4",          [SDS_TASK_SINGLE_TILE] = "#17a08a",
    [SDS_TASK_DIAGONAL_TILE] = "#7c3aad",  [SDS_TASK_PANEL_TILE] = "#e8741e",
    [SDS_TASK_UPDATE_TILE] = "#e9b824",    [SDS_TASK_LIBRARY_FRONT] = "#5b8c2a",
    [SDS_TASK_FORWARD_CHAIN] = "#3b82c4",  [SDS_TASK_FORWARD_BLOCK] = "#7c3aad",
    [SDS_TASK_BACKWARD_CHAIN] = "#17a08a", [SDS_TASK_BACKWARD_BLOCK] = "#e8741e",
    [SDS_TASK_PERMUTATION] = "#e9b824",    [WAITING] = "#c9ced6"};

/* The workers from `first` up to `end`, and the time that they spend in each cell, in cells. */
typedef struct {
    int32_t first, end;
    float time[COLUMNS][ACTIVITIES];
} Row;

/* One, or whole blocks. */
static int32_t workers_in_row(const SDSProfile *trace)
{
    const int32_t unit = trace->workers > MOST_ROWS ? trace->block_workers : 1;
    return unit * (1 + (trace->workers - 1) / (unit * MOST_ROWS));
}

static int32_t row_count(const SDSProfile *trace)
{
    return 1 + (trace->workers - 1) / workers_in_row(trace);
}

static int32_t chart_height(const SDSProfile *trace)
{
    const int32_t rows = row_count(trace), fitting = MOST_HEIGHT / rows;
    return rows * (fitting < MOST_ROW_HEIGHT ? fitting : MOST_ROW_HEIGHT);
}

static void add_time(Row *row, int32_t activity, double from, double to, int32_t workers)
{
    for (int32_t x = (int32_t)from; x < to && x < COLUMNS; x++)
        row->time[x][activity] += (float)(workers * (fmin(to, x + 1) - fmax(from, x)));
}

/* As in a trace file, a task's waiting is shown at its start. */
static void add_task(Row *row, const SDSTask *task, double cells_per_ns)
{
    const int32_t end = task->worker + task->worker_count;
    const int32_t workers =
        (end < row->end ? end : row->end) - (task->worker > row->first ? task->worker : row->first);
    if (workers <= 0)
        return;
    const double begun = (double)(task->start + task->waiting) * cells_per_ns;
    double ended = (double)task->end * cells_per_ns;
    if (workers == row->end - row->first && ended - begun >= ROOM_FOR_A_GAP)
        ended = floor(ended - 0.5);
    add_time(row, WAITING, (double)task->start * cells_per_ns, begun, workers);
    add_time(row, task->kind, begun, ended, workers);
}

static void paint_cell(Raster *raster, const Row *row, int32_t x, int32_t y)
{
    const float *time = row->time[x];
    const double full = row->end - row->first;
    int32_t longest = 0;
    double working = 0;
    for (int32_t kind = 0; kind < KIND_COUNT; kind++) {
        working += time[kind];
        longest = time[kind] > time[longest] ? kind : longest;
    }
    if (working > 0)
        paint(raster, x, y, longest * SHADES + (working > full / 6) + (working > full / 2));
    else if (time[WAITING] > 0)
        paint(raster, x, y, WAITING * SHADES + SHADES - 1);
}

static void draw_rows(FILE *file, const SDSProfile *trace, Box box)
{
    const int32_t group = workers_in_row(trace), rows = row_count(trace);
    Raster raster = {COLUMNS, rows, {0}};
    for (int32_t y = 0; y < rows; y++) {
        Row row = {.first = y * group, .end = y + 1 < rows ? (y + 1) * group : trace->workers};
        for (int64_t t = 0; t < trace->task_count; t++)
            add_task(&row, trace->tasks[t], share(COLUMNS, (double)trace->elapsed));
        for (int32_t x = 0; x < COLUMNS; x++)
            paint_cell(&raster, &row, x, y);
    }
    Ink inks[ACTIVITIES * SHADES];
    for (int32_t ink = 0; ink < ACTIVITIES * SHADES; ink++)
        inks[ink] = (Ink){colours[ink / SHADES], 1 - 0.3 * (SHADES - 1 - ink % SHADES)};
    svg_box(file, box, PANEL_COLOUR);
    print_raster(file, &raster, box, inks, ACTIVITIES * SHADES);
}

static void label_rows(FILE *file, const char *worker, const SDSProfile *trace, Box box)
{
    const int32_t group = workers_in_row(trace), rows = row_count(trace);
    const double height = box.height / rows;
    const int32_t every = (int32_t)ceil(LABEL_HEIGHT / height);
    for (int32_t row = 0; row < rows; row++) {
        const double y = box.y + row * height;
        if (row % every == 0)
            svg_printf(file, box.x - 7, y + fmax(height, 12) / 2 + 4, "note end", "%s %s", worker,
                       grouped((int64_t)row * group).text);
        if (row > 0 && height >= 8)
            svg_box(file, (Box){box.x, y - 0.5, box.width, 1}, "#fff");
    }
}

static void draw_critical_path(FILE *file, const SDSProfile *trace, Box box)
{
    const double cells_per_ns = share(COLUMNS, (double)trace->elapsed);
    Raster raster = {COLUMNS, 1, {0}};
    Stretch stretch = {0};
    for (int64_t k = 0; k < trace->critical_count; k++) {
        stretch = next_critical_stretch(stretch, trace->tasks[trace->critical_path[k]]);
        const int64_t end = llround((double)stretch.end * cells_per_ns);
        for (int64_t x = llround((double)stretch.start * cells_per_ns); x < end && x < COLUMNS; x++)
            paint(&raster, (int32_t)x, 0, 0);
    }
    svg_box(file, box, PANEL_COLOUR);
    print_raster(file, &raster, box, &(Ink){CRITICAL_COLOUR, 1}, 1);
    svg_text(file, box.x - 7, box.y + box.height, "note end", "critical path");
}

static void draw_axis(FILE *file, int64_t elapsed, Box box)
{
    const int64_t step = (int64_t)tick_step((double)elapsed, 10);
    const double unit = step < 1000000 ? 1e3 : 1e6, y = box.y + box.height;
    for (int64_t ns = 0; ns < elapsed; ns += step) {
        const double x = box.x + box.width * share((double)ns, (double)elapsed);
        svg_line(file, x, y, x, y + 4, "rule");
        svg_printf(file, x, y + 17, "note middle", "%g %cs", (double)ns / unit,
                   unit < 1e6 ? 'u' : 'm');
    }
}

/* From the right. Returns the x at which the next one ends. */
static double draw_key(FILE *file, double right, double y, const char *colour, const char *text)
{
    const double x = right - 18 - 6.3 * (double)strlen(text);
    svg_box(file, (Box){x, y - 10, 12, 12}, colour);
    svg_text(file, x + 17, y, "small", text);
    return x - 12;
}

static void draw_legend(FILE *file, const Phase *phase, Box box)
{
    double x = draw_key(file, box.x + box.width, box.y - 29, colours[WAITING], "waiting");
    for (int32_t kind = KIND_COUNT - 1; kind >= 0; kind--)
        if (phase->kinds[kind].count > 0) {
            const Words part = percent(share(phase->kinds[kind].work_ms, phase->all.work_ms));
            x = draw_key(file, x, box.y - 29, colours[kind],
                         phrase("%s %s", sds_task_kind_name(kind), part.text).text);
        }
}

double timeline_height(const Phase *phase)
{
    if (phase->all.count == 0)
        return 0;
    return PATH_HEIGHT + PATH_GAP + chart_height(phase->trace) + AXIS_HEIGHT;
}

void draw_timeline(FILE *file, const Profile *profile, const Phase *phase, Box box)
{
    const SDSProfile *trace = phase->trace;
    const Words title = phrase("The %s%s", phase->name, phase->all.count > 0 ? ", traced" : "");
    svg_heading(file, box, title.text, phase->limit.sentence.text);
    if (phase->all.count == 0)
        return;
    draw_legend(file, phase, box);
    const Box path = {box.x + box.width - COLUMNS, box.y, COLUMNS, PATH_HEIGHT};
    const Box chart = {path.x, path.y + PATH_HEIGHT + PATH_GAP, COLUMNS, chart_height(trace)};
    draw_critical_path(file, trace, path);
    draw_rows(file, trace, chart);
    label_rows(file, profile->worker, trace, chart);
    draw_axis(file, trace->elapsed, chart);
}
