/* Which game a program is, by what a patch leaves alone. */
#include "load/load.h"

#include "acc24/program.h"
#include "field/program.h"

#include <ctype.h>

enum { NAME_PART_LIMIT = 64 };

static void add_part(Text *text, const char *part)
{
    text_add_char(text, '-');
    for (size_t i = 0; part[i] && i < NAME_PART_LIMIT; i++)
        text_add_char(text,
                      (char)(isalnum((uint8_t)part[i]) || part[i] == '-' || part[i] & 0x80 ? part[i] : '_'));
}

/* The USA had one release, so its scenes belong to that disc wherever they are found. */
static bool add_legaia_name(const FieldProgram *program, Text *text)
{
    bool is_us_release = program->retail_names && program->charset.region == REGION_US;
    if (program->serial[0] || is_us_release) {
        add_part(text, program->serial[0] ? program->serial : "SCUS-94254");
        return true;
    }
    uint64_t hash = program->charset.region;
    array_each (block, &program->archive.blocks)
        hash = bytes_hash(bytes_of_string(block->name), hash);
    if (program->base.has_archive) text_printf(text, "-%08x", (unsigned)hash);
    return program->base.has_archive;
}

/* A state or a save by itself is taken for the USA release's, whose addresses the stubs assume too. */
static bool add_ffl3_name(const Acc24Program *program, Text *text)
{
    if (!program->rom.count && program->own_code.end) {
        if (program->has_source) add_part(text, path_name(program->base.title));
        return program->has_source;
    }
    add_part(text, program->rom.count ? program->cartridge.title : "SAGA3");
    if (program->cartridge.japanese) add_part(text, "japan");
    return true;
}

bool load_add_game_name(const Program *program, Text *text)
{
    text_add(text, program->vm->name);
    if (program->vm == &acc24_vm) return add_ffl3_name(acc24_program(program), text);
    if (program->vm == &field_vm && add_legaia_name(field_program(program), text)) return true;
    if (program->scenes.count == 0 || program_scene(program, 0)->loose) return false;
    add_part(text, program_scene(program, 0)->name);
    return true;
}
