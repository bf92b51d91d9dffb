/* Compressed files and tar archives. ../tools/test_zip.py has the zip archives. */
#include <archive.h>
#include <archive_entry.h>

#include "harness.h"

FOLDER_SUITE(archives);

/* Chosen by number, every format would be linked, and scripts/pack lacks what some of them need. */
typedef int (*Choice)(struct archive *archive);
#define RAW archive_write_set_format_raw
#define TAR archive_write_set_format_ustar
#define GZIP archive_write_add_filter_gzip
#define UNCOMPRESSED archive_write_add_filter_none

/* `members` is a name and its text, and so on until NULL. */
static const char *pack(Choice format, Choice filter, const char *const *members)
{
    struct archive *archive = archive_write_new();
    cr_assert(format(archive) == ARCHIVE_OK);
    cr_assert(filter(archive) == ARCHIVE_OK);
    cr_assert(archive_write_open_filename(archive, "packed") == ARCHIVE_OK);
    for (; *members; members += 2) {
        struct archive_entry *entry = archive_entry_new();
        archive_entry_set_pathname(entry, members[0]);
        archive_entry_set_filetype(entry, AE_IFREG);
        archive_entry_set_size(entry, (la_int64_t)strlen(members[1]));
        cr_assert(archive_write_header(archive, entry) == ARCHIVE_OK);
        cr_assert(archive_write_data(archive, members[1], strlen(members[1])) >= 0);
        archive_entry_free(entry);
    }
    cr_assert(archive_write_free(archive) == ARCHIVE_OK);
    return "packed";
}

static const Choice filters[] = {GZIP, archive_write_add_filter_bzip2, archive_write_add_filter_xz,
                                 archive_write_add_filter_zstd};
static const char *const alone[] = {"a.mtx", SAMPLE, NULL};

Test(archives, every_compression)
{
    for (int k = 0; k < COUNT_OF(filters); k++)
        assert_sample(pack(RAW, filters[k], alone), "compressed");
}

Test(archives, a_cut_file_is_refused)
{
    for (int k = 0; k < COUNT_OF(filters); k++) {
        size_t size = 0;
        const char *bytes = content_of(pack(RAW, filters[k], alone), &size);
        assert_refused(put_bytes("cut", bytes, size - 3), "compressed data ends early");
    }
}

Test(archives, a_wrong_checksum_is_refused)
{
    static const Choice formats[] = {RAW, TAR};
    for (int k = 0; k < COUNT_OF(formats); k++) {
        size_t size = 0;
        char *bytes = content_of(pack(formats[k], GZIP, alone), &size);
        bytes[size - 8] ^= 1;
        assert_refused(put_bytes("damaged", bytes, size), "is damaged");
    }
}

Test(archives, a_download_of_the_collection)
{
    static const char *const members[] = {"m/m_coord.mtx", ARRAY "1 1\n1\n", "m/._m.mtx", "junk",
                                          "m/m_b.mtx",     SAMPLE_RHS,       "m/m.mtx",   SAMPLE,
                                          "m/README.txt",  "words",          NULL};
    const char *path = pack(TAR, GZIP, members);
    assert_sample(path, "the collection");
    Vectors b;
    FileError error;
    cr_assert(read_vectors(path, 3, &b, &error), "%s", error.message);
    cr_assert(b.values[2] == 79);
    free_vectors(&b);
}

Test(archives, exactly_one_matrix_is_needed)
{
    static const char *const two[] = {"a.mtx", SAMPLE, "c.mtx", SAMPLE, NULL};
    static const char *const none[] = {"notes.txt", "words", NULL};
    assert_refused(pack(TAR, UNCOMPRESSED, two), "several candidates");
    assert_refused(pack(TAR, UNCOMPRESSED, none), "holds no matrix");
}
