/* --help, from the tables of commands, flags and parameters. */
#pragma once

#include "arguments/options.h"

void print_help(const Options *options);
