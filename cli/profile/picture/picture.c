/* A profile as one SVG picture, which needs no script, font or other file. */
#include <stdlib.h>
#include <string.h>

#include "output/report.h"
#include "profile/picture/panels.h"
#include "profile/views.h"

enum { WIDTH = 1200, MARGIN = 40, INNER = WIDTH - 2 * MARGIN, HEADING = 66, MOST_NAME_BYTES = 70 };
enum { PANELS_TOP = 230, PATTERN_SIDE = 480, RIGHT_COLUMN = 560 };

static const char style_sheet[] =
    "text{font:13px Helvetica,Arial,sans-serif;fill:#1c2430}"
    ".title{font-size:24px;font-weight:bold}.figure{font-size:23px;font-weight:bold}"
    ".heading{font-size:15px;font-weight:bold}.small{font-size:12px}"
    ".note{font-size:12px;fill:#5d6776}.end{text-anchor:end}.middle{text-anchor:middle}"
    ".rule{fill:none;stroke:#98a1ae}"
    ".critical{fill:none;stroke:" CRITICAL_COLOUR ";stroke-width:2;stroke-linejoin:round;"
    "filter:drop-shadow(0 0 1px #fff)drop-shadow(0 0 1px #fff)}";

/* A long path keeps its end. */
static void draw_title(FILE *file, const Profile *profile)
{
    const Report *report = profile->report;
    const char *whole = matrix_name(report), *name = whole;
    while (strlen(name) > MOST_NAME_BYTES)
        take_character(&name);
    svg_printf(file, MARGIN, 50, "title", "%s%s", name == whole ? "" : "...", name);
    svg_printf(file, MARGIN, 74, "plain",
               "Order %s, with %s entries. L has %s entries in %s, under the ordering %s. "
               "%s, %s kernels.",
               grouped(report->n).text, grouped(report->nnz).text, grouped(report->lu_nnz).text,
               counted(report->fronts, "front").text, report->ordering, report->device,
               profile->kernels);
}

static void draw_figures(FILE *file, const Profile *profile)
{
    const Phase *factor = &profile->phases[0];
    const SDSLanes *lanes = &factor->all.lanes;
    const Times *ms = &profile->report->ms;
    const Words figures[][2] = {
        {duration(ms->analysis), phrase("analysis")},
        {duration(ms->refactorization), phrase("refactorization")},
        {duration(ms->solve), phrase("solve")},
        {amount(factor->flop_rate, "flop/s"),
         phrase("%s of the %s ceiling",
                percent(share(factor->flop_rate, factor->ceilings.flop_rate)).text,
                factor->ceilings.source)},
        {phrase("%.1f", share(factor->all.work_ms, factor->all.critical_ms)),
         phrase("work / span, on %s", counted(factor->trace->workers, profile->worker).text)},
        {phrase("%.1f of %d", share(lanes->useful, lanes->operations), factor->trace->lanes),
         phrase("useful lanes an operation")}};
    const int count = sizeof figures / sizeof *figures;
    const double gap = 8, pitch = (INNER + gap) / count;
    for (int k = 0; k < count; k++) {
        const Box tile = {MARGIN + k * pitch, 94, pitch - gap, 66};
        svg_box(file, tile, PANEL_COLOUR);
        svg_text(file, tile.x + 12, tile.y + 31, "figure", figures[k][0].text);
        svg_text(file, tile.x + 12, tile.y + 52, "note", figures[k][1].text);
    }
}

static void draw_page(FILE *file, const Profile *profile, Place *places)
{
    Box timelines[PHASE_COUNT];
    double bottom = PANELS_TOP + PATTERN_SIDE;
    for (int k = 0; k < PHASE_COUNT; k++) {
        timelines[k] = (Box){MARGIN, bottom + HEADING, INNER, timeline_height(&profile->phases[k])};
        bottom = timelines[k].y + timelines[k].height;
    }
    const Box page = {0, 0, WIDTH, bottom + 24};
    fprintf(file,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %g %g\" width=\"%g\" "
            "height=\"%g\">\n<style>%s</style>\n",
            page.width, page.height, page.width, page.height, style_sheet);
    svg_box(file, page, "#fff");
    draw_title(file, profile);
    draw_figures(file, profile);
    const Box pattern = {MARGIN, PANELS_TOP, PATTERN_SIDE, PATTERN_SIDE};
    const double sizes_height = front_sizes_height(profile);
    const Box tree = {RIGHT_COLUMN, PANELS_TOP, WIDTH - MARGIN - RIGHT_COLUMN,
                      PATTERN_SIDE - sizes_height};
    draw_pattern(file, profile, pattern);
    draw_tree(file, profile, places, tree);
    draw_front_sizes(file, profile, (Box){tree.x, tree.y + tree.height, tree.width, sizes_height});
    for (int k = 0; k < PHASE_COUNT; k++)
        draw_timeline(file, profile, &profile->phases[k], timelines[k]);
    fputs("</svg>\n", file);
}

Status write_picture(const char *path, const Profile *profile)
{
    Place *places = NULL;
    TRY(ALLOCATE(places, profile->fronts.count));
    FileError error;
    Output output;
    const bool opened = open_output(path, &output, &error);
    if (opened)
        draw_page(output.file, profile, places);
    free(places);
    return check_file(opened && close_output(&output), &error);
}
