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

#if defined(__GLIBC__) && defined(__LP64__) && (defined(__x86_64__) || defined(__aarch64__))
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

/* The very METIS that `object` was linked with, whatever other the host has; NULL if static. */
static void *open_linked_metis(const struct link_map *object)
{
    const char *names = NULL; /* On these processors glibc has made the address absolute. */
    for (const Elf64_Dyn *entry = object->l_ld; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_STRTAB)
            memcpy(&names, &entry->d_un.d_ptr, sizeof names);
    for (const Elf64_Dyn *entry = object->l_ld; names && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_NEEDED && strstr(names + entry->d_un.d_val, "libmetis"))
            return dlopen(names + entry->d_un.d_val, RTLD_LAZY | RTLD_NOLOAD);
    return NULL;
}

void *sds_load_private_metis(Hooks hooks)
{
    const struct link_map *self, *linked;
    if (!dladdr1(stand_ins, &(Dl_info){0}, (void **)&self, RTLD_DL_LINKMAP))
        return NULL;
    (void)dlopen(self->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    void *shared = open_linked_metis(self), *first = shared ? open_namespace() : NULL;
    Lmid_t id;
    if (!first || dlinfo(first, RTLD_DI_LMID, &id) != 0 ||
        dlinfo(shared, RTLD_DI_LINKMAP, (void *)&linked) != 0)
        return NULL;
    *(Hooks *)dlsym(first, "sds_hooks") = hooks;
    void *metis = dlmopen(id, linked->l_name, RTLD_NOW);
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
