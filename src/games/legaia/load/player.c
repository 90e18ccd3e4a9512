/* The player's game: a memory card or a save state, named by its option or as the file. */
#include "games/legaia/engine/engine.h"
#include "games/legaia/load/loader.h"
#include "games/legaia/progress/resume.h"
#include "games/legaia/progress/saves.h"

#define USA_SERIAL "SCUS-94254"

void player_game_free(PlayerGame *game)
{
    file_close(&game->file);
    card_free(&game->card);
    psx_state_free(&game->state);
}

/* Reading. */

static bool read_card(PlayerGame *game, Bytes bytes, Error *error)
{
    if (!card_parse(bytes, &game->card, error)) return false;
    array_each (save, &game->card.saves)
        if (save_is_legaia(save) && !save->problem) return true;
    array_each (save, &game->card.saves)
        if (save_is_legaia(save))
            return fail(error, "the card is %s: none of its saves of Legend of Legaia is whole",
                        save->problem);
    return fail(error, game->card.saves.count ? "the card has no save of Legend of Legaia, only other games'"
                                              : "the card has no saves");
}

static bool read_state(PlayerGame *game, Bytes bytes, Error *error)
{
    if (!psx_state_parse(bytes, &game->state, error)) return false;

    /* DuckStation makes up an id for a disc that it does not know, and that proves nothing. */
    const char *serial = game->state.serial;
    if (serial[0] == 'S' && serial[4] == '-' && !starts_with(serial, USA_SERIAL))
        return fail(error,
                    "a state of %s, another game or build; only the addresses of Legend of Legaia " USA_SERIAL
                    " are known",
                    serial);
    return resume_check(game->state.ram, error) || fail(error, "%s of %s", game->state.kind, error->message);
}

/* Its size alone could be chance, so a dump that is not the game's must be nothing else either. */
static bool is_dump(const Loading *loading, Bytes bytes)
{
    Image image;
    Extent extent = extent_of_bytes(bytes);
    if (!psx_dump_recognise(bytes) || image_recognise(bytes, 0, &image)) return false;
    return resume_check(bytes, IGNORED) ||
           !(loading->options->vm || is_typed_text(bytes) || archive_recognise(&extent));
}

static bool file_is_player_game(const Loading *loading)
{
    Bytes bytes = file_bytes(&loading->file);
    return card_recognise(bytes) || psx_state_recognise(bytes) || is_dump(loading, bytes);
}

static bool open_card_file(const Loading *loading, PlayerGame *game, const char *name)
{
    SCOPED char *path = split_block(name, &game->block);
    return loading_read(loading, &game->file, path);
}

bool player_game_read(Loading *loading, PlayerGame *game)
{
    const OpenOptions *options = loading->options;
    Error *error = loading->error;
    *game = (PlayerGame){.block = NOWHERE};
    bool as_file = file_is_player_game(loading);
    int named = as_file + !!options->save + !!options->state;
    if (named == 0) return true;
    if (named > 1) return fail(error, "start from one save or one state; FILE may then be the disc");
    if (options->bare) return fail(error, "--bare has no world for a save or a state to fill");
    if (as_file) {
        game->file = loading->file;
        loading->file = (File){0};
    }
    if (options->save && !open_card_file(loading, game, options->save)) return false;
    if (options->state && !loading_read(loading, &game->file, options->state)) return false;

    Bytes bytes = file_bytes(&game->file);
    bool ok = true, is_card = card_recognise(bytes);
    if (is_card && options->state) ok = fail(error, "this is a memory card; open it with --save");
    if (ok && options->save && psx_state_recognise(bytes))
        ok = fail(error, "this is a save state; open it with --state");
    return (ok && (is_card || options->save ? read_card : read_state)(game, bytes, error)) ||
           fail_in_file(error, game->file.path);
}

/* Starting from a card. */

static void offer_saves(Field *f, const SaveList *saves, Text *notes)
{
    save_await(f);
    text_printf(notes, "%s has several saves; pick one with `load save N`, or open it as FILE:N.\n",
                path_name(f->program->card_path));
    array_each (save, saves)
        if (save->of_this_game && save->problem)
            text_printf(notes, "%4d  %s\n", save->block, save->problem);
        else if (save->of_this_game)
            text_printf(notes, "%4d  %-8s  %s; %s; %lld gold%s\n", save->block, save->scene, save->place,
                        save->party, (long long)save->money, save->checksum_ok ? "" : "; wrong checksum");
}

static bool start_from_card(Loading *loading, PlayerGame *game, Field *f, int scene)
{
    FieldProgram *program = (FieldProgram *)f->machine.program;
    program->card = game->card;
    program->card_path = copy_string(game->file.path);
    game->card = (Card){0};

    if (program->card.cut_short)
        text_printf(&loading->opened->notes, "%s is cut short, and lacks some of its saves.\n",
                    program->card_path);

    SCOPED SaveList saves = {0};
    field_saves.list(&f->machine, &saves);
    int count = 0, last = 0;
    array_each (save, &saves) {
        if (!save->of_this_game) continue;
        field_program_name_after(program, save->scene);
        last = save->block;
        count++;
    }
    bool ok = true;
    if (game->block == NOWHERE && count > 1)
        offer_saves(f, &saves, &loading->opened->notes);
    else if ((ok = save_load(f, game->block == NOWHERE ? last : game->block, scene, loading->error)))
        field_saves.describe(&f->machine, &loading->opened->notes);
    return ok || fail_at(loading->error, "%s", game->file.path);
}

/* Starting from a state. */

static void describe_moment(const Field *f, const PsxState *state, const char *name, Text *notes)
{
    SCOPED ContextList contexts = machine_contexts(&f->machine);
    size_t scripts = 0, busy = 0;
    array_each (context, &contexts) {
        if (context->in_background) continue;
        scripts += context->at.record != NOWHERE;
        busy += context->at.record != NOWHERE && context->state != CONTEXT_IDLE;
    }

    if (resume_absence(f))
        text_printf(notes, "The game is %s, so no field script is running.\n", resume_absence(f));
    else if (f->host->world.scene == NOWHERE)
        text_printf(notes, "The game is in %s, but no scripts are in its memory.\n", name);
    else if (scripts == 0)
        text_printf(notes,
                    "The game is in %s, but none of its scripts has a context; `scene %s` starts them.\n",
                    name, name);
    else
        text_printf(notes, "The game is in %s, with %zu of %zu script%s under way.\n", name, busy, scripts,
                    plural((int64_t)scripts));
    if (state->warning) text_printf(notes, "Warning: %s.\n", state->warning);
    if (!state->scratchpad.size)
        text_add(notes, "A plain dump lacks the scratchpad, so dt and the global flags are unknown.\n");
}

static void compare_with_scripts(const Field *f, const char *name, Text *notes)
{
    Program *program = f->machine.program;
    int scene = f->host->world.scene, namesake = program_find_scene(program, name);
    if (scene == NOWHERE || !field_scene(program, scene)->from_ram) return;
    if (namesake != NOWHERE && namesake != scene)
        text_printf(notes,
                    "The state's scripts differ from those of %s in %s, and are shown as %s. `scene %s` "
                    "reloads the scene from there, keeping the flags.\n",
                    name, path_name(program->title), program_scene(program, scene)->name, name);
    else if (program_find_damage(program, name))
        text_printf(notes, "%s is damaged in %s, so its scripts are the state's own.\n", name,
                    path_name(program->title));
    else if (program->has_archive || scene > 0)
        text_printf(notes, "%s has no scene %s, so its scripts are the state's own.\n",
                    path_name(program->title), name);
}

static void start_from_state(const PsxState *state, Field *f, Text *notes)
{
    FieldProgram *program = (FieldProgram *)f->machine.program;
    memcpy(f->machine.bytes, state->ram.data, RAM_SIZE);
    if (state->scratchpad.size)
        memcpy(f->machine.bytes + SCRATCHPAD_OFFSET, state->scratchpad.data, SCRATCHPAD_SIZE);
    else
        resume_without_scratchpad(f);

    SceneName scene = resume_scene_name(f, RAM_SCENE_NAME);
    field_program_name_after(program, scene.chars);
    resume_take_tables(f);
    resume_locate(f);
    resume_lend_files(f);
    describe_moment(f, state, scene.chars, notes);
    compare_with_scripts(f, scene.chars, notes);
}

/* The game's own code, unless the user has asked for the stub or the state cannot be run on it. */
static bool choose_engine(const Loading *loading, const PsxState *state, Field *f, bool loads_scene)
{
    const char *asked = loading->options->engine, *obstacle = engine_absence(state->ram, state->scratchpad);
    if (!obstacle && !loads_scene && (f->host->world.scene == NOWHERE || resume_is_between_scenes(f)))
        obstacle = "the state was saved between two scenes, and the game needs its drive to go on";
    if (obstacle && asked && same(asked, "game")) return fail(loading->error, "--engine game: %s", obstacle);
    bool wants_stub = asked && same(asked, "stub");
    engine_choose(f, !obstacle && !wants_stub,
                  wants_stub ? "you asked for it"
                  : obstacle ? obstacle
                             : "the state holds it");
    return true;
}

bool legaia_borrow_engine(const Loading *loading, Field *f)
{
    const char *path = loading->options->engine;
    if (!path || same(path, "stub")) return true;
    if (same(path, "game"))
        return fail(loading->error,
                    "--engine game needs a save state; to borrow one's code, say --engine STATE");
    if (f->machine.bare) return fail(loading->error, "--bare has no engine around it");

    SCOPED_BY(player_game_free) PlayerGame lender = {0};
    if (!loading_read(loading, &lender.file, path))
        return fail_at(loading->error, "--engine takes stub, game or a state");
    if (!read_state(&lender, file_bytes(&lender.file), loading->error))
        return fail_in_file(loading->error, path);
    const char *obstacle = engine_absence(lender.state.ram, lender.state.scratchpad);
    if (obstacle) return fail(loading->error, "%s: %s", path, obstacle);
    SCOPED char *why = copy_formatted("it is borrowed from %s", path_name(path));
    engine_borrow(f, lender.state.ram, lender.state.scratchpad);
    engine_choose(f, true, why);
    return true;
}

bool player_game_start(Loading *loading, PlayerGame *game, Field *f)
{
    int scene = NOWHERE;
    if (!game->state.ram.size)
        return legaia_named_scene(loading, f->machine.program, false, &scene) &&
               legaia_borrow_engine(loading, f) && start_from_card(loading, game, f, scene);

    const char *engine = loading->options->engine;
    if (engine && !same(engine, "stub") && !same(engine, "game"))
        return fail(loading->error, "with a state open, --engine takes stub or game; `%s` is neither",
                    engine);
    start_from_state(&game->state, f, &loading->opened->notes);
    if (!legaia_named_scene(loading, f->machine.program, true, &scene) ||
        !choose_engine(loading, &game->state, f, scene != NOWHERE))
        return false;
    if (scene == NOWHERE) {
        resume_restart(f, &loading->opened->notes);
        return true;
    }
    text_printf(&loading->opened->notes, "As asked, %s loads afresh with the state's flags.\n",
                loading->options->scene);
    f->machine.from_state = false;
    field_enter_scene(f, scene);
    return true;
}
