/* The counting twin of src/profile/marks.h, for the CUDA kernels and for a build of the CPU's. */
#pragma once

#include "emulator.h"

#define COUNTED(operation) (emulator_count(EMULATOR_OPERATIONS), (operation))
#define GATHERED(value) (emulator_count(EMULATOR_GATHERS), (value))
