#include "support/translating.h"

#include "base/file.h"
#include "formats/po.h"

#include <ctype.h>
#include <err.h>

size_t translate_file(const char *from, const char *to, Translator *translator)
{
    Error error;
    SCOPED_BY(file_close) File file = {0};
    SCOPED_BY(po_free) PoEntries entries = {0};
    if (!file_open_text(&file, from, &error) || !po_parse(from, file_bytes(&file), &entries, NULL, &error))
        errx(EXIT_FAILURE, "%s", error.message);
    SCOPED Text text = {0}, translation = {0};
    size_t lines = 0;
    po_add_header(&text, "test");
    array_each (entry, &entries) {
        text_truncate(&translation, 0);
        translator(entry->original, &translation);
        text_add_char(&text, '\n');
        po_add_entry(&text, entry->context, entry->original, text_string(&translation));
        for (const char *at = entry->original; at; at = strchr(at + 1, '\n'))
            lines++;
    }
    if (!file_write(to, text_bytes(&text), &error)) errx(EXIT_FAILURE, "%s", error.message);
    return lines;
}

void translate_to_shouting(const char *words, Text *translation)
{
    bool in_escape = false;
    for (const char *c = words; *c; c++) {
        in_escape = *c == '{' || (in_escape && *c != '}');
        text_add_char(translation, (char)(!in_escape && isalpha((uint8_t)*c) ? *c ^ ('a' ^ 'A') : *c));
        if (*c != '\n' && (c[1] == '\n' || !c[1])) text_add(translation, " oh");
    }
}
