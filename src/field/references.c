/* What an instruction refers to. An operand's kind says what, and the function that executes it says how. */
#include "field/facts.h"
#include "field/ops.h"

enum { HIGH_FLAGS = 0x8000, SMALL_FLAG_MASK = 31, LOCAL_FLAG_COUNT = 16, PICKER_FIRST_FLAG = 3 };

static const struct Role {
    Semantics *execute;
    Use use;
    bool value;
} roles[] = {
    {op_flag_jump_if_set, USE_TEST},
    {op_flag_set, USE_SET, true},
    {op_flag_clear, USE_CLEAR},
    {op_flag_wait_set, USE_WAIT, true},
    {op_flag_wait_clear, USE_WAIT},
    {op_cflag_jump_if_set, USE_TEST},
    {op_cflag_set, USE_SET, true},
    {op_cflag_clear, USE_CLEAR},
    {op_cflag_wait_clear, USE_WAIT},
    {op_lflag_jump_if_set, USE_TEST},
    {op_lflag_set, USE_SET, true},
    {op_lflag_clear, USE_CLEAR},
    {op_lflag_wait_set, USE_WAIT, true},
    {op_gflag_jump_if_set, USE_TEST},
    {op_gflag_set, USE_SET, true},
    {op_gflag_clear, USE_CLEAR},
    {op_gflag_wait_clear, USE_WAIT},
    {op_item_give, USE_GIVE, true},
    {op_equip_set, USE_GIVE, true},
    {op_item_take, USE_TAKE},
    {op_item_jump_if_held, USE_TEST},
    {op_item_jump_if_worn, USE_TEST},
    {op_bgm_start, USE_START},
    {op_bgm_swap, USE_START},
    {op_fmv_play, USE_START},
    {op_battle_start, USE_START},
    {op_script_spawn, USE_START},
    {op_actor_spawn, USE_START},
    {op_actor_jump_if_absent, USE_TEST},
};

/* Flags that an instruction changes without naming them. */
static const struct SideEffect {
    Semantics *execute;
    Kind kind;
    uint32_t set, cleared;
} side_effects[] = {
    {op_clip_hold_first, KIND_LFLAG, LFLAG_HOLD | LFLAG_CLAMP | LFLAG_RESTART, LFLAG_REVERSE},
    {op_clip_hold_last, KIND_LFLAG, LFLAG_HOLD | LFLAG_CLAMP | LFLAG_RESTART | LFLAG_REVERSE, 0},
    {op_seat, KIND_LFLAG, 0, LFLAG_HOLD | LFLAG_CLAMP | LFLAG_REVERSE},
    {op_morph_start, KIND_LFLAG, LFLAG_MORPH_REPEAT,
     LFLAG_MORPH_HOLD | LFLAG_MORPH_END | LFLAG_MORPH_FROM_PEAK},
    {op_morph_start, KIND_CFLAG, CFLAG_MORPHING, 0},
    {op_height_lock, KIND_CFLAG, CFLAG_FIXED_HEIGHT, 0},
    {op_height_unlock, KIND_CFLAG, 0, CFLAG_FIXED_HEIGHT},
};

static void add_operand(const Reading *reading, Kind kind, int32_t id, ReferenceList *references)
{
    Reference reference = reference_to(kind, id, USE_OTHER);
    for (const struct Role *role = roles; role < roles + COUNT(roles); role++) {
        if (role->execute != reading->form->does.execute) continue;
        reference.use = role->use;
        reference.value = role->value;
        break;
    }
    if (kind == KIND_FLAG && reading->decoded.start[0] >= 0xD0) reference.id |= HIGH_FLAGS;
    if (kind == KIND_GFLAG || kind == KIND_LFLAG || kind == KIND_CFLAG) reference.id &= SMALL_FLAG_MASK;
    if (kind == KIND_LFLAG || kind == KIND_CFLAG) reference.owner = reading->target;
    if (kind == KIND_LFLAG && reference.id >= LOCAL_FLAG_COUNT && reference_writes(&reference))
        reference.use = USE_OTHER; /* there is no such bit to write */
    array_push(references, reference);
    if (kind == KIND_CFLAG && reference.use == USE_SET && flag_mask(id) == CFLAG_ENGAGED)
        array_push(references, reference_to(KIND_CONTEXT, reading->target, USE_START));
}

static void add_side_effects(const Reading *reading, ReferenceList *references)
{
    for (const struct SideEffect *effect = side_effects; effect < side_effects + COUNT(side_effects);
         effect++) {
        if (effect->execute != reading->form->does.execute) continue;
        for (uint32_t bits = effect->set | effect->cleared; bits; bits &= bits - 1) {
            int bit = __builtin_ctz(bits);
            array_push(references,
                       reference_to(effect->kind, bit, effect->set >> bit & 1 ? USE_SET : USE_CLEAR));
            array_last(references)->owner = reading->target;
        }
    }
}

static void add_item_names(const Reading *reading, Bytes lines, ReferenceList *references)
{
    bool japanese =
        field_is_japanese(reading->code->program) || reading->form == &field_forms[FORM_LEFTOVER_TEXT];
    for (size_t at = 0; at + 1 < lines.size; at++) {
        uint8_t byte = lines.data[at];
        if (byte < (japanese ? 0x80 : 0xC0) || (!japanese && byte > 0xCF)) continue;
        at++; /* it leads a pair */
        if (japanese ? byte == 0xF2 : byte == 0xC2 || byte == 0xC4)
            array_push(references, reference_to(KIND_ITEM, lines.data[at], USE_SHOW));
    }
}

static void add_run(ReferenceList *references, Kind kind, uint32_t first, uint32_t count, Use use)
{
    array_push(references, reference_to(kind, (int32_t)first, use));
    array_last(references)->more = (int32_t)count - 1;
}

static void add_possible_writes(ReferenceList *references, uint32_t first, uint32_t count, Use use)
{
    add_run(references, KIND_FLAG, first, count, use);
    array_last(references)->maybe = true;
}

/* The game looks only at a name's first characters. */
static Reference exit_to(const Program *program, Bytes spelt)
{
    char name[SCENE_NAME_LENGTH + 1];
    FORMAT(name, "%.*s", (int)spelt.size, (const char *)spelt.data);
    const Block *block = archive_block(&field_program(program)->archive, name);
    Reference exit = reference_to(KIND_SCENE, block ? block->first : NOWHERE, USE_EXIT);
    exit.name = bytes_slice(spelt, 0, strlen(name));
    return exit;
}

static void add_exits(const Reading *reading, ReferenceList *references)
{
    const Program *program = reading->code->program;
    Semantics *execute = reading->form->does.execute;
    if (execute == op_scene_change)
        array_push(references,
                   exit_to(program, decoded_bytes(&reading->decoded, reading_index(reading, "name"))));
    const char *after_movie = execute == op_fmv_play ? fmv_destination(reading_value(reading, "fmv")) : NULL;
    if (!after_movie) return;
    Reference exit = exit_to(program, bytes_of_string(after_movie));
    if (exit.id != NOWHERE) array_push(references, exit);
}

static void add_menu(const Reading *reading, ReferenceList *references)
{
    if (same(reading->form->mnemonic, "menu.shop")) {
        Bytes items = decoded_bytes(&reading->decoded, reading_index(reading, "items"));
        for (size_t i = 0; i < items.size; i++)
            array_push(references, reference_to(KIND_ITEM, items.data[i], USE_SELL));
    } else if (same(reading->form->mnemonic, "menu.screen_4")) {
        Bytes args = decoded_bytes(&reading->decoded, reading_index(reading, "args"));
        for (Use use = USE_SET; use <= USE_CLEAR && args.data[0]; use++)
            add_possible_writes(references, bytes_le(args, PICKER_FIRST_FLAG, 2), args.data[0], use);
    }
}

static void add_variables(const Reading *reading, ReferenceList *references)
{
    Semantics *execute = reading->form->does.execute;
    if (execute == op_compare || execute == op_compare_wide || execute == op_store)
        add_run(references, KIND_VARIABLE, reading->form->does.address, reading->form->does.size,
                execute == op_store ? USE_WRITE : USE_TEST);
    if (execute == op_gold_add || execute == op_coins_add)
        add_run(references, KIND_VARIABLE, execute == op_gold_add ? RAM_GOLD : RAM_COINS, 4, USE_WRITE);
    if (execute == op_var_set || execute == op_var_add)
        add_run(references, KIND_VARIABLE, RAM_VARS + 2 * (uint32_t)reading_value(reading, "var"), 2,
                USE_WRITE);
}

bool field_shift(const Code *code, const Instruction *instruction, Shift *shift)
{
    enum { ONE_TICK = -1 };
    Reading reading = reading_of(code, instruction);
    Semantics *execute = reading.form->does.execute;
    if (execute == op_gold_add || execute == op_coins_add) {
        *shift =
            (Shift){reading_value(&reading, "amount"), execute == op_gold_add ? 0 : INT32_MIN, MONEY_LIMIT};
        return true;
    }
    if (execute != op_var_set && execute != op_var_add) return false;
    int64_t operand = reading_value(&reading, "v");
    *shift = execute == op_var_set ? (Shift){0, operand, operand}
                                   : (Shift){operand * reading.form->does.value, INT16_MIN, INT16_MAX, true};
    return execute == op_var_set || operand != ONE_TICK;
}

void field_references(const Code *code, const Instruction *instruction, ReferenceList *references)
{
    Reading reading = reading_of(code, instruction);
    const Shape *shape = reading.decoded.shape;
    if (instruction->prefix != NO_CONTEXT)
        array_push(references, reference_to(KIND_CONTEXT, instruction->prefix, USE_ACT));
    for (size_t i = 0; i < shape->operand_count; i++) {
        const Operand *operand = &shape->operands[i];
        if (operand->kind > KIND_TEXT)
            add_operand(&reading, operand->kind, decoded_value(&reading.decoded, i, 0), references);
        else if (operand->kind == KIND_TEXT && operand->type != TYPE_NAME)
            add_item_names(&reading, decoded_bytes(&reading.decoded, i), references);
    }

    Semantics *execute = reading.form->does.execute;
    if (execute == op_flag_clear_all) add_run(references, KIND_FLAG, 0, STORY_FLAG_COUNT, USE_CLEAR);
    if (execute == op_menu) add_menu(&reading, references);
    if (execute == op_timer_start) {
        add_possible_writes(references, (uint32_t)reading_value(&reading, "expired"), 1, USE_SET);
        add_possible_writes(references, (uint32_t)reading_value(&reading, "low"), 1, USE_SET);
    }
    add_side_effects(&reading, references);
    add_exits(&reading, references);
    add_variables(&reading, references);
}

void field_dialogue(const Code *code, const Instruction *instruction, Text *text)
{
    const Shape *shape = instruction->form;
    size_t last = shape->operand_count - 1U;
    const Operand *operand = &shape->operands[last];
    if (operand->type != TYPE_TEXT && operand->type != TYPE_COUNTED) return;

    Decoded decoded = field_operands(code, instruction);
    Framing framing = operand_framing(operand, field_is_japanese(code->program));
    for (Bytes lines = decoded_bytes(&decoded, last); lines.size;) {
        size_t size = line_size(lines, framing == FRAMING_COUNTED);
        charset_add_plain(&field_program(code->program)->charset, bytes_slice(lines, 0, size), framing, text);
        text_add_char(text, '\n');
        lines = bytes_from(lines, size);
    }
}

/* A form's bytes as far as the last that is fixed or holds the id. Its size is 0 if it cannot hold that. */
static Pattern spell(const Shape *shape, Kind kind, int32_t id)
{
    Pattern pattern = {0};
    bool found = false;
    size_t at = 0;
    for (const Operand *operand = shape->operands; operand < shape->operands + shape->operand_count;
         operand++) {
        if (operand->repeats || !operand->size) break;
        bool is_flag = operand->type == TYPE_FLAG;
        uint32_t all = mask_of_size(operand->size), value = operand->fixed,
                 mask = operand->type == TYPE_FIXED ? all : 0;
        bool takes_id = operand->kind == kind && !found && operand->type != TYPE_LOW_NIBBLE &&
                        (id == NOWHERE || (uint32_t)id <= (is_flag ? 0xFFF : all));
        if (takes_id && id == NOWHERE) {
            mask = is_flag ? 0xF0 : 0;
        } else if (takes_id) {
            value = (uint32_t)(is_flag ? operand->fixed | id >> 8 | (id & 0xFF) << 8 : id);
            mask = all;
        }
        if (mask) {
            store_le(pattern.bytes + at, operand->size, value);
            store_le(pattern.mask + at, operand->size, mask);
            pattern.size = at + operand->size;
        }
        found |= takes_id;
        at += operand->size;
    }
    return found && pattern.bytes[0] < 0x80 ? pattern : (Pattern){0};
}

void field_spellings(const Program *program, Kind kind, int32_t id, PatternList *patterns)
{
    for (size_t i = FORM_FIRST_PLAIN; i < field_form_count; i++) {
        Pattern pattern = spell(&field_program(program)->isa->shapes[i], kind, id);
        if (pattern.size) array_push(patterns, pattern);
    }
}
