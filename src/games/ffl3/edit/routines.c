/* Each subroutine with the part of it that an edit has moved to free space. A patched ROM has no record of
 * its edits, so that part is known by its look: a subroutine's last command is a `goto` to commands that lie
 * apart, after no fixed address. */
#include "games/ffl3/edit/editing.h"

enum { MARK_APART = MARK_REDIRECTED << 1, MARK_BRIDGED = MARK_APART << 1 };
enum { LONGEST_SKIP = 256 };

static bool is_fixed(const Survey *survey, int32_t pc)
{
    return survey->marks[pc] & MARK_FIXED && !stretch_holds(survey->program->own_code, pc);
}

/* Appends the commands that fill a gap, if they do so exactly. */
static void fill_gap(const uint8_t *space, Stretch gap, InstructionList *commands)
{
    size_t before = commands->count;
    if (!acc24_decode_all(space, gap, commands)) commands->count = before;
}

/* Commands that an edit has cut off, and that a subroutine jumps over, are still part of it. */
static void add_skipped_commands(Survey *survey)
{
    InstructionList commands = {0};
    int32_t end = 0, furthest = 0;
    array_each (command, &survey->commands) {
        if (is_fixed(survey, command->pc)) furthest = 0;
        if (command->pc <= furthest && command->pc - end <= LONGEST_SKIP)
            fill_gap(acc24_space(&survey->program->base), (Stretch){end, command->pc}, &commands);
        array_push(&commands, *command);
        end = instruction_end(command);
        if (command->target_count && !command->calls) furthest = MAX(furthest, command->targets[0]);
    }
    array_free(&survey->commands);
    survey->commands = commands;
}

static bool starts_run(const Survey *survey, const Instruction *command)
{
    return command == survey->commands.items || command[-1].pc + (int32_t)command[-1].size != command->pc ||
           is_fixed(survey, command->pc) || survey->marks[command->pc] & MARK_BRIDGED;
}

static bool ends_run(const Survey *survey, const Instruction *command)
{
    return command == array_last(&survey->commands) || starts_run(survey, command + 1);
}

/* The command that lies apart, if what is at `pc` is a `goto` to one; otherwise NULL. */
static const Instruction *far_end(const Survey *survey, int32_t pc)
{
    if (pc >= SPACE_SIZE) return NULL;
    Instruction command = acc24_decode_in(acc24_space(&survey->program->base), pc, SPACE_SIZE);
    bool bridges = command.mnemonic && instruction_kind(&command) == CMD_GOTO &&
                   survey->marks[command.targets[0]] & MARK_APART;
    return bridges ? flow_find(&survey->commands, command.targets[0]) : NULL;
}

/* Where a subroutine goes on after its last command, or NULL. Nothing leads to a `goto` after a `return`. */
static const Instruction *bridge_from(const Survey *survey, const Instruction *last)
{
    if (survey->marks[last->pc] & MARK_APART) return NULL;
    int32_t next = instruction_end(last);
    const Instruction *rest = flow_find(&survey->commands, next) ? NULL : far_end(survey, next);
    return rest ? rest : far_end(survey, last->pc);
}

static void mark_bridges(const Survey *survey)
{
    bool apart = false;
    array_each (command, &survey->commands) {
        if (starts_run(survey, command)) apart = !is_fixed(survey, command->pc);
        if (apart && !stretch_holds(survey->program->own_code, command->pc))
            survey->marks[command->pc] |= MARK_APART;
    }
    array_each (command, &survey->commands) {
        const Instruction *rest = ends_run(survey, command) ? bridge_from(survey, command) : NULL;
        if (rest) survey->marks[rest->pc] |= MARK_BRIDGED;
    }
}

/* Returns the last. */
static const Instruction *add_run(const Survey *survey, const Instruction *command, InstructionList *rows)
{
    for (;; command++) {
        array_push(rows, *command);
        if (ends_run(survey, command)) return command;
    }
}

void acc24_routines(const Program *program, RoutineList *routines)
{
    SCOPED_BY(survey_free) Survey survey = survey_new(acc24_program(program), NOWHERE);
    add_skipped_commands(&survey);
    mark_bridges(&survey);
    array_each (command, &survey.commands) {
        if (!starts_run(&survey, command) || survey.marks[command->pc] & MARK_BRIDGED) continue;
        Routine routine = {command->pc, is_fixed(&survey, command->pc)};
        const Instruction *rest = bridge_from(&survey, add_run(&survey, command, &routine.rows));
        if (rest && rest == far_end(&survey, array_last(&routine.rows)->pc)) routine.rows.count--;
        if (rest) add_run(&survey, rest, &routine.rows);
        array_push(routines, routine);
    }
}
