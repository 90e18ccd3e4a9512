/* How records start: with the scene, by a talk or a touch, or from a tile of the map. Effects are started by
 * scripts alone. */
#include "games/legaia/analysis/analysis.h"
#include "games/legaia/formats/idle_rows.h"
#include "games/legaia/formats/map.h"
#include "games/legaia/state/field.h"

static Partition partition_of(const Program *program, int scene, int record)
{
    int index = 0;
    const Man *man = &field_scene(program, scene)->man;
    return record < man->total ? man_partition(man, record, &index) : PARTITION_OBJECTS;
}

bool field_runs_once(const Code *code)
{
    return partition_of(code->program, code->scene, code->record) == PARTITION_CUTSCENES ||
           code_set(code) == SET_EFFECT;
}

/* A cutscene is in no list that a prefix searches, so only it can name itself. */
bool field_can_address(const Code *code, const StartList *starts, int context)
{
    const Scene *scene = program_scene(code->program, code->scene);
    if (context == ID_PLAYER || context == ID_SYSTEM || context == scene->records.items[code->record].context)
        return true;
    array_each (start, starts) {
        int own = scene->records.items[start->record].context;
        bool is_object_too = start->kind == START_UNKNOWN && start->record == context && own != context;
        if (is_object_too || (start->kind == START_TALK && own == context)) return true;
    }
    return false;
}

static void add_gates(Bytes flags, bool value, ReferenceList *gates)
{
    for (size_t at = 0; at < flags.size; at += 2) {
        array_push(gates, reference_to(KIND_FLAG, (int32_t)bytes_le(flags, at, 2), USE_GATE));
        array_last(gates)->value = value;
    }
}

void field_gates(const Code *code, ReferenceList *gates)
{
    RecordHeader header;
    if (!field_record_header(code->program, code->scene, code->record, &header)) return;
    add_gates(header.none_of, false, gates);
    add_gates(header.all_of, true, gates);
}

typedef struct {
    const Program *program;
    const Scene *scene;
    const Man *man;
    StartList *starts;
} StartFinder;

static void add_start(const StartFinder *finder, StartKind kind, int record, int x, int z, const char *detail)
{
    const Record *part = &finder->scene->records.items[record];
    if (!part->problem) array_push(finder->starts, (Start){kind, record, part->entry, x, z, detail});
}

/* A context that is made as the scene loads runs its prologue then, if it has one. */
static void add_resident(const StartFinder *finder, StartKind kind, int record, int x, int z)
{
    Code code = program_code(finder->program, finder->scene->index, record);
    uint32_t first = bytes_le(code.bytes, (size_t)finder->scene->records.items[record].entry, 1);
    if (first == 0x24 || first == 0x25) add_start(finder, START_LOAD, record, NOWHERE, NOWHERE, NULL);
    bool is_object = partition_of(finder->program, finder->scene->index, record) == PARTITION_OBJECTS;
    add_start(finder, kind, record, x, z, kind != START_TALK ? NULL : is_object ? "touching" : "talking to");
}

static void add_placements(const StartFinder *finder)
{
    for (int index = 0; index < finder->man->counts[PARTITION_PLACEMENTS]; index++) {
        int record = man_flat_index(finder->man, PARTITION_PLACEMENTS, index);
        RecordHeader header;
        if (!field_record_header(finder->program, finder->scene->index, record, &header)) continue;
        bool placed = index > 0 && (header.x & 0x7F) != OFF_STAGE;
        add_resident(finder, index ? START_TALK : START_LOOP, record, placed ? header.x & 0x7F : NOWHERE,
                     placed ? header.z & 0x7F : NOWHERE);
    }
}

/* Only the first row on a tile fires. */
static void add_rows(const StartFinder *finder, Bytes map)
{
    bool(*taken)[UINT8_MAX + 1] = allocate(UINT8_MAX + 1, sizeof *taken);
    Trigger row;
    for (size_t i = 0; map_trigger(map, TRIGGER_RECORD, i, &row); i++) {
        if (row.gate && !taken[row.z][row.x] && row.record < finder->man->counts[PARTITION_CUTSCENES])
            add_start(finder, START_TILE, man_flat_index(finder->man, PARTITION_CUTSCENES, row.record), row.x,
                      row.z, NULL);
        taken[row.z][row.x] = true;
    }
    free(taken);
}

/* Several objects may share a record, and then the first stands for them. */
static void add_objects(const StartFinder *finder, Bytes map)
{
    bool made[UINT8_MAX + 1] = {0};
    MapObject object;
    for (int cursor = 0; map_next_object(map, &cursor, &object);) {
        if (object.record == MAP_SCENERY || object.record >= finder->man->total || made[object.record])
            continue;
        made[object.record] = true;
        if (partition_of(finder->program, finder->scene->index, object.record) == PARTITION_PLACEMENTS)
            add_start(finder, START_UNKNOWN, object.record, NOWHERE, NOWHERE,
                      "an object, which misreads its header");
        else
            add_resident(finder, START_TALK, object.record, object.position.x / TILE_SIZE,
                         object.position.z / TILE_SIZE);
    }
}

static void add_idle_rows(const StartFinder *finder, int end)
{
    for (int record = MAX(finder->man->total, 1); record < end; record++) {
        IdleRow row = {0};
        Bytes bytes = program_code(finder->program, finder->scene->index, record).bytes;
        idle_row_take(&bytes, &row);
        bool has_actor = false;
        for (size_t i = 0; i < row.actors.size; i += 2)
            array_each (start, finder->starts)
                has_actor |= start->kind == START_TALK && start->record == row.actors.data[i];
        if (has_actor) add_start(finder, START_LOOP, record, NOWHERE, NOWHERE, "each tick of its actors");
    }
}

void field_starts(const Program *program, int scene, StartList *starts)
{
    const FieldScene *details = field_scene(program, scene);
    const StartFinder finder = {program, program_scene(program, scene), &details->man, starts};
    if (finder.scene->loose) add_start(&finder, START_LOOP, 0, NOWHERE, NOWHERE, NULL);
    add_placements(&finder);

    SCOPED Buffer map = {0};
    bool has_map = field_read_map(field_program(program), details, &map);
    for (int record = 0; record < finder.man->total; record++) {
        Partition partition = partition_of(program, scene, record);
        if (partition == PARTITION_OBJECTS && !has_map)
            add_resident(&finder, START_TALK, record, NOWHERE, NOWHERE);
        if (partition == PARTITION_CUTSCENES && !details->block && !has_map)
            add_start(&finder, START_UNKNOWN, record, NOWHERE, NOWHERE,
                      "perhaps a tile; the map is not loaded");
    }
    add_objects(&finder, buffer_bytes(&map));
    add_rows(&finder, buffer_bytes(&map));
    add_idle_rows(&finder, details->first_effect);
}

bool field_act_for_start(const Program *program, int scene, const Start *start, bool force, Act *act)
{
    if (start->kind == START_LOAD || start->kind == START_LOOP) return false;
    if (start->kind == START_TALK) {
        *act = act_verb(&program->game->verbs[VERB_TALK],
                        program_record_at(program, scene, start->record)->context);
    } else if (start->kind == START_TILE && !force) {
        *act = act_verb(&program->game->verbs[VERB_MOVE], start->x);
        act->args.values[act->args.count++] = start->z;
    } else {
        *act = act_verb(&program->game->verbs[VERB_SPAWN], 0);
        act->args.at = (Location){scene, start->record, start->pc};
    }
    act->args.force = force;
    return true;
}

const char *field_hindrance(StartKind kind, bool player_locked)
{
    if (kind == START_LOOP)
        return player_locked ? "the system script does not run while the player is locked"
                             : "the system script does not take that way";
    if (kind == START_TALK)
        return player_locked ? "runs only when it is talked to or engaged, and the player is locked"
                             : "runs only when it is talked to or engaged";
    return kind == START_TILE && player_locked ? "the locked player cannot step on its tile" : NULL;
}
