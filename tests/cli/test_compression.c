/* Compressed files. ../tools/test_archives.py has tar and zip, because libarchive's writers for
 * those need libraries that scripts/pack leaves out. So does choosing a filter by its number. */
#include <archive.h>
#include <archive_entry.h>

#include "harness.h"

FOLDER_SUITE(compression);

typedef int (*Filter)(struct archive *archive);

static const Filter filters[] = {archive_write_add_filter_gzip, archive_write_add_filter_bzip2,
                                 archive_write_add_filter_xz, archive_write_add_filter_zstd};

static const char *compress_sample(Filter add_filter)
{
    struct archive *archive = archive_write_new();
    cr_assert(archive_write_set_format_raw(archive) == ARCHIVE_OK);
    cr_assert(add_filter(archive) == ARCHIVE_OK);
    cr_assert(archive_write_open_filename(archive, "packed") == ARCHIVE_OK);
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_filetype(entry, AE_IFREG);
    cr_assert(archive_write_header(archive, entry) == ARCHIVE_OK);
    cr_assert(archive_write_data(archive, SAMPLE, strlen(SAMPLE)) >= 0);
    archive_entry_free(entry);
    cr_assert(archive_write_free(archive) == ARCHIVE_OK);
    return "packed";
}

Test(compression, every_kind)
{
    for (int k = 0; k < COUNT_OF(filters); k++)
        assert_sample(compress_sample(filters[k]), "compressed");
}

Test(compression, a_cut_file_is_refused)
{
    for (int k = 0; k < COUNT_OF(filters); k++) {
        size_t size = 0;
        const char *bytes = content_of(compress_sample(filters[k]), &size);
        assert_refused(put_bytes("cut", bytes, size - 3), "compressed data ends early");
    }
}

Test(compression, a_wrong_checksum_is_refused)
{
    size_t size = 0;
    char *bytes = content_of(compress_sample(archive_write_add_filter_gzip), &size);
    bytes[size - 8] ^= 1;
    assert_refused(put_bytes("damaged", bytes, size), "is damaged");
}
