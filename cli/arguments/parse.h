/* The commands and the flags, and the reading of a command line. */
#pragma once

#include "arguments/options.h"

typedef enum {
    FLAG_SWITCH,
    FLAG_CHOICE,
    FLAG_COUNT,
    FLAG_INPUT,
    FLAG_OUTPUT,
    FLAG_RHS,
    FLAG_SETTING,
    FLAG_PARAMETER /* --set, for the parameter of its own name */
} FlagKind;

typedef struct {
    const char *name, *argument; /* `argument` is NULL for a switch */
    unsigned commands;           /* that take it */
    const char *help;
    FlagKind kind;
    size_t field;        /* the offset in Options of what it sets */
    int32_t first, most; /* the value of its first choice; its largest count */
} Flag;

/* Each table ends with a NULL name. */
extern const Flag flags[];
extern const Verb verbs[];

bool has_flag(const Program *program, const Flag *flag);

/* Points into argv, and changes it. Call free_options even if this fails. */
Status parse_options(const Program *program, int argc, char **argv, Options *options);
