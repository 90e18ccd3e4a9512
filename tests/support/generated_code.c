/* The statements of the generated disc's scripts. */
#include "support/generated_parts.h"

enum { BIT_BUSY = 10, FLAG_STRIDE = 385 /* shares no factor with the number of free flags */ };

void emit_bytes(Writer *writer, const int *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        array_push(&writer->code, (uint8_t)bytes[i]);
}

int pick(Writer *writer, int low, int high)
{
    return low + (int)random_below(&writer->random, (uint32_t)(high - low + 1));
}

int draw_flag(Writer *writer)
{
    return FIRST_FREE_FLAG + writer->flags_drawn++ * FLAG_STRIDE % (FLAG_COUNT - FIRST_FREE_FLAG);
}

int draw_item(Writer *writer)
{
    return 0x80 + writer->items_drawn++ % 0x7F; /* a new game has none of these */
}

static Spot spot_here(const Writer *writer)
{
    Spot spot = writer->spot;
    spot.pc = here(writer);
    return spot;
}

void note(Writer *writer, const char *subject, int id, const char *kind)
{
    array_push(&writer->disc->sites, (TrueSite){subject, id, kind, spot_here(writer), writer->startable});
    if (!same(subject, "flag") || id < FIRST_FREE_FLAG) return;
    if (same(kind, "set"))
        writer->flag_is_set[id] |= writer->startable;
    else
        array_push(&writer->flags_read, id);
}

static int emit_operand(Writer *writer)
{
    EMIT(writer, 0, 0);
    return here(writer) - 2;
}

void aim(Writer *writer, int operand, int target)
{
    store_le(writer->code.items + operand, 2, (uint32_t)(target - operand));
}

int emit_jump(Writer *writer)
{
    EMIT(writer, 0x26);
    return emit_operand(writer);
}

static void emit_flag_op(Writer *writer, int opcode, int flag, const char *kind)
{
    note(writer, "flag", flag, kind);
    EMIT(writer, opcode | flag >> 8, flag & 0xFF);
}

void emit_flag_set(Writer *writer, int flag)
{
    emit_flag_op(writer, 0x50, flag, "set");
}

void emit_flag_clear(Writer *writer, int flag)
{
    emit_flag_op(writer, 0x60, flag, "clear");
}

int emit_flag_test(Writer *writer, int flag)
{
    emit_flag_op(writer, 0x70, flag, "test");
    return emit_operand(writer);
}

void emit_spawn(Writer *writer, int cutscene)
{
    int flat = writer->plan.counts[0] + writer->plan.counts[1] + cutscene;
    note(writer, "context", flat, "start");
    EMIT(writer, 0x44, flat);
}

void emit_scene_change(Writer *writer, int scene)
{
    char name[16];
    generated_scene_name(scene, name);
    note(writer, "scene", scene, "exit");
    EMIT(writer, 0x3F, 0, 0, (int)strlen(name));
    buffer_add(&writer->code, bytes_of_string(name));
    EMIT(writer, 28, 91, 0, 0x26, 0xFF, 0xFF);
}

void emit_target(Writer *writer)
{
    if (writer->startable) array_push(&writer->disc->targets, spot_here(writer));
    EMIT(writer, 0x36, 0x04, 0x80, pick(writer, 1, 30), 0); /* sfx.delay */
}

/* Nearly every pair of letters is also a flag instruction. The escapes' arguments look like a line's end. */
static void emit_line(Writer *writer, size_t least_size, bool has_name)
{
    static const char *const words[] = {
        "the",     "mist",   "Spring", "tower", "waits",  "past",    "our",    "old",    "wall",
        "take",    "Seven",  "lamps",  "to",    "harbor", "who",     "rang",   "that",   "bell?",
        "Quietly", "yes,",   "winter", "trade", "is",     "slow.",   "Uncle",  "keeps",  "bees",
        "under",   "Violet", "hill",   "and",   "never",  "sleeps!", "Prayer", "stones", "glow"};
    EMIT(writer, 0x1F);
    size_t end = writer->code.count + least_size;
    if (has_name) EMIT(writer, 0xC1, 0x00, ':', ' ');
    while (writer->code.count < end) {
        buffer_add(&writer->code, bytes_of_string(words[random_below(&writer->words, COUNT(words))]));
        EMIT(writer, ' ');
    }
    *array_last(&writer->code) = 0;
}

void emit_page(Writer *writer)
{
    bool has_name = writer->pages++ % 4 == 0; /* whatever the wording */
    for (uint32_t lines = 1 + random_below(&writer->words, 3); lines--; has_name = false)
        emit_line(writer, 22 + random_below(&writer->words, 4), has_name);
}

static void say(Writer *writer)
{
    static const int controls[] = {0x24, 0x25, 0x48};
    emit_page(writer);
    if (pick(writer, 0, 9))
        EMIT(writer, controls[pick(writer, 0, 2)]);
    else
        EMIT(writer, 0x4C, 0xFF);
}

static void change_flag(Writer *writer)
{
    (pick(writer, 0, 3) ? emit_flag_set : emit_flag_clear)(writer, draw_flag(writer));
}

static void await_flag(Writer *writer)
{
    int flag = draw_flag(writer);
    bool until_set = pick(writer, 0, 1);
    (until_set ? emit_flag_set : emit_flag_clear)(writer, flag);
    note(writer, "flag", flag, "wait");
    EMIT(writer, 0x4C, until_set ? 0xC5 : 0xC6, WORD(flag));
}

static void start_timer(Writer *writer)
{
    int expired = draw_flag(writer), low = draw_flag(writer);
    note(writer, "flag", expired, "set");
    note(writer, "flag", low, "set");
    EMIT(writer, 0x4C, 0xD3, WORD(expired), WORD(low), 60, 0, 0, 0, 20, 0, 0, 0);
}

/* Sets, tests and clears a bit that the engine leaves alone, in one of the three small banks. */
static void use_small_bank(Writer *writer)
{
    static const struct {
        const char *name;
        int set, test, bit;
    } banks[] = {{"lflag", 0x2B, 0xA1, 5}, {"gflag", 0x2E, 0xA2, 28}, {"cflag", 0x31, 0xA0, 25}};
    int which = pick(writer, 0, 2), bit = banks[which].bit + pick(writer, 0, 1);
    note(writer, banks[which].name, bit, "set");
    EMIT(writer, banks[which].set, bit);
    note(writer, banks[which].name, bit, "test");
    EMIT(writer, 0x4C, banks[which].test, bit, 2, 0);
    note(writer, banks[which].name, bit, "clear");
    EMIT(writer, banks[which].set + 1, bit);
}

static void move_actor(Writer *writer)
{
    int actor = writer->plan.counts[0] + pick(writer, 1, writer->plan.counts[1] - 1);
    note(writer, "context", actor, "act");
    EMIT(writer, 0xB7, actor, 2 * pick(writer, 0, 3), 0x01); /* walk.step */
    note(writer, "context", actor, "act");
    note(writer, "cflag", BIT_BUSY, "wait");
    EMIT(writer, 0xB3, actor, BIT_BUSY);
}

static void trade_item(Writer *writer)
{
    int item = draw_item(writer);
    bool gives = pick(writer, 0, 2);
    note(writer, "item", item, gives ? "give" : "take");
    if (gives)
        EMIT(writer, 0x39, item, 0x3A, 0xFF, 0xFF, 0xFF); /* for one gold */
    else
        EMIT(writer, 0x4C, 0x52, item);
}

static void start_music(Writer *writer)
{
    int track = pick(writer, 2000, 2060);
    note(writer, "bgm", track, "start");
    EMIT(writer, 0x35, WORD(track), 0x01);
}

static void stage_effects(Writer *writer)
{
    EMIT(writer, 0x45, 0x00, 0x03, 0, 0, 0x57, 0x01, 0x7A, 0x02); /* camera.shot */
    EMIT(writer, 0x36, 0x00, 0x80, pick(writer, 0, 255), 0);      /* sfx.play */
    EMIT(writer, 0x4A, pick(writer, 1, 8), 0);                    /* wait */
    EMIT(writer, 0x45, 0xC0, 0, 0);                               /* camera.follow */
}

/* Flag instructions that never run: in a data block, or behind a jump. */
static void lay_decoy(Writer *writer)
{
    int flag = draw_flag(writer);
    if (pick(writer, 0, 1))
        EMIT(writer, 0x40, 4);
    else
        EMIT(writer, 0x26, 6, 0);
    EMIT(writer, 0x50 | flag >> 8, flag & 0xFF, 0x39, 0x80);
}

static void emit_arm(Writer *writer, int depth)
{
    emit_statements(writer, pick(writer, 1, 2), depth);
    emit_target(writer);
}

/* Goes on from a branch whose operand has just been written. */
static void emit_both_arms(Writer *writer, int branch, int depth)
{
    emit_arm(writer, depth);
    int out = emit_jump(writer);
    aim(writer, branch, here(writer));
    emit_arm(writer, depth);
    aim(writer, out, here(writer));
}

static void branch_on_flag(Writer *writer, int depth)
{
    emit_both_arms(writer, emit_flag_test(writer, draw_flag(writer)), depth);
}

static void branch_on_means(Writer *writer, int depth)
{
    if (writer->may_test_gold) {
        int price = 100 * pick(writer, 1, 50);
        writer->may_test_gold = false;
        EMIT(writer, 0x4E, 0, 0x30 + pick(writer, 0, 1), WORD(price));
    } else {
        int item = draw_item(writer);
        note(writer, "item", item, "test");
        EMIT(writer, 0x4C, 0xDC, item);
    }
    emit_both_arms(writer, emit_operand(writer), depth);
}

static void offer_choice(Writer *writer, int depth)
{
    int count = pick(writer, 2, 3), outs[3];
    emit_page(writer);
    EMIT(writer, 0x25 + count);
    int table = here(writer);
    buffer_extend(&writer->code, 2 * (size_t)count);
    if (pick(writer, 0, 1)) EMIT(writer, 0x25);
    for (int i = 0; i < count; i++)
        emit_line(writer, 10, false);
    for (int i = 0; i < count; i++) {
        aim(writer, table + 2 * i, here(writer));
        emit_arm(writer, depth);
        outs[i] = emit_jump(writer);
    }
    for (int i = 0; i < count; i++)
        aim(writer, outs[i], here(writer));
}

void emit_statements(Writer *writer, int count, int depth)
{
    static void (*const common[])(Writer *) = {change_flag, change_flag, move_actor, stage_effects};
    static void (*const rare[])(Writer *) = {await_flag, start_timer, use_small_bank,
                                             trade_item, start_music, lay_decoy};
    static void (*const branches[])(Writer *, int) = {branch_on_flag, branch_on_flag, branch_on_means,
                                                      offer_choice};
    while (count--) {
        int roll = pick(writer, 0, 99);
        if (roll < 14 && depth > 0)
            branches[pick(writer, 0, COUNT(branches) - 1)](writer, depth - 1);
        else if (roll < 62)
            say(writer);
        else if (roll < 92)
            common[pick(writer, 0, COUNT(common) - 1)](writer);
        else
            rare[pick(writer, 0, COUNT(rare) - 1)](writer);
    }
}
