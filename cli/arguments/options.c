#include "arguments/options.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { DEFAULT_REPEAT = 10, DEFAULT_BUDGET = 60, DEFAULT_MIN_GAIN = 3 };
enum { MOST_REPEATS = 1000000, MOST_RHS = 65536, MOST_SECONDS = 1000000, MOST_GAIN = 99 };

/* `words` is as "one|two"; *choice counts from 0. */
static Status choose(const char *name, const char *value, const char *words, int *choice)
{
    const char *word = words;
    for (*choice = 0; *word; ++*choice) {
        const size_t length = strcspn(word, "|");
        if (strlen(value) == length && strncasecmp(word, value, length) == 0)
            return STATUS_OK;
        word += length + (word[length] == '|');
    }
    return complain(STATUS_INPUT, "--%s takes %s, not \"%s\"", name, words, value);
}

static Status parse_count(const char *name, const char *value, int32_t most, int32_t *count)
{
    char *end = NULL;
    const long number = strtol(value, &end, 10);
    if (end == value || *end || number < 1 || number > most)
        return complain(STATUS_INPUT, "--%s takes a whole number from 1 to %d, not \"%s\"", name,
                        most, value);
    *count = (int32_t)number;
    return STATUS_OK;
}

static Status set_path(const char *name, const char *value, const char **path)
{
    if (*path)
        return complain(STATUS_INPUT, "--%s is given twice", name);
    *path = value;
    return STATUS_OK;
}

static Status add_setting(Options *options, char *text)
{
    char *equals = strchr(text, '=');
    if (!equals || equals == text)
        return complain(STATUS_INPUT, "--set takes NAME=VALUE, not \"%s\"", text);
    *equals = '\0';
    options->settings[options->setting_count++] = (Setting){text, equals + 1};
    return STATUS_OK;
}

enum {
    TIMING = COMMAND_BENCH | COMMAND_PROFILE | COMMAND_TUNE,
    FACTORING = COMMAND_SOLVE | TIMING,
    ANY = FACTORING | COMMAND_ANALYZE
};

/* The words of --structure and --backend are in the order of their enums. */
const Flag flags[] = {
    {"rhs", "FILE", FLAG_RHS, FACTORING,
     "right-hand sides, for all matrices or once for each (default: A times ones)"},
    {"structure", "spd|symmetric", FLAG_STRUCTURE, ANY, "Cholesky, or LDL' (default: symmetric)"},
    {"signs", "FILE", FLAG_SIGNS, FACTORING,
     "+1 for each primal row, -1 for each dual one (default: inferred)"},
    {"out", "FILE", FLAG_OUT, COMMAND_SOLVE, "write x as a Matrix Market array"},
    {"out", "FILE", FLAG_OUT, COMMAND_TUNE, "write the best tuning here"},
    {"trace", "FILE", FLAG_TRACE, COMMAND_PROFILE,
     "write the tasks' timeline as JSON for Perfetto"},
    {"picture", "FILE", FLAG_PICTURE, COMMAND_PROFILE,
     "draw the factor, its tree and the timeline as SVG"},
    {"budget", "SECONDS", FLAG_BUDGET, COMMAND_TUNE, "for the whole search (default: 60)"},
    {"min-gain", "PERCENT", FLAG_MIN_GAIN, COMMAND_TUNE, "ignore smaller gains (default: 3)"},
    {"repeat", "N", FLAG_REPEAT, TIMING & ~COMMAND_TUNE, "timed repeats (default: 10)"},
    {"nrhs", "N", FLAG_NRHS, TIMING & ~COMMAND_PROFILE, "right-hand sides in each solve"},
    {"precision", "double|float", FLAG_PRECISION, TIMING | COMMAND_ANALYZE,
     "of the values and the factor (default: double)"},
    {"ordering", "FILE", FLAG_ORDERING, ANY, "use a saved ordering"},
    {"save-ordering", "FILE", FLAG_SAVE_ORDERING, ANY & ~COMMAND_TUNE, "save the ordering"},
    {"backend", "auto|cpu|cuda", FLAG_BACKEND, ANY, "auto takes CUDA where a GPU can run it"},
    {"threads", "N", FLAG_THREADS, ANY, "host threads (default: all that the process may use)"},
    {"set", "NAME=VALUE", FLAG_SET, ANY, "a parameter; see sds --help parameters"},
    {"tuning", "FILE", FLAG_TUNING, ANY, "a tuning file, as sds tune writes; --set overrides it"},
    {"json", NULL, FLAG_JSON, ANY, "print one JSON object a matrix, on one line"},
    {"help", NULL, FLAG_HELP, ANY, "print this help"},
    {"version", NULL, FLAG_VERSION, ANY, "print the version"},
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

const Verb *find_verb(Command command)
{
    for (const Verb *verb = verbs; verb->name; verb++)
        if (verb->command == command)
            return verb;
    return NULL;
}

static Status take_choice(Options *options, const Flag *flag, const char *value)
{
    int choice = 0;
    TRY(choose(flag->name, value, flag->argument, &choice));
    if (flag->id == FLAG_BACKEND)
        options->backend = (SDSBackend)choice;
    else if (flag->id == FLAG_STRUCTURE)
        options->structure = (SDSStructure)choice;
    else
        options->precision = choice == 0 ? SDS_FLOAT64 : SDS_FLOAT32;
    return STATUS_OK;
}

static Status take_argument(Options *options, const Flag *flag, char *value)
{
    switch (flag->id) {
    case FLAG_RHS:
        options->rhs[options->rhs_count++] = value;
        return STATUS_OK;
    case FLAG_THREADS:
        options->settings[options->setting_count++] = (Setting){"threads", value};
        return STATUS_OK;
    case FLAG_SET:
        return add_setting(options, value);
    case FLAG_SIGNS:
        return set_path(flag->name, value, &options->signs);
    case FLAG_OUT:
        return set_path(flag->name, value, &options->out);
    case FLAG_TRACE:
        return set_path(flag->name, value, &options->trace);
    case FLAG_PICTURE:
        return set_path(flag->name, value, &options->picture);
    case FLAG_ORDERING:
        return set_path(flag->name, value, &options->ordering);
    case FLAG_SAVE_ORDERING:
        return set_path(flag->name, value, &options->save_ordering);
    case FLAG_TUNING:
        return set_path(flag->name, value, &options->tuning);
    case FLAG_BUDGET:
        return parse_count(flag->name, value, MOST_SECONDS, &options->budget);
    case FLAG_MIN_GAIN:
        return parse_count(flag->name, value, MOST_GAIN, &options->min_gain);
    case FLAG_REPEAT:
        return parse_count(flag->name, value, MOST_REPEATS, &options->repeat);
    case FLAG_NRHS:
        return parse_count(flag->name, value, MOST_RHS, &options->nrhs);
    default:
        return take_choice(options, flag, value);
    }
}

/* `word` is as "--name" or "--name=value". */
static const Flag *find_flag(const char *word)
{
    if (strcmp(word, "-h") == 0)
        word = "--help";
    const size_t length = strcspn(word, "=");
    for (const Flag *flag = flags; flag->name && word[1] == '-'; flag++)
        if (length == 2 + strlen(flag->name) && strncmp(word + 2, flag->name, length - 2) == 0)
            return flag;
    return NULL;
}

/* Takes the flag at **words, and leaves *words at the last word that it used. */
static Status take_flag(Options *options, char ***words, unsigned *used)
{
    const Flag *flag = find_flag(**words);
    if (!flag)
        return complain(STATUS_INPUT, "unknown option %s; see sds --help", **words);
    *used |= 1U << flag->id;
    char *equals = strchr(**words, '=');
    if (!flag->argument)
        return equals ? complain(STATUS_INPUT, "--%s takes no value", flag->name) : STATUS_OK;
    char *value = equals ? equals + 1 : *++*words;
    if (!value || !*value || (!equals && strncmp(value, "--", 2) == 0))
        return complain(STATUS_INPUT, "--%s needs %s", flag->name, flag->argument);
    return take_argument(options, flag, value);
}

static Status take_operand(Options *options, const char *word)
{
    if (options->command != COMMAND_NONE) {
        options->matrices[options->matrix_count++] = word;
        return STATUS_OK;
    }
    for (const Verb *verb = verbs; verb->name; verb++)
        if (strcmp(word, verb->name) == 0) {
            options->command = verb->command;
            return STATUS_OK;
        }
    if (strcmp(word, "parameters") != 0)
        return complain(STATUS_INPUT, "unknown command \"%s\"; see sds --help", word);
    options->help_parameters = true;
    return STATUS_OK;
}

static Status check_usage(const Options *options, unsigned used)
{
    const Verb *verb = find_verb(options->command);
    if (!verb)
        return complain(STATUS_INPUT, "give a command, as in \"sds solve MATRIX\"; see sds --help");
    for (const Flag *flag = flags; flag->name; flag++)
        if (flag->commands & verb->command)
            used &= ~(1U << flag->id);
    for (const Flag *flag = flags; flag->name; flag++)
        if (used & 1U << flag->id)
            return complain(STATUS_INPUT, "%s does not take --%s; see sds %s --help", verb->name,
                            flag->name, verb->name);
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

Status parse_options(int argc, char **argv, Options *options)
{
    const size_t most = (size_t)argc;
    *options = (Options){.matrices = calloc(most, sizeof(char *)),
                         .rhs = calloc(most, sizeof(char *)),
                         .settings = calloc(most, sizeof(Setting)),
                         .structure = SDS_SYMMETRIC,
                         .precision = SDS_FLOAT64,
                         .repeat = DEFAULT_REPEAT,
                         .budget = DEFAULT_BUDGET,
                         .min_gain = DEFAULT_MIN_GAIN};
    if (!options->matrices || !options->rhs || !options->settings)
        return out_of_memory();
    unsigned used = 0;
    bool only_operands = false;
    for (char **words = argv + 1; *words; words++) {
        if (only_operands || (*words)[0] != '-' || (*words)[1] == '\0')
            TRY(take_operand(options, *words));
        else if (strcmp(*words, "--") == 0)
            only_operands = true;
        else
            TRY(take_flag(options, &words, &used));
    }
    options->json = used & 1U << FLAG_JSON;
    options->help = used & 1U << FLAG_HELP;
    options->version = used & 1U << FLAG_VERSION;
    return options->help || options->version ? STATUS_OK : check_usage(options, used);
}

Status load_tuning(Options *options)
{
    SDSTuning *tuning = &options->loaded_tuning;
    memset(tuning, SDS_AUTOMATIC, sizeof *tuning); /* -1 in each byte is -1 in each field */
    tuning->size = sizeof *tuning;
    if (!options->tuning)
        return STATUS_OK;
    const char *path = strcmp(options->tuning, "-") == 0 ? "/dev/stdin" : options->tuning;
    SDSBackend backend = SDS_BACKEND_AUTO;
    TRY(check_library(sds_load_tuning(path, tuning, &backend)));
    if (options->backend == SDS_BACKEND_AUTO)
        options->backend = backend;
    if (backend != SDS_BACKEND_AUTO && backend != options->backend)
        return complain(
            STATUS_INPUT,
            "%s is a tuning for --backend %s; to use it on another, remove its backend line", path,
            backend == SDS_BACKEND_CPU ? "cpu" : "cuda");
    return STATUS_OK;
}

bool is_set(const Options *options, const char *name)
{
    for (int32_t k = 0; k < options->setting_count; k++)
        if (strcmp(options->settings[k].name, name) == 0)
            return true;
    return false;
}

void free_options(Options *options)
{
    free((void *)options->matrices);
    free((void *)options->rhs);
    free(options->settings);
}
