/* What each worker does over time. Where there are many, a row stands for several.
 * A cell has the colour of the kind of task that works longest in it, and is pale if its workers
 * are mostly not working. */
#pragma once

#include "profile/picture/canvas.h"

double timeline_height(const Phase *phase);
void draw_timeline(const Canvas *canvas, const Phase *phase, Box box);
