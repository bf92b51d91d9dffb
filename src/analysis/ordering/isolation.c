/* METIS reseeds and draws from `rand`, replaces the handlers of SIGABRT and SIGTERM, and on failure
 * prints, raises a signal or exits. In our private copy, those functions act on one call alone. */
#include "analysis/ordering/isolation.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <unistd.h>

#include "analysis/ordering.h"
#include "analysis/ordering/namespace.h"

/* METIS allocates this much only between steps that take a while: a good time to ask for a stop. */
enum { POLLING_BYTES = 1 << 16 };

/* Precedes each of METIS's allocations, so that a call that is left early leaks nothing. */
typedef struct Block {
    struct Block *previous, *next;
} Block;

typedef struct {
    CallState state;
    Jobs *jobs;   /* NULL if the call cannot be stopped */
    Block blocks; /* the head of a ring */
    int failure;
    jmp_buf exit;
} Call;

/* Serves the constructors and destructors of the copy's libraries. */
static Call between_calls = {.blocks = {&between_calls.blocks, &between_calls.blocks}};
static _Thread_local Call *call = &between_calls;

typedef enum { UNLOADED, PRIVATE, PRIVATE_SERIAL, SHARED } Mode;
static _Atomic Mode mode;
static Metis metis = {METIS_SetDefaultOptions, METIS_NodeND, METIS_ComputeVertexSeparator};

/* Over the loading, and over calls that take turns. The host's callback never runs under it. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void lock(void)
{
    pthread_mutex_lock(&mutex);
}

static void unlock(void)
{
    pthread_mutex_unlock(&mutex);
}

/* Or a child could inherit the held mutex, a half-loaded copy, or the shared METIS's handlers. */
__attribute__((constructor)) static void make_forks_wait(void)
{
    (void)pthread_atfork(lock, unlock, unlock);
}

static CallState *state_of_call(void)
{
    return &call->state;
}

static _Noreturn void leave(int failure)
{
    call->failure = failure;
    if (call->state.handler)
        call->state.handler(SIGABRT);
    longjmp(call->exit, 1);
}

static void fail(void)
{
    leave(METIS_ERROR);
}

static void *reallocate(void *memory, size_t bytes)
{
    if (bytes >= POLLING_BYTES && call->jobs && sds_jobs_check(call->jobs) != SDS_OK)
        leave(METIS_ERROR);
    if (bytes > PTRDIFF_MAX)
        leave(METIS_ERROR_MEMORY);
    Block *block = memory ? realloc((Block *)memory - 1, sizeof(Block) + bytes)
                          : malloc(sizeof(Block) + bytes);
    if (!block)
        leave(METIS_ERROR_MEMORY);
    if (!memory)
        *block = (Block){&call->blocks, call->blocks.next};
    block->previous->next = block->next->previous = block;
    return block + 1;
}

static void release(void *memory)
{
    Block *block = (Block *)memory - 1;
    block->previous->next = block->next;
    block->next->previous = block->previous;
    free(block);
}

static int run_until_left(MetisTask *task, void *context)
{
    if (setjmp(call->exit) != 0)
        return call->failure;
    const int code = task(&metis, context);
    return call->failure != METIS_OK ? call->failure : code;
}

static int run_private(Jobs *jobs, MetisTask *task, void *context)
{
    Call *outer = call; /* the interrupt callback may run another analysis */
    Call inner = {.jobs = jobs, .blocks = {&inner.blocks, &inner.blocks}, .failure = METIS_OK};
    call = &inner;
    const int code = run_until_left(task, context);
    call = outer;
    for (Block *block = inner.blocks.next, *next; block != &inner.blocks; block = next) {
        next = block->next;
        free(block);
    }
    return code;
}

static int run_shared(MetisTask *task, void *context)
{
    static _Alignas(int32_t) char random_state[128];
    struct sigaction on_abort, on_terminate;
    sigaction(SIGABRT, NULL, &on_abort);
    sigaction(SIGTERM, NULL, &on_terminate);
    char *host_state = initstate(1, random_state, sizeof random_state);
    const int code = task(&metis, context);
    setstate(host_state);
    sigaction(SIGABRT, &on_abort, NULL);
    sigaction(SIGTERM, &on_terminate, NULL);
    return code;
}

/* The loader does not say when it fails for want of memory. The shared METIS is no way out then,
 * since it prints or aborts when its own memory runs out. */
static bool has_room_for_copy(void)
{
    enum { COPY_BYTES = 32 << 20 }; /* several times that of METIS and a second C library */
    void *room = mmap(NULL, COPY_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return room != MAP_FAILED && munmap(room, COPY_BYTES) == 0;
}

/* Nor does it say when descriptors have run out, and that too may pass. */
static bool has_descriptors(void)
{
    int spare[] = {eventfd(0, EFD_CLOEXEC), eventfd(0, EFD_CLOEXEC), eventfd(0, EFD_CLOEXEC)};
    const bool has_all = spare[2] >= 0 || (errno != EMFILE && errno != ENFILE);
    for (size_t i = 0; i < sizeof spare / sizeof *spare; i++)
        close(spare[i]);
    return has_all;
}

static Mode load(void)
{
    void *copy = sds_load_private_metis((Hooks){state_of_call, reallocate, release, fail});
    if (!copy)
        return SHARED;
    void (*seed)(uint64_t seed); /* It calls srand, unless METIS has a generator of its own. */
    *(void **)&metis.set_default_options = dlsym(copy, "METIS_SetDefaultOptions");
    *(void **)&metis.node_nd = dlsym(copy, "METIS_NodeND");
    *(void **)&metis.vertex_separator = dlsym(copy, "METIS_ComputeVertexSeparator");
    *(void **)&seed = dlsym(copy, "gk_randinit");
    if (seed)
        seed(1);
    return between_calls.state.random_state == 1 ? PRIVATE : PRIVATE_SERIAL;
}

SDSStatus sds_metis_call(Jobs *jobs, MetisTask *task, void *context)
{
    if (mode == UNLOADED && !has_descriptors())
        return sds_fail(SDS_ERROR_MEMORY, "too many files are open to load METIS");
    int code = METIS_ERROR_MEMORY;
    lock();
    if (mode == UNLOADED && has_room_for_copy())
        mode = load();
    const bool concurrent = mode == PRIVATE;
    if (mode == PRIVATE_SERIAL)
        code = run_private(NULL, task, context);
    if (mode == SHARED)
        code = run_shared(task, context);
    unlock();
    if (concurrent)
        code = run_private(jobs, task, context);
    if (code == METIS_ERROR_MEMORY)
        return sds_fail(SDS_ERROR_MEMORY, "out of host memory in METIS");
    return code == METIS_OK ? SDS_OK
                            : sds_fail(SDS_ERROR_INTERNAL, "METIS failed with code %d", code);
}

const char *sds_metis_mode(void)
{
    return mode == UNLOADED ? "none" : mode == SHARED ? "shared" : "private";
}
