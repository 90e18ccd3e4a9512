/* A game in progress: an emulator's state, or a battery save. */
#include "formats/packing.h"
#include "games/ffl3/data/layout.h"
#include "games/ffl3/edit/editing.h"
#include "games/ffl3/formats/battery.h"
#include "games/ffl3/load/loader.h"
#include "games/ffl3/run/native.h"
#include "games/ffl3/run/resume.h"

#include <sys/stat.h>
#include <zlib.h>

/* Splits FILE:SLOT, unless a file has that very name. With none, the slot is -1. The caller frees it. */
static char *without_slot(const char *path, long *slot)
{
    const char *colon = strrchr(path, ':');
    char *end = NULL;
    *slot = colon && colon[1] != '-' && !path_exists(path) ? strtol(colon + 1, &end, 10) : -1;
    if (!end || end == colon + 1 || *end) *slot = -1;
    return *slot < 0 ? copy_string(path) : copy_chars(path, (size_t)(colon - path));
}

bool ffl3_is_progress(const char *path)
{
    long slot = 0;
    SCOPED char *name = without_slot(path, &slot);
    struct stat status; /* a pipe can be read only once */
    SCOPED_BY(file_close) File file = {0};
    return stat(name, &status) == 0 && S_ISREG(status.st_mode) &&
           file_open_unpacked(&file, name, NULL, IGNORED) &&
           (gb_state_recognise(file_bytes(&file)) || battery_recognise(file_bytes(&file)));
}

/* The game keeps a jump to its handler of the screen's interrupt in RAM. */
static bool has_games_memory(const GbState *state)
{
    enum { VBLANK_JUMP = 0xC0B9, JP = 0xC3 };
    return state->work_ram.data[VBLANK_JUMP - WORK_RAM] == JP;
}

static bool is_of_another_version(const GbState *state, Bytes rom)
{
    return (state->has_checksum &&
            state->rom_checksum != __builtin_bswap16((uint16_t)bytes_le(rom, ROM_CHECKSUM, 2))) ||
           (state->has_crc && state->rom_crc != crc32_z(0, rom.data, rom.size));
}

static bool match_rom(const Loading *loading, const char *path, const GbState *state,
                      const Acc24Program *program)
{
    Bytes rom = buffer_bytes(&program->rom);
    if (!rom.size) {
        ffl3_note(loading, "A state does not hold the scripts; name the ROM too, to run them.");
        return true;
    }
    if (*state->title && !same(state->title, program->cartridge.title))
        return fail(loading->error, "it is a state of another game, \"%s\"; the ROM is \"%s\"", state->title,
                    program->cartridge.title);
    if (!*state->title && has_battles(&program->base) && !has_games_memory(state))
        return fail(loading->error, "it is a state of another game, or from before this one had started");
    if (is_of_another_version(state, rom))
        ffl3_note(loading,
                  "warning: %s was saved with another version of this ROM; its addresses may not fit.", path);
    return true;
}

static void tell_resumption(const Loading *loading, const Machine *machine, Resumption how)
{
    static const char *const sequels[] = {
        [RESUMED_IN_STUB] = "which needs hardware; its stub stands in for the rest of it",
        [RESUMED_IN_ROUTINE] = "which runs on from there",
        [RESUMED_ABANDONED] = "which cannot run on here; the script resumes after it",
    };
    const Acc24Host *host = acc24_host(machine);
    if (how == RESUMED_RUN_ON)
        ffl3_note(loading, "The state is in the middle of a command; the processor has run on to the next.");
    else if (how == RESUMED_NO_SCRIPT)
        ffl3_note(loading, "No script is running in this state. `battle N` starts a battle with its party.");
    else if (how != RESUMED_BETWEEN)
        ffl3_note(loading, "The state is inside the native routine %04x (%s), %s.", host->routine,
                  native_name(machine, host->routine), sequels[how]);
}

/* A state of another version is most likely of the patch that the source made, so it stays where it is. */
static Resumption resume(Machine *machine, const GbState *state)
{
    const Acc24Program *program = acc24_program(machine->program);
    bool moves = program->rewritten.count && !is_of_another_version(state, buffer_bytes(&program->rom));
    return moves ? acc24_resume_and_move(machine, state) : acc24_resume(machine, state);
}

bool ffl3_take_state(Loading *loading, const char *path, Machine *machine)
{
    SCOPED_BY(file_close) File file = {0};
    SCOPED_BY(gb_state_free) GbState state = {0};
    if (!loading_read(loading, &file, path)) return false;
    bool ok = gb_state_parse(file_bytes(&file), &state, loading->error) &&
              match_rom(loading, path, &state, acc24_program(machine->program));
    if (ok) tell_resumption(loading, machine, resume(machine, &state));
    return ok || fail_at(loading->error, "%s", path);
}

/* Slots count from 1, as the game shows them. */
static bool choose_slot(const Loading *loading, Bytes file, long *slot)
{
    if (file.size < BATTERY_SIZE)
        return fail(loading->error, "a battery save has %d bytes, and this has %zu", BATTERY_SIZE, file.size);
    if (!battery_recognise(file)) return fail(loading->error, "it holds no save of Final Fantasy Legend III");
    if (*slot >= 0) return true;

    int sound = 0;
    for (long each = BATTERY_SLOTS; each >= 1; each--) {
        if (!battery_slot(file, (size_t)each - 1).size) continue;
        *slot = each;
        sound += each <= BATTERY_PLAYER_SLOTS;
    }
    if (sound > 1)
        ffl3_note(loading, "The save has %d games; this is slot %ld. FILE:SLOT picks another.", sound, *slot);
    return *slot > 0 || fail(loading->error, "every slot is damaged: none has the right checksum");
}

bool ffl3_take_save(Loading *loading, const char *path, Machine *machine)
{
    long slot = 0;
    SCOPED char *name = without_slot(path, &slot);
    SCOPED_BY(file_close) File file = {0};
    if (!loading_read(loading, &file, name)) return false;
    if (!choose_slot(loading, file_bytes(&file), &slot)) return fail_at(loading->error, "%s", name);
    memory_copy(machine, CARTRIDGE_RAM, bytes_slice(file_bytes(&file), 0, BATTERY_SIZE));
    ((Acc24Program *)machine->program)->battery_path = copy_string(name);
    return ffl3_load_slot(machine, slot, loading->error) || fail_at(loading->error, "%s", name);
}
