#include "games/ffl3/formats/sym.h"

#include "base/lines.h"

static bool take_hex(const char **cursor, uint16_t *value)
{
    *cursor += **cursor == '$';
    size_t length = strspn(*cursor, "0123456789abcdefABCDEF");
    *value = (uint16_t)strtoul(*cursor, NULL, 16);
    *cursor += length;
    return length >= 1 && length <= 4;
}

bool sym_parse_line(const char *line, SymLine *symbol)
{
    line = skip_spaces(line);
    if (!take_hex(&line, &symbol->bank) || *line++ != ':' || !take_hex(&line, &symbol->address)) return false;
    const char *name = skip_spaces(line);
    size_t length = strcspn(name, " \t;");
    FORMAT(symbol->name, "%.*s", (int)MIN(length, SYM_NAME_LIMIT), name);
    return name > line && length >= 1 && length <= SYM_NAME_LIMIT;
}
