/* A shared library of its own, which precedes the C library in METIS's namespace. */
#include "namespace.h"

#define SAME_AS(function) __attribute__((alias(#function)))

Hooks sds_hooks;

void srand(unsigned seed)
{
    sds_hooks.state()->random_state = seed;
}

/* The top 31 bits of Knuth's 64-bit linear congruential generator. */
int rand(void)
{
    uint64_t *state = &sds_hooks.state()->random_state;
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (int)(*state >> 33);
}

void *signal(int number, void handler(int))
{
    (void)number;
    sds_hooks.state()->handler = handler;
    return NULL;
}
SAME_AS(signal) void *__sysv_signal(int number, void handler(int));

void abort(void)
{
    sds_hooks.fail();
}
SAME_AS(abort) void exit(void), raise(void);

void *realloc(void *memory, size_t bytes)
{
    return sds_hooks.reallocate(memory, bytes);
}

void *malloc(size_t bytes)
{
    return realloc(NULL, bytes);
}

void *calloc(size_t count, size_t bytes)
{
    return __builtin_memset(malloc(count * bytes), 0, count * bytes);
}

void free(void *memory)
{
    if (memory)
        sds_hooks.release(memory);
}

/* A stand-in need not declare the arguments that it ignores, since the caller removes them. */
long printf(void)
{
    return 0;
}
SAME_AS(printf) long fprintf(void), vfprintf(void), puts(void), fputs(void), putchar(void);
SAME_AS(printf) long fputc(void), fwrite(void), perror(void);
SAME_AS(printf) long __printf_chk(void), __fprintf_chk(void), __vfprintf_chk(void);
