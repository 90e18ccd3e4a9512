#include "field/resume.h"

#include "field/dispatch.h"
#include "field/host.h"
#include "field/nodes.h"
#include "field/ops.h"

#include <ctype.h>

enum { MODE_LOAD = 2, MODE_BATTLE = 20, MODE_MENU = 22, MODE_LIMIT = 64 };
enum { GLIDE_PROGRESS = 0x9C, GLIDE_LENGTH = 0x9E };

bool resume_check(Bytes ram, Error *error)
{
    uint32_t hero = bytes_le(ram, RAM_PLAYER - RAM_START, 4), mode = bytes_le(ram, RAM_MODE - RAM_START, 2);
    bool in_pool = hero - RAM_POOL < POOL_NODES * NODE_SIZE;
    if (in_pool && mode < MODE_LIMIT) return true;
    error_set(
        error,
        "another game, a build of Legend of Legaia other than the USA's, or one not yet past its title");
    if (in_pool) return fail(error, "%s: the game mode at %#x is %u", error->message, RAM_MODE, mode);
    return fail(error, "%s: the player pointer at %#x is 0x%08x, which is outside the actor pool",
                error->message, RAM_PLAYER, hero);
}

/* Modes come in pairs: one sets a thing up, and the next runs it. */
static uint32_t mode_pair(const Field *f)
{
    return peek16(f, RAM_MODE) & ~1U;
}

const char *resume_absence(const Field *f)
{
    switch (mode_pair(f)) {
    case MODE_LOAD: return NULL;
    case MODE_BATTLE: return "in a battle";
    case MODE_MENU: return "in a menu or at the title screen";
    case MODE_MINIGAME: return "in a minigame";
    case MODE_MOVIE: return "playing a movie";
    default: return "outside the field";
    }
}

/* Finding the scene. */

/* Empty unless the bytes there are a name. */
static void read_scene_name(const Field *f, uint32_t address, char name[static SCENE_NAME_LENGTH + 1])
{
    memset(name, 0, SCENE_NAME_LENGTH + 1);
    for (uint32_t i = 0, c; i < SCENE_NAME_LENGTH && (c = peek8(f, address + i)); i++)
        name[i] = (char)tolower((int)c);
    if (name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_")]) name[0] = '\0';
}

static bool is_leaving(const Field *f)
{
    return peek32(f, RAM_GLOBAL_FLAGS) & GFLAG_SCENE_CHANGE;
}

/* The record table and the records. The rest is data, which the engine is free to change in place. */
static Bytes scripts_of(const Man *man)
{
    return bytes_from(bytes_slice(man->bytes, 0, man->sections_start), MAN_COUNTS);
}

static bool has_scripts(const Program *program, int scene, const Man *man)
{
    return scene != NOWHERE && bytes_equal(scripts_of(&field_scene(program, scene)->man), scripts_of(man));
}

/* Looks among the scenes found so far and those called `name`; among all for NULL. */
static int find_scripts(Program *program, const char *name, const Man *man)
{
    field_discover(program, name);
    for (int scene = 0; scene < (int)program->scenes.count; scene++)
        if (has_scripts(program, scene, man)) return scene;
    return NOWHERE;
}

/* A name that is taken stays with its scene, so that a door still leads to the disc's. */
static int add_resident(Field *f, const char *name, const Man *man)
{
    Program *program = f->machine.program;
    int namesake = program_find_scene(program, name);
    char unique[32];
    FORMAT(unique, "%s", name);
    for (int n = 1; program_find_scene(program, unique) != NOWHERE; n++)
        FORMAT(unique, n == 1 ? "%s_ram" : "%s_ram%d", name, n);

    Error ignored; /* it has parsed already */
    Bytes framed =
        bytes_slice(man->bytes, 0, man->bytes.size - man->trailer.size); /* its size is not stored */
    int scene = field_program_add_man((FieldProgram *)program, unique, NOWHERE, framed, &ignored);
    program->scenes.items[scene]->number = (int)peek16(f, RAM_SCENE_NUMBER);
    if (namesake != NOWHERE)
        ((FieldProgram *)program)->scenes.items[scene].block = field_scene(program, namesake)->block;
    return scene;
}

static int resident_scene(Field *f)
{
    Program *program = f->machine.program;
    Man man;
    Error ignored;
    if (!man_parse(bytes_slice(ram_bytes(f, peek32(f, RAM_MAN)), 0, MAN_SIZE_LIMIT), &man, &ignored))
        return NOWHERE;
    if (has_scripts(program, f->host->world.scene, &man)) return f->host->world.scene;

    /* The name changes before the MAN does, so on the way out of a scene it may be the next one's. */
    char name[SCENE_NAME_LENGTH + 1], requested[SCENE_NAME_LENGTH + 1];
    read_scene_name(f, RAM_SCENE_NAME, name);
    read_scene_name(f, RAM_SCENE_REQUESTED, requested);
    int scene = find_scripts(program, name, &man);
    if (scene == NOWHERE) scene = find_scripts(program, NULL, &man);
    bool named = name[0] && !(is_leaving(f) && same(name, requested));
    return scene != NOWHERE ? scene : add_resident(f, named ? name : "resident", &man);
}

/* A context that has had a turn and is still engaged in code can only have stalled. */
static void mark_stalls(Field *f)
{
    memset(f->host->stalled_at, 0, sizeof f->host->stalled_at);
    NodeList list;
    nodes_list_contexts(f, &list);
    for (size_t i = 0; i < list.count; i++) {
        Node node = list.items[i];
        uint32_t due = node_due_address(f, node);
        if (peek32(f, node + NODE_FLAGS) & CFLAG_ENGAGED && peek16(f, node + NODE_ENGAGEMENTS) &&
            peek16(f, node + NODE_RUNNER) == RUNNER_CODE && !starts_text((uint8_t)peek8(f, due)))
            f->host->stalled_at[node_slot(node)] = due;
    }
}

int resume_locate(Field *f)
{
    Host *host = f->host;
    f->machine.resumed = true;
    host->world.scene = resident_scene(f);
    host->world.code_address = peek32(f, RAM_MAN);
    host->depth = 0;
    host->phase = host->world.scene == NOWHERE || resume_absence(f) ? PHASE_NO_SCENE : PHASE_BETWEEN_TICKS;
    mark_stalls(f);
    return host->world.scene;
}

/* Restarting the stub. */

static void assume(Field *f, Node node, const char *what, const char *assumption, Text *notes)
{
    f->machine.site = node ? node_site(f, node, BY_HOST) : site_of_nobody(BY_HOST, f->host->world.scene);
    HOST_CALL(f, "resume", "what:text", .text = what, .assumption = assumption);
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

static void restart_scene_change(Field *f, Text *notes)
{
    if (!is_leaving(f) && peek16(f, RAM_MODE) != MODE_LOAD) return;
    read_scene_name(f, RAM_SCENE_REQUESTED, f->host->world.next_scene);
    assume(f, 0, "scene change", "the next scene loads from its beginning", notes);
    host_request(f, REQUEST_SCENE);
}

void resume_restart(Field *f, Text *notes)
{
    NodeList contexts;
    nodes_list_contexts(f, &contexts);
    if (f->host->phase == PHASE_NO_SCENE || contexts.count == 0) return;
    for (size_t i = 0; i < contexts.count; i++)
        restart_motion(f, contexts.items[i], 0, notes);
    restart_motion(f, player(f), player_partner(f, &contexts), notes);
    restart_glide(f, notes);
    restart_box(f, notes);
    restart_scene_change(f, notes);
    f->machine.site = site_of_nobody(BY_HOST, f->host->world.scene);
}
