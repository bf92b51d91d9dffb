/* Checks of the paths on a command line, before any work is done. */
#pragma once

#include "arguments/options.h"

/* Refuses outputs that cannot be written, or that are also inputs. */
Status check_paths(const Options *options);
