/* The messages, species, items and talents that the scripts' constants and the ROM's tables stand for. */
#include "games/ffl3/analysis/analysis.h"
#include "games/ffl3/data/fields.h"
#include "games/ffl3/isa/machine_code.h"

/* `action_id` holds either sort, as its `action_type` says. */
static const struct {
    uint16_t address;
    Kind kind;
} holders[] = {
    {RAM_MESSAGE, KIND_MESSAGE},
    {0xC91B, KIND_SPECIES},
    {0xC9FC, KIND_SPECIES},
    {RAM_FORMATION, KIND_SPECIES},
    {RAM_FORMATION + 1, KIND_SPECIES},
    {RAM_FORMATION + 2, KIND_SPECIES},
    {0xC963, KIND_ITEM_OR_SPELL},
    {0xC6FB, KIND_ITEM_OR_SPELL},
    {0xC96F, KIND_TALENT},
    {0xC99D, KIND_ITEM_OR_SPELL},
    {0xC99D, KIND_TALENT},
};

/* The variable that a command gives a constant, or tests for one; its width is 0 if it does neither. */
static MemoryAccess variable_and_constant(Bytes command, int32_t *constant)
{
    CommandKind kind = command_kind(command.data[0]);
    *constant = command.data[command.size - 1];
    if (kind == CMD_SET) return target_access(command);
    if (kind != CMD_LET && kind != CMD_IF) return (MemoryAccess){0};

    Term first = first_operand(command), term = term_at(command, command_head_size(command.data[0]));
    bool is_alone = term.size > 1 && term.offset + term.size + 1 == command.size;
    bool equates =
        term.action == TERM_EQ || term.action == TERM_ABS || (kind == CMD_LET && term.action == TERM_LOAD);
    if (!is_alone || !equates) return (MemoryAccess){0};
    *constant = term_is_literal(&term) ? term.operand : first.operand;
    if (term_is_literal(&term)) return kind == CMD_LET ? target_access(command) : term_access(&first);
    return kind == CMD_IF && term_is_literal(&first) ? term_access(&term) : (MemoryAccess){0};
}

void acc24_meanings(const Code *code, const Instruction *command, ReferenceList *references)
{
    int32_t constant = 0;
    MemoryAccess variable = variable_and_constant(code_bytes(code, command->pc, command->size), &constant);
    for (size_t i = 0; i < COUNT(holders) && variable.width == 1 && !variable.indirect && constant < NONE;
         i++) {
        Use use = instruction_kind(command) == CMD_IF ? USE_TEST
                  : holders[i].kind == KIND_MESSAGE   ? USE_SHOW
                                                      : USE_OTHER;
        if (holders[i].address == variable.address)
            array_push(references, reference_to(holders[i].kind, constant, use));
    }
}

void acc24_dialogue(const Code *code, const Instruction *command, Text *text)
{
    SCOPED ReferenceList meanings = {0};
    acc24_meanings(code, command, &meanings);
    if (meanings.count && meanings.items->use == USE_SHOW)
        text_add_message_line(code->program, meanings.items->id, text);
}

/* A constant that may stand for either of two things gets none. */
void acc24_gloss(const Code *code, const Instruction *command, Text *text)
{
    SCOPED ReferenceList meanings = {0};
    SCOPED Text words = {0};
    acc24_meanings(code, command, &meanings);
    if (meanings.count != 1) return;
    const Reference *meaning = meanings.items;
    if (meaning->kind != KIND_MESSAGE) {
        text_add_game_name(code->program,
                           table_row(code->program, names_table(meaning->kind, meaning->id), meaning->id),
                           text);
        return;
    }
    text_add_message_line(code->program, meaning->id, &words);
    if (words.count) text_printf(text, "\"%s\"", text_string(&words));
}

static DataUse *add_use(const Program *program, DataUseList *uses, Kind kind, int64_t id, RomPlace place)
{
    array_push(uses,
               (DataUse){reference_to(kind, (int32_t)id, USE_OTHER), machine_code_location(program, place)});
    return array_last(uses);
}

/* As in "the drop of species 0x0c Name". */
static void describe(const Program *program, DataUse *use, const char *role, Kind owner, int id)
{
    SCOPED Text name = {0};
    symbols_add_both(&program->symbols, &name, owner, id, EVERY_SCENE);
    FORMAT(use->what, "%s of %s %s", role, kind_word(owner), text_string(&name));
}

static void add_field_uses(const Program *program, Kind kind, DataUseList *uses)
{
    for (const RomField *field = rom_fields(kind); field->name; field++) {
        for (int id = 0; id < NONE && field->kind; id++) {
            int64_t value = 0;
            RomPlace place;
            char role[32];
            if (!rom_field_value(program, field, id, &value) || value == NONE) continue;
            table_row_place(program, field->table, id, &place);
            place.address += field->offset;
            FORMAT(role, "`%s`", field->name);
            describe(program, add_use(program, uses, field->kind, value, place), role, kind, id);
        }
    }
}

static void add_skill_uses(const Program *program, DataUseList *uses)
{
    RomPlace place;
    for (int species = 0; table_row_place(program, TABLE_SKILLS, species, &place); species++) {
        SCOPED ReferenceList skills = species_skills(program, species);
        array_each (skill, &skills) {
            place.address++;
            describe(program, add_use(program, uses, skill->kind, skill->id, place), "a skill", KIND_SPECIES,
                     species);
        }
    }
}

static void add_encounter_uses(const Program *program, DataUseList *uses)
{
    RomPlace place;
    for (int area = 0; table_row_place(program, TABLE_ENCOUNTERS, area, &place); area++) {
        Bytes row = table_row(program, TABLE_ENCOUNTERS, area);
        for (size_t slot = 0; slot < row.size; slot++, place.address++)
            FORMAT(add_use(program, uses, KIND_FORMATION, row.data[slot] & ~FIXED_COUNTS, place)->what,
                   "a random battle of area %d%s", area,
                   row.data[slot] & FIXED_COUNTS ? ", with fixed counts" : "");
    }
}

static void add_message_texts(const Program *program, DataUseList *uses)
{
    RomPlace place;
    for (int message = 0; message_place(program, message, &place); message++) {
        SCOPED Text text = {0};
        DataUse *use = add_use(program, uses, KIND_MESSAGE, message, place);
        text_add_message_line(program, message, &text);
        FORMAT(use->what, "the text of message %d", message);
        FORMAT(use->text, "%s", text_string(&text));
    }
}

/* So that whatever exists has at least one site. */
static void add_definitions(const Program *program, Kind kind, DataUseList *uses)
{
    for (int id = 0; id < NONE; id++) {
        RomPlace place;
        bool is_formation = kind == KIND_FORMATION;
        if (!table_row_place(program, is_formation ? TABLE_FORMATIONS : names_table(kind, id), id, &place))
            continue;
        SCOPED Text name = {0};
        DataUse *use = add_use(program, uses, kind, id, place);
        describe(program, use, is_formation ? "the row" : "the name", kind, id);
        if (!is_formation) text_add_game_name(program, table_row(program, names_table(kind, id), id), &name);
        FORMAT(use->text, "%s", text_string(&name));
    }
}

void acc24_data_uses(const Program *program, DataUseList *uses)
{
    static const Kind kinds[] = {KIND_SPECIES, KIND_ITEM_OR_SPELL, KIND_TALENT, KIND_FORMATION, KIND_ANY};
    add_message_texts(program, uses);
    kinds_each (kind, kinds)
        add_definitions(program, *kind, uses);
    kinds_each (kind, kinds)
        add_field_uses(program, *kind, uses);
    add_skill_uses(program, uses);
    add_encounter_uses(program, uses);
}
