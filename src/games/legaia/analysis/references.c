/* What an instruction refers to. An operand's kind says what, and the form's effects say how. */
#include "games/legaia/analysis/analysis.h"
#include "games/legaia/isa/menu_arguments.h"
#include "games/legaia/ops/ops.h"
#include "games/legaia/turn/ambient.h"

enum { HIGH_FLAGS = 0x8000, SMALL_FLAG_MASK = 31, LOCAL_FLAG_COUNT = 16 };

static void add_operand(const Reading *reading, Kind kind, int32_t id, ReferenceList *references)
{
    static const struct {
        Use use;
        bool value;
    } uses[] = {
        [ONLY_NAMES] = {USE_OTHER},  [SETS] = {USE_SET, true},   [CLEARS] = {USE_CLEAR},
        [TESTS] = {USE_TEST},        [TESTS_CLEAR] = {USE_TEST}, [AWAITS_SET] = {USE_WAIT, true},
        [AWAITS_CLEAR] = {USE_WAIT}, [GIVES] = {USE_GIVE, true}, [TAKES] = {USE_TAKE},
        [STARTS] = {USE_START},
    };
    Reference reference = reference_to(kind, id, uses[reading->form->effects.access].use);
    reference.value = uses[reading->form->effects.access].value;
    reference.worn = reading->form->effects.concern == CONCERN_WORN;
    if (kind == KIND_FLAG && reading->decoded.prefix >= 0 && !reading->decoded.prefixed)
        reference.id |= HIGH_FLAGS;
    if (kind == KIND_GFLAG || kind == KIND_LFLAG || kind == KIND_CFLAG) reference.id &= SMALL_FLAG_MASK;
    if (kind == KIND_LFLAG || kind == KIND_CFLAG) reference.owner = reading->target;
    if (kind == KIND_LFLAG && reference.id >= LOCAL_FLAG_COUNT && reference_writes(&reference))
        reference.use = USE_OTHER; /* there is no such bit to write */
    array_push(references, reference);

    if (kind == KIND_CFLAG && reference.use == USE_SET && flag_mask(id) == CFLAG_ENGAGED)
        array_push(references, reference_to(KIND_CONTEXT, reading->target, USE_START));
}

static void add_implied(const Reading *reading, Implied implied, ReferenceList *references)
{
    Reference reference = reference_to(implied.kind, implied.first, implied.use);
    reference.more = implied.count - 1;
    reference.maybe = implied.maybe;
    if (implied.kind == KIND_LFLAG || implied.kind == KIND_CFLAG) reference.owner = reading->target;
    if (implied.count) array_push(references, reference);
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

/* Story flags that the engine uses later on the instruction's behalf, or as the player acts. */
static void add_flags(const Reading *reading, Use use, int32_t first, int32_t count,
                      ReferenceList *references)
{
    add_implied(reading, (Implied){KIND_FLAG, use, (uint16_t)first, (uint16_t)count, true}, references);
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

static void add_sequel(const Reading *reading, ReferenceList *references)
{
    const char *scene = fmv_destination(reading_value(reading, "fmv"));
    Reference exit = exit_to(reading->code->program, bytes_of_string(scene ? scene : ""));
    if (exit.id != NOWHERE) array_push(references, exit);
}

static void add_stock(Bytes items, ReferenceList *references)
{
    for (size_t i = 0; i < items.size; i++)
        array_push(references, reference_to(KIND_ITEM, items.data[i], USE_SELL));
}

static void add_picker(const Reading *reading, Picker picker, ReferenceList *references)
{
    add_flags(reading, USE_READ, picker.flag, picker.count, references);
    add_flags(reading, USE_CLEAR, picker.flag, picker.count, references);
    add_flags(reading, USE_SET, picker.flag + picker.first, picker.rows, references);
}

static void add_board(const Reading *reading, Board board, ReferenceList *references)
{
    add_flags(reading, USE_CLEAR, board.flag, 1 + BOARD_EXITS, references);
    add_flags(reading, USE_SET, board.flag, 1 + BOARD_EXITS, references);
    add_flags(reading, USE_READ, board.other, BOARD_EXITS, references);
}

static void add_coin_counter(const Reading *reading, int32_t flag, ReferenceList *references)
{
    add_flags(reading, USE_SET, FLAG_COINS_CHANGED, 1, references);
    add_flags(reading, USE_CLEAR, flag, 1, references);
    add_flags(reading, USE_SET, flag, 1, references);
}

static void add_idle_bit(const Reading *reading, ReferenceList *references)
{
    Kind kind = KIND_NUMBER;
    int32_t bit = 0;
    if (idle_bit(reading_value(reading, "which"), &kind, &bit)) add_operand(reading, kind, bit, references);
}

static void add_subject(const Reading *reading, ReferenceList *references)
{
    const Form *form = reading->form;
    switch (form->effects.concern) {
    case CONCERN_STORE:
    case CONCERN_MONEY:
        add_run(references, KIND_VARIABLE, form->does.address, form->does.size, USE_WRITE);
        break;
    case CONCERN_NUMBER:
        add_run(references, KIND_VARIABLE, form->does.address, form->does.size, USE_TEST);
        break;
    case CONCERN_COUNTER:
        add_run(references, KIND_VARIABLE, RAM_VARS + 2 * (uint32_t)reading_value(reading, "var"), 2,
                USE_WRITE);
        break;
    case CONCERN_SCENE:
        array_push(references, exit_to(reading->code->program, reading_bytes(reading, "name")));
        break;
    case CONCERN_MOVIE: add_sequel(reading, references); break;
    case CONCERN_EFFECT:
        array_push(references, reference_to(KIND_CONTEXT, ID_EFFECTS + reading_effect(reading), USE_START));
        break;
    case CONCERN_SHOP: add_stock(reading_bytes(reading, "items"), references); break;
    case CONCERN_PICKER: add_picker(reading, picker_of(reading_bytes(reading, "args")), references); break;
    case CONCERN_BOARD: add_board(reading, board_of(reading_bytes(reading, "args")), references); break;
    case CONCERN_COIN_COUNTER:
        add_coin_counter(reading, coin_counter_flag(reading_bytes(reading, "args")), references);
        break;
    case CONCERN_COUNTDOWN: {
        int32_t low = (int16_t)reading_value(reading, "low"); /* its sign spills into the other flag */
        add_flags(reading, USE_SET,
                  (low < 0 ? -1 : reading_value(reading, "expired")) & (STORY_FLAG_COUNT - 1), 1, references);
        add_flags(reading, USE_SET, low & (STORY_FLAG_COUNT - 1), 1, references);
        break;
    }
    case CONCERN_SPLIT:
        add_flags(reading, USE_READ, reading_value(reading, "arg"), SPLIT_MEMBERS, references);
        array_push(references, reference_to(KIND_CONTEXT, reading_value(reading, "arg2"), USE_START));
        break;
    case CONCERN_IDLE_BIT: add_idle_bit(reading, references); break;
    default: break;
    }
}

bool field_shift(const Code *code, const Instruction *instruction, Shift *shift)
{
    enum { ONE_TICK = -1 };
    Reading reading = reading_of(code, instruction);
    int32_t parameter = reading.form->does.value;
    if (reading.form->effects.concern == CONCERN_MONEY) {
        *shift = (Shift){reading_value(&reading, "amount"), parameter, MONEY_LIMIT};
        return true;
    }
    if (reading.form->effects.concern != CONCERN_COUNTER) return false;
    int64_t operand = reading_value(&reading, "v");
    *shift =
        parameter ? (Shift){operand * parameter, INT16_MIN, INT16_MAX, true} : (Shift){0, operand, operand};
    return !parameter || operand != ONE_TICK;
}

void field_references(const Code *code, const Instruction *instruction, ReferenceList *references)
{
    Reading reading = reading_of(code, instruction);
    const Shape *shape = reading.decoded.shape;
    if (instruction->prefix != NO_CONTEXT)
        array_push(references, reference_to(KIND_CONTEXT, instruction->prefix, USE_ACT));
    for (size_t i = 0; i < shape->operand_count; i++) {
        const Operand *operand = &shape->operands[i];
        if (kind_class(operand->kind) != CLASS_NOTATION)
            add_operand(&reading, operand->kind, decoded_value(&reading.decoded, i, 0), references);
        else if (operand->kind == KIND_TEXT && operand->type != TYPE_NAME)
            add_item_names(&reading, decoded_bytes(&reading.decoded, i), references);
    }

    for (const Implied *implied = reading.form->effects.implied; implied && implied->count; implied++)
        add_implied(&reading, *implied, references);
    add_subject(&reading, references);
}

/* `seen` has the records that have been looked at. */
static bool signals(const Program *program, int scene, int record, Map *seen)
{
    if (map_find(seen, (uint64_t)record)) return false;
    map_put(seen, (uint64_t)record, true);
    const FieldScene *details = field_scene(program, scene);
    Code code = program_code(program, scene, record);
    SCOPED InstructionList reached = flow_reach(&code, NULL, 0);
    bool found = false;
    array_each (instruction, &reached) {
        if (found || !instruction->mnemonic) continue;
        Reading reading = reading_of(&code, instruction);
        const Effects *effects = &reading.form->effects;
        int child =
            effects->concern == CONCERN_EFFECT ? details->first_effect + reading_effect(&reading) : NOWHERE;
        found = effects->access == SETS || effects->access == CLEARS || effects->traits & SIGNALS ||
                (child >= details->first_effect && child < details->record_count &&
                 signals(program, scene, child, seen));
    }
    return found;
}

bool field_record_signals(const Program *program, int scene, int record)
{
    SCOPED_BY(map_free) Map seen = {0};
    return signals(program, scene, record, &seen);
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
        size_t size = operand->repeats ? line_size(lines, framing == FRAMING_COUNTED, false) : lines.size;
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
    for (size_t i = FORM_FIRST_PLAIN; i < field_table.count; i++) {
        Pattern pattern = spell(&field_program(program)->codecs[SET_FIELD]->shapes[i], kind, id);
        if (pattern.size) array_push(patterns, pattern);
    }
}
