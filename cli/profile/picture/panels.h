/* The panels of the picture. Each puts its heading above its box, and its axes beside it. */
#pragma once

#include "profile/picture/raster.h"
#include "profile/summary.h"

#define CRITICAL_COLOUR "#e11d48"

/* For each class of front size. */
extern const Ink size_inks[SIZE_CLASSES];

double front_sizes_height(const Profile *profile);
void draw_front_sizes(FILE *file, const Profile *profile, Box box);

void draw_pattern(FILE *file, const Profile *profile, Box box);

/* A front's place in the tree. */
typedef struct {
    int32_t first_column; /* of its subtree */
    int32_t depth;        /* the pivots of its ancestors */
} Place;

/* `places` is scratch space, with one for each front. */
void draw_tree(FILE *file, const Profile *profile, Place *places, Box box);

double timeline_height(const Phase *phase);
void draw_timeline(FILE *file, const Profile *profile, const Phase *phase, Box box);
