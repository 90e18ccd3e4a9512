#include "games/legaia/isa/program.h"

#include "games/legaia/formats/idle_rows.h"
#include "games/legaia/formats/map_rows.h"
#include "games/legaia/isa/listing.h"
#include "games/legaia/isa/names.h"
#include "games/legaia/isa/nicknames.h"

FieldProgram *field_program_new(const char *title, Region region)
{
    FieldProgram *program = allocate(1, sizeof *program);
    program_init(&program->base, &legaia_game, &legaia_programs, title);
    for (FormSet set = 0; set < SET_COUNT; set++)
        program->codecs[set] = codec_new(set);
    charset_open(&program->charset, region);
    names_add_engine(&program->base.symbols);
    return program;
}

void field_program_free(Program *base)
{
    FieldProgram *program = (FieldProgram *)base;
    for (FormSet set = 0; set < SET_COUNT; set++)
        codec_free(program->codecs[set]);
    array_each (scene, &program->scenes) {
        array_free(&scene->map);
        array_free(&scene->clips);
        map_free(&scene->loop_starts);
    }
    array_free(&program->party_clips);
    array_free(&program->executable);
    charset_close(&program->charset);
    array_free(&program->scenes);
    archive_close(&program->archive);
    file_close(&program->file);
    array_free(&program->cue_sheet);
    strings_free(&program->track_files);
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
    program->base.pager = file->pager;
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
    Record record = {.isa = &legaia_isas[SET_FIELD],
                     .role = is_system ? "system" : roles[partition],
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

/* A footer has the sizes of the MAN and of the prescript, and this mark. */
#define JOINED "\0FX\1"
enum { FOOTER_SIZE = 12 };

void scene_files_join(SceneFiles files, Buffer *bytes)
{
    buffer_add(bytes, files.scripts);
    if (!files.prescript.size && !files.rows.size) return;
    buffer_add(bytes, files.prescript);
    buffer_add(bytes, files.rows);
    buffer_add_le(bytes, 4, (uint32_t)files.scripts.size);
    buffer_add_le(bytes, 4, (uint32_t)files.prescript.size);
    buffer_add(bytes, (Bytes){(const uint8_t *)JOINED, sizeof JOINED - 1});
}

static bool are_rows(Bytes rows)
{
    for (size_t i = 0; i < rows_count(rows) && rows.size % sizeof(MapRow) == 1; i++)
        if (rows_at(rows, i).kind > TRIGGER_RECORD) return false;
    return !rows.size || (rows.size % sizeof(MapRow) == 1 && rows_count(rows) <= MAP_ROWS_LIMIT);
}

SceneFiles scene_files_of(Bytes bytes)
{
    size_t footer = bytes.size - FOOTER_SIZE, scripts = bytes_le(bytes, footer, 4),
           rows = scripts + bytes_le(bytes, footer + 4, 4);
    if (bytes.size < FOOTER_SIZE || !BYTES_MATCH(bytes, footer + 8, JOINED) || rows > footer)
        return (SceneFiles){bytes};
    SceneFiles files = {bytes_slice(bytes, 0, scripts), bytes_slice(bytes, scripts, rows - scripts),
                        bytes_slice(bytes, rows, footer - rows)};
    return are_rows(files.rows) ? files : (SceneFiles){bytes};
}

bool scene_files_pick(SceneFiles files, const char *path, Buffer *out, Text *remarks, Error *error)
{
    bool wants_effects = path && path_has_extension(path, EFFECTS_EXTENSION);
    if (wants_effects && !files.prescript.size)
        return fail(error, "the scene has no effect programs to write");
    if (!wants_effects && files.prescript.size && remarks)
        text_add(remarks, "The game keeps effect programs in a file of their own; `-o NAME" EFFECTS_EXTENSION
                          "` writes that.\n");
    if (!wants_effects && files.rows.size && remarks)
        text_add(remarks,
                 "The game keeps trigger tiles and teleports in the scene's map; only a patch of the disc "
                 "has those.\n");
    buffer_add(out, wants_effects ? files.prescript : files.scripts);
    return true;
}

static void add_background_record(Scene *scene, Record record, const char *group, int index)
{
    FORMAT(record.label, "%s[%d]", group, index);
    FORMAT(record.nickname, "%.*s %d", (int)strcspn(record.role, " "), record.role, index);
    record.context += index;
    array_push(&scene->records, record);
}

static void read_idle_rows(Scene *scene, const Man *man)
{
    IdleRow row;
    Bytes rows = man->sections[MAN_IDLE_SECTION];
    for (int index = 0; idle_row_take(&rows, &row); index++)
        add_background_record(scene,
                              (Record){.isa = &legaia_isas[SET_IDLE],
                                       .role = "idle motion",
                                       .offset = (uint32_t)(row.bytes.data - man->bytes.data),
                                       .size = (uint32_t)row.bytes.size,
                                       .entry = (int32_t)(row.variants.data - row.bytes.data),
                                       .context = ID_IDLE},
                              "IDLE", index);
}

static void read_effects(Scene *scene, const FieldScene *details)
{
    for (size_t index = 0; index < bytes_le(details->prescript, 0, 2); index++) {
        size_t offset = prescript_offset(details->prescript, index),
               size = prescript_offset(details->prescript, index + 1) - offset;
        add_background_record(scene,
                              (Record){.isa = &legaia_isas[SET_EFFECT],
                                       .role = index ? "effect" : "sounds",
                                       .offset = (uint32_t)(details->prescript_offset + offset),
                                       .size = (uint32_t)size,
                                       .entry = (int32_t)(index ? MIN(EFFECT_HEADER_SIZE, size) : size),
                                       .context = ID_EFFECTS},
                              "FX", (int)index);
    }
}

static Scene *add_scene(FieldProgram *program, const char *name, int entry, SceneFiles files)
{
    Scene *scene = program_add_scene(&program->base, name, entry);
    scene_files_join(files, &scene->bytes);
    array_push(&program->scenes, (FieldScene){0});
    return scene;
}

/* The bytes have parsed already; this is to point into the scene's own copy. */
static void read_man(FieldProgram *program, Scene *scene)
{
    FieldScene *details = &program->scenes.items[scene->index];
    SceneFiles files = scene_files_of(buffer_bytes(&scene->bytes));
    Man *man = &details->man;
    man_parse(files.scripts, man, IGNORED);
    details->prescript =
        prescript_count(files.prescript, files.prescript.size) ? files.prescript : (Bytes){0};
    details->rows = files.rows;
    details->prescript_offset = scene->size = files.scripts.size;

    for (size_t i = 0; i < COUNT(man->counts); i++)
        array_push(&scene->group_sizes, man->counts[i]);
    Bytes title = man->sections[MAN_NAME_SECTION];
    scene->title =
        decode_title(program, bytes_slice(title, 0, line_size(title, false, false)), FRAMING_TERMINATED);
    SCOPED uint32_t *sizes = man_record_sizes(man);
    for (int flat = 0; flat < man->total; flat++)
        array_push(&scene->records, read_record(program, man, flat, sizes[flat]));
    read_idle_rows(scene, man);
    details->first_effect = (int)scene->records.count;
    read_effects(scene, details);
    details->record_count = (int)scene->records.count;
    nicknames_give(&program->base, scene->index);
    map_free(&details->loop_starts);
    for (int record = details->first_effect; record < details->record_count; record++) {
        Code code = program_code(&program->base, scene->index, record);
        effect_find_loops(&code, &details->loop_starts);
    }
}

static void read_code(FieldProgram *program, Scene *scene)
{
    scene->size = scene->bytes.count;
    program->scenes.items[scene->index].first_effect = program->scenes.items[scene->index].record_count = 1;
    for (int i = 0; i < MAN_PARTITIONS; i++)
        array_push(&scene->group_sizes, 0);
    array_push(&scene->records, (Record){.label = "code",
                                         .isa = &legaia_isas[SET_FIELD],
                                         .role = "script",
                                         .size = (uint32_t)scene->bytes.count});
}

int field_program_add_man(FieldProgram *program, const char *name, int entry, SceneFiles files, Error *error)
{
    Man checked;
    Bytes bytes = files.scripts;
    if (bytes.size > MAN_SIZE_LIMIT)
        return fail_with(NOWHERE, error, "%zu bytes; the game has room for a scene of %d", bytes.size,
                         MAN_SIZE_LIMIT);
    if (!man_parse(bytes, &checked, error)) return NOWHERE;
    field_program_name_after(program, name);
    Scene *scene = add_scene(program, name, entry, files);
    read_man(program, scene);
    return scene->index;
}

int field_program_add_code(FieldProgram *program, const char *name, Bytes bytes)
{
    Scene *scene = add_scene(program, name, NOWHERE, (SceneFiles){bytes});
    scene->loose = true;
    read_code(program, scene);
    return scene->index;
}

void field_program_replace(Program *program, int index, Bytes bytes)
{
    Scene *scene = program->scenes.items[index];
    scene_clear(scene);
    symbols_drop_nicknames(&program->symbols, index);
    buffer_add(&scene->bytes, bytes);
    if (scene->loose)
        read_code((FieldProgram *)program, scene);
    else
        read_man((FieldProgram *)program, scene);
}

/* False, with nothing added, if the file has changed and some of the block can no longer be read. */
static bool search_block(FieldProgram *program, const Block *block)
{
    size_t misses = pager_misses(program->base.pager);
    SCOPED LostManList lost = {0};
    SCOPED_BY(carried_mans_free) CarriedManList found = block_find_mans(&program->archive, block, &lost);
    SCOPED Buffer prescript = {0};
    Extent entry =
        archive_entry(&program->archive, found.count ? block_find_prescript(&program->archive, block) : -1);
    bool is_shared = false; /* a rebuilt archive may keep the bundle behind it */
    array_each (man, &found)
        is_shared |= man->carrier.table_offset;
    extent_read(&entry, 0, is_shared ? found.items->carrier.table_offset : PRESCRIPT_SIZE_LIMIT, &prescript);
    if (pager_misses(program->base.pager) != misses) return false;

    array_each (man, &lost)
        array_push(&program->base.damaged, (DamagedScene){block->name, man->entry, man->problem});
    array_each (man, &found) {
        SceneFiles files = {buffer_bytes(&man->bytes), prescript_trimmed(buffer_bytes(&prescript))};
        Error ignored; /* it has passed the same test already */
        int index = field_program_add_man(program, block->name, man->carrier.entry, files, &ignored);
        program->base.scenes.items[index]->number = block->first;
        program->scenes.items[index].carrier = man->carrier;
        program->scenes.items[index].block = block;
    }
    return true;
}

bool field_read_own_map(const FieldProgram *program, const FieldScene *scene, Buffer *map)
{
    buffer_add(map, buffer_bytes(&scene->map));
    return scene->map.count || (scene->block && block_read_map(&program->archive, scene->block, map));
}

bool field_read_map(const FieldProgram *program, const FieldScene *scene, Buffer *map)
{
    bool has_map = field_read_own_map(program, scene, map);
    Bytes rows = scene->rows;
    array_each (other, &program->scenes) /* the files of a scene share its map */
        if (!rows.size && scene->block && other->block == scene->block) rows = other->rows;
    if (rows.size) buffer_extend(map, MAP_SIZE - map->count);
    map_put_rows(map, rows);
    return has_map;
}

bool field_has_sibling(const Program *program, int scene)
{
    const FieldScene *own = field_scene(program, scene);
    array_each (other, &field_program(program)->scenes)
        if (other != own && own->block && other->block == own->block && !own->from_ram && !other->from_ram)
            return true;
    return false;
}

void field_read_clips(const FieldProgram *program, const FieldScene *scene, Buffer *own, Buffer *party)
{
    if (!scene->block || !block_read_clips(&program->archive, scene->block, own))
        buffer_add(own, buffer_bytes(&scene->clips));
    if (!program->base.has_archive || !archive_read_party_clips(&program->archive, party))
        buffer_add(party, buffer_bytes(&program->party_clips));
}

void field_discover(Program *base, const char *name)
{
    FieldProgram *program = (FieldProgram *)base;
    for (size_t i = 0; i < program->archive.blocks.count; i++) {
        const Block *block = &program->archive.blocks.items[i];
        if (program->block_searched[i] || (name && strcasecmp(name, block->name) != 0)) continue;
        program->block_searched[i] = search_block(program, block);
    }
}

/* How many reachable instructions are not well-formed text or code. */
static size_t count_misreadings(const Program *program, int scene)
{
    size_t count = 0;
    for (int record = 0; record < MAX(field_scene(program, scene)->man.total, 1); record++) {
        Code code = program_code(program, scene, record);
        SCOPED InstructionList reached = flow_reach(&code, NULL, 0);
        array_each (instruction, &reached) {
            const Shape *shape = instruction->form;
            Bytes bytes = code_bytes(&code, instruction->pc, instruction->size);
            bool counted = shape && shape->form == &field_forms[FORM_COUNTED_TEXT];
            count += !shape || instruction->invalid || shape->form->flow == FLOW_STOP ||
                     shape->form == &field_forms[FORM_LEFTOVER_TEXT] ||
                     (counted && bytes_le(bytes, 1, 1) < 0x80);
        }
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
    return record < man->total && record_header_parse(program_code(program, scene, record).bytes,
                                                      man_partition(man, record, &index), header);
}
