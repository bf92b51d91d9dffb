/* A private copy of METIS, which the loader binds to our stand-ins for the C library. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* What the C library would keep for the whole process, kept for one call of METIS. */
typedef struct {
    uint64_t random_state;
    void (*handler)(int signal); /* METIS's own, which unwinds to its entry point */
} CallState;

/* What the stand-ins call. */
typedef struct {
    CallState *(*state)(void);
    void *(*reallocate)(void *memory, size_t bytes); /* never NULL, which METIS would report */
    void (*release)(void *memory);
    void (*fail)(void); /* does not return */
} Hooks;

/* A handle for dlsym, or NULL. A process has room for about ten namespaces, and glibc gives none
 * back from a destructor. So SDS stays loaded from here on, and need never ask again. */
void *sds_load_private_metis(Hooks hooks);
