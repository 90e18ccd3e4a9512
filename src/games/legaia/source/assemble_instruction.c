/* One line of source to one instruction, by the table's encoding. */
#include "base/lines.h"
#include "games/legaia/isa/listing.h"
#include "games/legaia/source/assembler.h"

#include <assert.h>

typedef struct {
    Assembler *assembler;
    Lexer *lexer;
    int32_t pc;
    const Shape *shape;
    Buffer bytes;
    size_t offsets[OPERANDS_LIMIT];
    size_t count_offset, count_size;
} Encoder;

bool parse_tile(Lexer *lexer, const char *what, int64_t *byte)
{
    Amount tile;
    if (!amount_take(lexer, what, KIND_NUMBER, PRECEDENCE_ANY, &tile) ||
        !amount_check(lexer, what, &tile, 0, OFF_STAGE))
        return false;
    *byte = tile.value;
    if (lexer_sees(lexer, ".") && tile.is_compound)
        return lexer_fail(lexer, "for half a tile after arithmetic, write it as (x + 1).5");
    if (!lexer_accept(lexer, ".") || lexer_accept(lexer, "0")) return true;
    *byte |= 0x80;
    return lexer_accept(lexer, "5") || lexer_fail(lexer, "a tile is whole, or ends in .5");
}

bool parse_record_number(Assembler *assembler, const char *what, Numbering numbering, NamedUse use,
                         Amount *amount)
{
    Lexer *lexer = &assembler->assembly.lexer;
    if (!amount_take(lexer, what, KIND_CONTEXT, PRECEDENCE_ANY, amount)) return false;
    if (!amount->symbol) return true;
    if (!assembler->assembly.final) { /* the partitions have yet to be counted */
        *amount = (Amount){.is_guess = true};
        return true;
    }
    const char *name = amount->symbol->name;
    NumberedIds ids = numbered_ids(numbering, assembler->counts);
    if (numbering != NUMBERS_CONTEXTS && !ids_hold(ids, amount->symbol->id))
        return lexer_fail_at(lexer, amount->start, "`%s` is not %s", name, ids.noun);
    if (numbering == NUMBERS_CONTEXTS && amount->symbol->id >= ID_EFFECTS)
        return lexer_fail_at(lexer, amount->start, "`%s` is no object, actor or cutscene", name);
    amount->value -= ids.zero;
    if (map_find(&assembler->record_names, bytes_hash(bytes_of_string(name), 0)))
        array_push(&assembler->draft.named, use);
    return true;
}

/* A signed field also takes its bits written unsigned, as in 0xffff. */
static bool add_sized(Lexer *lexer, const char *what, const Amount *amount, size_t size, bool is_signed,
                      Buffer *out)
{
    int64_t high = mask_of_size(size);
    buffer_add_le(out, size, (uint32_t)amount->value);
    return amount_check(lexer, what, amount, is_signed ? -(high + 1) / 2 : 0,
                        is_signed && !amount->is_bits ? high / 2 : high);
}

/* Passes the comma between two items; false at the closing bracket. */
static bool more_items(Lexer *lexer, size_t count)
{
    return count ? lexer_accept(lexer, ",") : !lexer_sees(lexer, "]");
}

bool parse_list(Lexer *lexer, const char *what, Kind kind, size_t size, Buffer *out)
{
    if (!lexer_expect(lexer, "[")) return false;
    Amount item;
    for (size_t count = 0; more_items(lexer, count); count++)
        if (!amount_take(lexer, what, kind, PRECEDENCE_ANY, &item) ||
            !add_sized(lexer, what, &item, size, false, out))
            return false;
    return lexer_expect(lexer, "]");
}

static void follow_former_pc(const Assembly *assembly, int64_t *target)
{
    Word name;
    FORMAT(name.chars, FORMER_PC_LABEL, (unsigned)*target);
    const Label *label = assembly_find_label(assembly, assembly->scope, &name);
    if (label) *target = label->value;
}

static bool parse_target(Encoder *encoder, const Operand *operand, const char *what, int64_t *offset)
{
    Lexer *lexer = encoder->lexer;
    Amount amount;
    if (!amount_take(lexer, what, KIND_CODE, PRECEDENCE_ANY, &amount)) return false;
    if (!amount.has_label && !amount_check(lexer, what, &amount, 0, UINT16_MAX)) return false;
    int64_t target = amount.is_guess ? encoder->pc & ~1 : (int32_t)amount.value;
    if (!amount.has_label && !amount.is_guess) follow_former_pc(lexer->assembly, &target);
    bool high_form = encoder->shape->operands[0].fixed >= 0xD0;
    *offset = target - encoder->pc - (int64_t)encoder->bytes.count - operand->origin - high_form;
    if (!operand->in_words) return true;
    *offset /= 2;
    return target % 2 == 0 || lexer_fail_at(lexer, amount.start, "an effect can jump only to an even offset");
}

static bool parse_number(Encoder *encoder, const Operand *operand, const char *what)
{
    Assembler *assembler = encoder->assembler;
    NamedUse use = {assembler->assembly.scope, encoder->pc + (int32_t)encoder->bytes.count};
    Amount amount;
    return (operand->numbering ? parse_record_number(assembler, what, operand->numbering, use, &amount)
                               : amount_take(encoder->lexer, what, operand->kind, PRECEDENCE_ANY, &amount)) &&
           add_sized(encoder->lexer, what, &amount, operand->size, operand->type == TYPE_SIGNED,
                     &encoder->bytes);
}

static bool parse_item(Encoder *encoder, const Operand *operand)
{
    const Charset *charset = &encoder->assembler->program->charset;
    char what[24];
    FORMAT(what, "`%s`", operand->name);
    int64_t value = 0;
    switch (operand->type) {
    case TYPE_NAME:
    case TYPE_TEXT:
    case TYPE_COUNTED:
        return charset_parse(charset, encoder->lexer,
                             operand_framing(operand, charset->region == REGION_JAPAN), &encoder->bytes);
    case TYPE_LOW_NIBBLE:
        if (!lexer_amount(encoder->lexer, what, operand->kind, 0, 15, &value)) return false;
        value |= operand->fixed & 0xF0;
        break;
    case TYPE_FLAG:
        if (!lexer_amount(encoder->lexer, what, KIND_FLAG, 0, STORY_FLAG_COUNT - 1, &value)) return false;
        value = (value & 0xFF) << 8 | operand->fixed | value >> 8;
        break;
    case TYPE_TILE:
        if (!parse_tile(encoder->lexer, what, &value)) return false;
        break;
    case TYPE_TARGET:
        if (!parse_target(encoder, operand, what, &value)) return false;
        break;
    default: return parse_number(encoder, operand, what);
    }
    buffer_add_le(&encoder->bytes, operand->size, (uint32_t)value);
    return true;
}

static bool parse_array(Encoder *encoder, const Operand *operand)
{
    Lexer *lexer = encoder->lexer;
    const char *start = lexer->token.start;
    size_t count = 0, before = encoder->bytes.count;
    if (operand->type == TYPE_NAME) {
        if (!parse_item(encoder, operand)) return false;
        count = encoder->bytes.count - before;
    } else {
        if (!lexer_expect(lexer, "[")) return false;
        for (; more_items(lexer, count); count++)
            if (!parse_item(encoder, operand)) return false;
        if (!lexer_expect(lexer, "]")) return false;
    }

    uint8_t *bytes = encoder->bytes.items;
    assert(bytes); /* the opcode is there */
    size_t wanted = operand->repeat;
    if (operand->repeats == REPEAT_MASK_BITS)
        wanted =
            (size_t)__builtin_popcount(camera_slots(bytes[encoder->offsets[1]], bytes[encoder->offsets[2]]));
    if (operand->repeats == REPEAT_N) {
        size_t n = MIN(count / operand->repeat, encoder->count_size == 1 ? UINT8_MAX : INT16_MAX);
        store_le(bytes + encoder->count_offset, encoder->count_size, (uint32_t)n);
        wanted *= n;
    }
    return count == wanted ||
           lexer_fail_at(lexer, start, "`%s` takes %zu items here, not %zu", operand->name, wanted, count);
}

static size_t unread_size(const Operand *operand)
{
    return operand->unread ? (size_t)operand->size * MAX(operand->repeat, 1) : 0;
}

static bool parse_padding(Encoder *encoder)
{
    const char *start = encoder->lexer->token.start;
    SCOPED Buffer padding = {0};
    bool ok = lexer_expect(encoder->lexer, "pad") && lexer_expect(encoder->lexer, "=") &&
              parse_list(encoder->lexer, "a byte", KIND_HEX, 1, &padding);
    size_t used = 0;
    for (size_t i = 0; ok && i < encoder->shape->operand_count; i++) {
        const Operand *operand = &encoder->shape->operands[i];
        for (size_t j = 0; j < unread_size(operand); j++, used++) {
            uint8_t *byte = &encoder->bytes.items[encoder->offsets[i] + j];
            uint8_t given = (uint8_t)bytes_le(buffer_bytes(&padding), used, 1);
            *byte = operand->type == TYPE_LOW_NIBBLE ? *byte | given : given;
        }
    }
    ok = ok && (used == padding.count ||
                lexer_fail_at(encoder->lexer, start, "this instruction has %zu unread byte%s", used,
                              plural((int64_t)used)));
    return ok;
}

static bool fail_with_syntax(Encoder *encoder, const char *problem)
{
    SCOPED Text syntax = {0};
    shape_add_syntax(encoder->shape, &syntax);
    lexer_set_error(encoder->lexer, encoder->lexer->token.start, "%s; write `%s`", problem,
                    text_string(&syntax));
    return false;
}

/* `prefix` is a context's id, or negative. */
static bool parse_operands(Encoder *encoder, int64_t prefix)
{
    Lexer *lexer = encoder->lexer;
    bool first = true;
    for (size_t i = 0; i < encoder->shape->operand_count; i++) {
        const Operand *operand = &encoder->shape->operands[i];
        encoder->offsets[i] = encoder->bytes.count;
        if (operand->counts) {
            encoder->count_offset = encoder->bytes.count;
            encoder->count_size = operand->size;
        }
        if (operand->type == TYPE_FIXED || operand->counts || operand->unread) {
            *buffer_extend(&encoder->bytes, MAX(unread_size(operand), operand->size)) = operand->fixed;
        } else {
            if (lexer->token.kind == TOKEN_END) return fail_with_syntax(encoder, "too few operands");
            if (!first && !lexer_expect(lexer, ",")) return false;
            if (!(operand->repeats ? parse_array(encoder, operand) : parse_item(encoder, operand)))
                return false;
            first = false;
        }
        if (i == 0 && prefix >= 0) {
            encoder->bytes.items[0] |= 0x80;
            array_push(&encoder->bytes, (uint8_t)prefix);
        }
    }
    if (lexer->token.kind == TOKEN_END) return true;
    if (!first && !lexer_expect(lexer, ",")) return false;
    return lexer_sees(lexer, "pad") ? parse_padding(encoder) : fail_with_syntax(encoder, "too many operands");
}

/* Operands can select a form too, so the bytes must read back as the one that was written. */
static bool encode(Encoder *encoder, int64_t prefix, const char *start)
{
    const FieldProgram *program = encoder->assembler->program;
    if (!parse_operands(encoder, prefix)) return false;
    const char *mnemonic = encoder->shape->form->mnemonic;
    const Codec *codec = encoder->shape->codec;
    Setting setting = {codec->set == SET_FIELD && field_is_japanese(&program->base),
                       encoder->shape->form == &field_forms[FORM_BOX_HIDE],
                       .leftovers = encoder->shape->form == &field_forms[FORM_LEFTOVER_TEXT],
                       .heads_variant =
                           codec->set == SET_IDLE && encoder->shape < &codec->shapes[FORM_FIRST_MOTION]};
    Decoded decoded;
    buffer_add_le(&encoder->bytes, 2, UINT16_MAX); /* one form is told by what follows it */
    codec_decode(codec, buffer_bytes(&encoder->bytes), setting, &decoded);
    encoder->bytes.count -= 2;
    if (prefix >= 0 && (!decoded.prefixed || setting.after_page))
        return lexer_fail_at(encoder->lexer, start, "`%s` cannot take a prefix", mnemonic);
    return decoded.shape == encoder->shape ||
           lexer_fail_at(encoder->lexer, start, "with these operands, the game would read `%s` as `%s`",
                         mnemonic, decoded.shape->form->mnemonic);
}

static const Shape *shape_by_mnemonic(const Codec *codec, bool japanese, const char *word)
{
    for (size_t i = codec->set == SET_FIELD && !japanese ? FORM_LEFTOVER_TEXT : 0; i < codec->table.count;
         i++) {
        const char *mnemonic = codec->table.forms[i].mnemonic;
        if ((word[0] | 0x20) == mnemonic[0] && strcasecmp(word, mnemonic) == 0) return &codec->shapes[i];
    }
    return NULL;
}

static bool find_shape(Encoder *encoder, const char *word, const char *start)
{
    const Codec *codec = encoder->assembler->program->codecs[draft_set(&encoder->assembler->draft)];
    bool japanese = field_is_japanese(&encoder->assembler->program->base);
    if ((encoder->shape = shape_by_mnemonic(codec, japanese, word))) return true;

    Suggestion suggestion = {.typed = word};
    for (size_t i = codec->table.first_plain; i < codec->table.count; i++) {
        const char *mnemonic = codec->table.forms[i].mnemonic;
        suggestion_offer(&suggestion, mnemonic);
        if (!shape_matches(&codec->shapes[i], word)) continue;
        if (encoder->shape)
            return lexer_fail_at(encoder->lexer, start,
                                 "`%s` covers several instructions, such as `%s` and `%s`; name one", word,
                                 encoder->shape->form->mnemonic, mnemonic);
        encoder->shape = shape_by_mnemonic(codec, japanese, mnemonic);
    }
    encoder->lexer->error_at = start;
    return encoder->shape || fail_unknown(encoder->lexer->error, "instruction", &suggestion);
}

/* A line such as `4c 51 11 1d 00 3c` stands for those bytes. */
static bool take_hex_line(Lexer *lexer, Buffer *out)
{
    const char *at = lexer->token.start;
    size_t before = out->count;
    while (strspn(at, "0123456789abcdefABCDEF") == 2 && (at[2] == '\0' || strchr(" \t;", at[2]))) {
        array_push(out, (uint8_t)strtoul(at, NULL, 16));
        at = skip_spaces(at + 2);
    }
    if (out->count == before || (*at && *at != ';')) {
        out->count = before;
        return false;
    }
    lexer_restart(lexer, at);
    return true;
}

static bool parse_prefix(Encoder *encoder, int64_t *prefix)
{
    NamedUse use = {encoder->assembler->assembly.scope, encoder->pc + 1};
    Amount context;
    if (!parse_record_number(encoder->assembler, "a context", NUMBERS_CONTEXTS, use, &context)) return false;
    *prefix = context.value;
    return amount_check(encoder->lexer, "a context", &context, 0, UINT8_MAX);
}

bool parse_instruction(Assembler *assembler, Lexer *lexer)
{
    Encoder encoder = {assembler, lexer, draft_pc(&assembler->draft)};
    Buffer *out = assembler->draft.out;
    if (take_hex_line(lexer, out)) return true;

    int64_t prefix = -1;
    if (lexer_accept(lexer, "@") && !parse_prefix(&encoder, &prefix)) return false;
    const char *start = lexer->token.start;
    Word word = lexer_dotted(lexer);
    if (!word.chars[0]) return lexer_fail_expected(lexer, "an instruction");
    bool ok = find_shape(&encoder, word.chars, start) && encode(&encoder, prefix, start);
    if (ok) buffer_add(out, buffer_bytes(&encoder.bytes));
    array_free(&encoder.bytes);
    return ok;
}
