/* What a game in progress is doing, and in which scene. */
#include "games/legaia/progress/resume.h"

#include "games/legaia/formats/clips.h"
#include "games/legaia/formats/map.h"
#include "games/legaia/isa/tables.h"
#include "games/legaia/state/host.h"
#include "games/legaia/state/nodes.h"
#include "games/legaia/turn/dispatch.h"

#include <ctype.h>

enum { MODE_LIMIT = 64, ITEM_COUNT = 256, ICON = 0xCE, COLOUR = 0xCF };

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

uint32_t resume_mode(const Field *f)
{
    return peek16(f, RAM_MODE) & ~1U;
}

const char *resume_absence(const Field *f)
{
    switch (resume_mode(f)) {
    case MODE_LOAD: return NULL;
    case MODE_BATTLE: return "in a battle";
    case MODE_MENU: return "in a menu or at the title screen";
    case MODE_MINIGAME: return "in a minigame";
    case MODE_MOVIE: return "playing a movie";
    default: return "outside the field";
    }
}

SceneName resume_scene_name(const Field *f, uint32_t address)
{
    SceneName name = {0};
    for (uint32_t i = 0; i < SCENE_NAME_LENGTH && peek8(f, address + i); i++)
        name.chars[i] = (char)tolower((int)peek8(f, address + i));
    return name.chars[strspn(name.chars, "abcdefghijklmnopqrstuvwxyz0123456789_")] ? (SceneName){0} : name;
}

/* Appends words as a name: "Healing Leaf" becomes healing_leaf. */
static void add_identifier(const char *words, Text *name)
{
    for (const char *c = words; *c; c++) {
        if (!isalnum((uint8_t)*c)) continue;
        if (name->count && c[-1] != '\'' && !isalnum((uint8_t)c[-1])) text_add_char(name, '_');
        text_add_char(name, (char)tolower((uint8_t)*c));
    }
}

void resume_take_tables(const Field *f)
{
    FieldProgram *program = (FieldProgram *)f->machine.program;
    program->executable.count = 0;
    buffer_add(&program->executable,
               bytes_slice(ram_bytes(f, EXECUTABLE_START), 0, EXECUTABLE_END - EXECUTABLE_START));
    Symbols *symbols = &f->machine.program->symbols;
    for (uint32_t item = 1; item < ITEM_COUNT; item++) {
        Bytes spelt = table_string(program, TABLE_ITEMS, item);
        if (bytes_le(spelt, 0, 1) == ICON) spelt = bytes_from(spelt, 2);
        SCOPED char *words = copy_chars(spelt.size ? (const char *)spelt.data : "", spelt.size);
        SCOPED Text name = {0};
        add_identifier(words, &name);
        if (isalpha((uint8_t)*text_string(&name)) &&
            !symbols_named(symbols, KIND_ITEM, name.items, EVERY_SCENE))
            symbols_add(symbols, KIND_ITEM, item, EVERY_SCENE, name.items, "as the game's memory names it");
    }
}

/* The record table and the records. The rest is data, which the engine is free to change in place. */
static Bytes scripts_of(const Man *man)
{
    return bytes_from(bytes_slice(man->bytes, 0, man->sections_start), MAN_COUNTS);
}

/* Showing a line rewrites two kinds of byte in it. */
static bool has_scripts(const Program *program, int scene, const Man *man)
{
    if (scene == NOWHERE) return false;
    Bytes own = scripts_of(&field_scene(program, scene)->man), resident = scripts_of(man);
    if (own.size != resident.size) return false;
    for (size_t i = 0; i < own.size; i++) {
        if (own.data[i] == resident.data[i] || (own.data[i] == SHORT_COLOUR && resident.data[i] == COLOUR))
            continue;
        if (own.data[i] != SHORT_ICON || resident.data[i] != ICON) return false;
        i++;
    }
    return true;
}

/* Memory does not say where the last record ends, so it is taken to be a halt that nothing jumps past. */
static Bytes resident_prescript(const Field *f)
{
    Bytes bytes = bytes_slice(ram_bytes(f, peek32(f, RAM_PRESCRIPT)), 0, PRESCRIPT_SIZE_LIMIT);
    size_t count = prescript_count(bytes, bytes.size);
    if (!count) return (Bytes){0};
    size_t end = prescript_offset(bytes, count - 1) + EFFECT_HEADER_SIZE;
    Op op;
    for (size_t furthest = 0;
         op_decode(f, SET_EFFECT, bytes_from(bytes, end), &op) && op.form->flow != FLOW_INVALID;) {
        furthest = MAX(furthest, end + (size_t)MAX(op.advance[OUTCOME_JUMP], 0));
        end += (size_t)op.advance[OUTCOME_NEXT];
        if (op.form->flow == FLOW_HALT && end > furthest) break;
    }
    return prescript_trimmed(bytes_slice(bytes, 0, end));
}

static void copy_clips(const Field *f, uint32_t pointer, Buffer *copy)
{
    Bytes bank = ram_bytes(f, peek32(f, pointer));
    if (!copy->count) buffer_add(copy, bytes_slice(bank, 0, clip_bank_size(bank)));
}

static void lend_files(Field *f, int scene)
{
    FieldProgram *program = (FieldProgram *)f->machine.program;
    FieldScene *details = &program->scenes.items[scene];
    if (details->block || !details->man.total) return;
    if (!details->map.count && resident_map(f).size == MAP_SIZE) buffer_add(&details->map, resident_map(f));
    copy_clips(f, RAM_SCENE_CLIPS, &details->clips);
    if (details->prescript.size) return;
    SCOPED Buffer bytes = {0};
    scene_files_join((SceneFiles){details->man.bytes, resident_prescript(f), details->rows}, &bytes);
    field_program_replace(&program->base, scene, buffer_bytes(&bytes));
}

void resume_lend_files(Field *f)
{
    int namesake = program_find_scene(f->machine.program, resume_scene_name(f, RAM_SCENE_NAME).chars);
    if (f->host->world.scene == NOWHERE || resume_absence(f)) return;
    copy_clips(f, RAM_PARTY_CLIPS, &((FieldProgram *)f->machine.program)->party_clips);
    lend_files(f, f->host->world.scene);
    if (namesake != NOWHERE) lend_files(f, namesake);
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
    int scene = field_program_add_man((FieldProgram *)program, unique, NOWHERE,
                                      (SceneFiles){framed, resident_prescript(f)}, &ignored);
    program->scenes.items[scene]->number = (int)peek16(f, RAM_SCENE_NUMBER);
    FieldScene *details = &((FieldProgram *)program)->scenes.items[scene];
    details->from_ram = true;
    details->block = namesake == NOWHERE ? NULL : field_scene(program, namesake)->block; /* for its map */
    if (!resume_absence(f)) lend_files(f, scene);
    return scene;
}

static int resident_scene(Field *f)
{
    Program *program = f->machine.program;
    Man man;
    if (!man_parse(bytes_slice(ram_bytes(f, peek32(f, RAM_MAN)), 0, MAN_SIZE_LIMIT), &man, IGNORED))
        return NOWHERE;
    if (has_scripts(program, f->host->world.scene, &man)) return f->host->world.scene;

    /* The name changes before the MAN does, so on the way out of a scene it may be the next one's. */
    SceneName name = resume_scene_name(f, RAM_SCENE_NAME);
    int scene = find_scripts(program, name.chars, &man);
    if (scene == NOWHERE) scene = find_scripts(program, NULL, &man);
    bool is_next = peek32(f, RAM_GLOBAL_FLAGS) & GFLAG_SCENE_CHANGE &&
                   same(name.chars, resume_scene_name(f, RAM_SCENE_REQUESTED).chars);
    return scene != NOWHERE ? scene
                            : add_resident(f, name.chars[0] && !is_next ? name.chars : "resident", &man);
}

/* A context that has had a turn and is still engaged in code can only have stalled. */
static void mark_stalls(Field *f)
{
    memset(f->host->stalled_at, 0, sizeof f->host->stalled_at);
    NodeList list = nodes_list_contexts(f);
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
    f->machine.from_state = true;
    host->world.scene = resident_scene(f);
    host->world.code_address = peek32(f, RAM_MAN);
    host->depth = 0;
    host->phase = host->world.scene == NOWHERE || resume_absence(f) ? PHASE_NO_SCENE : PHASE_BETWEEN_TICKS;
    mark_stalls(f);
    return host->world.scene;
}
