/* A grid of coloured cells. Drawing through one bounds the picture's size, whatever the matrix. */
#pragma once

#include <stdint.h>

#include "profile/picture/svg.h"

enum { MOST_CELLS = 256 * 1024 };

typedef struct {
    const char *colour;
    double opacity;
} Ink;

typedef struct {
    int32_t width, height;
    uint8_t cells[MOST_CELLS]; /* by rows: 0 for a blank, or one more than the index of an ink */
} Raster;

/* Of two inks in one cell, the later in the list stays. */
void paint(Raster *raster, int32_t x, int32_t y, int32_t ink);

/* Stretches it over the box, as one path of rectangles for each ink. */
void print_raster(FILE *file, const Raster *raster, Box box, const Ink *inks, int32_t ink_count);
