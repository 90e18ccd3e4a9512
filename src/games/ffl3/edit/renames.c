/* The labels of a whole listing say which subroutine is which, but the user may have renamed them, even to
 * names that mean other addresses here. So its commands are lined up with the ROM's, and a label that is not
 * where its name says takes the address of the place where it stands. */
#include "base/align.h"
#include "games/ffl3/edit/editing.h"

typedef struct {
    Survey survey;
    InstructionList commands; /* of the listing */
    MatchList matches;
} LabelMatching;

/* In the ROM: after the last command before a label that is unchanged, up to and with the next. */
typedef struct {
    Stretch between;
    bool is_exact; /* the label is on that next one */
} Whereabouts;

static HashList keys_of(const uint8_t *space, const InstructionList *commands)
{
    HashList keys = {0};
    Code code = acc24_whole_space(NULL, space);
    array_each (command, commands)
        array_push(&keys, code_row_key(&code, command));
    return keys;
}

static InstructionList commands_of(const uint8_t *space, const Assembled *listing)
{
    SCOPED bool *is_due = allocate(SPACE_SIZE + 1, sizeof *is_due);
    array_each (entry, &listing->entries)
        is_due[*entry] = true;
    InstructionList commands = {0};
    for (int32_t pc = 0; pc < SPACE_SIZE; pc++) {
        if (!is_due[pc]) continue;
        Instruction command = acc24_decode_in(space, pc, SPACE_SIZE);
        if (command.mnemonic) array_push(&commands, command);
        is_due[pc + (int32_t)command.size] |= command.falls_through;
    }
    return commands;
}

static LabelMatching compare(const Acc24Program *program, const Assembled *listing)
{
    SCOPED uint8_t *space = allocate(SPACE_SIZE, 1);
    array_each (segment, &listing->segments)
        memcpy(space + segment->address, segment->bytes.items, segment->bytes.count);
    LabelMatching comparison = {survey_new(program, NOWHERE), commands_of(space, listing)};
    SCOPED HashList before = keys_of(acc24_space(&program->base), &comparison.survey.commands),
                    after = keys_of(space, &comparison.commands);
    comparison.matches = align(&before, &after);
    return comparison;
}

static Whereabouts whereabouts_of(const LabelMatching *comparison, int64_t address)
{
    Whereabouts found = {{0, ROM_END}};
    array_each (match, &comparison->matches) {
        int32_t was = comparison->survey.commands.items[match->before].pc,
                now = comparison->commands.items[match->after].pc;
        if (now >= address) return (Whereabouts){{found.between.start, was + 1}, now == address};
        found.between.start = was + 1;
    }
    return found;
}

static int32_t subroutine_start(const Survey *survey, int32_t pc)
{
    Subroutine subroutine;
    return pc != NOWHERE && survey_subroutine(survey, pc, &subroutine) ? subroutine.room.start : NOWHERE;
}

/* A label may move within its subroutine and keep its meaning. */
static int32_t new_meaning(const Survey *survey, Whereabouts where, int32_t meaning)
{
    int32_t next = where.between.end - 1, start = subroutine_start(survey, next);
    if (stretch_holds(where.between, start)) return start;
    return where.is_exact && subroutine_start(survey, meaning) != start ? next : NOWHERE;
}

void acc24_follow_renames(Acc24Program *program, const Assembled *listing)
{
    Symbols *known = &program->base.symbols;
    LabelMatching comparison = compare(program, listing);
    SCOPED bool *has_label = allocate(SPACE_SIZE, sizeof *has_label);
    SCOPED ARRAY(const Symbol *) strays = {0};
    array_each (label, &listing->names.all) {
        if (label->kind != KIND_CODE || !flow_find(&comparison.commands, (int32_t)label->id)) continue;
        int32_t meaning = acc24_label_address(known, label->name);
        if (stretch_holds(whereabouts_of(&comparison, label->id).between, meaning))
            has_label[meaning] = true;
        else
            array_push(&strays, label);
    }
    array_each (label, &strays) {
        int32_t meaning = new_meaning(&comparison.survey, whereabouts_of(&comparison, (*label)->id),
                                      acc24_label_address(known, (*label)->name));
        if (meaning == NOWHERE || has_label[meaning]) continue;
        has_label[meaning] = true;
        const Symbol *namesake = symbols_named(known, KIND_CODE, (*label)->name, 0);
        symbols_add(known, KIND_CODE, meaning, namesake ? namesake->scene : EVERY_SCENE, (*label)->name,
                    NULL);
    }
    survey_free(&comparison.survey);
    array_free(&comparison.commands);
    array_free(&comparison.matches);
}
