/* The program's commands. Each has said what went wrong by the time that it returns. */
#pragma once

#include "arguments/options.h"

void print_help(const Options *options);
Status run_solve(const Options *options);
Status run_analyze(const Options *options);
Status run_bench(const Options *options);
Status run_profile(const Options *options);
Status run_tune(const Options *options);
