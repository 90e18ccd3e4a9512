/* How a battle is scored. */
#include "game/contest.h"
#include "games/ffl3/data/names.h"
#include "games/ffl3/gameboy/state.h"

enum { ROUNDS, DAMAGE_DEALT, DAMAGE_TAKEN, FALLEN, EXPERIENCE, GOLD };
enum { PRIZE_ITEM = 0x100, PRIZE_MEAL = 0x200, FIRST_MACHINE = 0x78 };

static int32_t growth(const Machine *before, const Machine *after, unsigned address)
{
    return (int32_t)load_le(after->bytes + address, 3) - (int32_t)load_le(before->bytes + address, 3);
}

static void score_battle(const Machine *before, const Machine *after, Score *score)
{
    const BattleTally *tally = &acc24_host(after)->tally;
    *score = (Score){tally->end - BATTLE_WON,
                     {[ROUNDS] = after->bytes[RAM_ROUND] + 1,
                      [DAMAGE_DEALT] = (int32_t)tally->damage_dealt,
                      [DAMAGE_TAKEN] = (int32_t)tally->damage_taken,
                      [GOLD] = growth(before, after, RAM_GOLD)},
                     {tally->drop == NONE ? 0 : PRIZE_ITEM + tally->drop,
                      tally->meal == NONE ? 0 : PRIZE_MEAL + tally->meal}};
    for (unsigned member = 0; member < PARTY_COUNT; member++) {
        const uint8_t *record = after->bytes + combatant_address(member);
        if (record[FIELD_LEVEL] == NONE) continue;
        int32_t gained = growth(before, after, RAM_PARTY + member * MEMBER_SIZE + FIELD_EXP);
        score->measures[FALLEN] += (record[FIELD_STATUS] & STATUS_FALLEN) != 0;
        score->measures[EXPERIENCE] = MAX(score->measures[EXPERIENCE], gained);
    }
}

static void add_prize_name(const Program *program, int32_t prize, Text *text)
{
    uint8_t id = (uint8_t)prize;
    if (prize & PRIZE_MEAL) text_add(text, id < FIRST_MACHINE ? "meat of " : "parts of ");
    symbols_add_name(&program->symbols, text, prize & PRIZE_MEAL ? KIND_SPECIES : KIND_ITEM_OR_SPELL, id,
                     EVERY_SCENE);
}

static void adopt(Machine *machine, const Machine *from)
{
    memcpy(machine->bytes + ROM_END, from->bytes + ROM_END, machine->size - ROM_END);
    machine->from_state = from->from_state;
}

const Contest ffl3_battles = {
    .results = {"won", "lost", "escaped"},
    .measures = {"rounds", "damage_dealt", "damage_taken", "fallen", "exp", "gold"},
    .score = score_battle,
    .add_prize_name = add_prize_name,
    .adopt = adopt,
};
