/* The tree of fronts, hanging from its roots. A front is as wide as its subtree's columns and as
 * high as its pivots, so the picture's depth is the longest chain of dependent pivots. */
#pragma once

#include "profile/picture/canvas.h"

void draw_tree(const Canvas *canvas, Box box);
