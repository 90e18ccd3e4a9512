/* A new game, scene loads, and what happens between two ticks. */
#include "games/legaia/engine/engine.h"
#include "games/legaia/formats/map.h"
#include "games/legaia/isa/tables.h"
#include "games/legaia/progress/resume.h"
#include "games/legaia/state/host.h"
#include "games/legaia/state/nodes.h"
#include "games/legaia/turn/ambient.h"
#include "games/legaia/turn/runner.h"
#include "games/legaia/world/footing.h"
#include "games/legaia/world/services.h"

enum { FIRST_GOLD = 500, FIRST_ITEM = 0x77, FIRST_ITEM_COUNT = 5 };
enum { MUSIC_FIRST_ENTRY = 990, MODE_FLAGS = 0xFFFF, FIELD_MODE_FLAGS = 0x080A, FADE_IN_FRAMES = 32 };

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
    write32(f, RAM_RUN_BUTTONS, 0x48);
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
    write8(f, RAM_BUMPED, UINT8_MAX);
    for (uint32_t id = 0; id < SPLIT_MEMBERS; id++)
        write_bytes(f, RAM_CHARACTERS + id * CHARACTER_SIZE + CHARACTER_NAME,
                    bytes_slice(table_string(f->program, TABLE_HEROES, id), 0, CHARACTER_NAME_SIZE - 1));
}

void field_enter_scene(Field *f, int scene)
{
    Host *host = f->host;
    host->world.scene = scene;
    host->world.code_address = HOME_CODE;
    host->world.request = REQUEST_NONE;
    host->depth = 0;
    host->must_land = false;
    host->phase = scene == NOWHERE ? PHASE_NO_SCENE : PHASE_LOAD;
    if (!f->machine.bare) return;

    const Scene *source = program_scene(f->machine.program, scene);
    write_bytes(f, HOME_CODE, bytes_slice(field_scripts_of(source), 0, HOME_BARE_CONTEXT - HOME_CODE));
    write32(f, HOME_BARE_CONTEXT + NODE_SCRIPT, HOME_CODE + source->records.items[0].offset);
    write16(f, HOME_BARE_CONTEXT + NODE_PC, source->records.items[0].entry);
    slice_push(f, SLICE_BARE, HOME_BARE_CONTEXT);
}

/* Puts a file in its home, and points to it. One that is absent or too large leaves the pointer null. */
static void install_file(Field *f, uint32_t pointer, uint32_t home, uint32_t home_end, Bytes file)
{
    bool fits = file.size && file.size <= home_end - home;
    if (fits) write_bytes(f, home, file);
    write32(f, pointer, fits ? home : 0);
}

static void install_files(Field *f, const FieldScene *details)
{
    SCOPED Buffer map = {0}, clips = {0}, party_clips = {0};
    f->host->has_map = field_read_map(f->program, details, &map);
    field_read_clips(f->program, details, &clips, &party_clips);
    write_bytes(f, HOME_MAP, (Bytes){map.items, MAP_SIZE});
    write32(f, RAM_MAP, HOME_MAP);
    install_file(f, RAM_SCENE_CLIPS, HOME_SCENE_CLIPS, HOME_PARTY_CLIPS, buffer_bytes(&clips));
    install_file(f, RAM_PARTY_CLIPS, HOME_PARTY_CLIPS, HOME_PRESCRIPT, buffer_bytes(&party_clips));
    install_file(f, RAM_PRESCRIPT, HOME_PRESCRIPT, HOME_CODE, details->prescript);
    write32(f, RAM_EXTRA_CLIPS, 0);
}

static void install_name(Field *f, uint32_t address, const char *name)
{
    write_bytes(f, address, (Bytes){NULL, SCENE_NAME_LENGTH});
    write_bytes(f, address, bytes_slice(bytes_of_string(name), 0, SCENE_NAME_LENGTH));
}

static void forget_last_scene(Field *f)
{
    Host *host = f->host;
    memset(host->world.choices, 0, sizeof host->world.choices);
    host->world.box_frames = host->world.answer = 0;
    host->lacks_effects = false;
    static const uint32_t cleared[] = {RAM_MENU, RAM_FADE, RAM_TELEPORT_FRAMES};
    for (size_t i = 0; i < COUNT(cleared); i++)
        write32(f, cleared[i], 0);
    write32(f, RAM_BOX, 1);
    write32(f, RAM_LAST_TILE, -1); /* so that arriving on a trigger counts as stepping onto it */
    ramps_reset(f);
}

/* What a load and a return have in common. */
static void enter_field(Field *f)
{
    write_bits(f, RAM_GLOBAL_FLAGS, 4, MODE_FLAGS, FIELD_MODE_FLAGS);
    put_gflags(f, GFLAG_CAMERA_RELATIVE | GFLAG_CAMERA_DELTA, false);
    write16(f, RAM_MODE, MODE_FIELD);
    write32(f, RAM_PLAYER_CLIP_BANK, 0);
    flag_put(f, FLAG_LOADED, true);
    flag_put(f, FLAG_LOAD_REQUEST, false);
    crawl_set_geometry(f, 0, 0, 0);
}

void scene_begin_load(Field *f, const Scene *scene, const char *assumption)
{
    f->host->leak = (Leak){0};
    HOST_CALL(f, "scene_load", "name:text", .text = scene->name, .assumption = assumption);
    forget_last_scene(f);
    install_name(f, RAM_SCENE_REQUESTED, scene->name);
    install_name(f, RAM_SCENE_NAME, scene->name);
    if (scene->number != NOWHERE) write32(f, RAM_SCENE_NUMBER, scene->number);
}

static void install_scene(Field *f, const Scene *scene, const FieldScene *details)
{
    if (f->host->unsettled) resume_settle(f);
    install_files(f, details);
    scene_begin_load(f, scene,
                     f->host->has_map || scene->loose ? NULL : "with no map, the ground is flat and empty");
    write_bytes(f, HOME_CODE, bytes_slice(field_scripts_of(scene), 0, MAN_SIZE_LIMIT));
    write32(f, RAM_MAN, scene->loose ? 0 : HOME_CODE);
    write8(f, RAM_WORLD_MAP, (bytes_le(details->man.bytes, 0, 2) & MAN_WORLD_MAP) != 0);
    for (uint32_t i = 0; i < MAN_HEIGHT_COUNT; i++)
        write16(f, RAM_FLOOR_HEIGHTS + 2 * i, -(int64_t)bytes_le(details->man.bytes, MAN_HEIGHTS + 2 * i, 2));

    write32(f, RAM_SCENE_BLOCK, HOME_SCENE_BLOCK);
    write_bytes(f, HOME_SCENE_BLOCK, (Bytes){NULL, SCENE_BLOCK_SIZE});
    enter_field(f);
    Bytes encounters = details->man.sections[MAN_ENCOUNTER_SECTION];
    if (encounters.size > 3) {
        write32(f, HOME_SCENE_BLOCK + SCENE_FORMATIONS,
                HOME_CODE + (encounters.data - details->man.bytes.data) + 3);
        write8(f, HOME_SCENE_BLOCK + SCENE_FORMATION_SIZE, encounters.data[0]);
    }
    nodes_reset(f);
    regions_refresh_at_player(f, 0);
    write16(f, HOME_SCENE_BLOCK + SCENE_LOADING, 1);
}

/* Spawns the next object. False when there are no more. */
static bool load_object(Field *f, const FieldScene *details)
{
    int *cursor = &f->host->cursor;
    if (!f->host->has_map) {
        if (*cursor >= details->man.counts[PARTITION_OBJECTS]) return false;
        runner_prologue(f, SLICE_PROLOGUE, node_spawn_object(f, (*cursor)++, 0, 0));
        return true;
    }
    MapObject object;
    if (!map_next_object(resident_map(f), cursor, &object)) return false;
    if (object.record == MAP_SCENERY || object.record >= details->man.total) return true;
    Node node = node_spawn_object(f, object.record, object.position.x, object.position.z);
    write16(f, node + NODE_DESCRIPTOR, object.descriptor);
    runner_prologue(f, SLICE_PROLOGUE, node);
    return true;
}

static void start_system_script(Field *f)
{
    Node system = node_spawn_system(f);
    view_reset(f);
    write32(f, RAM_TIMER_COUNTED, peek32(f, RAM_PLAY_TIME));
    countdown_show(f);
    write16(f, player(f) + NODE_Y,
            floor_under(f, player(f), peek_s16(f, player(f) + NODE_X), peek_s16(f, player(f) + NODE_Z)));
    runner_prologue(f, SLICE_PROLOGUE, system);
}

void scene_expect_arrival(Field *f)
{
    f->host->must_land = true;
    f->host->landing = (MapPoint){peek_s16(f, RAM_ARRIVAL_X), peek_s16(f, RAM_ARRIVAL_Z)};
}

void scene_land_player(Field *f)
{
    if (!f->host->must_land) return;
    write16(f, player(f) + NODE_X, f->host->landing.x);
    write16(f, player(f) + NODE_Z, f->host->landing.z);
}

static void end_load(Field *f, const Scene *scene)
{
    scene_land_player(f);
    service_show(f, TICK_FADE_IN, FADE_IN_FRAMES);
    if (!node_with_tick(f, TICK_PARTICLES)) node_create(f, RAM_SYSTEM_LIST, TICK_PARTICLES);
    put_cflags(f, player(f), CFLAG_LOCKED, false);
    write32(f, RAM_PAD_HOLD, ARRIVAL_PAD_HOLD);
    flag_put(f, FLAG_UNTIL_LOAD, false);
    if (!flag_test(f, FLAG_SHOW_PLACE_NAME)) return;
    HOST_CALL(f, "place_name", "text", .text = scene->title ? scene->title : "");
    flag_put(f, FLAG_SHOW_PLACE_NAME, false);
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
        idle_bind(f);
        break;
    case PHASE_LOAD_SYSTEM: start_system_script(f); break;
    default: end_load(f, scene);
    }
    host->phase++;
}

void scene_load_until_script(Field *f)
{
    if (f->host->engine.runs && f->host->phase == PHASE_LOAD) engine_load_until_script(f);
    while (!f->host->engine.runs && f->host->phase >= PHASE_LOAD && f->host->phase < PHASE_BETWEEN_TICKS &&
           !slice_top(f))
        scene_load_unit(f);
}

void scene_note_return(Field *f)
{
    NodeList contexts = nodes_list_contexts(f);
    array_each (node, &contexts)
        if (peek16(f, *node + NODE_ENGAGEMENTS) && node_id(f, *node) != ID_SYSTEM)
            f->host->leak = (Leak){LEAK_RETURN, *node, node_site(f, *node, BY_SCRIPT)};
    f->host->world.request = REQUEST_NONE;
    f->host->must_land = true;
    f->host->landing = node_point(f, player(f));
}

void scene_return(Field *f)
{
    scene_note_return(f);
    enter_field(f);
    node_kill(f, node_with_tick(f, TICK_SYSTEM));
    static const uint32_t ended[] = {TICK_CAMERA_GLIDE, TICK_FADE, TICK_FADE_IN, TICK_MORPH_MODEL};
    for (size_t i = 0; i < COUNT(ended); i++)
        services_retire(f, ended[i]);
    write32(f, RAM_FADE, 0);
    write16(f, scene_block(f) + SCENE_ENGAGEMENTS, 0);
    f->host->phase = PHASE_LOAD_SYSTEM;
}

static void change_scene(Field *f)
{
    const char *name = f->host->world.next_scene;
    int scene = program_find_scene(f->machine.program, name);
    if (scene == NOWHERE) {
        f->machine.site = f->host->request_site;
        machine_stop(&f->machine, STOP_SCENE, "the script leaves for \"%s\", which is %s", name,
                     program_find_damage(f->machine.program, name) ? "damaged" : "not in the open files");
        return;
    }
    if (scene == f->host->world.scene)
        HOST_CALL(f, "scene_reload", "", .assumption = "the placements spawn again, which the game may skip");
    field_enter_scene(f, scene);
    scene_expect_arrival(f);
}

bool scene_transition(Field *f)
{
    if (f->host->unsettled) resume_settle(f);
    if (battle_transition(f)) return true;
    switch (f->host->world.request) {
    case REQUEST_NONE: return false;
    case REQUEST_SCENE: change_scene(f); break;
    case REQUEST_MINIGAME:
    case REQUEST_RETURN: interlude_play(f); break;
    case REQUEST_TITLE:
        f->machine.site = f->host->request_site;
        machine_stop(&f->machine, STOP_END, "the game is over, and leaves for the title screen");
    }
    return true;
}
