/* Matrix Market: a banner, a line of sizes, then entries with their indices ("coordinate") or
 * all values by columns ("array"). */
#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "fields.h"
#include "formats.h"

typedef struct {
    const char *word;
    char letter;
} Keyword;

static const char banner_name[] = "MatrixMarket";
static const Keyword objects[] = {{"matrix", 'm'}, {0}};
static const Keyword layouts[] = {{"coordinate", 'c'}, {"array", 'a'}, {0}};
static const Keyword fields[] = {{"real", 'r'},
                                 {"double", 'r'},
                                 {"integer", 'i'},
                                 {"complex", 'c'},
                                 {"unsigned-integer", 'i'},
                                 {"pattern", 'p'},
                                 {0}};
static const Keyword symmetries[] = {
    {"symmetric", 's'}, {"general", 'u'}, {"hermitian", 'h'}, {"skew-symmetric", 'z'}, {0}};

typedef struct {
    bool dense, has_values;
    int64_t declared; /* entries */
    int64_t size_line;
} Header;

bool is_market_banner(const char *line)
{
    return strncasecmp(line + strspn(line, "% \t"), banner_name, strlen(banner_name)) == 0;
}

static bool take_keyword(Text *text, char **cursor, const Keyword *known, char *letter)
{
    const char *word = cut_field(cursor);
    for (const Keyword *keyword = known; keyword->word; keyword++)
        if (strcasecmp(word, keyword->word) == 0) {
            *letter = keyword->letter;
            return true;
        }
    return fail_line(text, "the banner has \"%.40s\" where a word such as \"%s\" belongs", word,
                     known->word);
}

static bool parse_banner(Text *text, char *line, Want want, Header *header, Entries *entries)
{
    char object = 0, layout = 0, field = 0, symmetry = 0;
    line += strspn(line, "% \t");
    if (strcasecmp(cut_field(&line), banner_name) != 0)
        return fail_line(text, "expected a plain blank after %s", banner_name);
    if (!take_keyword(text, &line, objects, &object) ||
        !take_keyword(text, &line, layouts, &layout) ||
        !take_keyword(text, &line, fields, &field) ||
        !take_keyword(text, &line, symmetries, &symmetry))
        return false;
    header->dense = layout == 'a';
    header->has_values = field != 'p';
    return declare_kind(text, want, field, symmetry, entries);
}

static bool parse_sizes(Text *text, Want want, Header *header, Entries *entries)
{
    char *line = text_data_line(text);
    if (!line)
        return fail_line(text, "the file ends before the line of sizes");
    int64_t rows = 0, columns = 0;
    if (!take_count(&line, &rows) || !take_count(&line, &columns) ||
        !(header->dense || take_count(&line, &header->declared)) || !at_line_end(line))
        return fail_line(text, "expected the rows%s, as whole numbers",
                         header->dense ? " and the columns" : ", the columns and the entry count");
    if (!declare_sizes(text, want, rows, columns, entries))
        return false;
    if (header->dense)
        header->declared =
            entries->storage == STORED_SYMMETRIC ? rows * (rows + 1) / 2 : rows * columns;
    header->size_line = text->line;
    return true;
}

static bool parse_sparse_entry(Text *text, char *line, const Header *header, Entries *entries)
{
    Entry entry = {.value = 1};
    return take_index(text, &line, "row", entries->rows, &entry.row) &&
           take_index(text, &line, "column", entries->columns, &entry.column) &&
           (!header->has_values || take_value(text, &line, &entry.value)) &&
           take_line_end(text, line) && add_entry(text, entries, entry);
}

/* Reads the value at *place, and moves that on. A dense matrix's zeros are no part of its
 * pattern; a vector's are kept, to show that its declared size is real. */
static bool parse_dense_entry(Text *text, char *line, Want want, Entry *place, Entries *entries)
{
    if (!take_value(text, &line, &place->value) || !take_line_end(text, line))
        return false;
    if ((place->value != 0 || want == WANT_VECTORS) && !add_entry(text, entries, *place))
        return false;
    if (++place->row == entries->rows) {
        place->column++;
        place->row = entries->storage == STORED_SYMMETRIC ? place->column : 0;
    }
    return true;
}

static bool check_complete(Text *text, const Header *header, int64_t found)
{
    if (header->declared / 1000 > found)
        return fail_at(text->error, header->size_line,
                       "far more entries are declared than the %" PRId64 " that the file holds",
                       found);
    if (header->declared > found)
        return fail_line(text, "the file ends after %" PRId64 " of %" PRId64 " entries", found,
                         header->declared);
    return true;
}

bool parse_market(Text *text, char *line, Want want, Entries *entries)
{
    Header header = {0};
    if (!parse_banner(text, line, want, &header, entries) ||
        !parse_sizes(text, want, &header, entries))
        return false;
    Entry place = {0};
    int64_t found = 0;
    for (line = text_data_line(text); line; line = text_data_line(text), found++) {
        if (found == header.declared)
            return fail_line(text, "more entries than the %" PRId64 " declared", found);
        if (!(header.dense ? parse_dense_entry(text, line, want, &place, entries)
                           : parse_sparse_entry(text, line, &header, entries)))
            return false;
    }
    return check_complete(text, &header, found);
}

bool write_vectors(const char *path, const Vectors *vectors, FileError *error)
{
    Output output;
    if (!open_output(path, &output, error))
        return false;
    fprintf(output.file, "%%%%MatrixMarket matrix array real general\n%d %d\n", vectors->n,
            vectors->count);
    for (int64_t k = 0; k < (int64_t)vectors->n * vectors->count; k++)
        fprintf(output.file, "%.16e\n", vectors->values[k]);
    return close_output(&output);
}
