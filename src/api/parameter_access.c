/* Setting, reading and listing by name, for the table of parameters and for SDSTuning's fields. */
#include <inttypes.h>
#include <stdio.h>
#include <strings.h>

#include "api/checks.h"
#include "api/factor_results.h"
#include "api/fixed_settings.h"
#include "api/parameter_table.h"
#include "runtime/spelling.h"
#include "tuning/tuning.h"

enum { HELP_BYTES = 256 };

static SDSStatus read_tuning(const Access *access)
{
    const SDSSolver *solver = access->solver;
    SDSTuning resolved = solver->tuning;
    sds_tuning_fill(&resolved, device_or_null(solver->backend, &solver->device));
    *(int64_t *)access->data = sds_tuning_get(&resolved, sds_tuning_find(access->parameter->name));
    return SDS_OK;
}

static SDSStatus write_tuning(const Access *access)
{
    return sds_tuning_set(&access->solver->tuning, sds_tuning_find(access->parameter->name),
                          *(int64_t *)access->data);
}

static int32_t name_count(void)
{
    return sds_parameter_count + TUNING_FIELD_COUNT;
}

static Parameter parameter_at(int32_t index)
{
    if (index < sds_parameter_count)
        return sds_parameters[index];
    const SDSTuningField *field = sds_tuning_field(index - sds_parameter_count);
    return (Parameter){field->name, SDS_INT64, 1, read_tuning, write_tuning, .help = field->help};
}

static const char *name_at(int32_t index)
{
    return parameter_at(index).name;
}

static SDSStatus find_parameter(const SDSSolver *solver, const char *name, Parameter *parameter)
{
    SDS_TRY(require_pointer(name, "name"));
    for (int32_t i = 0; solver->distribution && solver->distribution->parameters[i].name; i++) {
        *parameter = solver->distribution->parameters[i];
        if (strcmp(name, parameter->name) == 0)
            return SDS_OK;
    }
    for (int32_t i = 0; i < name_count(); i++) {
        *parameter = parameter_at(i);
        if (strcmp(name, parameter->name) == 0)
            return SDS_OK;
    }
    return sds_fail(SDS_ERROR_ARGUMENT, "there is no parameter \"%.64s\"; the nearest is \"%s\"",
                    name, nearest_name(name, name_at, name_count()));
}

static SDSStatus check_type(const Parameter *parameter, SDSType type)
{
    const char *name = parameter->name;
    if (sds_type_bytes(type) == 0)
        return sds_fail(SDS_ERROR_ARGUMENT, "type is %d, which is no SDSType", (int)type);
    if (parameter->type == SDS_TEXT && type != SDS_TEXT && parameter->write != sds_write_fixed)
        return sds_fail(SDS_ERROR_ARGUMENT, "%s is text; use SDS_TEXT", name);
    if (parameter->type == SDS_POINTER && type != SDS_POINTER)
        return sds_fail(SDS_ERROR_ARGUMENT, "%s is a pointer; use SDS_POINTER", name);
    if (parameter->type != SDS_POINTER && type == SDS_POINTER)
        return sds_fail(SDS_ERROR_ARGUMENT, "%s is not a pointer", name);
    if (parameter->length != 1 && type == SDS_TEXT)
        return sds_fail(SDS_ERROR_ARGUMENT, "%s is an array, so it cannot go as text", name);
    return SDS_OK;
}

/* One call of sds_set_param or sds_get_param. */
typedef struct {
    Parameter parameter;
    Access access;
    Pool pool; /* for many values; a few need no allocation */
    union {
        int64_t integers[3];
        int32_t narrow;
        double real;
        void *pointer;
        const char *text;
    } few;
    char number[HELP_BYTES]; /* as text */
} Request;

static SDSStatus begin_request(Request *request, SDSSolver *solver, const ParameterCall *call)
{
    SDS_TRY(find_parameter(solver, call->name, &request->parameter));
    SDS_TRY(check_type(&request->parameter, call->type));
    request->access = (Access){&request->parameter, solver, .data = &request->few};
    return SDS_OK;
}

/* Sets the access's count to the parameter's length. */
static SDSStatus find_length(Request *request)
{
    Access *access = &request->access;
    const int64_t n = access->solver->pattern.n, length = request->parameter.length;
    if (length == L_ENTRIES)
        return sds_read_l_nnz(
            &(Access){&request->parameter, access->solver, .data = &access->count});
    access->count = length == N_VALUES     ? n
                    : length == N_OFFSETS  ? n + 1
                    : length == TWICE_N    ? 2 * n
                    : length == SCHUR_ROWS ? access->solver->schur.count
                    : length == ALL_ROWS   ? access->solver->distribution->n
                                           : length;
    return SDS_OK;
}

static int32_t members_of(const Request *request)
{
    return request->parameter.is_of_each ? request->access.solver->members.count : 1;
}

static SDSStatus make_room(Request *request, int64_t count)
{
    const size_t bytes = sds_type_bytes(request->parameter.type);
    if (request->parameter.type != SDS_TEXT && (size_t)count * bytes > sizeof request->few)
        request->access.data = sds_pool_array(&request->pool, count, bytes);
    return request->pool.status;
}

/* A real number of each member may be given once for all. */
static SDSStatus check_count(Request *request, int64_t count)
{
    const Parameter *parameter = &request->parameter;
    const int32_t n = request->access.solver->pattern.n;
    SDS_TRY(find_length(request));
    const int64_t length = request->access.count * members_of(request);
    request->access.count = count;
    if (parameter->length == SCHUR_ROWS && (count < 0 || count > n))
        return sds_fail(SDS_ERROR_ARGUMENT, "%s takes at most n = %d values, but count is %" PRId64,
                        parameter->name, n, count);
    const bool serves_all = parameter->is_of_each && parameter->type == SDS_FLOAT64;
    if (parameter->length == SCHUR_ROWS || count == length || (serves_all && count == 1))
        return SDS_OK;
    return sds_fail(SDS_ERROR_ARGUMENT, "%s takes %s%" PRId64 " value%s, but count is %" PRId64,
                    parameter->name, serves_all && length > 1 ? "1 or " : "", length,
                    length == 1 ? "" : "s", count);
}

static SDSStatus write_values(Request *request, Values given)
{
    const Parameter *parameter = &request->parameter;
    if (!parameter->write)
        return sds_fail(SDS_ERROR_ARGUMENT, "%s is a result; it cannot be set", parameter->name);
    if (parameter->type == SDS_INT32 && given.count == 0) { /* Only arrays have that type. */
        request->access.data = NULL;
        return parameter->write(&request->access);
    }
    SDS_TRY(require_pointer(given.data, "values"));
    SDS_TRY(check_count(request, given.count));
    SDS_TRY(make_room(request, given.count));
    if (parameter->type == SDS_TEXT && given.type != SDS_TEXT) {
        SDS_TRY(sds_values_convert(parameter->name, given, SDS_TEXT, request->number,
                                   sizeof request->number));
        request->few.text = request->number;
    } else if (parameter->type == SDS_TEXT) {
        request->few.text = given.data;
    } else if (parameter->write == write_tuning && given.type == SDS_TEXT &&
               strcasecmp(given.data, "auto") == 0) {
        request->few.integers[0] = SDS_AUTOMATIC;
    } else {
        SDS_TRY(sds_values_convert(parameter->name, given, parameter->type, request->access.data,
                                   given.count));
    }
    return parameter->write(&request->access);
}

static SDSStatus set_param(SDSSolver *solver, const ParameterCall *call)
{
    Request request = {0};
    SDS_TRY(begin_request(&request, solver, call));
    const Values given = {call->type, call->values, call->type == SDS_TEXT ? 1 : call->count};
    SDSStatus status = SDS_OK;
    ON_SOLVERS_DEVICE(solver, status, write_values(&request, given));
    sds_pool_free(&request.pool);
    return status;
}

SDSStatus sds_set_param(SDSSolver *solver, const char *name, SDSType type, const void *values,
                        int64_t count)
{
    SDS_TRY(require_pointer(solver, "solver"));
    const ParameterCall call = {name, type, (void *)values, count, set_param};
    return (solver->distribution ? solver->distribution->set_param : set_param)(solver, &call);
}

static SDSStatus read_values(Request *request, SDSType type, void *values, int64_t count)
{
    const Parameter *parameter = &request->parameter;
    SDS_TRY(find_length(request));
    const int64_t length = request->access.count * members_of(request);
    if (length > 0)
        SDS_TRY(require_pointer(values, "values"));
    if (type == SDS_TEXT && length > 1)
        return sds_fail(SDS_ERROR_ARGUMENT,
                        "%s has a value for each member of the batch, so it cannot go as text",
                        parameter->name);
    SDS_TRY(make_room(request, length));
    for (Access own = request->access; own.member < members_of(request); own.member++) {
        SDS_TRY(parameter->read(&own));
        own.data = (char *)own.data + (size_t)own.count * sds_type_bytes(parameter->type);
    }
    const Values own = {parameter->type,
                        parameter->type == SDS_TEXT ? request->few.text : request->access.data,
                        length};
    return sds_values_convert(parameter->name, own, type, values, count);
}

static SDSStatus get_param(SDSSolver *solver, const ParameterCall *call)
{
    Request request = {0};
    SDS_TRY(begin_request(&request, solver, call));
    SDSStatus status = SDS_OK;
    ON_SOLVERS_DEVICE(solver, status, read_values(&request, call->type, call->values, call->count));
    sds_pool_free(&request.pool);
    return status;
}

SDSStatus sds_get_param(SDSSolver *solver, const char *name, SDSType type, void *values,
                        int64_t count)
{
    SDS_TRY(require_pointer(solver, "solver"));
    const ParameterCall call = {name, type, values, count, get_param};
    return (solver->distribution ? solver->distribution->get_param : get_param)(solver, &call);
}

const char *sds_param_help(int32_t index)
{
    static _Thread_local char line[HELP_BYTES];
    if (index < 0 || index >= name_count())
        return NULL;
    const Parameter parameter = parameter_at(index);
    const SDSTuningField *field = sds_tuning_field(index - sds_parameter_count);
    if (field)
        (void)snprintf(line, sizeof line, "%s (tuning, %s): %s", field->name,
                       sds_tuning_range(field).text, field->help);
    else
        (void)snprintf(line, sizeof line, "%s (%s): %s", parameter.name,
                       parameter.write ? "setting" : "result", parameter.help);
    return line;
}
