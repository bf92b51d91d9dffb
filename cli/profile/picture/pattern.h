/* The pattern of L, with its last columns enlarged in the empty upper triangle. */
#pragma once

#include "profile/picture/canvas.h"

void draw_pattern(const Canvas *canvas, Box box);
