/* Matching a name or a word against a pattern of the shell's, in any letter case. */
#pragma once

#include <fnmatch.h>
#include <stdbool.h>

static inline bool matches(const char *text, const char *pattern)
{
    return fnmatch(pattern, text, FNM_CASEFOLD | FNM_EXTMATCH | FNM_PERIOD) == 0;
}
