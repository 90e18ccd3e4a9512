/* A few words on each instruction whose listing does not say what it does. */
#include "games/legaia/isa/listing.h"

typedef struct {
    const char *mnemonic;
    void (*add)(const Decoded *decoded, Text *text);
    const char *after_page;
    bool opens_prologue; /* if it is first in its record */
} Gloss;

static int32_t operand(const Decoded *decoded, const char *name)
{
    size_t index = 0;
    while (!same(decoded->shape->operands[index].name, name))
        index++;
    return decoded_value(decoded, index, 0);
}

static void add_direction(int32_t direction, Text *text)
{
    int32_t x = compass_x(direction), z = compass_z(direction);
    text_printf(text, "toward%s%s", x > 0 ? " +x" : x ? " -x" : "", z > 0 ? " +z" : z ? " -z" : "");
}

static void gloss_heading(const Decoded *decoded, Text *text)
{
    add_direction(operand(decoded, "dir"), text);
}

static void gloss_step(const Decoded *decoded, Text *text)
{
    int32_t units = (operand(decoded, "dist") & 0x3F) * decoded->shape->form->does.value;
    text_printf(text, "%d%s tile%s ", units / TILE_SIZE, units % TILE_SIZE ? ".5" : "",
                units == TILE_SIZE ? "" : "s");
    add_direction(operand(decoded, "dir"), text);
}

static void gloss_teleport(const Decoded *decoded, Text *text)
{
    if ((operand(decoded, "x") & operand(decoded, "z") & 0x7F) == OFF_STAGE) text_add(text, "off the stage");
}

static void gloss_hop(const Decoded *decoded, Text *text)
{
    if (!operand(decoded, "x") && !operand(decoded, "z")) text_add(text, "on the spot");
}

static void gloss_shot(const Decoded *decoded, Text *text)
{
    unsigned slots = camera_slots((unsigned)operand(decoded, "ctl"), (unsigned)operand(decoded, "mask"));
    text_add(text, operand(decoded, "frames") ? "glides" : "cuts");
    if (slots) text_add(text, "; sets");
    const char *name = CAMERA_SLOT_NAMES;
    for (unsigned bit = 1U << CAMERA_SLOTS; bit >>= 1; name += strspn(name, " ")) {
        int length = (int)strcspn(name, " ");
        if (slots & bit) text_printf(text, " %.*s", length, name);
        name += length;
    }
}

static const Gloss glosses[] = {
    {"nop.24", NULL, "keeps the box open, with its rows", true},
    {"nop.25", NULL, "clears the box", true},
    {"nop.48", NULL, "closes the box and opens it again"},
    {"nop.4cff", NULL, "clears the box"},
    {"face", gloss_heading},
    {"turn", gloss_heading},
    {"walk.step", gloss_step},
    {"walk.step_half", gloss_step},
    {"teleport", gloss_teleport},
    {"hop", gloss_hop},
    {"camera.shot", gloss_shot},
};

void field_gloss(const Code *code, const Instruction *instruction, Text *text)
{
    const Gloss *gloss = glosses;
    while (gloss < glosses + COUNT(glosses) && !same(gloss->mnemonic, instruction->mnemonic))
        gloss++;
    if (gloss == glosses + COUNT(glosses)) return;

    Decoded decoded = field_operands(code, instruction);
    if (gloss->add)
        gloss->add(&decoded, text);
    else if (instruction->mode && !decoded.prefixed)
        text_add(text, gloss->after_page);
    else if (gloss->opens_prologue && !decoded.prefixed && instruction->pc == code_record(code)->entry &&
             !field_record_is_cutscene(code->program, code->scene, code->record))
        text_add(text, "opens the prologue");
    else
        text_add(text, "does nothing here");
}
