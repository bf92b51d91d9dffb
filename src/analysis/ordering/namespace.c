#include "analysis/ordering/namespace.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#ifdef __GLIBC__
/* The shared library that the build makes of stand_ins.c. Embedded, it goes wherever SDS goes. */
static const unsigned char stand_ins[] = {
#include "stand_ins_bytes.h"
};

/* A namespace binds names to its first library, then to that one's dependencies, libm and libc.
 * The path goes through a folder's descriptor so that it leads nowhere afterwards: a debugger
 * opens it, and would hang if the file's number had gone to a pipe. */
static void *open_namespace(void)
{
    char path[64];
    struct rlimit file_size; /* To write past it would raise a signal. */
    const int file = memfd_create("sds-stand-ins", MFD_CLOEXEC);
    const int folder = open("/proc/thread-self/fd", O_RDONLY | O_CLOEXEC);
    (void)snprintf(path, sizeof path, "/proc/thread-self/fd/%d/%d", folder, file);
    const bool written = getrlimit(RLIMIT_FSIZE, &file_size) == 0 &&
                         file_size.rlim_cur >= sizeof stand_ins &&
                         write(file, stand_ins, sizeof stand_ins) == sizeof stand_ins;
    void *first = written ? dlmopen(LM_ID_NEWLM, path, RTLD_NOW) : NULL;
    close(folder);
    close(file);
    return first;
}

void *sds_load_private_metis(Hooks hooks)
{
    /* Our own handle leads to the METIS that we were linked with, whatever other the host has. */
    Dl_info found;
    const struct link_map *object;
    void *self = dladdr1(stand_ins, &found, (void **)&object, RTLD_DL_LINKMAP)
                     ? dlopen(object->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE)
                     : NULL;
    if (!self || !dladdr(dlsym(self, "METIS_NodeND"), &found) ||
        !strstr(basename(found.dli_fname), "libmetis"))
        return NULL;
    Lmid_t id;
    void *first = open_namespace();
    if (!first || dlinfo(first, RTLD_DI_LMID, &id) != 0)
        return NULL;
    *(Hooks *)dlsym(first, "sds_hooks") = hooks;
    void *metis = dlmopen(id, found.dli_fname, RTLD_NOW);
    if (!metis)
        dlclose(first);
    return metis;
}
#else
void *sds_load_private_metis(Hooks hooks)
{
    return (void)hooks, NULL;
}
#endif
