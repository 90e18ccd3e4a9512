#include "base/file.h"
#include "base/lines.h"
#include "games/legaia/formats/image.h"

enum { CUE_SIZE_LIMIT = 256 * 1024, SECTORS_PER_SECOND = 75 };

/* The rest of the line if it starts with this keyword, else NULL. */
static const char *after_keyword(const char *line, const char *keyword)
{
    size_t length = strlen(keyword);
    line = skip_spaces(line);
    bool matches = strncasecmp(line, keyword, length) == 0 && line[length] && strchr(" \t\"", line[length]);
    return matches ? skip_spaces(line + length) : NULL;
}

static void parse_file_name(const char *rest, CueSheet *sheet)
{
    size_t length = strlen(rest);
    if (*rest == '"') {
        length = strcspn(++rest, "\"");
    } else {
        /* An unquoted name may hold spaces; the last word is the file's type. */
        while (length && strchr(" \t", rest[length - 1]))
            length--;
        if (length > strlen(" BINARY") && strncasecmp(rest + length - 6, "BINARY", 6) == 0) length -= 6;
        while (length && strchr(" \t", rest[length - 1]))
            length--;
    }
    FORMAT(sheet->file, "%.*s", (int)length, rest);
}

static bool parse_first_index(const char *rest, size_t *sectors)
{
    char *end = NULL;
    if (strtoul(rest, &end, 10) != 1) return false;
    size_t time[3] = {0}; /* minutes, seconds, sectors */
    for (size_t i = 0; i < COUNT(time); i++)
        time[i] = strtoul(end + (*end == ':'), &end, 10) % 1000;
    *sectors = (time[0] * 60 + time[1]) * SECTORS_PER_SECOND + time[2];
    return true;
}

bool cue_parse(Bytes text, CueSheet *sheet)
{
    *sheet = (CueSheet){0};
    if (text.size > CUE_SIZE_LIMIT) return false;
    SCOPED_BY(lines_close) Lines lines = lines_open(text);
    bool has_track = false;
    for (const char *line, *rest; (line = lines_next(&lines));) {
        if (!sheet->file[0]) {
            if ((rest = after_keyword(line, "FILE"))) parse_file_name(rest, sheet);
        } else if (after_keyword(line, "TRACK")) {
            has_track = true;
        } else if ((rest = after_keyword(line, "INDEX")) && parse_first_index(rest, &sheet->start_sectors)) {
            break;
        }
    }
    return has_track;
}

char *cue_find_image(const CueSheet *sheet, const char *cue_path)
{
    const char *last = path_name(sheet->file), *backslash = strrchr(last, '\\');
    const char *cue_name = path_name(cue_path), *dot = strrchr(cue_name, '.');
    char same_stem[1024];
    FORMAT(same_stem, "%.*s.bin", (int)(dot ? (size_t)(dot - cue_name) : strlen(cue_name)), cue_name);

    const char *names[] = {sheet->file, backslash ? backslash + 1 : last, same_stem};
    char *found = NULL;
    for (size_t i = 0; i < COUNT(names) && !found; i++)
        found = path_beside(cue_path, names[i]);
    return found;
}
