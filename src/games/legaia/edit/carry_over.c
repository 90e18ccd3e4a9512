/* Puts an edited scene into the memory of a game in progress, and moves all that points into it. */
#include "games/legaia/edit/editing.h"
#include "games/legaia/engine/engine.h"
#include "games/legaia/formats/clips.h"
#include "games/legaia/formats/map_rows.h"
#include "games/legaia/state/host.h"
#include "games/legaia/state/nodes.h"

enum { HOME_ALIGNMENT = 0x1000, MODEL_DATA_SIZE = 0x100 };

/* Pointers into the scene that only the game's own code uses. */
#define RAM_FIFTH_SECTION 0x80073EE0U
#define RAM_PLACE_TITLE 0x801C6EA0U

#define HEAP_END 0x801C0000U

typedef struct {
    Field *f;
    const Relocation *relocation;
    uint32_t from, to; /* the MAN's old address and its new one */
    SceneFiles old, new;
} Carrying;

static bool points_into_scene(const Carrying *carrying, uint32_t address)
{
    return address - carrying->from < carrying->old.scripts.size;
}

static uint32_t moved(const Carrying *carrying, uint32_t address)
{
    if (!points_into_scene(carrying, address)) return address;
    return carrying->to +
           relocate_offset(carrying->relocation, carrying->f->machine.program, address - carrying->from);
}

static void move_pointer(const Carrying *carrying, uint32_t address)
{
    write32(carrying->f, address, moved(carrying, peek32(carrying->f, address)));
}

/* A script is a pointer and a pc from there. The pointer to a record stays with the record's first byte. */
static void move_script(const Carrying *carrying, uint32_t *base, int32_t *pc)
{
    const Relocation *relocation = carrying->relocation;
    array_each (old, &relocation->records) {
        if (carrying->from + old->record.offset != *base || old->now == NOWHERE) continue;
        Location now =
            relocate(relocation, (Location){relocation->scene, (int)(old - relocation->records.items), *pc});
        *base = carrying->to + program_record(carrying->f->machine.program, now)->offset;
        *pc = now.pc;
        return;
    }
    uint32_t due = moved(carrying, *base + (uint32_t)*pc);
    *base = moved(carrying, *base);
    *pc = (int32_t)(due - *base);
}

static void move_idle_motion(const Carrying *carrying, Node node)
{
    Field *f = carrying->f;
    uint32_t first = peek32(f, node + NODE_IDLE_MOTION);
    array_each (old, &carrying->relocation->records) {
        uint32_t base = carrying->from + old->record.offset;
        if (!old->record.isa->in_background || base + (uint32_t)old->record.entry != first) continue;
        int32_t pc = old->record.entry + peek_s16(f, node + NODE_IDLE_PC);
        move_script(carrying, &base, &pc);
        int32_t entry = program_record_at(f->machine.program, carrying->relocation->scene, old->now)->entry;
        write32(f, node + NODE_IDLE_MOTION, base + (uint32_t)entry);
        write16(f, node + NODE_IDLE_PC, pc - entry);
    }
}

static void move_node(const Carrying *carrying, Node node)
{
    Field *f = carrying->f;
    uint32_t tick = peek32(f, node + NODE_TICK), base = peek32(f, node + NODE_SCRIPT);
    int32_t pc = peek_s16(f, node + NODE_PC);
    if (points_into_scene(carrying, base)) {
        move_script(carrying, &base, &pc);
        write32(f, node + NODE_SCRIPT, base);
        if (tick == TICK_ACTOR || tick == TICK_SYSTEM) write16(f, node + NODE_PC, pc);
    }
    move_pointer(carrying, node + NODE_MOTION);
    if (tick == TICK_ACTOR) move_idle_motion(carrying, node);
}

static void move_host(const Carrying *carrying)
{
    Host *host = carrying->f->host;
    host->world.code_address = carrying->to;
    for (size_t i = 0; i < COUNT(host->stalled_at); i++)
        host->stalled_at[i] = moved(carrying, host->stalled_at[i]);
    for (size_t i = 0; i < CHOICE_MEMORY; i++)
        host->world.choices[i].address = moved(carrying, host->world.choices[i].address);
    for (int i = 0; i < host->depth; i++)
        move_script(carrying, &host->slices[i].base, &host->slices[i].resume_pc);
}

static void move_pointers(const Carrying *carrying)
{
    static const uint32_t globals[] = {RAM_MAN,         RAM_MENU,        RAM_BOX_TEXT,     RAM_SAVE_POINT,
                                       RAM_PLACE_TITLE, RAM_FOG_REGIONS, RAM_FIFTH_SECTION};
    for (size_t i = 0; i < COUNT(globals); i++)
        move_pointer(carrying, globals[i]);
    for (uint32_t row = RAM_BOX_ROWS; row < RAM_BOX_ROWS_END; row += 4)
        move_pointer(carrying, row);
    for (uint32_t at = 0; at < SCENE_BLOCK_SIZE; at += 4)
        move_pointer(carrying, scene_block(carrying->f) + at);
    for (uint32_t i = 0; i < POOL_NODES; i++)
        move_node(carrying, RAM_POOL + i * NODE_SIZE);
    move_host(carrying);
}

static bool overlaps(uint32_t start, uint32_t size, uint32_t other, uint32_t other_size)
{
    return start - other < other_size || other - start < size;
}

typedef struct {
    uint32_t address, size;
} Home;

/* To the stub, most of the heap is only graphics and sound. The game's own code uses all but one buffer. */
static Home spare_memory(const Field *f)
{
    return f->host->engine.runs ? (Home){peek32(f, RAM_LOAD_BUFFER), MAN_SIZE_LIMIT}
                                : (Home){HOME_SCENE_CLIPS, HEAP_END - HOME_SCENE_CLIPS};
}

/* Whether that is spare, and the scripts use nothing there. */
static bool is_unused(const Field *f, uint32_t start, uint32_t size)
{
    bool used = overlaps(start, size, peek32(f, RAM_MAP), MAP_SIZE) ||
                overlaps(start, size, scene_block(f), SCENE_BLOCK_SIZE);
    static const uint32_t banks[] = {RAM_SCENE_CLIPS, RAM_PARTY_CLIPS};
    for (size_t i = 0; i < COUNT(banks); i++)
        used |= overlaps(start, size, peek32(f, banks[i]),
                         (uint32_t)clip_bank_size(ram_bytes(f, peek32(f, banks[i]))));
    for (Node node = RAM_POOL; node < RAM_POOL + POOL_NODES * NODE_SIZE; node += NODE_SIZE)
        used |= overlaps(start, size, peek32(f, node + NODE_MODEL_STATE), MODEL_DATA_SIZE) ||
                overlaps(start, size, peek32(f, node + NODE_CLIP_DATA), MODEL_DATA_SIZE);
    Home spare = spare_memory(f);
    return !used && size <= spare.size && start - spare.address <= spare.size - size;
}

/* Moves a file that grows to `size` if it must, keeping clear of `other`. */
static bool find_home(const Field *f, Home *home, size_t size, Home other, Error *error)
{
    Home spare = spare_memory(f);
    bool fits = size <= home->size;
    home->size = (uint32_t)size;
    for (uint32_t next = spare.address; !fits; next += HOME_ALIGNMENT) {
        fits = home->address && is_unused(f, home->address, home->size) &&
               !overlaps(home->address, home->size, other.address, other.size);
        if (!fits && next - spare.address >= spare.size)
            return fail(error, "the state's memory has no room for %zu bytes", size);
        if (!fits) home->address = next;
    }
    return true;
}

static bool keeps_ids(const Relocation *relocation)
{
    array_each (old, &relocation->records)
        if (old->record.isa->in_background ? old->now == NOWHERE
                                           : old->now != old - relocation->records.items)
            return false;
    return true;
}

/* Scripts change the floor heights in the header as they run. */
static void write_scene(const Carrying *carrying)
{
    Field *f = carrying->f;
    Bytes old = carrying->old.scripts, new = carrying->new.scripts;
    SCOPED Buffer resident = {0};
    buffer_add(&resident, new);
    for (uint32_t at = 0; at < MIN(MAN_COUNTS, new.size); at++)
        if (bytes_match(old, at, new.data + at, 1))
            resident.items[at] = (uint8_t)peek8(f, carrying->from + at);
    write_bytes(f, carrying->to, buffer_bytes(&resident));
}

/* An effect keeps three places in its record, in words. */
static void move_effect(const Carrying *carrying, Node effect, uint32_t from, uint32_t to)
{
    static const uint32_t places[] = {EFFECT_PC, EFFECT_LOOP_A, EFFECT_LOOP_B};
    Field *f = carrying->f;
    uint32_t base = peek32(f, effect + EFFECT_RECORD);
    Carrying joined = {f, carrying->relocation, from - (uint32_t)carrying->old.scripts.size,
                       to - (uint32_t)carrying->new.scripts.size};
    for (size_t i = 0; i < COUNT(places); i++) {
        uint32_t new_base = base;
        int32_t pc = 2 * peek_s16(f, effect + places[i]);
        move_script(&joined, &new_base, &pc);
        write16(f, effect + places[i], pc / 2);
        write32(f, effect + EFFECT_RECORD, new_base);
    }
}

static void write_prescript(const Carrying *carrying, uint32_t to)
{
    Field *f = carrying->f;
    list_each (effect, f, RAM_EFFECT_LIST)
        if (peek32(f, effect + NODE_TICK) == TICK_EFFECT)
            move_effect(carrying, effect, peek32(f, RAM_PRESCRIPT), to);
    write32(f, RAM_PRESCRIPT, to);
    write_bytes(f, to, carrying->new.prescript);
}

/* Scripts change the walls as they run, so only the rows are replaced. */
static void write_rows(Field *f, int scene)
{
    SCOPED Buffer wanted = {0}, resident = {0};
    field_read_map(f->program, field_scene(f->machine.program, scene), &wanted);
    SCOPED Buffer rows = map_rows(buffer_bytes(&wanted));
    buffer_add(&resident, resident_map(f));
    if (resident.count == MAP_SIZE && map_put_rows(&resident, buffer_bytes(&rows)))
        write_bytes(f, peek32(f, RAM_MAP), buffer_bytes(&resident));
}

bool field_carry_over(Machine *machine, const Relocation *relocation, Error *error)
{
    Field *f = as_field(machine);
    if (f->host->world.scene != relocation->scene) return true;
    if (machine->bare) {
        write_bytes(f, HOME_CODE, (Bytes){NULL, MIN(relocation->bytes.count, HOME_BARE_CONTEXT - HOME_CODE)});
        field_enter_scene(f, relocation->scene);
    }
    if (f->host->phase == PHASE_LOAD) return true;
    if (f->host->engine.runs && !engine_may_move_scripts(f))
        return fail(error, "a fork that was made in the middle of the game's own code cannot take an edit; "
                           "close it, or fork after a `tick`");
    if (!keeps_ids(relocation))
        return fail(error,
                    "the records of a game in progress must keep their ids; to load the scene afresh, open "
                    "it as `GAME %s --source FILE --state STATE`",
                    program_scene(machine->program, relocation->scene)->name);

    Carrying carrying = {
        f,
        relocation,
        f->host->world.code_address,
        0,
        scene_files_of(buffer_bytes(&relocation->bytes)),
        scene_files_of(buffer_bytes(&program_scene(machine->program, relocation->scene)->bytes))};
    Home scripts = {carrying.from, (uint32_t)carrying.old.scripts.size},
         effects = {peek32(f, RAM_PRESCRIPT), (uint32_t)carrying.old.prescript.size};
    if (!find_home(f, &scripts, carrying.new.scripts.size, effects, error) ||
        !find_home(f, &effects, carrying.new.prescript.size, scripts, error))
        return false;
    carrying.to = scripts.address;
    move_pointers(&carrying);
    write_scene(&carrying);
    if (!bytes_equal(carrying.old.prescript, carrying.new.prescript))
        write_prescript(&carrying, effects.address);
    if (!bytes_equal(carrying.old.rows, carrying.new.rows)) write_rows(f, relocation->scene);
    return true;
}
