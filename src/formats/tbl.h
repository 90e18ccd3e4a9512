/* Character tables as ROM hackers write them: lines such as 41=A and 8140=the. docs/reference/field-source.md
 * has the format. Either side of an entry may be several long, and the longest that matches is taken. */
#pragma once

#include "base/error.h"
#include "base/map.h"
#include "base/progress.h"
#include "base/text.h"

enum { TBL_BYTES_LIMIT = 16, TBL_TEXT_LIMIT = 255, TBL_ARGUMENTS_LIMIT = 16 };
#define TBL_SIZE_LIMIT (2 * MIB)

typedef struct {
    uint8_t bytes[TBL_BYTES_LIMIT];
    size_t size;
    char *text;       /* UTF-8, not empty */
    size_t arguments; /* bytes after it that are no characters */
    bool ends, breaks_line;
} TblEntry;

/* A trie. Node 0 is the root. */
typedef struct {
    Map children; /* by node and byte */
    Map entries;  /* by node */
} TblIndex;

typedef struct {
    int references;
    char *path;
    ARRAY(TblEntry) entries;
    TblIndex by_bytes, by_text;
} Tbl;

/* Each gives NULL on an error, which names the file and the line. */
Tbl *tbl_parse(const char *path, Bytes text, const Progress *progress, Error *error);
Tbl *tbl_open(const char *path, const Progress *progress, Error *error);

/* Both take NULL too. */
Tbl *tbl_retain(Tbl *table);
void tbl_release(Tbl *table);

/* Takes the text over. Of two entries with the same bytes, or the same text, the first is found. */
void tbl_add(Tbl *table, TblEntry entry);

/* The longest entry that the bytes or the text start with, or NULL. */
const TblEntry *tbl_match_bytes(const Tbl *table, Bytes bytes);
const TblEntry *tbl_match_text(const Tbl *table, Bytes text);
