#include "arguments/options.h"

#include <stdlib.h>
#include <string.h>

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
    free((void *)options->inputs);
    free(options->settings);
}
