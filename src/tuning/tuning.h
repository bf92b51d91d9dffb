/* SDSTuning's fields by name, their ranges and their defaults. */
#pragma once

#include "runtime/device.h"
#include "tuning/fields.h"

/* NULL means the CPU. */
DeviceClass sds_device_class(const Device *device);

/* NULL if there is no such field. */
const SDSTuningField *sds_tuning_find(const char *name);

/* In words, such as "from 1 to 64". */
typedef struct {
    char text[64];
} RangeText;

RangeText sds_tuning_range(const SDSTuningField *field);

int32_t sds_tuning_get(const SDSTuning *tuning, const SDSTuningField *field);

/* Refuses, with the range, a value that is neither in it nor SDS_AUTOMATIC. */
SDSStatus sds_tuning_set(SDSTuning *tuning, const SDSTuningField *field, int64_t value);

/* Checks a caller's struct, of any size or NULL, and copies it. Missing fields are automatic. */
SDSStatus sds_tuning_import(const SDSTuning *given, SDSTuning *tuning);

/* Writes the fields that fit in a caller's struct. */
SDSStatus sds_tuning_export(const SDSTuning *tuning, SDSTuning *given);

/* Copies the fields that only the reordering reads. */
void sds_tuning_copy_ordering(const SDSTuning *from, SDSTuning *to);

/* Replaces each automatic field by its default for `device`, or for the CPU if that is NULL. */
void sds_tuning_fill(SDSTuning *tuning, const Device *device);

/* The same, and then lowers each limit to what the machine can reach. */
void sds_tuning_resolve(SDSTuning *tuning, const Device *device);
