/* gettext's PO files, as far as a translation of a game needs them. gettext's own reader is under the GPL. */
#pragma once

#include "base/progress.h"
#include "base/text.h"

enum { PO_ENTRY_LIMIT = 1000000, PO_STRING_LIMIT = 32768 };

/* The strings are UTF-8, and empty where the file has none. */
typedef struct {
    char *context, *original, *translation;
    int line, translation_line; /* of its first keyword, and of its msgstr */
    bool is_fuzzy, has_remark;
} PoEntry;

typedef ARRAY(PoEntry) PoEntries;

/* Leaves out the header and obsolete entries. An error names the file and the line. The caller frees the
 * entries, even on failure. */
bool po_parse(const char *path, Bytes file, PoEntries *entries, const Progress *progress, Error *error);
void po_free(PoEntries *entries);

void po_add_header(Text *text, const char *project);

/* Appends a comment for each line of `remark`. `mark` is '.' for the translator, and ':' for a place. */
void po_add_comment(Text *text, char mark, const char *remark);

/* An entry follows its comments. */
void po_add_entry(Text *text, const char *context, const char *original, const char *translation);
