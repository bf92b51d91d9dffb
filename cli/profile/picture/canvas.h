/* What the panels draw on. Each puts its heading above its box, and its axes beside it. */
#pragma once

#include "profile/picture/raster.h"
#include "profile/summary.h"

#define CRITICAL_COLOUR "#e11d48"
#define PANEL_COLOUR "#f6f7f9"

/* A front's place in the tree. */
typedef struct {
    int32_t first_column; /* of its subtree */
    int32_t depth;        /* the pivots of its ancestors */
} Place;

/* Printing a file cannot fail, so its scratch space is allocated beforehand. */
typedef struct {
    FILE *file;
    const Profile *profile;
    Raster *raster;
    Place *places; /* for each front */
} Canvas;
