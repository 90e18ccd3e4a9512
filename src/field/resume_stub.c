/* What the stub must assume to run on from a game in progress. */
#include "field/dispatch.h"
#include "field/nodes.h"
#include "field/ops.h"
#include "field/resume.h"
#include "formats/map.h"
#include "machine/saves.h"

enum { GLIDE_PROGRESS = 0x9C, GLIDE_LENGTH = 0x9E };

static void assume(Field *f, Node node, const char *what, const char *assumption, Text *notes)
{
    f->machine.site = node ? node_site(f, node, BY_HOST) : site_of_nobody(BY_HOST, f->host->world.scene);
    HOST_CALL(f, CALL_RESUME, "what:text", .text = what, .assumption = assumption);
    if (!notes) return;
    text_printf(notes, "Assumed of the %s", what);
    if (node) {
        text_add(notes, " of ");
        symbols_add_both(&f->machine.program->symbols, notes, KIND_CONTEXT,
                         node == player(f) ? ID_PLAYER : node_id(f, node), f->host->world.scene);
    }
    text_printf(notes, ": %s.\n", assumption);
}

/* The script that is busy with the player's motion, or 0. */
static Node player_partner(const Field *f, const NodeList *contexts)
{
    for (size_t i = 0; i < contexts->count; i++) {
        Node node = contexts->items[i];
        if (peek32(f, node + NODE_FLAGS) & CFLAG_BUSY &&
            peek32(f, node + NODE_MOTION) == peek32(f, player(f) + NODE_MOTION))
            return node;
    }
    return 0;
}

/* A walk or a turn keeps its progress in its node, and needs nothing. */
static void restart_motion(Field *f, Node node, Node partner, Text *notes)
{
    Op op;
    Node actor = 0;
    uint32_t flags = peek32(f, node + NODE_FLAGS);
    if (flags & CFLAG_MORPHING && !(peek16(f, node + NODE_LOCAL_FLAGS) & LFLAG_MORPH_END))
        assume(f, node, "morph", "it takes its whole time again", notes);
    if (!(flags & CFLAG_BUSY) || !walk_motion(f, node, &op, &actor) || actor != node || op.form->does.motion)
        return;
    motion_start_timer(f, &op, node, partner);
    assume(f, node,
           op.execute == op_hop           ? "arc"
           : op.execute == op_crawl_start ? "text crawl"
                                          : "palette fade",
           "it takes its whole time again", notes);
}

static void restart_glide(Field *f, Text *notes)
{
    Node glide = node_with_tick(f, TICK_CAMERA_GLIDE);
    if (!glide || peek32(f, glide + NODE_FLAGS) & CFLAG_DEAD) return;
    f->host->world.glide_frames =
        MAX(peek_s16(f, glide + GLIDE_LENGTH) - peek_s16(f, glide + GLIDE_PROGRESS), 0);
    assume(f, 0, "camera's glide", "it ends when the frames left in its node are up", notes);
}

/* The game's pager has states of its own, and the stub's box knows only the runner's side of them. */
static void restart_box(Field *f, Text *notes)
{
    Node speaker = box_speaker(f);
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
    op_decode(f, ram_bytes(f, due), &op);
    if (f->host->stalled_at[node_slot(node)] != due || op.execute != op_gflag_wait_clear) return;
    Place flag = {ram_offset(RAM_GLOBAL_FLAGS, 4), 4, flag_mask(op.args[0])};
    if (place_is_known(&f->machine, flag)) return;
    put_gflags(f, flag.mask, true);
    assume(f, node, "wait", "the global flag that it waits for is still set", notes);
}

static void restart_engine_work(Field *f, Text *notes)
{
    NodeList contexts;
    nodes_list_contexts(f, &contexts);
    if (contexts.count == 0) return;
    for (size_t i = 0; i < contexts.count; i++) {
        restart_motion(f, contexts.items[i], 0, notes);
        keep_awaited_gflag(f, contexts.items[i], notes);
    }
    restart_motion(f, player(f), player_partner(f, &contexts), notes);
    restart_glide(f, notes);
    restart_box(f, notes);
}

static void restart_load(Field *f, Text *notes)
{
    assume(f, 0, "scene load", "it starts from its beginning", notes);
    FORMAT(f->host->world.next_scene, "%s", resume_scene_name(f, RAM_SCENE_REQUESTED).chars);
    host_request(f, REQUEST_SCENE);
}

void resume_restart(Field *f, Text *notes)
{
    f->host->unsettled = true;
    if (f->host->phase == PHASE_NO_SCENE) return;
    bool half_loaded = peek16(f, scene_block(f) + SCENE_LOADING) && !node_resolve(f, ID_SYSTEM);
    if (half_loaded || peek16(f, RAM_MODE) == MODE_LOAD || peek32(f, RAM_GLOBAL_FLAGS) & GFLAG_SCENE_CHANGE)
        restart_load(f, notes);
    else
        restart_engine_work(f, notes);
    f->machine.site = site_of_nobody(BY_HOST, f->host->world.scene);
}

/* The pointer to the map is in the scratchpad, but the map's triggers have a header that chance does not
 * make. */
static uint32_t find_map(const Field *f)
{
    for (uint32_t address = RAM_START + MAP_TRIGGERS; address < RAM_START + RAM_SIZE; address += 4)
        if (triggers_valid(bytes_slice(ram_bytes(f, address), 0, MAP_FILE_SIZE - MAP_TRIGGERS)))
            return address - MAP_TRIGGERS;
    return 0;
}

/* What will be assumed goes in now, unseen, so that whatever the user sets is laid over it. */
void resume_without_scratchpad(Field *f)
{
    write_bytes(f, SCRATCHPAD_START, (Bytes){NULL, SCRATCHPAD_SIZE});
    write8(f, RAM_DT, DEFAULT_DT);
    write32(f, RAM_MAP, find_map(f));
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
    Node system = node_resolve(f, ID_SYSTEM);
    bool returns = mode == MODE_BATTLE || mode == MODE_MENU || mode == MODE_MINIGAME || mode == MODE_MOVIE;
    if (!returns || !system || node_record(f, system) == NOWHERE) return false;

    resume_settle(f);
    assume(f, 0, "field", "the game returns to it, and its contexts are as memory shows them", NULL);
    write16(f, RAM_MODE, MODE_FIELD);
    f->host->phase = PHASE_BETWEEN_TICKS;
    restart_engine_work(f, NULL);
    if (mode == MODE_BATTLE) write16(f, system + NODE_BATTLE, 1);
    if (mode == MODE_MINIGAME) host_request(f, REQUEST_MINIGAME);
    if (mode == MODE_MOVIE) fmv_request_sequel(f, (int32_t)peek16(f, RAM_MOVIE));
    machine_notify(&f->machine, EVENT_LAYOUT, NO_CONTEXT);
    return true;
}

void resume_stop_without_scene(Field *f)
{
    Machine *machine = &f->machine;
    if (machine->resumed && resume_absence(f))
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
