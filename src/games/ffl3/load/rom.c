/* Opening a Game Boy ROM, and judging how far the USA release's addresses hold for it. */
#include "games/ffl3/formats/rom_patch.h"
#include "games/ffl3/load/loader.h"

#include <zlib.h>

static const uint32_t usa_interpreter_crc = 0xC1FF8C11;

static bool has_interpreter(Bytes rom)
{
    return BYTES_MATCH(rom, acc24_rom_offset(ROM_INTERPRETER), "\x21\x0F\xCC\x3E\x11\x22\x36\xCC");
}

static void judge(const Loading *loading, const Acc24Program *program)
{
    const char *path = loading->options->file;
    const Cartridge *cartridge = &program->cartridge;
    Bytes rom = buffer_bytes(&program->rom);
    Bytes interpreter =
        bytes_slice(rom, acc24_rom_offset(ROM_INTERPRETER), ROM_INTERPRETER_END - ROM_INTERPRETER);
    const char *doubt = !has_interpreter(rom)
                            ? "it does not have Final Fantasy Legend III's interpreter at 0c:4000"
                        : cartridge->japanese ? "it is a Japanese release"
                                              : NULL;
    if (doubt)
        ffl3_note(loading,
                  "warning: %s is not the USA ROM or a hack of it: %s. The names, tables and stubs are the "
                  "USA ROM's, so their addresses cannot be trusted here.",
                  path, doubt);
    else if (crc32_z(0, interpreter.data, interpreter.size) != usa_interpreter_crc)
        ffl3_note(loading,
                  "warning: %s has changed the interpreter or its tables, 0c:4000-445e. The tables are read "
                  "from the ROM, but scripts run as the original interpreter would run them.",
                  path);
    if (cartridge->mapper == MAPPER_OTHER)
        ffl3_note(loading,
                  "warning: cartridge type 0x%02x is neither MBC1 nor MBC5; its banks switch as MBC1's do.",
                  cartridge->type);
    if (!cartridge->checksum_holds)
        ffl3_note(loading, "warning: the ROM's checksum at 0x14e is stale, as it often is after a patch.");
}

static bool apply_patches(const Loading *loading, Buffer *rom)
{
    array_each (path, &loading->options->patches) {
        SCOPED_BY(file_close) File patch = {0};
        if (!loading_read(loading, &patch, *path)) return false;
        if (!rom_patch_apply(file_bytes(&patch), rom, loading->error))
            return fail_at(loading->error, "%s", *path);
    }
    return true;
}

void ffl3_take_symbols(const Loading *loading, Acc24Program *program, const File *file)
{
    Bytes bytes = file_bytes(file);
    size_t count = is_typed_text(bytes) ? acc24_add_symbol_file(&program->base.symbols, bytes) : 0;
    ffl3_note(loading, "%s: %zu names%s", file->path, count,
              count == SYMBOLS_LIMIT ? ", which is the limit; any more are not read" : "");
}

/* As emulators do, it looks for game.sym beside game.gb. */
static void take_symbols_beside(const Loading *loading, Acc24Program *program)
{
    const char *name = path_name(loading->options->file), *dot = strrchr(name, '.');
    SCOPED char *wanted = copy_formatted("%.*s.sym", (int)(dot ? (size_t)(dot - name) : strlen(name)), name);
    SCOPED char *path = path_beside(loading->options->file, wanted);
    SCOPED_BY(file_close) File file = {0};
    Error error;
    if (path) loading_note_input(loading, path);
    if (path && file_open_text(&file, path, &error))
        ffl3_take_symbols(loading, program, &file);
    else if (path)
        ffl3_note(loading, "warning: %s", error.message);
}

static bool parse(const Loading *loading, Bytes rom, const char *when, Cartridge *cartridge)
{
    return gb_rom_parse(rom, cartridge, loading->error) ||
           fail_at(loading->error, "%s%s", loading->options->file, when);
}

bool ffl3_take_rom(Loading *loading, Acc24Program *program)
{
    Cartridge cartridge;
    SCOPED Buffer rom = {0};
    if (!parse(loading, file_bytes(&loading->file), "", &cartridge)) return false;
    buffer_add(&rom, file_bytes(&loading->file));
    if (!apply_patches(loading, &rom) || !parse(loading, buffer_bytes(&rom), ", once patched", &cartridge))
        return false;
    if (rom.count < acc24_rom_offset(BANKED_ROM) + ROM_BANK_SIZE)
        return fail(loading->error, "%s: \"%s\" is another game: it has no bank 0c, where the scripts are",
                    loading->options->file, cartridge.title);
    acc24_program_use_rom(program, &rom, cartridge);
    program->file_hash = bytes_hash(file_bytes(&loading->file), 0);
    judge(loading, program);
    take_symbols_beside(loading, program);
    return true;
}
