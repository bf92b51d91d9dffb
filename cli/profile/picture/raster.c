#include "profile/picture/raster.h"

#include <assert.h>
#include <stdbool.h>
#include <string.h>

void paint(Raster *raster, int32_t x, int32_t y, int32_t ink)
{
    assert(x >= 0 && x < raster->width && y >= 0 && y < raster->height);
    assert(raster->width * raster->height <= MOST_CELLS);
    uint8_t *cell = &raster->cells[y * raster->width + x];
    if (*cell <= ink)
        *cell = (uint8_t)(ink + 1);
}

static bool has_ink(const Raster *raster, int32_t x, int32_t y, int32_t ink)
{
    return x >= 0 && x < raster->width && y >= 0 && y < raster->height &&
           raster->cells[y * raster->width + x] == ink + 1;
}

/* The length of the run of one ink that starts exactly here; 0 if none does. */
static int32_t run_at(const Raster *raster, int32_t x, int32_t y, int32_t ink)
{
    int32_t length = 0;
    if (!has_ink(raster, x - 1, y, ink))
        while (has_ink(raster, x + length, y, ink))
            length++;
    return length;
}

/* Equal runs below one another make one rectangle. */
static void print_rectangles(FILE *file, const Raster *raster, int32_t ink)
{
    for (int32_t y = 0; y < raster->height; y++)
        for (int32_t x = 0; x < raster->width; x++) {
            const int32_t width = run_at(raster, x, y, ink);
            if (width == 0 || run_at(raster, x, y - 1, ink) == width)
                continue;
            int32_t height = 1;
            while (run_at(raster, x, y + height, ink) == width)
                height++;
            fprintf(file, "M%d %dh%dv%dh-%dz", x, y, width, height, width);
        }
}

void print_raster(FILE *file, const Raster *raster, Box box, const Ink *inks, int32_t ink_count)
{
    const size_t count = (size_t)raster->width * (size_t)raster->height;
    if (count == 0)
        return;
    fprintf(file, "<g transform=\"translate(%g %g)scale(%g %g)\" shape-rendering=\"crispEdges\">\n",
            box.x, box.y, box.width / raster->width, box.height / raster->height);
    for (int32_t ink = 0; ink < ink_count; ink++)
        if (memchr(raster->cells, ink + 1, count)) {
            fprintf(file, "<path fill=\"%s\" opacity=\"%g\" d=\"", inks[ink].colour,
                    inks[ink].opacity);
            print_rectangles(file, raster, ink);
            fputs("\"/>\n", file);
        }
    fputs("</g>\n", file);
}
