#include "games/ffl3/isa/program.h"
#include "games/ffl3/isa/machine_code.h"

Acc24Program *acc24_program_new(const char *title)
{
    Acc24Program *program = allocate(1, sizeof *program);
    program_init(&program->base, &ffl3_game, &ffl3_programs, title);
    program->base.is_blank = true;
    buffer_extend(&program_add_scene(&program->base, "code", NOWHERE)->bytes, SPACE_SIZE);
    Scene *banks = program_add_scene(&program->base, "rom", NOWHERE);
    banks->is_aside = true;
    buffer_extend(&banks->bytes, SPACE_SIZE);
    return program;
}

void acc24_program_free(Program *base)
{
    Acc24Program *program = (Acc24Program *)base;
    array_free(&program->rom);
    array_free(&program->placed);
    array_free(&program->entries);
    array_free(&program->rewritten);
    tbl_release(program->characters);
    free(program->battery_path);
}

Bytes acc24_rom_from(const Program *program, RomPlace place)
{
    if (!acc24_program(program)->rom.count || place.address >= ROM_END) return (Bytes){0};
    const Scene *scene = program_scene(program, rom_place_is_mapped(place) ? SCRIPTS_SCENE : BANKS_SCENE);
    return bytes_slice(buffer_bytes(&scene->bytes), rom_place_offset(place),
                       ROM_BANK_SIZE - place.address % ROM_BANK_SIZE);
}

void acc24_program_name_scene(Acc24Program *program, const char *name)
{
    Scene *scene = program->base.scenes.items[0];
    free(scene->name);
    scene->name = copy_string(name);
}

void acc24_program_use_rom(Acc24Program *program, Buffer *rom, Cartridge cartridge)
{
    program->rom = *rom;
    program->cartridge = cartridge;
    *rom = (Buffer){0};
    program->base.is_blank = false;

    Scene *scene = program->base.scenes.items[0];
    acc24_program_name_scene(program, "battle");
    memcpy(scene->bytes.items, program->rom.items, ROM_BANK_SIZE);
    memcpy(scene->bytes.items + BANKED_ROM, program->rom.items + acc24_rom_offset(BANKED_ROM), ROM_BANK_SIZE);
    buffer_add(&program->base.scenes.items[BANKS_SCENE]->bytes, buffer_bytes(&program->rom));
    array_push(&program->entries, ROM_BATTLE);
    array_push(&program->entries, ROM_CLASS_CHANGE);
}

void acc24_program_place(Acc24Program *program, uint16_t address, Bytes bytes)
{
    memcpy(program->base.scenes.items[0]->bytes.items + address, bytes.data, bytes.size);
    array_push(&program->placed, (Stretch){address, address + (int32_t)bytes.size});
    program->own_code = program->placed.items[0];
    program->base.is_blank = false;
}

bool acc24_is_placed(const Acc24Program *program, uint16_t address)
{
    array_each (stretch, &program->placed)
        if (stretch_holds(*stretch, address)) return true;
    return false;
}

Stretch acc24_placed_extent(const Acc24Program *program)
{
    Stretch all = program->own_code;
    array_each (stretch, &program->placed)
        all = (Stretch){MIN(all.start, stretch->start), MAX(all.end, stretch->end)};
    return all;
}

static void add_record(Scene *scene, Stretch stretch, const char *role)
{
    if (stretch.start >= stretch.end) return;
    Record record = {.isa = &acc24_isa,
                     .role = role,
                     .offset = (uint32_t)stretch.start,
                     .size = (uint32_t)(stretch.end - stretch.start),
                     .origin = stretch.start,
                     .entry = stretch.start,
                     .context = NO_CONTEXT,
                     .is_ram = stretch.start >= ROM_END && !same(role, "script")};
    FORMAT(record.label, "%s", stretch.start < BANKED_ROM ? "00" : stretch.start < ROM_END ? "0c" : "ram");
    array_push(&scene->records, record);
}

void acc24_program_finish(Acc24Program *program)
{
    static const Stretch regions[] = {{0, BANKED_ROM}, {BANKED_ROM, ROM_END}, {ROM_END, SPACE_SIZE}};
    Scene *scene = program->base.scenes.items[0];
    Stretch own = program->rom.count && program->own_code.start < ROM_END ? (Stretch){0} : program->own_code;
    for (const Stretch *region = regions; region < regions + COUNT(regions); region++) {
        const char *role = program->rom.count && region->start < ROM_END ? "ROM bank" : "memory";
        add_record(scene, (Stretch){region->start, MIN(region->end, own.start)}, role);
        if (stretch_holds(*region, own.start)) add_record(scene, own, "script");
        add_record(scene, (Stretch){MAX(region->start, own.end), region->end}, role);
    }
    machine_code_survey(program);
}

Location acc24_locate(const Program *program, uint16_t address)
{
    return program_locate(program, (Location){0, 0, address});
}
