#include "base/lines.h"

Lines lines_open(Bytes file)
{
    return (Lines){.rest = BYTES_MATCH(file, 0, "\xEF\xBB\xBF") ? bytes_from(file, 3) : file};
}

const char *lines_next(Lines *lines)
{
    Bytes rest = lines->rest;
    if (rest.size == 0) return NULL;
    size_t length = 0;
    while (length < rest.size && rest.data[length] != '\n' && rest.data[length] != '\r')
        length++;

    text_truncate(&lines->line, 0);
    text_add_chars(&lines->line, (const char *)rest.data, length);
    lines->rest = bytes_from(rest, length + (BYTES_MATCH(rest, length, "\r\n") ? 2 : 1));
    lines->number++;
    return lines->line.items;
}

void lines_close(Lines *lines)
{
    array_free(&lines->line);
}

bool looks_like_text(Bytes file)
{
    return file.size == 0 || !memchr(file.data, 0, file.size);
}

char *with_plain_spaces(const char *line)
{
    static const char no_break_space[] = "\u00A0";
    Text text = {0};
    for (bool quoted = false; *line; line++) {
        quoted ^= *line == '"';
        bool replaced = !quoted && starts_with(line, no_break_space);
        text_add_char(&text, (char)(replaced ? ' ' : *line));
        if (replaced) line += strlen(no_break_space) - 1;
    }
    return text_take(&text);
}
