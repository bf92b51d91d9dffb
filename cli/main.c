/* The sds program. docs/program.md is its manual. */
#include "commands.h"
#include "program.h"

static const Program sds = {.name = "sds",
                            .summary = "on NVIDIA GPUs and on CPUs",
                            .commands = {[COMMAND_SOLVE] = run_solve,
                                         [COMMAND_ANALYZE] = run_analyze,
                                         [COMMAND_BENCH] = run_bench,
                                         [COMMAND_PROFILE] = run_profile,
                                         [COMMAND_TUNE] = run_tune}};

int main(int argc, char **argv)
{
    return (int)run_program(&sds, argc, argv);
}
