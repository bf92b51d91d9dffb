#include "tuning/tuning.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "runtime/cuda/warp.h"
#include "runtime/threads.h"

static void store(SDSTuning *tuning, const SDSTuningField *field, int32_t value)
{
    memcpy((char *)tuning + field->offset, &value, sizeof value);
}

static bool holds(const SDSTuning *tuning, const SDSTuningField *field)
{
    return field->offset + sizeof(int32_t) <= tuning->size;
}

static SDSStatus check_size(const SDSTuning *given)
{
    if (given->size < sizeof given->size)
        return sds_fail(SDS_ERROR_ARGUMENT, "tuning.size is %zu; set it to sizeof(SDSTuning)",
                        given->size);
    return SDS_OK;
}

const SDSTuningField *sds_tuning_find(const char *name)
{
    for (int32_t i = 0; i < TUNING_FIELD_COUNT; i++)
        if (strcmp(name, sds_tuning_field(i)->name) == 0)
            return sds_tuning_field(i);
    return NULL;
}

int32_t sds_tuning_get(const SDSTuning *tuning, const SDSTuningField *field)
{
    int32_t value = 0;
    memcpy(&value, (const char *)tuning + field->offset, sizeof value);
    return value;
}

RangeText sds_tuning_range(const SDSTuningField *field)
{
    RangeText range;
    if (field->most - field->least == field->step)
        (void)snprintf(range.text, sizeof range.text, "%d or %d", field->least, field->most);
    else if (field->step > 1)
        (void)snprintf(range.text, sizeof range.text, "a multiple of %d from %d to %d", field->step,
                       field->least, field->most);
    else
        (void)snprintf(range.text, sizeof range.text, "from %d to %d", field->least, field->most);
    return range;
}

SDSStatus sds_tuning_set(SDSTuning *tuning, const SDSTuningField *field, int64_t value)
{
    const bool in_range =
        value >= field->least && value <= field->most && (value - field->least) % field->step == 0;
    if (!in_range && value != SDS_AUTOMATIC)
        return sds_fail(SDS_ERROR_ARGUMENT, "%s is %" PRId64 "; it must be %s, or -1 for automatic",
                        field->name, value, sds_tuning_range(field).text);
    store(tuning, field, (int32_t)value);
    return SDS_OK;
}

SDSStatus sds_tuning_import(const SDSTuning *given, SDSTuning *tuning)
{
    if (given)
        SDS_TRY(check_size(given));
    *tuning = (SDSTuning){.size = sizeof *tuning};
    for (int32_t i = 0; i < TUNING_FIELD_COUNT; i++) {
        const SDSTuningField *field = sds_tuning_field(i);
        const bool present = given && holds(given, field);
        SDS_TRY(
            sds_tuning_set(tuning, field, present ? sds_tuning_get(given, field) : SDS_AUTOMATIC));
    }
    return SDS_OK;
}

SDSStatus sds_tuning_export(const SDSTuning *tuning, SDSTuning *given)
{
    SDS_TRY(check_size(given));
    for (int32_t i = 0; i < TUNING_FIELD_COUNT; i++)
        if (holds(given, sds_tuning_field(i)))
            store(given, sds_tuning_field(i), sds_tuning_get(tuning, sds_tuning_field(i)));
    return SDS_OK;
}

void sds_tuning_copy_ordering(const SDSTuning *from, SDSTuning *to)
{
    for (int32_t i = 0; i < TUNING_FIELD_COUNT; i++)
        if (sds_tuning_field(i)->traits & SDS_ONLY_ORDERS)
            store(to, sds_tuning_field(i), sds_tuning_get(from, sds_tuning_field(i)));
}

/* The known GPUs run from Turing to Blackwell. */
DeviceClass sds_device_class(const Device *device)
{
    if (!device)
        return CLASS_CPU;
    if (device->compute_capability < OLDEST_CAPABILITY || device->compute_capability >= 130)
        return CLASS_UNKNOWN;
    if (device->threads_per_multiprocessor == 2048)
        return CLASS_GPU_2048;
    return device->threads_per_multiprocessor <= 1536 ? CLASS_GPU_1536 : CLASS_UNKNOWN;
}

void sds_tuning_fill(SDSTuning *tuning, const Device *device)
{
    for (int32_t i = 0; i < TUNING_FIELD_COUNT; i++) {
        const SDSTuningField *field = sds_tuning_field(i);
        if (sds_tuning_get(tuning, field) == SDS_AUTOMATIC)
            store(tuning, field, sds_tuning_default(i, sds_device_class(device)));
    }
    if (tuning->threads == SDS_AUTOMATIC) {
        const int32_t available = sds_available_threads(), most = sds_tuning_find("threads")->most;
        tuning->threads = available < most ? available : most;
    }
}

static InstructionSet widest_instruction_set(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return __builtin_cpu_supports("avx512f") ? ISA_AVX512 : ISA_AVX2;
#endif
    return ISA_PORTABLE;
}

static void lower(int32_t *limit, int32_t most)
{
    *limit = *limit < most ? *limit : most;
}

void sds_tuning_resolve(SDSTuning *tuning, const Device *device)
{
    sds_tuning_fill(tuning, device);
    lower(&tuning->cpu_isa, widest_instruction_set());
    if (!device)
        return;
    lower(&tuning->whole_front_rows, WARP);
    int32_t smallest_block = tuning->factor_workgroup;
    lower(&smallest_block, tuning->solve_workgroup);
    lower(&tuning->max_blocks,
          device->multiprocessors * (device->threads_per_multiprocessor / smallest_block));
}
