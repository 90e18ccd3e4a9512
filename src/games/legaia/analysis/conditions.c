/* What each branch, choice and wait depends on, and how the user can make it so. */
#include "games/legaia/analysis/analysis.h"
#include "games/legaia/state/nodes.h"

enum { FIRST_DIRECTION_BIT = 12 };
enum { ITEM_LACKED, ITEM_HELD, ITEM_WORN };

static Span global(const char *name, uint32_t index)
{
    return (Span){variable_named(field_variables, name), .first = index, .count = 1};
}

static Span field_of(int type, int64_t id, const char *name, uint32_t index)
{
    return (Span){variable_named(field_structs[type].fields, name), &field_structs[type], id, index, 1};
}

static const struct {
    uint32_t bit;
    const char *name;
} buttons[] = {{PAD_UP, "up"},         {PAD_DOWN, "down"},        {PAD_LEFT, "left"},
               {PAD_RIGHT, "right"},   {PAD_CROSS, "cross"},      {PAD_CIRCLE, "circle"},
               {PAD_SQUARE, "square"}, {PAD_TRIANGLE, "triangle"}};

static void take_words(Condition *condition, Text *words)
{
    FORMAT(condition->words, "%s", text_string(words));
    array_free(words);
}

/* The engine ends these waits in its own time. */
static bool is_engine_wait(const Reference *flag)
{
    uint32_t timed = flag->kind == KIND_CFLAG   ? CFLAG_BUSY
                     : flag->kind == KIND_LFLAG ? LFLAG_CLIP_END | LFLAG_MORPH_END
                                                : 0;
    return flag->use == USE_WAIT && flag_mask(flag->id) & timed;
}

static Condition condition_of_item(const Program *program, Reference item)
{
    int degree = item.worn ? ITEM_WORN : ITEM_HELD;
    Condition condition = {CONDITION_WORLD, .low = item.value ? degree : ITEM_LACKED,
                           .high = item.value ? INT32_MAX : degree - 1, .subject = item};
    Text words = {0};
    reference_add_name(program, EVERY_SCENE, &item, &words);
    text_printf(&words, " is %s%s", item.value ? "" : "not ", item.worn ? "worn" : "held");
    take_words(&condition, &words);
    return condition;
}

Condition field_holding(const Program *program, int32_t item, bool value)
{
    Reference subject = reference_to(KIND_ITEM, item, USE_TEST);
    subject.value = value;
    return condition_of_item(program, subject);
}

static void describe_switch(const Reading *reading, Condition *condition)
{
    const Code *code = reading->code;
    Reference subject = condition->subject;
    *condition = subject.kind == KIND_ITEM ? condition_of_item(code->program, subject)
                                           : condition_of_flag(code->program, code->scene, &subject);
    condition->form = reading->form;
}

/* Finds the flag or item that the instruction tests or awaits. */
static bool find_subject(const Code *code, const Instruction *instruction, bool jumps, Reference *subject)
{
    SCOPED ReferenceList references = {0};
    field_references(code, instruction, &references);
    array_each (reference, &references)
        if (reference_is_switch(reference) && (reference->use == USE_TEST || reference->use == USE_WAIT))
            *subject = *reference;
    if (subject->use == USE_TEST)
        subject->value = jumps != (form_of(instruction)->effects.access == TESTS_CLEAR);
    return reference_is_switch(subject);
}

static void describe_comparison(const Reading *reading, bool jumps, Condition *condition)
{
    const Form *form = reading->form;
    uint32_t address = form->does.address;
    int64_t limit =
        reading->decoded.shape->operands[reading->decoded.shape->operand_count - 1].type != TYPE_TARGET
            ? (int32_t)((uint32_t)reading_value(reading, "hi") << 16 | (uint32_t)reading_value(reading, "lo"))
            : reading_value(reading, "v");
    if (form->effects.concern == CONCERN_LEVEL)
        condition->place = field_of(STRUCT_CHARACTER, reading_value(reading, "character"), "level", 0);
    else if (address == RAM_GOLD || address == RAM_COINS)
        condition->place = global(address == RAM_GOLD ? "gold" : "coins", 0);
    else
        condition->place = global("var", (address - RAM_VARS) / 2);

    bool at_most = (form->does.value == BELOW) == jumps;
    int64_t bound = limit + (jumps ? form->does.value : 0);
    condition->type = CONDITION_RANGE;
    if (address) condition->subject = reference_to(KIND_VARIABLE, (int32_t)address, USE_TEST);
    condition->low = at_most ? INT32_MIN : bound;
    condition->high = at_most ? bound : INT32_MAX;
    Text words = {0};
    span_add_expression(&condition->place, &words);
    text_printf(&words, " is at %s %lld", at_most ? "most" : "least", (long long)bound);
    take_words(condition, &words);
}

static void describe_box(const Reading *reading, bool inside, Condition *condition)
{
    for (size_t i = 0; i < COUNT(condition->args); i++)
        condition->args[i] = decoded_value(&reading->decoded, reading_index(reading, "x0") + i, 0);
    condition->type = CONDITION_WORLD;
    condition->subject.value = inside;
    condition->subject.owner = reading->target;
    condition->of_player = reading->target == ID_PLAYER;
    Text words = {0};
    symbols_add_name(&reading->code->program->symbols, &words, KIND_CONTEXT, reading->target,
                     reading->code->scene);
    text_printf(&words, " is %s the tiles from %d, %d to %d, %d", inside ? "within" : "outside",
                condition->args[0], condition->args[1], condition->args[2], condition->args[3]);
    take_words(condition, &words);
}

static void describe_pad(const Reading *reading, bool held, Condition *condition)
{
    uint32_t bits = (uint32_t)reading->form->does.value;
    if (reading->form->effects.concern == CONCERN_DIRECTION) {
        int direction = reading_value(reading, "dir"); /* eighths from down; the bits go round from up */
        bits = (1U << (direction / 2 + 2) % 4 | 1U << ((direction + 1) / 2 + 2) % 4) << FIRST_DIRECTION_BIT;
    }
    condition->type = CONDITION_WORLD;
    condition->subject.value = held;
    condition->args[0] = (int32_t)bits;
    Text words = {0};
    for (size_t i = 0; i < COUNT(buttons); i++) {
        if (bits & buttons[i].bit) text_printf(&words, "%s%s", words.count ? "-" : "", buttons[i].name);
        if (bits == buttons[i].bit && held) condition->button = (int)i + 1;
    }
    text_printf(&words, " is %sheld on the pad", held ? "" : "not ");
    take_words(condition, &words);
}

static void describe_choice(const Code *code, const Instruction *choice, int option, Condition *condition)
{
    SCOPED Text words = {0};
    Instruction label = *choice;
    for (int passed = 0;
         passed <= option && label.falls_through && code_holds(code, label.pc + (int32_t)label.size);) {
        label = field_decode(code, label.pc + (int32_t)label.size, label.next_mode);
        text_truncate(&words, 0);
        if (label.passive) field_dialogue(code, &label, &words);
        passed += words.count || !label.passive;
    }
    condition->type = CONDITION_CHOICE;
    condition->low = condition->high = option + 1;
    FORMAT(condition->words, "the answer is %d, \"%.*s\"", option + 1,
           (int)MIN(strcspn(text_string(&words), "\n"), 96), text_string(&words));
}

static void describe_other(const Code *code, const Instruction *instruction, bool jumps, Condition *condition)
{
    Text words = {0};
    text_add_char(&words, '`');
    code_add_row(code, instruction, &words);
    text_add(&words, jumps ? "` jumps" : "` does not jump");
    condition->type = CONDITION_OTHER;
    take_words(condition, &words);
}

bool field_condition(const Code *code, const Instruction *instruction, int edge, Condition *condition)
{
    FormFlow flow = form_of(instruction)->flow;
    bool jumps = edge != NOWHERE;
    if (flow != FLOW_BRANCH && flow != FLOW_WAIT && !(flow == FLOW_CHOICE && jumps)) return false;

    Reading reading = reading_of(code, instruction);
    Concern concern = reading.form->effects.concern;
    *condition = (Condition){.subject = reference_to(KIND_NUMBER, 0, USE_OTHER), .form = reading.form};
    if (flow == FLOW_CHOICE)
        describe_choice(code, instruction, edge, condition);
    else if (find_subject(code, instruction, jumps, &condition->subject) &&
             !is_engine_wait(&condition->subject))
        describe_switch(&reading, condition);
    else if (flow == FLOW_WAIT)
        return false;
    else if (concern == CONCERN_NUMBER || concern == CONCERN_LEVEL)
        describe_comparison(&reading, jumps, condition);
    else if (concern == CONCERN_BOX)
        describe_box(&reading, !jumps, condition);
    else if (concern == CONCERN_DIRECTION || concern == CONCERN_BUTTON)
        describe_pad(&reading, jumps, condition);
    else
        describe_other(code, instruction, jumps, condition);
    return true;
}

/* The rest serves the conditions that are no single place: items, positions and the pad. */

/* The slots of the bag and of the party's equipment that hold the item. */
static SpanList find_copies(const Field *f, int32_t item, bool worn_only)
{
    SpanList copies = {0};
    for (int slot = peek_s16(f, RAM_BAG_FIRST); slot < peek_s16(f, RAM_BAG_END) && !worn_only; slot++)
        if (peek8(f, RAM_BAG + 2 * (uint32_t)slot) == (uint32_t)item)
            array_push(&copies, global("bag", (uint32_t)slot));
    for (uint32_t member = 0; member < MIN(peek8(f, RAM_PARTY_SIZE), PARTY_LIMIT); member++) {
        uint32_t who = peek8(f, RAM_PARTY + member);
        for (uint32_t slot = 0; slot < EQUIPMENT_SLOTS; slot++)
            if (peek8(f, RAM_CHARACTERS + who * CHARACTER_SIZE + CHARACTER_EQUIPMENT + slot) ==
                (uint32_t)item)
                array_push(&copies, field_of(STRUCT_CHARACTER, who, "equipment", slot));
    }
    return copies;
}

static void supply_item(const Field *f, int32_t item, bool worn, ActList *acts)
{
    uint32_t slot = peek16(f, RAM_BAG_FIRST);
    while (slot + 1 < peek16(f, RAM_BAG_END) && peek8(f, RAM_BAG + 2 * slot))
        slot++;
    if (worn) {
        Span last = field_of(STRUCT_CHARACTER, peek8(f, RAM_PARTY), "equipment", EQUIPMENT_SLOTS - 1);
        array_push(acts, act_set(&f->machine, last, item));
    } else if (!peek8(f, RAM_BAG + 2 * slot)) {
        array_push(acts, act_set(&f->machine, global("bag", slot), item));
        array_push(acts, act_set(&f->machine, global("bag_count", slot), 1));
    }
}

static Concern test_of(const Condition *condition)
{
    return condition->form ? ((const Form *)condition->form)->effects.concern : CONCERN_NONE;
}

static bool is_within(const Field *f, Node node, const int32_t *box)
{
    int32_t margin = peek32(f, RAM_GLOBAL_FLAGS) & GFLAG_PLAIN_TILES ? 0 : TILE_SIZE / 2;
    int32_t x = (peek_s16(f, node + NODE_X) - margin) >> 7, z = (peek_s16(f, node + NODE_Z) - margin) >> 7;
    return x >= box[0] && z >= box[1] && x <= box[2] && z <= box[3];
}

static bool makes_engine_write(const Reading *reading, const Reference *flag)
{
    if (flag->kind == KIND_CFLAG)
        return flag_mask(flag->id) == CFLAG_BUSY && reading->form->flow == FLOW_PARK &&
               reading->target == flag->owner;
    if (flag->kind == KIND_LFLAG) return flag_mask(flag->id) & (LFLAG_CLIP_END | LFLAG_MORPH_END);
    if (flag->kind == KIND_FLAG && flag->id == FLAG_COINS_CHANGED)
        return reading->form->effects.concern == CONCERN_MONEY && reading->form->does.address == RAM_COINS;
    return reading->form->effects.traits & CALLS_ENGINE && field_engine_may_write(flag);
}

bool field_disturbs(const Code *code, const Instruction *instruction, const Condition *condition)
{
    Reading reading = reading_of(code, instruction);
    if (reference_is_flag(&condition->subject)) return makes_engine_write(&reading, &condition->subject);
    return reading.form->effects.traits & RELOCATES && test_of(condition) == CONCERN_BOX &&
           reading.target == condition->subject.owner;
}

bool field_holds(const Machine *machine, const Condition *condition)
{
    const Field *f = as_const_field(machine);
    const Reference *subject = &condition->subject;
    uint32_t bits = (uint32_t)condition->args[0];
    if (test_of(condition) == CONCERN_BOX)
        return is_within(f, node_find(f, subject->owner), condition->args) == subject->value;
    if (subject->kind != KIND_ITEM) return ((peek32(f, RAM_PAD_HELD) & bits) == bits) == subject->value;

    SCOPED SpanList copies = find_copies(f, subject->id, subject->worn);
    bool has = copies.count > 0;
    return has == subject->value;
}

void field_remedy(const Machine *machine, const Condition *condition, ActList *acts)
{
    const Field *f = as_const_field(machine);
    const Reference *subject = &condition->subject;
    const int32_t *args = condition->args;
    if (test_of(condition) == CONCERN_BOX) {
        int32_t x = subject->value ? args[0] : args[0] ? args[0] - 1 : args[2] + 1;
        array_push(acts, act_set(machine, field_of(STRUCT_CONTEXT, subject->owner, "x", 0),
                                 x * TILE_SIZE + TILE_SIZE / 2));
        array_push(acts, act_set(machine, field_of(STRUCT_CONTEXT, subject->owner, "z", 0),
                                 args[1] * TILE_SIZE + TILE_SIZE / 2));
    } else if (subject->kind != KIND_ITEM) {
        array_push(acts,
                   act_set(machine, span_of_memory(machine, RAM_PAD_HELD, 4), subject->value ? args[0] : 0));
    } else if (subject->value) {
        supply_item(f, subject->id, subject->worn, acts);
    } else {
        SCOPED SpanList copies = find_copies(f, subject->id, subject->worn);
        array_each (copy, &copies)
            array_push(acts, act_set(machine, *copy, 0));
    }
}
