/* The lines of a source file: labels, directives and commands. */
#include "games/ffl3/source/assemble.h"
#include "games/ffl3/isa/listing.h"

typedef struct {
    Assembly assembly;
    CommandSource source;
    Assembled *result;
    bool led_to; /* the last command falls through to here */
} Acc24Assembler;

static int32_t segment_end(const Segment *segment)
{
    return segment->address + (int32_t)segment->bytes.count;
}

static void drop_empty_segment(Assembled *result)
{
    if (!result->segments.count || array_last(&result->segments)->bytes.count) return;
    array_free(&array_last(&result->segments)->bytes);
    result->segments.count--;
}

static void begin_segment(Acc24Assembler *assembler, int32_t address)
{
    Assembled *result = assembler->result;
    drop_empty_segment(result);
    array_push(&result->segments, (Segment){address, .line = assembler->assembly.line_number});
    assembler->led_to = false;
}

static const Symbol *find_name(const CommandSource *source, Kind kind, const char *name)
{
    const Symbol *symbol = symbols_named(source->defined, kind, name, 0);
    return symbol ? symbol : symbols_named(source->known, kind, name, 0);
}

static bool unknown_name(const CommandSource *source, Kind kind, const char *name, const char *at)
{
    Assembly *assembly = source->assembly;
    Suggestion suggestion = {.typed = name};
    symbols_suggest(source->defined, kind, 0, &suggestion);
    symbols_suggest(source->known, kind, 0, &suggestion);
    array_each (label, &assembly->labels)
        suggestion_offer(&suggestion, label->name.chars);
    array_each (constant, &assembly->constants)
        suggestion_offer(&suggestion, constant->name.chars);
    assembly->lexer.error_at = at;
    return fail_unknown(assembly->error, kind == KIND_VARIABLE ? "variable" : "label", &suggestion);
}

/* 5dcf, or 0c:5dcf with the bank that scripts see there. */
static bool parse_hex_address(Lexer *lexer, int64_t *address)
{
    const char *start = lexer->token.start;
    if (!lexer_accept_hex(lexer, address)) return lexer_fail_expected(lexer, "an address or a name");
    int64_t bank = *address;
    if (!lexer_accept(lexer, ":")) return true;
    if (!lexer_accept_hex(lexer, address)) return lexer_fail_expected(lexer, "an address");
    return *address < BANKED_ROM || *address >= ROM_END || bank == SCRIPT_BANK ||
           lexer_fail_at(lexer, start, "scripts see only bank 0c at this address");
}

/* A label hides a name, and either hides hex, bare or as in sub_46d8. Only a name can put a variable in the
 * direct page. */
static bool parse_base(const CommandSource *source, Kind kind, int64_t *address, bool *is_label)
{
    Lexer *lexer = &source->assembly->lexer, after = *lexer, as_hex = *lexer;
    Word name = lexer_dotted(&after);
    const Constant *constant = NULL;
    if (!assembly_find_constant(lexer, &name, &constant)) return false;
    if (constant || lexer_sees(lexer, "("))
        return lexer_amount(lexer, "an address", KIND_NUMBER, 0, SPACE_SIZE - 1, address);
    const Symbol *symbol = find_name(source, kind, name.chars);
    const Label *label = assembly_find_label(source->assembly, 0, &name);
    if (!symbol && !label && (lexer->token.kind != TOKEN_NAME || lexer_accept_hex(&as_hex, address)))
        return parse_hex_address(lexer, address);
    int32_t spelt = kind == KIND_CODE ? acc24_spelt_address(name.chars) : NOWHERE;
    if (!symbol && !label && spelt == NOWHERE && source->assembly->final)
        return unknown_name(source, kind, name.chars, lexer->token.start);

    if (symbol && kind == KIND_VARIABLE) label = NULL;
    *address = label ? label->value : symbol ? symbol->id : spelt != NOWHERE ? spelt : SPACE_SIZE / 2;
    *is_label = label || !symbol;
    *lexer = after;
    return true;
}

bool acc24_parse_address(const CommandSource *source, Kind kind, int64_t *address, bool *is_label)
{
    Lexer *lexer = &source->assembly->lexer;
    const char *start = lexer->token.start;
    bool ignored = false;
    Amount offset = {0};
    if (!parse_base(source, kind, address, is_label ? is_label : &ignored)) return false;
    if ((lexer_sees(lexer, "+") || lexer_sees(lexer, "-")) &&
        !(amount_take(lexer, "an offset", KIND_NUMBER, PRECEDENCE_SUM, &offset) &&
          amount_check(lexer, "an offset", &offset, INT16_MIN, INT16_MAX)))
        return false;
    if (*address < SPACE_SIZE) *address += offset.value;
    return (*address >= 0 && *address < SPACE_SIZE) ||
           lexer_fail_at(lexer, start, "an address is from 0000 to ffff");
}

static bool define_name(Acc24Assembler *assembler, Kind kind)
{
    Lexer *lexer = &assembler->assembly.lexer;
    Word name;
    int64_t address = 0, size = 1;
    lexer->error_at = lexer->token.start;
    if (!lexer_name(lexer, "a name", &name) || !assembly_claim_name(&assembler->assembly, &name))
        return false;
    lexer_accept(lexer, "=");
    if (!acc24_parse_address(&assembler->source, kind, &address, NULL)) return false;
    if (kind == KIND_VARIABLE && lexer->token.kind != TOKEN_END &&
        !lexer_amount(lexer, "a size", KIND_NUMBER, 1, DIRECT_PAGE_SIZE, &size))
        return false;
    symbols_add(&assembler->result->names, kind, address, EVERY_SCENE, name.chars, NULL)->size = (int)size;
    return true;
}

static bool take_words(Acc24Assembler *assembler, Buffer *out)
{
    Lexer *lexer = &assembler->assembly.lexer;
    do {
        int64_t value = 0;
        if (!(lexer->token.kind == TOKEN_NUMBER
                  ? lexer_amount(lexer, "a word", KIND_CODE, 0, UINT16_MAX, &value)
                  : acc24_parse_address(&assembler->source, KIND_CODE, &value, NULL)))
            return false;
        buffer_add_le(out, 2, (uint32_t)value);
    } while (lexer_accept(lexer, ","));
    return true;
}

static bool take_directive(Acc24Assembler *assembler, Buffer *out)
{
    Lexer *lexer = &assembler->assembly.lexer;
    const char *start = lexer->token.start;
    Word word = lexer_dotted(lexer);
    Kind kind = kind_named(ffl3_programs.kinds, word.chars + 1, strlen(word.chars + 1));
    if (kind == KIND_VARIABLE || kind == KIND_CODE || kind == KIND_NATIVE)
        return define_name(assembler, kind);
    assembler->led_to = false;
    if (strcasecmp(word.chars, ".byte") == 0) return amount_take_bytes(lexer, out);
    if (strcasecmp(word.chars, ".word") == 0) return take_words(assembler, out);
    if (strcasecmp(word.chars, ".org") != 0)
        return lexer_fail_at(lexer, start,
                             "unknown directive `%s`; there are .org, .byte, .word, .variable, .code, "
                             ".native, .const and .include",
                             word.chars);

    /* What follows must have the same address in both passes, so a later label cannot say where it goes. */
    int64_t address = 0;
    bool final = assembler->assembly.final;
    assembler->assembly.final = true;
    bool ok = acc24_parse_address(&assembler->source, KIND_CODE, &address, NULL);
    assembler->assembly.final = final;
    if (ok) begin_segment(assembler, (int32_t)address);
    return ok;
}

static bool take_command(Acc24Assembler *assembler, Segment *segment)
{
    size_t start = segment->bytes.count;
    if (!assembler->led_to) array_push(&assembler->result->entries, segment_end(segment));
    if (!acc24_assemble_command(&assembler->source, &segment->bytes)) return false;
    assembler->led_to = command_falls_through(command_kind(segment->bytes.items[start]));
    return true;
}

static bool check_room(Acc24Assembler *assembler)
{
    Lexer *lexer = &assembler->assembly.lexer;
    const Segment *last = array_last(&assembler->result->segments);
    if (segment_end(last) > SPACE_SIZE) return lexer_fail_at(lexer, lexer->line, "the code runs past ffff");
    if (assembler->result->segments.count > SEGMENT_LIMIT)
        return lexer_fail_at(lexer, lexer->line, "a source may have %d .org lines", SEGMENT_LIMIT);
    for (const Segment *other = assembler->result->segments.items; other < last && last->bytes.count; other++)
        if (last->address < segment_end(other) && other->address < segment_end(last))
            return lexer_fail_at(lexer, lexer->line, "this overlaps the code at %04x", other->address);
    return true;
}

static bool take_line(void *data)
{
    Acc24Assembler *assembler = data;
    Assembly *assembly = &assembler->assembly;
    Lexer *lexer = &assembly->lexer;
    Segment *segment = array_last(&assembler->result->segments);
    int32_t address = segment_end(segment);
    if (!assembly_take_labels(assembly, address)) return false;
    if (lexer->token.kind == TOKEN_END) return true;

    const char *start = lexer->token.start;
    bool is_command = assembly->can_go_on = !lexer_sees(lexer, ".");
    if (!(is_command ? take_command(assembler, segment) : take_directive(assembler, &segment->bytes)))
        return false;
    segment = array_last(&assembler->result->segments); /* after `.org` it is another, and empty */
    if (segment->bytes.count)
        assembly_mark(assembly, is_command ? MARK_CODE : MARK_DATA, start, (size_t)address,
                      (size_t)(segment_end(segment) - address));
    return assembly->can_go_on = check_room(assembler);
}

void assembled_free(Assembled *assembled)
{
    array_each (segment, &assembled->segments)
        array_free(&segment->bytes);
    array_free(&assembled->segments);
    array_free(&assembled->entries);
    symbols_free(&assembled->names);
    array_free(&assembled->marks);
    *assembled = (Assembled){0};
}

bool acc24_assemble(const Symbols *known, Source source, uint16_t address, Assembled *result, Error *error)
{
    Acc24Assembler assembler = {
        {source, error, &result->names, known}, {&assembler.assembly, &result->names, known}, result};
    *result = (Assembled){0};
    bool ok = true;
    for (int pass = 0; ok && pass < 2; pass++) {
        assembled_free(result);
        assembler.assembly.line_number = 1;
        begin_segment(&assembler, address);
        ok = assembly_pass(&assembler.assembly, pass == 1, take_line, &assembler);
    }
    drop_empty_segment(result);
    array_each (label, &assembler.assembly.labels)
        symbols_add(&result->names, KIND_CODE, label->value, EVERY_SCENE, label->name.chars, NULL);
    array_push_all(&result->marks, &assembler.assembly.marks);
    assembly_free(&assembler.assembly);
    if (!ok || result->segments.count) return ok;
    error_set(error, "there is no code in it");
    return fail_at_line(error, source.path, 1, 1);
}

void acc24_program_add_assembled(Acc24Program *program, const Assembled *assembled)
{
    array_each (segment, &assembled->segments)
        acc24_program_place(program, (uint16_t)segment->address, buffer_bytes(&segment->bytes));
    array_push_all(&program->entries, &assembled->entries);
    array_each (name, &assembled->names.all)
        symbols_add(&program->base.symbols, name->kind, name->id, EVERY_SCENE, name->name, NULL)->size =
            name->size;
}
