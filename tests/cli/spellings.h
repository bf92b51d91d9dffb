/* Lists of files, each of which must give the same numbers, or be refused with its cause. */
#pragma once

#include "harness.h"

/* The lower triangle's values, by columns. */
void assert_matrix(const char *text, int32_t n, const double *values, int32_t nnz);

/* Of length 3. */
void assert_vectors(const char *text, int32_t count, const double *values);
void assert_vectors_refused(const char *text, const char *words);

#define FOR_EACH_TEXT(statement, ...)                                                              \
    do {                                                                                           \
        static const char *const texts[] = {__VA_ARGS__};                                          \
        for (int k = 0; k < COUNT_OF(texts); k++)                                                  \
            statement;                                                                             \
    } while (0)
#define FOR_EACH_PAIR(statement, ...)                                                              \
    do {                                                                                           \
        static const char *const pairs[][2] = {__VA_ARGS__};                                       \
        for (int k = 0; k < COUNT_OF(pairs); k++)                                                  \
            statement;                                                                             \
    } while (0)

/* Each text gives SAMPLE, or the vector 7, 0, -2. */
#define ASSERT_SAMPLES(...) FOR_EACH_TEXT(assert_sample(put("a", texts[k]), texts[k]), __VA_ARGS__)
#define ASSERT_VECTORS(...)                                                                        \
    FOR_EACH_TEXT(assert_vectors(texts[k], 1, (double[]){7, 0, -2}), __VA_ARGS__)

/* Each pair is a text, and words of its message. */
#define ASSERT_REFUSALS(...)                                                                       \
    FOR_EACH_PAIR(assert_refused(put("a", pairs[k][0]), pairs[k][1]), __VA_ARGS__)
#define ASSERT_VECTOR_REFUSALS(...)                                                                \
    FOR_EACH_PAIR(assert_vectors_refused(pairs[k][0], pairs[k][1]), __VA_ARGS__)
