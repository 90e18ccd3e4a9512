/* What scripts read and write through pointers. Each address that is put in a variable is followed along the
 * flow, into calls too, until the variable gets another value. */
#include "games/ffl3/analysis/analysis.h"

/* The game's way to a field: `field_offset := N`, and a call that leaves the address in `field_address`. */
enum { FIELD_PTR = 0x47BB, RECORD_PTR = 0x47C6, FIELD_OFFSET = 0xC9E7, FIELD_ADDRESS = 0xC9C2 };

/* The last two bound the work on code that is not the game's. */
enum { LONGEST_ARRAY = 32, NESTING_LIMIT = 12, VISITS_LIMIT = 2000000 };

typedef struct {
    uint16_t variable, target;
    bool is_exact; /* otherwise it points somewhere into the array at `target` */
    bool is_field; /* `target` is in the first combatant's record, and stands for the same place in all */
} Pointer;

typedef struct {
    const Code *code;
    const InstructionList *reached;
    FlowReferenceList *found;
    long visits;
} PointerSearch;

/* An array ends where the next name starts. */
static int32_t array_size(const Symbols *symbols, uint16_t start)
{
    const Symbol *array = symbols_find(symbols, KIND_VARIABLE, start, EVERY_SCENE);
    if (array && array->size > 1) return array->size;
    int32_t size = 1;
    while (size < LONGEST_ARRAY && !symbols_find(symbols, KIND_VARIABLE, start + size, EVERY_SCENE))
        size++;
    return size;
}

static void note(const PointerSearch *search, const Instruction *command, Pointer pointer,
                 MemoryAccess access, Use use)
{
    if (!access.indirect || access.address != pointer.variable) return;
    int32_t size = pointer.is_exact ? (int32_t)access.width
                                    : array_size(&search->code->program->symbols, pointer.target);
    for (int32_t record = 0; record < (pointer.is_field ? COMBATANT_COUNT : 1); record++) {
        Reference reference = reference_to(KIND_VARIABLE, pointer.target + record * COMBATANT_SIZE, use);
        reference.more = size - 1;
        reference.maybe = !pointer.is_exact || pointer.is_field;
        array_push(search->found, (FlowReference){command->pc, reference});
    }
}

static void note_accesses(const PointerSearch *search, const Instruction *command, Bytes bytes,
                          Pointer pointer)
{
    CommandKind kind = instruction_kind(command);
    if (kind == CMD_LET || kind == CMD_SET) note(search, command, pointer, target_access(bytes), USE_WRITE);
    if (kind == CMD_IF) {
        Term first = first_operand(bytes);
        note(search, command, pointer, term_access(&first), USE_TEST);
    }
    if (!command_has_expression(kind)) return;
    terms_each (term, bytes)
        note(search, command, pointer, term_access(&term), kind == CMD_IF ? USE_TEST : USE_READ);
}

/* The pointer that an assignment makes, from a constant or else from `known`; its variable is 0 if none. */
static Pointer pointer_made(Bytes bytes, Pointer known)
{
    MemoryAccess target = target_access(bytes);
    Pointer made = {0};
    size_t terms = 0;
    if (command_kind(bytes.data[0]) != CMD_LET || target.indirect || target.width != sizeof(uint16_t))
        return made;
    terms_each (term, bytes) {
        MemoryAccess source = term_access(&term);
        bool is_base = term.action == TERM_ADD || term.action == TERM_LOAD || operator_compares(term.action);
        bool is_address = !known.variable && term_is_literal(&term) && term.operand >= BANKED_ROM;
        bool is_copy =
            known.variable && !source.indirect && source.width >= 2 && source.address == known.variable;
        if (is_base && (is_address || is_copy))
            made = (Pointer){target.address, is_copy ? known.target : term.operand,
                             !is_copy || known.is_exact, known.is_field};
        terms++;
    }
    made.is_exact &= terms == 1;
    return made;
}

static bool is_overwritten(const Instruction *command, Bytes bytes, Pointer pointer)
{
    CommandKind kind = instruction_kind(command);
    if (kind != CMD_LET && kind != CMD_SET) return false;
    MemoryAccess target = target_access(bytes);
    return !target.indirect && target.address <= pointer.variable &&
           pointer.variable < target.address + target.width;
}

/* A field's accessor steps along it, but any other count is taken for a loop's. */
static Pointer after_counting(const Instruction *command, Bytes bytes, Pointer pointer)
{
    CommandKind kind = instruction_kind(command);
    if ((kind != CMD_INC && kind != CMD_DEC) || DIRECT_PAGE + bytes.data[1] != pointer.variable)
        return pointer;
    if (pointer.is_field && kind == CMD_INC && pointer.target < combatant_address(1) - 1)
        pointer.target++;
    else
        pointer.is_exact = false;
    return pointer;
}

typedef struct {
    int32_t pc;
    Pointer pointer;
} PointerStep;

/* Returns whether the pointer can still be in its variable at a `return`. */
static bool follow(PointerSearch *search, PointerStep start, int nesting)
{
    SCOPED ARRAY(PointerStep) steps = {0};
    SCOPED_BY(map_free) Map seen = {0};
    bool returns = false;
    for (array_push(&steps, start);
         steps.count && nesting < NESTING_LIMIT && search->visits++ < VISITS_LIMIT;) {
        PointerStep step = steps.items[--steps.count];
        const Instruction *command = flow_find(search->reached, step.pc);
        uint64_t key = (uint64_t)step.pc << 17 | (uint64_t)step.pointer.target << 1 | step.pointer.is_exact;
        if (!command || !command->mnemonic || map_find(&seen, key)) continue;
        map_put(&seen, key, true);

        Bytes bytes = code_bytes(search->code, command->pc, command->size);
        note_accesses(search, command, bytes, step.pointer);
        Pointer copy = pointer_made(bytes, step.pointer),
                pointer = after_counting(command, bytes, step.pointer);
        if (copy.variable == pointer.variable)
            pointer = copy;
        else if (copy.variable)
            follow(search, (PointerStep){instruction_end(command), copy}, nesting + 1);
        if (copy.variable != pointer.variable && is_overwritten(command, bytes, pointer)) continue;

        PointerStep branch = {command->targets[0], pointer};
        returns |= instruction_kind(command) == CMD_RETURN;
        if (command->target_count && command->calls && !follow(search, branch, nesting + 1)) continue;
        if (command->target_count && !command->calls) array_push(&steps, branch);
        if (command->falls_through) array_push(&steps, (PointerStep){instruction_end(command), pointer});
    }
    return returns;
}

static Pointer field_pointer(const Code *code, const Instruction *command, const Instruction *before)
{
    if (!acc24_program(code->program)->rom.count || !before || !before->mnemonic ||
        instruction_kind(before) != CMD_SET || !command->calls || !command->target_count ||
        command->targets[0] != FIELD_PTR)
        return (Pointer){0};
    Bytes offset = code_bytes(code, before->pc, before->size);
    if (target_access(offset).address != FIELD_OFFSET) return (Pointer){0};
    return (Pointer){FIELD_ADDRESS, RAM_COMBATANTS + offset.data[offset.size - 1], true, true};
}

static int by_pc(const void *a, const void *b)
{
    const FlowReference *first = a, *second = b;
    if (first->pc != second->pc) return ORDER(first->pc, second->pc);
    const Reference *one = &first->reference, *other = &second->reference;
    return one->id != other->id     ? ORDER(one->id, other->id)
           : one->use != other->use ? ORDER(one->use, other->use)
                                    : ORDER(other->more, one->more);
}

void acc24_pointer_references(const Code *code, const InstructionList *reached, FlowReferenceList *found)
{
    SCOPED FlowReferenceList all = {0};
    PointerSearch search = {code, reached, &all};
    array_each (command, reached) {
        if (!command->mnemonic || command->pc == RECORD_PTR) continue;
        Pointer pointer = pointer_made(code_bytes(code, command->pc, command->size), (Pointer){0});
        if (!pointer.variable)
            pointer = field_pointer(code, command, command > reached->items ? command - 1 : NULL);
        if (pointer.variable) follow(&search, (PointerStep){instruction_end(command), pointer}, 0);
    }
    array_sort(&all, by_pc);
    array_each (each, &all)
        if (each == all.items || each->pc != each[-1].pc || each->reference.id != each[-1].reference.id ||
            each->reference.use != each[-1].reference.use)
            array_push(found, *each);
}
