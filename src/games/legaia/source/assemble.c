/* The directives that make a scene of instructions, and the MAN that holds them. */
#include "games/legaia/source/assemble.h"

#include "games/legaia/isa/names.h"
#include "games/legaia/source/assemble_background.h"

enum { ONLY_SCENE = 0 };

typedef struct {
    FormSet set;
    Partition partition;
    int index;
    Word name;
    int line;
    size_t offset;
    bool past_records; /* the offset counts from the end of the records */
} RecordDraft;

/* What a pass builds. */
typedef struct {
    uint8_t header[MAN_COUNTS];
    ARRAY(RecordDraft) records;
    int counts[MAN_PARTITIONS];
    Map taken; /* by partition and index */
    Buffer code, sections[MAN_SECTION_COUNT], trailer;
    BackgroundDraft background;
    Buffer *out;
    bool in_section;
    size_t record_start;
    bool names_table;
} Draft;

typedef struct {
    Assembly assembly;
    FieldProgram *program;
    Symbols retail;
    Buffer scene_name;
    Draft draft;
} Assembler;

static InstructionSource source_of(Assembler *assembler)
{
    const Draft *draft = &assembler->draft;
    return (InstructionSource){&assembler->assembly,
                               assembler->program,
                               &assembler->retail,
                               ONLY_SCENE,
                               (int)draft->records.count,
                               (int32_t)(draft->out->count - (draft->in_section ? 0 : draft->record_start)),
                               draft->records.count ? array_last(&draft->records)->set : SET_FIELD};
}

static bool parse_scene(Assembler *assembler, Lexer *lexer)
{
    assembler->scene_name.count = 0;
    if (lexer->token.kind == TOKEN_STRING)
        return charset_parse(&assembler->program->charset, lexer, FRAMING_NAME, &assembler->scene_name);
    Word name;
    if (!lexer_name(lexer, "the scene's name", &name)) return false;
    buffer_add(&assembler->scene_name, bytes_of_string(name.chars));
    return true;
}

static bool parse_region(Assembler *assembler, Lexer *lexer)
{
    if (assembler->draft.code.count) return lexer_fail(lexer, "`.region` must come before any code");
    for (Region region = 0; region < REGION_COUNT; region++) {
        if (!lexer_accept(lexer, region_words[region])) continue;
        assembler->program->charset.region = region;
        return true;
    }
    return lexer_fail_expected(lexer, "us, pal or japan");
}

static bool parse_table(Assembler *assembler, Lexer *lexer)
{
    if (assembler->draft.code.count || assembler->draft.names_table)
        return lexer_fail(lexer, "`.table` may come once, before any code");
    assembler->draft.names_table = true;
    return charset_parse_table(&assembler->program->charset, lexer, assembler->assembly.path);
}

static bool define(Assembler *assembler, Kind kind, int64_t id, const char *name)
{
    Symbols *symbols = &assembler->program->base.symbols;
    const Symbol *old = symbols_named(symbols, kind, name, ONLY_SCENE);
    if (old && old->id != id)
        return fail(assembler->assembly.error, "the %s name `%s` is already in use", kind_word(kind), name);
    if (!old) symbols_add(symbols, kind, id, kind == KIND_CONTEXT ? ONLY_SCENE : EVERY_SCENE, name, NULL);
    return assembly_count_name(&assembler->assembly);
}

static bool parse_name(Assembler *assembler, Lexer *lexer)
{
    Kind kind = kind_named(legaia_kinds, lexer->token.start, lexer->token.length);
    if (kind_class(kind) == CLASS_NOTATION)
        return lexer_fail_expected(lexer, "a kind, such as flag, item or bgm");
    lexer_advance(lexer);
    int64_t id = 0;
    Word name;
    if (!lexer_number(lexer, "the number", 0, UINT32_MAX, &id)) return false;
    lexer->error_at = lexer->token.start;
    return lexer_name(lexer, "a name", &name) && define(assembler, kind, id, name.chars);
}

static bool parse_bits(Assembler *assembler, Lexer *lexer)
{
    int64_t bits = 0;
    if (!lexer_number(lexer, "the scene's bits", 0, UINT16_MAX, &bits)) return false;
    store_le(assembler->draft.header, 2, (uint32_t)bits);
    return true;
}

static bool parse_heights(Assembler *assembler, Lexer *lexer)
{
    for (size_t i = 0; i < MAN_HEIGHT_COUNT && (i == 0 || lexer_accept(lexer, ",")); i++) {
        int64_t height = 0;
        if (!lexer_number(lexer, "a height", INT16_MIN, INT16_MAX, &height)) return false;
        store_le(assembler->draft.header + MAN_HEIGHTS + 2 * i, 2, (uint32_t)height);
    }
    return true;
}

/* The attributes of `.record`, as they are gathered. */
typedef struct {
    RecordHeader header;
    Buffer label, skipped, none_of, all_of;
    bool headless;
} Attributes;

static bool parse_header_attribute(Assembler *assembler, Lexer *lexer, Partition partition,
                                   Attributes *attributes)
{
    enum {
        OBJECT = 1 << PARTITION_OBJECTS,
        PLACEMENT = 1 << PARTITION_PLACEMENTS,
        CUTSCENE = 1 << PARTITION_CUTSCENES
    };
    const struct {
        const char *key;
        unsigned partitions;
        uint8_t *byte;
        Buffer *list;
        size_t item_size;
    } keys[] = {
        {"label", OBJECT | PLACEMENT | CUTSCENE, NULL, &attributes->label, 2},
        {"model", PLACEMENT, &attributes->header.model, NULL, 0},
        {"clip", OBJECT | PLACEMENT, &attributes->header.clip, NULL, 0},
        {"x", PLACEMENT, &attributes->header.x, NULL, 0},
        {"z", PLACEMENT, &attributes->header.z, NULL, 0},
        {"skipped", CUTSCENE, NULL, &attributes->skipped, 1},
        {"unless", CUTSCENE, NULL, &attributes->none_of, 2},
        {"if", CUTSCENE, NULL, &attributes->all_of, 2},
    };
    size_t i = 0;
    while (i < COUNT(keys) && !(keys[i].partitions >> partition & 1 && lexer_accept(lexer, keys[i].key)))
        i++;
    static const char *const expected[] = {
        "label= or clip=", "label=, model=, clip=, x= or z=", "label=, unless=, if= or skipped="};
    if (i == COUNT(keys)) return lexer_fail_expected(lexer, expected[partition]);
    if (!lexer_expect(lexer, "=")) return false;

    if (keys[i].byte) {
        int64_t value = 0;
        bool is_tile = keys[i].key[1] == '\0';
        bool ok = is_tile ? field_parse_tile(lexer, keys[i].key, &value)
                          : lexer_number(lexer, keys[i].key, 0, UINT8_MAX, &value);
        *keys[i].byte = (uint8_t)value;
        return ok;
    }
    InstructionSource source = source_of(assembler);
    bool ok = keys[i].list == &attributes->label
                  ? charset_parse(&assembler->program->charset, lexer, FRAMING_LABEL, keys[i].list)
                  : field_parse_list(&source, keys[i].key, keys[i].item_size == 2 ? KIND_FLAG : KIND_HEX,
                                     keys[i].item_size, keys[i].list);
    return ok && (keys[i].list->count <= UINT8_MAX * keys[i].item_size ||
                  lexer_fail(lexer, "%s may have 255 items", keys[i].key));
}

/* The first three attributes describe damaged or unusual files. */
static bool parse_attribute(Assembler *assembler, Lexer *lexer, RecordDraft *record, Attributes *attributes)
{
    if (lexer_accept(lexer, "past_records")) {
        int64_t offset = 0;
        if (!lexer_expect(lexer, "=") || !lexer_number(lexer, "an offset", 0, 0xFFFFFF, &offset))
            return false;
        record->past_records = true;
        record->offset = (size_t)offset;
    } else if (assembler->draft.records.count && array_last(&assembler->draft.records)->set == SET_FIELD &&
               lexer_accept(lexer, "same_as_previous")) {
        record->offset = array_last(&assembler->draft.records)->offset;
    } else if (!lexer_accept(lexer, "no_header")) {
        return parse_header_attribute(assembler, lexer, record->partition, attributes);
    }
    attributes->headless = true;
    return true;
}

static bool parse_attributes(Assembler *assembler, Lexer *lexer, RecordDraft *record)
{
    Attributes attributes = {0};
    bool ok = true;
    while (ok && lexer->token.kind != TOKEN_END)
        ok = parse_attribute(assembler, lexer, record, &attributes);
    attributes.header.label = buffer_bytes(&attributes.label);
    attributes.header.skipped = buffer_bytes(&attributes.skipped);
    attributes.header.none_of = buffer_bytes(&attributes.none_of);
    attributes.header.all_of = buffer_bytes(&attributes.all_of);
    if (ok && !attributes.headless)
        record_header_write(&attributes.header, record->partition, &assembler->draft.code);
    array_free(&attributes.label);
    array_free(&attributes.skipped);
    array_free(&attributes.none_of);
    array_free(&attributes.all_of);
    return ok;
}

static bool sees_record_name(const Lexer *lexer)
{
    Lexer ahead = *lexer;
    lexer_advance(&ahead);
    return lexer->token.kind == TOKEN_NAME && !lexer_sees(&ahead, "=") && !lexer_sees(lexer, "no_header") &&
           !lexer_sees(lexer, "same_as_previous");
}

static bool parse_background_record(Assembler *assembler, Lexer *lexer, FormSet set)
{
    Draft *draft = &assembler->draft;
    RecordDraft record = {set, .line = assembler->assembly.line_number};
    InstructionSource source = source_of(assembler);
    if (!background_parse_index(&draft->background, set, lexer, &record.index)) return false;
    if (sees_record_name(lexer) && !lexer_name(lexer, "a name", &record.name)) return false;
    draft->out = &draft->background.bytes[set];
    draft->in_section = false;
    draft->record_start = draft->out->count;
    array_push(&draft->records, record);
    return background_parse_header(&draft->background, set, &source);
}

static bool parse_record(Assembler *assembler, Lexer *lexer)
{
    Draft *draft = &assembler->draft;
    const char *start = lexer->token.start;
    if (lexer_accept(lexer, "FX")) return parse_background_record(assembler, lexer, SET_EFFECT);
    if (lexer_accept(lexer, "IDLE")) return parse_background_record(assembler, lexer, SET_IDLE);
    if (lexer->token.length != 2 || (start[0] | 0x20) != 'p' || start[1] < '0' || start[1] > '2')
        return lexer_fail_expected(lexer, "P0 for an object, P1 for an actor, P2 for a cutscene, IDLE or FX");
    RecordDraft record = {.partition = (Partition)(start[1] - '0'),
                          .line = assembler->assembly.line_number,
                          .offset = draft->code.count};
    lexer_advance(lexer);

    int64_t index = draft->counts[record.partition];
    if (lexer_accept(lexer, "[") &&
        !(lexer_number(lexer, "the index", 0, MAN_PARTITION_LIMIT - 1, &index) && lexer_expect(lexer, "]")))
        return false;
    uint64_t key = (uint64_t)index * MAN_PARTITIONS + record.partition;
    if (index >= MAN_PARTITION_LIMIT)
        return lexer_fail_at(lexer, start, "a partition may have %d records", MAN_PARTITION_LIMIT);
    if (map_find(&draft->taken, key))
        return lexer_fail_at(lexer, start, "P%d[%d] is already defined", record.partition, (int)index);
    map_put(&draft->taken, key, 1);
    record.index = (int)index;
    draft->counts[record.partition] = MAX(draft->counts[record.partition], record.index + 1);

    draft->out = &draft->code;
    draft->in_section = false;
    draft->record_start = draft->code.count;
    if (sees_record_name(lexer) && !lexer_name(lexer, "a name", &record.name)) return false;
    if (!parse_attributes(assembler, lexer, &record)) return false;
    array_push(&draft->records, record);
    return true;
}

static bool parse_section(Assembler *assembler, Lexer *lexer)
{
    int64_t number = 0;
    if (!lexer_number(lexer, "the section", 0, MAN_SECTION_COUNT - 1, &number)) return false;
    assembler->draft.out = &assembler->draft.sections[number];
    assembler->draft.in_section = true;
    return true;
}

static bool parse_trailer(Assembler *assembler, Lexer *lexer)
{
    assembler->draft.out = &assembler->draft.trailer;
    assembler->draft.in_section = true;
    return lexer_expect_end(lexer);
}

static bool parse_byte(Assembler *assembler, Lexer *lexer)
{
    return assembly_bytes(lexer, assembler->draft.out);
}

static bool parse_string(Assembler *assembler, Lexer *lexer)
{
    return charset_parse(&assembler->program->charset, lexer, FRAMING_TERMINATED, assembler->draft.out);
}

static bool parse_directive(Assembler *assembler, Lexer *lexer)
{
    static const struct {
        const char *name;
        bool (*parse)(Assembler *assembler, Lexer *lexer);
    } directives[] = {
        {".scene", parse_scene},     {".region", parse_region},   {".name", parse_name},
        {".bits", parse_bits},       {".heights", parse_heights}, {".record", parse_record},
        {".section", parse_section}, {".trailer", parse_trailer}, {".byte", parse_byte},
        {".string", parse_string},   {".table", parse_table},
    };
    lexer->error_at = lexer->token.start;
    Word word = lexer_dotted(lexer);
    Suggestion suggestion = {.typed = word.chars};
    for (size_t i = 0; i < COUNT(directives); i++)
        if (strcasecmp(word.chars, directives[i].name) == 0) return directives[i].parse(assembler, lexer);
    for (size_t i = 0; i < COUNT(directives); i++)
        suggestion_offer(&suggestion, directives[i].name);
    return fail_unknown(lexer->error, "directive", &suggestion);
}

static bool parse_statement(void *data)
{
    Assembler *assembler = data;
    Draft *draft = &assembler->draft;
    Lexer *lexer = &assembler->assembly.lexer;
    InstructionSource source = source_of(assembler);
    if (!assembly_take_labels(&assembler->assembly, source.scope, source.pc)) return false;
    if (lexer->token.kind == TOKEN_END) return true;
    if (draft->out->count > CODE_SIZE_LIMIT)
        return lexer_fail(lexer, "the code passes the limit of %zu MiB", CODE_SIZE_LIMIT / MIB);
    if (lexer_sees(lexer, ".")) return parse_directive(assembler, lexer);
    if (draft->in_section)
        return lexer_fail(lexer, "an instruction belongs in a `.record`, not in a section");
    if (draft->records.count && source.pc > MAN_RECORD_LIMIT)
        return lexer_fail(lexer, "a script cannot reach past byte %d of its record", MAN_RECORD_LIMIT);
    return field_assemble_instruction(&source, draft->out);
}

static void draft_reset(Draft *draft)
{
    array_free(&draft->records);
    map_free(&draft->taken);
    array_free(&draft->code);
    for (size_t i = 0; i < MAN_SECTION_COUNT; i++)
        array_free(&draft->sections[i]);
    array_free(&draft->trailer);
    background_free(&draft->background);
    *draft = (Draft){.out = &draft->code};
}

static int flat_index(const Draft *draft, const RecordDraft *record)
{
    Man man = {0};
    memcpy(man.counts, draft->counts, sizeof man.counts);
    return man_flat_index(&man, record->partition, record->index);
}

static int context_of(const Draft *draft, const RecordDraft *record)
{
    if (record->set != SET_FIELD) return (record->set == SET_EFFECT ? ID_EFFECTS : ID_IDLE) + record->index;
    return record->partition == PARTITION_PLACEMENTS && record->index == 0 ? ID_SYSTEM
                                                                           : flat_index(draft, record);
}

/* A record's id depends on how many come before it in every partition, so only a whole pass can tell. */
static bool name_records(Assembler *assembler)
{
    const Draft *draft = &assembler->draft;
    Assembly *assembly = &assembler->assembly;
    for (int partition = 0; partition < MAN_PARTITIONS; partition++)
        for (int index = 0; index < draft->counts[partition]; index++)
            if (!map_find(&draft->taken, (uint64_t)index * MAN_PARTITIONS + (uint64_t)partition))
                return fail(assembly->error, "%s: P%d[%d] is missing", assembly->path, partition, index);
    array_each (record, &draft->records)
        if (record->name.chars[0] &&
            !define(assembler, KIND_CONTEXT, context_of(draft, record), record->name.chars))
            return fail_at_line(assembly->error, assembly->path, record->line, 0);
    return true;
}

static Buffer build_man(const Draft *draft)
{
    Buffer man = {0};
    buffer_add(&man, (Bytes){draft->header, sizeof draft->header});
    for (size_t i = 0; i < MAN_PARTITIONS; i++)
        buffer_add_le(&man, 2, (uint32_t)draft->counts[i]);
    buffer_add_le(&man, 3, (uint32_t)draft->code.count);
    uint8_t *table = buffer_extend(&man, 3 * draft->taken.count);
    array_each (record, &draft->records)
        if (record->set == SET_FIELD)
            store_le(table + 3 * (size_t)flat_index(draft, record), 3,
                     (uint32_t)(record->offset + (record->past_records ? draft->code.count : 0)));
    buffer_add(&man, buffer_bytes(&draft->code));
    for (size_t i = 0; i < MAN_SECTION_COUNT; i++) {
        buffer_extend(&man, 3);
        size_t start = man.count;
        if (i == MAN_IDLE_SECTION)
            background_add_idle_rows(&draft->background, !draft->sections[i].count, &man);
        buffer_add(&man, buffer_bytes(&draft->sections[i]));
        store_le(man.items + start - 3, 3, (uint32_t)(man.count - start));
    }
    buffer_add(&man, buffer_bytes(&draft->trailer));
    return man;
}

static int record_index(const Assembler *assembler, const RecordDraft *record)
{
    const FieldScene *scene = field_scene(&assembler->program->base, ONLY_SCENE);
    return record->set == SET_FIELD
               ? flat_index(&assembler->draft, record)
               : (record->set == SET_IDLE ? scene->man.total : scene->first_effect) + record->index;
}

/* As `disasm` and `edit` make them, in the form at_1c. */
static bool is_made_up(const char *label)
{
    const char *digits =
        starts_with(label, "at_") || starts_with(label, "was_") ? strchr(label, '_') + 1 : "";
    return *digits && !digits[strspn(digits, "0123456789abcdef")];
}

/* A label that only one record uses can stand for its place in commands too. */
static void export_labels(Assembler *assembler)
{
    const Assembly *assembly = &assembler->assembly;
    Program *program = &assembler->program->base;
    SCOPED_BY(map_free) Map uses = {0};
    array_each (label, &assembly->labels) {
        uint64_t key = bytes_hash(bytes_of_string(label->name.chars), 0);
        map_put(&uses, key, map_find(&uses, key) ? 2 : 1);
    }
    array_each (label, &assembly->labels) {
        if (*map_find(&uses, bytes_hash(bytes_of_string(label->name.chars), 0)) > 1 ||
            is_made_up(label->name.chars))
            continue;
        int record =
            label->scope ? record_index(assembler, &assembler->draft.records.items[label->scope - 1]) : 0;
        int64_t offset = program_record(program, (Location){ONLY_SCENE, record, 0})->offset + label->value;
        symbols_add(&program->symbols, KIND_CODE, offset, ONLY_SCENE, label->name.chars, NULL);
    }
}

static bool add_scene(Assembler *assembler)
{
    const Draft *draft = &assembler->draft;
    Assembly *assembly = &assembler->assembly;
    const char *file = path_name(assembly->path);
    if (!assembler->scene_name.count)
        buffer_add(&assembler->scene_name, (Bytes){(const uint8_t *)file, strcspn(file, ".")});
    array_push(&assembler->scene_name, 0);
    const char *name = (const char *)assembler->scene_name.items;

    if (draft->taken.count == 0) {
        if (draft->out != &draft->code)
            return fail(assembly->error,
                        "%s: a scene with sections or effects needs a `.record` of P0, P1 or P2",
                        assembly->path);
        if (draft->code.count == 0)
            return fail(assembly->error, "%s: there are no instructions", assembly->path);
        field_program_add_code(assembler->program, name, buffer_bytes(&draft->code));
        return true;
    }
    SCOPED Buffer man = build_man(draft), prescript = {0};
    int scene = background_finish(&draft->background, &prescript, assembly->error)
                    ? field_program_add_man(assembler->program, name, NOWHERE,
                                            (SceneFiles){buffer_bytes(&man), buffer_bytes(&prescript)},
                                            assembly->error)
                    : NOWHERE;
    return scene != NOWHERE || fail_in_file(assembly->error, assembly->path);
}

static bool run_pass(Assembler *assembler, const Source *parts, size_t count, bool final)
{
    draft_reset(&assembler->draft);
    for (size_t i = 0; i < count; i++) {
        assembler->assembly.path = parts[i].path;
        assembler->assembly.text = parts[i].text;
        if (!assembly_pass(&assembler->assembly, final, parse_statement, assembler)) return false;
    }
    return true;
}

FieldProgram *field_assemble_parts(const Source *parts, size_t count, Region region, Tbl *table, Error *error)
{
    FieldProgram *program = field_program_new(parts->path, region);
    charset_use_table(&program->charset, table);
    Assembler assembler = {.assembly.error = error, .program = program};
    names_add_retail(&assembler.retail);
    bool ok = run_pass(&assembler, parts, count, false) && name_records(&assembler) &&
              run_pass(&assembler, parts, count, true) && add_scene(&assembler);
    if (ok) export_labels(&assembler);

    draft_reset(&assembler.draft);
    assembly_free(&assembler.assembly);
    symbols_free(&assembler.retail);
    array_free(&assembler.scene_name);
    if (ok) return program;
    program_release(&program->base);
    return NULL;
}

FieldProgram *field_assemble(const char *path, Bytes source, Region region, Error *error)
{
    return field_assemble_parts(&(Source){path, source}, 1, region, NULL, error);
}
