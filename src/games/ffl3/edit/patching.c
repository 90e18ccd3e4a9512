/* The edited scripts as an IPS or BPS patch, or as a new ROM. */
#include "base/file.h"
#include "formats/packing.h"
#include "games/ffl3/edit/editing.h"
#include "games/ffl3/edit/padding.h"
#include "games/ffl3/formats/rom_patch.h"

static bool is_rom_name(const char *path)
{
    return path_has_extension(path, ".gb") || path_has_extension(path, ".gbc");
}

/* Code in RAM counts, so that the user hears what becomes of it. */
bool acc24_changes_game(const Program *program, Bytes space)
{
    Bytes rom = buffer_bytes(&acc24_program(program)->rom);
    for (size_t address = ROM_END; address < space.size; address++)
        if (space.data[address]) return true;
    return !bytes_match(rom, 0, space.data, ROM_BANK_SIZE) ||
           !bytes_match(rom, acc24_rom_offset(BANKED_ROM), space.data + BANKED_ROM, ROM_BANK_SIZE);
}

/* NULL if that scene is as it was. */
static const Revision *revision_for(const Patching *patching, int scene)
{
    for (size_t i = 0; i < patching->count; i++)
        if (patching->revisions[i].scene == scene) return &patching->revisions[i];
    return NULL;
}

static Buffer new_rom(const Program *program, const Patching *patching, Text *remarks)
{
    Buffer rom = {0};
    const Revision *scripts = revision_for(patching, SCRIPTS_SCENE),
                   *banks = revision_for(patching, BANKS_SCENE);
    buffer_add(&rom, banks ? bytes_from(buffer_bytes(&banks->bytes), SPACE_SIZE)
                           : buffer_bytes(&acc24_program(program)->rom));
    if (scripts) {
        Acc24Program edited = *acc24_program(scripts->draft);
        edited.rom = rom; /* a draft need not have it */
        SCOPED uint8_t *space = memcpy(allocate(SPACE_SIZE, 1), scripts->bytes.items, SPACE_SIZE);
        acc24_mark_hacks(&edited, space, remarks);
        memcpy(rom.items, space, ROM_BANK_SIZE);
        memcpy(rom.items + acc24_rom_offset(BANKED_ROM), space + BANKED_ROM, ROM_BANK_SIZE);
    }
    gb_rom_set_checksums(&rom);
    return rom;
}

static bool check_ram(const Acc24Program *program, Error *error)
{
    array_each (placed, &program->placed)
        if (placed->start >= ROM_END)
            return fail(error,
                        "the code at %04x-%04x is in RAM, which a patch cannot hold; move it, or take it out",
                        placed->start, placed->end - 1);
    return true;
}

/* The ROM as it is on the disk, without the patches that were applied on opening it. */
static bool open_original(const Program *program, File *original, Error *error)
{
    return (file_open_unpacked(original, program->title, NULL, IGNORED) &&
            bytes_hash(file_bytes(original), 0) == acc24_program(program)->file_hash) ||
           fail_changed(error, program->title);
}

bool acc24_build_patch(const Program *program, Patching *patching, Error *error)
{
    const char *path = patching->path;
    bool is_ips = path_has_extension(path, ".ips"), is_patch = is_ips || path_has_extension(path, ".bps");
    if (!acc24_program(program)->rom.count)
        return fail(error,
                    "a patch needs the game's ROM to be open; without it, `disasm -o` writes the source");
    if (!is_patch && !is_rom_name(path))
        return fail(error, "%s: the name says the format, and must end in .ips, .bps, .gb or .gbc", path);
    SCOPED_BY(file_close) File original = {0};
    const Revision *scripts = revision_for(patching, SCRIPTS_SCENE);
    const Acc24Program *edited = acc24_program(scripts ? scripts->draft : program);
    if (!check_ram(edited, error) || !open_original(program, &original, error)) return false;

    Buffer rom = new_rom(program, patching, &patching->remarks), bytes = {0};
    if (is_patch)
        (is_ips ? ips_write : bps_write)(file_bytes(&original), buffer_bytes(&rom), &bytes);
    else
        buffer_add(&bytes, buffer_bytes(&rom));
    array_push(&patching->files, (OutputFile){copy_string(path), bytes});
    array_free(&rom);
    return true;
}

bool acc24_verify_patch(const Program *program, const Patching *patching, const File *written, Error *error)
{
    bool is_patch = !is_rom_name(patching->path);
    SCOPED_BY(file_close) File original = {0};
    if (is_patch && !open_original(program, &original, error)) return false;
    SCOPED Buffer found = {0}, expected = new_rom(program, patching, NULL);
    buffer_add(&found, is_patch ? file_bytes(&original) : file_bytes(written));
    Cartridge cartridge;
    return (!is_patch || rom_patch_apply(file_bytes(written), &found, error)) &&
           gb_rom_parse(buffer_bytes(&found), &cartridge, error) &&
           ((cartridge.checksum_holds && bytes_equal(buffer_bytes(&found), buffer_bytes(&expected))) ||
            fail(error, "it does not read back as it should"));
}
