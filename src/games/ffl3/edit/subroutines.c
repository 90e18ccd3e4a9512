#include "games/ffl3/edit/subroutines.h"

#include "games/ffl3/analysis/analysis.h"
#include "games/ffl3/edit/padding.h"
#include "games/ffl3/isa/listing.h"

enum {
    SHORT_TABLES_SIZE = 14 * 2, /* eight calls, and then six jumps */
    END_MARGIN = 4,             /* a run ends at the blank bytes after the user's code */
};

static void mark_literals(Survey *survey, Bytes command)
{
    if (!command_has_expression(command_kind(command.data[0]))) return;
    terms_each (term, command)
        if (term_is_literal(&term)) survey->marks[term.operand] |= MARK_FIXED;
}

bool survey_is_in_command(const Survey *survey, int32_t pc)
{
    const InstructionList *commands = &survey->commands;
    int index = flow_index_at(commands, pc);
    return index != NOWHERE && pc < commands->items[index].pc + (int32_t)commands->items[index].size;
}

Survey survey_new(const Acc24Program *program, int32_t extra)
{
    const uint8_t *space = acc24_space(&program->base);
    Survey survey = {program, acc24_walk(space, &program->entries, true)};
    SCOPED IntList fixed = {0};
    array_push_all(&fixed, &program->entries);
    if (extra != NOWHERE && !survey_is_in_command(&survey, extra)) {
        array_push(&fixed, extra);
        array_free(&survey.commands);
        survey.commands = acc24_walk(space, &fixed, true);
    }
    survey.marks = acc24_mark(space, &survey.commands);
    for (int32_t slot = 0; slot < SHORT_TABLES_SIZE; slot += 2)
        array_push(&fixed, (int)load_le(space + ROM_CALL_TABLE + slot, 2));
    array_each (command, &survey.commands) {
        acc24_indirect_targets(space, command->pc, &fixed);
        mark_literals(&survey, (Bytes){space + command->pc, command->size});
    }
    array_each (address, &fixed)
        survey.marks[*address] |= MARK_FIXED;
    return survey;
}

void survey_free(Survey *survey)
{
    array_free(&survey->commands);
    free(survey->marks);
}

static const Subroutine *rewritten_at(const Acc24Program *program, int32_t pc)
{
    array_each (subroutine, &program->rewritten)
        if (stretch_holds(subroutine->room, pc) || stretch_holds(subroutine->spill, pc)) return subroutine;
    return NULL;
}

/* Whether the command after this one is in the same subroutine. */
static bool goes_on(const Survey *survey, const Instruction *command)
{
    const Instruction *next = command + 1;
    return command < array_last(&survey->commands) && next->pc == instruction_end(command) &&
           !(survey->marks[next->pc] & MARK_FIXED) && !rewritten_at(survey->program, command->pc) &&
           !rewritten_at(survey->program, next->pc);
}

bool survey_subroutine(const Survey *survey, int32_t pc, Subroutine *found)
{
    const Subroutine *rewritten = rewritten_at(survey->program, pc);
    const Instruction *first = flow_find(&survey->commands, pc), *last = first;
    if (rewritten) *found = *rewritten;
    if (rewritten || !first) return rewritten;
    while (first > survey->commands.items && goes_on(survey, first - 1))
        first--;
    while (goes_on(survey, last))
        last++;
    Stretch room = {first->pc, instruction_end(last)};
    *found = (Subroutine){room, room};
    return true;
}

InstructionList subroutine_commands(const Acc24Program *program, const Subroutine *subroutine)
{
    InstructionList commands = {0};
    acc24_decode_all(acc24_space(&program->base), subroutine->head, &commands);
    acc24_decode_all(acc24_space(&program->base), subroutine->tail, &commands);
    return commands;
}

void survey_add_label(const Survey *survey, int32_t pc, Text *text)
{
    acc24_add_label(&survey->program->base.symbols, pc, survey->marks[pc] & MARK_FIXED, text);
}

/* Free space. */

/* From the user's code to the next thing that the game keeps in memory. */
static Stretch memory_after(Stretch code)
{
    static const int32_t limits[] = {BANKED_ROM, ROM_END,        RAM_BANK_STACK, RAM_PARTY, DIRECT_PAGE,
                                     REG_DEST,   RAM_COMBATANTS, RAM_TIMER,      ECHO_RAM};
    for (size_t i = 0; i < COUNT(limits); i++)
        if (code.end <= limits[i]) return (Stretch){code.end, limits[i]};
    return (Stretch){0};
}

void stretches_take_away(StretchList *list, Stretch used)
{
    StretchList left = {0};
    array_each (run, list) {
        Stretch before = {run->start, MIN(run->end, used.start)},
                after = {MAX(run->start, used.end), run->end};
        if (stretch_size(before) > 0) array_push(&left, before);
        if (stretch_size(after) > 0) array_push(&left, after);
    }
    array_free(list);
    *list = left;
}

StretchList acc24_free_stretches(const Acc24Program *program)
{
    Stretch own = program->own_code;
    StretchList list = acc24_padding(program, NULL);
    if (own.end && (!program->rom.count || own.start >= ROM_END)) array_push(&list, memory_after(own));
    if (own.end) stretches_take_away(&list, (Stretch){own.end, own.end + END_MARGIN});
    array_each (placed, &program->placed)
        stretches_take_away(&list, *placed);
    array_each (subroutine, &program->rewritten)
        stretches_take_away(&list, subroutine->spill);
    return list;
}

int32_t acc24_own_code_limit(const Acc24Program *program)
{
    int32_t end = program->own_code.end, limit = end;
    for (int32_t address = end; address < MIN(end + END_MARGIN, SPACE_SIZE); address++)
        if (acc24_is_placed(program, (uint16_t)address)) return end;
    SCOPED StretchList list = acc24_free_stretches(program);
    array_each (run, &list)
        if (run->start == end + END_MARGIN) limit = run->end - END_MARGIN;
    return limit;
}
