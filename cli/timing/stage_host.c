#include <stdlib.h>
#include <string.h>

#include "system/session.h"
#include "timing/stage.h"

static Status allocate(void **array, size_t bytes)
{
    *array = malloc(bytes);
    return *array ? STATUS_OK : out_of_memory();
}

static Status copy(void *to, const void *from, size_t bytes)
{
    memcpy(to, from, bytes);
    return STATUS_OK;
}

const Stage host_stage = {SDS_HOST, allocate, free, copy, time_on_host};
