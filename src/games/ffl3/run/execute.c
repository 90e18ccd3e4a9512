/* The commands, and the loop that runs them. A unit of work is the start of a command, one operator, the
 * closing byte of an expression, or a unit of a native routine. */

/* The switches are short, and their comparisons are predicted better than a jump through a table. */
#ifndef __clang__
#pragma GCC optimize("no-jump-tables")
#endif

#include "games/ffl3/run/native.h"
#include "games/ffl3/run/operators.h"

/* Zeroed memory is one endless expression. */
enum { EXPRESSION_SIZE_LIMIT = 0x8000 };

/* What the loop keeps in the processor's registers, and stores in the Acc24Host when it returns. */
typedef struct {
    CommandPhase phase;
    uint16_t cursor; /* between commands, the pc */
    Stretch record;  /* the one that the machine's site names */
} Cursor;

static Stretch move_site(Machine *machine, uint16_t pc)
{
    machine->site = acc24_site(machine, BY_SCRIPT, pc);
    const Record *record = program_record(machine->program, machine->site.at);
    return (Stretch){record->origin, record->origin + (int32_t)record->size};
}

/* Between commands, has the machine's site name the one that is due. */
static ALWAYS_INLINE void follow_pc(Machine *machine, Cursor *position)
{
    if (UNLIKELY(!stretch_holds(position->record, position->cursor)))
        position->record = move_site(machine, position->cursor);
    machine->site.at.pc = position->cursor;
}

/* What the game's VBlank handler does that a script can see. */
static void advance_frame(Machine *machine)
{
    Core core = {machine, machine->bytes, true};
    host_of(core)->frame_progress = 0;
    if (machine->bare) return;
    machine->site.agent = BY_HOST;
    machine->clock.frame++;
    put(core, REG_FRAME, 2, acc24_peek_word(machine, REG_FRAME) + 1U);
    if (core.bytes[RAM_TIMER_RUNS]) put(core, RAM_TIMER, 1, (core.bytes[RAM_TIMER] + 1U) & TIMER_MASK);
    machine->site.agent = BY_SCRIPT;
    machine_notify(machine, EVENT_TICK, NO_CONTEXT);
}

static ALWAYS_INLINE void go_to(Core core, Cursor *position, uint16_t pc)
{
    position->phase = PHASE_COMMAND;
    position->cursor = pc;
    put(core, HOST_FIELD(pc), 2, pc);
    if (UNLIKELY(++host_of(core)->frame_progress == COMMANDS_PER_FRAME)) {
        follow_pc(core.machine, position);
        advance_frame(core.machine);
    }
}

static ALWAYS_INLINE void push(Core core, uint16_t address)
{
    uint16_t sp = (uint16_t)get(core, REG_SP, 2);
    write_word(core, sp, address);
    put(core, REG_SP, 2, sp + 2U);
}

static ALWAYS_INLINE uint16_t pop(Core core)
{
    uint16_t sp = (uint16_t)(get(core, REG_SP, 2) - 2), address = read_word(core, sp);
    put(core, REG_SP, 2, sp);
    if (UNLIKELY(sp == REG_SP) && !core.machine->bare)
        machine_stop(core.machine, STOP_FAULT,
                     "a return with no call, which sends the game to %04x; `call` tries a subroutine",
                     address);
    return address;
}

void acc24_enter(Machine *machine, uint16_t address)
{
    Core core = {machine, machine->bytes, true};
    excuse_scratch(machine);
    push(core, host_of(core)->pc);
    put(core, HOST_FIELD(pc), 2, address);
    if (host_of(core)->phase == PHASE_NATIVE) native_abandon(machine);
    host_of(core)->phase = PHASE_COMMAND;
}

static ALWAYS_INLINE void resolve_target(Core core, unsigned type, uint16_t at)
{
    uint32_t address = type >= ARG_ABSOLUTE ? code_at(core, at, 2) : DIRECT_PAGE + code_at(core, at, 1);
    if (type == ARG_BYTE_AT || type == ARG_WORD_AT) address = get(core, address, 2);
    put(core, REG_DEST, 2, address);
    put(core, REG_DTYPE, 1, type);
    put(core, REG_CMP, 1, CMP_ASSIGNS);
}

static ALWAYS_INLINE void store(Core core)
{
    uint16_t dest = (uint16_t)get(core, REG_DEST, 2);
    unsigned width = type_width(get(core, REG_DTYPE, 1));
    if (is_plain(dest))
        put(core, dest, width, get(core, REG_ACC, 3));
    else
        copy_bytewise(core.machine, dest, REG_ACC, width);
}

/* The bytes above the last carry are not touched. Those that are change at once, as a watch expects. */
static ALWAYS_INLINE void count(Core core, uint32_t address, unsigned width, bool down)
{
    for (bool carries = true; carries && width;) {
        unsigned size = 0;
        while (carries && size < MIN(width, 3))
            carries = core.bytes[address + size++] == (down ? 0 : UINT8_MAX);
        put(core, address, size, get(core, address, size) + (down ? UINT32_MAX : 1));
        address += size;
        width -= size;
    }
}

static ALWAYS_INLINE uint16_t call(Core core, uint16_t target, uint16_t next)
{
    push(core, next);
    return target;
}

static ALWAYS_INLINE uint16_t word_in_variable(Core core, uint16_t at)
{
    return (uint16_t)get(core, DIRECT_PAGE + code_at(core, at, 1), 2);
}

static ALWAYS_INLINE void begin_expression(Cursor *position, uint16_t cursor)
{
    position->phase = PHASE_TERM;
    position->cursor = cursor;
}

static ALWAYS_INLINE void begin_command(Core core, Cursor *position)
{
    uint16_t pc = position->cursor, at = pc + 1, next = 0;
    uint8_t opcode = core.bytes[pc];
    unsigned type = opcode_type(opcode);
    host_of(core)->begun = pc;
    put(core, REG_TMP, 1, opcode_code(opcode));
    switch (opcode_code(opcode)) {
    case CMD_LET:
        resolve_target(core, type, at);
        begin_expression(position, at + 1 + (type >= ARG_ABSOLUTE));
        return;
    case CMD_IF:
        put(core, REG_CMP, 1, CMP_PENDING);
        put(core, REG_ACC, 3, fetch_operand(core, type, at));
        begin_expression(position, at + 1 + (type == ARG_LARGE));
        return;
    case CMD_SET:
        resolve_target(core, type, at);
        next = at + 2 + (type >= ARG_ABSOLUTE);
        put(core, REG_ACC, 3, code_at(core, next - 1, 1));
        store(core);
        break;
    case CMD_NATIVE:
        position->cursor = next = at + 2;
        position->phase = native_begin(core.machine, (uint16_t)code_at(core, at, 2), next);
        if (position->phase != PHASE_COMMAND) return;
        break;
    case CMD_INC:
    case CMD_DEC:
        count(core, DIRECT_PAGE + code_at(core, at, 1), type + 1, opcode_code(opcode) == CMD_DEC);
        next = at + 1;
        break;
    case CMD_NOP: next = at + 1; break;
    case CMD_GOTO: next = (uint16_t)code_at(core, at, 2); break;
    case CMD_GOTOI: next = word_in_variable(core, at); break;
    case CMD_GOTOT: next = (uint16_t)get(core, ROM_GOTO_TABLE + 2 * type, 2); break;
    case CMD_CALL: next = call(core, (uint16_t)code_at(core, at, 2), at + 2); break;
    case CMD_CALLI: next = call(core, word_in_variable(core, at), at + 1); break;
    case CMD_CALLT: next = call(core, (uint16_t)get(core, ROM_CALL_TABLE + 2 * type, 2), at); break;
    case CMD_RETURN: next = pop(core); break;
    default: begin_expression(position, run_operator(core, opcode, term_operator(opcode, true), pc)); return;
    }
    go_to(core, position, next);
}

static void refuse_skip(Machine *machine, uint16_t address)
{
    machine_stop(machine, STOP_FAULT, "the condition is false, and skipping the command at %04x %s", address,
                 command_kind(machine->bytes[address]) == CMD_RESUME ? "crashes the game, as it is a `resume`"
                                                                     : "never ends");
}

/* This and the next are false if the machine cannot go on, and so has done nothing. */
static ALWAYS_INLINE bool close_expression(Core core, Cursor *position)
{
    uint16_t next = position->cursor + 1;
    uint32_t comparer = get(core, REG_CMP, 1);
    if (comparer == CMP_ASSIGNS) {
        store(core);
    } else {
        if (!comparison_holds(comparer, get(core, REG_LEFT, 3), get(core, REG_ACC, 3))) {
            unsigned distance = skip_distance(core.bytes, next);
            if (UNLIKELY(!distance)) {
                refuse_skip(core.machine, next);
                return false;
            }
            next += distance;
        }
        put(core, REG_TMP, 1, comparer);
    }
    go_to(core, position, next);
    return true;
}

/* Only a watch can stop the run at an operator, so with none it does all the units that the deadline allows.
 */
static ALWAYS_INLINE bool run_terms(Core core, Cursor *position)
{
    Machine *machine = core.machine;
    uint64_t moment = machine->clock.moment, last = core.watched ? moment : machine->deadline - 1;
    for (uint16_t begun = host_of(core)->begun;; machine->clock.moment = ++moment) {
        uint8_t opcode = core.bytes[position->cursor];
        if (opcode_code(opcode) == CODE_END) return close_expression(core, position);
        if (UNLIKELY((uint16_t)(position->cursor - begun) >= EXPRESSION_SIZE_LIMIT)) {
            machine_stop(machine, STOP_FAULT, "a runaway: this expression has no closing byte");
            return false;
        }
        position->cursor = run_operator(core, opcode, term_operator(opcode, false), position->cursor);
        if (UNLIKELY(moment == last)) return true;
    }
}

/* Code that replaces some of the game's runs on into the rest. Padding is not that, nor a state's RAM. */
static bool is_blank(const Machine *machine, uint16_t address)
{
    bool zeros = !acc24_peek_word(machine, address) && !acc24_peek_word(machine, address + 2);
    return zeros || (address >= ROM_END && machine->from_state);
}

/* Stops the machine if there is nothing to run at `pc`. */
static bool runs_out(Machine *machine, uint16_t pc)
{
    const Acc24Program *program = acc24_program(machine->program);
    bool is_past_own_code =
        pc && pc == program->own_code.end && !acc24_is_placed(program, pc) && is_blank(machine, pc);
    if (opcode_code(machine->bytes[pc]) == CODE_END)
        machine_stop(machine, STOP_END, "the script has ended");
    else if (!machine->bare && is_past_own_code)
        machine_stop(machine, STOP_END, "the end of the code");
    else if (!machine->bare && acc24_lacks_code(machine, pc))
        machine_stop(machine, STOP_FAULT, "%04x is in the ROM, and none is open", pc);
    return machine->stop.reason != STOP_NONE;
}

/* Everything that can come before a command, other than in the plain case. False if the run is over. */
static bool clear_to_begin(Machine *machine, RecordMarks marks, uint16_t pc, uint64_t began)
{
    bool announced = marks.flags[pc] & MARK_BREAK || machine->clock.step >= machine->step_alarm;
    if (announced && machine->clock.moment != began) machine_notify(machine, EVENT_ARRIVE, NO_CONTEXT);
    if (machine->clock.moment >= machine->deadline || runs_out(machine, pc)) return false;
    if (acc24_host(machine)->phase == PHASE_NATIVE && machine->clock.moment == began) native_abandon(machine);
    machine->clock.step++;
    machine_mark_run(machine, marks, pc);
    machine_notify(machine, EVENT_EXECUTE, NO_CONTEXT);
    return true;
}

static ALWAYS_INLINE bool run_native(Core core, Cursor *position, uint64_t began)
{
    Machine *machine = core.machine;
    if (position->phase == PHASE_NATIVE && native_is_followed(machine) && machine->clock.moment != began)
        native_announce(machine);
    if (machine->clock.moment >= machine->deadline) return false;
    NativeProgress progress = native_work(core.machine, position->phase, &position->cursor);
    position->record = (Stretch){0};
    if (progress == NATIVE_RETURNED) go_to(core, position, position->cursor);
    return progress != NATIVE_HELD;
}

static ALWAYS_INLINE void run_units(Core core)
{
    Machine *machine = core.machine;
    Acc24Host *host = host_of(core);
    Cursor position = {acc24_phase(machine), host->cursor, move_site(machine, host->pc)};
    if (position.phase == PHASE_COMMAND) position.cursor = host->pc;
    const RecordMarks marks = machine_marks(machine, machine->site.at); /* those of every record coincide */
    const uint64_t began = machine->clock.moment;
    const uint8_t careful = machine_wants(machine, EVENT_EXECUTE) || position.phase != host->phase;

    for (;; machine->clock.moment++) {
        if (position.phase == PHASE_COMMAND) {
            uint16_t pc = position.cursor;
            follow_pc(machine, &position);
            if (!UNLIKELY((marks.flags[pc] | careful) || machine->clock.step >= machine->step_alarm ||
                          machine->clock.moment >= machine->deadline ||
                          opcode_code(core.bytes[pc]) == CODE_END))
                machine->clock.step++;
            else if (!clear_to_begin(machine, marks, pc, began))
                break;
            begin_command(core, &position);
        } else if (position.phase == PHASE_TERM
                       ? machine->clock.moment >= machine->deadline || !run_terms(core, &position)
                       : !run_native(core, &position, began)) {
            break;
        }
    }
    if (machine->clock.moment == began) return;
    host->phase = (uint8_t)position.phase;
    host->cursor = position.cursor;
}

void acc24_run(Machine *machine)
{
    excuse_scratch(machine);
    if (machine_wants(machine, EVENT_READ) || machine_wants(machine, EVENT_WRITE))
        run_units((Core){machine, machine->bytes, true});
    else
        run_units((Core){machine, machine->bytes, false});
}
