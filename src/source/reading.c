#include "source/reading.h"

#include "base/file.h"
#include "base/lines.h"
#include "source/lexer.h"

#include <fnmatch.h>

/* Text of other kinds. */

/* Each pattern is for a first line that no assembler would take. */
static const struct {
    const char *what, *advice;
    const char *extensions[4], *first_lines[8];
} foreign_kinds[] = {
    {"a cue sheet",
     "",
     {".cue"},
     {"FILE [!:]*", "REM [!:]*", "TRACK [0-9]*", "INDEX [0-9]*", "CATALOG [0-9]*", "TITLE \"*",
      "PERFORMER \"*"}},
    {"a list or a description of discs",
     "; open the .cue or the image",
     {".m3u", ".ccd", ".toc"},
     {"#EXTM3U*"}},
    {"a character table", "; give it with --table", {".tbl"}, {"[0-9A-Fa-f][0-9A-Fa-f]=*"}},
    {"a file of notes", "; give it with --notes", {".notes"}, {"scenedbg notes *"}},
    {"a file of commands", "; give it with -x", {0}, {"# The inputs of a run*"}},
    {"a translation", "", {".po", ".pot"}, {"msgid \"*", "msgctxt \"*"}},
    {"a symbol file", "", {".sym"}},
    {"the names of an archive", "; open PROT.DAT", {0}, {"#define *"}},
    {"JSON", "", {".json", ".jsonl"}, {"{", "{\"*"}},
    {"a web page or XML", "; a download may have failed", {".html", ".htm", ".xml"}, {"<[a-zA-Z!?]*"}},
    {"a pointer of Git LFS", "; `git lfs pull` fetches the file", {0}, {"version https://git-lfs*"}},
};

static const char *first_statement(Lines *lines)
{
    for (const char *line; (line = lines_next(lines));) {
        Lexer lexer = lexer_open(line, IGNORED);
        if (!lexer_sees_no_statement(&lexer)) return lexer.token.start;
    }
    return "";
}

bool source_is_foreign(Source source, Error *error)
{
    SCOPED_BY(lines_close) Lines lines = lines_open(source.text);
    SCOPED char *line = copy_formatted("%.80s", first_statement(&lines)); /* fnmatch is slow on megabytes */
    for (size_t i = 0; i < COUNT(foreign_kinds); i++) {
        bool fits = path_has_any_extension(source.path, foreign_kinds[i].extensions);
        for (const char *const *pattern = foreign_kinds[i].first_lines; *pattern; pattern++)
            fits |= fnmatch(*pattern, line, 0) == 0;
        if (!fits) continue;
        error_set(error, "%s: this is %s, not source%s", source.path, foreign_kinds[i].what,
                  foreign_kinds[i].advice);
        return true;
    }
    return false;
}

bool source_fails_at_once(Source source, const Error *error)
{
    if (!error->line || !starts_with(error->message, source.path)) return false;
    SCOPED_BY(lines_close) Lines lines = lines_open(source.text);
    const char *line = first_statement(&lines);
    return *line != '.' && error->line == lines.number;
}

/* Includes. */

typedef struct {
    SourceMap *map;
    const char *other_folder;
    StringList roots;      /* the folders that files may be under, with no links, and ending in a slash */
    StringList open_files; /* those being read, likewise */
    int lines, includes;
    size_t bytes;
    const Progress *progress;
    Error *error;
} Gathering;

static bool gather(Gathering *gathering, Source source);

/* Text that is in no plain file, such as a pipe's, has no folder. */
static void find_roots(Gathering *gathering, const char *path)
{
    SCOPED char *own = path_is_special(path) ? NULL : realpath(path, NULL);
    if (own) {
        array_push(&gathering->open_files, copy_string(own));
        array_push(&gathering->roots, copy_chars(own, (size_t)(path_name(own) - own)));
    }
    SCOPED char *other = gathering->other_folder ? realpath(gathering->other_folder, NULL) : NULL;
    if (other) array_push(&gathering->roots, copy_formatted("%s/", same(other, "/") ? "" : other));
}

/* Either slash parts folders. */
static char *take_file_name(Lexer *lexer)
{
    const char *start = lexer->token.start + 1, *end = start[-1] == '"' ? strchr(start, '"') : NULL;
    if (!end || end == start) {
        lexer_set_expected(lexer, "a file's name in double quotes");
        return NULL;
    }
    lexer_restart(lexer, end + 1);
    if (!lexer_expect_end(lexer)) return NULL;
    char *name = copy_chars(start, (size_t)(end - start));
    for (char *slash = name; (slash = strchr(slash, '\\'));)
        *slash = '/';
    return name;
}

static char *find_file(const Gathering *gathering, const char *includer, const char *name)
{
    char *path = path_beside(includer, name);
    if (path || !gathering->other_folder) return path;
    SCOPED char *inside = copy_formatted("%s/", gathering->other_folder);
    return path_beside(inside, name);
}

static bool may_include(const Gathering *gathering, const char *name, const char *real)
{
    Error *error = gathering->error;
    bool is_inside = false;
    array_each (root, &gathering->roots)
        is_inside |= starts_with(real, *root);
    if (!is_inside)
        return fail(error, "\"%s\" leads outside the source's folder; `--include FOLDER` allows another",
                    name);
    if (strings_find(&gathering->open_files, real)) return fail(error, "\"%s\" would include itself", name);
    if (gathering->open_files.count > INCLUDE_DEPTH_LIMIT)
        return fail(error, "includes may nest %d deep", INCLUDE_DEPTH_LIMIT);
    return gathering->includes < INCLUDES_LIMIT ||
           fail(error, "a source may have %d includes", INCLUDES_LIMIT);
}

/* The file is named as it was found, but read by the path that was checked. */
static bool open_included(Gathering *gathering, const char *includer, const char *name, File *file)
{
    Error *error = gathering->error;
    SCOPED char *path = find_file(gathering, includer, name), *real = path ? realpath(path, NULL) : NULL;
    if (!real) return fail(error, "there is no plain file \"%s\" to include", name);
    if (!may_include(gathering, name, real) || !file_open_text(file, real, error)) return false;
    free(file->path);
    file->path = copy_string(path);
    gathering->includes++;
    gathering->bytes += file->size;
    array_push(&gathering->open_files, copy_string(real));
    if (gathering->bytes > TEXT_FILE_LIMIT)
        return fail(error, "a source may have %zu MiB with all that it includes", TEXT_FILE_LIMIT / MIB);
    return !source_is_foreign((Source){path, file_bytes(file)}, error);
}

static bool include(Gathering *gathering, const char *includer, int line, Lexer *lexer)
{
    lexer->error_at = lexer->token.start;
    SCOPED char *name = take_file_name(lexer);
    SCOPED_BY(file_close) File file = {0};
    if (!name || !open_included(gathering, includer, name, &file))
        return fail_at_line(gathering->error, includer, line, lexer_column(lexer, lexer->error_at));
    bool ok = gather(gathering, (Source){file.path, file_bytes(&file), .progress = gathering->progress});
    free(gathering->open_files.items[--gathering->open_files.count]);
    return ok;
}

static void begin_run(Gathering *gathering, const char *path, int line)
{
    SourceMap *map = gathering->map;
    strings_add_once(&map->paths, copy_string(path));
    int file = (int)(strings_find(&map->paths, path) - map->paths.items);
    array_push(&map->runs, (SourceRun){gathering->lines + 1, file, line});
}

static bool gather(Gathering *gathering, Source source)
{
    begin_run(gathering, source.path, 1);
    SCOPED_BY(lines_close) Lines lines = lines_open(source.text);
    for (const char *line; (line = lines_next(&lines));) {
        if (!source_report(&source, &lines, gathering->error)) return false;
        Lexer lexer = lexer_open(line, gathering->error);
        if (lexer_accept_directive(&lexer, ".include")) {
            if (!include(gathering, source.path, lines.number, &lexer)) return false;
            begin_run(gathering, source.path, lines.number + 1);
            continue;
        }
        text_add(&gathering->map->text, line);
        text_add_char(&gathering->map->text, '\n');
        gathering->lines++;
    }
    return true;
}

SourceMap *source_read(Source source, const char *other_folder, Error *error)
{
    if (source_is_foreign(source, error)) return NULL;
    if (other_folder && !path_exists(other_folder))
        return fail_with(NULL, error, "--include: there is no folder %s", other_folder);
    Gathering gathering = {allocate(1, sizeof(SourceMap)), other_folder, .bytes = source.text.size,
                           .progress = source.progress, .error = error};
    source_map_retain(gathering.map);
    if (!source.is_fileless) find_roots(&gathering, source.path);
    bool ok = gather(&gathering, source);
    strings_free(&gathering.roots);
    strings_free(&gathering.open_files);
    if (ok) return gathering.map;
    source_map_release(gathering.map);
    return NULL;
}
