#include "games/legaia/ops/ops.h"

enum { NOT_IN_BAG = 0x100, SPELLCASTERS = 3, FIRST_ART_EFFECT = 0x0B };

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

void party_make_leader(Field *f, int64_t id)
{
    write8(f, RAM_PARTY_LEADER, id);
    write16(f, RAM_FIELD_LEADER, id);
}

static uint32_t bag_slot(int32_t index)
{
    return RAM_BAG + 2 * (uint32_t)index;
}

typedef struct {
    int32_t first, end;
} BagPart;

/* A lone character has half of the bag. */
static BagPart bag_part(const Field *f)
{
    uint32_t size = peek8(f, RAM_PARTY_SIZE);
    if (size == 0) return (BagPart){peek_s16(f, RAM_BAG_FIRST), peek_s16(f, RAM_BAG_END)};
    bool whole = size > 1 || flag_peek(f, FLAG_WHOLE_BAG), upper = peek8(f, RAM_PARTY) != 0;
    return (BagPart){!whole && upper ? BAG_SLOTS / 2 : 0, whole || upper ? BAG_SLOTS : BAG_SLOTS / 2};
}

static void bag_select(Field *f)
{
    uint32_t size = read8(f, RAM_PARTY_SIZE);
    if (size == 0 || f->machine.bare) return;
    if (size == 1) flag_test(f, FLAG_WHOLE_BAG); /* for a watch on reads */
    BagPart part = bag_part(f);
    write16(f, RAM_BAG_FIRST, part.first);
    write16(f, RAM_BAG_END, part.end);
}

int32_t bag_count(const Field *f, int32_t item)
{
    BagPart part = bag_part(f);
    int32_t count = 0;
    for (int32_t i = part.first; i < part.end; i++)
        if (peek8(f, bag_slot(i)) == (uint32_t)item) count += (int32_t)MAX(peek8(f, bag_slot(i) + 1), 1);
    return count;
}

int32_t bag_room(const Field *f, int32_t item)
{
    int32_t count = bag_count(f, item);
    return count || bag_count(f, 0) ? MAX(STACK_LIMIT - count, 0) : 0;
}

/* The first slot that holds `item`, whatever its count; NOT_IN_BAG if none does. */
static int32_t bag_find(Field *f, int32_t item)
{
    for (int32_t i = read_s16(f, RAM_BAG_FIRST), end = read_s16(f, RAM_BAG_END); i < end; i++)
        if (read8(f, bag_slot(i)) == (uint32_t)item) return i;
    return NOT_IN_BAG;
}

/* Merges equal items, and closes the gaps. */
static void bag_normalize(Field *f)
{
    HOST_CALL(f, "bag_normalize", "");
    bag_select(f);
    for (int32_t slot = 0, used = 0; slot < BAG_SLOTS && !f->machine.bare; slot++) {
        uint32_t item = read8(f, bag_slot(slot)), count = read8(f, bag_slot(slot) + 1);
        if (!item) continue;
        int32_t home = bag_find(f, (int32_t)item);
        if (home == slot)
            home = used++;
        else
            count = MIN(count + read8(f, bag_slot(home) + 1), STACK_LIMIT);
        if (home == slot) continue;
        write16(f, bag_slot(home), count << 8 | item);
        write16(f, bag_slot(slot), 0);
    }
}

Outcome op_party_add(Field *f, const Op *op, Node c)
{
    uint32_t who = (uint32_t)op->args[0], size = read8(f, RAM_PARTY_SIZE);
    if (size >= PARTY_LIMIT || find_byte(f, RAM_PARTY, size, op->args[0]) >= 0) return OUTCOME_NEXT;
    uint32_t place = size;
    for (; place > 0 && read8(f, RAM_PARTY + place - 1) > who; place--)
        write8(f, RAM_PARTY + place, read8(f, RAM_PARTY + place - 1));
    write8(f, RAM_PARTY + place, who);
    write8(f, RAM_PARTY_SIZE, size + 1);
    if (size == 0) party_make_leader(f, who);
    HOST_CALL(f, "roster_rebuild", "");
    if (size == 1 && peek16(f, RAM_PARTY) == 0x0100) bag_normalize(f);
    return OUTCOME_NEXT;
}

Outcome op_party_remove(Field *f, const Op *op, Node c)
{
    uint32_t size = read8(f, RAM_PARTY_SIZE);
    int32_t found = find_byte(f, RAM_PARTY, size, op->args[0]);
    if (found < 0) return OUTCOME_NEXT;
    for (uint32_t i = (uint32_t)found; i < PARTY_LIMIT; i++)
        write8(f, RAM_PARTY + i, i + 1 < PARTY_LIMIT ? read8(f, RAM_PARTY + i + 1) : 0);
    write8(f, RAM_PARTY_SIZE, --size);
    if (size == 1 || (size && read8(f, RAM_PARTY_LEADER) == (uint32_t)op->args[0]))
        party_make_leader(f, read8(f, RAM_PARTY));
    HOST_CALL(f, "roster_rebuild", "");
    return OUTCOME_NEXT;
}

Outcome op_party_leader(Field *f, const Op *op, Node c)
{
    party_make_leader(f, op->args[0] & 7);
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

/* The address of the equipment slot in which someone in the party wears `item`, or 0. */
static uint32_t worn_find(Field *f, int32_t item, uint32_t first_slot)
{
    for (uint32_t member = 0; member < read8(f, RAM_PARTY_SIZE); member++) {
        uint32_t equipment = character(read8(f, RAM_PARTY + member)) + CHARACTER_EQUIPMENT + first_slot;
        int32_t slot = find_byte(f, equipment, EQUIPMENT_SLOTS - first_slot, item);
        if (slot >= 0) return equipment + (uint32_t)slot;
    }
    return 0;
}

int32_t worn_count(const Field *f, int32_t item, uint32_t first_slot)
{
    int32_t count = 0;
    for (uint32_t member = 0; member < MIN(peek8(f, RAM_PARTY_SIZE), PARTY_LIMIT); member++)
        for (uint32_t slot = first_slot; slot < EQUIPMENT_SLOTS; slot++)
            count += peek8(f, character(peek8(f, RAM_PARTY + member)) + CHARACTER_EQUIPMENT + slot) ==
                     (uint32_t)item;
    return count;
}

void bag_add(Field *f, int32_t item, int32_t count)
{
    HOST_CALL(f, "bag_add", "item count", {item, count});
    if (f->machine.bare) return;
    bag_select(f);
    int32_t slot = bag_find(f, item), end = read_s16(f, RAM_BAG_END);
    if (slot == NOT_IN_BAG) slot = MIN(bag_find(f, 0), end);
    write8(f, bag_slot(slot), item); /* in a full bag, just past its end */
    if (slot < end && item)
        write8(f, bag_slot(slot) + 1, MIN((int32_t)read8(f, bag_slot(slot) + 1) + count, STACK_LIMIT));
}

Outcome op_item_give(Field *f, const Op *op, Node c)
{
    bag_add(f, op->args[0], 1);
    return OUTCOME_NEXT;
}

void bag_take(Field *f, int32_t item)
{
    bag_select(f);
    int32_t slot = bag_find(f, item);
    bool lacking = HOST_CALL(f, "bag_take", "item count", {item, 1}, .answer = slot) == NOT_IN_BAG;
    if (lacking) HOST_CALL(f, "unequip", "item", {item});
    if (f->machine.bare) return;
    if (lacking) {
        write8(f, worn_find(f, item, FIRST_ACCESSORY), 0);
    } else if (slot != NOT_IN_BAG) {
        uint32_t left = MAX(peek8(f, bag_slot(slot) + 1), 1) - 1;
        write8(f, bag_slot(slot) + 1, left);
        if (left == 0) write8(f, bag_slot(slot), 0);
    }
}

Outcome op_item_take(Field *f, const Op *op, Node c)
{
    bag_take(f, op->args[0]);
    return OUTCOME_NEXT;
}

Outcome op_item_jump_if_held(Field *f, const Op *op, Node c)
{
    return jump_if(bag_find(f, op->args[0]) != NOT_IN_BAG || worn_find(f, op->args[0], 0));
}

Outcome op_item_jump_if_worn(Field *f, const Op *op, Node c)
{
    return jump_if(worn_find(f, op->args[0], 0));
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
    HOST_CALL(f, "apply_effect", "effect art", {op->args[0] + FIRST_ART_EFFECT, op->args[1]});
    if (f->machine.bare) return OUTCOME_NEXT;
    uint32_t count = character(op->args[0]) + CHARACTER_ARTS, place = count + 1 + read8(f, count);
    for (; place > count + 1 && read8(f, place - 1) > (uint32_t)op->args[1]; place--)
        write8(f, place, read8(f, place - 1));
    write8(f, place, op->args[1]);
    write8(f, count, read8(f, count) + 1);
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
