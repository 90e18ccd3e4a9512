/* What the stub must assume to run on from a game in progress. */
#include "game/saves.h"
#include "games/legaia/formats/map.h"
#include "games/legaia/progress/resume.h"
#include "games/legaia/state/host.h"
#include "games/legaia/state/nodes.h"
#include "games/legaia/turn/dispatch.h"

static void assume(Field *f, Node node, const char *what, const char *assumption, Text *notes)
{
    f->machine.site = node ? node_site(f, node, BY_HOST) : site_of_nobody(BY_HOST, f->host->world.scene);
    HOST_CALL(f, CALL_RESUME, "what:text", .text = what, .assumption = assumption);
    if (!notes) return;
    text_printf(notes, "Assumed of the %s", what);
    if (node) {
        text_add(notes, " of ");
        symbols_add_both(&f->machine.program->symbols, notes, KIND_CONTEXT, node_id(f, node),
                         f->host->world.scene);
    }
    text_printf(notes, ": %s.\n", assumption);
}

/* The game's pager has states of its own, and the stub's box knows only the runner's side of them. */
void resume_box(Field *f, Text *notes)
{
    enum { BOX_CLOSING = 9 };
    Node speaker = box_speaker(f);
    if (peek32(f, RAM_BOX) == BOX_CLOSING) write32(f, RAM_BOX, 0);
    if (speaker && !box_has_closed(f)) {
        write32(f, RAM_BOX_TEXT, node_due_address(f, speaker));
        if (box_is_free(f)) write32(f, RAM_BOX, peek32(f, RAM_BOX) + 1);
        assume(f, speaker, "text box", "its page is shown afresh", notes);
        box_log_page(f);
    } else if (!speaker && !box_is_free(f)) {
        write32(f, RAM_BOX, 1);
        assume(f, 0, "text box", "it has closed, since no script is speaking", notes);
    }
    if (peek32(f, RAM_MENU) > MENU_CLOSED) assume(f, 0, "menu", "it closes in the next tick", notes);
}

/* Taking it for clear would let the very script that has frozen the game run on. */
static void keep_awaited_gflag(Field *f, Node node, Text *notes)
{
    Op op;
    uint32_t due = node_due_address(f, node);
    op_decode(f, SET_FIELD, ram_bytes(f, due), &op);
    if (f->host->stalled_at[node_slot(node)] != due || !op_accesses(f, &op, AWAITS_CLEAR, KIND_GFLAG)) return;
    Place flag = {ram_offset(RAM_GLOBAL_FLAGS, 4), 4, flag_mask(op.args[0])};
    if (place_is_known(&f->machine, flag)) return;
    put_gflags(f, flag.mask, true);
    assume(f, node, "wait", "the global flag that it waits for is still set", notes);
}

static void restart_engine_work(Field *f, Text *notes)
{
    NodeList contexts = nodes_list_contexts(f);
    if (contexts.count == 0) return;
    for (size_t i = 0; i < contexts.count; i++)
        keep_awaited_gflag(f, contexts.items[i], notes);
    resume_box(f, notes);
}

static void restart_load(Field *f, Text *notes)
{
    assume(f, 0, "scene load", "it starts from its beginning", notes);
    FORMAT(f->host->world.next_scene, "%s", resume_scene_name(f, RAM_SCENE_REQUESTED).chars);
    host_request(f, REQUEST_SCENE);
}

bool resume_is_between_scenes(const Field *f)
{
    bool half_loaded = peek16(f, scene_block(f) + SCENE_LOADING) && !node_with_tick(f, TICK_SYSTEM);
    return half_loaded || peek16(f, RAM_MODE) == MODE_LOAD ||
           peek32(f, RAM_GLOBAL_FLAGS) & GFLAG_SCENE_CHANGE;
}

static void log_open_page(Field *f)
{
    f->machine.site = node_site(f, box_speaker(f), BY_HOST);
    box_log_page(f);
}

void resume_restart(Field *f, Text *notes)
{
    f->host->unsettled = true;
    if (f->host->phase == PHASE_NO_SCENE) return;
    if (resume_is_between_scenes(f))
        restart_load(f, notes);
    else if (!f->host->engine.runs)
        restart_engine_work(f, notes);
    else if (box_speaker(f) && !box_has_closed(f))
        log_open_page(f);
    f->machine.site = site_of_nobody(BY_HOST, f->host->world.scene);
}

/* The pointer to the map is in the scratchpad. The game loads the prescript straight after the map; failing
 * that, a map is taken only if memory has just one. */
static uint32_t find_map(const Field *f)
{
    uint32_t found = peek32(f, RAM_PRESCRIPT) - MAP_SIZE;
    if (triggers_valid(ram_bytes(f, found + MAP_TRIGGERS))) return found;
    found = 0;
    for (uint32_t address = RAM_START; address < RAM_START + RAM_SIZE; address += 4) {
        if (!map_recognise(bytes_slice(ram_bytes(f, address), 0, MAP_FILE_SIZE))) continue;
        if (found) return 0;
        found = address;
        address += MAP_FILE_SIZE - 4;
    }
    return found;
}

/* What will be assumed goes in now, unseen, so that whatever the user sets is laid over it. */
void resume_without_scratchpad(Field *f)
{
    write_bytes(f, SCRATCHPAD_START, (Bytes){NULL, SCRATCHPAD_SIZE});
    write8(f, RAM_DT, DEFAULT_DT);
    write32(f, RAM_MAP, find_map(f));
    for (uint32_t at = 0; at < 2 * MAN_HEIGHT_COUNT; at += 2)
        write16(f, RAM_FLOOR_HEIGHTS + at, -peek_s16(f, peek32(f, RAM_MAN) + MAN_HEIGHTS + at));
    machine_set_unknown(&f->machine, SCRATCHPAD_OFFSET, SCRATCHPAD_SIZE, HOST_FIELD(learned));
    f->host->unsettled = true;
}

void resume_settle(Field *f)
{
    Machine *machine = &f->machine;
    if (machine->unknown_size && machine->unknown_offset != SCRATCHPAD_OFFSET)
        HOST_CALL(f, CALL_RESUME, "what:text", .text = "save",
                  .assumption = "a new game, as no save was picked");
    else if (machine->unknown_size)
        HOST_CALL(
            f, CALL_RESUME, "what:text dt gflags:hex map:pointer",
            {(int32_t)peek8(f, RAM_DT), (int32_t)peek32(f, RAM_GLOBAL_FLAGS), (int32_t)peek32(f, RAM_MAP)},
            .text = "scratchpad", .assumption = "these values, and zero elsewhere");
    machine->unknown_size = 0;
    f->host->unsettled = false;
    if (peek8(f, RAM_DT) == 0) {
        HOST_CALL(f, CALL_RESUME, "what:text dt", {DEFAULT_DT}, .text = "dt",
                  .assumption = "time passes, though the state's dt is 0");
        write8(f, RAM_DT, DEFAULT_DT);
    }
    if (resume_absence(f)) install_directions(f); /* another overlay has the place of one table */
}

bool resume_return(Field *f)
{
    uint32_t mode = resume_mode(f);
    Node system = node_with_tick(f, TICK_SYSTEM);
    bool returns = mode == MODE_BATTLE || mode == MODE_MENU || mode == MODE_MINIGAME || mode == MODE_MOVIE;
    if (!returns || !system || node_record(f, system) == NOWHERE) return false;

    resume_settle(f);
    assume(f, 0, "field", "the game returns to it, and its contexts are as memory shows them", NULL);
    write16(f, RAM_MODE, MODE_FIELD);
    f->host->phase = PHASE_BETWEEN_TICKS;
    restart_engine_work(f, NULL);
    if (mode == MODE_BATTLE) write16(f, system + NODE_BATTLE, BATTLE_BEGUN);
    if (mode == MODE_MINIGAME) host_request(f, REQUEST_MINIGAME);
    if (mode == MODE_MOVIE) fmv_request_sequel(f, (int32_t)peek16(f, RAM_MOVIE));
    machine_notify(&f->machine, EVENT_LAYOUT, NO_CONTEXT);
    return true;
}

void resume_stop_without_scene(Field *f)
{
    Machine *machine = &f->machine;
    if (machine->from_state && resume_absence(f))
        machine_stop(machine, STOP_SCENE,
                     "the game is %s, and no field is left in memory to return to; `scene NAME` loads one",
                     resume_absence(f));
    else if (machine_awaits_save(machine))
        machine_stop(machine, STOP_SCENE, "no save is loaded; pick one with `load save N`");
    else if (!machine->program->has_archive && !machine->program->scenes.count)
        machine_stop(machine, STOP_SCENE, "no disc is open, so there is no script to run");
    else
        machine_stop(machine, STOP_SCENE, "no scene is loaded; pick one with `scene NAME`");
}
