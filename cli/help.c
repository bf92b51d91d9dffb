/* --help, from the tables of commands, flags and parameters. */
#include "arguments/parse.h"
#include "commands.h"

enum { FLAG_COLUMN = 28 };

/* Those that each of `commands` takes. */
static void print_flags(unsigned commands)
{
    for (const Flag *flag = flags; flag->name; flag++)
        if ((flag->commands & commands) == commands) {
            int width = printf("  --%s %s", flag->name, flag->argument ? flag->argument : "");
            if (width >= FLAG_COLUMN) {
                putchar('\n');
                width = 0;
            }
            printf("%*s%s\n", FLAG_COLUMN - width, "", flag->help);
        }
}

static void print_overview(void)
{
    puts("SDS solves sparse symmetric systems, on NVIDIA GPUs and on CPUs.\n");
    unsigned commands = 0;
    for (const Verb *verb = verbs; verb->name; verb++) {
        printf("  sds %-7s %-10s %s\n", verb->name, verb->operands, verb->help);
        commands |= verb->command;
    }
    puts("\nOptions of every command (sds COMMAND --help has the others):");
    print_flags(commands);
}

void print_help(const Options *options)
{
    if (options->help_parameters) {
        for (int32_t index = 0; sds_param_help(index); index++)
            puts(sds_param_help(index));
        return;
    }
    const Verb *verb = options->verb;
    if (verb) {
        printf("usage: sds %s %s [OPTIONS]\n\n%s\n\n", verb->name, verb->operands, verb->help);
        print_flags(verb->command);
    } else {
        print_overview();
    }
    puts("\nA matrix is Matrix Market, Rutherford-Boeing, triplets, CSV, Octave text or\n"
         "Ipopt's .iajaa, plain or compressed; - is standard input.\n"
         "Exit status: 0 done, 1 numerical failure, 2 bad input or usage, 3 anything else.");
}
