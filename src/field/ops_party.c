#include "field/ops.h"

enum { STACK_LIMIT = 99, NOT_IN_BAG = 0x100, ARTS_LIMIT = 16, SPELLCASTERS = 3, FIRST_ART_EFFECT = 0x0B };

/* The game does not check the number. */
static uint32_t character(int64_t id)
{
    return RAM_CHARACTERS + CHARACTER_SIZE * (uint32_t)id;
}

/* The index of `value` among `count` bytes, or -1. */
static int32_t find_byte(Field *f, uint32_t address, uint32_t count, int32_t value)
{
    for (uint32_t i = 0; i < count; i++)
        if (read8(f, address + i) == (uint32_t)value) return (int32_t)i;
    return -1;
}

static bool counted_list_has(Field *f, uint32_t address, int32_t value)
{
    return find_byte(f, address + 1, read8(f, address), value) >= 0;
}

static void make_leader(Field *f, int64_t id)
{
    write8(f, RAM_PARTY_LEADER, id);
    write16(f, RAM_FIELD_LEADER, id);
}

Outcome op_party_add(Field *f, const Op *op, Node c)
{
    uint32_t who = (uint32_t)op->args[0], size = read8(f, RAM_PARTY_SIZE);
    bool joins = size < PARTY_LIMIT && find_byte(f, RAM_PARTY, size, op->args[0]) < 0;
    if (joins) {
        uint32_t place = size;
        for (; place > 0 && read8(f, RAM_PARTY + place - 1) > who; place--)
            write8(f, RAM_PARTY + place, read8(f, RAM_PARTY + place - 1));
        write8(f, RAM_PARTY + place, who);
        write8(f, RAM_PARTY_SIZE, size + 1);
        if (size == 0) make_leader(f, who);
    }
    HOST_CALL(f, "roster_rebuild", "");
    if (joins && size == 1 && peek16(f, RAM_PARTY) == 0x0100) HOST_CALL(f, "bag_normalize", "");
    return OUTCOME_NEXT;
}

Outcome op_party_remove(Field *f, const Op *op, Node c)
{
    uint32_t size = read8(f, RAM_PARTY_SIZE);
    int32_t found = find_byte(f, RAM_PARTY, size, op->args[0]);
    if (found >= 0) {
        for (uint32_t i = (uint32_t)found; i + 1 < size; i++)
            write8(f, RAM_PARTY + i, read8(f, RAM_PARTY + i + 1));
        write8(f, RAM_PARTY_SIZE, --size);
        if (size == 1 || (size && read8(f, RAM_PARTY_LEADER) == (uint32_t)op->args[0]))
            make_leader(f, read8(f, RAM_PARTY));
    }
    HOST_CALL(f, "roster_rebuild", "");
    return OUTCOME_NEXT;
}

Outcome op_party_leader(Field *f, const Op *op, Node c)
{
    make_leader(f, op->args[0] & 7);
    return OUTCOME_NEXT;
}

Outcome op_party_refresh(Field *f, const Op *op, Node c)
{
    write8(f, RAM_ROSTER_STALE, 0);
    HOST_CALL(f, "roster_rebuild", "");
    return OUTCOME_NEXT;
}

Outcome op_party_heal(Field *f, const Op *op, Node c)
{
    uint32_t who = character(op->args[0]);
    write16(f, who + CHARACTER_HP, read16(f, who + CHARACTER_MAX_HP));
    write16(f, who + CHARACTER_MP, read16(f, who + CHARACTER_MAX_MP));
    return OUTCOME_NEXT;
}

/* The address of the first slot that holds `item`, whatever its count; 0 if none does. */
static uint32_t bag_find(Field *f, int32_t item)
{
    for (int32_t i = read_s16(f, RAM_BAG_FIRST), end = read_s16(f, RAM_BAG_END); i < end; i++)
        if (read8(f, RAM_BAG + 2 * (uint32_t)i) == (uint32_t)item) return RAM_BAG + 2 * (uint32_t)i;
    return 0;
}

/* The address of the equipment slot in which someone in the party wears `item`, or 0. */
static uint32_t worn_find(Field *f, int32_t item)
{
    for (uint32_t member = 0; member < read8(f, RAM_PARTY_SIZE); member++) {
        uint32_t equipment = character(read8(f, RAM_PARTY + member)) + CHARACTER_EQUIPMENT;
        int32_t slot = find_byte(f, equipment, EQUIPMENT_SLOTS, item);
        if (slot >= 0) return equipment + (uint32_t)slot;
    }
    return 0;
}

Outcome op_item_give(Field *f, const Op *op, Node c)
{
    HOST_CALL(f, "bag_select", "");
    HOST_CALL(f, "bag_add", "item count", {op->args[0], 1});
    if (f->machine.bare || op->args[0] == 0) return OUTCOME_NEXT;
    uint32_t held = bag_find(f, op->args[0]), slot = held ? held : bag_find(f, 0);
    if (slot && !held) write8(f, slot, op->args[0]);
    if (slot) write8(f, slot + 1, held ? MIN(read8(f, slot + 1) + 1, STACK_LIMIT) : 1);
    return OUTCOME_NEXT;
}

Outcome op_item_take(Field *f, const Op *op, Node c)
{
    int32_t item = op->args[0];
    uint32_t slot = bag_find(f, item), left = MAX(peek8(f, slot + 1), 1) - 1;
    HOST_CALL(f, "bag_select", "");
    bool lacking = HOST_CALL(f, "bag_take", "item count", {item, 1},
                             .answer = slot ? (int32_t)left : NOT_IN_BAG) == NOT_IN_BAG;
    if (lacking) HOST_CALL(f, "unequip", "item", {item});
    if (f->machine.bare) return OUTCOME_NEXT;

    if (lacking) {
        write8(f, worn_find(f, item), 0);
    } else {
        write8(f, slot + 1, left);
        if (left == 0) write8(f, slot, 0);
    }
    return OUTCOME_NEXT;
}

Outcome op_item_jump_if_held(Field *f, const Op *op, Node c)
{
    return jump_if(bag_find(f, op->args[0]) || worn_find(f, op->args[0]));
}

Outcome op_item_jump_if_worn(Field *f, const Op *op, Node c)
{
    return jump_if(worn_find(f, op->args[0]));
}

Outcome op_equip_set(Field *f, const Op *op, Node c)
{
    write8(f, character(op->args[0] >> 4) + CHARACTER_EQUIPMENT + (uint32_t)(op->args[0] & 15), op->args[1]);
    HOST_CALL(f, "stats_rebuild", "");
    return OUTCOME_NEXT;
}

Outcome op_gold_add(Field *f, const Op *op, Node c)
{
    int32_t gold = (int32_t)(read32(f, RAM_GOLD) + (uint32_t)op->args[0]);
    write32(f, RAM_GOLD, CLAMP(gold, 0, MONEY_LIMIT));
    return OUTCOME_NEXT;
}

Outcome op_coins_add(Field *f, const Op *op, Node c)
{
    int32_t coins = (int32_t)(read32(f, RAM_COINS) + (uint32_t)op->args[0]);
    write32(f, RAM_COINS, MIN(coins, MONEY_LIMIT));
    flag_put(f, FLAG_COINS_CHANGED, true);
    return OUTCOME_NEXT;
}

Outcome op_spell_jump_if_known(Field *f, const Op *op, Node c)
{
    for (uint32_t member = 0; member < read8(f, RAM_PARTY_SIZE); member++) {
        uint32_t who = read8(f, RAM_PARTY + member);
        if (who < SPELLCASTERS && counted_list_has(f, character(who) + CHARACTER_SPELLS, op->args[0]))
            return OUTCOME_JUMP;
    }
    return OUTCOME_NEXT;
}

Outcome op_art_jump_if_known(Field *f, const Op *op, Node c)
{
    return jump_if(counted_list_has(f, character(op->args[0]) + CHARACTER_ARTS, op->args[1]));
}

Outcome op_art_teach(Field *f, const Op *op, Node c)
{
    HOST_CALL(f, "apply_effect", "effect art", {op->args[0] + FIRST_ART_EFFECT, op->args[1]},
              .assumption = "the art joins the end of the list");
    uint32_t arts = character(op->args[0]) + CHARACTER_ARTS, count = peek8(f, arts);
    if (f->machine.bare || count >= ARTS_LIMIT || counted_list_has(f, arts, op->args[1])) return OUTCOME_NEXT;
    write8(f, arts + 1 + count, op->args[1]);
    write8(f, arts, count + 1);
    return OUTCOME_NEXT;
}

/* With no save, the stub has no figures for the characters. */
static void note_blank_character(Field *f, int32_t id)
{
    if (!f->machine.bare && peek16(f, character(id) + CHARACTER_MAX_HP) == 0)
        HOST_CALL(f, "character_stats", "character", {id},
                  .assumption = "level, HP and MP are 0; open a save for real ones");
}

Outcome op_compare_share(Field *f, const Op *op, Node c)
{
    note_blank_character(f, op->args[0]);
    uint32_t maximum = character(op->args[0]) + op->form->does.address;
    return jump_if_compared(op, (int32_t)read16(f, maximum + 2),
                            (int32_t)read16(f, maximum) * op->args[1] / 256);
}

Outcome op_compare_level(Field *f, const Op *op, Node c)
{
    note_blank_character(f, op->args[0]);
    return jump_if_compared(op, (int32_t)read8(f, character(op->args[0]) + CHARACTER_LEVEL), op->args[1]);
}
