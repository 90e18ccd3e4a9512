/* The source that a scene was assembled from, and the bytes that each of its lines became.
 *
 * Its text is the whole source, with each included file in the place of its `.include`. A `line` counts in
 * that text, and only a SourcePlace says what an editor would. */
#pragma once

#include "base/lines.h"
#include "base/map.h"
#include "base/progress.h"
#include "program/relocation.h"

typedef struct {
    const char *path;
    int line, column;
} SourcePlace;

/* From `first` on, the lines of the text are those of one file from its line `first_in_file`. */
typedef struct {
    int first, file, first_in_file;
} SourceRun;

typedef enum {
    MARK_CODE,
    MARK_DATA,
    MARK_RECORD, /* the line that starts a record */
    MARK_SCENE,  /* the line that names the scene */
    MARK_ROW,    /* a row of some table of the game's, whose index is its offset */
} MarkKind;

typedef struct {
    MarkKind kind;
    int line, column;
    uint32_t offset, size; /* in the scene's bytes */
    uint32_t start, end;   /* of the statement in the text; until the map is finished, in its line */
    const char *comment;   /* the author's, or NULL; for a record, the one above its line */
    bool is_edited;        /* the line no longer says what the bytes are */
} SourceMark;

typedef ARRAY(SourceMark) SourceMarks;

static inline bool mark_has_bytes(const SourceMark *mark)
{
    return mark->kind <= MARK_RECORD;
}

struct SourceMap {
    int references;
    SourceMap *origin; /* if this map has followed an edit, the one that owns all but its marks */
    StringList paths;  /* the first is the source itself */
    Text text;
    ARRAY(SourceRun) runs;
    StringList comments;
    SourceMarks marks; /* by line */
    Map by_offset;
};

/* Source text, and what to call it in messages. */
typedef struct {
    const char *path;
    Bytes text;
    SourceMap *map;   /* if the lines are numbered as in a map's text, that map, which takes their marks */
    bool is_fileless; /* the path is only a name, so there is no folder to include from */
    const Progress *progress; /* may be null */
} Source;

/* For a loop over its lines. False if the user has cancelled. */
static inline bool source_report(const Source *source, const Lines *lines, Error *error)
{
    return progress_step(source->progress, "assembling", (uint64_t)lines->number, 0, error);
}

static inline Source source_of_map(SourceMap *map, const Progress *progress)
{
    return (Source){map->paths.items[0], text_bytes(&map->text), map, .progress = progress};
}

SourcePlace source_place(Source source, int line, int column);

/* Puts the place of a line in front of the message. */
void source_locate_error(Source source, int line, int column, Error *error);
#define fail_in_source(...) (source_locate_error(__VA_ARGS__), false)

/* Call it once all the marks are there. */
void source_map_finish(SourceMap *map);

/* Gives a scene that has been edited a copy of its map, whose marks are where their instructions went. */
void scene_move_source(Program *program, const Relocation *relocation);

/* With any of these, the map may be null. */
SourceMap *source_map_retain(SourceMap *map);
void source_map_release(SourceMap *map);
void scene_use_source(Scene *scene, SourceMap *map);

SourcePlace source_map_place(const SourceMap *map, int line, int column);

/* The mark of this kind that starts at an offset, or NULL. Code and data count as one kind. */
const SourceMark *source_map_find(const SourceMap *map, MarkKind kind, int64_t offset);

/* The comment of such a mark, or NULL. */
const char *source_comment(const Scene *scene, MarkKind kind, int64_t offset);

/* Appends the statement that made these bytes, as its author wrote it. False if none did, or if it only
 * spells them in hex. */
bool source_add_statement(const Scene *scene, int64_t offset, Bytes bytes, Text *text);

/* The line that made the byte at a location, or else that of its record or of its scene. With `of_record`, it
 * is not the first. False unless the scene comes from source. */
bool source_place_of(const Program *program, Location at, bool of_record, SourcePlace *place);
void source_place_add_text(SourcePlace place, Text *text);

/* Whether a name, which may lack its folders, is that of a file of some scene's source. */
bool source_has_file(const Program *program, const char *name);

/* The first instruction at or after a line of such a file. */
bool source_locate_line(const Program *program, const char *name, int64_t line, Location *location,
                        Error *error);
