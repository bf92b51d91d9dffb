/* How many processors, and how much address space, threads may use. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "runtime/integers.h"
#include "runtime/threads.h"

enum { MOST_PROCESSORS = 8192, PATH_BYTES = 1024 };

static void widen_to_places(void *openmp, cpu_set_t *mask)
{
    int (*size_of_place)(int place), ids[CPU_SETSIZE];
    void (*list_place)(int place, int *ids);
    *(void **)&size_of_place = dlsym(openmp, "omp_get_place_num_procs");
    *(void **)&list_place = dlsym(openmp, "omp_get_place_proc_ids");
    cpu_set_t places = {0};
    for (int place = 0; size_of_place && list_place; place++) {
        const int size = size_of_place(place); /* 0 after the last */
        if (size == 0 || size > CPU_SETSIZE)
            break;
        list_place(place, ids);
        for (int i = 0; i < size; i++)
            CPU_SET(ids[i], &places);
        if (place == 0 && !CPU_EQUAL(&places, mask))
            return;
    }
    CPU_OR(mask, mask, &places);
}

void sds_widen_openmp_mask(cpu_set_t *mask)
{
    const bool binds =
        getenv("OMP_PROC_BIND") || getenv("OMP_PLACES") || getenv("GOMP_CPU_AFFINITY");
    void *openmp = binds ? dlopen("libgomp.so.1", RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (!openmp)
        return;
    if (!dlsym(openmp, "kmp_set_defaults")) /* LLVM's, under GNU's name, would bind us if asked. */
        widen_to_places(openmp, mask);
    dlclose(openmp);
}

static int64_t processors_in_mask(void)
{
    cpu_set_t mask[MOST_PROCESSORS / CPU_SETSIZE];
    if (sched_getaffinity(0, sizeof mask, mask) != 0)
        return sysconf(_SC_NPROCESSORS_ONLN);
    sds_widen_openmp_mask(mask);
    return CPU_COUNT_S(sizeof mask, mask);
}

/* Reads up to two numbers from a kernel's file. One that is absent, or "max", reads as 0. */
static void read_numbers(const char *root, const char *group, const char *name, int64_t numbers[2])
{
    char text[2 * PATH_BYTES];
    numbers[0] = numbers[1] = 0;
    (void)snprintf(text, sizeof text, "%s%s/%s", root, group, name);
    FILE *file = fopen(text, "re");
    if (!file)
        return;
    if (fgets(text, sizeof text, file)) {
        char *rest = NULL;
        numbers[0] = strtoll(text, &rest, 10);
        numbers[1] = strtoll(rest, NULL, 10);
    }
    (void)fclose(file);
}

/* One group's own quota, in processors, rounded up. `unified` means version 2 of cgroups. */
static int64_t quota_of_group(const char *group, bool unified)
{
    int64_t limit[2]; /* microseconds allowed, in a period of so many */
    if (unified) {
        read_numbers("/sys/fs/cgroup", group, "cpu.max", limit);
    } else {
        int64_t period[2];
        read_numbers("/sys/fs/cgroup/cpu", group, "cpu.cfs_quota_us", limit);
        read_numbers("/sys/fs/cgroup/cpu", group, "cpu.cfs_period_us", period);
        limit[1] = period[0];
    }
    return limit[0] > 0 && limit[1] > 0 ? (limit[0] - 1) / limit[1] + 1 : MOST_PROCESSORS;
}

/* The tightest quota of a group and its ancestors. Consumes the path. */
static int64_t quota_along_path(char *group, bool unified)
{
    int64_t quota = quota_of_group(group, unified);
    for (char *slash = strrchr(group, '/'); slash; slash = strrchr(group, '/')) {
        *slash = '\0';
        quota = lesser(quota, quota_of_group(group, unified));
    }
    return quota;
}

static bool lists_cpu(char *controllers)
{
    for (char *name = strsep(&controllers, ","); name; name = strsep(&controllers, ","))
        if (strcmp(name, "cpu") == 0)
            return true;
    return false;
}

static int64_t processors_in_quota(void)
{
    int64_t quota = MOST_PROCESSORS;
    FILE *file = fopen("/proc/self/cgroup", "re");
    if (!file)
        return quota;
    char line[PATH_BYTES]; /* id:controllers:path, with no controllers in version 2 */
    while (fgets(line, sizeof line, file)) {
        char *rest = line;
        (void)strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        char *group = strsep(&rest, "\n");
        if (!group)
            continue;
        const bool unified = *controllers == '\0';
        if (unified || lists_cpu(controllers))
            quota = lesser(quota, quota_along_path(group, unified));
    }
    (void)fclose(file);
    return quota;
}

int32_t sds_available_threads(void)
{
    return (int32_t)greater(1, lesser(processors_in_mask(), processors_in_quota()));
}

/* The threads may take an eighth of what is left for stacks, and another for arenas. */
int32_t sds_affordable_workers(int32_t wanted, bool allocate)
{
    enum { ARENA_BYTES = 64 << 20 }; /* glibc maps one, for good, at a thread's first malloc. */
    struct rlimit limit;
    if (wanted <= 1 || getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur > INT64_MAX)
        return wanted;
    pthread_attr_t defaults;
    size_t stack_bytes = 1;
    pthread_attr_init(&defaults);
    pthread_attr_getstacksize(&defaults, &stack_bytes);
    pthread_attr_destroy(&defaults);
    const int64_t bytes = allocate ? ARENA_BYTES : (int64_t)stack_bytes;
    int64_t pages[2]; /* mapped, and resident */
    read_numbers("/proc", "/self", "statm", pages);
    const int64_t left = (int64_t)limit.rlim_cur - pages[0] * sysconf(_SC_PAGESIZE);
    return (int32_t)lesser(wanted, 1 + greater(0, left) / 8 / bytes);
}
