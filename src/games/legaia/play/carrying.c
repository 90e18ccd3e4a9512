#include "games/legaia/play/carrying.h"

#include "games/legaia/state/host.h"
#include "games/legaia/world/footing.h"
#include "program/flow.h"

/* A loop that keeps stepping could end anywhere. */
enum { VISIT_LIMIT = 16, NESTING = 4 };

static void step_by(const Reading *reading, Tract *tract)
{
    int32_t direction = reading_value(reading, "dir"), distance = reading_value(reading, "dist"),
            unit = reading->form->does.value, length = (distance & 0x3F) * unit;
    bool loses_some =
        4 << ((direction >> 5 & 4) | distance >> 6) > unit; /* as each tick's share is rounded */
    MapPoint way = way_of_compass(direction),
             least = point_moved((MapPoint){0}, way, loses_some ? 0 : length),
             most = point_moved((MapPoint){0}, way, length);
    *tract = (Tract){{tract->low.x + MIN(least.x, most.x), tract->low.z + MIN(least.z, most.z)},
                     {tract->high.x + MAX(least.x, most.x), tract->high.z + MAX(least.z, most.z)}};
}

static void place_at(const Reading *reading, Tract *tract)
{
    enum { KEEP = -1 };
    int32_t x = reading_value(reading, "x"), z = reading_value(reading, "z");
    if (x != KEEP) tract->low.x = tract->high.x = x;
    if (z != KEEP) tract->low.z = tract->high.z = z;
}

bool reading_relocates(const Reading *reading, Tract *tract)
{
    const Form *form = reading->form;
    if (!(form->effects.traits & RELOCATES)) return false;
    if (form->effects.traits & TO_TILE) {
        int32_t x = reading_value(reading, "x"), z = reading_value(reading, "z");
        if (form->flow == FLOW_PARK && !form->does.motion && !x && !z) return false; /* a hop on the spot */
        *tract = tract_around((MapPoint){tile_centre(x), tile_centre(z)}, 0);
    } else if (form->does.motion == walk_straight) {
        step_by(reading, tract);
    } else if (form->effects.concern == CONCERN_POINT) {
        place_at(reading, tract);
    } else {
        *tract = ANYWHERE;
    }
    return true;
}

/* How far flow has got, and where the player is by then. `carry.by` is nowhere until they are moved. */
typedef struct {
    int32_t pc;
    Carry carry;
    bool shared; /* another script that moves them may be running too */
} Progression;

typedef struct {
    const Program *program;
    int scene;
    Carriage found;
} Follower;

static void follow(Follower *follower, int record, Tract from, int depth);

static void add_carry(Follower *follower, Carry carry)
{
    array_each (known, &follower->found.carries)
        if (memcmp(known, &carry, sizeof carry) == 0) return;
    if (carry.by.record != NOWHERE) array_push(&follower->found.carries, carry);
}

/* A marker that stands still is the usual source of a copied position. */
static void add_marker(Follower *follower, const Reading *reading, Location by)
{
    RecordHeader header;
    int source = scene_record_of_context(program_scene(follower->program, follower->scene),
                                         reading_value(reading, "source"));
    if (source != NOWHERE && field_record_header(follower->program, follower->scene, source, &header))
        add_carry(follower,
                  (Carry){by, tract_around((MapPoint){tile_centre(header.x), tile_centre(header.z)}, 0)});
}

static void follow_starts(Follower *follower, const Reading *reading, Progression *now, int depth)
{
    const Effects *effects = &reading->form->effects;
    if (effects->access != STARTS && effects->access != SETS && effects->concern != CONCERN_SPLIT) return;
    SCOPED ReferenceList references = {0};
    field_references(reading->code, reading->instruction, &references);
    array_each (reference, &references) {
        if (reference->kind != KIND_CONTEXT || reference->use != USE_START) continue;
        int started =
            scene_record_of_context(program_scene(follower->program, follower->scene), reference->id);
        size_t before = follower->found.carries.count;
        if (started != NOWHERE && started != reading->code->record && depth <= NESTING)
            follow(follower, started, depth < NESTING ? now->carry.to : ANYWHERE, depth + 1);
        now->shared |= follower->found.carries.count > before;
    }
}

static void pass(Follower *follower, const Code *code, const Instruction *instruction, Progression *now,
                 int depth)
{
    const Effects *effects = &form_of(instruction)->effects;
    if (effects->traits == INERT || form_of(instruction)->flow == FLOW_TEXT) return;
    Reading reading = reading_of(code, instruction);
    Location at = {code->scene, code->record, instruction->pc};
    follower->found.may_leave |= effects->concern == CONCERN_SCENE || effects->concern == CONCERN_MOVIE;
    follow_starts(follower, &reading, now, depth);
    if (effects->concern == CONCERN_SPLIT) add_carry(follower, (Carry){at, ANYWHERE});
    if (reading.target != ID_PLAYER) return;

    bool cuts_motion_short = now->carry.by.record != NOWHERE && effects->access == CLEARS &&
                             reading_names(&reading, KIND_CFLAG, CFLAG_BUSY);
    if (cuts_motion_short) add_carry(follower, (Carry){at, ANYWHERE});
    if (!reading_relocates(&reading, &now->carry.to)) return;
    now->carry.by = at;
    if (now->shared) add_carry(follower, (Carry){at, ANYWHERE});
    if (effects->concern == CONCERN_SOURCE) add_marker(follower, &reading, at);
}

/* False if flow has come here in the same way before. */
static bool visit(Map *seen, Progression *now)
{
    const uint64_t *visits = map_find(seen, (uint32_t)now->pc);
    uint64_t count = visits ? *visits : 0;
    if (count >= VISIT_LIMIT && now->carry.by.record != NOWHERE) now->carry.to = ANYWHERE;
    uint64_t key = bytes_hash((Bytes){(const uint8_t *)&now->carry, sizeof now->carry},
                              2 * (uint64_t)now->pc + now->shared);
    if (map_find(seen, key)) return false;
    map_put(seen, key, true);
    map_put(seen, (uint32_t)now->pc, count + 1);
    return true;
}

static void follow(Follower *follower, int record, Tract from, int depth)
{
    Code code = program_code(follower->program, follower->scene, record);
    if (code.isa->in_background) return;
    SCOPED InstructionList reached = flow_reach(&code, NULL, 0);
    SCOPED ARRAY(Progression) queue = {0};
    SCOPED_BY(map_free) Map seen = {0};
    const Progression fresh = {code_record(&code)->entry, {NO_LOCATION, from}};
    for (array_push(&queue, fresh); queue.count;) {
        Progression now = queue.items[--queue.count];
        const Instruction *instruction = flow_find(&reached, now.pc);
        if (!instruction || !instruction->mnemonic || !visit(&seen, &now)) continue;
        pass(follower, &code, instruction, &now, depth);
        if (instruction->ends_turn) {
            add_carry(follower, now.carry);
            if (field_runs_once(&code)) continue;
            now = fresh;
        }
        for (size_t i = 0; i < instruction->target_count; i++)
            array_push(&queue, (Progression){instruction->targets[i], now.carry, now.shared});
        if (instruction->falls_through)
            array_push(&queue, (Progression){instruction_end(instruction), now.carry, now.shared});
    }
}

Carriage carriage_of(const Program *program, int scene, int record, Tract from)
{
    Follower follower = {program, scene};
    follow(&follower, record, from, 0);
    return follower.found;
}
