/* RGBDS symbol files: lines of `bank:address name`, with comments after a semicolon. */
#pragma once

#include "base/base.h"

enum { SYM_NAME_LIMIT = 63 };

typedef struct {
    uint16_t bank, address;
    char name[SYM_NAME_LIMIT + 1];
} SymLine;

/* False for a line of any other shape, or with a longer name. */
bool sym_parse_line(const char *line, SymLine *symbol);
