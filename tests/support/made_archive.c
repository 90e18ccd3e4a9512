#include "support/made_archive.h"

#include "games/legaia/source/assemble.h"
#include "support/test.h"

#include <stdio.h>

void made_padding(Buffer *buffer, size_t multiple)
{
    buffer_extend(buffer, (multiple - buffer->count % multiple) % multiple);
}

Buffer *made_entry(MadeArchive *entries)
{
    made_padding(&entries->data, SECTOR_SIZE);
    array_push(&entries->starts, (int)(entries->data.count / SECTOR_SIZE));
    return &entries->data;
}

Buffer made_archive_bytes(MadeArchive *entries)
{
    Buffer archive = {0};
    size_t count = entries->starts.count, table_sectors = (4 * (count + 3) + SECTOR_SIZE - 1) / SECTOR_SIZE;
    made_entry(entries); /* the last word is where the last entry ends */
    buffer_extend(&archive, 4);
    buffer_add_le(&archive, 4, (uint32_t)count);
    array_each (start, &entries->starts)
        buffer_add_le(&archive, 4, (uint32_t)table_sectors + (uint32_t)*start);
    made_padding(&archive, SECTOR_SIZE);
    buffer_add(&archive, buffer_bytes(&entries->data));
    return archive;
}

void made_block(MadeArchive *entries, const char *name)
{
    text_printf(&entries->names, "#define %s %zu\r\n", name, entries->starts.count);
}

void made_filler(MadeArchive *entries, size_t next)
{
    while (entries->starts.count < next)
        buffer_add(made_entry(entries), bytes_of_string("pochi"));
}

void made_archive_free(MadeArchive *entries)
{
    array_free(&entries->data);
    array_free(&entries->starts);
    array_free(&entries->names);
}

const Archive *made_archive_open(MadeArchive *entries)
{
    Buffer archive = made_archive_bytes(entries);
    write_file("CDNAME.TXT", text_bytes(&entries->names));
    write_file("PROT.DAT", buffer_bytes(&archive));
    array_free(&archive);
    made_archive_free(entries);
    run("open PROT.DAT");
    return &field_program(the_machine()->program)->archive;
}

void made_row(Buffer *rows, int x, int z, int third, int fourth)
{
    buffer_add_le(rows, 4, (uint32_t)(x | z << 8 | third << 16) | (uint32_t)fourth << 24);
}

static void add_trigger_block(Buffer *out, Buffer *kinds[TRIGGER_KINDS])
{
    size_t block = out->count;
    buffer_extend(out, 0x12);
    for (size_t kind = 0; kind < TRIGGER_KINDS; kind++) {
        store_le(out->items + block + 2 + 4 * kind, 2, (uint32_t)(out->count - block));
        store_le(out->items + block + 4 + 4 * kind, 2,
                 (uint32_t)(kinds[kind]->count / (kind == TRIGGER_REGION ? 8 : 4)));
        buffer_add(out, buffer_bytes(kinds[kind]));
        buffer_extend(out, 2);
        array_free(kinds[kind]);
    }
    store_le(out->items + block, 2, (uint32_t)(out->count - block));
}

void made_triggers(Buffer *out, Buffer *teleports, Buffer *starts)
{
    Buffer none = {0};
    add_trigger_block(out, (Buffer *[]){teleports, starts, &none, &none});
}

static void mark_cell(MadeMap *map, int x, int z, uint32_t bits)
{
    uint8_t *cell = map->grids + MAP_CELLS + 2 * (size_t)(z * MAP_TILES + x);
    store_le(cell, 2, load_le(cell, 2) | bits);
}

void made_map_walls(MadeMap *map)
{
    memset(map->grids + MAP_WALLS, 0xF0, (size_t)MAP_TILES * MAP_TILES);
}

void made_map_floor(MadeMap *map, int x, int z)
{
    map->grids[MAP_WALLS + (z + 1) * MAP_TILES + x] = 0;
}

void made_map_teleport(MadeMap *map, int x, int z, int to_x, int to_z)
{
    mark_cell(map, x, z, 0x200);
    made_row(&map->rows[TRIGGER_TELEPORT], x, z, 2 * to_x, 2 * to_z);
}

void made_map_trigger(MadeMap *map, int x, int z, int cutscene)
{
    mark_cell(map, x, z, 0x400);
    made_row(&map->rows[TRIGGER_RECORD], x, z, cutscene, 1);
}

void made_map_object(MadeMap *map, int x, int z, int record)
{
    enum { PLACED_FLAG_OF_DESCRIPTOR_1 = 32 + 0x12 };
    map->grids[PLACED_FLAG_OF_DESCRIPTOR_1] = 4;
    mark_cell(map, x, z, 1);
    if (record != MAP_SCENERY) made_row(&map->rows[TRIGGER_RECORD], x, z, record, 0);
}

void made_map_region(MadeMap *map, int x0, int z0, int x1, int z1, int type)
{
    made_row(&map->rows[TRIGGER_REGION], x0, z0, x1, z1);
    made_row(&map->rows[TRIGGER_REGION], type, 0, 0, 0);
}

/* A greedy parse that tries only the last place where the same three bytes were. */
static void add_lzs(Buffer *out, Bytes plain)
{
    enum { SHORTEST = 3, LONGEST = 18, FARTHEST = 4078, SLOTS = 1 << 13 };
    size_t *seen = allocate(SLOTS, sizeof *seen), flags = 0;
    for (size_t at = 0, item = 0; at < plain.size; item++) {
        if (item % 8 == 0) {
            flags = out->count;
            array_push(out, 0);
        }
        size_t *slot = &seen[bytes_le(plain, at, SHORTEST) * 2654435761U >> 19], from = *slot, length = 0;
        *slot = at;
        while (from < at && at - from <= FARTHEST && length < MIN(LONGEST, plain.size - at) &&
               plain.data[from + length] == plain.data[at + length])
            length++;
        if (length < SHORTEST) {
            out->items[flags] |= (uint8_t)(1 << item % 8);
            array_push(out, plain.data[at]);
            at++;
        } else {
            size_t ring = (0xFEE + from) & 0xFFF;
            buffer_add_le(out, 2, (uint32_t)((ring & 0xFF) | ring >> 8 << 12 | (length - SHORTEST) << 8));
            at += length;
        }
    }
    free(seen);
}

void made_bundle(Buffer *out, const MadeAsset *assets)
{
    size_t start = out->count, count = 0, total = 0;
    while (assets[count].type)
        count++;
    buffer_add_le(out, 4, (uint32_t)count);
    buffer_extend(out, 4 + 8 * count);
    for (size_t i = 0; i < count; i++) {
        store_le(out->items + start + 8 + 8 * i, 4, assets[i].type << 24 | (uint32_t)assets[i].bytes.size);
        store_le(out->items + start + 12 + 8 * i, 4, (uint32_t)(out->count - start));
        add_lzs(out, assets[i].bytes);
        made_padding(out, 4);
        total += assets[i].bytes.size;
    }
    store_le(out->items + start + 4, 4, (uint32_t)total);
}

void made_stream(Buffer *out, const MadeAsset *assets)
{
    for (; assets->type; assets++) {
        buffer_add_le(out, 4, assets->type << 24 | (uint32_t)(assets->bytes.size + 3) / 4 * 4);
        buffer_add(out, assets->bytes);
        made_padding(out, 4);
    }
    buffer_add_le(out, 4, 0);
}

Bytes made_clips(size_t count, size_t poses)
{
    Buffer bank = {0};
    buffer_add_le(&bank, 4, (uint32_t)count);
    buffer_extend(&bank, 4 * count);
    for (size_t i = 0; i < count; i++) {
        store_le(bank.items + 4 + 4 * i, 4, (uint32_t)bank.count);
        buffer_add_le(&bank, 4, 1 | (uint32_t)poses << 16);
        buffer_add_le(&bank, 4, 0x2080C);
        buffer_extend(&bank, 8 * poses + 8);
    }
    write_file("made.clips", buffer_bytes(&bank));
    array_free(&bank);
    return read_file("made.clips");
}

/* The benchmarks use it too, so it asserts nothing. */
static Buffer assembled(const char *source)
{
    Error error;
    Buffer bytes = {0};
    FieldProgram *program = field_assemble("made.s", bytes_of_string(source), REGION_US, &error);
    if (!program) {
        fprintf(stderr, "%s\n", error.message);
        exit(EXIT_FAILURE);
    }
    buffer_add(&bytes, buffer_bytes(&program_scene(&program->base, 0)->bytes));
    program_release(&program->base);
    return bytes;
}

Bytes made_man(const char *source)
{
    SCOPED Buffer bytes = assembled(source);
    return scene_files_of(read_file(write_file("made.scene", buffer_bytes(&bytes)))).scripts;
}

void made_scene(MadeArchive *entries, const char *name, const char *source, MadeMap *map, Bytes clips)
{
    SCOPED Buffer bytes = assembled(source);
    SceneFiles files = scene_files_of(buffer_bytes(&bytes));
    Buffer none = {0}, *rows = map->rows;
    made_block(entries, name);
    Buffer *out = made_entry(entries);
    size_t end = out->count + MAP_FILE_SIZE;
    buffer_add(out, (Bytes){map->grids, sizeof map->grids});
    add_trigger_block(out, (Buffer *[]){&rows[0], &rows[1], &rows[2], &rows[3]});
    buffer_extend(out, end - out->count);
    made_triggers(made_entry(entries), &none, &none);
    buffer_add(made_entry(entries), files.prescript.size ? files.prescript : bytes_of_string("pochi"));
    made_bundle(made_entry(entries),
                (MadeAsset[]){{ASSET_MAN, files.scripts}, {clips.size ? ASSET_CLIPS : 0, clips}, {0}});
}
