/* From a command line to an exit status. */
#pragma once

#include "arguments/options.h"

Status run_program(const Program *program, int argc, char **argv);
