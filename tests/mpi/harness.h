/* Tests whose body runs on several ranks. The test launches its own program once for each number of
 * ranks, filtered to that test. A failure on any rank fails it, and so does a hang. */
#pragma once

#include <sds/mpi.h>

#include "support/fixture.h"

/* RANKS_TEST(suite, name, 1, 3) runs its body on one rank and then on three. A test whose name ends
 * in _cuda is skipped where there is no device. */
#define RANKS_TEST(suite, name, ...)                                                               \
    static void suite##_##name##_body(void);                                                       \
    Test(suite, name)                                                                              \
    {                                                                                              \
        run_on_ranks(suite##_##name##_body, (const int[]){__VA_ARGS__, 0});                        \
    }                                                                                              \
    static void suite##_##name##_body(void)

/* `counts` ends with 0. */
void run_on_ranks(void (*body)(void), const int *counts);

int rank_in(MPI_Comm comm);
int size_of(MPI_Comm comm);

/* The rest are about MPI_COMM_WORLD. */

bool is_last_rank(void);

/* Collective. Asserts that every rank has rank 0's bytes. */
void assert_same_everywhere(const void *bytes, size_t count, const char *what);

/* Collective. As ASSERT_FAILS, and every rank must have the same message. */
#define ASSERT_ALL_FAIL(call, status, words)                                                       \
    do {                                                                                           \
        ASSERT_FAILS(call, status, words);                                                         \
        assert_same_message();                                                                     \
    } while (0)

void assert_same_message(void);

/* "rank R: ", which starts the message of a failure on that rank alone. */
const char *blaming(int rank);
