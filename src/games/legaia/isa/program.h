/* Legend of Legaia's scripts as a Program: the scenes of a disc, or one scene from a file of its own. */
#pragma once

#include "base/file.h"
#include "games/legaia/formats/card.h"
#include "games/legaia/formats/carrier.h"
#include "games/legaia/formats/man.h"
#include "games/legaia/formats/prescript.h"
#include "games/legaia/isa/codec.h"
#include "games/legaia/text/charset.h"

extern const Game legaia_game;
extern const ProgramType legaia_programs;
extern const Isa legaia_isas[SET_COUNT];

/* What the field VM knows of a scene beyond the generic Scene. Pasted bytes have an empty `man`.
 *
 * Its records are those of the MAN, then its rows of idle motion, then those of its prescript. */
typedef struct {
    Man man;
    Bytes prescript; /* may be empty */
    Bytes rows;      /* what source has changed in its map; see map_rows.h */
    size_t prescript_offset;
    int first_effect, record_count;
    Map loop_starts; /* see effect_find_loops */
    Carrier carrier;
    const Block *block; /* NULL unless it came from an archive */
    bool from_ram;      /* it was found in a game in progress, and in none of the user's files */
    bool from_source;   /* the game never had it */
    Buffer map, clips;  /* from a game in progress, for a scene that has no others */
} FieldScene;

typedef struct {
    Program base;
    Codec *codecs[SET_COUNT];
    Charset charset;
    ARRAY(FieldScene) scenes; /* parallel to the base's */
    bool retail_names;        /* story flags, items and music have the real game's names */

    File file; /* holds the archive */
    bool
        whole_disc; /* `file` is a disc image, with any patches applied; not a PROT.DAT or a CHD's contents */
    Buffer cue_sheet;       /* if it was opened by one */
    StringList track_files; /* the other files that the sheet names */
    Archive archive;
    char serial[16];
    bool *block_searched;
    Buffer party_clips; /* from a game in progress */
    Buffer executable;  /* see tables.h; may be empty */

    Card card; /* the player's, if `card_path` is set */
    char *card_path;
} FieldProgram;

static inline const FieldProgram *field_program(const Program *program)
{
    return (const FieldProgram *)program;
}

static inline const FieldScene *field_scene(const Program *program, int scene)
{
    return &field_program(program)->scenes.items[scene];
}

/* A program with no scenes yet. Release it with program_release. */
FieldProgram *field_program_new(const char *title, Region region);

/* Brings in the real game's names, if it has a scene of this name. */
void field_program_name_after(FieldProgram *program, const char *scene);

/* Takes over an open archive and the file that holds it. Its scenes are found as they are asked for. */
void field_program_use_archive(FieldProgram *program, File *file, Archive *archive);

/* A scene's bytes are its MAN, and then its prescript and its rows if it has any. */
typedef struct {
    Bytes scripts, prescript, rows;
} SceneFiles;

void scene_files_join(SceneFiles files, Buffer *bytes);
SceneFiles scene_files_of(Bytes bytes);

/* Appends the one that `path`, which may be null, asks for. If that leaves any out, `remarks` says so. */
#define EFFECTS_EXTENSION ".fx"
bool scene_files_pick(SceneFiles files, const char *path, Buffer *out, Text *remarks, Error *error);

static inline Bytes field_scripts_of(const Scene *scene)
{
    return bytes_slice(buffer_bytes(&scene->bytes), 0, scene->size);
}

/* Fills an empty buffer with MAP_SIZE bytes. False if the scene's map is not loaded; then there may be none,
 * or only the scene's rows. The second leaves those out. */
bool field_read_map(const FieldProgram *program, const FieldScene *scene, Buffer *map);
bool field_read_own_map(const FieldProgram *program, const FieldScene *scene, Buffer *map);

/* Whether the disc has another file of this scene, which shares its map and its effects. */
bool field_has_sibling(const Program *program, int scene);

/* Appends those of the two banks that are loaded. */
void field_read_clips(const FieldProgram *program, const FieldScene *scene, Buffer *own, Buffer *party);

/* Which table of forms a record is written in. */
static inline FormSet field_record_set(const Program *program, int scene, int record)
{
    return (FormSet)(program_record_at(program, scene, record)->isa - legaia_isas);
}

static inline FormSet code_set(const Code *code)
{
    return (FormSet)(code->isa - legaia_isas);
}

/* Each copies the bytes and returns the new scene's index. The first gives NOWHERE if they are no MAN. */
int field_program_add_man(FieldProgram *program, const char *name, int entry, SceneFiles files, Error *error);
int field_program_add_code(FieldProgram *program, const char *name, Bytes bytes);

/* Gives a scene other bytes of the same kind, which must be sound. */
void field_program_replace(Program *program, int index, Bytes bytes);

/* Settles the region by which framing of text the program's scenes decode better in. */
void field_program_detect_region(FieldProgram *program);

void field_discover(Program *base, const char *name);
void field_program_free(Program *base);

/* The header of a record; false if it is damaged, is no field script, or is pasted bytes. */
bool field_record_header(const Program *program, int scene, int record, RecordHeader *header);

static inline bool field_record_is_cutscene(const Program *program, int scene, int record)
{
    const Man *man = &field_scene(program, scene)->man;
    int index = 0;
    return record < man->total && man_partition(man, record, &index) == PARTITION_CUTSCENES;
}

static inline bool field_is_japanese(const Program *program)
{
    return field_program(program)->charset.region == REGION_JAPAN;
}
