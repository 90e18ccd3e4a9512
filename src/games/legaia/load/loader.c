/* Legend of Legaia: from the user's files to a field machine. */
#include "games/legaia/load/loader.h"

#include "embedded.h"
#include "games/legaia/engine/engine.h"
#include "games/legaia/formats/chd.h"
#include "games/legaia/formats/cue.h"
#include "games/legaia/formats/ppf.h"
#include "games/legaia/source/assemble.h"

static void note_damage(const Program *program, int index, Text *notes)
{
    const Scene *scene = program_scene(program, index);
    const Man *man = &field_scene(program, index)->man;
    const DamagedScene *other_file = program_find_damage(program, scene->name);
    if (other_file) {
        damage_add_text(other_file, notes);
        text_add_char(notes, '\n');
    }
    array_each (record, &scene->records)
        if (record->problem)
            text_printf(notes, "%s:%s is damaged and will not run: %s\n", scene->name, record->label,
                        record->problem);
    if (man->sections[MAN_SECTION_COUNT - 1].size)
        text_printf(notes, "%s: its sixth section is not empty, as the game's always are\n", scene->name);
}

static bool assemble_sources(Loading *loading, Program *program)
{
    program_allow_includes(program, loading->options->include);
    array_each (path, &loading->options->sources)
        if (!revisions_add_file(&loading->revisions, program, NOWHERE, *path, loading->inputs,
                                loading->progress, loading->error))
            return false;
    return true;
}

bool legaia_named_scene(Loading *loading, Program *program, bool stays, int *scene)
{
    if (!assemble_sources(loading, program)) return false;
    if (loading->revisions.count && !stays) *scene = loading->revisions.items->scene;
    const char *name = loading->options->scene;
    if (!name || program_require_scene(program, name, scene, loading->error)) return true;
    return !loading->is_misplaced(name, loading->error) && fail_at(loading->error, "%s", program->title);
}

/* Releases the program, which the machine then holds. */
static bool start_machine(Loading *loading, FieldProgram *program)
{
    if (!program) return false;
    const OpenOptions *options = loading->options;
    Program *base = &program->base;
    int scene = base->has_archive ? NOWHERE : 0;
    bool ok = legaia_named_scene(loading, base, false, &scene);
    if (ok && options->bare && scene == NOWHERE) ok = fail(loading->error, "--bare needs a scene");
    if (ok) loading->opened->machine = field_new_machine(base, options->bare);
    ok = ok && legaia_borrow_engine(loading, as_field(loading->opened->machine));
    if (ok && scene != NOWHERE) {
        field_enter_scene(as_field(loading->opened->machine), scene);
        note_damage(base, scene, &loading->opened->notes);
    }
    program_release(base);
    return ok;
}

static bool start_player_game(Loading *loading, FieldProgram *program, PlayerGame *game)
{
    if (!program) return false;
    loading->opened->machine = field_new_machine(&program->base, false);
    program_release(&program->base);
    Field *f = as_field(loading->opened->machine);
    if (!player_game_start(loading, game, f)) return false;
    int scene = f->host->world.scene;
    if (scene != NOWHERE) note_damage(f->machine.program, scene, &loading->opened->notes);
    return true;
}

static bool lacks_address(const Loading *loading)
{
    return !loading->options->at ||
           fail(loading->error, "--at is for acc24 code; field scripts have no address of their own");
}

static bool open_game(Loading *loading)
{
    if (!lacks_address(loading)) return false;
    SCOPED_BY(player_game_free) PlayerGame game = {0};
    FieldProgram *program =
        player_game_read(loading, &game) ? legaia_open_scripts(loading, game.file.path) : NULL;
    if (!(game.file.path ? start_player_game(loading, program, &game) : start_machine(loading, program)))
        return false;
    if (!loading->options->only_reads && as_field(loading->opened->machine)->host->phase == PHASE_LOAD)
        engine_add_stand_ins(loading->opened->machine, &loading->opened->notes);
    return true;
}

static bool assemble(Loading *loading, Buffer *bytes)
{
    FieldProgram *program = lacks_address(loading) ? legaia_assemble(loading) : NULL;
    if (!program) return false;
    bool ok = scene_files_pick(scene_files_of(buffer_bytes(&program_scene(&program->base, 0)->bytes)),
                               loading->options->output, bytes, &loading->opened->notes, loading->error);
    program_release(&program->base);
    return ok;
}

static bool open_demo(Loading *loading)
{
    return start_machine(
        loading, field_assemble("demo", bytes_of_string(embedded_throne_field), REGION_US, loading->error));
}

/* Bytecode can start as an archive does by chance, so that must have a fitting size too. */
static bool is_disc(Bytes bytes)
{
    Image image;
    CueSheet sheet;
    Extent extent = extent_of_bytes(bytes);
    return image_recognise(bytes, 0, &image) || chd_recognise(bytes) || cue_parse(bytes, &sheet) ||
           (bytes.size % SECTOR_SIZE == 0 && archive_recognise(&extent));
}

static FileKind classify(Bytes bytes, bool by_size)
{
    Man man;
    if (psx_state_recognise(bytes) || (by_size && psx_dump_recognise(bytes))) return FILE_STATE;
    if (ppf_recognise(bytes) && !is_typed_text(bytes)) return FILE_PATCH;
    if (card_recognise(bytes)) return FILE_SAVE;
    if (is_disc(bytes)) return FILE_GAME;
    return by_size && bytes.size <= MAN_SIZE_LIMIT && man_parse(bytes, &man, IGNORED) ? FILE_SCRIPTS
                                                                                      : FILE_OTHER;
}

/* The USA had one release, so its scenes belong to that disc wherever they are found. */
static bool add_disc_name(const FieldProgram *program, Text *text)
{
    bool is_us_release = program->retail_names && program->charset.region == REGION_US;
    if (program->serial[0] || is_us_release) {
        release_add_part(text, program->serial[0] ? program->serial : "SCUS-94254");
        return true;
    }
    uint64_t hash = program->charset.region;
    array_each (block, &program->archive.blocks)
        hash = bytes_hash(bytes_of_string(block->name), hash);
    if (program->base.has_archive) text_printf(text, "-%08x", (unsigned)hash);
    return program->base.has_archive;
}

static bool add_release(const Program *program, Text *name)
{
    if (add_disc_name(field_program(program), name)) return true;
    if (program->scenes.count == 0 || program_scene(program, 0)->loose) return false;
    release_add_part(name, program_scene(program, 0)->name);
    return true;
}

static Program *new_blank(void)
{
    FieldProgram *program = field_program_new("", REGION_US);
    field_program_add_code(program, "code", bytes_of_string(""));
    return &program->base;
}

const Loader legaia_loader = {&legaia_game, NULL,      open_game,
                              assemble,     open_demo, classify,
                              add_release,  new_blank, .takes_sources = true};
