#include "games/ffl3/run/describe.h"

#include "games/ffl3/isa/listing.h"
#include "games/ffl3/run/native.h"

/* A script can put anything in `sp`. */
enum { BACKTRACE_LIMIT = 256 };

bool acc24_next_site(const Machine *machine, Site *site)
{
    const Acc24Host *host = acc24_host(machine);
    bool in_routine = acc24_phase(machine) == PHASE_NATIVE;
    *site = acc24_site(machine, in_routine ? BY_NATIVE : BY_SCRIPT, host->pc);
    if (in_routine) site->native_address = host->cpu.pc;
    if (in_routine) site->native_at = native_location(machine);
    return acc24_phase(machine) == PHASE_COMMAND;
}

void acc24_contexts(const Machine *machine, ContextList *contexts)
{
    const Acc24Host *host = acc24_host(machine);
    Context context = {SCRIPT_CONTEXT, "script", acc24_locate(machine->program, host->pc), CONTEXT_RUNNING,
                       .held_by = NO_CONTEXT};
    CommandPhase phase = acc24_phase(machine);
    if (phase == PHASE_COMMAND && command_kind(machine->bytes[host->pc]) == CMD_END)
        context.state = CONTEXT_IDLE;
    if (phase == PHASE_TERM) FORMAT(context.doing, "in the expression, at %04x", host->cursor);
    if (phase == PHASE_NATIVE)
        FORMAT(context.doing, "in %s, at %04x", native_name(machine, host->routine), host->cpu.pc);
    if (phase == PHASE_STUB && stub_waits(machine)) {
        context.state = CONTEXT_WAITING;
        FORMAT(context.waits_for, "an answer to the battle menu");
    }
    array_push(contexts, context);
}

static int stack_depth(const Machine *machine)
{
    return (acc24_peek_word(machine, REG_SP) - SCRIPT_STACK) / 2;
}

int acc24_call_depth(const Machine *machine)
{
    return stack_depth(machine) + (acc24_phase(machine) == PHASE_NATIVE);
}

void acc24_backtrace(const Machine *machine, SiteList *frames)
{
    Site innermost;
    acc24_next_site(machine, &innermost);
    array_push(frames, innermost);
    uint16_t slot = acc24_peek_word(machine, REG_SP);
    for (int left = MIN(stack_depth(machine), BACKTRACE_LIMIT); left > 0; left--)
        array_push(frames, acc24_site(machine, BY_SCRIPT, acc24_peek_word(machine, slot -= 2)));
}

static void add_term(DatapathTerms *terms, uint8_t opcode, const char *mnemonic, Text *argument, bool due)
{
    DatapathTerm term = {opcode, mnemonic, .due = due};
    FORMAT(term.argument, "%s", text_string(argument));
    array_push(terms, term);
    text_truncate(argument, 0);
}

static void list_terms(const Machine *machine, DatapathTerms *terms)
{
    const Acc24Host *host = acc24_host(machine);
    const Symbols *symbols = &machine->program->symbols;
    Code code = machine_code(machine, 0, acc24_locate(machine->program, host->pc).record);
    Instruction command = code_decode(&code, host->pc, 0);
    if (!command.mnemonic) return;

    Bytes bytes = code_bytes(&code, host->pc, command.size);
    CommandKind kind = command_kind(bytes.data[0]);
    size_t due = acc24_phase(machine) == PHASE_TERM ? (size_t)(host->cursor - host->pc) : 0;
    SCOPED Text argument = {0};
    if (kind == CMD_LET || kind == CMD_IF)
        acc24_add_subject(symbols, bytes, &argument);
    else
        code_add_row(&code, &command, &argument);
    if (kind != CMD_RESUME) add_term(terms, bytes.data[0], command.mnemonic, &argument, due == 0);

    text_truncate(&argument, 0);
    for (size_t offset = command_head_size(bytes.data[0]);
         command_has_expression(kind) && offset < bytes.size;) {
        Term term = term_at(bytes, offset);
        bool closes = term.size == 1, loads = kind == CMD_LET && operator_compares(term.action);
        if (!closes) acc24_add_operand(symbols, &term, &argument);
        const char *closing = kind == CMD_LET ? "store" : kind == CMD_IF ? "test" : "close";
        add_term(terms, term.opcode,
                 closes ? closing : operator_forms[loads ? TERM_LOAD : term.action].mnemonic, &argument,
                 offset == due);
        offset += term.size;
    }
}

static const char *explain_target(int64_t type)
{
    return width_words[type_width((unsigned)type) - 1];
}

static const char *explain_comparer(int64_t code)
{
    return code < TERM_EQ ? NULL : operator_forms[code <= TERM_GE ? code : TERM_EQ].symbol;
}

bool acc24_holds_results(uint32_t address)
{
    static const Stretch workings[] = {
        {0, ROM_END},
        {RAM_BANK_STACK, RAM_DIVISION_SCRATCH_END},
        {REG_DEST, SCRIPT_STACK_END},
        {RAM_CPU_STACK, RAM_CPU_STACK_TOP},
        {RAM_TIMER, RAM_TIMER + 1},
        {ECHO_RAM, HIGH_RAM},
        {REG_RNG, REG_RNG + 1},
        {REG_FRAME, REG_FRAME + 2},
        {REG_TMP, REG_TMP + 1},
    };
    for (size_t i = 0; i < COUNT(workings); i++)
        if (stretch_holds(workings[i], (int32_t)address)) return false;
    return true;
}

const Datapath acc24_datapath = {
    .accumulator = "acc",
    .registers =
        (const DatapathRegister[]){
            {"arg"}, {"dest"}, {"dtype", explain_target}, {"left"}, {"cmp", explain_comparer}, {"sp"}, {0}},
    .type_bits = 3,
    .page = DIRECT_PAGE,
    .page_size = DIRECT_PAGE_SIZE,
    .terms = list_terms,
};
