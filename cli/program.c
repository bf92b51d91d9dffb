#include "program.h"

#include <locale.h>

#include "arguments/parse.h"
#include "commands.h"

static Status run(Options *options)
{
    if (options->help) {
        print_help(options);
        return STATUS_OK;
    }
    if (options->version) {
        printf("%s %s\n", program_name, sds_version());
        return STATUS_OK;
    }
    TRY(check_paths(options));
    TRY(load_tuning(options));
    return options->program->commands[options->verb->command](options);
}

Status run_program(const Program *program, int argc, char **argv)
{
    /* Whatever the user's locale, numbers keep their decimal point, and text is UTF-8. */
    setlocale(LC_CTYPE, "C.UTF-8");
    program_name = program->name;
    Options options;
    Status status = parse_options(program, argc, argv, &options);
    if (status == STATUS_OK)
        status = run(&options);
    free_options(&options);
    if (fflush(stdout) != 0 || ferror(stdout))
        status = complain(STATUS_OTHER, "could not write to standard output");
    return status;
}
