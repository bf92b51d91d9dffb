#include "parameters.h"

#include <string.h>

enum { NAME_BYTES = 64, TEXT_BYTES = 64 };

double setting(SDSSolver *solver, const char *name)
{
    double value = 0;
    REQUIRE(sds_get_param(solver, name, SDS_FLOAT64, &value, 1) == SDS_OK);
    return value;
}

/* Any name that the library lists, or a misspelling of one. */
static void choose_name(Choices *choices, char name[NAME_BYTES])
{
    static int32_t count = 1;
    while (sds_param_help(count))
        count++;
    const char *help = sds_param_help(choose(choices, count));
    snprintf(name, NAME_BYTES, "%.*s", (int)strcspn(help, " "), help);
    if (rarely(choices))
        name[choose(choices, 4)] = '?';
}

/* An SDSType, or rarely a number next to those. */
static SDSType choose_type(Choices *choices)
{
    return (SDSType)(rarely(choices) ? choose(choices, SDS_POINTER + 2)
                                     : SDS_FLOAT64 + choose(choices, SDS_TEXT));
}

static int64_t choose_count(const Problem *problem, Choices *choices)
{
    const int64_t n = problem->matrix.n, counts[] = {1, 1, n, n, TEXT_BYTES, 0, 2, 3, n + 1, -1};
    return counts[choose(choices, COUNT_OF(counts))];
}

static Array choose_text(Choices *choices)
{
    static const char *const words[] = {"kkt", "default", "auto", "nd", "metis", "amd",  "natural",
                                        "",    "1,5",     " 1",   "1x", "0x10",  "1e999"};
    const Array text = array_create(SDS_TEXT, SDS_HOST, TEXT_BYTES);
    if (choose(choices, 2))
        snprintf(text.data, TEXT_BYTES, "%.17g", choose_number(choices));
    else
        snprintf(text.data, TEXT_BYTES, "%s", words[choose(choices, COUNT_OF(words))]);
    return text;
}

/* A permutation or signs, in which the first may be any number. Pointers are all NULL. */
static Array choose_numbers(Problem *problem, SDSType type, int64_t count, Choices *choices)
{
    const Array numbers = array_create(type, SDS_HOST, count);
    const bool are_signs = choose(choices, 2);
    int32_t order[MOST_ORDER + 1];
    random_permutation(&problem->random, (int32_t)count, order);
    for (int32_t k = 0; k < count; k++)
        array_set(numbers, k, are_signs ? order[k] % 3 - 1 : order[k] + problem->matrix.base);
    if (count == 1 || (count > 1 && rarely(choices)))
        array_set(numbers, 0, choose_number(choices));
    return numbers;
}

/* Larger values are valid, but only slow. */
static void keep_at_most(SDSSolver *solver, const char *name, double most)
{
    if (setting(solver, name) > most)
        REQUIRE(sds_set_param(solver, name, SDS_FLOAT64, &most, 1) == SDS_OK);
}

void set_any_parameter(SDSSolver *solver, Problem *problem, Choices *choices)
{
    char name[NAME_BYTES], before[TEXT_BYTES] = "", after[TEXT_BYTES] = "";
    choose_name(choices, name);
    const SDSType type = choose_type(choices);
    const int64_t count = choose_count(problem, choices);
    const Array values =
        type == SDS_TEXT ? choose_text(choices) : choose_numbers(problem, type, count, choices);

    const bool was_read = sds_get_param(solver, name, SDS_TEXT, before, sizeof before) == SDS_OK;
    const SDSStatus status =
        sds_set_param(solver, name, type, rarely(choices) ? NULL : values.data, count);
    REQUIRE(status != SDS_ERROR_INTERNAL);
    if (status != SDS_OK && was_read) {
        REQUIRE(sds_get_param(solver, name, SDS_TEXT, after, sizeof after) == SDS_OK);
        REQUIRE(strcmp(before, after) == 0);
    }
    array_destroy(values);
    keep_at_most(solver, "ubatch_size", 1); /* The problem's arrays are for one whole matrix. */
    (void)sds_set_param(solver, "ubatch_mask", SDS_INT32, NULL, 0);
    REQUIRE(sds_set_param(solver, "schur_rows", SDS_INT32, NULL, 0) == SDS_OK);
    keep_at_most(solver, "threads", 4);
    keep_at_most(solver, "ir_n_steps", 20);
    keep_at_most(solver, "check_steps", 5);
}

void get_any_parameter(SDSSolver *solver, const Problem *problem, Choices *choices)
{
    char name[NAME_BYTES];
    choose_name(choices, name);
    const SDSType type = choose_type(choices);
    const int64_t count = choose_count(problem, choices);
    const Array values = array_create(type, SDS_HOST, count);
    const SDSStatus status =
        sds_get_param(solver, name, type, rarely(choices) ? NULL : values.data, count);
    REQUIRE(status != SDS_ERROR_INTERNAL);
    if (status == SDS_OK && type == SDS_TEXT)
        REQUIRE(count > 0 && memchr(values.data, '\0', (size_t)count));
    array_destroy(values);
}
