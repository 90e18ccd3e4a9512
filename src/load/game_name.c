/* Which game a program is, by what a patch leaves alone. */
#include "load/load.h"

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

bool load_add_game_name(const Program *program, Text *text)
{
    text_add(text, program->vm->name);
    if (program->vm == &field_vm && add_legaia_name(field_program(program), text)) return true;
    if (program->scenes.count == 0 || program_scene(program, 0)->loose) return false;
    add_part(text, program_scene(program, 0)->name);
    return true;
}
