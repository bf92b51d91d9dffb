/* The fields of SDSTuning, as the library describes them. */
#pragma once

#include <sds/sds.h>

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
    return *(const int32_t *)((const char *)tuning + knob->offset);
}

static inline void set_knob(SDSTuning *tuning, const Knob *knob, int32_t value)
{
    *(int32_t *)((char *)tuning + knob->offset) = value;
}
