/* The games in a battery save. The machine has the save as its cartridge's RAM. */
#include "game/saves.h"
#include "games/ffl3/data/text.h"
#include "games/ffl3/formats/battery.h"
#include "games/ffl3/load/loader.h"

static Bytes battery_of(const Machine *machine)
{
    return (Bytes){machine->bytes + CARTRIDGE_RAM, BATTERY_SIZE};
}

static const char *battery_path(const Program *program)
{
    return acc24_program(program)->battery_path;
}

static void add_party(const Program *program, const uint8_t *game, Text *text)
{
    for (const uint8_t *record = game; record < game + (size_t)PARTY_COUNT * MEMBER_SIZE;
         record += MEMBER_SIZE) {
        if (record[FIELD_LEVEL] == NONE) continue;
        text_add(text, record == game ? "" : ", ");
        text_add_record_name(program, record, false, text);
        text_printf(text, " L%d", record[FIELD_LEVEL]);
    }
}

static void list_saves(const Machine *machine, SaveList *saves)
{
    for (int slot = 1; slot <= BATTERY_SLOTS; slot++) {
        Bytes game = battery_slot(battery_of(machine), (size_t)slot - 1);
        SaveSummary save = {slot, .of_this_game = true, .checksum_ok = game.size,
                            .loaded = slot == acc24_host(machine)->save_slot};
        SCOPED Text party = {0};
        if (!battery_slot_is_used(battery_of(machine), (size_t)slot - 1)) continue;
        if (slot > BATTERY_PLAYER_SLOTS) FORMAT(save.file, "working copy");
        if (game.size) add_party(machine->program, game.data, &party);
        FORMAT(save.party, "%s", text_string(&party));
        save.money = bytes_le(game, RAM_GOLD - RAM_PARTY, 3);
        save.problem = game.size ? NULL : "wrong checksum";
        array_push(saves, save);
    }
}

bool ffl3_load_slot(Machine *machine, int64_t slot, Error *error)
{
    if (slot < 1 || slot > BATTERY_SLOTS)
        return fail(error, "the slots are 1 to %d, and %d is the game's working copy", BATTERY_PLAYER_SLOTS,
                    BATTERY_SLOTS);
    Bytes game = battery_slot(battery_of(machine), (size_t)slot - 1);
    if (!game.size) return fail(error, "slot %lld is empty or damaged", (long long)slot);
    memory_copy(machine, RAM_PARTY, game);
    acc24_host(machine)->save_slot = (uint8_t)slot;
    return true;
}

static bool load_slot(Machine *machine, const VerbArgs *args, Error *error)
{
    Acc24Host *host = acc24_host(machine);
    if (!ffl3_load_slot(machine, args->values[0], error)) return false;
    if (!has_battles(machine->program)) return true;

    /* A battle that went on would write its own party over this one. */
    host->pc = ROM_BATTLE;
    host->phase = PHASE_COMMAND;
    host->needs_battle = true;
    return true;
}

static void describe_slot(const Machine *machine, Text *notes)
{
    text_printf(notes, "Slot %d: ", acc24_host(machine)->save_slot);
    add_party(machine->program, machine->bytes + RAM_PARTY, notes);
    text_add(notes, ".\n");
}

static bool write_back(const Machine *machine, const char *path, Buffer *battery, Error *error)
{
    buffer_add(battery, battery_of(machine));
    battery_store(battery->items, acc24_host(machine)->save_slot - 1U, machine->bytes + RAM_PARTY);
    return true;
}

const Saves ffl3_saves = {
    battery_path, list_saves, {"load save", "N", .perform = load_slot}, describe_slot, write_back};
