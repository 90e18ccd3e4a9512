/* The ways in which a script that looks sound makes the game hang. */
#include "games/legaia/checks/checks.h"

static bool is_stepped_motion(const Reading *reading, int target)
{
    return reading->form->does.motion && reading->target == target;
}

static bool takes_player(const Reading *reading, int target)
{
    return reading->form->flow == FLOW_PARK && reading->target == ID_PLAYER;
}

/* Without a prefix, a palette fade is no motion. */
static bool takes_itself(const Reading *reading, int target)
{
    const Effects *effects = &reading->form->effects;
    return reading->form->flow == FLOW_PARK && reading->target == target &&
           (reading->form->does.motion || effects->traits & RELOCATES || effects->concern == CONCERN_CRAWL);
}

static bool cancels_motion(const Reading *reading, int target)
{
    return reading->form->effects.access == CLEARS && reading->target == target &&
           reading_names(reading, KIND_CFLAG, CFLAG_BUSY);
}

static bool waits_for_motion(const Reading *reading, int target)
{
    bool is_refused =
        reading->decoded.prefixed && !cancels_motion(reading, target) &&
        program_record_at(reading->code->program, reading->code->scene, reading->code->record)->context !=
            ID_SYSTEM;
    return reading->target == target && (is_refused || takes_itself(reading, target) ||
                                         (reading->form->effects.access == AWAITS_CLEAR &&
                                          reading_names(reading, KIND_CFLAG, CFLAG_BUSY)));
}

static bool takes_time(const Reading *reading, int target)
{
    const Instruction *instruction = reading->instruction;
    return instruction->waits || reading->form->flow == FLOW_TEXT || reading->target == ID_PLAYER ||
           reading->form->effects.traits & HANDS_OVER;
}

static bool ends_turn(const Reading *reading, int target)
{
    return reading->form->flow == FLOW_YIELD && reading->instruction->ends_turn;
}

static bool waits_for_clip(const Reading *reading, int target)
{
    return reading->form->effects.access == AWAITS_SET && reading->target == target &&
           reading_names(reading, KIND_LFLAG, LFLAG_CLIP_END);
}

static bool plays_clip(const Reading *reading, int target)
{
    return reading->form->effects.traits & BINDS_CLIP && reading->target == target;
}

/* A battle begins at the latest 8 ticks after a talk. */
static bool outlasts_battle_delay(const Reading *reading, int target)
{
    enum { LONGEST_DELAY = 10 * 4 };
    return reading->form->effects.traits & TIMED && reading_value(reading, "frames") > LONGEST_DELAY;
}

static bool hands_over(const Reading *reading, int target)
{
    return reading->form->effects.traits & HANDS_OVER && reading->form->effects.concern != CONCERN_CUTSCENE;
}

static void report(const Code *code, const Instruction *instruction, Severity severity, const char *rule,
                   const char *message, FindingList *findings)
{
    findings_add(findings, severity, rule, (Location){code->scene, code->record, instruction->pc}, "%s",
                 message);
}

/* Whether the instruction can be followed, in the same turn, by one that `sought` accepts. */
static bool leads_to(const Reading *reading, ReadingTest *sought, ReadingTest *barrier, int target,
                     Instruction *found)
{
    const Instruction *instruction = reading->instruction;
    return find_on_way(reading->code, instruction_end(instruction), sought, barrier, target, found);
}

/* The script that starts a walk of the player steps it, in its own tick. */
static void check_player_motion(const Reading *reading, int own, FindingList *findings)
{
    const Code *code = reading->code;
    Instruction found;
    if (is_stepped_motion(reading, ID_PLAYER) && own == ID_SYSTEM)
        report(code, reading->instruction, SEVERITY_ERROR, "endless-motion",
               "the system script cannot walk or turn the player, who would stay busy for ever; start a "
               "cutscene for it",
               findings);
    else if (is_stepped_motion(reading, ID_PLAYER) && field_runs_once(code) &&
             leads_to(reading, ends_turn, takes_time, own, &found))
        report(code, reading->instruction, SEVERITY_WARNING, "endless-motion",
               "the cutscene ends before this motion does, so the player stays busy; wait with `@player "
               "cflag.wait_clear busy`",
               findings);
    else if (reading->form->effects.concern == CONCERN_CRAWL && reading->target == ID_PLAYER &&
             leads_to(reading, waits_for_motion, cancels_motion, own, &found))
        report(code, &found, SEVERITY_ERROR, "endless-wait",
               "it waits until it is no longer busy, but the end of a crawl frees only the player", findings);
}

static void check_instruction(const Reading *reading, int own, FindingList *findings)
{
    const Code *code = reading->code;
    const Effects *effects = &reading->form->effects;
    Instruction found;
    if (reading->decoded.prefixed && effects->traits & DERAILS &&
        !field_is_too_short(code, reading->instruction))
        report(code, reading->instruction, SEVERITY_ERROR, "derails",
               "with a prefix it cannot wait: the game would go on at the id byte, and run that as code",
               findings);
    if (effects->concern == CONCERN_FLOOR_WAVE && reading_value(reading, "kind"))
        report(code, reading->instruction, SEVERITY_ERROR, "undecodable",
               "a floor wave of this kind freezes the game", findings);
    if (effects->traits & DROPS_CLIP && reading->target != ID_PLAYER &&
        leads_to(reading, waits_for_clip, plays_clip, reading->target, &found))
        report(code, &found, SEVERITY_WARNING, "endless-wait",
               "it waits for the end of a clip, but `model.set` has stopped the clip; play one first",
               findings);
    if (effects->concern == CONCERN_BATTLE && own != ID_SYSTEM &&
        leads_to(reading, outlasts_battle_delay, hands_over, own, &found))
        report(code, &found, SEVERITY_WARNING, "endless-wait",
               "the battle begins during this wait; a script that goes on after a battle leaves the player "
               "locked",
               findings);
    check_player_motion(reading, own, findings);
}

/* Reading operands is slow, and check_instruction has nothing to say of any other form. */
static bool may_hang(const Form *form)
{
    return form->effects.traits & (DERAILS | DROPS_CLIP) || form->effects.concern || form->does.motion;
}

void check_hangs(const Code *code, const InstructionList *live, FindingList *findings)
{
    const Record *record = code_record(code);
    bool parks = false;
    array_each (instruction, live) {
        parks |= instruction->mnemonic && form_of(instruction)->flow == FLOW_PARK;
        if (!instruction->mnemonic || !may_hang(form_of(instruction))) continue;
        Reading reading = reading_of(code, instruction);
        check_instruction(&reading, record->context, findings);
    }
    Instruction found;
    if (parks && field_runs_once(code) &&
        find_on_way(code, record->entry, takes_itself, takes_player, record->context, &found))
        report(code, &found, SEVERITY_ERROR, "endless-wait",
               "a cutscene has no body, and waits for ever at a motion of its own; name who moves, as in "
               "`@player`",
               findings);
}
