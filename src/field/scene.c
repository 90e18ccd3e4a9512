/* A new game, scene loads, and the returns from battles, minigames and movies. */
#include "field/host.h"
#include "field/nodes.h"
#include "field/resume.h"
#include "field/runner.h"
#include "formats/map.h"

enum { FIRST_GOLD = 500, FIRST_ITEM = 0x77, FIRST_ITEM_COUNT = 5, FIRST_X = 0xE40, FIRST_Z = 0x2DC0 };
enum { MUSIC_FIRST_ENTRY = 990, MOTION_SECTION = 1, MODE_FLAGS = 0xFFFF };

void install_directions(Field *f)
{
    static const uint32_t pad_directions[] = {
        PAD_DOWN, PAD_DOWN | PAD_LEFT, PAD_LEFT,  PAD_LEFT | PAD_UP,
        PAD_UP,   PAD_UP | PAD_RIGHT,  PAD_RIGHT, PAD_RIGHT | PAD_DOWN,
    };
    for (uint32_t i = 0; i < COUNT(pad_directions); i++) {
        write16(f, RAM_COMPASS + 2 * i, i * FULL_TURN / 8);
        write32(f, RAM_PAD_DIRECTIONS + 4 * i, pad_directions[i]);
    }
}

void install_default_buttons(Field *f)
{
    write32(f, RAM_CONFIRM_BUTTONS, 0x44);
    write32(f, RAM_CANCEL_BUTTONS, 0x21);
}

void new_game(Field *f)
{
    install_directions(f);
    install_default_buttons(f);
    write8(f, RAM_DT, DEFAULT_DT);
    write32(f, RAM_MUSIC_STATE, MUSIC_SWAPPED);
    write32(f, RAM_MUSIC_FIRST_ENTRY, MUSIC_FIRST_ENTRY);
    write8(f, RAM_PARTY_SIZE, 1);
    write32(f, RAM_GOLD, FIRST_GOLD);
    write16(f, RAM_BAG_END, BAG_SLOTS);
    write8(f, RAM_BAG, FIRST_ITEM);
    write8(f, RAM_BAG + 1, FIRST_ITEM_COUNT);
    write32(f, RAM_ARRIVAL_X, FIRST_X);
    write32(f, RAM_ARRIVAL_Z, FIRST_Z);
}

void field_enter_scene(Field *f, int scene)
{
    Host *host = f->host;
    host->world.scene = scene;
    host->world.code_address = HOME_CODE;
    host->world.request = REQUEST_NONE;
    host->depth = 0;
    host->phase = scene == NOWHERE ? PHASE_NO_SCENE : PHASE_LOAD;
    if (!f->machine.bare) return;

    const Scene *source = program_scene(f->machine.program, scene);
    write_bytes(f, HOME_CODE, bytes_slice(buffer_bytes(&source->bytes), 0, HOME_BARE_CONTEXT - HOME_CODE));
    write32(f, HOME_BARE_CONTEXT + NODE_SCRIPT, HOME_CODE + source->records.items[0].offset);
    write16(f, HOME_BARE_CONTEXT + NODE_PC, source->records.items[0].entry);
    slice_push(f, SLICE_BARE, HOME_BARE_CONTEXT);
}

static void install_map(Field *f, const Block *block)
{
    Buffer map = {0};
    if (block) block_read_map(&f->program->archive, block, &map);
    write_bytes(f, HOME_MAP, (Bytes){map.items, MAP_SIZE});
    write32(f, RAM_MAP, HOME_MAP);
    array_free(&map);
}

static void install_name(Field *f, uint32_t address, const char *name)
{
    write_bytes(f, address, (Bytes){NULL, SCENE_NAME_LENGTH});
    write_bytes(f, address, bytes_slice(bytes_of_string(name), 0, SCENE_NAME_LENGTH));
}

static void forget_last_scene(Field *f)
{
    Host *host = f->host;
    memset(host->world.timers, 0, sizeof host->world.timers);
    memset(host->world.choices, 0, sizeof host->world.choices);
    host->world.timer_end = host->world.glide_frames = host->world.box_frames = host->world.answer = 0;
    put_gflags(f, MODE_FLAGS, false);
    write32(f, RAM_MENU, 0);
    write32(f, RAM_BOX, 1);
    write32(f, RAM_LAST_TILE, -1); /* so that arriving on a trigger counts as stepping onto it */
}

static void install_scene(Field *f, const Scene *scene, const FieldScene *details)
{
    if (f->host->unsettled) resume_settle(f);
    HOST_CALL(f, "scene_load", "name:text", .text = scene->name);
    forget_last_scene(f);
    write16(f, RAM_MODE, MODE_FIELD);
    install_name(f, RAM_SCENE_REQUESTED, scene->name);
    install_name(f, RAM_SCENE_NAME, scene->name);
    if (scene->number != NOWHERE) write32(f, RAM_SCENE_NUMBER, scene->number);
    write_bytes(f, HOME_CODE, bytes_slice(buffer_bytes(&scene->bytes), 0, MAN_SIZE_LIMIT));
    write32(f, RAM_MAN, scene->loose ? 0 : HOME_CODE);
    install_map(f, details->block);

    write32(f, RAM_SCENE_BLOCK, HOME_SCENE_BLOCK);
    write_bytes(f, HOME_SCENE_BLOCK, (Bytes){NULL, SCENE_BLOCK_SIZE});
    crawl_set_geometry(f, 0, 0, 0);
    Bytes encounters = details->man.sections[0];
    if (encounters.size > 3) {
        write32(f, HOME_SCENE_BLOCK + SCENE_FORMATIONS,
                HOME_CODE + (encounters.data - details->man.bytes.data) + 3);
        write8(f, HOME_SCENE_BLOCK + SCENE_FORMATION_SIZE, encounters.data[0]);
    }
    nodes_reset(f);
    write16(f, HOME_SCENE_BLOCK + SCENE_LOADING, 1);
}

static bool has_map(const Field *f, const Block *block)
{
    return block && archive_entry(&f->program->archive, block->first).size == MAP_FILE_SIZE;
}

/* Spawns the next object. False when there are no more. */
static bool load_object(Field *f, const FieldScene *details)
{
    int *cursor = &f->host->cursor;
    if (!has_map(f, details->block)) {
        if (*cursor >= details->man.counts[PARTITION_OBJECTS]) return false;
        runner_prologue(f, SLICE_PROLOGUE, node_spawn_object(f, (*cursor)++, 0, 0));
        return true;
    }
    MapObject object;
    if (!map_next_object(resident_map(f), cursor, &object)) return false;
    if (object.record != MAP_SCENERY && object.record < details->man.total)
        runner_prologue(f, SLICE_PROLOGUE,
                        node_spawn_object(f, object.record, object.position.x, object.position.z));
    return true;
}

/* The stub does not run these programs; it binds them so that it can say when one may matter. */
static void bind_idle_motion(Field *f, const Man *man)
{
    Bytes rows = man->sections[MOTION_SECTION];
    for (size_t actors; (actors = bytes_le(rows, 0, 1)) != 0;) {
        uint32_t program = HOME_CODE + (uint32_t)(rows.data - man->bytes.data) + 3 + 2 * (uint32_t)actors;
        for (size_t i = 0; i < actors && bytes_hold(rows, 3 + 2 * i, 2); i++)
            write32(f, node_resolve(f, rows.data[3 + 2 * i]) + NODE_IDLE_MOTION, program);
        rows = bytes_from(rows, MAX(bytes_le(rows, 1, 2), 1));
    }
}

void scene_load_unit(Field *f)
{
    Host *host = f->host;
    const Scene *scene = program_scene(f->machine.program, host->world.scene);
    const FieldScene *details = field_scene(f->machine.program, host->world.scene);
    const int *counts = details->man.counts;
    switch (host->phase) {
    case PHASE_LOAD:
        install_scene(f, scene, details);
        if (scene->loose)
            node_spawn_object(f, 0, peek_s16(f, player(f) + NODE_X), peek_s16(f, player(f) + NODE_Z));
        host->cursor = 1;
        break;
    case PHASE_LOAD_PLACEMENTS:
        if (host->cursor < counts[PARTITION_PLACEMENTS]) {
            runner_prologue(f, SLICE_PROLOGUE,
                            node_spawn_placement(f, counts[PARTITION_OBJECTS] + host->cursor++));
            return;
        }
        host->cursor = 0;
        break;
    case PHASE_LOAD_OBJECTS:
        if (load_object(f, details)) return;
        write16(f, scene_block(f) + SCENE_LOADING, 0);
        bind_idle_motion(f, &details->man);
        break;
    case PHASE_LOAD_SYSTEM: runner_prologue(f, SLICE_PROLOGUE, node_spawn_system(f)); break;
    default:
        if (!flag_test(f, FLAG_SHOW_PLACE_NAME)) break;
        HOST_CALL(f, "place_name", "text", .text = scene->title ? scene->title : "");
        flag_put(f, FLAG_SHOW_PLACE_NAME, false);
    }
    host->phase++;
}

void scene_load_until_script(Field *f)
{
    while (f->host->phase >= PHASE_LOAD && f->host->phase < PHASE_BETWEEN_TICKS && !slice_top(f))
        scene_load_unit(f);
}

/* Actors keep their nodes and their places in their scripts; only the system script starts afresh. */
static void return_to_field(Field *f)
{
    put_gflags(f, MODE_FLAGS, false);
    write16(f, RAM_MODE, MODE_FIELD);
    crawl_set_geometry(f, 0, 0, 0);
    Node system = node_resolve(f, ID_SYSTEM);
    if (system) {
        runner_finish(f, system);
        node_release(f, system);
    }
    f->host->world.request = REQUEST_NONE;
    f->host->phase = PHASE_LOAD_SYSTEM;
}

static void fight_battle(Field *f, Node system)
{
    bool won = !f->host->world.policy.lose_battles;
    HOST_CALL(f, "battle_end", "won", {won}, .assumption = won ? "the party wins" : "the party loses");
    write16(f, system + NODE_BATTLE, 0);
    flag_put(f, FLAG_SCRIPTED_BATTLE, false);
    if (flag_test(f, FLAG_RATES_EXPIRE)) {
        flag_put(f, FLAG_RATE_DOUBLE, false);
        flag_put(f, FLAG_RATE_HALF, false);
    }
    flag_put(f, FLAG_BATTLE_WON, won);
    flag_put(f, FLAG_SURVIVED, won);
    bool over = !won && !flag_test(f, FLAG_LOSS_ALLOWED);
    flag_put(f, FLAG_LOSS_ALLOWED, false);
    if (over) {
        HOST_CALL(f, "game_over", "");
        f->host->world.request = REQUEST_TITLE;
    } else if (f->host->world.request == REQUEST_NONE) {
        return_to_field(f);
    }
}

static void play_minigame(Field *f)
{
    bool won = !f->host->world.policy.lose_minigames;
    HOST_CALL(f, "minigame_end", "won", {won},
              .assumption = won ? "the player wins, and the scene loads afresh"
                                : "the player loses, and the scene loads afresh");
    flag_put(f, FLAG_MINIGAME_WON, won);
    write32(f, RAM_ARRIVAL_X, peek_s16(f, player(f) + NODE_X));
    write32(f, RAM_ARRIVAL_Z, peek_s16(f, player(f) + NODE_Z));
    field_enter_scene(f, f->host->world.scene);
}

static void change_scene(Field *f)
{
    const char *name = f->host->world.next_scene;
    int scene = program_find_scene(f->machine.program, name);
    if (scene == NOWHERE) {
        f->machine.site = f->host->request_site;
        machine_stop(&f->machine, STOP_SCENE, "the script leaves for \"%s\", which is %s", name,
                     program_find_damage(f->machine.program, name) ? "damaged" : "not at hand");
        return;
    }
    if (scene == f->host->world.scene)
        HOST_CALL(f, "scene_reload", "", .assumption = "the placements spawn again, which the game may skip");
    field_enter_scene(f, scene);
}

bool scene_transition(Field *f)
{
    if (f->host->unsettled) resume_settle(f);
    Node system = node_resolve(f, ID_SYSTEM);
    if (system && peek16(f, system + NODE_BATTLE)) {
        fight_battle(f, system);
        return true;
    }
    switch (f->host->world.request) {
    case REQUEST_NONE: return false;
    case REQUEST_SCENE: change_scene(f); break;
    case REQUEST_MINIGAME: play_minigame(f); break;
    case REQUEST_RETURN: return_to_field(f); break;
    case REQUEST_TITLE:
        f->machine.site = f->host->request_site;
        machine_stop(&f->machine, STOP_END, "the game is over, and leaves for the title screen");
    }
    return true;
}
