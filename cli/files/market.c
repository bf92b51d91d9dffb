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
static const Keyword objects[] = {{"matrix", 'm'}, {"vector", 'v'}, {0}};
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
    bool has_columns; /* a vector may leave them out of its sizes and its entries */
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
    char object = 0, layout = 0, field = 0, symmetry = 'u';
    line += strspn(line, "% \t");
    if (strcasecmp(cut_field(&line), banner_name) != 0)
        return fail_line(text, "expected a plain blank after %s", banner_name);
    if (!take_keyword(text, &line, objects, &object) ||
        !take_keyword(text, &line, layouts, &layout) ||
        !take_keyword(text, &line, fields, &field) ||
        !((object == 'v' && at_line_end(line)) || take_keyword(text, &line, symmetries, &symmetry)))
        return false;
    if (object == 'v' && want != WANT_VECTORS)
        return fail_line(text, "the banner says vector, and a matrix is wanted");
    header->dense = layout == 'a';
    header->has_values = field != 'p';
    return declare_kind(text, want, field, symmetry, entries);
}

static bool parse_sizes(Text *text, Want want, Header *header, Entries *entries)
{
    char *line = text_data_line(text);
    if (!line)
        return fail_line(text, "the file ends before the line of sizes");
    int64_t sizes[3] = {0};
    const int full_count = header->dense ? 2 : 3;
    int count = 0;
    while (count < full_count && take_count(&line, &sizes[count]))
        count++;
    header->has_columns = count == full_count;
    if (count < (want == WANT_VECTORS ? 1 : full_count) || !at_line_end(line))
        return fail_line(text, "expected the rows%s, as whole numbers",
                         header->dense ? " and the columns" : ", the columns and the entry count");
    const int64_t rows = sizes[0], columns = header->has_columns ? sizes[1] : 1;
    if (!declare_sizes(text->error, text->line, want, rows, columns, entries))
        return false;
    header->declared = sizes[count - 1];
    if (header->dense)
        header->declared =
            entries->storage == STORED_SYMMETRIC ? rows * (rows + 1) / 2 : rows * columns;
    header->size_line = text->line;
    return check_count(text->error, text->line, header->declared);
}

static bool parse_sparse_entry(Text *text, char *line, const Header *header, Entries *entries)
{
    Entry entry = {.value = 1};
    return take_index(text, &line, "row", entries->rows, &entry.row) &&
           ((!header->has_columns && count_fields(line) <= 1) ||
            take_index(text, &line, "column", entries->columns, &entry.column)) &&
           (!header->has_values || take_value(text, &line, &entry.value)) &&
           take_line_end(text, line) && add_entry(text, entries, entry);
}

/* Reads the value at *place, and moves that on. */
static bool parse_dense_entry(Text *text, char *line, Want want, Entry *place, Entries *entries)
{
    if (!take_value(text, &line, &place->value) || !take_line_end(text, line) ||
        !add_dense_entry(text, want, entries, *place))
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
    text->is_counted = true;
    if (!parse_banner(text, line, want, &header, entries) ||
        !parse_sizes(text, want, &header, entries))
        return false;
    text->is_counted = !header.dense; /* An array's failed cell is named instead. */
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
