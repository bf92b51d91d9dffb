/* Printing SVG. Lengths are pixels, and a style is a class of picture.c's style sheet. */
#pragma once

#include <stdio.h>

#include "output/words.h"

#define PANEL_COLOUR "#f6f7f9"

typedef struct {
    double x, y, width, height;
} Box;

void svg_box(FILE *file, Box box, const char *colour);
void svg_outline(FILE *file, Box box, const char *style);
void svg_line(FILE *file, double x1, double y1, double x2, double y2, const char *style);

/* Formats as printf does, and whatever that gives stays text. `y` is the baseline. */
#define svg_printf(file, x, y, style, ...) svg_text(file, x, y, style, phrase(__VA_ARGS__).text)
void svg_text(FILE *file, double x, double y, const char *style, const char *text);

/* A panel's title above its box, and a note under the title. */
void svg_heading(FILE *file, Box box, const char *title, const char *note);

/* The distance between an axis's ticks: 1, 2 or 5 times a power of ten, and at least 1. */
double tick_step(double extent, int most_ticks);
