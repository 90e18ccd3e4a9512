/* The mistakes that acc24 makes easy: skips that go astray, expressions that do not end where they were meant
 * to, and flow that leaves the code. */
#include "games/ffl3/analysis/analysis.h"

enum { RUN_NATIVELY = ROW_SPARE_MARK };

/* Flow passes from record to record, so what is known of an address comes from all of them. */
typedef struct {
    const Program *program;
    const uint8_t *space;
    InstructionList commands;
    uint8_t *marks; /* for each address */
    FindingList *findings;
} Audit;

static Audit audit_new(const Program *program, FindingList *findings)
{
    const uint8_t *space = acc24_space(program);
    InstructionList commands = acc24_walk(space, &acc24_program(program)->entries, true);
    array_keep(command, &commands, acc24_is_loaded(program, command->pc));
    uint8_t *marks = acc24_mark(space, &commands);
    array_each (command, &commands)
        if (instruction_kind(command) == CMD_NATIVE)
            marks[load_le(space + command->pc + 1, 2)] |= RUN_NATIVELY;
    return (Audit){program, space, commands, marks, findings};
}

static void audit_free(Audit *audit)
{
    array_free(&audit->commands);
    free(audit->marks);
}

static void report(const Audit *audit, Severity severity, const char *rule, int32_t pc, const char *message)
{
    findings_add(audit->findings, severity, rule, acc24_locate(audit->program, (uint16_t)pc), "%s", message);
}

static void check_skip(const Audit *audit, const Instruction *test)
{
    int32_t next = instruction_end(test);
    if (!acc24_is_loaded(audit->program, next)) return;
    Instruction guarded = acc24_decode_in(audit->space, next, SPACE_SIZE);
    if (!guarded.mnemonic || skip_distance(audit->space, (uint16_t)next) == guarded.size) return;
    CommandKind kind = instruction_kind(&guarded);
    report(audit, SEVERITY_ERROR, "bad-skip", test->pc,
           kind == CMD_SET ? "when false, it skips only the first byte of the `set` after it, and the rest "
                             "runs as commands; write = for :="
           : kind == CMD_RESUME ? "when false, it crashes the game, which cannot skip the `resume` after it"
                                : "when false, it loses step in the command after it, whose operator f2 has "
                                  "two bytes and is skipped as three");
}

static bool compares_with_itself(Bytes bytes)
{
    Term left = first_operand(bytes), right = term_at(bytes, left.size);
    return (right.action == TERM_LT || right.action == TERM_GT) && left.size + right.size + 1 == bytes.size &&
           opcode_type(left.opcode) == opcode_type(right.opcode) && left.operand == right.operand &&
           term_access(&left).width;
}

static void check_comparer(const Audit *audit, const Instruction *test, Bytes bytes)
{
    if (compares_with_itself(bytes))
        report(audit, SEVERITY_WARNING, "never-true", test->pc,
               "it compares a variable with itself, so the command after it is always skipped");
    terms_each (term, bytes)
        if (operator_compares(term.action)) return;
    report(audit, SEVERITY_WARNING, "never-true", test->pc,
           "it compares nothing, so the command after it is always skipped");
}

/* Swallowed commands. Their bytes make a valid expression, so only its oddness gives them away. */

/* Whether a term throws away what came before it. An `if` has to, but only to get at some operands, and to
 * compare again after operator 13, which is also its only way to load from an address. */
static bool discards(const Term *term, CommandKind kind, bool has_compared)
{
    bool compares = operator_compares(term->action);
    if (kind == CMD_LET && (compares || term->action == TERM_NOT || term->action == TERM_RAND)) return true;
    return term->action == TERM_LOAD || (compares && has_compared && term->action != TERM_ABS);
}

static bool is_odd_from(const Audit *audit, const Instruction *command, Bytes bytes, size_t cut)
{
    bool has_compared = false;
    terms_each (term, bytes) {
        if (term.offset >= cut && discards(&term, instruction_kind(command), has_compared)) return true;
        if (operator_compares(term.action)) has_compared = term.action != TERM_ABS;
    }
    for (size_t offset = cut; offset < bytes.size; offset++)
        if (audit->marks[command->pc + (int32_t)offset] & (ROW_JUMPED_TO | ROW_CALLED)) return true;
    return bytes.data[bytes.size - 1] != CODE_END;
}

/* How many commands the bytes are, if they are whole ones and the last has an expression to close; else 0. */
static int count_commands(Bytes bytes)
{
    int count = 1;
    for (size_t size; (size = command_size(bytes)); bytes = bytes_from(bytes, size), count++)
        if (size == bytes.size) return command_has_expression(command_kind(bytes.data[0])) ? count : 0;
    return 0;
}

static void report_swallowed(const Audit *audit, const Instruction *command, const char *cause, int count)
{
    char commands[32] = "the commands";
    if (count == 1) FORMAT(commands, "the command");
    if (count > 1) FORMAT(commands, "the %d commands", count);
    findings_add(audit->findings, SEVERITY_ERROR, "swallowed",
                 acc24_locate(audit->program, (uint16_t)command->pc),
                 "%s, so the expression swallows %s after it", cause, commands);
}

static bool check_swallowing(const Audit *audit, const Instruction *command, Bytes bytes)
{
    terms_each (term, bytes) {
        size_t cut = term.offset + term.size;
        if (!term_is_literal(&term) || term.operand >> 8 != CODE_END ||
            !is_odd_from(audit, command, bytes, cut))
            continue;
        char cause[96];
        FORMAT(cause, "operator %02x takes two bytes, and the second is the closing 1f", term.opcode);
        report_swallowed(audit, command, cause, count_commands(bytes_from(bytes, cut)));
        return true;
    }
    terms_each (term, bytes) {
        size_t cut = term.offset + term.size;
        if (!is_odd_from(audit, command, bytes, cut) || !count_commands(bytes_from(bytes, cut))) continue;
        report_swallowed(audit, command, "a closing 1f seems to be missing", 0);
        return true;
    }
    return false;
}

/* Flow. */

static bool is_in_absent_rom(const Audit *audit, int32_t pc)
{
    return pc < ROM_END && !acc24_is_loaded(audit->program, pc);
}

static void check_destinations(const Audit *audit, const Instruction *command)
{
    enum { GOTO_TABLE_SIZE = 6 };
    if (instruction_kind(command) == CMD_GOTOT && opcode_type(audit->space[command->pc]) >= GOTO_TABLE_SIZE) {
        report(audit, SEVERITY_ERROR, "bad-jump", command->pc,
               "it jumps by an entry that is past the end of the table");
        return;
    }
    SCOPED IntList destinations = acc24_destinations(audit->program, command);
    array_each (pc, &destinations) {
        if (audit->marks[*pc] & ROW_INSIDE)
            report(audit, SEVERITY_ERROR, "bad-jump", command->pc, "it jumps into the middle of a command");
        else if (!acc24_is_loaded(audit->program, *pc) && !is_in_absent_rom(audit, *pc))
            report(audit, SEVERITY_ERROR, "bad-jump", command->pc,
                   "it jumps to RAM in which no code has been put");
    }
}

/* Without the ROM, code that lies in it may be meant to run on into the game's. */
static void check_end(const Audit *audit, const Instruction *command)
{
    int32_t furthest =
        command->may_skip && command->target_count ? command->targets[0] : instruction_end(command);
    if (command->falls_through && !acc24_is_loaded(audit->program, furthest) &&
        !is_in_absent_rom(audit, furthest))
        report(audit, SEVERITY_ERROR, "runs-off", command->pc, "the script runs on past the end of its code");
}

static void check_command(const Audit *audit, const Instruction *command)
{
    if (!command->mnemonic) {
        report(audit, SEVERITY_ERROR, "undecodable", command->pc,
               "this command is cut off, or its expression is never closed");
        return;
    }
    Bytes bytes = {audit->space + command->pc, command->size};
    bool swallows =
        command_has_expression(instruction_kind(command)) && check_swallowing(audit, command, bytes);
    if (command->may_skip && !swallows) check_comparer(audit, command, bytes);
    if (command->may_skip) check_skip(audit, command);
    check_destinations(audit, command);
    check_end(audit, command);
}

void acc24_check_record(const Code *code, const InstructionList *reached, FindingList *findings)
{
    SCOPED_BY(audit_free) Audit audit = audit_new(code->program, findings);
    array_each (command, reached)
        if (acc24_is_loaded(code->program, command->pc)) check_command(&audit, command);
}

/* Figures. */

static size_t count_marked(const Audit *audit, unsigned mark)
{
    size_t count = 0;
    for (size_t address = 0; address < SPACE_SIZE; address++)
        count += (audit->marks[address] & mark) != 0;
    return count;
}

static void note_unfollowed(FindingList *findings, size_t count, const char *where)
{
    if (count)
        findings_add(findings, SEVERITY_NOTE, "not-examined", NO_LOCATION,
                     "Not followed: %zu call%s or jump%s %s.", count, plural((int64_t)count),
                     plural((int64_t)count), where);
}

void acc24_check_program(Program *program, FindingList *findings)
{
    SCOPED_BY(audit_free) Audit audit = audit_new(program, findings);
    size_t commands = audit.commands.count, through_variables = 0, into_rom = 0;
    array_each (command, &audit.commands) {
        CommandKind kind = instruction_kind(command);
        SCOPED IntList destinations = acc24_destinations(program, command);
        if (destinations.count)
            into_rom += is_in_absent_rom(&audit, destinations.items[0]);
        else if (kind == CMD_CALLT || kind == CMD_GOTOT)
            into_rom += !acc24_program(program)->rom.count;
        else
            through_variables += kind == CMD_CALLI || kind == CMD_GOTOI;
    }
    size_t subroutines = count_marked(&audit, ROW_CALLED), natives = count_marked(&audit, RUN_NATIVELY);
    findings_add(findings, SEVERITY_NOTE, "figures", NO_LOCATION,
                 "Flow reaches %zu command%s, which call %zu subroutine%s and %zu native routine%s.",
                 commands, plural((int64_t)commands), subroutines, plural((int64_t)subroutines), natives,
                 plural((int64_t)natives));
    note_unfollowed(findings, through_variables, "through a variable");
    note_unfollowed(findings, into_rom, "into the ROM, which is not open");
}
