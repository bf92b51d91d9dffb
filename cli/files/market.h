/* Matrix Market: a banner, a line of sizes, then entries with their indices ("coordinate") or
 * all values by columns ("array"). */
#pragma once

#include "entries.h"

bool is_market_banner(const char *line);

/* `line` is the banner. */
bool parse_market(Text *text, char *line, Want want, Entries *entries);
