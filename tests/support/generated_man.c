/* The records of a generated scene, and the file that holds them. */
#include "support/generated_parts.h"

enum { YIELD = 0x21, PROLOGUE = 0x25, BIT_EXAMINED = 30, DEPTH = 2 };

static void emit_label(Writer *writer)
{
    int length = pick(writer, 0, 5);
    EMIT(writer, length);
    while (length--)
        EMIT(writer, 0x82, pick(writer, 0x60, 0x79)); /* full-width capitals in Shift-JIS */
}

static void emit_loop(Writer *writer, int top)
{
    EMIT(writer, YIELD);
    aim(writer, emit_jump(writer), top);
}

static void emit_find(Writer *writer, int named, int given)
{
    note(writer, "item", named, "show");
    buffer_add(&writer->code, bytes_of_string("\037Found "));
    EMIT(writer, 0xC2, named, '!', 0, 0x25);
    note(writer, "item", given, "give");
    EMIT(writer, 0x39, given, 0x3A, 0xFF, 0xFF, 0xFF); /* for one gold */
}

static void write_object(Writer *writer, int index)
{
    EMIT(writer, 0, PROLOGUE);
    note(writer, "cflag", BIT_EXAMINED, "set");
    EMIT(writer, 0x31, BIT_EXAMINED, YIELD);
    int top = here(writer);
    if (index % 2) {
        int opened = draw_flag(writer), item = draw_item(writer), empty = emit_flag_test(writer, opened);
        emit_find(writer, item, item);
        emit_flag_set(writer, opened);
        emit_target(writer);
        emit_loop(writer, top);
        aim(writer, empty, here(writer));
    }
    emit_page(writer); /* with no control after it, so it ends the talk by itself */
    aim(writer, emit_jump(writer), top);
}

/* It walls the closet up unless a flag is set, and then watches for the flags that start cutscenes. */
static void write_system(Writer *writer)
{
    EMIT(writer, 0, 0, 0xFF, 0xFF, PROLOGUE);
    int open = emit_flag_test(writer, draw_flag(writer));
    EMIT(writer, 0x4C, 0x71, CLOSET_X, CLOSET_Z, CLOSET_X, CLOSET_Z); /* wall.fill paints the row after */
    aim(writer, open, here(writer));
    EMIT(writer, YIELD);

    int top = here(writer);
    for (int cutscene = 0; cutscene < writer->plan.counts[2]; cutscene++) {
        if (cutscene_start(cutscene) != BY_SYSTEM) continue;
        int flag = draw_flag(writer), wanted = emit_flag_test(writer, flag), past = emit_jump(writer);
        aim(writer, wanted, here(writer));
        emit_flag_clear(writer, flag);
        emit_spawn(writer, cutscene);
        aim(writer, past, here(writer));
    }
    emit_loop(writer, top);
}

static int begin_actor(Writer *writer, int index)
{
    EMIT(writer, 1 + index % 20, 0, 10 + index % 10 * 4, 50 + index / 10 * 4);
    EMIT(writer, PROLOGUE, 0x38, index % 8, 0, YIELD); /* face */
    return here(writer);
}

/* Actor n starts cutscene n, if that is one for an actor to start. */
static void write_actor(Writer *writer, int index)
{
    int top = begin_actor(writer, index);
    writer->may_test_gold = true;
    emit_statements(writer, pick(writer, 7, 16), DEPTH);
    if (index < writer->plan.counts[2] && cutscene_start(index) == BY_ACTOR) {
        int done = emit_flag_test(writer, draw_flag(writer));
        emit_spawn(writer, index);
        aim(writer, done, here(writer));
    }
    emit_target(writer);
    emit_loop(writer, top);
}

/* Writes a list of a cutscene's header, and returns its first flag, or 0. */
static int emit_gates(Writer *writer, int count)
{
    int first = 0;
    EMIT(writer, count);
    while (count--) {
        int flag = draw_flag(writer);
        note(writer, "flag", flag, "gate");
        EMIT(writer, WORD(flag));
        if (!first) first = flag;
    }
    return first;
}

static void emit_ending(Writer *writer, int index)
{
    int roll = pick(writer, 0, 59), scenes = writer->recipe.scenes;
    if (index == EXIT_ONWARD || index == EXIT_BACK) {
        emit_scene_change(writer, (writer->plan.index + (index == EXIT_BACK ? scenes - 1 : 1)) % scenes);
        return;
    }
    if (index + 2 < writer->plan.counts[2] && cutscene_start(index + 2) == BY_CUTSCENE) {
        emit_spawn(writer, index + 2);
    } else if (roll < 8 && cutscene_start(index) == BY_EXTRA_TILE) { /* the others may run side by side */
        note(writer, "battle", roll, "start");
        EMIT(writer, 0x3E, 0xFF, roll);
    } else if (roll == 8) {
        note(writer, "fmv", 5, "start"); /* the one movie that returns to its scene */
        EMIT(writer, 0x4C, 0xE2, 5, 0, 0, 0);
    }
    emit_loop(writer, here(writer));
}

static void write_cutscene(Writer *writer, int index)
{
    bool fixed = index < FIXED_CUTSCENES;
    bool lacks_actor = cutscene_start(index) == BY_ACTOR && index >= writer->plan.counts[1] - 2;
    writer->startable = cutscene_start(index) != BY_NOTHING && !lacks_actor;
    EMIT(writer, 2, 0x57, 0x00); /* bytes that the game skips */
    int once = emit_gates(writer, fixed ? 0 : pick(writer, 0, 2));
    emit_gates(writer, fixed ? 0 : pick(writer, 0, 2));
    if (once) emit_flag_set(writer, once);
    emit_statements(writer, fixed ? 1 : pick(writer, 8, 20), DEPTH);
    emit_target(writer);
    emit_ending(writer, index);
}

static void plant(Writer *writer, PlantedKind kind)
{
    enum { NO_SUCH_CONTEXT = 0xE0, NEVER_SET = FIRST_FREE_FLAG - 1, NEVER_RELEASED = FIRST_FREE_FLAG - 2 };
    Planted planted = {kind, writer->spot};
    planted.at.pc = here(writer);
    switch (kind) {
    case PLANTED_UNDECODABLE: EMIT(writer, 0x4C, 0xB3); break;
    case PLANTED_JUMP_OUTSIDE: EMIT(writer, 0x26, WORD(0x4000)); break;
    case PLANTED_JUMP_INSIDE:
        EMIT(writer, 0x42, 0x00, 3, 3, 0, 0x4A, 0x24, 0x24); /* over the opcode of a wait, onto two nops */
        break;
    case PLANTED_NO_CONTEXT:
        note(writer, "context", NO_SUCH_CONTEXT, "act");
        EMIT(writer, 0xB8, NO_SUCH_CONTEXT, 0, 0);
        break;
    case PLANTED_RUNAWAY: EMIT(writer, 0x38, 0, 0, 0x26, WORD(0xFFFC)); break;
    case PLANTED_ENDLESS_WAIT:
        note(writer, "flag", NEVER_RELEASED, "wait");
        EMIT(writer, 0x4C, 0xC5, WORD(NEVER_RELEASED));
        break;
    case PLANTED_NO_SCENE: emit_scene_change(writer, writer->recipe.scenes); break;
    case PLANTED_UNSET_FLAG: {
        int operand = emit_flag_test(writer, NEVER_SET);
        aim(writer, operand, here(writer));
        break;
    }
    default: emit_find(writer, 0x81, 0x82); planted.at.pc = here(writer) - 6;
    }
    array_push(&writer->disc->faults, planted);
}

/* The last actor is where a fault goes. It draws nothing at random, so the rest of the disc is unchanged. */
static void write_spare_actor(Writer *writer, int index, bool with_fault)
{
    int top = begin_actor(writer, index);
    if (with_fault) plant(writer, (PlantedKind)(writer->plan.index / 2 % PLANTED_KINDS));
    emit_loop(writer, top);
}

/* Like the game's developer menus, it sets each flag that the scene reads and that nothing has set yet. */
static void write_ledger(Writer *writer, int index)
{
    int top = begin_actor(writer, index);
    array_each (flag, &writer->flags_read)
        if (!writer->flag_is_set[*flag]) emit_flag_set(writer, *flag);
    emit_loop(writer, top);
}

static Buffer write_record(Writer *writer, int partition, int index, bool with_fault)
{
    int from_end = writer->plan.counts[partition] - index;
    FORMAT(writer->spot.record, "P%d[%d]", partition, index);
    writer->code = (Buffer){0};
    writer->startable = true;
    writer->may_test_gold = false;
    emit_label(writer);
    if (partition == 0)
        write_object(writer, index);
    else if (partition == 2)
        write_cutscene(writer, index);
    else if (index == 0)
        write_system(writer);
    else if (from_end == 1)
        write_spare_actor(writer, index, with_fault);
    else if (from_end == 2)
        write_ledger(writer, index);
    else
        write_actor(writer, index);
    return writer->code;
}

static void add_section(Buffer *man, const void *bytes, size_t size)
{
    buffer_add_le(man, 3, (uint32_t)size);
    buffer_add(man, (Bytes){bytes, size});
}

static void add_sections(Buffer *man, const char *name)
{
    static const uint8_t encounters[3 + 1 + 8 * 8 + 2] = {8, 4, 12, 8}; /* eight empty formations */
    add_section(man, encounters, sizeof encounters);
    add_section(man, "", 1);
    add_section(man, name, strlen(name) + 1);
    add_section(man, "", 1);
    add_section(man, "", 0);
    add_section(man, "", 0);
}

void write_man(Writer *writer, int entry, bool with_fault, Buffer *man)
{
    const int *counts = writer->plan.counts;
    int firsts[] = {0, counts[0], counts[0] + counts[1]}, total = firsts[2] + counts[2];
    generated_scene_name(writer->plan.index, writer->spot.scene);
    writer->spot.entry = entry;
    writer->flags_drawn = pick(writer, 0, FLAG_COUNT);
    writer->flags_read.count = 0;

    /* The actors are written last, so that the ledger among them has seen every flag. */
    static const int order[] = {0, 2, 1};
    Buffer *records = allocate((size_t)total, sizeof *records), data = {0};
    for (size_t i = 0; i < COUNT(order); i++)
        for (int index = 0; index < counts[order[i]]; index++)
            records[firsts[order[i]] + index] = write_record(writer, order[i], index, with_fault);

    buffer_extend(man, 0x22);
    for (size_t i = 0; i < COUNT(order); i++)
        buffer_add_le(man, 2, (uint32_t)counts[i]);
    buffer_extend(man, 3);
    for (int flat = 0; flat < total; flat++) {
        buffer_add_le(man, 3, (uint32_t)data.count);
        buffer_add(&data, buffer_bytes(&records[flat]));
        array_free(&records[flat]);
    }
    store_le(man->items + 0x28, 3, (uint32_t)data.count);
    buffer_add(man, buffer_bytes(&data));
    add_sections(man, writer->spot.scene);

    writer->disc->files++;
    writer->disc->records += (size_t)total;
    writer->disc->script_size += data.count;
    array_free(&data);
    free(records);
}
