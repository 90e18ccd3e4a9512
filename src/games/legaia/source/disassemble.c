/* A scene as source text. Whatever the file holds, assembling the text gives the same bytes. */
#include "games/legaia/analysis/analysis.h"
#include "games/legaia/formats/idle_rows.h"
#include "games/legaia/source/disassemble_map.h"
#include "games/legaia/source/landmarks.h"
#include "program/record_names.h"

enum { BYTES_PER_LINE = 12, COMMENT_COLUMN = 52 };

typedef struct {
    const Program *program;
    int scene;
    const ListingOptions *options;
    Text *text;
    const Code *code;     /* the present record */
    uint8_t *marks;       /* for each byte of the present record, and its end */
    Landmarks *landmarks; /* may be null */
    StringList names;     /* of the records */
    Labeller labeller;
} Writer;

static bool add_label(const void *data, int32_t pc, Text *text)
{
    const Writer *writer = data;
    Landing landing = flow_landing(writer->code, writer->marks, pc);
    if (landing != LANDS_ON_ROW && landing != LANDS_AT_END) return false;
    const char *name = code_label(writer->code, pc);
    if (name) text_add(text, name);
    if (name || !(writer->marks[pc] & ROW_JUMPED_TO)) return name;
    text_add(text, "at_");
    text_add_hex(text, (uint64_t)pc, 2);
    return true;
}

/* NULL for a record that nothing can refer to, or whose id the engine has for its own. */
static const char *record_name(const Writer *writer, int index)
{
    int id = program_record_at(writer->program, writer->scene, index)->context;
    if (id == ID_SYSTEM) return NULL;
    if (id == ID_PLAYER || id == ID_EFFECTS || id >= ID_IDLE)
        return program_record_name(writer->program, (Location){writer->scene, index, 0});
    return writer->names.items[index];
}

static bool add_context(const void *data, int id, Text *text)
{
    const Writer *writer = data;
    int record = scene_record_of_context(program_scene(writer->program, writer->scene), id);
    const char *name = record == NOWHERE ? NULL : record_name(writer, record);
    if (name) text_add(text, name);
    return name;
}

static void write_label(Writer *writer, int32_t pc)
{
    if (add_label(writer, pc, writer->text)) text_add(writer->text, ":\n");
}

static void note_landmark(const Writer *writer, int record, int32_t pc)
{
    if (writer->landmarks) array_push(writer->landmarks, (Landmark){record, pc, writer->text->count});
}

static void write_bytes(Text *text, Bytes bytes)
{
    for (; bytes.size; bytes = bytes_from(bytes, BYTES_PER_LINE)) {
        text_add(text, "    .byte 0x");
        text_add_bytes(text, bytes_slice(bytes, 0, BYTES_PER_LINE), ", 0x");
        text_add_char(text, '\n');
    }
}

static const char *row_remark(const Writer *writer, const Instruction *row)
{
    for (size_t i = 0; i < row->target_count; i++) {
        Landing landing = flow_landing(writer->code, writer->marks, row->targets[i]);
        if (landing == LANDS_OUTSIDE) return " jumps out of the record";
        if (landing == LANDS_IN_ROW) return " jumps into the middle of something";
    }
    return row->mnemonic || writer->options->linear ? "" : " never reached";
}

static void write_remark(const Writer *writer, const Instruction *row, Ending before)
{
    const char *remark = row_remark(writer, row);
    if (*remark || !row->mnemonic || !before)
        text_add(writer->text, remark);
    else if (!field_runs_once(writer->code))
        text_add(writer->text, " the next turn starts here");
    else
        text_printf(writer->text, " %s: %s",
                    writer->marks[row->pc] & ROW_JUMPED_TO ? "only by a jump" : "never runs",
                    ending_words(before));
}

static void write_code(Writer *writer, const Code *code, int32_t entry)
{
    SCOPED InstructionList rows = writer->options->linear ? flow_linear(code, entry, SIZE_MAX)
                                  : writer->landmarks     ? dormant_rows(code)
                                                          : flow_rows(code, NULL, 0);
    writer->code = code;
    writer->marks = flow_mark(code, &rows);

    Text *text = writer->text;
    array_each (row, &rows) {
        if (!code_walk_goes_on(code, (size_t)(row - rows.items))) break;
        write_label(writer, row->pc);
        note_landmark(writer, code->record, row->pc);
        size_t line_start = text->count;
        text_add(text, "    ");
        if (row->mnemonic)
            field_format(code, row, &writer->labeller, text);
        else
            code_add_row(code, row, text);
        text_add_spaces(text, MAX(1, COMMENT_COLUMN - (int)(text->count - line_start)));
        text_add(text, "; +0x");
        text_add_hex(text, (uint64_t)row->pc, 2);
        write_remark(writer, row, row > rows.items ? instruction_ending(row - 1) : NOT_ENDED);
        const char *comment = code_comment(code, row);
        if (comment) text_printf(text, " ; %s", comment);
        text_add_char(text, '\n');
    }
    write_label(writer, code_end(code));
    free(writer->marks);
}

static void write_gate(const Writer *writer, const char *key, Bytes flags)
{
    if (flags.size == 0) return;
    text_printf(writer->text, " %s=[", key);
    for (size_t at = 0; at < flags.size; at += 2) {
        if (at) text_add(writer->text, ", ");
        symbols_add_name(&writer->program->symbols, writer->text, KIND_FLAG, bytes_le(flags, at, 2),
                         writer->scene);
    }
    text_add_char(writer->text, ']');
}

static void write_header(const Writer *writer, const RecordHeader *header)
{
    Text *text = writer->text;
    if (header->label.size) {
        text_add(text, " label=");
        charset_quote(&field_program(writer->program)->charset, header->label, FRAMING_LABEL, text);
    }
    if (header->model) text_printf(text, " model=%d", header->model);
    if (header->clip) text_printf(text, " clip=%d", header->clip);
    if (header->x || header->z)
        text_printf(text, " x=%d%s z=%d%s", header->x & 0x7F, header->x & 0x80 ? ".5" : "", header->z & 0x7F,
                    header->z & 0x80 ? ".5" : "");
    if (header->skipped.size) {
        text_add(text, " skipped=[0x");
        text_add_bytes(text, header->skipped, ", 0x");
        text_add_char(text, ']');
    }
    write_gate(writer, "unless", header->none_of);
    write_gate(writer, "if", header->all_of);
}

static void write_idle_header(const Writer *writer, Bytes bytes)
{
    IdleRow row = {0};
    idle_row_take(&bytes, &row);
    for (size_t at = 0; at < row.actors.size; at += 2) {
        text_add(writer->text, at ? ", " : " actors=[");
        field_add_record_number(&(Code){writer->program, writer->scene}, &writer->labeller, NUMBERS_CONTEXTS,
                                KIND_CONTEXT, row.actors.data[at], writer->text);
    }
    for (size_t at = 1; at < row.actors.size; at += 2)
        text_printf(writer->text, "%s%d", at > 1 ? ", " : "] modes=[", row.actors.data[at]);
    text_add_char(writer->text, ']');
}

static void write_background(Writer *writer, const Code *code, const Record *record)
{
    Text *text = writer->text;
    bool is_data = record->context == ID_EFFECTS;
    if (code_set(code) == SET_IDLE) {
        write_idle_header(writer, code->bytes);
    } else if (is_data || code->bytes.size < EFFECT_HEADER_SIZE) {
        text_printf(text, "%s ; %s\n", is_data ? "" : " no_header", record->role);
        write_bytes(text, code->bytes);
        return;
    } else {
        text_printf(text, " model=%d", sign_extend(bytes_le(code->bytes, 0, 2), 2));
        if (bytes_le(code->bytes, 2, 2)) text_printf(text, " spare=%u", bytes_le(code->bytes, 2, 2));
    }
    text_printf(text, " ; %s\n", record->role);
    write_code(writer, code, record->entry);
}

/* `twin` is the record written before, if that starts at the same byte. */
static void write_record(Writer *writer, int flat, const Record *twin)
{
    const Man *man = &field_scene(writer->program, writer->scene)->man;
    Location start = {writer->scene, flat, 0};
    const Record *record = program_record(writer->program, start);
    const char *name = record_name(writer, flat);
    const char *comment = record_comment(writer->program, start);
    if (comment) text_printf(writer->text, "\n; %s", comment);
    text_add_char(writer->text, '\n');
    note_landmark(writer, flat, RECORD_STARTS);
    text_printf(writer->text, ".record %s%s%s", record->label, name ? " " : "", name ? name : "");

    Code code = program_code(writer->program, writer->scene, flat);
    RecordHeader header;
    if (record->isa->in_background) {
        write_background(writer, &code, record);
    } else if (record->size == 0) {
        size_t offset = man_record_offset(man, flat) - man->sections_start;
        text_printf(writer->text, " past_records=%zu ; %s\n", offset, record->problem);
    } else if (twin) {
        text_printf(writer->text, " same_as_previous ; shares the bytes of %s\n", twin->label);
    } else if (!field_record_header(writer->program, writer->scene, flat, &header)) {
        text_printf(writer->text, " no_header ; %s\n", record->problem);
        write_bytes(writer->text, code.bytes);
    } else {
        write_header(writer, &header);
        text_printf(writer->text, " ; %s, context 0x%02x\n", record->role, record->context);
        write_code(writer, &code, record->entry);
    }
    note_landmark(writer, flat, RECORD_ENDS);
}

static int by_offset(const void *a, const void *b)
{
    const Record *first = *(const Record *const *)a, *second = *(const Record *const *)b;
    return first->offset != second->offset ? ORDER(first->offset, second->offset) : ORDER(first, second);
}

static void write_man(Writer *writer, const Scene *scene, const Man *man)
{
    Text *text = writer->text;
    text_printf(text, ".bits 0x%04x\n.heights", bytes_le(man->bytes, 0, 2));
    for (size_t i = 0; i < MAN_HEIGHT_COUNT; i++)
        text_printf(text, "%s %d", i ? "," : "", (int16_t)bytes_le(man->bytes, MAN_HEIGHTS + 2 * i, 2));
    text_add_char(text, '\n');

    SCOPED ARRAY(const Record *) order = {0};
    array_each (record, &scene->records)
        if (!record->isa->in_background) array_push(&order, record);
    array_sort(&order, by_offset);
    for (size_t i = 0; i < order.count; i++) {
        const Record *record = order.items[i], *before = i ? order.items[i - 1] : NULL;
        if (!before)
            write_bytes(text, bytes_slice(man->bytes, man->data_start,
                                          MIN(record->offset, man->sections_start) - man->data_start));
        write_record(writer, (int)(record - scene->records.items),
                     before && before->offset == record->offset ? before : NULL);
    }
    array_each (record, &scene->records)
        if (record->isa->in_background) write_record(writer, (int)(record - scene->records.items), NULL);
    field_disassemble_map(writer->program, writer->scene, &writer->labeller, text);

    static const char *const contents[] = {"encounters",       "the end of the idle motion",
                                           "the place's name", "camera zones",
                                           "not understood",   "normally empty"};
    for (int i = 0; i < MAN_SECTION_COUNT; i++) {
        Bytes section = i == MAN_IDLE_SECTION ? idle_rows_end(man->sections[i]) : man->sections[i];
        bool would_be_filled = i == MAN_ENCOUNTER_SECTION && man_has_idle_motion(man);
        if (section.size || would_be_filled) text_printf(text, "\n.section %d ; %s\n", i, contents[i]);
        if (i == MAN_NAME_SECTION && line_size(section, false, false) == section.size) {
            text_add(text, "    .string ");
            charset_quote(&field_program(writer->program)->charset, section, FRAMING_TERMINATED, text);
            text_add_char(text, '\n');
        } else {
            write_bytes(text, section);
        }
    }
    if (man->trailer.size) text_add(text, "\n.trailer\n");
    write_bytes(text, man->trailer);
}

static void write_table(const Tbl *table, Text *text)
{
    text_add(text, ".table \"");
    for (const char *c = table->path; *c; c++)
        text_printf(text, "%s%c", strchr("\"\\", *c) ? "\\" : "", (uint8_t)*c < ' ' ? '?' : *c);
    text_add(text, "\"\n");
}

static bool names_record(const Scene *scene, int64_t context)
{
    array_each (record, &scene->records)
        if (record->context == context) return context != ID_SYSTEM;
    return false;
}

/* Names that scenedbg does not come with must be in the text for it to assemble. Records carry their own. */
static void write_names(const Writer *writer, const Scene *scene)
{
    const Symbols *symbols = &writer->program->symbols;
    array_each (symbol, &symbols->all) {
        if (symbol->built_in || symbol->kind == KIND_CODE || symbol->kind == KIND_VARIABLE || symbol->place ||
            symbols_find(symbols, symbol->kind, symbol->id, writer->scene) != symbol)
            continue;
        if (symbol->kind == KIND_CONTEXT && !scene->loose && names_record(scene, symbol->id)) continue;
        text_printf(writer->text, ".name %s ", kind_word(symbol->kind));
        kind_add_number(writer->text, symbol->kind, symbol->id);
        const char *comment = symbols_comment(symbols, symbol->kind, symbol->id, writer->scene);
        text_printf(writer->text, " %s%s%s\n", symbol->name, comment ? " ; " : "", comment ? comment : "");
    }
}

void field_disassemble_with_landmarks(const Program *program, int scene, const ListingOptions *options,
                                      Text *text, Landmarks *landmarks)
{
    const Scene *source = program_scene(program, scene);
    const Charset *charset = &field_program(program)->charset;
    Writer writer = {program,
                     scene,
                     options,
                     text,
                     .landmarks = landmarks,
                     scene_record_names(program, scene),
                     {add_label, &writer, add_context}};
    if (!source->loose) {
        text_add(text, ".scene ");
        charset_quote(charset, bytes_of_string(source->name), FRAMING_NAME, text);
        if (field_has_sibling(program, scene)) text_printf(text, " entry=%d", source->entry);
        text_add_char(text, '\n');
    }
    if (charset->region != REGION_US) text_printf(text, ".region %s\n", region_words[charset->region]);
    if (charset->table) write_table(charset->table, text);
    write_names(&writer, source);

    if (source->loose) {
        Code code = program_code(program, scene, 0);
        code.progress = options->progress; /* only raw bytecode can be long */
        write_code(&writer, &code, 0);
    } else {
        write_man(&writer, source, &field_scene(program, scene)->man);
    }
    strings_free(&writer.names);
}

void field_disassemble(const Program *program, int scene, const ListingOptions *options, Text *text)
{
    field_disassemble_with_landmarks(program, scene, options, text, NULL);
}
