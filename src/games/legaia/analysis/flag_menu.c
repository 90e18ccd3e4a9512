
#include "games/legaia/analysis/analysis.h"

enum { OPTION_LENGTH_LIMIT = 512, QUESTION_LINE_LIMIT = 16 }; /* far more than a menu has */

typedef enum {
    OPTION_TOGGLES, /* it writes flags and asks again */
    OPTION_IDLE,    /* it does nothing but leave, ask again or open another choice */
    OPTION_OTHER,
} OptionKind;

static bool names_story_flag(const Shape *shape)
{
    return shape->operands[0].kind == KIND_FLAG;
}

static uint32_t flag_of(const Code *code, const Instruction *instruction)
{
    Reading reading = reading_of(code, instruction);
    return (uint32_t)reading_value(&reading, "flag") % STORY_FLAG_COUNT;
}

/* Passes a page to the choice that it asks, if any. */
static Instruction skip_page(const Code *code, Instruction row)
{
    for (int i = 0; i < QUESTION_LINE_LIMIT && row.mnemonic && form_of(&row)->flow == FLOW_TEXT; i++)
        row = field_decode(code, row.pc + (int32_t)row.size, row.next_mode);
    return row;
}

/* A test is taken only if the option has set its flag, so an answer that gets the story past its question
 * does not count as asking again. */
static OptionKind classify_option(const Code *code, const Instruction *choice, int32_t pc)
{
    bool is_set[STORY_FLAG_COUNT] = {0}, writes = false;
    for (int length = 0; length < OPTION_LENGTH_LIMIT && code_holds(code, pc); length++) {
        Instruction row = field_decode(code, pc, 0), asked = skip_page(code, row);
        if (!asked.mnemonic) break;
        if (asked.pc == choice->pc && writes) return OPTION_TOGGLES;
        if (form_of(&asked)->flow == FLOW_CHOICE || form_of(&row)->flow == FLOW_YIELD)
            return writes ? OPTION_OTHER : OPTION_IDLE;

        const Effects *effects = &form_of(&row)->effects;
        bool names_flag = names_story_flag(row.form);
        pc += (int32_t)row.size;
        if (names_flag && (effects->access == SETS || effects->access == CLEARS)) {
            is_set[flag_of(code, &row)] = effects->access == SETS;
            writes = true;
        } else if (effects->implied && effects->implied->count == STORY_FLAG_COUNT) {
            memset(is_set, 0, sizeof is_set);
            writes = true;
        } else if (names_flag && effects->access == TESTS) {
            if (is_set[flag_of(code, &row)]) pc = row.targets[0];
        } else if (form_of(&row)->flow == FLOW_JUMP) {
            pc = row.targets[0];
        } else if (effects->traits != INERT) {
            break;
        }
    }
    return OPTION_OTHER;
}

static bool is_actor(const Code *code)
{
    int index = 0;
    const Man *man = &field_scene(code->program, code->scene)->man;
    return code->record < man->total && man_partition(man, code->record, &index) == PARTITION_PLACEMENTS &&
           index > 0;
}

/* One such option beside a real one may be a refusal that the story does not accept. */
/* The developers left menus in the game for setting story flags. They work, but they are no part of the
 * story, and are told from it by their shape: an actor's choice whose options write flags and ask again,
 * saying nothing. */
static bool is_flag_menu(const Code *code, const Instruction *choice)
{
    if (!choice->mnemonic || form_of(choice)->flow != FLOW_CHOICE || !is_actor(code)) return false;
    int options[OPTION_OTHER + 1] = {0};
    for (size_t i = 0; i < choice->target_count; i++)
        options[classify_option(code, choice, choice->targets[i])]++;
    return options[OPTION_TOGGLES] >= (options[OPTION_OTHER] ? 2 : 1);
}

bool *field_mark_flag_menus(const Code *code, const InstructionList *reached)
{
    bool any = false;
    array_each (instruction, reached)
        any = any || (instruction->target_count > 1 && is_flag_menu(code, instruction));
    if (!any) return NULL;

    bool *marks = memset(allocate(reached->count, sizeof *marks), true, reached->count);
    SCOPED IntList queue = {0};
    array_push(&queue, code_record(code)->entry);
    while (queue.count) {
        const Instruction *instruction = flow_find(reached, queue.items[--queue.count]);
        if (!instruction || !marks[instruction - reached->items]) continue;
        marks[instruction - reached->items] = false;
        if (is_flag_menu(code, instruction)) continue;
        for (size_t i = 0; i < instruction->target_count; i++)
            array_push(&queue, instruction->targets[i]);
        if (instruction->falls_through) array_push(&queue, instruction_end(instruction));
    }
    return marks;
}
