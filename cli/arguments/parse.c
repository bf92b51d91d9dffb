#include "arguments/parse.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { DEFAULT_REPEAT = 10, DEFAULT_BUDGET = 60, DEFAULT_MIN_GAIN = 3 };
enum {
    MOST_REPEATS = 1000000,
    MOST_RHS = 65536,
    MOST_MEMBERS = 65535,
    MOST_SECONDS = 1000000,
    MOST_GAIN = 99
};
static const SDSStructure NO_STRUCTURE = SDS_INDEFINITE + 1;

static void *field_of(Options *options, const Flag *flag)
{
    return (char *)options + flag->field;
}

/* The flag's argument is as "one|two", in the order of its enum. */
static Status take_choice(Options *options, const Flag *flag, const char *value)
{
    const char *word = flag->argument;
    for (int choice = flag->first; *word; choice++) {
        const size_t length = strcspn(word, "|");
        if (strlen(value) == length && strncasecmp(word, value, length) == 0) {
            *(int *)field_of(options, flag) = choice;
            return STATUS_OK;
        }
        word += length + (word[length] == '|');
    }
    return complain(STATUS_INPUT, "--%s takes %s, not \"%s\"", flag->name, flag->argument, value);
}

static Status take_count(Options *options, const Flag *flag, const char *value)
{
    char *end = NULL;
    const long number = strtol(value, &end, 10);
    if (*end || number < 1 || number > flag->most)
        return complain(STATUS_INPUT, "--%s takes a whole number from 1 to %d, not \"%s\"",
                        flag->name, flag->most, value);
    *(int32_t *)field_of(options, flag) = (int32_t)number;
    return STATUS_OK;
}

static Status take_path(Options *options, const Flag *flag, const char *value)
{
    const char **path = field_of(options, flag);
    if (*path)
        return complain(STATUS_INPUT, "--%s is given twice", flag->name);
    *path = value;
    return STATUS_OK;
}

static Status take_setting(Options *options, char *text)
{
    char *equals = strchr(text, '=');
    if (!equals || equals == text)
        return complain(STATUS_INPUT, "--set takes NAME=VALUE, not \"%s\"", text);
    *equals = '\0';
    if (strncmp(text, "ubatch_", strlen("ubatch_")) == 0)
        return complain(STATUS_INPUT, "--set cannot give %s; sds bench --batch N times a batch",
                        text);
    options->settings[options->setting_count++] = (Setting){text, equals + 1};
    return STATUS_OK;
}

enum {
    TIMING = COMMAND_BENCH | COMMAND_PROFILE | COMMAND_TUNE,
    FACTORING = COMMAND_SOLVE | TIMING,
    ANY = FACTORING | COMMAND_ANALYZE
};

#define SETS(its_kind, name) .kind = (its_kind), .field = offsetof(Options, name)

const Flag flags[] = {
    {"rhs", "FILE", FACTORING,
     "right-hand sides, for all matrices or once for each (default: A times ones)",
     .kind = FLAG_RHS},
    {"structure", "spd|symmetric|indefinite", ANY,
     "Cholesky, LDL', or any matrix (default: indefinite; for timing, symmetric)",
     SETS(FLAG_CHOICE, structure)},
    {"signs", "FILE", FACTORING, "+1 for each primal row, -1 for each dual one (default: inferred)",
     SETS(FLAG_INPUT, signs)},
    {"out", "FILE", COMMAND_SOLVE, "write x as a Matrix Market array", SETS(FLAG_OUTPUT, out)},
    {"out", "FILE", COMMAND_TUNE, "write the best tuning here", SETS(FLAG_OUTPUT, out)},
    {"trace", "FILE", COMMAND_PROFILE, "write the tasks' timeline as JSON for Perfetto",
     SETS(FLAG_OUTPUT, trace)},
    {"picture", "FILE", COMMAND_PROFILE, "draw the factor, its tree and the timeline as SVG",
     SETS(FLAG_OUTPUT, picture)},
    {"budget", "SECONDS", COMMAND_TUNE, "for the whole search (default: 60)",
     SETS(FLAG_COUNT, budget), .most = MOST_SECONDS},
    {"min-gain", "PERCENT", COMMAND_TUNE, "ignore smaller gains (default: 3)",
     SETS(FLAG_COUNT, min_gain), .most = MOST_GAIN},
    {"repeat", "N", TIMING & ~COMMAND_TUNE, "timed repeats (default: 10)", SETS(FLAG_COUNT, repeat),
     .most = MOST_REPEATS},
    {"nrhs", "N", TIMING & ~COMMAND_PROFILE, "right-hand sides in each solve",
     SETS(FLAG_COUNT, nrhs), .most = MOST_RHS},
    {"batch", "N", COMMAND_BENCH, "copies of the system, timed as one batch",
     SETS(FLAG_COUNT, batch), .most = MOST_MEMBERS},
    {"precision", "double|float", TIMING | COMMAND_ANALYZE,
     "of the values and the factor (default: double)", SETS(FLAG_CHOICE, precision),
     .first = SDS_FLOAT64},
    {"ordering", "FILE", ANY, "use a saved ordering", SETS(FLAG_INPUT, ordering)},
    {"save-ordering", "FILE", ANY & ~COMMAND_TUNE, "save the ordering",
     SETS(FLAG_OUTPUT, save_ordering)},
    {"backend", "auto|cpu|cuda", ANY, "auto takes CUDA where a GPU can run it",
     SETS(FLAG_CHOICE, backend)},
    {"threads", "N", ANY, "host threads (default: all that the process may use)",
     .kind = FLAG_PARAMETER},
    {"set", "NAME=VALUE", ANY, "a parameter; see sds --help parameters", .kind = FLAG_SETTING},
    {"tuning", "FILE", ANY, "a tuning file, as sds tune writes; --set overrides it",
     SETS(FLAG_INPUT, tuning)},
    {"json", NULL, ANY, "print one JSON object a matrix, on one line", SETS(FLAG_SWITCH, json)},
    {"help", NULL, ANY, "print this help", SETS(FLAG_SWITCH, help)},
    {"version", NULL, ANY, "print the version", SETS(FLAG_SWITCH, version)},
    {0}};

const Verb verbs[] = {
    {"solve", "MATRIX...", COMMAND_SOLVE,
     "Solve A x = b, and give the inertia and the backward error."},
    {"analyze", "MATRIX", COMMAND_ANALYZE,
     "Order the pattern, and give the factor's size, work and memory."},
    {"bench", "MATRIX", COMMAND_BENCH,
     "Time the refactorization and the solve, with the data in place."},
    {"profile", "MATRIX", COMMAND_PROFILE, "Show where the time goes, and what limits the speed."},
    {"tune", "MATRIX...", COMMAND_TUNE,
     "Search for the fastest tuning on this machine, and save it."},
    {0}};

bool has_flag(const Program *program, const Flag *flag)
{
    return !program->lacking_flag || strcmp(flag->name, program->lacking_flag) != 0;
}

static Status take_value(Options *options, const Flag *flag, char *value)
{
    if (flag->kind == FLAG_INPUT || flag->kind == FLAG_RHS)
        options->inputs[options->input_count++] = value;
    switch (flag->kind) {
    case FLAG_CHOICE:
        return take_choice(options, flag, value);
    case FLAG_COUNT:
        return take_count(options, flag, value);
    case FLAG_SETTING:
        return take_setting(options, value);
    case FLAG_PARAMETER:
        options->settings[options->setting_count++] = (Setting){flag->name, value};
        return STATUS_OK;
    case FLAG_RHS:
        options->rhs[options->rhs_count++] = value;
        return STATUS_OK;
    default:
        return take_path(options, flag, value);
    }
}

/* What getopt_long returns. For flags[k] it is FIRST_FLAG + k, which no letter can be. */
enum { OPERAND = 1, NO_VALUE = ':', REFUSED = '?', FIRST_FLAG = 256 };

/* getopt_long made `code` of `word`. It takes abbreviations too, but each would become a promise,
 * and --s could overwrite a file that was meant for --signs. */
static Status take_flag(Options *options, int code, const char *word, bool *given)
{
    const int index = (code == NO_VALUE || code == REFUSED ? optopt : code) - FIRST_FLAG;
    if (index < 0 || strcspn(word, "=") != strlen("--") + strlen(flags[index].name))
        return complain(STATUS_INPUT, "unknown option %s; see %s --help", word, program_name);
    const Flag *flag = &flags[index];
    given[index] = true;
    if (!has_flag(options->program, flag))
        return complain(STATUS_INPUT, "--%s runs only in one process; use sds", flag->name);
    if (code == REFUSED)
        return complain(STATUS_INPUT, "--%s takes no value", flag->name);
    if (flag->kind == FLAG_SWITCH) {
        *(bool *)field_of(options, flag) = true;
        return STATUS_OK;
    }
    if (code == NO_VALUE || !*optarg || (!strchr(word, '=') && strncmp(optarg, "--", 2) == 0))
        return complain(STATUS_INPUT, "--%s needs %s", flag->name, flag->argument);
    return take_value(options, flag, optarg);
}

static Status take_operand(Options *options, const char *word)
{
    if (options->verb) {
        options->matrices[options->matrix_count++] = word;
        options->inputs[options->input_count++] = word;
        return STATUS_OK;
    }
    for (const Verb *verb = verbs; verb->name; verb++)
        if (strcmp(word, verb->name) == 0) {
            if (!options->program->commands[verb->command])
                return complain(STATUS_INPUT, "%s runs only in one process; use sds %s", word,
                                word);
            options->verb = verb;
            return STATUS_OK;
        }
    if (strcmp(word, "parameters") != 0)
        return complain(STATUS_INPUT, "unknown command \"%s\"; see %s --help", word, program_name);
    options->help_parameters = true;
    return STATUS_OK;
}

static bool takes(const Verb *verb, const char *name)
{
    for (const Flag *flag = flags; flag->name; flag++)
        if (strcmp(flag->name, name) == 0 && flag->commands & verb->command)
            return true;
    return false;
}

static Status check_usage(const Options *options, const bool *given)
{
    const Verb *verb = options->verb;
    if (!verb)
        return complain(STATUS_INPUT, "give a command, as in \"%s solve MATRIX\"; see %s --help",
                        program_name, program_name);
    for (int k = 0; flags[k].name; k++)
        if (given[k] && !takes(verb, flags[k].name))
            return complain(STATUS_INPUT, "%s does not take --%s; see %s %s --help", verb->name,
                            flags[k].name, program_name, verb->name);
    if (options->matrix_count == 0)
        return complain(STATUS_INPUT, "%s needs a matrix: a file, or - for standard input",
                        verb->name);
    if (options->matrix_count > 1 && !strstr(verb->operands, "..."))
        return complain(STATUS_INPUT, "%s takes one matrix, not %d", verb->name,
                        options->matrix_count);
    if (verb->command == COMMAND_TUNE && !options->out)
        return complain(STATUS_INPUT, "tune needs --out FILE, for the tuning that it finds");
    if (options->rhs_count > 1 && options->rhs_count != options->matrix_count)
        return complain(STATUS_INPUT, "give --rhs once, or once for each matrix");
    return STATUS_OK;
}

static Status take_words(int argc, char **argv, Options *options)
{
    struct option table[sizeof flags / sizeof *flags] = {0};
    bool given[sizeof flags / sizeof *flags] = {0};
    for (int k = 0; flags[k].name; k++)
        table[k] =
            (struct option){flags[k].name, flags[k].argument ? required_argument : no_argument,
                            NULL, FIRST_FLAG + k};
    /* "-" returns operands where they stand, even under POSIXLY_CORRECT; ":" prints nothing. */
    for (int at = 1, code; (code = getopt_long(argc, argv, "-:h", table, NULL)) != -1; at = optind)
        if (code == OPERAND)
            TRY(take_operand(options, optarg));
        else if (strcmp(argv[at], "-h") == 0)
            options->help = true;
        else
            TRY(take_flag(options, code, argv[at], given));
    for (int at = optind; at < argc; at++) /* after "--" */
        TRY(take_operand(options, argv[at]));
    return options->help || options->version ? STATUS_OK : check_usage(options, given);
}

Status parse_options(const Program *program, int argc, char **argv, Options *options)
{
    *options = (Options){.program = program,
                         .structure = NO_STRUCTURE,
                         .precision = SDS_FLOAT64,
                         .repeat = DEFAULT_REPEAT,
                         .budget = DEFAULT_BUDGET,
                         .min_gain = DEFAULT_MIN_GAIN};
    TRY(ALLOCATE(options->matrices, argc));
    TRY(ALLOCATE(options->rhs, argc));
    TRY(ALLOCATE(options->inputs, argc));
    TRY(ALLOCATE(options->settings, argc));
    TRY(take_words(argc, argv, options));
    if (options->verb && options->structure == NO_STRUCTURE)
        options->structure = options->verb->command & TIMING ? SDS_SYMMETRIC : SDS_INDEFINITE;
    return STATUS_OK;
}
