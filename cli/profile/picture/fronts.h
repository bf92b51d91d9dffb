/* The histogram of front sizes, which is also the legend of the pattern and of the tree. */
#pragma once

#include "profile/picture/canvas.h"

/* For each class of front size. */
extern const Ink size_inks[SIZE_CLASSES];

double front_sizes_height(const Profile *profile);
void draw_front_sizes(const Canvas *canvas, Box box);
