#include "options.h"

#include <stdlib.h>
#include <string.h>

#include "report.h"

#define VARIABLE "SDS_IPOPT_OPTIONS"

typedef bool (*OptionHandler)(const char *name, const char *value, void *context);

static bool for_each_option(OptionHandler handle, void *context)
{
    const char *text = getenv(VARIABLE);
    char *copy = strdup(text ? text : "");
    if (!copy) {
        report("out of memory");
        return false;
    }

    bool fine = true;
    char *rest = copy;
    for (char *name; fine && (name = strtok_r(rest, " \t\n,", &rest));) {
        char *equals = strchr(name, '=');
        if (equals) {
            *equals = '\0';
            fine = handle(name, equals + 1, context);
        } else {
            report(VARIABLE ": expected NAME=VALUE, found '%s'", name);
            fine = false;
        }
    }
    free(copy);
    return fine;
}

static bool take_backend(const char *name, const char *value, void *backend)
{
    static const char *const names[] = {
        [SDS_BACKEND_AUTO] = "auto", [SDS_BACKEND_CPU] = "cpu", [SDS_BACKEND_CUDA] = "cuda"};
    if (strcmp(name, "backend") != 0)
        return true;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (strcmp(value, names[i]) == 0) {
            *(SDSBackend *)backend = (SDSBackend)i;
            return true;
        }
    }
    report(VARIABLE ": backend must be auto, cpu or cuda, not '%s'", value);
    return false;
}

static bool take_parameter(const char *name, const char *value, void *solver)
{
    if (strcmp(name, "check_steps") == 0) {
        report(VARIABLE ": check_steps is not for Ipopt, which needs every inertia checked");
        return false;
    }
    if (strncmp(name, "ubatch_", strlen("ubatch_")) == 0) {
        report(VARIABLE ": %s is not for Ipopt, which has one matrix at a time", name);
        return false;
    }
    if (strcmp(name, "backend") == 0 || sds_set_param(solver, name, SDS_TEXT, value, 0) == SDS_OK)
        return true;
    report(VARIABLE ": %s", sds_error_message());
    return false;
}

bool read_backend_option(SDSBackend *backend)
{
    *backend = SDS_BACKEND_AUTO;
    return for_each_option(take_backend, backend);
}

bool apply_options(SDSSolver *solver)
{
    return for_each_option(take_parameter, solver);
}
