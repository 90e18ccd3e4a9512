/* The slips that leave a script running, but not as it was meant. */
#include "games/legaia/checks/checks.h"

static void warn(const Reading *reading, const char *rule, const char *message, FindingList *findings)
{
    Location at = {reading->code->scene, reading->code->record, reading->instruction->pc};
    findings_add(findings, SEVERITY_WARNING, rule, at, "%s", message);
}

static bool is_system(const Code *code)
{
    return code_record(code)->context == ID_SYSTEM;
}

static bool is_talked_to(const Code *code)
{
    return !is_system(code) && !field_runs_once(code) && !program_scene(code->program, code->scene)->loose;
}

static int32_t money_gained(const Reading *reading)
{
    return reading->form->effects.concern == CONCERN_MONEY ? reading_value(reading, "amount") : 0;
}

static bool pays(const Reading *reading)
{
    return reading->form->effects.access == GIVES || money_gained(reading) > 0;
}

/* Effects that are put off. */

static bool changes_story(const Reading *reading)
{
    const Effects *effects = &reading->form->effects;
    bool writes = effects->access == SETS || effects->access == CLEARS;
    return (writes && reading->decoded.shape->operands[0].kind == KIND_FLAG) || effects->access == GIVES ||
           effects->access == TAKES || effects->concern == CONCERN_MONEY ||
           effects->concern == CONCERN_SHOP || effects->concern == CONCERN_OPEN_WALLS ||
           effects->traits & HANDS_OVER;
}

/* What follows a jump or a test is the next talk's own business. */
static void check_put_off(const Reading *page, const InstructionList *live, FindingList *findings)
{
    const Instruction *next = page->instruction;
    while ((next = flow_find(live, instruction_end(next))) && next->mnemonic && !next->target_count &&
           form_of(next)->flow != FLOW_TEXT && !next->ends_turn && next->falls_through) {
        Reading reading = reading_of(page->code, next);
        if (!changes_story(&reading)) continue;
        SCOPED Text message = {0};
        text_add(&message, "this text ends the talk, so `");
        code_add_row(page->code, next, &message);
        text_add(&message, "` is put off until the next one; a `nop.25` after the text would let it go on");
        warn(page, "put-off", text_string(&message), findings);
        return;
    }
}

/* Chests. */

/* Whether the next talk may well go otherwise because of it. */
static bool may_end_payment(const Reading *reading)
{
    const Effects *effects = &reading->form->effects;
    bool hides = effects->access == SETS &&
                 reading_names(reading, KIND_CFLAG, CFLAG_NO_CONTACT | CFLAG_UNSEEN | CFLAG_DEAD);
    return hides || effects->access == TAKES || money_gained(reading) < 0 ||
           effects->traits & (HANDS_OVER | CALLS_ENGINE) ||
           (effects->traits & RELOCATES && !reading->form->does.motion);
}

static bool stays_open(const Code *code, const Instruction *instruction, int edge,
                       const ReferenceList *references)
{
    Condition condition;
    if (!field_condition(code, instruction, edge, &condition) || condition.type == CONDITION_CHOICE)
        return true;
    array_each (write, references)
        if (reference_changes(write) && reference_touches(write, &condition.subject) &&
            write->value != condition.subject.value)
            return false;
    return reference_is_switch(&condition.subject);
}

static bool pays_again(const Reading *gift, const InstructionList *live)
{
    SCOPED ReferenceList references = {0};
    array_each (instruction, live)
        code_references(gift->code, instruction, &references);
    SCOPED uint8_t *seen =
        allocate(live->count, sizeof *seen); /* a bit for the same talk, and one for a later */
    SCOPED IntList queue = {0};
    for (array_push(&queue, 2 * instruction_end(gift->instruction)); queue.count;) {
        int32_t pc = queue.items[--queue.count] >> 1, later = queue.items[queue.count] & 1;
        const Instruction *instruction = flow_find(live, pc);
        if (!instruction || !instruction->mnemonic || seen[instruction - live->items] >> later & 1) continue;
        if (instruction == gift->instruction && later) return true;
        seen[instruction - live->items] |= (uint8_t)(1 << later);
        Reading reading = reading_of(gift->code, instruction);
        if (may_end_payment(&reading)) continue;
        for (int edge = instruction->falls_through ? NOWHERE : 0; edge < instruction->target_count; edge++)
            if (stays_open(gift->code, instruction, edge, &references))
                array_push(&queue,
                           2 * (edge == NOWHERE ? instruction_end(instruction) : instruction->targets[edge]) +
                               (later || instruction->ends_turn));
    }
    return false;
}

/* The screen. */

static bool ends_turn(const Reading *reading, int target)
{
    return reading->instruction->ends_turn;
}

static bool ends_fade(const Reading *reading, int target)
{
    return reading->form->effects.concern == CONCERN_FADE ||
           field_hands_over(reading->code, reading->instruction);
}

static bool ends_shot(const Reading *reading, int target)
{
    Concern concern = reading->form->effects.concern;
    return concern == CONCERN_SHOT || concern == CONCERN_OWN_CAMERA ||
           field_hands_over(reading->code, reading->instruction);
}

static void check_screen(const Reading *reading, FindingList *findings)
{
    Concern concern = reading->form->effects.concern;
    bool fades = concern == CONCERN_FADE &&
                 (reading_value(reading, "r") || reading_value(reading, "g") || reading_value(reading, "b"));
    Instruction end;
    if ((fades || concern == CONCERN_SHOT) &&
        find_on_way(reading->code, instruction_end(reading->instruction), ends_turn,
                    fades ? ends_fade : ends_shot, NO_CONTEXT, &end))
        warn(reading, "not-returned",
             fades ? "the script can end with the screen still faded; a `screen.fade` to 0, 0, 0 ends a fade"
                   : "the script can end with the camera still on this shot; `camera.follow` returns it to "
                     "the player",
             findings);
}

/* Prefixes. */

static bool needs_body(const Reading *reading)
{
    const Effects *effects = &reading->form->effects;
    return reading->form->flow != FLOW_PARK &&
           (effects->traits & (RELOCATES | BINDS_CLIP | TURNS) || effects->concern == CONCERN_BOX);
}

/* A walk of the player makes the script that starts it busy too. */
static void check_own_wait(const Reading *wait, const InstructionList *live, FindingList *findings)
{
    Access access = wait->form->effects.access;
    bool for_motion = access == AWAITS_CLEAR && reading_names(wait, KIND_CFLAG, CFLAG_BUSY),
         by_another = false;
    if (!for_motion && !(access == AWAITS_SET && reading_names(wait, KIND_LFLAG, LFLAG_CLIP_END))) return;
    array_each (instruction, live) {
        if (!instruction->mnemonic || !(for_motion ? form_of(instruction)->flow == FLOW_PARK
                                                   : form_of(instruction)->effects.traits & BINDS_CLIP))
            continue;
        int mover = reading_of(wait->code, instruction).target;
        if (mover == wait->target || (for_motion && mover == ID_PLAYER)) return;
        by_another = true;
    }
    if (by_another)
        warn(wait, "no-prefix",
             for_motion ? "it waits for its own motion, but only others move here; is an `@` missing?"
                        : "it waits for its own clip, but only others play one here; is an `@` missing?",
             findings);
}

static void check_prefix(const Reading *reading, const InstructionList *live, FindingList *findings)
{
    if (reading->decoded.prefixed) return;
    if (needs_body(reading) && field_runs_once(reading->code))
        warn(reading, "no-prefix", "it acts on the cutscene itself, which has no body; is an `@` missing?",
             findings);
    else if (needs_body(reading) && is_system(reading->code))
        warn(reading, "no-prefix",
             "it acts on the system script itself, which has no body; is `@player` missing?", findings);
    else if (reading->form->flow == FLOW_WAIT)
        check_own_wait(reading, live, findings);
}

/* Reading operands is slow, and no other form is looked at. */
static bool may_be_slip(const Instruction *instruction)
{
    const Effects *effects = &form_of(instruction)->effects;
    return effects->concern || effects->traits & (RELOCATES | BINDS_CLIP | TURNS) ||
           effects->access == GIVES || instruction->waits || instruction_ending(instruction) == ENDED_BY_TEXT;
}

void check_slips(const Code *code, const InstructionList *live, FindingList *findings)
{
    enum { GIFTS_EXAMINED = 16 }; /* each takes a search of the record */
    int gifts = 0;
    array_each (instruction, live) {
        if (!instruction->mnemonic || !may_be_slip(instruction)) continue;
        Reading reading = reading_of(code, instruction);
        check_prefix(&reading, live, findings);
        if (!is_system(code)) check_screen(&reading, findings);
        if (!is_talked_to(code)) continue;
        if (instruction_ending(instruction) == ENDED_BY_TEXT) check_put_off(&reading, live, findings);
        if (!pays(&reading) || ++gifts > GIFTS_EXAMINED || !pays_again(&reading, live)) continue;
        warn(&reading, "pays-again", "it pays at every talk; set a flag, and test it first", findings);
        gifts = GIFTS_EXAMINED;
    }
}
