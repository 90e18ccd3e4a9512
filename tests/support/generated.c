/* The generated disc's maps, carriers, archive and file system. */
#include "support/generated_parts.h"

#include "support/made_archive.h"

enum { SECTOR = 2048, TILES = 128 };

void generated_scene_name(int index, char name[static 16])
{
    format_into(name, 16, "zone%03d", index);
}

/* Maps. */

enum { WALLS = 0x4000, CELLS = 0x8000, GRIDS_SIZE = 0x10000, MAP_FILE = 0x12000 };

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

static void add_maps(MadeArchive *entries, const Plan *plan)
{
    Buffer teleports = {0}, starts = {0}, extra_starts = {0}, *out = made_entry(entries);
    size_t start = out->count;
    uint8_t *grids = buffer_extend(out, GRIDS_SIZE);
    build_walls(grids);
    for (int object = 0; object < plan->counts[0]; object++) {
        uint8_t *descriptor = grids + 32 * (size_t)(object + 1);
        descriptor[7] = 1;    /* its key tile is the next to the south */
        descriptor[0x12] = 4; /* it is placed */
        set_cell(grids, 10 + 3 * object, 30, object + 1);
        made_row(&starts, 10 + 3 * object, 31, object, 0);
    }
    for (int cutscene = 0; cutscene < plan->counts[2]; cutscene++) {
        Starter how = cutscene_start(cutscene);
        int x = cutscene == WALLED_CUTSCENE ? CLOSET_X : 10 + 2 * cutscene;
        int z = cutscene == WALLED_CUTSCENE ? CLOSET_Z : 12;
        if (how != BY_MAP_TILE && how != BY_EXTRA_TILE) continue;
        set_cell(grids, x, z, 0x600);
        made_row(how == BY_MAP_TILE ? &starts : &extra_starts, x, z, cutscene, 1);
    }
    set_cell(grids, 110, 20, 0x600);
    made_row(&teleports, 110, 20, 40, 220);

    made_triggers(out, &teleports, &starts);
    buffer_extend(out, start + MAP_FILE - out->count);
    made_triggers(made_entry(entries), &teleports, &extra_starts);
}

/* Carriers. */

/* The other assets are full of flag instructions, which nothing runs. */
static const Bytes other_asset = {(const uint8_t *)"\x57\x10\x67\x11\x77\x12\x02\x02\x39\x80\x21\x21", 12};

static void add_bundle(Buffer *out, Bytes man)
{
    MadeAsset second = man.size ? (MadeAsset){3, man} : (MadeAsset){4, other_asset};
    made_bundle(
        out,
        (MadeAsset[]){{2, other_asset}, second, {5, other_asset}, {6, other_asset}, {7, other_asset}, {0}});
}

static void add_prescript(Buffer *out)
{
    static const uint32_t words[] = {2, 6, 14, 0xFFFF, 0, 0x1057, 8, 0xFFFF, 0, 0x1167, 8};
    for (size_t i = 0; i < COUNT(words); i++)
        buffer_add_le(out, 2, words[i]);
}

/* Most scenes have a bundle. A few have a stream instead, and a few have both. */
static void add_scene(Writer *writer, MadeArchive *entries, int index)
{
    bool in_bundle = index % 12 != 2, in_stream = !in_bundle || index % 30 == 1;
    bool with_fault = writer->recipe.faults && index % 2;
    char name[16];
    generated_scene_name(index, name);
    made_block(entries, name);
    writer->plan.index = index;
    for (size_t i = 0; i < COUNT(writer->plan.counts); i++) {
        static const int least[] = {9, 40, 26};
        writer->plan.counts[i] = least[i] + pick(writer, 0, 18);
    }
    add_maps(entries, &writer->plan);
    add_prescript(made_entry(entries));

    Buffer man = {0};
    if (in_bundle) write_man(writer, (int)entries->starts.count, with_fault, &man);
    add_bundle(made_entry(entries), buffer_bytes(&man));
    man.count = 0;
    if (in_stream) {
        write_man(writer, (int)entries->starts.count, with_fault && !in_bundle, &man);
        made_stream(made_entry(entries), (MadeAsset[]){{3, buffer_bytes(&man)}, {4, other_asset}, {0}});
    } else {
        buffer_add(made_entry(entries), bytes_of_string("pochi"));
    }
    array_free(&man);
}

/* The disc. */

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
        made_padding(&volume, SECTOR);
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
    MadeArchive entries = {0};
    for (int index = 0; index < recipe.scenes; index++)
        add_scene(&writer, &entries, index);
    made_block(&entries, "music_01");
    buffer_add(made_entry(&entries), other_asset);

    Buffer archive = made_archive_bytes(&entries);
    Buffer volume = build_volume(buffer_bytes(&archive), text_bytes(&entries.names));
    for (size_t sector = 0; sector < volume.count / SECTOR; sector++)
        add_raw_sector(&disc.image, sector, volume.items + sector * SECTOR);
    array_free(&volume);
    array_free(&archive);
    made_archive_free(&entries);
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
