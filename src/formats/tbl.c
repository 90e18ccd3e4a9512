#include "formats/tbl.h"

#include "base/file.h"
#include "base/lines.h"
#include "base/utf8.h"

static void index_add(TblIndex *index, Bytes key, size_t entry)
{
    uint64_t node = 0;
    for (size_t i = 0; i < key.size; i++) {
        uint64_t edge = node << 8 | key.data[i];
        if (!map_find(&index->children, edge)) map_put(&index->children, edge, index->children.count + 1);
        node = *map_find(&index->children, edge);
    }
    if (!map_find(&index->entries, node)) map_put(&index->entries, node, entry);
}

static const TblEntry *index_match(const Tbl *table, const TblIndex *index, Bytes key)
{
    const TblEntry *longest = NULL;
    const uint64_t root = 0, *node = &root;
    for (size_t i = 0; i < key.size && (node = map_find(&index->children, *node << 8 | key.data[i])); i++) {
        const uint64_t *entry = map_find(&index->entries, *node);
        if (entry) longest = &table->entries.items[*entry];
    }
    return longest;
}

const TblEntry *tbl_match_bytes(const Tbl *table, Bytes bytes)
{
    return index_match(table, &table->by_bytes, bytes);
}

const TblEntry *tbl_match_text(const Tbl *table, Bytes text)
{
    return index_match(table, &table->by_text, text);
}

void tbl_add(Tbl *table, TblEntry entry)
{
    index_add(&table->by_bytes, (Bytes){entry.bytes, entry.size}, table->entries.count);
    index_add(&table->by_text, bytes_of_string(entry.text), table->entries.count);
    array_push(&table->entries, entry);
}

static bool parse_bytes(const char **cursor, TblEntry *entry, Error *error)
{
    const char *at = *cursor;
    if (*at == '$') at++;
    if (at[0] == '0' && (at[1] | 0x20) == 'x') at += 2;
    for (; strspn(at, "0123456789abcdefABCDEF") >= 2; at = skip_spaces(at + 2)) {
        if (entry->size == TBL_BYTES_LIMIT) return fail(error, "an entry may have %d bytes", TBL_BYTES_LIMIT);
        entry->bytes[entry->size++] = (uint8_t)strtoul((char[]){at[0], at[1], '\0'}, NULL, 16);
    }
    *cursor = (*at | 0x20) == 'h' ? skip_spaces(at + 1) : at;
    return (entry->size && (**cursor == '=' || (**cursor == '\0' && (entry->ends || entry->breaks_line)))) ||
           fail(error, "expected pairs of hex digits, `=` and text, as in 41=A");
}

/* A \n in the text only tells a dumper to start a new line. */
static bool parse_text(const char *at, TblEntry *entry, Text *text, Error *error)
{
    while (at[strspn(at, "\t")]) {
        if (starts_with(at, "\\n")) {
            entry->breaks_line = true;
            at += 2;
            continue;
        }
        uint32_t character = utf8_next(&at);
        if (character == UTF8_REPLACEMENT) return fail(error, "not UTF-8; save the table as UTF-8");
        if (character < ' ' || (character >= 0x7F && character < 0xA0))
            return fail(error, "the text has a control character in it");
        utf8_add(text, character);
    }
    return text->count <= TBL_TEXT_LIMIT || fail(error, "an entry's text may have %d bytes", TBL_TEXT_LIMIT);
}

/* The ,N that ends a control code such as $C2=<item>,1 */
static bool take_arguments(Text *text, TblEntry *entry, Error *error)
{
    const char *comma = strrchr(text_string(text), ',');
    if (!comma || comma == text->items || !comma[1] || comma[1 + strspn(comma + 1, "0123456789")])
        return true;
    entry->arguments = strtoul(comma + 1, NULL, 10);
    text_truncate(text, (size_t)(comma - text->items));
    return entry->arguments <= TBL_ARGUMENTS_LIMIT ||
           fail(error, "a control code may take %d bytes", TBL_ARGUMENTS_LIMIT);
}

static bool parse_line(Tbl *table, const char *at, Error *error)
{
    /* Brackets hold a hex editor's bookmarks, and @ the table's own name. */
    if (strchr("#;([{@\x1A", *at) || starts_with(at, "//")) return true;
    if (*at == '!') return fail(error, "switching between tables is not supported");
    TblEntry entry = {.ends = *at == '/', .breaks_line = *at == '*'};
    bool is_control = *at == '$';
    at += entry.ends || entry.breaks_line;
    if (!parse_bytes(&at, &entry, error)) return false;
    if (*at) at += strchr(" \t", at[-1]) && strchr(" \t", at[1]) && at[1] && at[2] ? 2 : 1; /* as in 41 = A */

    SCOPED Text text = {0};
    bool ok = parse_text(at, &entry, &text, error) && (!is_control || take_arguments(&text, &entry, error));
    if (text.count == 0) text_add(&text, entry.ends ? "<end>" : entry.breaks_line ? "|" : "");
    if (ok && text.count) {
        entry.text = text_take(&text);
        tbl_add(table, entry);
    }
    return ok;
}

Tbl *tbl_parse(const char *path, Bytes text, const Progress *progress, Error *error)
{
    Tbl *table = allocate(1, sizeof *table);
    *table = (Tbl){1, copy_string(path)};
    bool ok = text.size <= TBL_SIZE_LIMIT ||
              fail(error, "%s: a table may have %zu MiB", path, TBL_SIZE_LIMIT / MIB);
    SCOPED_BY(lines_close) Lines lines = lines_open(text);
    for (const char *line; ok && (line = lines_next(&lines));)
        ok = (parse_line(table, skip_spaces(line), error) || fail_at_line(error, path, lines.number, 0)) &&
             progress_step(progress, "reading", (uint64_t)lines.number, 0, error);
    if (ok && (table->entries.count || fail(error, "%s: the table has no entries", path))) return table;
    tbl_release(table);
    return NULL;
}

Tbl *tbl_open(const char *path, const Progress *progress, Error *error)
{
    SCOPED_BY(file_close) File file = {0};
    if (!file_open_text(&file, path, error)) return NULL;
    return tbl_parse(path, file_bytes(&file), progress, error);
}

Tbl *tbl_retain(Tbl *table)
{
    if (table) table->references++;
    return table;
}

static void index_free(TblIndex *index)
{
    map_free(&index->children);
    map_free(&index->entries);
}

void tbl_release(Tbl *table)
{
    if (!table || --table->references > 0) return;
    array_each (entry, &table->entries)
        free(entry->text);
    array_free(&table->entries);
    index_free(&table->by_bytes);
    index_free(&table->by_text);
    free(table->path);
    free(table);
}
