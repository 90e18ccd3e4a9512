#include "games/legaia/isa/codec.h"

#include "base/match.h"
#include "games/legaia/text/charset.h"

#include <assert.h>

static const struct {
    const char *word;
    OperandType type;
    uint8_t size;
    Kind kind;
    int8_t origin;
    bool in_words;
    Numbering numbering;
} types[] = {
    {"u8", TYPE_UNSIGNED, 1, KIND_NUMBER},
    {"s8", TYPE_SIGNED, 1, KIND_NUMBER},
    {"u16", TYPE_UNSIGNED, 2, KIND_NUMBER},
    {"s16", TYPE_SIGNED, 2, KIND_NUMBER},
    {"u24", TYPE_UNSIGNED, 3, KIND_NUMBER},
    {"s24", TYPE_SIGNED, 3, KIND_NUMBER},
    {"u32", TYPE_UNSIGNED, 4, KIND_NUMBER},
    {"hex", TYPE_UNSIGNED, 1, KIND_HEX},
    {"bit", TYPE_UNSIGNED, 1, KIND_NUMBER},
    {"context", TYPE_UNSIGNED, 1, KIND_CONTEXT, .numbering = NUMBERS_CONTEXTS},
    {"lo4", TYPE_LOW_NIBBLE, 1, KIND_NUMBER},
    {"tile", TYPE_TILE, 1, KIND_NUMBER},
    {"flag12", TYPE_FLAG, 2, KIND_FLAG},
    {"rel16", TYPE_TARGET, 2, KIND_NUMBER},
    {"bytes", TYPE_UNSIGNED, 1, KIND_HEX},
    {"name", TYPE_NAME, 1, KIND_TEXT},
    {"text", TYPE_TEXT, 0, KIND_TEXT},
    {"counted", TYPE_COUNTED, 0, KIND_TEXT},
    {"link", TYPE_TARGET, 2, KIND_NUMBER, -2},
    {"words", TYPE_TARGET, 2, KIND_NUMBER, 2, true},
    {"cutscene", TYPE_UNSIGNED, 1, KIND_NUMBER, .numbering = NUMBERS_CONTEXTS},
    {"fx8", TYPE_UNSIGNED, 1, KIND_NUMBER, .numbering = NUMBERS_EFFECTS_FROM_1},
    {"fx16", TYPE_SIGNED, 2, KIND_NUMBER, .numbering = NUMBERS_EFFECTS},
    {"actor16", TYPE_SIGNED, 2, KIND_NUMBER, .numbering = NUMBERS_ACTORS},
};

/* Reads a set such as 00-63,FF, and returns its first member. */
static uint8_t parse_selector(const char *set, unsigned offset, Shape *shape)
{
    assert(shape->selector_count < SELECTORS_LIMIT);
    Selector *selector = &shape->selectors[shape->selector_count++];
    selector->offset = (uint8_t)offset;
    for (const char *at = set;;) {
        char *end = NULL;
        unsigned long low = strtoul(at, &end, 16), high = *end == '-' ? strtoul(end + 1, &end, 16) : low;
        for (; low <= high; low++)
            selector->allowed[low / 64] |= UINT64_C(1) << low % 64;
        if (*end != ',') return (uint8_t)strtoul(set, NULL, 16);
        at = end + 1;
    }
}

static void parse_repeat(const char *count, Operand *operand)
{
    char *end = NULL;
    operand->repeat = (uint8_t)MAX(strtoul(count, &end, 10), 1);
    operand->repeats = *end == ']' ? REPEAT_FIXED : *end == 'k' ? REPEAT_MASK_BITS : REPEAT_N;
}

static void parse_operand(const char *word, unsigned offset, Shape *shape, Operand *operand)
{
    size_t name_length = strcspn(word, ": ");
    if (word[name_length] != ':') {
        *operand = (Operand){.type = TYPE_FIXED, .size = 1, .fixed = parse_selector(word, offset, shape)};
        return;
    }
    const char *type = word + name_length + 1;
    size_t type_length = strcspn(type, "[= "), i = 0;
    while (strlen(types[i].word) != type_length || !starts_with(type, types[i].word))
        i++;

    assert(name_length < sizeof operand->name);
    memcpy(operand->name, word, name_length);
    operand->type = types[i].type;
    operand->size = types[i].size;
    operand->origin = types[i].origin;
    operand->numbering = types[i].numbering;
    operand->in_words = types[i].in_words;
    operand->kind = kind_named(legaia_kinds, word, name_length) == KIND_ANY
                        ? types[i].kind
                        : kind_named(legaia_kinds, word, name_length);
    operand->unread = same(operand->name, "_");
    operand->counts = same(operand->name, "n") && strchr(word, '[');

    const char *suffix = type + type_length;
    if (*suffix == '[') parse_repeat(suffix + 1, operand);
    bool by_high_byte = operand->size == 2 && operand->type != TYPE_FLAG;
    if (*suffix == '=') operand->fixed = parse_selector(suffix + 1, offset + by_high_byte, shape);
}

static void parse_shape(const Form *form, Shape *shape)
{
    FormFlow flow = form->flow;
    shape->form = form;
    shape->falls_through =
        flow != FLOW_JUMP && flow != FLOW_STOP && flow != FLOW_INVALID && flow < FLOW_RESTART;
    shape->waits = flow == FLOW_WAIT || flow == FLOW_PARK || flow == FLOW_PAUSE;
    shape->mnemonic_length = strlen(form->mnemonic);
    unsigned offset = 0;
    for (const char *word = form->encoding; word; word = strchr(word, ' ') ? strchr(word, ' ') + 1 : NULL) {
        assert(shape->operand_count < OPERANDS_LIMIT);
        uint8_t index = shape->operand_count++;
        Operand *operand = &shape->operands[index];
        parse_operand(word, offset, shape, operand);
        shape->varies |= operand->repeats || !operand->size;
        shape->padded |= operand->unread;
        if (operand->type != TYPE_FIXED && !operand->unread && !operand->counts) shape->listed |= 1U << index;
        if (operand->type == TYPE_TARGET && shape->target_count++ == 0) shape->first_target = index;
        shape->size = shape->offsets[shape->operand_count] = offset += operand->size;
    }
}

static bool selector_allows(const Selector *selector, unsigned byte)
{
    return selector->allowed[byte / 64] >> byte % 64 & 1;
}

Codec *codec_new(FormSet set)
{
    static const FormTable *const tables[SET_COUNT] = {&field_table, &effect_table, &idle_table};
    Codec *codec = allocate(1, sizeof *codec);
    codec->set = set;
    codec->table = *tables[set];
    codec->shapes = allocate(codec->table.count, sizeof *codec->shapes);
    memset(codec->prefixed, true, sizeof codec->prefixed);
    for (size_t i = codec->table.count; i--;) {
        Shape *shape = &codec->shapes[i];
        shape->codec = codec;
        parse_shape(&codec->table.forms[i], shape);
        const Selector *second = shape->selectors[1].offset == 1 ? &shape->selectors[1] : NULL;
        for (unsigned opcode = 0; opcode < 256 && i >= codec->table.first_plain; opcode++) {
            if (!selector_allows(&shape->selectors[0], opcode)) continue;
            codec->prefixed[opcode] = false;
            for (unsigned next = 0; next < 256; next++)
                if (!second || selector_allows(second, next))
                    codec->first_candidate[opcode][next] = (uint16_t)i;
        }
    }
    return codec;
}

void codec_free(Codec *codec)
{
    if (codec) free(codec->shapes);
    free(codec);
}

/* `shift` is 1 if a prefix byte follows the opcode. The index has already matched the opcode itself. */
static ALWAYS_INLINE bool shape_selected(const Shape *shape, Bytes bytes, unsigned shift)
{
    for (size_t i = 1; i < shape->selector_count; i++)
        if (!selector_allows(&shape->selectors[i], bytes_le(bytes, shape->selectors[i].offset + shift, 1)))
            return false;
    return true;
}

/* A count, and that many Shift-JIS characters or escapes. 1F starts a western line. */
static bool is_leftover_line(Bytes bytes)
{
    size_t size = line_size(bytes, true, false);
    if (bytes.data[0] == 0 || bytes.data[0] >= 0x1F || size > bytes.size) return false;
    for (size_t at = 1; at < size; at += 2) {
        uint8_t lead = bytes.data[at], trail = bytes.data[at + 1];
        bool is_character = leads_shift_jis(lead) && trail >= 0x40 && trail <= 0xFC && trail != 0x7F;
        if (!is_character && lead < 0xF0) return false;
    }
    return true;
}

static ALWAYS_INLINE const Shape *shape_by_opcode(const Codec *codec, Bytes bytes, bool prefixed)
{
    uint8_t opcode = bytes.data[0] & (prefixed ? 0x7F : 0xFF);
    const Shape *shape = &codec->shapes[codec->first_candidate[opcode][bytes_le(bytes, 1 + prefixed, 1)]];
    while (!shape_selected(shape, bytes, prefixed)) /* each opcode's forms cover it */
        while (!selector_allows(&(++shape)->selectors[0], opcode))
            continue;
    return shape;
}

static const Shape *shape_in_setting(const Codec *codec, Bytes bytes, Setting setting)
{
    if (setting.japanese && bytes.data[0] < 0x20) return &codec->shapes[FORM_COUNTED_TEXT];
    if (setting.leftovers && is_leftover_line(bytes)) return &codec->shapes[FORM_LEFTOVER_TEXT];
    if (setting.after_page && BYTES_MATCH(bytes, 0, "\x4C\xFE")) return &codec->shapes[FORM_BOX_HIDE];
    if (setting.heads_variant)
        return &codec->shapes[BYTES_MATCH(bytes, 0, "\xFF\xFF") ? FORM_LAST_VARIANT : FORM_VARIANT];
    return shape_by_opcode(codec, bytes, codec->prefixed[bytes.data[0]]);
}

static size_t array_size(const Operand *operand, const Decoded *decoded, Bytes bytes, size_t at, size_t n,
                         bool japanese)
{
    size_t items = operand->repeat * (operand->repeats == REPEAT_N ? n : 1);
    if (operand->repeats == REPEAT_MASK_BITS) {
        unsigned control = bytes_le(bytes, decoded->measured[1], 1),
                 mask = bytes_le(bytes, decoded->measured[2], 1);
        items = (size_t)__builtin_popcount(camera_slots(control, mask));
    }
    if (operand->type != TYPE_TEXT) return items * operand->size;
    size_t size = 0;
    while (items--)
        size += line_size(bytes_from(bytes, at + size), japanese, false);
    return size;
}

static NEVER_INLINE bool measure_operands(Decoded *decoded, Bytes bytes, bool japanese)
{
    size_t at = decoded->prefixed, n = 0;
    for (size_t i = 0; i < decoded->shape->operand_count; i++) {
        const Operand *operand = &decoded->shape->operands[i];
        decoded->measured[i] = (uint32_t)at;
        if (operand->counts) n = (size_t)MAX((int16_t)bytes_le(bytes, at, operand->size), 0);
        if (operand->repeats)
            at += array_size(operand, decoded, bytes, at, n, japanese);
        else
            at += operand->size ? operand->size
                  : decoded->shape->form->effects.concern == CONCERN_SHOP
                      ? line_size(bytes_from(bytes, at), false, false)
                      : line_size(bytes_from(bytes, at), operand->type == TYPE_COUNTED, true);
    }
    decoded->size = decoded->measured[decoded->shape->operand_count] = (uint32_t)at;
    return at <= bytes.size;
}

static ALWAYS_INLINE bool decode_as(const Codec *codec, const Shape *shape, Bytes bytes, bool japanese,
                                    Decoded *decoded)
{
    decoded->shape = shape;
    decoded->start = bytes.data;
    decoded->prefixed = codec->prefixed[bytes.data[0]];
    decoded->prefix = decoded->prefixed || (bytes.data[0] >= 0xD0 && codec->set == SET_FIELD)
                          ? (int)bytes_le(bytes, 1, 1)
                          : -1;

    if (shape->varies) return measure_operands(decoded, bytes, japanese);
    decoded->size = shape->size + decoded->prefixed;
    return decoded->size <= bytes.size;
}

bool codec_decode_as(const Shape *shape, Bytes bytes, bool japanese, Decoded *decoded)
{
    return decode_as(shape->codec, shape, bytes, japanese, decoded);
}

/* Out of line, so that the usual case stays small. */
static NEVER_INLINE bool decode_in_setting(const Codec *codec, Bytes bytes, Setting setting, Decoded *decoded)
{
    return decode_as(codec, shape_in_setting(codec, bytes, setting), bytes, setting.japanese, decoded);
}

bool codec_decode(const Codec *codec, Bytes bytes, Setting setting, Decoded *decoded)
{
    if (!bytes.size) return false;
    if (UNLIKELY(bytes.data[0] < 0x20 || setting.after_page || setting.heads_variant))
        return decode_in_setting(codec, bytes, setting, decoded);
    const Shape *shape = codec->prefixed[bytes.data[0]]
                             ? shape_by_opcode(codec, bytes, true)
                             : shape_by_opcode(codec, bytes, false); /* a branch is faster here */
    return decode_as(codec, shape, bytes, setting.japanese, decoded);
}

static bool has_alias(const Form *form, const char *word)
{
    size_t length = strlen(word);
    for (const char *alias = form->aliases; *alias; alias += *alias == ',') {
        size_t alias_length = strcspn(alias, ",");
        if (alias_length == length && strncasecmp(alias, word, length) == 0) return true;
        alias += alias_length;
    }
    return false;
}

static bool starts_with_bytes(const Codec *codec, const Shape *shape, Bytes bytes)
{
    if (bytes.size == 0) return false;
    bool prefixed = codec->prefixed[bytes.data[0]];
    for (size_t i = 0; i < shape->selector_count; i++) {
        size_t offset = shape->selectors[i].offset + (i && prefixed);
        unsigned mask = i == 0 && prefixed ? 0x7F : 0xFF;
        if (offset < bytes.size && !selector_allows(&shape->selectors[i], bytes.data[offset] & mask))
            return false;
    }
    return true;
}

bool shape_matches(const Shape *shape, const char *word)
{
    const Codec *codec = shape->codec;
    if (glob_matches_any_case(word, shape->form->mnemonic) || has_alias(shape->form, word)) return true;
    if (codec->set != SET_FIELD) return false; /* bytes name a field instruction */
    for (size_t i = 0; i < codec->table.count; i++)
        if (strcasecmp(word, field_forms[i].mnemonic) == 0) return false; /* `face` is also hex */

    SCOPED Buffer bytes = {0};
    return shape >= &codec->shapes[FORM_FIRST_PLAIN] && parse_hex_bytes(word, &bytes, IGNORED) &&
           starts_with_bytes(codec, shape, buffer_bytes(&bytes));
}
