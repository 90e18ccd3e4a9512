/* The parts of a Legaia disc, as `diff` compares them. */
#include "game/contents.h"
#include "games/legaia/formats/idle_rows.h"
#include "games/legaia/formats/map.h"
#include "games/legaia/isa/listing.h"
#include "games/legaia/wording/wording.h"

/* The lines of a page and the control after it are wording, unless the page ends the turn. How many options a
 * menu has is not. */
static bool is_dialogue(const Code *code, const Instruction *row)
{
    const Shape *shape = row->form;
    bool controls_box = row->mode && box_control_size(code_bytes(code, row->pc, row->size)) == row->size;
    return controls_box || (shape->form->flow == FLOW_TEXT && !row->ends_turn && !is_option_row(row));
}

/* Nothing runs a row of data, and it is mostly lines that were cut. */
static bool row_counts(const Code *code, const Instruction *row, bool code_only, uint64_t *key)
{
    if (!code_only) return true;
    if (!row->mnemonic || is_dialogue(code, row)) return false;
    Decoded decoded = field_operands(code, row);
    bool is_text = decoded.shape->form->flow == FLOW_TEXT;
    *key = bytes_hash(bytes_of_string(is_text ? "" : row->mnemonic), (uint64_t)row->prefix) +
           (uint64_t)lines_past_options(code, row);
    for (size_t i = 0; !is_text && i < decoded.shape->operand_count; i++) {
        const Operand *operand = &decoded.shape->operands[i];
        if (operand->type != TYPE_TARGET && operand->type != TYPE_TEXT && !operand->counts)
            *key = bytes_hash(decoded_bytes(&decoded, i), *key);
    }
    return true;
}

static void add_gates(PropertyList *list, const char *condition, Bytes flags)
{
    for (size_t at = 0; at < flags.size; at += 2)
        properties_add(list, "gate", "flag 0x%03x is %s", bytes_le(flags, at, 2), condition);
}

static void of_record(const Code *code, PropertyList *list)
{
    RecordHeader header = {0};
    const Record *record = code_record(code);
    if (!field_record_header(code->program, code->scene, code->record, &header)) {
        bool is_idle = code_set(code) == SET_IDLE;
        Bytes unread =
            bytes_from(bytes_slice(code->bytes, 0, (size_t)record->entry), is_idle ? IDLE_ROW_ACTORS : 0);
        if (unread.size)
            properties_add(list, "header", record->isa->in_background ? "its bytes" : "damaged")->hash =
                bytes_hash(unread, 0);
        return;
    }
    if (header.label.size) {
        Property *label = properties_add(list, "label", "%s", record->title ? record->title : "");
        label->hash = bytes_hash(header.label, 0);
        label->wording = true;
    }
    int index = 0;
    Partition partition = man_partition(&field_scene(code->program, code->scene)->man, code->record, &index);
    if (partition == PARTITION_OBJECTS) properties_add(list, "header", "clip %d", header.clip);
    if (partition == PARTITION_PLACEMENTS)
        properties_add(list, "header", "model %d, clip %d, at %d%s, %d%s", header.model, header.clip,
                       header.x & 0x7F, header.x & 0x80 ? ".5" : "", header.z & 0x7F,
                       header.z & 0x80 ? ".5" : "");
    if (header.skipped.size)
        properties_add(list, "header", "the bytes that the game skips")->hash = bytes_hash(header.skipped, 0);
    add_gates(list, "clear", header.none_of);
    add_gates(list, "set", header.all_of);
}

static Property *add_block(PropertyList *list, const char *what, const char *name, Bytes bytes)
{
    Property *block = properties_add(list, what, "%zu byte%s", bytes.size, plural((int64_t)bytes.size));
    FORMAT(block->name, "%s", name);
    block->hash = bytes_hash(bytes, 0);
    return block;
}

/* On a world map it is a count and then rows that end with a name. Zeros may pad it. */
static void add_trailer(PropertyList *list, Bytes trailer)
{
    enum { ROW_SIZE = 32, ROW_NAME = 8 };
    Buffer parts[2] = {0};
    for (size_t i = 0; i < trailer.size; i++)
        array_push(&parts[i > 0 && (i - 1) % ROW_SIZE >= ROW_NAME], trailer.data[i]);
    for (size_t names = 0; names < COUNT(parts); names++) {
        while (parts[names].count && *array_last(&parts[names]) == 0)
            parts[names].count--;
        add_block(list, "section", names ? "place names" : "trailer", buffer_bytes(&parts[names]))->wording =
            names;
        array_free(&parts[names]);
    }
}

static void of_scene(const Program *program, int scene, PropertyList *list)
{
    static const char *const names[MAN_SECTION_COUNT] = {"encounters",   "idle motion", "title",
                                                         "camera zones", "section 4",   "section 5"};
    const Man *man = &field_scene(program, scene)->man;
    if (!man->total) return;
    add_block(list, "section", "bits and floor heights", bytes_slice(man->bytes, 0, MAN_COUNTS));
    for (size_t i = 0; i < MAN_SECTION_COUNT; i++) {
        Bytes bytes = i == MAN_IDLE_SECTION ? idle_rows_end(man->sections[i]) : man->sections[i];
        Property *section = add_block(list, "section", names[i], bytes);
        const char *title = program_scene(program, scene)->title;
        section->wording = i == MAN_NAME_SECTION;
        if (section->wording && title) FORMAT(section->text, "%s", title);
    }
    add_trailer(list, man->trailer);
}

static Property *describe_row(PropertyList *list, TriggerKind kind, Trigger row)
{
    if (kind == TRIGGER_TELEPORT)
        return properties_add(list, "trigger", "teleports to %d%s, %d%s", row.to_x / 2,
                              row.to_x % 2 ? ".5" : "", row.to_z / 2, row.to_z % 2 ? ".5" : "");
    if (kind == TRIGGER_HEIGHT)
        return properties_add(list, "trigger", "floor height %d, %d", row.step, row.quarter_steps);
    if (row.gate) return properties_add(list, "trigger", "starts P2[%d]", row.record);
    return properties_add(list, "trigger", "gives its object script 0x%02x", row.record);
}

/* The game takes the first row on a tile, so the order of the rows matters only there. */
static void add_triggers(PropertyList *list, Bytes map, TriggerKind kind)
{
    SCOPED_BY(map_free) Map taken = {0};
    Trigger row;
    for (size_t i = 0; map_trigger(map, kind, i, &row); i++) {
        uint64_t tile = (uint64_t)row.x << 8 | row.z;
        FORMAT(describe_row(list, kind, row)->name, "tile %d, %d%s", row.x, row.z,
               map_find(&taken, tile) ? " (behind another row)" : "");
        map_put(&taken, tile, true);
    }
}

/* A region's row is as long as two of the others. */
static void add_regions(PropertyList *list, Bytes map)
{
    Trigger box, type;
    for (size_t i = 0;
         map_trigger(map, TRIGGER_REGION, i, &box) && map_trigger(map, TRIGGER_REGION, i + 1, &type); i += 2)
        FORMAT(properties_add(list, "trigger", "region of type %d", type.x)->name, "tiles %d, %d to %d, %d",
               box.x, box.z, box.to_x, box.to_z);
}

static void around_scene(const Program *program, int scene, PropertyList *list)
{
    SCOPED Buffer file = {0};
    field_read_map(field_program(program), field_scene(program, scene), &file);
    Bytes map = buffer_bytes(&file);
    add_block(list, "map", "object descriptors", bytes_slice(map, 0, MAP_WALLS));
    add_block(list, "map", "walls and floor", bytes_slice(map, MAP_WALLS, MAP_CELLS - MAP_WALLS));
    add_block(list, "map", "cells", bytes_slice(map, MAP_CELLS, MAP_TRIGGERS - MAP_CELLS));
    for (TriggerKind kind = 0; kind < TRIGGER_REGION; kind++)
        add_triggers(list, map, kind);
    add_regions(list, map);
}

static bool hash_extent(const Extent *extent, uint64_t *hash, const Progress *progress, Error *error)
{
    SCOPED Buffer piece = {0};
    for (size_t at = 0; at == 0 || piece.count == MIB; at += MIB) {
        if (!progress_report(progress, "reading files", extent_image_offset(extent, at),
                             extent->image.bytes.size, error))
            return false;
        piece.count = 0;
        extent_read(extent, at, MIB, &piece);
        *hash = bytes_hash(buffer_bytes(&piece), *hash);
    }
    return true;
}

static bool of_game(const Program *program, PropertyList *list, const Progress *progress, Error *error)
{
    const Extent *archive = &field_program(program)->archive.file;
    SCOPED DiscFileList files = {0};
    if (!image_list_files(&archive->image, &files, error)) return fail_in_file(error, program->title);
    for (size_t i = 0; i < files.count; i++) {
        if (files.items[i].is_folder) continue;
        const Extent *extent = &files.items[i].extent;
        Property *file =
            properties_add(list, "file", "%zu byte%s", extent->size, plural((int64_t)extent->size));
        FORMAT(file->name, "%s", files.items[i].path);
        if (!hash_extent(extent, &file->hash, progress, error)) return false;
        file->wording = extent->sector == archive->sector; /* its entries say more */
    }
    return true;
}

const Contents field_contents = {row_counts, of_record, of_scene, around_scene, of_game};
