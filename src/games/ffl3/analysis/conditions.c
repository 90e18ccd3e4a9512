/* What decides which way a command goes, and what would make it go the other way.
 *
 * An `if` may hold any arithmetic, and a pointer or a native routine may change any variable. So nothing is
 * reasoned out: the expression is tried, with the interpreter's own operators, on a copy of the machine. */
#include "games/ffl3/analysis/analysis.h"
#include "games/ffl3/isa/listing.h"
#include "games/ffl3/run/operators.h"

static void describe_test(const Code *code, const Instruction *command, bool outcome, Condition *condition)
{
    *condition = (Condition){CONDITION_WORLD, .subject = reference_to(KIND_VARIABLE, REG_ACC, USE_TEST),
                             .args = {command->pc, (int32_t)command->size, outcome}};
    SCOPED Text text = {0};
    acc24_format(code, command, NULL, &text);
    const char *bracketed = strchr(text_string(&text), '(');
    if (outcome)
        FORMAT(condition->words, "%.*s", (int)strlen(bracketed) - 2, bracketed + 1);
    else
        FORMAT(condition->words, "not %s", bracketed);
}

/* It is no range of a place that a route could remember, as each call may change the variable. */
static void describe_vector(const Code *code, const Instruction *command, int32_t target,
                            Condition *condition)
{
    uint16_t vector = DIRECT_PAGE + code_bytes(code, command->pc + 1, 1).data[0];
    *condition = (Condition){CONDITION_WORLD, .low = target, .high = target,
                             .subject = reference_to(KIND_VARIABLE, vector, USE_TEST),
                             .args = {command->pc, (int32_t)command->size}};
    SCOPED Text name = {0};
    symbols_add_name(&code->program->symbols, &name, KIND_VARIABLE, vector, code->scene);
    condition->place =
        (Span){variable_named(acc24_machines.memory_words, "word"), .first = vector, .count = 1};
    FORMAT(condition->words, "word[%s] == 0x%04x", text_string(&name), target);
}

bool acc24_condition(const Code *code, const Instruction *command, int edge, Condition *condition)
{
    CommandKind kind = instruction_kind(command);
    if (kind == CMD_IF) {
        describe_test(code, command, edge == NOWHERE, condition);
        return true;
    }
    if ((kind != CMD_CALLI && kind != CMD_GOTOI) || edge == NOWHERE) return false;
    SCOPED IntList destinations = acc24_destinations(code->program, command);
    describe_vector(code, command, destinations.items[edge], condition);
    return true;
}

/* Trying. */

static Bytes command_of(const Machine *machine, const Condition *condition)
{
    return (Bytes){acc24_space(machine->program) + condition->args[IF_PC], (size_t)condition->args[IF_SIZE]};
}

/* Leaves the copy as it was, but for the registers that every `if` sets. */
static bool comes_out_right(Machine *copy, const Condition *condition)
{
    if (condition->place.variable)
        return acc24_peek_word(copy, (uint16_t)condition->subject.id) == condition->low;
    Core core = {copy, copy->bytes, false};
    Bytes command = command_of(copy, condition);
    uint16_t pc = (uint16_t)condition->args[IF_PC];
    uint32_t seed = get(core, REG_RNG, 1);
    put(core, REG_CMP, 1, CMP_PENDING);
    run_operator(core, command.data[0], TERM_LOAD, pc);
    terms_each (term, command)
        run_operator(core, term.opcode, term.action, (uint16_t)(pc + term.offset));
    put(core, REG_RNG, 1, seed);
    return comparison_holds(get(core, REG_CMP, 1), get(core, REG_LEFT, 3), get(core, REG_ACC, 3)) ==
           condition->args[IF_OUTCOME];
}

bool acc24_holds(const Machine *machine, const Condition *condition)
{
    Machine *copy = machine_clone(machine);
    bool holds = comes_out_right(copy, condition);
    machine_free(copy);
    return holds;
}

/* Forcing. */

typedef struct {
    Machine *copy;
    const Condition *condition;
    ARRAY(MemoryAccess) inputs; /* in RAM, and with their pointers followed */
    IntList guesses;
    ActList *acts;
} Trial;

static void add_guesses_near(Trial *trial, uint32_t value)
{
    for (int offset = -1; offset <= 1; offset++)
        array_push(&trial->guesses, (int)value + offset);
}

static void add_input(Trial *trial, MemoryAccess access)
{
    if (access.indirect) access.address = acc24_peek_word(trial->copy, access.address);
    uint16_t address = bus_unmirrored(access.address);
    if (!access.width || address + access.width > SPACE_SIZE) return;
    add_guesses_near(trial, load_le(trial->copy->bytes + address, access.width));
    if (address >= ROM_END) array_push(&trial->inputs, (MemoryAccess){address, access.width});
}

static void study_term(Trial *trial, const Term *term)
{
    if (term_is_random(term)) add_input(trial, (MemoryAccess){REG_RNG, 1});
    if (term_is_literal(term)) add_guesses_near(trial, term->operand);
    add_input(trial, term_access(term));
}

/* A pointer may itself be what has to change, as when it still points into the ROM. */
static void study_pointer(Trial *trial, const Term *term)
{
    MemoryAccess access = term_access(term);
    if (access.indirect) add_input(trial, (MemoryAccess){access.address, sizeof(uint16_t)});
}

/* Tries values for `count` inputs at once, from the `first` on, and notes those that work. */
static bool try_inputs(const Trial *trial, size_t first, int count)
{
    if (count == 0) return comes_out_right(trial->copy, trial->condition);
    for (const MemoryAccess *input = trial->inputs.items + first;
         input < trial->inputs.items + trial->inputs.count; input++) {
        uint8_t *at = trial->copy->bytes + input->address;
        uint32_t old = load_le(at, input->width);
        array_each (guess, &trial->guesses) {
            if ((uint32_t)*guess > mask_of_size(input->width)) continue;
            store_le(at, input->width, (uint32_t)*guess);
            if (!try_inputs(trial, (size_t)(input - trial->inputs.items) + 1, count - 1)) continue;
            array_push(
                trial->acts,
                act_set(trial->copy, span_of_memory(trial->copy, input->address, input->width), *guess));
            return true;
        }
        store_le(at, input->width, old);
    }
    return false;
}

/* Values near those of the expression come first, then every byte, then each higher bit and all of them. */
static void force_test(Trial *trial)
{
    enum { PAIRED_INPUTS_LIMIT = 6 };
    Bytes command = command_of(trial->copy, trial->condition);
    Term first = first_operand(command);
    study_term(trial, &first);
    terms_each (term, command)
        study_term(trial, &term);
    study_pointer(trial, &first);
    terms_each (term, command)
        study_pointer(trial, &term);
    for (int value = 0; value <= UINT8_MAX; value++)
        array_push(&trial->guesses, value);
    for (uint32_t bit = UINT8_MAX + 1; bit <= WORD_24 + 1; bit <<= 1)
        add_guesses_near(trial, bit);
    if (!try_inputs(trial, 0, 1) && trial->inputs.count <= PAIRED_INPUTS_LIMIT) try_inputs(trial, 0, 2);
}

void acc24_remedy(const Machine *machine, const Condition *condition, ActList *acts)
{
    Trial trial = {machine_clone(machine), condition, .acts = acts};
    if (condition->place.variable) {
        add_input(&trial, (MemoryAccess){(uint16_t)condition->subject.id, sizeof(uint16_t)});
        array_push(&trial.guesses, (int)condition->low);
        try_inputs(&trial, 0, 1);
    } else {
        force_test(&trial);
    }
    machine_free(trial.copy);
    array_free(&trial.inputs);
    array_free(&trial.guesses);
}
