/* Writing edits back: patches, images, and discs that must grow. */
#include "games/legaia/formats/iso9660.h"
#include "games/legaia/formats/lzs.h"
#include "games/legaia/formats/ppf.h"
#include "games/legaia/formats/sector.h"
#include "games/legaia/isa/program.h"
#include "support/test.h"

#include <glob.h>

static const char *disc(const char *extension)
{
    return data_path(format("legaia/disc/disc.%s", extension));
}

static Bytes scene_bytes(const char *name)
{
    Program *program = the_machine()->program;
    return field_scripts_of(program_scene(program, program_find_scene(program, name)));
}

static void assert_no_file(const char *pattern)
{
    glob_t found;
    ck_assert_int_eq(glob(pattern, 0, NULL, &found), GLOB_NOMATCH);
}

static void write_door_source(void)
{
    const char *source = run_program("disasm \"%s\" harbor", disc("cue")).out, *old = "10, \"mill01\"";
    const char *door = strstr(source, old);
    write_text("door.s", format("%.*s21, \"quarry2\"%s", (int)(door - source), source, door + strlen(old)));
}

/* The scene's source with `size` more bytes in its trailer, which do not pack. */
static const char *write_longer_source(const char *scene, size_t size)
{
    Random random = {size};
    Text source = {0};
    text_printf(&source, "%s\n.trailer\n", json_get_text(run("disasm %s", scene), "source"));
    for (size_t i = 0; i < size; i++)
        text_printf(&source, ".byte %u\n", 1 + random_below(&random, 255));
    const char *path = write_text(format("%s.s", scene), text_string(&source));
    array_free(&source);
    return path;
}

static void assert_sectors_are_sound(Bytes image)
{
    for (size_t at = 0; at < image.size; at += RAW_SECTOR_SIZE) {
        uint8_t sector[RAW_SECTOR_SIZE];
        memcpy(sector, image.data + at, sizeof sector);
        sector_readdress(sector, at / RAW_SECTOR_SIZE);
        bool form2 = sector[0x0F] == 2 && sector[0x12] & 0x20;
        if (!form2) sector_seal(sector, sector[0x0F]);
        ck_assert_msg(bytes_match(image, at, sector, sizeof sector), "sector %zu", at / RAW_SECTOR_SIZE);
    }
}

TEST(our_parity_is_the_references)
{
    File image;
    Error error;
    ck_assert(file_open(&image, disc("bin"), &error));
    ck_assert(ppf_apply(read_file(data_path("legaia/patch/door.ppf")), image.data, image.size, &error));
    assert_sectors_are_sound(file_bytes(&image));
    file_close(&image);
}

TEST_EACH(the_door_edit_gives_the_references_scene, 4)
{
    static const char *const ways[][3] = {
        {"cue", "out.ppf"}, {"cue", "out.bin"}, {"bin", "OUT.CUE"}, {"iso", "out.iso"}};
    write_door_source();
    const char *input = disc(ways[index][0]), *out = ways[index][1];
    ck_assert_int_eq(run_program("patch \"%s\" harbor door.s -o %s", input, out).status, 0);
    run("open %s", index ? out : format("\"%s\" --patch out.ppf", input));
    ck_assert(bytes_equal(scene_bytes("harbor"), read_file(data_path("legaia/patch/door.man"))));
    if (index == 1) assert_sectors_are_sound(read_file(out));
}

TEST(an_unedited_scene_patches_to_no_change)
{
    run("open \"%s\"", disc("cue"));
    run("disasm mill01 -o mill01.s");
    run("disasm quarry -o quarry.s");
    run("patch mill01 mill01.s quarry quarry.s -o same.bin");
    ck_assert(bytes_equal(read_file("same.bin"), read_file(disc("bin"))));
    run("patch mill01 mill01.s -o same.ppf");
    ck_assert_int_eq(read_file("same.ppf").size, 60 + 1024);
}

TEST(a_patch_includes_the_one_that_was_applied)
{
    run("open \"%s\" harbor --patch \"%s\"", disc("cue"), data_path("legaia/patch/door.ppf"));
    run("edit quarry:P1[0] wait 77");
    run("patch -o both.ppf");
    run("open \"%s\" --patch both.ppf", disc("cue"));
    ck_assert(bytes_equal(scene_bytes("harbor"), read_file(data_path("legaia/patch/door.man"))));
    assert_contains(run_text("list quarry:P1[0] 1"), "wait 77");
    assert_contains(run_error("open \"%s\" --patch both.ppf", disc("iso")), "another image");
}

/* Growing. */

static const char *const scenes[] = {"harbor", "mill01", "quarry", "quarry2.25", "edbell",
                                     "opdawn", "attic",  "cellar", "other9"};

static Buffer read_extent(Extent extent)
{
    Buffer bytes = {0};
    extent_read(&extent, 0, SIZE_MAX, &bytes);
    return bytes;
}

/* Takes over both. */
static void assert_same(Buffer a, Buffer b)
{
    ck_assert(bytes_equal(buffer_bytes(&a), buffer_bytes(&b)));
    array_free(&a);
    array_free(&b);
}

/* Everything in a bundle but its MAN, unpacked; or the chunks of a stream but its MAN. */
static Buffer other_assets(const Archive *archive, const Carrier *carrier)
{
    Buffer entry = read_extent(archive_entry(archive, carrier->entry)), assets = {0};
    Bytes bytes = bytes_from(buffer_bytes(&entry), carrier->table_offset);
    for (size_t i = 0, used; carrier->packed && i < bytes_le(bytes, 0, 4); i++) {
        uint32_t word = bytes_le(bytes, 8 + 8 * i, 4),
                 size = asset_type(word) == ASSET_MAN ? 0 : asset_size(word);
        ck_assert(lzs_unpack(bytes_from(bytes, bytes_le(bytes, 12 + 8 * i, 4)), buffer_extend(&assets, size),
                             size, &used));
    }
    for (size_t at = 0, size;
         !carrier->packed && (size = asset_size(bytes_le(bytes, at, 4))) && bytes_hold(bytes, at + 4, size);
         at += 4 + size / 4 * 4)
        if (at != carrier->word_offset) buffer_add(&assets, bytes_slice(bytes, at, 4 + size));
    array_free(&entry);
    return assets;
}

/* Both path tables must lead to each folder, and its one file must be as it was. */
static Buffer files_in_folders(const Image *image)
{
    enum { FIRST_FOLDER = 10, FILE_RECORD = 96 };
    Extent volume = {*image, VOLUME_SECTOR, SECTOR_SIZE};
    Extent little = {*image, extent_word(&volume, PATH_TABLES), SECTOR_SIZE};
    Extent big = {*image, __builtin_bswap32(extent_word(&volume, PATH_TABLES + 8)), SECTOR_SIZE};
    Buffer files = {0};
    for (size_t at = FIRST_FOLDER, length; (length = extent_word(&little, at) & 0xFF);
         at += PATH_NAME + length + length % 2) {
        Extent folder = {*image, extent_word(&little, at + PATH_SECTOR), SECTOR_SIZE};
        ck_assert_int_eq(__builtin_bswap32(extent_word(&big, at + PATH_SECTOR)), folder.sector);
        ck_assert_int_eq(extent_word(&folder, RECORD_SECTOR), folder.sector);
        extent_read(&(Extent){*image, extent_word(&folder, FILE_RECORD + RECORD_SECTOR), SECTOR_SIZE}, 0,
                    SECTOR_SIZE, &files);
    }
    ck_assert_int_eq(files.count, 2 * (size_t)SECTOR_SIZE);
    return files;
}

static void assert_only_the_scene_differs(const FieldProgram *old, const Carrier *carrier,
                                          const FieldProgram *new)
{
    for (int entry = 0; entry < old->archive.entry_count; entry++)
        if (entry != carrier->entry)
            assert_same(read_extent(archive_entry(&old->archive, entry)),
                        read_extent(archive_entry(&new->archive, entry)));
    assert_same(other_assets(&old->archive, carrier), other_assets(&new->archive, carrier));

    const Image *before = &old->archive.file.image, *after = &new->archive.file.image;
    static const char *const files[] = {"SYSTEM.CNF", "SCUS_942.54", "DMY.DAT"};
    for (size_t i = 0; i < COUNT(files); i++) {
        Extent was, now;
        ck_assert(image_find_file(before, files[i], &was) && image_find_file(after, files[i], &now));
        assert_same(read_extent(was), read_extent(now));
    }
    assert_same(files_in_folders(before), files_in_folders(after));
    ck_assert_int_eq(extent_word(&(Extent){*after, VOLUME_SECTOR, SECTOR_SIZE}, VOLUME_SIZE),
                     after->bytes.size / after->stride);
}

TEST_EACH(a_scene_grows_and_nothing_else_changes, 2 * COUNT(scenes))
{
    const char *scene = scenes[index / 2];
    run("open \"%s\"", disc("bin"));
    Program *old = the_machine()->program;
    const char *source = write_longer_source(scene, index % 2 ? 5001 : 61);
    run("patch %s %s -o out.bin", scene, source);
    run("asm %s -o expected.man", source);
    run("open --add out.bin");
    Bytes expected = read_file("expected.man");
    ck_assert(bytes_match(scene_bytes(scene), 0, expected.data, expected.size));
    assert_only_the_scene_differs(field_program(old),
                                  &field_scene(old, program_find_scene(old, scene))->carrier,
                                  field_program(the_machine()->program));
    assert_sectors_are_sound(read_file("out.bin"));
    if (index % 2) ck_assert_int_gt(read_file("out.bin").size, read_file(disc("bin")).size);
}

static const char *write_layout(int index)
{
    if (index == 0) return disc("iso");
    if (index == 1) {
        ck_assert_int_eq(system(format("xz -dc \"%s\" > PROT.DAT", data_path("legaia/disc/PROT.DAT.xz"))), 0);
        write_file("CDNAME.TXT", read_file(data_path("legaia/disc/CDNAME.TXT")));
        return "PROT.DAT";
    }
    Buffer image = {0};
    for (Bytes rest = read_file(disc("bin")); rest.size; rest = bytes_from(rest, RAW_SECTOR_SIZE)) {
        if (index == 2) {
            buffer_add(&image, bytes_slice(rest, SECTOR_HEADER_SIZE, RAW_SECTOR_SIZE - SECTOR_HEADER_SIZE));
            continue;
        }
        uint8_t *sector = memcpy(buffer_extend(&image, RAW_SECTOR_SIZE), rest.data, SECTOR_HEADER_SIZE);
        memcpy(sector + SECTOR_HEADER_SIZE, rest.data + 24, SECTOR_SIZE);
        sector_seal(sector, sector[0x0F] = 1);
    }
    const char *path = write_file("layout.bin", buffer_bytes(&image));
    array_free(&image);
    return path;
}

TEST_EACH(several_scenes_grow_in_every_layout, 4)
{
    run("open \"%s\"", write_layout(index));
    size_t harbor = scene_bytes("harbor").size, last = scene_bytes("other9").size;
    const char *out = index == 1 ? "out.dat" : "out.img";
    run("patch other9 %s harbor %s -o %s", write_longer_source("other9", 3000),
        write_longer_source("harbor", 9000), out);
    run("open %s", out);
    ck_assert_int_eq(scene_bytes("harbor").size, harbor + 9000);
    ck_assert_int_eq(scene_bytes("other9").size, last + 3000);
    if (index == 3) assert_sectors_are_sound(read_file(out));
}

TEST(a_ppf_says_exactly_how_much_is_lacking)
{
    run("open \"%s\"", disc("bin"));
    const char *message = run_error("patch quarry %s -o out.ppf", write_longer_source("quarry", 4000));
    assert_contains(message, "a PPF cannot");
    assert_no_file("out.ppf*");
    size_t lacking = strtoul(message + strlen("quarry is "), NULL, 10);
    run("patch quarry %s -o out.ppf", write_longer_source("quarry", 4000 - lacking));
    assert_contains(run_error("patch quarry %s -o more.ppf", write_longer_source("quarry", 4001 - lacking)),
                    "4 bytes too large");
}

/* Safety. */

TEST(no_input_is_written_and_no_output_replaced_unasked)
{
    write_file("disc.bin", read_file(disc("bin")));
    write_file("game.cue", read_file(disc("cue")));
    write_door_source();
    run("open game.cue");
    static const char *const inputs[] = {"./disc.bin", "game.cue", "disc.cue"};
    for (size_t i = 0; i < COUNT(inputs); i++)
        assert_contains(run_error("patch harbor door.s -o %s --force", inputs[i]), "being read");
    assert_contains(run_error("disasm harbor -o disc.bin --force"), "being read");
    ck_assert(bytes_equal(read_file("disc.bin"), read_file(disc("bin"))));

    write_text("old.bin", "old");
    assert_contains(run_error("patch harbor door.s -o old.bin"), "--force");
    assert_contains(run_error("patch harbor door.s -o old.cue"), "old.bin exists");
    ck_assert_int_eq(read_file("old.bin").size, 3);
    run("patch harbor door.s -o old.bin --force");
    ck_assert_int_eq(read_file("old.bin").size, read_file("disc.bin").size);
}

TEST_EACH(an_interrupted_write_leaves_nothing, 3)
{
    static char tasks[][16] = {"packing", "writing", "checking"};
    write_door_source();
    run("open \"%s\"", disc("cue"));
    the_session()->progress = (Progress){cancel_task, tasks[index]};
    assert_contains(run_error("patch harbor door.s -o out.cue"), "interrupted");
    assert_no_file("out*");
}

TEST(a_failed_write_leaves_the_old_file)
{
    write_door_source();
    write_text("out.bin", "old");
    ck_assert_int_ne(
        system(format(
            "ulimit -c 0; ulimit -f 100; exec \"$SCENEDBG\" patch \"%s\" harbor door.s -o out.bin --force",
            disc("cue"))),
        0);
    ck_assert_int_eq(read_file("out.bin").size, 3);
    assert_no_file("out.bin?*");
}

TEST(mistakes_are_explained)
{
    write_door_source();
    run("open \"%s\"", disc("cue"));
    assert_contains(run_error("patch -o out.ppf"), "nothing to write");
    assert_contains(run_error("patch harbor -o out.ppf"), "must follow");
    assert_contains(run_error("patch harbor door.s harbor door.s -o out.ppf"), "twice");
    assert_contains(run_error("patch harbor door.s -o out.ips"), ".ppf");
    assert_contains(run_error("patch quarry door.s -o out.ppf"), "source of harbor");
    assert_contains(run_error("patch harbor %s -o out.ppf", write_text("bad.s", ".record P1\n yeild\n")),
                    "bad.s:2:2");
    assert_contains(run_error("patch harbor door.s -o nowhere/out.ppf"), "cannot write");
    run("open \"%s\"", disc("chd"));
    assert_contains(run_error("patch harbor door.s -o out.ppf"), "chdman");
    assert_no_file("out*");
}

static const struct {
    const char *script;
    bool renumbers;
} rearrangements[] = {
    {"s/P2.2./P2[3]/; s/P2.1./P2[2]/; s/^.record P2.0./.record P2[0]\\n yield\\n.record P2[1]/", true},
    {"s/P2.2./P2[3]/; s/^.record P2.1./.record P2[1]\\n yield\\n.record P2[2]/; s/wait 16/wait 1/; "
     "s/quarry/q/",
     true},
    {"0,/^.section/s//.record P2[3]\\n wait 16\\n&/; s/wait 16/wait 1/; s/tide/sea/", false},
};

TEST_EACH(source_that_gives_cutscenes_new_ids_is_warned_of, COUNT(rearrangements))
{
    run("open \"%s\" harbor", disc("cue"));
    run("disasm -o harbor.s");
    change_file("harbor.s", rearrangements[index].script);
    bool warns = strstr(run_text("patch harbor harbor.s -o out.ppf"), "new ids");
    ck_assert_int_eq(warns, rearrangements[index].renumbers);
}

TEST(keywords_may_be_in_either_case)
{
    run("open \"%s\" harbor", disc("cue"));
    run("disasm -o harbor.s");
    change_file("harbor.s", "s/^ *[a-z_.]\\+\\( \\|$\\)/\\U&/; s/ [a-z_]\\+=/\\U&/g; s/{[a-z]\\+/\\U&/g");
    assert_contains(run_text("patch harbor harbor.s -o out.ppf"), "Changed: no scene");
}

TEST(an_edit_before_any_run_reports_no_reason_to_stop)
{
    run("open \"%s\" harbor", disc("cue"));
    ck_assert(starts_with(run_text("edit P2[1]+0x14 wait 2"), "[step 0"));
}
