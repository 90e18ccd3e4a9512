/* Targets for binary files. Each parser sees the bytes first, and what it accepts is then opened and used. */
#include "formats/packing.h"
#include "fuzz/fuzz.h"
#include "games/ffl3/formats/battery.h"
#include "games/ffl3/formats/gb_state.h"
#include "games/ffl3/formats/rom_patch.h"
#include "games/legaia/formats/archive.h"
#include "games/legaia/formats/card.h"
#include "games/legaia/formats/carrier.h"
#include "games/legaia/formats/cue.h"
#include "games/legaia/formats/lzs.h"
#include "games/legaia/formats/man.h"
#include "games/legaia/formats/ppf.h"
#include "games/legaia/formats/psx_state.h"

#include <zlib.h>

static Error ignored;

static bool try_opening(const char *command, Bytes input)
{
    put_file("input", input);
    return try_line(command);
}

static void use_game(Bytes input)
{
    if (!try_opening("open input", input)) return;
    try_lines("info scenes --csv\ngraph scenes\nscene harbor\ncontinue");
    if (try_line("edit P0[0] wait 1")) try_line("patch -o patched.bin --force");
}

static void fuzz_disc(Bytes input)
{
    CueSheet sheet;
    Image image;
    Archive archive = {0};
    if (cue_parse(input, &sheet)) try_opening("open input", input);
    if (!image_recognise(input, 0, &image)) return;
    char serial[16];
    image_serial(&image, serial, sizeof serial);
    SCOPED DiscFileList files = {0};
    image_list_files(&image, &files, &ignored);
    if (archive_open_disc(&archive, &image, &ignored)) use_game(input);
    archive_close(&archive);
}

static void fuzz_archive(Bytes input)
{
    Extent file = extent_of_bytes(input);
    Archive archive;
    if (archive_open(&archive, &file, bytes_of_string("#define all 0"), &ignored)) {
        CarriedManList mans = block_find_mans(&archive, archive.blocks.items, NULL);
        carried_mans_free(&mans);
        use_game(input);
    }
    archive_close(&archive);
}

static void fuzz_lzs(Bytes input)
{
    size_t size = bytes_le(input, 0, 2), used = 0;
    uint8_t *output = allocate(MAX(size, input.size) + 1, 1);
    if (lzs_unpack(bytes_from(input, 2), output + MAX(size, input.size) + 1 - size, size, &used))
        require(used <= input.size, "it read past its input");

    Buffer packed = {0};
    lzs_pack(input, &packed);
    require(packed.count <= lzs_bound(input.size) &&
                lzs_unpack(buffer_bytes(&packed), output, input.size, &used) &&
                bytes_equal(input, (Bytes){output, input.size}),
            "packing loses bytes");
    array_free(&packed);
    free(output);
}

static void fuzz_scene(Bytes input)
{
    Man man;
    if (!man_parse(input, &man, &ignored)) return;
    free(man_record_sizes(&man));
    if (!try_opening("open input", input)) return;
    require_round_trip();
    explore();
}

/* The fixtures use few instructions. In these scenes each actor begins with another. */
static void seed_scenes(Seeds *seeds)
{
    enum { ACTORS = 20 };
    Seeds codes = vector_codes("vectors/field.jsonl", 5);
    for (size_t first = 0; first + ACTORS <= codes.count; first += ACTORS) {
        Text source = {0};
        for (size_t i = first; i < first + ACTORS; i++) {
            text_add(&source, ".record P1\n.byte 0x");
            text_add_bytes(&source, buffer_bytes(&codes.items[i]), ", 0x");
            text_add(&source, "\nyield\n");
        }
        put_file("seed.s", text_bytes(&source));
        array_push(seeds, (Buffer){0});
        require(load_assemble(&(OpenOptions){.file = "seed.s"}, array_last(seeds), NULL, NULL, &ignored),
                "%s", ignored.message);
        array_free(&source);
    }
    seeds_free(&codes);
}

static void fuzz_card(Bytes input)
{
    Buffer store = {0};
    Card card = {0};
    Bytes inner = input;
    if (battery_recognise(input)) {
        for (size_t slot = 0; slot < BATTERY_SLOTS; slot++)
            battery_slot(input, slot);
        if (try_opening("open marker.gb --save input", input)) try_line("info variables");
    } else if (unpack(&inner, &store, NULL, &ignored) && card_parse(inner, &card, &ignored) &&
               try_opening("open disc.iso --save input", input)) {
        try_lines(
            "info saves\nload save 1\ninfo variables\ninfo flags\ncontinue\nexport save out.mcr --force");
    }
    card_free(&card);
    array_free(&store);
}

static void seed_battery(Seeds *seeds)
{
    seeds_add_text(seeds, "\xC6\x62\x83");
    buffer_extend(array_last(seeds), BATTERY_SIZE - array_last(seeds)->count);
}

static void fuzz_psx_state(Bytes input)
{
    Buffer store = {0};
    PsxState state = {0};
    Bytes inner = input;
    if (unpack(&inner, &store, NULL, &ignored) && psx_state_parse(inner, &state, &ignored) &&
        try_opening(input.size % 2 ? "open --state input" : "open disc.iso --state input", input))
        explore();
    psx_state_free(&state);
    array_free(&store);
}

/* A mutation of compressed data seldom survives its checksum. */
static void seed_unpacked(Seeds *seeds)
{
    for (size_t i = seeds->count; i--;) {
        Buffer store = {0};
        Bytes inner = buffer_bytes(&seeds->items[i]);
        if (is_packed(inner) && unpack(&inner, &store, NULL, &ignored)) seeds_add(seeds, inner);
        array_free(&store);
    }
}

static void fuzz_gb_state(Bytes input)
{
    SCOPED_BY(gb_state_free) GbState state = {0};
    if (gb_state_parse(input, &state, &ignored) && try_opening("open marker.gb --state input", input))
        try_lines("info contexts\nbacktrace\nlist\ncontinue\ninfo variables\nreverse-step");
}

static void fuzz_rom(Bytes input)
{
    Cartridge cartridge;
    if (gb_rom_recognise(input) && gb_rom_parse(input, &cartridge, &ignored) &&
        try_opening("open input", input))
        try_lines("list 6e97\ninfo records\ncheck\ninfo free\nenter 6e97\ncontinue\nbacktrace\n"
                  "graph\nedit 6e9b byte[c900] = word[c947] + 1\npatch -o out.bps --force");
}

enum { BASE_SIZE = 1024 * 1024, BPS_SOURCE_SIZE = 64 };

/* A BPS patch is given the checksums that let it be read. */
static void fuzz_patch(Bytes input)
{
    Buffer base = {0}, patch = {0};
    buffer_extend(&base, ppf_recognise(input) ? BASE_SIZE : BPS_SOURCE_SIZE);
    if (ppf_recognise(input)) {
        ppf_apply(input, base.items, base.count, &ignored);
    } else if (!rom_patch_apply(input, &base, &ignored) && BYTES_MATCH(input, 0, "BPS1")) {
        buffer_add(&patch, input);
        buffer_add_le(&patch, 4, (uint32_t)crc32_z(0, base.items, base.count));
        buffer_add_le(&patch, 4, 0);
        buffer_add_le(&patch, 4, (uint32_t)crc32_z(0, patch.items, patch.count));
        rom_patch_apply(buffer_bytes(&patch), &base, &ignored);
    }
    array_free(&base);
    array_free(&patch);
}

static void seed_patches(Seeds *seeds)
{
    static const char ips[] = "PATCH\0\0\x10\0\2hi\0\0\x30\0\0\0\x40\7EOF\0\0\x50";
    static const char bps[] = "BPS1\xC0\x90\x80\x8C\x8Dtext\x8E\x88\x8F\x82";
    seeds_add(seeds, (Bytes){(const uint8_t *)ips, sizeof ips - 1});
    seeds_add_text(seeds, bps);
}

const FuzzTarget file_targets[] = {
    {"disc", fuzz_disc, "legaia/disc/disc.{iso,bin,cue}", .sparse = true},
    {"archive", fuzz_archive, "legaia/disc/PROT.DAT.xz", .sparse = true},
    {"lzs", fuzz_lzs, "legaia/man/[hq]*.man"},
    {"scene", fuzz_scene, "legaia/man/[!m]*.man", seed_scenes},
    {"card", fuzz_card, "legaia/cards/*", seed_battery, .sparse = true},
    {"duckstation", fuzz_psx_state, "legaia/states/duck*", .sparse = true},
    {"redux", fuzz_psx_state, "legaia/states/{redux.sstate,ram.bin.xz}", seed_unpacked, .sparse = true},
    {"mednafen", fuzz_psx_state, "legaia/states/{*.mc0,beetle*.state}", seed_unpacked, .sparse = true},
    {"gb_state", fuzz_gb_state, "gb/*.s0", .sparse = true},
    {"rom", fuzz_rom, "gb/marker.gb", .sparse = true},
    {"patch", fuzz_patch, "legaia/patch/door.ppf", seed_patches},
    {0},
};
