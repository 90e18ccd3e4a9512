#include "field/program.h"

#include "field/names.h"

#include <strings.h>

FieldProgram *field_program_new(const char *title, Region region)
{
    FieldProgram *program = allocate(1, sizeof *program);
    program->base = (Program){.vm = &field_vm, .references = 1, .title = copy_string(title)};
    program->isa = isa_new();
    charset_open(&program->charset, region);
    names_add_engine(&program->base.symbols);
    return program;
}

void field_program_free(Program *base)
{
    FieldProgram *program = (FieldProgram *)base;
    isa_free(program->isa);
    charset_close(&program->charset);
    array_free(&program->scenes);
    archive_close(&program->archive);
    file_close(&program->file);
    free(program->block_searched);
    card_free(&program->card);
    free(program->card_path);
}

void field_program_name_after(FieldProgram *program, const char *scene)
{
    if (program->retail_names || !names_know_scene(scene)) return;
    program->retail_names = true;
    names_add_retail(&program->base.symbols);
}

void field_program_use_archive(FieldProgram *program, File *file, Archive *archive)
{
    program->file = *file;
    program->archive = *archive;
    program->base.has_archive = true;
    *file = (File){0};
    *archive = (Archive){0};
    program->block_searched = allocate(program->archive.blocks.count, sizeof(bool));
    array_each (block, &program->archive.blocks)
        field_program_name_after(program, block->name);
}

static char *decode_title(const FieldProgram *program, Bytes bytes, Framing framing)
{
    Text title = {0};
    charset_add_plain(&program->charset, bytes, framing, &title);
    return title.count ? text_take(&title) : NULL;
}

static Record read_record(const FieldProgram *program, const Man *man, int flat, uint32_t size)
{
    static const char *const roles[] = {"object", "actor", "cutscene"};
    int index = 0;
    Partition partition = man_partition(man, flat, &index);
    bool is_system = partition == PARTITION_PLACEMENTS && index == 0;
    size_t offset = man_record_offset(man, flat);
    Record record = {.role = is_system ? "system" : roles[partition],
                     .offset = (uint32_t)MIN(offset, man->bytes.size),
                     .size = size,
                     .context = is_system ? ID_SYSTEM : flat};
    FORMAT(record.label, "P%d[%d]", partition, index);

    RecordHeader header = {0};
    Text problem = {0};
    if (offset >= man->sections_start)
        text_printf(&problem, "its offset %#zx is past the records, which end at %#zx", offset,
                    man->sections_start);
    else if (!record_header_parse(bytes_slice(man->bytes, offset, size), partition, &header))
        text_printf(&problem, "its header is longer than its %u bytes", size);
    else
        record.title = decode_title(program, header.label, FRAMING_LABEL);
    record.problem = problem.items;
    record.entry = (int32_t)(record.problem ? size : header.size);
    return record;
}

static Scene *add_scene(FieldProgram *program, const char *name, int entry, Bytes bytes)
{
    Scene *scene = program_add_scene(&program->base, name, entry);
    buffer_add(&scene->bytes, bytes);
    array_push(&program->scenes, (FieldScene){0});
    return scene;
}

/* The bytes have parsed already; this is to point into the scene's own copy. */
static void read_man(FieldProgram *program, Scene *scene)
{
    Error ignored;
    Man *man = &program->scenes.items[scene->index].man;
    man_parse(buffer_bytes(&scene->bytes), man, &ignored);

    memcpy(scene->group_sizes, man->counts, sizeof man->counts);
    Bytes title = man->sections[MAN_NAME_SECTION];
    scene->title = decode_title(program, bytes_slice(title, 0, line_size(title, false)), FRAMING_TERMINATED);
    uint32_t *sizes = man_record_sizes(man);
    for (int flat = 0; flat < man->total; flat++)
        array_push(&scene->records, read_record(program, man, flat, sizes[flat]));
    free(sizes);
}

static void read_code(Scene *scene)
{
    array_push(&scene->records,
               (Record){.label = "code", .role = "script", .size = (uint32_t)scene->bytes.count});
}

int field_program_add_man(FieldProgram *program, const char *name, int entry, Bytes bytes, Error *error)
{
    Man checked;
    if (bytes.size > MAN_SIZE_LIMIT) {
        error_set(error, "%zu bytes; the game has room for a scene of %d", bytes.size, MAN_SIZE_LIMIT);
        return NOWHERE;
    }
    if (!man_parse(bytes, &checked, error)) return NOWHERE;
    field_program_name_after(program, name);
    Scene *scene = add_scene(program, name, entry, bytes);
    read_man(program, scene);
    return scene->index;
}

int field_program_add_code(FieldProgram *program, const char *name, Bytes bytes)
{
    Scene *scene = add_scene(program, name, NOWHERE, bytes);
    scene->loose = true;
    read_code(scene);
    return scene->index;
}

void field_program_replace(Program *program, int index, Bytes bytes)
{
    Scene *scene = program->scenes.items[index];
    scene_clear(scene);
    buffer_add(&scene->bytes, bytes);
    if (scene->loose)
        read_code(scene);
    else
        read_man((FieldProgram *)program, scene);
}

static void search_block(FieldProgram *program, const Block *block)
{
    LostManList lost = {0};
    CarriedManList found = block_find_mans(&program->archive, block, &lost);
    array_each (man, &lost)
        array_push(&program->base.damaged, (DamagedScene){block->name, man->entry, man->problem});
    array_free(&lost);
    array_each (man, &found) {
        Error ignored; /* it has passed the same test already */
        int index = field_program_add_man(program, block->name, man->carrier.entry, buffer_bytes(&man->bytes),
                                          &ignored);
        program->base.scenes.items[index]->number = block->first;
        program->scenes.items[index].carrier = man->carrier;
        program->scenes.items[index].block = block;
        array_free(&man->bytes);
    }
    array_free(&found);
}

void field_discover(Program *base, const char *name)
{
    FieldProgram *program = (FieldProgram *)base;
    for (size_t i = 0; i < program->archive.blocks.count; i++) {
        const Block *block = &program->archive.blocks.items[i];
        if (program->block_searched[i] || (name && strcasecmp(name, block->name) != 0)) continue;
        program->block_searched[i] = true;
        search_block(program, block);
    }
}

/* How many reachable instructions are not well-formed text or code. */
static size_t count_misreadings(const Program *program, int scene)
{
    size_t count = 0;
    for (int record = 0; record < (int)program_scene(program, scene)->records.count; record++) {
        Code code = program_code(program, scene, record);
        InstructionList reached = flow_reach(&code, NULL, 0);
        array_each (instruction, &reached) {
            const Shape *shape = instruction->form;
            Bytes bytes = code_bytes(&code, instruction->pc, instruction->size);
            bool counted = shape && shape->form == &field_forms[FORM_COUNTED_TEXT];
            count += !shape || instruction->invalid || shape->form->flow == FLOW_STOP ||
                     shape->form == &field_forms[FORM_LEFTOVER_TEXT] ||
                     (counted && bytes_le(bytes, 1, 1) < 0x80);
        }
        array_free(&reached);
    }
    return count;
}

void field_program_detect_region(FieldProgram *program)
{
    size_t misread[REGION_COUNT] = {0};
    static const Region candidates[] = {REGION_US, REGION_JAPAN};
    for (size_t i = 0; i < COUNT(candidates); i++) {
        program->charset.region = candidates[i];
        array_each (scene, &program->base.scenes)
            misread[candidates[i]] += count_misreadings(&program->base, (*scene)->index);
    }
    program->charset.region = misread[REGION_JAPAN] < misread[REGION_US] ? REGION_JAPAN : REGION_US;
}

bool field_record_header(const Program *program, int scene, int record, RecordHeader *header)
{
    const Man *man = &field_scene(program, scene)->man;
    int index = 0;
    return man->total && record_header_parse(program_code(program, scene, record).bytes,
                                             man_partition(man, record, &index), header);
}
