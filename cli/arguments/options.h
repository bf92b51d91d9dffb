/* What the command line asks for. */
#pragma once

#include "output/messages.h"

typedef enum {
    COMMAND_SOLVE = 1,
    COMMAND_ANALYZE = 2,
    COMMAND_BENCH = 4,
    COMMAND_TUNE = 8,
    COMMAND_PROFILE = 16,
} Command;

typedef struct {
    const char *name, *operands;
    Command command;
    const char *help;
} Verb;

typedef struct {
    const char *name, *value;
} Setting;

typedef struct Options Options;

/* What sets one program apart from another with the same command line. */
typedef struct {
    const char *name, *summary;
    Status (*commands[COMMAND_PROFILE + 1])(const Options *options); /* NULL where it lacks one */
    const char *lacking_flag;                                        /* or NULL */
} Program;

struct Options {
    const Program *program;
    const Verb *verb; /* NULL if none is given */
    bool help, help_parameters, version, json;
    const char **matrices, **rhs, **inputs; /* the last has every file that is to be read */
    int32_t matrix_count, rhs_count, input_count;
    Setting *settings; /* from --set and --threads, in their order */
    int32_t setting_count;
    const char *signs, *out, *ordering, *save_ordering, *tuning, *trace, *picture;
    SDSTuning loaded_tuning; /* all automatic without --tuning */
    SDSStructure structure;
    SDSBackend backend;
    SDSType precision;
    int32_t repeat, nrhs;     /* nrhs is 0 unless given */
    int32_t batch;            /* 0 unless given */
    int32_t budget, min_gain; /* seconds, and per cent */
};

static inline int32_t copies_for(const Options *options)
{
    return options->batch > 0 ? options->batch : 1;
}

void free_options(Options *options);

/* Refuses outputs that cannot be written, or that are also inputs. */
Status check_paths(const Options *options);

/* Reads --tuning, once. Its back end, if it names one, settles --backend auto. */
Status load_tuning(Options *options);

/* Whether --set or its like gives this parameter. */
bool is_set(const Options *options, const char *name);
