#include "program/source_map.h"

#include "base/file.h"
#include "base/lines.h"

static const SourceRun *run_of(const SourceMap *map, int line)
{
    const SourceRun *run = array_last(&map->runs);
    while (run > map->runs.items && run->first > line)
        run--;
    return run;
}

SourcePlace source_map_place(const SourceMap *map, int line, int column)
{
    const SourceRun *run = run_of(map, line);
    return (SourcePlace){map->paths.items[run->file], run->first_in_file + line - run->first, column};
}

SourcePlace source_place(Source source, int line, int column)
{
    return source.map ? source_map_place(source.map, line, column) : (SourcePlace){source.path, line, column};
}

void source_locate_error(Source source, int line, int column, Error *error)
{
    SourcePlace place = source_place(source, line, column);
    error_locate_line(error, place.path, place.line, place.column);
}

static uint64_t mark_key(MarkKind kind, int64_t offset)
{
    return (uint64_t)offset << 8 | (kind == MARK_DATA ? MARK_CODE : kind);
}

static int by_line(const void *a, const void *b)
{
    return ORDER(((const SourceMark *)a)->line, ((const SourceMark *)b)->line);
}

static void index_marks(SourceMap *map)
{
    array_each (mark, &map->marks)
        map_put(&map->by_offset, mark_key(mark->kind, mark->offset), (uint64_t)(mark - map->marks.items));
}

/* `disasm` starts each comment with the instruction's place, and puts the user's own after a second `;`. */
static void add_comment(const char *comment, Text *text)
{
    const char *end = strchr(comment, '\n');
    comment = skip_spaces(comment + strspn(comment, ";"));
    bool is_address = strspn(comment, "0123456789abcdef") == 4 && strcspn(comment, "0123456789") < 4 &&
                      (strchr(",\n", comment[4]) || starts_with(comment + 4, " ;"));
    if (is_address || starts_with(comment, "+0x"))
        comment = skip_spaces(comment + strcspn(comment, ";\n") + 1);
    while (end > comment && strchr(" \t", end[-1]))
        end--;
    if (comment < end) text_printf(text, "%s%.*s", text->count ? " " : "", (int)(end - comment), comment);
}

void source_map_finish(SourceMap *map)
{
    array_sort(&map->marks, by_line);
    const char *text = text_string(&map->text), *at = text;
    const char *block = text; /* where the lines of comment above the present one start */
    int line = 1;
    array_each (mark, &map->marks) {
        for (; line < mark->line; line++) {
            bool is_comment = *skip_spaces(at) == ';';
            at = strchr(at, '\n') + 1;
            if (!is_comment) block = at;
        }
        mark->start += (uint32_t)(at - text);
        mark->end += (uint32_t)(at - text);
        Text comment = {0};
        for (; mark->kind == MARK_RECORD && block < at; block = strchr(block, '\n') + 1)
            add_comment(skip_spaces(block), &comment);
        if (mark->kind <= MARK_DATA && text[mark->end] == ';') add_comment(text + mark->end, &comment);
        if (comment.count) array_push(&map->comments, comment.items);
        mark->comment = comment.items;
    }
    index_marks(map);
}

void scene_move_source(Program *program, const Relocation *relocation)
{
    Scene *scene = program->scenes.items[relocation->scene];
    SourceMap *old = scene->source;
    if (!old) return;
    SourceMap *map = allocate(1, sizeof *map);
    *map =
        (SourceMap){0, source_map_retain(old->origin ? old->origin : old), old->paths, old->text, old->runs};
    array_push_all(&map->marks, &old->marks);
    array_each (mark, &map->marks) {
        if (!mark_has_bytes(mark)) continue;
        Bytes was = bytes_slice(buffer_bytes(&relocation->bytes), mark->offset, mark->size);
        mark->offset = relocate_offset(relocation, program, mark->offset);
        mark->is_edited |= !bytes_match(buffer_bytes(&scene->bytes), mark->offset, was.data, was.size);
    }
    index_marks(map);
    scene_use_source(scene, map);
}

SourceMap *source_map_retain(SourceMap *map)
{
    if (map) map->references++;
    return map;
}

void scene_use_source(Scene *scene, SourceMap *map)
{
    source_map_retain(map);
    source_map_release(scene->source);
    scene->source = map;
}

void source_map_release(SourceMap *map)
{
    if (!map || --map->references > 0) return;
    if (map->origin) {
        source_map_release(map->origin);
    } else {
        strings_free(&map->paths);
        array_free(&map->text);
        array_free(&map->runs);
        strings_free(&map->comments);
    }
    array_free(&map->marks);
    map_free(&map->by_offset);
    free(map);
}

const SourceMark *source_map_find(const SourceMap *map, MarkKind kind, int64_t offset)
{
    const uint64_t *index = map ? map_find(&map->by_offset, mark_key(kind, offset)) : NULL;
    return index ? &map->marks.items[*index] : NULL;
}

const char *source_comment(const Scene *scene, MarkKind kind, int64_t offset)
{
    const SourceMark *mark = source_map_find(scene->source, kind, offset);
    return mark ? mark->comment : NULL;
}

bool source_add_statement(const Scene *scene, int64_t offset, Bytes bytes, Text *text)
{
    const SourceMark *mark = source_map_find(scene->source, MARK_CODE, offset);
    if (!mark || mark->kind != MARK_CODE || mark->is_edited ||
        !bytes_equal(bytes, bytes_slice(buffer_bytes(&scene->bytes), mark->offset, mark->size)))
        return false;
    const char *start = scene->source->text.items + mark->start, *end = start + (mark->end - mark->start);
    if (start + strspn(start, "0123456789abcdefABCDEF \t") >= end) return false;
    while (strchr(" \t", end[-1]))
        end--;
    for (const char *at = start; at < end; at++)
        text_add_chars(text, *at == '\t' ? " " : at, 1);
    return true;
}

static const SourceMark *mark_around(const SourceMap *map, int64_t offset)
{
    const SourceMark *exact = source_map_find(map, MARK_CODE, offset);
    if (exact) return exact;
    array_each (mark, &map->marks)
        if (mark->offset <= offset && offset < mark->offset + mark->size) return mark;
    return NULL;
}

bool source_place_of(const Program *program, Location at, bool of_record, SourcePlace *place)
{
    const SourceMap *map = at.scene == NOWHERE ? NULL : program_scene(program, at.scene)->source;
    if (!map) return false;
    const Record *record = program_record(program, at);
    const SourceMark *mark = record && !of_record ? mark_around(map, location_offset(program, at)) : NULL;
    if (!mark && program->type->shares_space) return false; /* the rest of the space is not the source's */
    if (!mark && record) mark = source_map_find(map, MARK_RECORD, record->offset);
    if (!mark) mark = source_map_find(map, MARK_SCENE, 0);
    *place =
        mark ? source_map_place(map, mark->line, mark->column) : (SourcePlace){map->paths.items[0], 1, 1};
    return true;
}

void source_place_add_text(SourcePlace place, Text *text)
{
    text_printf(text, "%s:%d:%d", place.path, place.line, place.column);
}

typedef enum { FITS_NOT, FITS_END, FITS_WHOLLY } NameFit;

static NameFit name_fit(const char *name, const char *path)
{
    size_t length = strlen(name), whole = strlen(path);
    if (same(name, path) || path_same_file(name, path)) return FITS_WHOLLY;
    return length < whole && path[whole - length - 1] == '/' && same(name, path + whole - length) ? FITS_END
                                                                                                  : FITS_NOT;
}

typedef struct {
    NameFit fit;
    const Scene *scene;
    const char *path, *rival;
} FileMatch;

static FileMatch match_file(const Program *program, const char *name)
{
    FileMatch best = {0};
    array_each (scene, &program->scenes) {
        if (!(*scene)->source) continue;
        array_each (path, &(*scene)->source->paths) {
            NameFit fit = name_fit(name, *path);
            if (fit && fit == best.fit) best.rival = *path;
            if (fit > best.fit) best = (FileMatch){fit, *scene, *path};
        }
    }
    return best;
}

bool source_has_file(const Program *program, const char *name)
{
    return match_file(program, name).fit;
}

bool source_locate_line(const Program *program, const char *name, int64_t line, Location *location,
                        Error *error)
{
    FileMatch file = match_file(program, name);
    if (!file.scene) return fail(error, "%s is not among the open source files", name);
    if (file.rival) return fail(error, "`%s` could be %s or %s", name, file.path, file.rival);
    const SourceMap *map = file.scene->source;
    const SourceMark *found = NULL;
    int found_line = 0, copies = 0;
    array_each (mark, &map->marks) {
        SourcePlace place = source_map_place(map, mark->line, 0);
        if (mark->kind != MARK_CODE || place.path != file.path || place.line < line) continue;
        if (!found) {
            found = mark;
            found_line = place.line;
        }
        copies += place.line == found_line;
    }
    if (copies > 1)
        return fail(error,
                    "%s is included %d times, so that line is in several places; name a record's label", name,
                    copies);
    return (found && line > 0 && scene_locate(file.scene, found->offset, location)) ||
           fail(error, "%s has no instruction in line %lld%s", name, (long long)line,
                line > 0 ? " or after it" : "");
}
