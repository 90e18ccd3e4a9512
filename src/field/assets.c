/* The archive's entries as a whole: what each holds, and how they compare with the real game's. */
#include "field/facts.h"
#include "formats/map.h"

#include <strings.h>

static bool has_extra_triggers(const Archive *archive, const Block *block)
{
    Buffer bytes = {0};
    Extent entry = archive_entry(archive, block->first + 1);
    if (block->first + 1 < block->end) extent_read(&entry, 0, SECTOR_SIZE, &bytes);
    bool valid = triggers_valid(buffer_bytes(&bytes));
    array_free(&bytes);
    return valid;
}

bool field_asset(const Program *program, size_t index, Asset *asset, Buffer *bytes)
{
    const Archive *archive = &field_program(program)->archive;
    if (index >= (size_t)archive->entry_count) return false;
    *asset = (Asset){.entry = (int)index, .group = "", .total = (size_t)archive->entry_count};
    array_each (block, &archive->blocks)
        if (asset->entry >= block->first && asset->entry < block->end) asset->group = block->name;
    array_each (scene, &field_program(program)->scenes) {
        if (!scene->block) continue;
        asset->holds_script |=
            asset->entry == scene->carrier.entry ||
            (asset->entry == scene->block->first && block_has_map(archive, scene->block)) ||
            (asset->entry == scene->block->first + 1 && has_extra_triggers(archive, scene->block));
        if (asset->entry != scene->carrier.entry) continue;
        asset->scene_offset = scene->carrier.payload_offset;
        asset->scene_size = scene->carrier.stored_size;
    }
    Extent entry = archive_entry(archive, asset->entry);
    extent_read(&entry, 0, entry.size, bytes);
    return true;
}

/* The first entry of the block that looks like a prescript is its own. */
static void add_prescripts(const Archive *archive, const Block *block, PrescriptList *prescripts)
{
    for (int number = block->first; number < block->end && !prescripts->count; number++) {
        Extent entry = archive_entry(archive, number);
        IntList offsets = prescript_offsets(&entry);
        for (size_t i = 0; i < offsets.count; i++) {
            size_t offset = (size_t)offsets.items[i],
                   end = i + 1 < offsets.count ? (size_t)offsets.items[i + 1] : entry.size;
            array_push(prescripts, (Prescript){number, offset, end - offset,
                                               sign_extend(extent_word(&entry, offset), 2)});
        }
        array_free(&offsets);
    }
}

void field_prescripts(const Program *program, int scene, PrescriptList *prescripts)
{
    const Block *block = field_scene(program, scene)->block;
    if (block) add_prescripts(&field_program(program)->archive, block, prescripts);
}

/* The figures of the USA disc, as legend-of-legaia-re reports them. */

static const struct RetailScene {
    const char *name;
    int entry; /* 0 where it is not reported, as with the counts */
    int counts[MAN_PARTITIONS];
} retail_scenes[] = {
    {"town01", 6, {36, 53, 39}},
    {"vozz", 0, {4, 24, 20}},
    {"dolk2", 72, {29, 73, 17}},
    {"map01", 88},
    {"rikuroa2", 124},
    {"rikuroa", 159, {13, 29, 64}},
    {"rayman", 203},
    {"station", 230},
    {"map02", 247},
    {"balden2", 322},
    {"ropeway2", 341},
    {"taiku", 375},
    {"map03", 394},
    {"doman", 403},
    {"taiku2", 429},
    {"nilboa2", 650},
    {"edbalden", 794},
    {"eddoman", 819},
};

typedef struct {
    FindingList *findings;
    int compared, agreed;
} Tally;

static const Location nowhere = {NOWHERE, NOWHERE, 0};

static void compare_figure(Tally *tally, const char *what, size_t found, size_t least, size_t most)
{
    tally->compared++;
    if (found >= least && found <= most)
        tally->agreed++;
    else
        findings_add(tally->findings, SEVERITY_WARNING, "retail", nowhere,
                     "%s: %zu, where the retail disc has %zu%s", what, found, least,
                     most > least ? " or a few more" : "");
}

static void compare_scene(Tally *tally, const Program *program, const struct RetailScene *retail)
{
    const Scene *found = NULL;
    array_each (scene, &program->scenes)
        if (!found && strcasecmp((*scene)->name, retail->name) == 0 &&
            (!retail->entry || (*scene)->entry == retail->entry))
            found = *scene;
    char what[80];
    FORMAT(what, "script files of %s in their usual entry", retail->name);
    compare_figure(tally, what, found != NULL, 1, 1);
    for (int i = 0; found && retail->counts[0] && i < MAN_PARTITIONS; i++) {
        FORMAT(what, "records in %s:P%d", retail->name, i);
        compare_figure(tally, what, (size_t)found->group_sizes[i], (size_t)retail->counts[i],
                       (size_t)retail->counts[i]);
    }
}

/* Its text has other lengths, so sizes and offsets differ. */
static bool is_european(const FieldProgram *program)
{
    return starts_with(program->serial, "SCES");
}

static void compare_archive(Tally *tally, const FieldProgram *program)
{
    const Archive *archive = &program->archive;
    size_t maps = 0, extra_triggers = 0, prescripts = 0;
    array_each (block, &archive->blocks) {
        maps += block_has_map(archive, block);
        extra_triggers += has_extra_triggers(archive, block);
        PrescriptList records = {0};
        if (block_has_map(archive, block)) add_prescripts(archive, block, &records);
        prescripts += records.count > 0;
        array_free(&records);
    }
    if (!is_european(program))
        compare_figure(tally, "bytes in PROT.DAT", archive->file.size, 121253888, 121253888);
    compare_figure(tally, "entries", (size_t)archive->entry_count, 1235, 1235);
    compare_figure(tally, "blocks", archive->blocks.count, 124, 124);
    compare_figure(tally, "maps", maps, 101, 101);
    compare_figure(tally, ".PCH files", extra_triggers, 97, 97);
    compare_figure(tally, "prescripts", prescripts, 101, 101);
    compare_figure(tally, "script files", program->scenes.count, 101, 103);
}

/* Two places whose bytes are reported, which show that scripts and triggers are being read aright. */
static void compare_samples(Tally *tally, Program *program)
{
    enum { VOZZ_OFFSET = 0xDA4, VOZZ_BYTES = 0x52AC5193, TILE_X = 0x1D, TILE_Z = 0x5B, TILE_CUTSCENE = 3 };
    const Archive *archive = &field_program(program)->archive;
    Buffer map = {0};
    Trigger row;
    bool has_row = block_read_map(archive, archive_block(archive, "town01"), &map) &&
                   map_trigger_at(buffer_bytes(&map), TRIGGER_RECORD, TILE_X, TILE_Z, &row) && row.gate &&
                   row.record == TILE_CUTSCENE;
    compare_figure(tally, "rows that start town01:P2[3] from tile 29, 91", has_row, 1, 1);
    array_free(&map);

    int vozz = program_find_scene(program, "vozz");
    if (vozz == NOWHERE || is_european(field_program(program))) return;
    uint32_t bytes = bytes_le(buffer_bytes(&program_scene(program, vozz)->bytes), VOZZ_OFFSET, 4);
    compare_figure(tally, "runs of 52 ac 51 93 at 0xda4 of vozz", __builtin_bswap32(bytes) == VOZZ_BYTES, 1,
                   1);
}

void field_compare_with_retail(Program *base, FindingList *findings)
{
    const FieldProgram *program = field_program(base);
    if (!archive_block(&program->archive, "init_data") || !archive_block(&program->archive, "town01")) return;
    if (field_is_japanese(base)) {
        findings_add(findings, SEVERITY_NOTE, "retail", nowhere,
                     "No figures are known for the Japanese disc.");
        return;
    }
    Tally tally = {findings, 0, 0};
    compare_archive(&tally, program);
    compare_samples(&tally, base);
    for (size_t i = 0; i < COUNT(retail_scenes); i++)
        compare_scene(&tally, base, &retail_scenes[i]);
    findings_add(findings, SEVERITY_NOTE, "retail", nowhere,
                 "%d of %d figures agree with those reported for the USA disc.", tally.agreed,
                 tally.compared);
}
