/* A folder of its own for each test, and runs of the program in it. */
#pragma once

#include <string.h>
#include <sys/types.h>

#include "files/files.h"
#include "support/fixture.h"
#include "support/scratch.h"

#define FOLDER_SUITE(name) TestSuite(name, .init = enter_folder, .fini = remove_folder)
void enter_folder(void);
void remove_folder(void);

#define SYMMETRIC "%%MatrixMarket matrix coordinate real symmetric\n"
#define GENERAL "%%MatrixMarket matrix coordinate real general\n"
#define ARRAY "%%MatrixMarket matrix array real general\n"

/* A positive definite matrix, and the right-hand side for which x is 1, 2, 3. */
#define SAMPLE_ENTRIES "1 1 4\n2 1 -1.5\n2 2 10\n3 2 2\n3 3 0.25e2\n"
#define SAMPLE SYMMETRIC "3 3 5\n" SAMPLE_ENTRIES
#define SAMPLE_RHS ARRAY "3 1\n1\n24.5\n79\n"

/* Small tiles and no least size for threads, so that a small grid has every kind of CPU task. */
#define SPLIT                                                                                      \
    " --repeat 2 --threads 2 --set cpu_parallel_min_us=0 --set whole_front_rows=32"                \
    " --set cpu_tile=32 "

/* A file's name with markup, a format, a control character and bytes that are no UTF-8. */
#define HOSTILE_NAME "x<script>&amp;\"'%s]]>\\\xC3\xA9\xFF\033\xEF\xBF\xBF"

/* Asserts that the file reads as SAMPLE does, or that it is refused with `words`. */
void assert_sample(const char *path, const char *label);
void assert_refused(const char *path, const char *words);

/* Both return the path. */
const char *put(const char *path, const char *text);
const char *put_bytes(const char *path, const void *bytes, size_t size);

/* The 5-point Laplacian of a square grid, plus `shift` times the identity. */
void put_grid(const char *path, int32_t side, double shift);

/* The whole file, with a NUL after it. `size` may be NULL. */
char *content_of(const char *path, size_t *size);

bool exists(const char *path);

typedef struct {
    int status; /* minus the signal, if one ended it */
    const char *out, *err;
} Outcome;

/* `words` are separated by blanks. "<FILE" is standard input. */
Outcome run_sds(const char *words);
pid_t start_sds(const char *words);
Outcome finish_sds(pid_t process);

/* Asserts the exit status, and that standard error has `cause`. */
Outcome expect(const char *words, int status, const char *cause);

/* The number after the first "key": in the text. */
double json_number(const char *text, const char *key);

#define ASSERT_HAS(text, words) cr_assert(strstr(text, words), "no \"%s\" in: %s", words, text)
