/* The picture of sds profile, as an XML parser reads it. */
#include <expat.h>

#include "harness.h"

FOLDER_SUITE(picture);

/* Nothing in the picture may run, or reach outside it. */
static void check_element(void *text, const char *name, const char **attributes)
{
    (void)text;
    char word[64];
    snprintf(word, sizeof word, " %s ", name);
    cr_assert(strstr(" svg style g rect path polyline text ", word), "an element %s", name);
    for (; *attributes; attributes += 2)
        cr_assert(!strstr(attributes[0], "href") && !strstr(attributes[1], "nan") &&
                      !strstr(attributes[1], "inf"),
                  "%s=\"%s\"", attributes[0], attributes[1]);
}

static void add_text(void *text, const char *characters, int length)
{
    strncat(text, characters, (size_t)length);
}

/* Asserts that the picture is well formed, and returns all its text. */
static const char *picture_text(const char *path)
{
    size_t size = 0;
    const char *content = content_of(path, &size);
    char *text = TEST_ARRAY(char, size + 1);
    XML_Parser parser = XML_ParserCreate("UTF-8");
    XML_SetUserData(parser, text);
    XML_SetStartElementHandler(parser, check_element);
    XML_SetCharacterDataHandler(parser, add_text);
    cr_assert(XML_Parse(parser, content, (int)size, XML_TRUE) == XML_STATUS_OK, "line %lu: %s",
              XML_GetCurrentLineNumber(parser), XML_ErrorString(XML_GetErrorCode(parser)));
    XML_ParserFree(parser);
    return text;
}

Test(picture, is_well_formed_and_bounded)
{
    put_grid("a", 120, 0);
    expect("profile a --picture p --backend cpu" SPLIT, 0, "");
    static const char *const parts[] = {"Order 14,400",  "The factor L", "the last",  "The tree",
                                        "critical path", "thread 0",     "panel tile"};
    const char *text = picture_text("p");
    for (int k = 0; k < COUNT_OF(parts); k++)
        ASSERT_HAS(text, parts[k]);
    size_t size = 0;
    content_of("p", &size);
    cr_assert(size < 300000, "%zu bytes", size);
}

CUDA_TEST(picture, shows_the_tiles)
{
    (void)backend;
    put_grid("a", 40, 0);
    expect("profile a --backend cuda --repeat 1 --picture p", 0, "");
    ASSERT_HAS(picture_text("p"), "single tile");
}

Test(picture, a_checked_solve_has_no_timeline)
{
    put("a", SAMPLE);
    expect("profile a --structure indefinite --picture p", 0, "");
    const char *text = picture_text("p");
    cr_assert(strstr(text, "The refactorization, traced") && !strstr(text, "The solve, traced"));
}

Test(picture, names_stay_text)
{
    put(HOSTILE_NAME, SAMPLE);
    expect("profile " HOSTILE_NAME " --picture p", 0, "");
    ASSERT_HAS(picture_text("p"), "x<script>&amp;\"'%s]]>\\\xC3\xA9???\n");
}

Test(picture, the_smallest_matrices)
{
    static const char *const matrices[] = {SYMMETRIC "0 0 0\n", SYMMETRIC "1 1 1\n1 1 2\n"};
    for (int n = 0; n < COUNT_OF(matrices); n++) {
        put("a", matrices[n]);
        expect("profile a --picture p", 0, "");
        cr_assert_not(strstr(picture_text("p"), "nan"));
    }
}
