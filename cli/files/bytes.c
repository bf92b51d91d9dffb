/* zlib undoes gzip, whose checksum libarchive ignores, and passes all else on to libarchive. */
#include "bytes.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <locale.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "pattern.h"

enum { PROGRESS_DELAY_MS = 300, PROGRESS_PERIOD_MS = 100 };

static void show_progress(Bytes *bytes)
{
    if (!bytes->on_terminal || now_ms() < bytes->next_progress_ms)
        return;
    bytes->next_progress_ms = now_ms() + PROGRESS_PERIOD_MS;
    bytes->progress_shown = true;
    if (bytes->file_size > 0)
        fprintf(stderr, "\rreading: %3.0f%% of %.0f MB",
                100.0 * (double)gzoffset(bytes->file) / (double)bytes->file_size,
                (double)bytes->file_size / 1e6);
    else
        fprintf(stderr, "\rreading: %.0f MB", (double)gztell(bytes->file) / 1e6);
}

static la_ssize_t read_block(struct archive *archive, void *context, const void **block)
{
    (void)archive;
    Bytes *bytes = context;
    const int size = gzread(bytes->file, bytes->block, sizeof bytes->block);
    int status = Z_OK;
    gzerror(bytes->file, &status);
    if (status == Z_ERRNO || status == Z_MEM_ERROR)
        record_system_fault(bytes->error, status == Z_ERRNO ? errno : ENOMEM);
    else if (status != Z_OK)
        record_fault(bytes->error, 0, "the compressed data %s",
                     status == Z_BUF_ERROR ? "ends early" : "is damaged");
    show_progress(bytes);
    *block = bytes->block;
    return status == Z_OK ? size : ARCHIVE_FATAL;
}

static bool fail_archive(Bytes *bytes)
{
    const char *detail = archive_error_string(bytes->archive);
    return fail_file(bytes->error, "the compressed data ends early or is damaged (%s)",
                     detail ? detail : "no detail");
}

/* The SuiteSparse collection keeps NAME/NAME.mtx beside extras such as NAME/NAME_b.mtx. */
static bool is_extra(const char *path, const char *name)
{
    if (name == path)
        return false;
    const char *folder = name - 1;
    while (folder > path && folder[-1] != '/')
        folder--;
    const size_t length = (size_t)(name - 1 - folder);
    return strncmp(name, folder, length) == 0 && name[length] == '_';
}

static bool is_wanted(Want wanted, struct archive_entry *entry)
{
    const char *path = archive_entry_pathname(entry);
    if (!path || archive_entry_filetype(entry) != AE_IFREG)
        return false;
    const char *name = basename(path);
    if (matches(name, "*_b.mtx"))
        return wanted == WANT_VECTORS;
    return wanted != WANT_VECTORS && matches(name, "*.@(mtx|rb|rsa|rua)") && !is_extra(path, name);
}

/* False at the archive's end, or after a failure. */
static bool find_member(Bytes *bytes)
{
    for (;;) {
        struct archive_entry *entry = NULL;
        const int status = archive_read_next_header(bytes->archive, &entry);
        if (status == ARCHIVE_EOF)
            return false;
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            return fail_archive(bytes);
        if (archive_format(bytes->archive) == ARCHIVE_FORMAT_RAW || is_wanted(bytes->wanted, entry))
            return true;
    }
}

static bool open_file(Bytes *bytes, const char *path)
{
    const bool standard = strcmp(path, "-") == 0;
    struct stat status;
    if ((standard ? fstat(STDIN_FILENO, &status) : stat(path, &status)) != 0)
        return fail_system(bytes->error, errno);
    bytes->file = standard ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path, "rbe");
    if (!bytes->file)
        return fail_system(bytes->error, errno);
    bytes->file_size = S_ISREG(status.st_mode) ? status.st_size : 0;
    gzbuffer(bytes->file, BLOCK_BYTES / 2);
    return true;
}

static bool open_archive(Bytes *bytes)
{
    setlocale(LC_CTYPE, "C.UTF-8"); /* libarchive hides a name that the locale cannot spell. */
    bytes->archive = archive_read_new();
    if (!bytes->archive)
        return fail_system(bytes->error, ENOMEM);
    archive_read_support_filter_bzip2(bytes->archive);
    archive_read_support_filter_xz(bytes->archive);
    archive_read_support_filter_zstd(bytes->archive);
    archive_read_support_format_tar(bytes->archive);
    archive_read_support_format_zip_streamable(bytes->archive);
    archive_read_support_format_empty(bytes->archive);
    archive_read_support_format_raw(bytes->archive);
    if (archive_read_open(bytes->archive, bytes, NULL, read_block, NULL) != ARCHIVE_OK)
        return fail_archive(bytes);
    if (find_member(bytes))
        return true;
    if (archive_format(bytes->archive) == ARCHIVE_FORMAT_EMPTY)
        return fail_file(bytes->error, "the file is empty");
    return fail_file(bytes->error, "the archive holds no %s",
                     bytes->wanted != WANT_VECTORS ? "matrix (.mtx, .rb, .rsa or .rua)"
                                                   : "right-hand side (NAME_b.mtx)");
}

bool bytes_open(Bytes *bytes, const char *path, Want wanted, FileError *error)
{
    *bytes = (Bytes){.error = error,
                     .wanted = wanted,
                     .on_terminal = isatty(STDERR_FILENO),
                     .next_progress_ms = now_ms() + PROGRESS_DELAY_MS};
    return open_file(bytes, path) && open_archive(bytes);
}

/* The checksum comes last, after any other members. */
static void read_to_end(Bytes *bytes)
{
    if (find_member(bytes))
        record_fault(bytes->error, 0, "the archive holds several candidates; unpack it first");
    const void *block = NULL;
    while (!has_failed(bytes->error) && read_block(bytes->archive, bytes, &block) > 0)
        continue;
}

size_t bytes_read(Bytes *bytes, char *buffer, size_t size)
{
    size_t filled = 0;
    while (filled < size && !bytes->ended) {
        const la_ssize_t count = archive_read_data(bytes->archive, buffer + filled, size - filled);
        bytes->ended = count <= 0;
        if (count > 0)
            filled += (size_t)count;
        else if (count == 0)
            read_to_end(bytes);
        else
            fail_archive(bytes);
    }
    return filled;
}

void bytes_close(Bytes *bytes)
{
    if (bytes->progress_shown)
        fputs("\r\033[K", stderr);
    archive_read_free(bytes->archive);
    if (bytes->file)
        gzclose(bytes->file);
}
