/* The fields of SDSTuning, as the library describes them. */
#pragma once

#include <sds/sds.h>
#include <string.h>

typedef SDSTuningField Knob;

/* Those that matter most come first. NULL past the last. A newer library may have fields that our
 * struct lacks. */
static inline const Knob *knob_at(int32_t index)
{
    const Knob *knob = NULL;
    for (int32_t k = 0; (knob = sds_tuning_field(k)); k++)
        if (knob->offset < sizeof(SDSTuning) && index-- == 0)
            break;
    return knob;
}

static inline int32_t get_knob(const SDSTuning *tuning, const Knob *knob)
{
    int32_t value = 0;
    memcpy(&value, (const char *)tuning + knob->offset, sizeof value);
    return value;
}

static inline void set_knob(SDSTuning *tuning, const Knob *knob, int32_t value)
{
    memcpy((char *)tuning + knob->offset, &value, sizeof value);
}
