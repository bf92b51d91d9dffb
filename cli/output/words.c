#include "output/words.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

Words phrase(const char *format, ...)
{
    Words words;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words.text, sizeof words.text, format, arguments);
    va_end(arguments);
    return words;
}

Words grouped(int64_t count)
{
    if (count < 1000)
        return phrase("%d", (int)count);
    return phrase("%s,%03d", grouped(count / 1000).text, (int)(count % 1000));
}

/* `prefix` is the amount's own, from -2 (micro) to 0. */
static Words measured(double amount, int prefix, int largest_prefix, const char *unit)
{
    static const char *const prefixes[] = {"us", "ms", "", "k", "M", "G", "T", "P"};
    for (; amount >= 999.5 && prefix < largest_prefix; prefix++)
        amount /= 1000;
    const int decimals = amount == floor(amount) ? 0 : (amount < 99.95) + (amount < 9.995);
    const char *scale = prefixes[prefix + 2];
    return phrase("%.*f%s%s%s", decimals, amount, *scale || *unit ? " " : "", scale,
                  prefix < 0 ? "" : unit);
}

Words amount(double value, const char *unit)
{
    return measured(value, 0, 5, unit);
}

Words duration(double ms)
{
    return measured(1e3 * ms, -2, 0, "s");
}

Words percent(double share)
{
    if (share > 0 && share < 0.0005)
        return phrase("<0.1%%");
    return phrase("%.*f%%", share > 0 && share < 0.0995, 100 * share);
}

Words counted(int64_t count, const char *noun)
{
    return phrase("%s %s%s", grouped(count).text, noun, count == 1 ? "" : "s");
}
