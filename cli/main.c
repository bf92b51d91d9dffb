/* The sds program. docs/program.md is its manual. */
#include <locale.h>

#include "arguments/parse.h"
#include "commands.h"

static Status (*const commands[])(const Options *options) = {[COMMAND_SOLVE] = run_solve,
                                                             [COMMAND_ANALYZE] = run_analyze,
                                                             [COMMAND_BENCH] = run_bench,
                                                             [COMMAND_PROFILE] = run_profile,
                                                             [COMMAND_TUNE] = run_tune};

static Status run(Options *options)
{
    if (options->help) {
        print_help(options);
        return STATUS_OK;
    }
    if (options->version) {
        printf("sds %s\n", sds_version());
        return STATUS_OK;
    }
    TRY(check_paths(options));
    TRY(load_tuning(options));
    return commands[options->verb->command](options);
}

int main(int argc, char **argv)
{
    /* Whatever the user's locale, numbers keep their decimal point, and text is UTF-8. */
    setlocale(LC_CTYPE, "C.UTF-8");
    Options options;
    Status status = parse_options(argc, argv, &options);
    if (status == STATUS_OK)
        status = run(&options);
    free_options(&options);
    if (fflush(stdout) != 0 || ferror(stdout))
        status = complain(STATUS_OTHER, "could not write to standard output");
    return (int)status;
}
