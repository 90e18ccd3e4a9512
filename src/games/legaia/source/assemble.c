/* The directives that make a scene of instructions, and the MAN that holds them. */
#include "games/legaia/isa/names.h"
#include "games/legaia/source/assembler.h"
#include "games/legaia/source/record_uses.h"
#include "source/reading.h"

static bool parse_scene_name(Assembler *assembler, Lexer *lexer, Buffer *out)
{
    if (lexer->token.kind == TOKEN_STRING)
        return charset_parse(&assembler->program->charset, lexer, FRAMING_NAME, out);
    Word name;
    if (!lexer_name(lexer, "the scene's name", &name)) return false;
    buffer_add(out, bytes_of_string(name.chars));
    return true;
}

static bool parse_scene(Assembler *assembler, Lexer *lexer)
{
    Draft *draft = &assembler->draft;
    int64_t entry = NOWHERE;
    assembly_mark(&assembler->assembly, MARK_SCENE, lexer->token.start, 0, 0);
    draft->scene_name.count = 0;
    if (!parse_scene_name(assembler, lexer, &draft->scene_name)) return false;
    if (lexer_accept(lexer, "entry") &&
        !(lexer_expect(lexer, "=") &&
          lexer_amount(lexer, "the entry", KIND_NUMBER, 0, ARCHIVE_ENTRY_LIMIT - 1, &entry)))
        return false;
    draft->entry = (int)entry;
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
    SourcePlace here = source_place(assembler->assembly.source, assembler->assembly.line_number, 0);
    return charset_parse_table(&assembler->program->charset, lexer, here.path,
                               assembler->assembly.source.progress);
}

bool assembler_define(Assembler *assembler, Kind kind, int64_t id, const Word *name)
{
    Symbols *symbols = &assembler->program->base.symbols;
    const Symbol *old = symbols_named(symbols, kind, name->chars, ONLY_SCENE);
    if (old && old->id != id)
        return fail(assembler->assembly.error, "the %s name `%s` is already in use", kind_word(kind),
                    name->chars);
    if (!old)
        symbols_add(symbols, kind, id, kind == KIND_CONTEXT ? ONLY_SCENE : EVERY_SCENE, name->chars, NULL);
    return assembly_claim_name(&assembler->assembly, name);
}

static bool parse_name(Assembler *assembler, Lexer *lexer)
{
    Kind kind = kind_named(legaia_kinds, lexer->token.start, lexer->token.length);
    if (kind_class(kind) == CLASS_NOTATION)
        return lexer_fail_expected(lexer, "a kind, such as flag, item or bgm");
    lexer_advance(lexer);
    int64_t id = 0;
    Word name;
    if (!lexer_amount(lexer, "the number", KIND_NUMBER, 0, UINT32_MAX, &id)) return false;
    lexer->error_at = lexer->token.start;
    return lexer_name(lexer, "a name", &name) && assembler_define(assembler, kind, id, &name);
}

static bool parse_bits(Assembler *assembler, Lexer *lexer)
{
    int64_t bits = 0;
    if (!lexer_amount(lexer, "the scene's bits", KIND_NUMBER, 0, UINT16_MAX, &bits)) return false;
    store_le(assembler->draft.header, 2, (uint32_t)bits);
    return true;
}

static bool parse_heights(Assembler *assembler, Lexer *lexer)
{
    for (size_t i = 0; i < MAN_HEIGHT_COUNT && (i == 0 || lexer_accept(lexer, ",")); i++) {
        int64_t height = 0;
        if (!lexer_amount(lexer, "a height", KIND_NUMBER, INT16_MIN, INT16_MAX, &height)) return false;
        store_le(assembler->draft.header + MAN_HEIGHTS + 2 * i, 2, (uint32_t)height);
    }
    return true;
}

static bool parse_section(Assembler *assembler, Lexer *lexer)
{
    int64_t number = 0;
    if (!lexer_amount(lexer, "the section", KIND_NUMBER, 0, MAN_SECTION_COUNT - 1, &number)) return false;
    assembler->draft.out = &assembler->draft.sections[number];
    assembler->draft.names_encounters |= number == MAN_ENCOUNTER_SECTION;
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
    return amount_take_bytes(lexer, assembler->draft.out);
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
        {".string", parse_string},   {".table", parse_table},     {".map", parse_map},
        {".trigger", parse_trigger}, {".object", parse_object},   {".teleport", parse_teleport},
    };
    lexer->error_at = lexer->token.start;
    Word word = lexer_dotted(lexer);
    Suggestion suggestion = {.typed = word.chars};
    for (size_t i = 0; i < COUNT(directives); i++)
        if (strcasecmp(word.chars, directives[i].name) == 0) return directives[i].parse(assembler, lexer);
    for (size_t i = 0; i < COUNT(directives); i++)
        suggestion_offer(&suggestion, directives[i].name);
    assembly_offer_directives(&suggestion);
    return fail_unknown(lexer->error, "directive", &suggestion);
}

static bool parse_line(Assembler *assembler, Lexer *lexer)
{
    const Draft *draft = &assembler->draft;
    if (draft->out->count > CODE_SIZE_LIMIT)
        return lexer_fail(lexer, "the code passes the limit of %zu MiB", CODE_SIZE_LIMIT / MIB);
    if (lexer_sees(lexer, ".")) return parse_directive(assembler, lexer);
    if (draft->in_section)
        return lexer_fail(lexer, "an instruction belongs in a `.record`, not in a section");
    if (draft->records.count && draft_pc(draft) > MAN_RECORD_LIMIT)
        return lexer_fail(lexer, "a script cannot reach past byte %d of its record", MAN_RECORD_LIMIT);
    assembler->assembly.can_go_on = true;
    return parse_instruction(assembler, lexer);
}

static bool parse_statement(void *data)
{
    Assembler *assembler = data;
    Assembly *assembly = &assembler->assembly;
    const Draft *draft = &assembler->draft;
    int32_t pc = draft_pc(draft);
    int scope = assembly->scope;
    if (!assembly_take_labels(assembly, pc)) return false;
    const char *start = assembly->lexer.token.start;
    if (assembly->lexer.token.kind == TOKEN_END) return true;
    if (!parse_line(assembler, &assembly->lexer)) return false;
    if (scope == assembly->scope && !draft->in_section)
        assembly_mark(assembly, *start == '.' ? MARK_DATA : MARK_CODE, start, (size_t)pc,
                      (size_t)(draft_pc(draft) - pc));
    return true;
}

static void draft_reset(Draft *draft)
{
    array_free(&draft->records);
    map_free(&draft->written);
    array_free(&draft->code);
    array_free(&draft->idle_rows);
    array_free(&draft->effects);
    for (size_t i = 0; i < MAN_SECTION_COUNT; i++)
        array_free(&draft->sections[i]);
    array_free(&draft->trailer);
    array_free(&draft->rows);
    map_free(&draft->row_lines);
    array_free(&draft->named);
    array_free(&draft->scene_name);
    *draft = (Draft){.out = &draft->code, .entry = NOWHERE};
    for (size_t i = 0; i < GROUP_COUNT; i++)
        draft->highest[i] = NOWHERE;
}

/* The scene. */

static size_t script_count(const Draft *draft)
{
    return (size_t)draft->counts[PARTITION_OBJECTS] + (size_t)draft->counts[PARTITION_PLACEMENTS] +
           (size_t)draft->counts[PARTITION_CUTSCENES];
}

static bool build_man(Assembler *assembler, Buffer *man)
{
    const Draft *draft = &assembler->draft;
    buffer_add(man, (Bytes){draft->header, sizeof draft->header});
    for (size_t i = 0; i < MAN_PARTITIONS; i++)
        buffer_add_le(man, 2, (uint32_t)draft->counts[i]);
    buffer_add_le(man, 3, (uint32_t)draft->code.count);
    uint8_t *table = buffer_extend(man, 3 * script_count(draft));
    array_each (record, &draft->records)
        if (record->group < MAN_PARTITIONS)
            store_le(table + 3 * (size_t)record_draft_index(draft, record), 3,
                     (uint32_t)(record->offset + (record->past_records ? draft->code.count : 0)));
    buffer_add(man, buffer_bytes(&draft->code));
    for (size_t i = 0; i < MAN_SECTION_COUNT; i++) {
        buffer_extend(man, 3);
        size_t start = man->count;
        if (i == MAN_IDLE_SECTION && !build_idle_rows(assembler, man)) return false;
        if (man->count > start && !draft->sections[i].count) array_push(man, 0); /* the end of the rows */
        buffer_add(man, buffer_bytes(&draft->sections[i]));

        /* The game takes a section of no bytes for the last, and would never come to the idle motion. */
        if (i == MAN_ENCOUNTER_SECTION && !draft->names_encounters && draft->idle_rows.count)
            buffer_extend(man, MAN_NO_ENCOUNTERS_SIZE);
        store_le(man->items + start - 3, 3, (uint32_t)(man->count - start));
    }
    buffer_add(man, buffer_bytes(&draft->trailer));
    return true;
}

/* An error of the whole scene is put at its first line. */
static bool add_scene(Assembler *assembler)
{
    Draft *draft = &assembler->draft;
    Assembly *assembly = &assembler->assembly;
    const char *file = path_name(assembly->source.path);
    if (!draft->scene_name.count)
        buffer_add(&draft->scene_name, (Bytes){(const uint8_t *)file, strcspn(file, ".")});
    array_push(&draft->scene_name, 0);
    const char *name = (const char *)draft->scene_name.items;

    SCOPED Buffer man = {0}, prescript = {0};
    if (script_count(draft)) {
        if (!build_man(assembler, &man) || !build_prescript(assembler, &prescript)) return false;
        SceneFiles files = {buffer_bytes(&man), buffer_bytes(&prescript), buffer_bytes(&draft->rows)};
        if (field_program_add_man(assembler->program, name, draft->entry, files, assembly->error) != NOWHERE)
            return true;
    } else if (draft->out != &draft->code || draft->rows.count) {
        error_set(assembly->error,
                  "a scene with sections, effects or a map needs a `.record` of P0, P1 or P2");
    } else if (!draft->code.count) {
        error_set(assembly->error, "there are no instructions");
    } else {
        field_program_add_code(assembler->program, name, buffer_bytes(&draft->code));
        return true;
    }
    return assembly_fail_at(assembly, 1, 1);
}

/* Which of the scene's records has the labels of a scope; NOWHERE for lines before the first. */
static int record_of_scope(const Assembler *assembler, int scope)
{
    const Draft *draft = &assembler->draft;
    if (!scope) return draft->records.count ? NOWHERE : 0;
    const RecordDraft *record = &draft->records.items[scope - 1];
    return record->group == GROUP_EFFECTS /* `.section 1` may hold further rows of idle motion */
               ? field_scene(&assembler->program->base, ONLY_SCENE)->first_effect + record->index
               : record_draft_index(draft, record);
}

/* As `disasm` and `edit` make them, in the form at_1c. */
static bool is_made_up(const char *label)
{
    const char *digits =
        starts_with(label, "at_") || starts_with(label, "was_") ? strchr(label, '_') + 1 : "";
    return *digits && !digits[strspn(digits, "0123456789abcdef")];
}

/* A label that several records use is named with its record, as in elder.top. */
static bool export_labels(Assembler *assembler)
{
    const Assembly *assembly = &assembler->assembly;
    Program *program = &assembler->program->base;
    SCOPED_BY(map_free) Map uses = {0};
    array_each (label, &assembly->labels) {
        uint64_t key = bytes_hash(bytes_of_string(label->name.chars), 0);
        map_put(&uses, key, map_find(&uses, key) ? 2 : 1);
    }
    array_each (label, &assembly->labels) {
        Location at = {ONLY_SCENE, record_of_scope(assembler, label->scope), (int32_t)label->value};
        const char *name = label->name.chars;
        if (!progress_step(assembly->source.progress, "naming", (size_t)(label - assembly->labels.items),
                           assembly->labels.count, assembly->error))
            return false;
        if (is_made_up(name) || at.record == NOWHERE) continue;
        const char *owner = program_record_name(program, at);
        SCOPED char *whole =
            *map_find(&uses, bytes_hash(bytes_of_string(name), 0)) > 1
                ? copy_formatted("%s.%s", owner ? owner : program_record(program, at)->label, name)
                : NULL;
        symbols_add(&program->symbols, KIND_CODE, location_offset(program, at), ONLY_SCENE,
                    whole ? whole : name, NULL);
    }
    return true;
}

/* The marks count from their records until the scene is laid out. */
static void export_marks(Assembler *assembler, SourceMap *map)
{
    const Draft *draft = &assembler->draft;
    const SourceMarks *marks = &assembler->assembly.marks;
    size_t scope = 0;
    for (size_t i = 0; i < marks->count; i++) {
        while (scope < draft->records.count && draft->records.items[scope].first_mark <= i)
            scope++;
        SourceMark mark = marks->items[i];
        int record = record_of_scope(assembler, (int)scope);
        if (mark_has_bytes(&mark) && record == NOWHERE) continue;
        if (mark_has_bytes(&mark))
            mark.offset += program_record_at(&assembler->program->base, ONLY_SCENE, record)->offset;
        array_push(&map->marks, mark);
    }
    source_map_finish(map);
}

static bool check_uses(Assembler *assembler, Map *wanted)
{
    SCOPED_BY(map_free) Map unwanted = {0};
    Map *named = wanted ? wanted : &unwanted;
    array_each (use, &assembler->draft.named) {
        int record = use->scope == NOWHERE ? NOWHERE : record_of_scope(assembler, use->scope);
        if (record != NOWHERE || use->scope == NOWHERE) map_put(named, use_key(record, use->pc), true);
    }
    return check_moved_records(assembler, named);
}

static bool run_pass(Assembler *assembler, const Source *parts, size_t count, bool final)
{
    draft_reset(&assembler->draft);
    assembler->assembly.scope = 0;
    for (size_t i = 0; i < count; i++) {
        assembler->assembly.source = parts[i];
        if (!assembly_pass(&assembler->assembly, final, parse_statement, assembler)) return false;
    }
    return place_records(assembler);
}

FieldProgram *field_assemble_parts(const Source *parts, size_t count, const FieldSettings *settings,
                                   Error *error)
{
    FieldProgram *program = field_program_new(parts->path, settings->region);
    charset_use_table(&program->charset, settings->table);
    Assembler assembler = {{.error = error, &program->base.symbols, &assembler.retail}, program};
    names_add_retail(&assembler.retail);
    if (settings->spare_name) symbols_add_copy(&assembler.retail, *settings->spare_name);
    bool ok = run_pass(&assembler, parts, count, false) && run_pass(&assembler, parts, count, true) &&
              add_scene(&assembler) && export_labels(&assembler);
    if (ok) {
        program->scenes.items[ONLY_SCENE].from_source = true;
        if (parts->map) export_marks(&assembler, parts->map);
        scene_use_source(program->base.scenes.items[ONLY_SCENE], parts->map);
        ok = progress_report(parts->progress, "assembling", 1, 1, error) &&
             check_uses(&assembler, settings->named);
    }

    draft_reset(&assembler.draft);
    assembly_free(&assembler.assembly);
    symbols_free(&assembler.retail);
    map_free(&assembler.record_names);
    if (ok) return program;
    program_release(&program->base);
    return NULL;
}

FieldProgram *field_assemble_source(Source source, const FieldSettings *settings, Error *error)
{
    SourceMap *map = source_read(source, settings->include_folder, error);
    if (!map) return NULL;
    Source whole = source_of_map(map, source.progress);
    FieldProgram *program = field_assemble_parts(&whole, 1, settings, error);
    if (program && source.is_fileless) scene_use_source(program->base.scenes.items[ONLY_SCENE], NULL);
    source_map_release(map);
    return program;
}

FieldProgram *field_assemble(const char *name, Bytes text, Region region, Error *error)
{
    return field_assemble_source((Source){name, text, .is_fileless = true}, &(FieldSettings){region}, error);
}
