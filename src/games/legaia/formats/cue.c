#include "games/legaia/formats/cue.h"

#include "base/file.h"
#include "base/lines.h"

enum { SECTORS_PER_SECOND = 75, CUE_SIZE_LIMIT = 256 * 1024, FILES_LIMIT = 99 /* a CD has no more tracks */ };

/* The rest of the line if it starts with this keyword, else NULL. */
static const char *after_keyword(const char *line, const char *keyword)
{
    size_t length = strlen(keyword);
    line = skip_spaces(line);
    bool matches = strncasecmp(line, keyword, length) == 0 && line[length] && strchr(" \t\"", line[length]);
    return matches ? skip_spaces(line + length) : NULL;
}

/* What follows FILE. The caller frees the name. */
static char *parse_file_name(const char *rest, const char **type)
{
    size_t length = strlen(rest);
    if (*rest == '"') {
        length = strcspn(++rest, "\"");
        *type = skip_spaces(rest + length + (rest[length] == '"'));
        return copy_chars(rest, length);
    }
    /* An unquoted name may hold spaces; the last word is the file's type. */
    static const char *const types[] = {"BINARY", "MOTOROLA", "WAVE", "AIFF", "MP3"};
    while (length && strchr(" \t", rest[length - 1]))
        length--;
    *type = "";
    for (size_t i = 0; i < COUNT(types) && !**type; i++) {
        size_t size = strlen(types[i]);
        if (length <= size + 1 || !strchr(" \t", rest[length - size - 1]) ||
            strncasecmp(rest + length - size, types[i], size) != 0)
            continue;
        *type = types[i];
        length -= size;
    }
    while (length && strchr(" \t", rest[length - 1]))
        length--;
    return copy_chars(rest, length);
}

size_t cue_parse_time(const char *text)
{
    size_t time[3] = {0}; /* minutes, seconds, sectors */
    for (size_t i = 0; i < COUNT(time); i++) {
        char *end = NULL;
        time[i] = strtoul(text + (*text == ':'), &end, 10) % 1000;
        text = end;
    }
    return (time[0] * 60 + time[1]) * SECTORS_PER_SECOND + time[2];
}

void cue_add_time(Text *text, size_t sectors)
{
    size_t seconds = sectors / SECTORS_PER_SECOND;
    text_printf(text, "%02zu:%02zu:%02zu", seconds / 60, seconds % 60, sectors % SECTORS_PER_SECOND);
}

bool cue_parse(Bytes text, CueSheet *sheet)
{
    *sheet = (CueSheet){0};
    if (text.size > CUE_SIZE_LIMIT) return false;
    SCOPED_BY(lines_close) Lines lines = lines_open(text);
    int files = 0;
    for (const char *line, *rest, *type; (line = lines_next(&lines));) {
        char *time = NULL;
        if ((rest = after_keyword(line, "FILE"))) {
            SCOPED char *name = parse_file_name(rest, &type);
            if (!files++) FORMAT(sheet->file, "%s", name);
        } else if (sheet->file[0] && after_keyword(line, "TRACK")) {
            sheet->track_count++;
            sheet->tracks_in_image += files == 1;
        } else if (sheet->track_count == 1 && (rest = after_keyword(line, "INDEX")) &&
                   strtoul(rest, &time, 10) == 1) {
            sheet->start_sectors = cue_parse_time(time);
        }
    }
    return sheet->track_count;
}

/* Sheets are often moved away from the folder that they name. */
static char *find_named(const char *cue_path, const char *name)
{
    const char *last = path_name(name), *backslash = strrchr(last, '\\');
    char *found = path_beside(cue_path, name);
    return found ? found : path_beside(cue_path, backslash ? backslash + 1 : last);
}

char *cue_find_image(const CueSheet *sheet, const char *cue_path)
{
    const char *cue_name = path_name(cue_path), *dot = strrchr(cue_name, '.');
    SCOPED char *same_stem =
        copy_formatted("%.*s.bin", (int)(dot ? (size_t)(dot - cue_name) : strlen(cue_name)), cue_name);
    char *found = find_named(cue_path, sheet->file);
    return found ? found : path_beside(cue_path, same_stem);
}

StringList cue_other_files(Bytes text, const char *cue_path)
{
    StringList paths = {0};
    SCOPED_BY(lines_close) Lines lines = lines_open(text);
    int files = 0;
    for (const char *line, *rest, *type; (line = lines_next(&lines)) && files < FILES_LIMIT;) {
        if (!(rest = after_keyword(line, "FILE")) || !files++) continue;
        SCOPED char *name = parse_file_name(rest, &type);
        char *found = find_named(cue_path, name);
        array_push(&paths,
                   found ? found
                         : copy_formatted("%.*s%s", (int)(path_name(cue_path) - cue_path), cue_path, name));
    }
    return paths;
}

void cue_add_copy(Bytes text, const StringList *names, size_t growth, Text *out)
{
    SCOPED_BY(lines_close) Lines lines = lines_open(text);
    size_t files = 0, tracks = 0;
    for (const char *line, *rest, *type; (line = lines_next(&lines));) {
        tracks += after_keyword(line, "TRACK") != NULL;
        if ((rest = after_keyword(line, "FILE")) && files < names->count) {
            free(parse_file_name(rest, &type));
            text_printf(out, "FILE \"%s\" %s", names->items[files++], *type ? type : "BINARY");
        } else if (files == 1 && tracks > 1 && (rest = after_keyword(line, "INDEX"))) {
            char *time = NULL;
            text_printf(out, "    INDEX %02lu ", strtoul(rest, &time, 10));
            cue_add_time(out, cue_parse_time(time) + growth);
        } else {
            text_add(out, line);
        }
        text_add(out, "\r\n");
    }
}
