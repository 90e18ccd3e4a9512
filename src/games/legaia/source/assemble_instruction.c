/* One line of source to one instruction, by the table's encoding. */
#include "base/lines.h"
#include "games/legaia/isa/listing.h"
#include "games/legaia/source/assemble.h"

#include <assert.h>

typedef struct {
    const InstructionSource *source;
    Lexer *lexer;
    const Shape *shape;
    Buffer bytes;
    size_t offsets[OPERANDS_LIMIT];
    size_t count_offset, count_size;
} Encoder;

/* Takes a number or a name of `kind`, in [low, high]. */
static bool parse_bounded(const InstructionSource *source, const char *what, Kind kind, int64_t low,
                          int64_t high, int64_t *value)
{
    Lexer *lexer = &source->assembly->lexer;
    const char *start = lexer->token.start;
    if (lexer->token.kind != TOKEN_NAME || kind_class(kind) == CLASS_NOTATION)
        return lexer_number(lexer, what, low, high, value);
    Word name;
    if (!lexer_name(lexer, what, &name)) return false;

    const Symbols *own = &source->program->base.symbols;
    const Symbol *symbol = symbols_named(own, kind, name.chars, source->scene);
    if (!symbol && source->retail) symbol = symbols_named(source->retail, kind, name.chars, EVERY_SCENE);
    *value = symbol ? symbol->id : 0;
    if (!source->assembly->final) return true;
    if (symbol)
        return (*value >= low && *value <= high) ||
               lexer_fail_at(lexer, start, "`%s` is %lld, too large for %s", name.chars, (long long)*value,
                             what);

    Suggestion suggestion = {.typed = name.chars};
    symbols_suggest(own, kind, source->scene, &suggestion);
    if (source->retail) symbols_suggest(source->retail, kind, EVERY_SCENE, &suggestion);
    lexer->error_at = start;
    return fail_unknown(lexer->error, kind_word(kind), &suggestion);
}

bool field_parse_tile(Lexer *lexer, const char *what, int64_t *byte)
{
    if (!lexer_number(lexer, what, 0, OFF_STAGE, byte)) return false;
    if (!lexer_accept(lexer, ".") || lexer_accept(lexer, "0")) return true;
    *byte |= 0x80;
    return lexer_accept(lexer, "5") || lexer_fail(lexer, "a tile is whole, or ends in .5");
}

/* A signed field also takes its bits written unsigned, as in 0xffff. */
static bool parse_sized(const InstructionSource *source, const char *what, Kind kind, size_t size,
                        bool is_signed, Buffer *out)
{
    int64_t high = mask_of_size(size), value = 0;
    const Token *token = &source->assembly->lexer.token;
    bool in_hex = strspn(token->start, "0123456789") < token->length;
    if (!parse_bounded(source, what, kind, is_signed ? -(high + 1) / 2 : 0,
                       is_signed && !in_hex ? high / 2 : high, &value))
        return false;
    buffer_add_le(out, size, (uint32_t)value);
    return true;
}

/* Passes the comma between two items; false at the closing bracket. */
static bool more_items(Lexer *lexer, size_t count)
{
    return count ? lexer_accept(lexer, ",") : !lexer_sees(lexer, "]");
}

bool field_parse_list(const InstructionSource *source, const char *what, Kind kind, size_t size, Buffer *out)
{
    Lexer *lexer = &source->assembly->lexer;
    if (!lexer_expect(lexer, "[")) return false;
    for (size_t count = 0; more_items(lexer, count); count++)
        if (!parse_sized(source, what, kind, size, false, out)) return false;
    return lexer_expect(lexer, "]");
}

static void follow_former_pc(const InstructionSource *source, int64_t *target)
{
    Word name;
    FORMAT(name.chars, FORMER_PC_LABEL, (unsigned)*target);
    const Label *label = assembly_find_label(source->assembly, source->scope, &name);
    if (label) *target = label->value;
}

static bool parse_target(Encoder *encoder, const Operand *operand, const char *what, int64_t *offset)
{
    const InstructionSource *source = encoder->source;
    int64_t target = 0;
    bool is_label = encoder->lexer->token.kind == TOKEN_NAME;
    bool ok = is_label ? assembly_label(source->assembly, source->scope, source->pc, &target)
                       : lexer_number(encoder->lexer, what, 0, UINT16_MAX, &target);
    if (!is_label) follow_former_pc(source, &target);
    bool high_form = encoder->shape->operands[0].fixed >= 0xD0;
    *offset = target - source->pc - (int64_t)encoder->bytes.count - operand->origin - high_form;
    if (!operand->in_words) return ok;
    *offset /= 2;
    return ok && (target % 2 == 0 || lexer_fail(encoder->lexer, "an effect can jump only to an even offset"));
}

static bool parse_item(Encoder *encoder, const Operand *operand)
{
    const InstructionSource *source = encoder->source;
    const Charset *charset = &source->program->charset;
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
        if (!parse_bounded(source, what, operand->kind, 0, 15, &value)) return false;
        value |= operand->fixed & 0xF0;
        break;
    case TYPE_FLAG:
        if (!parse_bounded(source, what, KIND_FLAG, 0, STORY_FLAG_COUNT - 1, &value)) return false;
        value = (value & 0xFF) << 8 | operand->fixed | value >> 8;
        break;
    case TYPE_TILE:
        if (!field_parse_tile(encoder->lexer, what, &value)) return false;
        break;
    case TYPE_TARGET:
        if (!parse_target(encoder, operand, what, &value)) return false;
        break;
    default:
        return parse_sized(source, what, operand->kind, operand->size, operand->type == TYPE_SIGNED,
                           &encoder->bytes);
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
              field_parse_list(encoder->source, "a byte", KIND_HEX, 1, &padding);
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
    const FieldProgram *program = encoder->source->program;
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
    const Codec *codec = encoder->source->program->codecs[encoder->source->set];
    bool japanese = field_is_japanese(&encoder->source->program->base);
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

bool field_assemble_instruction(const InstructionSource *source, Buffer *out)
{
    Encoder encoder = {.source = source, .lexer = &source->assembly->lexer};
    Lexer *lexer = encoder.lexer;
    if (take_hex_line(lexer, out)) return true;

    int64_t prefix = -1;
    if (lexer_accept(lexer, "@") && !parse_bounded(source, "a context", KIND_CONTEXT, 0, UINT8_MAX, &prefix))
        return false;
    const char *start = lexer->token.start;
    Word word = lexer_dotted(lexer);
    if (!word.chars[0]) return lexer_fail_expected(lexer, "an instruction");
    bool ok = find_shape(&encoder, word.chars, start) && encode(&encoder, prefix, start);
    if (ok) buffer_add(out, buffer_bytes(&encoder.bytes));
    array_free(&encoder.bytes);
    return ok;
}
