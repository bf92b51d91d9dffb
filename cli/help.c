/* --help, from the tables of commands, flags and parameters. */
#include "arguments/parse.h"
#include "commands.h"

enum { FLAG_COLUMN = 28 };

/* Those that each of `commands` takes. */
static void print_flags(const Program *program, unsigned commands)
{
    for (const Flag *flag = flags; flag->name; flag++)
        if ((flag->commands & commands) == commands && has_flag(program, flag)) {
            int width = printf("  --%s %s", flag->name, flag->argument ? flag->argument : "");
            if (width >= FLAG_COLUMN) {
                putchar('\n');
                width = 0;
            }
            printf("%*s%s\n", FLAG_COLUMN - width, "", flag->help);
        }
}

static void print_overview(const Program *program)
{
    printf("SDS solves sparse symmetric systems, %s.\n\n", program->summary);
    unsigned commands = 0;
    for (const Verb *verb = verbs; verb->name; verb++) {
        if (!program->commands[verb->command])
            continue;
        printf("  %s %-7s %-10s %s\n", program_name, verb->name, verb->operands, verb->help);
        commands |= verb->command;
    }
    printf("\nOptions of every command (%s COMMAND --help has the others):\n", program_name);
    print_flags(program, commands);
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
        printf("usage: %s %s %s [OPTIONS]\n\n%s\n\n", program_name, verb->name, verb->operands,
               verb->help);
        print_flags(options->program, verb->command);
    } else {
        print_overview(options->program);
    }
    puts("\nA matrix is Matrix Market, Rutherford-Boeing, triplets, CSV, Octave text or\n"
         "Ipopt's .iajaa, plain or compressed; - is standard input.\n"
         "Exit status: 0 done, 1 numerical failure, 2 bad input or usage, 3 anything else.");
}
