/* Checks a changed scene by decoding it. */
#include "games/legaia/edit/renumbering.h"
#include "program/flow.h"

static const char *fault_of(const Code *code, const uint8_t *marks, const Instruction *instruction)
{
    if (!instruction->mnemonic || instruction->invalid) return "does not decode";
    for (size_t i = 0; i < instruction->target_count; i++) {
        Landing landing = flow_landing(code, marks, instruction->targets[i]);
        if (landing == LANDS_IN_ROW) return "jumps into the middle of something";
        if (landing == LANDS_OUTSIDE) return "jumps out of its record";
    }
    return NULL;
}

/* If not, `at` gets the pc of the fault. */
static bool decodes(const Program *new, Location *at, Error *error)
{
    Code code = program_code(new, 0, at->record);
    SCOPED InstructionList reached = flow_reach(&code, NULL, 0), rows = flow_rows(&code, NULL, 0);
    SCOPED uint8_t *marks = flow_mark(&code, &rows);
    array_each (instruction, &reached) {
        const char *fault = fault_of(&code, marks, instruction);
        at->pc = instruction->pc;
        if (fault) return fail(error, "the instruction that would be at +0x%02x %s", instruction->pc, fault);
    }
    return true;
}

/* The record of the old scene that a byte was in, or NOWHERE. */
static int old_home(const Renumbering *renumbering, uint32_t offset)
{
    for (int i = 0; i < field_scene(renumbering->old, renumbering->scene)->man.total; i++) {
        const Record *record = program_record_at(renumbering->old, renumbering->scene, i);
        if (offset - record->offset < record->size) return i;
    }
    return NOWHERE;
}

/* A jump out of an untouched record must find the same byte of the same record. */
static bool check_neighbours(const Renumbering *renumbering, int record, Error *error)
{
    const Record *before = program_scene(renumbering->old, renumbering->scene)->records.items,
                 *after = program_scene(renumbering->new, 0)->records.items;
    const int *now = renumbering->now.items;
    Code code = program_code(renumbering->old, renumbering->scene, record);
    SCOPED InstructionList reached = flow_reach(&code, NULL, 0);
    array_each (jump, &reached) {
        for (size_t i = 0; i < jump->target_count; i++) {
            uint32_t distance = (uint32_t)(int16_t)jump->targets[i], from = before[record].offset + distance,
                     to = after[now[record]].offset + distance;
            int home = code_holds(&code, jump->targets[i]) ? NOWHERE : old_home(renumbering, from);
            if (home == NOWHERE ||
                (now[home] != NOWHERE && to - after[now[home]].offset == from - before[home].offset))
                continue;
            error_set(error, "%s+0x%02x jumps into %s, which this would move", before[record].label, jump->pc,
                      before[home].label);
            return fail_at_place(renumbering->new, (Location){0, now[record], jump->pc}, false, error);
        }
    }
    return true;
}

/* `was` is the record's index in the old scene, or NOWHERE. */
static bool check_record(const Renumbering *renumbering, int was, int record, Text *remarks, Error *error)
{
    const Program *new = renumbering->new;
    Code code = program_code(new, 0, record);
    Bytes old = was == NOWHERE ? (Bytes){0} : program_code(renumbering->old, renumbering->scene, was).bytes;
    bool is_script = !code.isa->in_background, is_resized = is_script && code.bytes.size != old.size;
    if (was != NOWHERE && bytes_equal(old, code.bytes))
        return !is_script || check_neighbours(renumbering, was, error);

    const char *label = code_record(&code)->label;
    Location at = {0, record, 0};
    if (is_resized && code.bytes.size > MAN_RECORD_LIMIT) {
        error_set(error, "%s would have %zu bytes, and a record may have %d", label, code.bytes.size,
                  MAN_RECORD_LIMIT);
        return fail_at_place(new, at, true, error);
    }
    if (decodes(new, &at, error)) return true;

    /* What does not decode may hold jumps, and a jump that has no label has not been moved. */
    bool is_refused = is_resized && was != NOWHERE;
    if (is_refused)
        error_locate(error, "%s cannot change its size", label);
    else
        error_set(error, "Careful: in %s, %s", label, error->message);
    fail_at_place(new, at, false, error);
    if (!is_refused) text_printf(remarks, "%s.\n", error->message);
    return !is_refused;
}

bool check_decoding(const Renumbering *renumbering, Text *remarks, Error *error)
{
    int count = (int)program_scene(renumbering->new, 0)->records.count;
    SCOPED int *was = allocate((size_t)count, sizeof *was); /* each plus 1 */
    array_each (now, &renumbering->now)
        if (*now != NOWHERE) was[*now] = (int)(now - renumbering->now.items) + 1;
    for (int record = 0; record < count; record++)
        if (!check_record(renumbering, was[record] - 1, record, remarks, error)) return false;
    return true;
}
