/* Marks on the kernels' operations that a profile counts. They do nothing here; the tests replace
 * this header, count what runs, and compare that with the figures of the lanes.c files. */
#pragma once

/* One multiplication, multiply-add or division. In CUDA, fma and mma count without a mark. */
#define COUNTED(operation) (operation)

/* One move or addition through an index map. */
#define GATHERED(value) (value)
