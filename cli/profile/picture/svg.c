#include "profile/picture/svg.h"

#include <math.h>

#include "output/messages.h"

#define RECTANGLE "<rect x=\"%g\" y=\"%g\" width=\"%g\" height=\"%g\""

void svg_box(FILE *file, Box box, const char *colour)
{
    fprintf(file, RECTANGLE " fill=\"%s\"/>\n", box.x, box.y, box.width, box.height, colour);
}

void svg_outline(FILE *file, Box box, const char *style)
{
    fprintf(file, RECTANGLE " class=\"%s\"/>\n", box.x, box.y, box.width, box.height, style);
}

void svg_line(FILE *file, double x1, double y1, double x2, double y2, const char *style)
{
    fprintf(file, "<path d=\"M%g %gL%g %g\" class=\"%s\"/>\n", x1, y1, x2, y2, style);
}

/* XML has no way to write most control characters, nor U+FFFE and U+FFFF. */
void svg_text(FILE *file, double x, double y, const char *style, const char *text)
{
    fprintf(file, "<text x=\"%g\" y=\"%g\" class=\"%s\">", x, y, style);
    while (*text) {
        const wint_t character = take_character(&text);
        if (!is_printable(character) || character == 0xFFFE || character == 0xFFFF)
            fputc('?', file);
        else
            fprintf(file, wcschr(L"&<>", (wchar_t)character) ? "&#%u;" : "%lc", character);
    }
    fputs("</text>\n", file);
}

void svg_heading(FILE *file, Box box, const char *title, const char *note)
{
    svg_text(file, box.x, box.y - 29, "heading", title);
    svg_text(file, box.x, box.y - 11, "note", note);
}

double tick_step(double extent, int most_ticks)
{
    const double least = fmax(extent / most_ticks, 1), power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}
