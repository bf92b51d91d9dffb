/* Sizes of the hardware, which host code needs too when it plans for it. */
#pragma once

#include <stdint.h>

enum { WARP = 32 };

/* The shared memory that every GPU gives a block without being asked. */
enum { MAX_SHARED_BYTES = 48 * 1024 };

/* One bit for each lane. */
typedef uint32_t LaneMask;

#define ALL_LANES 0xffffffffU
