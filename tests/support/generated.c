/* The generated disc's maps, carriers, archive and file system. */
#include "support/generated_parts.h"

#include "base/text.h"

enum { SECTOR = 2048, TILES = 128 };

typedef struct {
    Buffer data;
    IntList starts; /* of each entry, in sectors of `data` */
    Text names;
} Entries;

void generated_scene_name(int index, char name[static 16])
{
    format_into(name, 16, "zone%03d", index);
}

static void pad_to(Buffer *buffer, size_t multiple)
{
    buffer_extend(buffer, (multiple - buffer->count % multiple) % multiple);
}

static Buffer *begin_entry(Entries *entries)
{
    pad_to(&entries->data, SECTOR);
    array_push(&entries->starts, (int)(entries->data.count / SECTOR));
    return &entries->data;
}

/* Maps. */

enum { WALLS = 0x4000, CELLS = 0x8000, GRIDS_SIZE = 0x10000, MAP_FILE = 0x12000 };

static void add_row(Buffer *rows, int x, int z, int third, int fourth)
{
    buffer_add_le(rows, 4, (uint32_t)(x | z << 8 | third << 16) | (uint32_t)fourth << 24);
}

/* Empties the two lists of rows. */
static void add_trigger_block(Buffer *out, Buffer *teleports, Buffer *starts)
{
    Buffer none = {0}, *kinds[] = {teleports, starts, &none, &none};
    size_t block = out->count;
    buffer_extend(out, 0x12);
    for (size_t kind = 0; kind < COUNT(kinds); kind++) {
        store_le(out->items + block + 2 + 4 * kind, 2, (uint32_t)(out->count - block));
        store_le(out->items + block + 4 + 4 * kind, 2, (uint32_t)(kinds[kind]->count / 4));
        buffer_add(out, buffer_bytes(kinds[kind]));
        buffer_extend(out, 2);
        array_free(kinds[kind]);
    }
    store_le(out->items + block, 2, (uint32_t)(out->count - block));
}

static void set_cell(uint8_t *grids, int x, int z, int value)
{
    store_le(grids + CELLS + 2 * (size_t)(z * TILES + x), 2, (uint32_t)value);
}

/* A wall runs round the map, and round the closet but for its door. */
static void build_walls(uint8_t *grids)
{
    for (int z = 0; z < TILES; z++) {
        for (int x = 0; x < TILES; x++) {
            bool border = MIN(x, z) < 2 || MAX(x, z) >= TILES - 2;
            bool closet = abs(x - CLOSET_X) <= 1 && abs(z - CLOSET_Z) <= 1 && (x != CLOSET_X || z < CLOSET_Z);
            if (border || closet) grids[WALLS + z * TILES + x] = 0xF0;
        }
    }
}

static void add_maps(Entries *entries, const Plan *plan)
{
    Buffer teleports = {0}, starts = {0}, extra_starts = {0}, *out = begin_entry(entries);
    size_t start = out->count;
    uint8_t *grids = buffer_extend(out, GRIDS_SIZE);
    build_walls(grids);
    for (int object = 0; object < plan->counts[0]; object++) {
        uint8_t *descriptor = grids + 32 * (size_t)(object + 1);
        descriptor[7] = 1;    /* its key tile is the next to the south */
        descriptor[0x12] = 4; /* it is placed */
        set_cell(grids, 10 + 3 * object, 30, object + 1);
        add_row(&starts, 10 + 3 * object, 31, object, 0);
    }
    for (int cutscene = 0; cutscene < plan->counts[2]; cutscene++) {
        Starter how = cutscene_start(cutscene);
        int x = cutscene == WALLED_CUTSCENE ? CLOSET_X : 10 + 2 * cutscene;
        int z = cutscene == WALLED_CUTSCENE ? CLOSET_Z : 12;
        if (how != BY_MAP_TILE && how != BY_EXTRA_TILE) continue;
        set_cell(grids, x, z, 0x600);
        add_row(how == BY_MAP_TILE ? &starts : &extra_starts, x, z, cutscene, 1);
    }
    set_cell(grids, 110, 20, 0x600);
    add_row(&teleports, 110, 20, 40, 220);

    add_trigger_block(out, &teleports, &starts);
    buffer_extend(out, start + MAP_FILE - out->count);
    add_trigger_block(begin_entry(entries), &teleports, &extra_starts);
}

/* Carriers. */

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

/* The other assets are full of flag instructions, which nothing runs. */
static const Bytes other_asset = {(const uint8_t *)"\x57\x10\x67\x11\x77\x12\x02\x02\x39\x80\x21\x21", 12};

static void add_bundle(Buffer *out, Bytes man)
{
    static const uint32_t types[] = {2, 3, 5, 6, 7};
    size_t start = out->count, total = 0;
    buffer_add_le(out, 4, COUNT(types));
    buffer_extend(out, 4 + 8 * COUNT(types));
    for (size_t i = 0; i < COUNT(types); i++) {
        Bytes asset = types[i] == 3 && man.size ? man : other_asset;
        uint32_t type = types[i] == 3 && !man.size ? 4 : types[i];
        store_le(out->items + start + 8 + 8 * i, 4, type << 24 | (uint32_t)asset.size);
        store_le(out->items + start + 12 + 8 * i, 4, (uint32_t)(out->count - start));
        add_lzs(out, asset);
        pad_to(out, 4);
        total += asset.size;
    }
    store_le(out->items + start + 4, 4, (uint32_t)total);
}

static void add_stream(Buffer *out, Buffer *man)
{
    pad_to(man, 4);
    buffer_add_le(out, 4, 3 << 24 | (uint32_t)man->count);
    buffer_add(out, buffer_bytes(man));
    buffer_add_le(out, 4, 4 << 24 | (uint32_t)other_asset.size);
    buffer_add(out, other_asset);
    buffer_add_le(out, 4, 0);
}

static void add_prescript(Buffer *out)
{
    static const uint32_t words[] = {2, 6, 14, 0xFFFF, 0, 0x1057, 8, 0xFFFF, 0, 0x1167, 8};
    for (size_t i = 0; i < COUNT(words); i++)
        buffer_add_le(out, 2, words[i]);
}

/* Most scenes have a bundle. A few have a stream instead, and a few have both. */
static void add_scene(Writer *writer, Entries *entries, int index)
{
    bool in_bundle = index % 12 != 2, in_stream = !in_bundle || index % 30 == 1;
    bool with_fault = writer->recipe.faults && index % 2;
    char name[16];
    generated_scene_name(index, name);
    text_printf(&entries->names, "#define %s %zu\r\n", name, entries->starts.count);
    writer->plan.index = index;
    for (size_t i = 0; i < COUNT(writer->plan.counts); i++) {
        static const int least[] = {9, 40, 26};
        writer->plan.counts[i] = least[i] + pick(writer, 0, 18);
    }
    add_maps(entries, &writer->plan);
    add_prescript(begin_entry(entries));

    Buffer man = {0};
    if (in_bundle) write_man(writer, (int)entries->starts.count, with_fault, &man);
    add_bundle(begin_entry(entries), buffer_bytes(&man));
    man.count = 0;
    if (in_stream) {
        write_man(writer, (int)entries->starts.count, with_fault && !in_bundle, &man);
        add_stream(begin_entry(entries), &man);
    } else {
        buffer_add(begin_entry(entries), bytes_of_string("pochi"));
    }
    array_free(&man);
}

/* The disc. */

static Buffer build_archive(Entries *entries)
{
    Buffer archive = {0};
    size_t count = entries->starts.count, table_sectors = (4 * (count + 3) + SECTOR - 1) / SECTOR;
    begin_entry(entries); /* the last word is where the last entry ends */
    buffer_extend(&archive, 4);
    buffer_add_le(&archive, 4, (uint32_t)count);
    array_each (start, &entries->starts)
        buffer_add_le(&archive, 4, (uint32_t)table_sectors + (uint32_t)*start);
    pad_to(&archive, SECTOR);
    buffer_add(&archive, buffer_bytes(&entries->data));
    return archive;
}

/* Returns the record's length. */
static size_t put_directory_record(uint8_t *record, Bytes name, size_t offset, size_t size)
{
    uint32_t fields[] = {(uint32_t)(offset / SECTOR), (uint32_t)size};
    for (size_t i = 0; i < COUNT(fields); i++) {
        store_le(record + 2 + 8 * i, 4, fields[i]);
        store_le(record + 6 + 8 * i, 4, __builtin_bswap32(fields[i]));
    }
    record[25] = name.size == 1 ? 2 : 0;
    record[32] = (uint8_t)name.size;
    memcpy(record + 33, name.data, name.size);
    return record[0] = (uint8_t)((34 + name.size) & ~(size_t)1);
}

static Buffer build_volume(Bytes archive, Bytes names)
{
    enum { DESCRIPTOR = 16 * SECTOR, ROOT = 18 * SECTOR };
    const Bytes files[][2] = {
        {bytes_of_string("CDNAME.TXT;1"), names},
        {bytes_of_string("PROT.DAT;1"), archive},
        {bytes_of_string("SYSTEM.CNF;1"), bytes_of_string("BOOT= cdrom:\\TEST_000.00;1\r\n")},
    };
    Buffer volume = {0};
    buffer_extend(&volume, ROOT + SECTOR);
    memcpy(volume.items + DESCRIPTOR, "\1CD001\1", 8);
    memcpy(volume.items + DESCRIPTOR + SECTOR, "\377CD001\1", 8);
    put_directory_record(volume.items + DESCRIPTOR + 156, (Bytes){(const uint8_t *)"", 1}, ROOT, SECTOR);
    for (size_t i = 0, at = ROOT; i < COUNT(files); i++) {
        at += put_directory_record(volume.items + at, files[i][0], volume.count, files[i][1].size);
        buffer_add(&volume, files[i][1]);
        pad_to(&volume, SECTOR);
    }
    return volume;
}

static void add_raw_sector(Buffer *image, size_t number, const uint8_t *data)
{
    size_t frames = number + 150, time[] = {frames / 75 / 60, frames / 75 % 60, frames % 75};
    uint8_t *sector = buffer_extend(image, 2352);
    memset(sector + 1, 0xFF, 10);
    for (size_t i = 0; i < COUNT(time); i++)
        sector[12 + i] = (uint8_t)(time[i] / 10 << 4 | time[i] % 10);
    sector[15] = 2;
    sector[18] = sector[22] = 8;
    memcpy(sector + 24, data, SECTOR);
}

Generated generate_disc(Recipe recipe)
{
    Generated disc = {0};
    Writer writer = {.recipe = recipe, .disc = &disc, .random = {recipe.seed}, .words = {~recipe.wording}};
    Entries entries = {0};
    for (int index = 0; index < recipe.scenes; index++)
        add_scene(&writer, &entries, index);
    text_printf(&entries.names, "#define music_01 %zu\r\n", entries.starts.count);
    buffer_add(begin_entry(&entries), other_asset);

    Buffer archive = build_archive(&entries);
    Buffer volume = build_volume(buffer_bytes(&archive), text_bytes(&entries.names));
    for (size_t sector = 0; sector < volume.count / SECTOR; sector++)
        add_raw_sector(&disc.image, sector, volume.items + sector * SECTOR);
    array_free(&volume);
    array_free(&archive);
    array_free(&entries.data);
    array_free(&entries.starts);
    array_free(&entries.names);
    array_free(&writer.flags_read);
    return disc;
}

void generated_free(Generated *disc)
{
    array_free(&disc->image);
    array_free(&disc->sites);
    array_free(&disc->targets);
    array_free(&disc->faults);
}
