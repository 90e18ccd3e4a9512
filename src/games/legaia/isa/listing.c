#include "games/legaia/isa/listing.h"
#include "games/legaia/formats/idle_rows.h"

/* Decoding modes: after a line of a page; after a choice table; among its labels. The last two add the number
 * of labels still to come. */
enum { MODE_PAGE = 1, MODE_TABLE = 0x10, MODE_LABELS = 0x20, MODE_COUNT_MASK = 0x0F };

size_t box_control_size(Bytes bytes)
{
    if (BYTES_MATCH(bytes, 0, "\x4C\xFF")) return 2;
    if (BYTES_MATCH(bytes, 0, "\x4C\xFE")) return 3;
    uint32_t byte = bytes_le(bytes, 0, 1);
    return byte == 0x24 || byte == 0x25 || byte == 0x48;
}

int choice_count(Bytes bytes)
{
    static const int counts[] = {2, 3, 4, 2};
    uint32_t index = bytes_le(bytes, 0, 1) - 0x27;
    return index < COUNT(counts) ? counts[index] : 0;
}

bool is_option_row(const Instruction *row)
{
    return row->mode >= MODE_TABLE && row->mnemonic && form_of(row)->flow == FLOW_TEXT;
}

static ALWAYS_INLINE void decode_again(const Code *code, const Instruction *instruction, Decoded *decoded)
{
    codec_decode_as(instruction->form, code_bytes(code, instruction->pc, SIZE_MAX),
                    field_is_japanese(code->program), decoded);
}

Decoded field_operands(const Code *code, const Instruction *instruction)
{
    Decoded decoded;
    decode_again(code, instruction, &decoded);
    return decoded;
}

void field_blank_targets(const Code *code, const Instruction *instruction, bool only_movable, uint8_t *bytes)
{
    Decoded decoded = field_operands(code, instruction);
    size_t first = decoded.shape->first_target;
    uint32_t start = decoded_offset(&decoded, first);
    memset(bytes + start, 0, decoded_offset(&decoded, first + decoded.shape->target_count) - start);
}

/* Labels and the control before them are never executed, and nothing falls out of the last. */
static bool follow_choice(Instruction *instruction, FormFlow flow, Bytes bytes)
{
    int labels = instruction->mode & MODE_COUNT_MASK;
    bool is_control = instruction->mode & MODE_TABLE && box_control_size(bytes) == instruction->size;
    if (instruction->mode < MODE_TABLE || (flow != FLOW_TEXT && !is_control)) return false;
    if (!is_control) labels--;
    instruction->passive = true;
    instruction->falls_through = labels > 0;
    instruction->next_mode = (uint8_t)(labels ? MODE_LABELS | labels : 0);
    return true;
}

static ALWAYS_INLINE int32_t target_of(const Decoded *decoded, int32_t pc, size_t index)
{
    const Shape *shape = decoded->shape;
    return index < shape->target_count
               ? (pc + decoded_value(decoded, shape->first_target + index, 0)) & 0xFFFF
               : 0;
}

/* The instruction as it is outside dialogue. */
static ALWAYS_INLINE Instruction plain_instruction(const Decoded *decoded, int32_t pc, uint8_t mode)
{
    const Shape *shape = decoded->shape;
    FormFlow flow = shape->form->flow;
    return (Instruction){
        .pc = pc,
        .size = decoded->size,
        .mnemonic = shape->form->mnemonic,
        .form = shape,
        .targets = {target_of(decoded, pc, 0), target_of(decoded, pc, 1), target_of(decoded, pc, 2),
                    target_of(decoded, pc, 3)},
        .target_count = shape->target_count,
        .mode = mode,
        .next_mode = flow == FLOW_CHOICE ? MODE_TABLE | shape->target_count : 0,
        .falls_through = shape->falls_through,
        .invalid = flow == FLOW_INVALID,
        .waits = shape->waits,
        .ends_turn = flow == FLOW_YIELD && !decoded->prefixed,
        .prefix = decoded->prefix,
    };
}

static NEVER_INLINE Instruction dialogue_instruction(const Code *code, const Decoded *decoded, int32_t pc,
                                                     uint8_t mode)
{
    Instruction instruction = plain_instruction(decoded, pc, mode);
    FormFlow flow = decoded->shape->form->flow;
    if (follow_choice(&instruction, flow, (Bytes){decoded->start, decoded->size}) || flow != FLOW_TEXT)
        return instruction;

    Bytes after = code_bytes(code, pc + (int32_t)decoded->size, SIZE_MAX);
    uint8_t next = (uint8_t)bytes_le(after, 0, 1);
    instruction.passive = mode == MODE_PAGE;
    instruction.next_mode = MODE_PAGE;
    instruction.ends_turn =
        !starts_text(next) && next != 0x21 && !box_control_size(after) && !choice_count(after);
    return instruction;
}

static Instruction cut_off(const Code *code, int32_t pc, uint8_t mode)
{
    return (Instruction){
        .pc = pc, .size = (uint32_t)(code_end(code) - pc), .mode = mode, .prefix = NO_CONTEXT};
}

/* The start of the variant of idle motion that holds `pc`. */
static int32_t variant_around(const Code *code, int32_t pc)
{
    for (int32_t variant = code_record(code)->entry;;) {
        int32_t next = variant + sign_extend(bytes_le(code->bytes, (size_t)variant + 2, 2), 2);
        if (bytes_le(code->bytes, (size_t)variant, 2) == LAST_VARIANT || next <= variant || next > pc)
            return variant;
        variant = next;
    }
}

static void add_unspoken_target(Instruction *instruction, int32_t target)
{
    instruction->targets[instruction->target_count++] = target;
    instruction->terse = true;
}

static uint64_t loop_key(const Code *code, int32_t pc)
{
    return (uint64_t)code->record << 32 | (uint32_t)pc;
}

void effect_find_loops(const Code *code, Map *starts)
{
    const Codec *codec = field_program(code->program)->codecs[SET_EFFECT];
    SCOPED_BY(map_free) Map open = {0}; /* by the kind of loop */
    Decoded row;
    for (int32_t pc = code_record(code)->entry;
         code_holds(code, pc) && codec_decode(codec, code_bytes(code, pc, SIZE_MAX), (Setting){0}, &row);
         pc += (int32_t)row.size) {
        const Form *form = row.shape->form;
        if (form->effects.concern == CONCERN_LOOP_START) {
            bool for_ever = decoded_value(&row, row.shape->operand_count - 1U, 0) & LOOP_FOR_EVER;
            map_put(&open, form->does.address, 2 * ((uint64_t)pc + row.size) + for_ever);
        } else if (form->effects.concern == CONCERN_LOOP_END && map_find(&open, form->does.address)) {
            map_put(starts, loop_key(code, pc), *map_find(&open, form->does.address));
        }
    }
}

/* The scene's table serves unless a machine's copy of the code has been changed. */
static void find_loop_start(const Code *code, Instruction *end)
{
    Bytes own = program_code(code->program, code->scene, code->record).bytes;
    SCOPED_BY(map_free) Map fresh = {0};
    bool is_changed = own.data != code->bytes.data && !bytes_equal(own, code->bytes);
    if (is_changed) effect_find_loops(code, &fresh);
    const uint64_t *start = map_find(
        is_changed ? &fresh : &field_scene(code->program, code->scene)->loop_starts, loop_key(code, end->pc));
    if (!start) return;
    end->falls_through = !(*start & 1) || code_holds(code, instruction_end(end));
    add_unspoken_target(end, (int32_t)(*start / 2));
}

static NEVER_INLINE Instruction decode_background(const Code *code, FormSet set, int32_t pc)
{
    const Codec *codec = field_program(code->program)->codecs[set];
    int32_t variant = set == SET_IDLE ? variant_around(code, pc) : NOWHERE;
    Decoded decoded;
    if (!codec_decode(codec, code_bytes(code, pc, SIZE_MAX), (Setting){.heads_variant = variant == pc},
                      &decoded))
        return cut_off(code, pc, 0);

    Instruction instruction = plain_instruction(&decoded, pc, 0);
    if (decoded.shape->form->flow == FLOW_RESTART)
        add_unspoken_target(&instruction, variant + VARIANT_HEADER_SIZE);
    if (decoded.shape->form->effects.concern == CONCERN_LOOP_END) find_loop_start(code, &instruction);
    return instruction;
}

Instruction field_decode(const Code *code, int32_t pc, uint8_t mode)
{
    if (UNLIKELY(code->isa != &legaia_isas[SET_FIELD])) return decode_background(code, code_set(code), pc);

    Decoded decoded;
    Setting setting = {field_is_japanese(code->program), mode == MODE_PAGE, .leftovers = true};
    if (!codec_decode(field_program(code->program)->codecs[SET_FIELD], code_bytes(code, pc, SIZE_MAX),
                      setting, &decoded))
        return cut_off(code, pc, mode);
    if (mode >= MODE_TABLE || decoded.shape->form->flow == FLOW_TEXT)
        return dialogue_instruction(code, &decoded, pc, mode);
    return plain_instruction(&decoded, pc, mode);
}

Framing operand_framing(const Operand *operand, bool japanese)
{
    if (operand->type == TYPE_NAME) return FRAMING_NAME;
    return operand->type == TYPE_COUNTED || (operand->repeats && japanese) ? FRAMING_COUNTED
                                                                           : FRAMING_TERMINATED;
}

typedef struct {
    const Code *code;
    const Labeller *labeller;
    int32_t pc;
    const Decoded *decoded;
    Text *text;
} Printer;

/* A target's is the pc that it leads to. */
static ALWAYS_INLINE int64_t number_of(const Printer *printer, size_t index, size_t item)
{
    OperandType type = printer->decoded->shape->operands[index].type;
    int32_t value = decoded_value(printer->decoded, index, item);
    return type == TYPE_TARGET   ? (printer->pc + value) & 0xFFFF
           : type == TYPE_SIGNED ? value
                                 : (int64_t)(uint32_t)value;
}

void field_add_record_number(const Code *code, const Labeller *labeller, Numbering numbering, Kind kind,
                             int64_t value, Text *text)
{
    NumberedIds ids = numbered_ids(numbering, field_scene(code->program, code->scene)->man.counts);
    int id = ids.zero + (int)value;
    bool is_context = numbering == NUMBERS_CONTEXTS || ids_hold(ids, id);
    const Symbol *symbol =
        is_context ? symbols_find(&code->program->symbols, KIND_CONTEXT, id, code->scene) : NULL;
    if (symbol)
        text_add(text, symbol->name);
    else if (!(ids_hold(ids, id) && labeller && labeller->context &&
               labeller->context(labeller->data, id, text)))
        kind_add_number(text, kind, value);
}

static ALWAYS_INLINE void add_number(const Printer *printer, size_t index, size_t item)
{
    const Operand *operand = &printer->decoded->shape->operands[index];
    const Symbols *symbols = &printer->code->program->symbols;
    const Labeller *labeller = printer->labeller;
    Text *text = printer->text;
    int64_t value = number_of(printer, index, item);
    if (operand->type == TYPE_TARGET) {
        if (!labeller || !labeller->label(labeller->data, (int32_t)value, text))
            kind_add_number(text, KIND_HEX, value);
    } else if (operand->type == TYPE_TILE) {
        kind_add_number(text, KIND_NUMBER, value & 0x7F);
        if (value & 0x80) text_add(text, ".5");
    } else if (operand->numbering) {
        field_add_record_number(printer->code, labeller, operand->numbering, operand->kind, value, text);
    } else if (symbols_may_name(symbols, operand->kind)) {
        symbols_add_name(symbols, text, operand->kind, value, printer->code->scene);
    } else {
        kind_add_number(text, operand->kind, value);
    }
}

static bool is_list(const Operand *operand)
{
    return operand->repeats && operand->type != TYPE_NAME;
}

/* Appends an operand, or an item of a list, from the start of `bytes`. Returns the rest of them. */
static Bytes add_item(const Printer *printer, size_t index, size_t item, Bytes bytes)
{
    const Operand *operand = &printer->decoded->shape->operands[index];
    if (operand->kind != KIND_TEXT && operand->type != TYPE_NAME) {
        add_number(printer, index, item);
        return bytes_from(bytes, is_list(operand) ? operand->size : bytes.size);
    }
    const Charset *charset = &field_program(printer->code->program)->charset;
    Framing framing = operand_framing(operand, charset->region == REGION_JAPAN);
    size_t size = is_list(operand) ? line_size(bytes, framing == FRAMING_COUNTED, false) : bytes.size;
    charset_quote(charset, bytes_slice(bytes, 0, size), framing, printer->text);
    return bytes_from(bytes, size);
}

static NEVER_INLINE void add_text_or_list(const Printer *printer, size_t index)
{
    Bytes bytes = decoded_bytes(printer->decoded, index);
    if (!is_list(&printer->decoded->shape->operands[index])) {
        add_item(printer, index, 0, bytes);
        return;
    }
    text_add_char(printer->text, '[');
    for (size_t item = 0; bytes.size; item++) {
        if (item) text_add(printer->text, ", ");
        bytes = add_item(printer, index, item, bytes);
    }
    text_add_char(printer->text, ']');
}

/* Unread bytes are listed only if some are not zero. */
static NEVER_INLINE void add_padding(const Printer *printer, const char *separator)
{
    uint8_t padding[8], any = 0;
    size_t count = 0;
    const Shape *shape = printer->decoded->shape;
    for (size_t i = 0; i < shape->operand_count; i++) {
        Bytes bytes = shape->operands[i].unread ? decoded_bytes(printer->decoded, i) : (Bytes){0};
        for (size_t j = 0; j < bytes.size; j++)
            any |= padding[count++] =
                bytes.data[j] & (shape->operands[i].type == TYPE_LOW_NIBBLE ? 0x0F : 0xFF);
    }
    if (!any) return;
    text_add(printer->text, separator);
    text_add(printer->text, "pad=[0x");
    text_add_bytes(printer->text, (Bytes){padding, count}, ", 0x");
    text_add_char(printer->text, ']');
}

/* That counts as none, so only the bytes themselves can say it. */
static bool has_negative_count(const Decoded *decoded)
{
    for (size_t i = 0; i < decoded->shape->operand_count; i++)
        if (decoded->shape->operands[i].counts) return decoded_value(decoded, i, 0) < 0;
    return false;
}

void field_format(const Code *code, const Instruction *instruction, const Labeller *labeller, Text *text)
{
    Decoded decoded;
    decode_again(code, instruction, &decoded);
    Printer printer = {code, labeller, instruction->pc, &decoded, text};
    const Shape *shape = decoded.shape;
    if (UNLIKELY(shape->varies && shape->codec->set == SET_EFFECT && has_negative_count(&decoded))) {
        text_add_bytes(text, (Bytes){decoded.start, decoded.size}, " ");
        return;
    }
    if (decoded.prefixed) {
        text_add_char(text, '@');
        field_add_record_number(code, labeller, NUMBERS_CONTEXTS, KIND_CONTEXT, instruction->prefix, text);
        text_add_char(text, ' ');
    }
    text_add_chars(text, shape->form->mnemonic, shape->mnemonic_length);

    for (unsigned left = shape->listed; left; left &= left - 1) {
        if (left == shape->listed)
            text_add(text, " ");
        else
            text_add(text, ", ");
        size_t index = (size_t)__builtin_ctz(left);
        if (shape->operands[index].repeats || shape->operands[index].kind == KIND_TEXT)
            add_text_or_list(&printer, index);
        else
            add_number(&printer, index, 0);
    }
    if (shape->padded) add_padding(&printer, shape->listed ? ", " : " ");
}

static const char *operand_kind_word(const Operand *operand)
{
    if (operand->type == TYPE_TARGET) return kind_word(KIND_CODE);
    if (operand->type == TYPE_NAME) return kind_word(KIND_TEXT);
    return operand->type == TYPE_TILE ? "tile"
                                      : kind_word(operand->kind == KIND_HEX ? KIND_NUMBER : operand->kind);
}

void field_list_operands(const Code *code, const Instruction *instruction, OperandList *operands)
{
    Decoded decoded = field_operands(code, instruction);
    Text text = {0};
    Printer printer = {code, NULL, instruction->pc, &decoded, &text};
    for (unsigned left = decoded.shape->listed; left; left &= left - 1) {
        size_t index = (size_t)__builtin_ctz(left);
        const Operand *operand = &decoded.shape->operands[index];
        bool is_text = operand->kind == KIND_TEXT || operand->type == TYPE_NAME;
        Bytes bytes = decoded_bytes(&decoded, index);
        for (size_t item = 0; bytes.size || (!item && !is_list(operand)); item++) {
            bytes = add_item(&printer, index, item, bytes);
            array_push(operands,
                       (OperandValue){operand->name, operand_kind_word(operand),
                                      is_text ? 0 : number_of(&printer, index, item), text_take(&text)});
        }
    }
}

void shape_add_syntax(const Shape *shape, Text *text)
{
    text_add(text, shape->form->mnemonic);
    const char *separator = " ";
    for (size_t i = 0; i < shape->operand_count; i++) {
        const Operand *operand = &shape->operands[i];
        if (!(shape->listed >> i & 1)) continue;
        bool list = is_list(operand);
        const char *quote = operand->kind == KIND_TEXT ? "\"" : "";
        text_printf(text, "%s%s%s%s%s%s", separator, list ? "[" : "", quote, operand->name, quote,
                    list ? ", ...]" : "");
        separator = ", ";
    }
}

bool field_form_info(const Isa *isa, const Program *program, size_t index, FormInfo *info)
{
    static const char *const certainties[] = {"checked against the game's code", "read from the disassembly",
                                              "inferred"};
    const Codec *codec = field_program(program)->codecs[isa - legaia_isas];
    if (index >= codec->table.count) return false;
    const Shape *shape = &codec->shapes[index];
    const Form *form = shape->form;
    *info = (FormInfo){
        shape, form->mnemonic, form->aliases, form->encoding, form->summary, certainties[form->certainty],
        ""};
    SCOPED Text syntax = {0};
    shape_add_syntax(shape, &syntax);
    FORMAT(info->syntax, "%s", text_string(&syntax));
    return true;
}
