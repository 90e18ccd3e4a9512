/* Edited scenes as a PPF patch, a new disc image or archive, or a scene's own file. */
#include "formats/packing.h"
#include "games/legaia/edit/editing.h"
#include "games/legaia/formats/cue.h"
#include "games/legaia/formats/ppf.h"
#include "games/legaia/formats/rebuild.h"

static const Carrier *carrier_of(const FieldProgram *game, const Revision *revision)
{
    return &field_scene(&game->base, revision->scene)->carrier;
}

static SceneFiles files_of(const Revision *revision)
{
    return scene_files_of(buffer_bytes(&revision->bytes));
}

static bool check_format(const FieldProgram *game, const Patching *patching, Error *error)
{
    static const char *const of_disc[] = {".ppf", ".bin", ".cue", ".img", ".iso", NULL},
                             *const of_archive[] = {".ppf", ".dat", NULL};
    if (!game->base.has_archive && patching->count &&
        field_scene(&game->base, patching->revisions->scene)->from_ram)
        return fail(error, "a patch needs the game's disc, which a state does not hold; open the two as "
                           "`DISC --state STATE`, and edit there");
    if (!game->base.has_archive)
        return fail(error,
                    "a patch needs the game's disc to be open; without it, a scene can be written as .man");
    if (!game->whole_disc && (game->archive.file.sector || game->archive.file.size != game->file.size))
        return fail(error,
                    "a patch needs the disc as a plain image; convert the CHD with `chdman extractcd`");
    for (size_t i = 0; i < patching->count; i++) {
        const Scene *scene = program_scene(&game->base, patching->revisions[i].scene);
        if (scene->entry == NOWHERE)
            return fail(error, "%s is not one of the disc's scenes, so it can only be written as .man",
                        scene->name);
    }
    if (path_has_any_extension(patching->path, game->whole_disc ? of_disc : of_archive)) return true;
    return fail(error, "%s: the name says the format, and must end in .ppf, %s or .man", patching->path,
                game->whole_disc ? ".bin, .cue, .img, .iso" : ".dat");
}

/* The revision for `entry` whose MAN is the last before `offset`; NULL if there is none. */
static const Revision *last_before(const FieldProgram *game, const Patching *patching, int entry,
                                   size_t offset)
{
    const Revision *last = NULL;
    for (const Revision *each = patching->revisions; each < patching->revisions + patching->count; each++) {
        const Carrier *carrier = carrier_of(game, each);
        if (carrier->entry == entry && carrier->word_offset < offset &&
            (!last || carrier->word_offset > carrier_of(game, last)->word_offset))
            last = each;
    }
    return last;
}

/* One that is too large is only noted, so that the user learns of them all at once. */
static bool put_entry(const char *scene, int entry, Bytes bytes, Patching *patching, Rebuild *rebuild,
                      Error *error)
{
    size_t had = archive_entry(&rebuild->archive, entry).size, excess = bytes.size - MIN(had, bytes.size),
           sectors = (excess + SECTOR_SIZE - 1) / SECTOR_SIZE;
    if (excess && had + sectors * SECTOR_SIZE > CARRIER_SIZE_LIMIT)
        array_push(&patching->overflows,
                   copy_formatted("%s would make an entry of %zu bytes, and the game can load one of %d",
                                  scene, bytes.size, CARRIER_SIZE_LIMIT / SECTOR_SIZE * SECTOR_SIZE));
    else if (excess && path_has_extension(patching->path, ".ppf"))
        array_push(&patching->overflows, copy_formatted("%s is %zu byte%s too large for its place", scene,
                                                        excess, plural((int64_t)excess)));
    else if (excess)
        text_printf(&patching->remarks,
                    "%s has outgrown its place by %zu byte%s, so its entry has %zu more sector%s.\n", scene,
                    excess, plural((int64_t)excess), sectors, plural((int64_t)sectors));
    return patching->overflows.count || rebuild_entry(rebuild, entry, bytes, error);
}

static bool check_overflows(const Patching *patching, Error *error)
{
    size_t count = patching->overflows.count;
    if (!count) return true;
    SCOPED char *several = copy_formatted("%zu scenes are too large", count);
    const char *what = count == 1 ? *patching->overflows.items : several;
    if (!path_has_extension(patching->path, ".ppf")) return fail(error, "%s", what);
    return fail(error, "%s, and a PPF cannot move things; shorten %s, or write a whole image instead", what,
                count == 1 ? "it" : "them");
}

bool field_spare_bytes(const Program *program, int scene, int64_t *spare)
{
    const Scene *found = program_scene(program, scene);
    if (!program->has_archive || found->entry == NOWHERE) return false;
    Extent entry = archive_entry(&field_program(program)->archive, found->entry);
    SCOPED Buffer bytes = {0};
    extent_read(&entry, 0, entry.size, &bytes);
    bool is_edited = !bytes_equal(scene_original(found), buffer_bytes(&found->bytes));
    *spare = carrier_spare(&field_scene(program, scene)->carrier, buffer_bytes(&bytes),
                           is_edited ? field_scripts_of(found) : (Bytes){0});
    return true;
}

/* Whether the archive has these bytes in an entry already, but for padding. */
static bool holds_prescript(const Archive *archive, int entry, Bytes prescript)
{
    Extent extent = archive_entry(archive, entry);
    SCOPED Buffer bytes = {0};
    extent_read(&extent, 0, prescript.size, &bytes);
    return bytes_equal(buffer_bytes(&bytes), prescript);
}

static int prescript_entry(const FieldProgram *game, const Revision *revision)
{
    const Block *block = field_scene(&game->base, revision->scene)->block;
    return block ? block_find_prescript(&game->archive, block) : NOWHERE;
}

static bool changes_effects(const FieldProgram *game, const Revision *revision)
{
    return !holds_prescript(&game->archive, prescript_entry(game, revision), files_of(revision).prescript);
}

static bool has_new_effects(const Program *program, const Revision *revision)
{
    return !bytes_equal(files_of(revision).prescript, field_scene(program, revision->scene)->prescript);
}

/* The files of a scene share its prescript. */
void field_spread_effects(Program *program, RevisionList *revisions)
{
    for (size_t i = 0, given = revisions->count; i < given; i++) {
        const Block *block = field_scene(program, revisions->items[i].scene)->block;
        if (!block || !has_new_effects(program, &revisions->items[i])) continue;
        for (int scene = 0; scene < (int)program->scenes.count; scene++) {
            if (field_scene(program, scene)->block != block) continue;
            if (!revisions_find(revisions, scene)) array_push(revisions, revision_of_scene(program, scene));
            Revision *other = revisions_find(revisions, scene);
            if (has_new_effects(program, other)) continue;
            Buffer joined = {0};
            scene_files_join((SceneFiles){files_of(other).scripts, files_of(&revisions->items[i]).prescript,
                                          files_of(other).rows},
                             &joined);
            array_free(&other->bytes);
            other->bytes = joined;
        }
    }
}

static bool check_effects(const FieldProgram *game, const Patching *patching, Error *error)
{
    for (const Revision *each = patching->revisions; each < patching->revisions + patching->count; each++) {
        const char *name = program_scene(&game->base, each->scene)->name;
        if (!changes_effects(game, each)) continue;
        if (prescript_entry(game, each) == NOWHERE ||
            prescript_entry(game, each) == carrier_of(game, each)->entry)
            return fail(error, "the disc has no file of %s's own for effect programs", name);
        for (const Revision *other = patching->revisions; other < each; other++)
            if (prescript_entry(game, other) == prescript_entry(game, each) && changes_effects(game, other) &&
                !bytes_equal(files_of(other).prescript, files_of(each).prescript))
                return fail(error,
                            "the two files of %s share their effects, which have been changed in two ways",
                            name);
    }
    return true;
}

static bool rewrite_prescript(const FieldProgram *game, Patching *patching, int entry, Rebuild *rebuild,
                              Error *error)
{
    for (const Revision *each = patching->revisions; each < patching->revisions + patching->count; each++) {
        const Block *block = field_scene(&game->base, each->scene)->block;
        if (entry < block->first || entry >= block->end || prescript_entry(game, each) != entry ||
            !changes_effects(game, each))
            continue;
        size_t room = archive_entry(&game->archive, entry).size;
        SCOPED Buffer bytes = {0};
        buffer_add(&bytes, files_of(each).prescript);
        if (bytes.count < room) buffer_extend(&bytes, room - bytes.count);
        return put_entry(block->name, entry, buffer_bytes(&bytes), patching, rebuild, error);
    }
    return true;
}

static bool rewrite_entry(const FieldProgram *game, Patching *patching, int entry, Rebuild *rebuild,
                          Error *error)
{
    const Revision *revision = last_before(game, patching, entry, SIZE_MAX);
    if (!revision) return rewrite_prescript(game, patching, entry, rebuild, error);
    const char *scene = program_scene(&game->base, revision->scene)->name;
    Extent old = archive_entry(&game->archive, entry);
    SCOPED Buffer bytes = {0};
    extent_read(&old, 0, old.size, &bytes);
    for (; revision; revision = last_before(game, patching, entry, carrier_of(game, revision)->word_offset))
        carrier_put_man(carrier_of(game, revision), files_of(revision).scripts, &bytes);
    return progress_report(patching->progress, "packing", (uint64_t)entry,
                           (uint64_t)game->archive.entry_count, error) &&
           put_entry(scene, entry, buffer_bytes(&bytes), patching, rebuild, error);
}

static Buffer *add_file(Patching *patching, const char *path)
{
    array_push(&patching->files, (OutputFile){copy_string(path)});
    return &array_last(&patching->files)->bytes;
}

/* The game's file as it is on the disk, without the patches that were applied on opening it. */
static bool open_original(const FieldProgram *game, File *original, Error *error)
{
    const char *path = game->file.path;
    if (path_stamp(path) != game->file.stamp) return fail_changed(error, path);
    return file_open_unpacked(original, path, NULL, error) &&
           ((original->stamp == game->file.stamp && original->size == game->file.size) ||
            fail_changed(error, path));
}

static bool add_ppf(const FieldProgram *game, Bytes image, Patching *patching, Error *error)
{
    SCOPED_BY(file_close) File original = {0};
    char description[64];
    FORMAT(description, "Legend of Legaia %s", game->serial);
    /* In other layouts the check block may be blank, and so pass on the wrong image. */
    bool with_undo = !ppf_is_usual_layout(&game->archive.file.image);
    return open_original(game, &original, error) &&
           ppf_write(&original, image, description, with_undo, add_file(patching, patching->path),
                     patching->progress, error);
}

static const char *extension_of(const char *path)
{
    const char *dot = strrchr(path_name(path), '.');
    return dot ? dot : "";
}

/* The output's name with another ending. The caller frees it. */
static char *path_ending(const Patching *patching, const char *ending)
{
    return copy_formatted("%.*s%s", (int)(strlen(patching->path) - strlen(extension_of(patching->path))),
                          patching->path, ending);
}

static bool add_track(const char *source, int number, Patching *patching, Error *error)
{
    SCOPED char *ending = copy_formatted(" (Track %d)%s", number, extension_of(source)),
                *path = path_ending(patching, ending);
    SCOPED_BY(file_close) File track = {0};
    if (path_is_special(source)) return fail(error, "%s: a track must be a plain file", source);
    return (file_open(&track, source, error) || fail_at(error, "the cue sheet has another track")) &&
           file_add_all(&track, add_file(patching, path), patching->progress, error);
}

/* The image is the patching's only file so far. */
static bool add_sheet(const FieldProgram *game, const CueSheet *old, size_t growth, Patching *patching,
                      Error *error)
{
    const Image *image = &game->archive.file.image;
    for (size_t i = 0; i < game->track_files.count; i++)
        if (!add_track(game->track_files.items[i], old->tracks_in_image + 1 + (int)i, patching, error))
            return false;

    SCOPED Text sheet = {0};
    if (old->track_count > 1) {
        SCOPED_BY(strings_free) StringList names = {0};
        array_each (file, &patching->files)
            array_push(&names, copy_string(path_name(file->path)));
        cue_add_copy(buffer_bytes(&game->cue_sheet), &names, growth, &sheet);
    } else {
        SCOPED char *path = path_ending(patching, ".bin");
        text_printf(&sheet, "FILE \"%s\" BINARY\r\n  TRACK 01 MODE%d/%zu\r\n    INDEX 01 ", path_name(path),
                    image->skip % 16 ? 2 : 1, image->stride);
        cue_add_time(&sheet, image->start / image->stride);
        text_add(&sheet, "\r\n");
    }
    buffer_add(add_file(patching, patching->path), text_bytes(&sheet));
    return true;
}

/* Takes over the bytes. */
static bool add_image(const FieldProgram *game, Buffer *bytes, Patching *patching, Error *error)
{
    size_t growth = (bytes->count - game->file.size) / game->archive.file.image.stride;
    bool has_sheet = path_has_extension(patching->path, ".cue");
    SCOPED char *path = has_sheet ? path_ending(patching, ".bin") : copy_string(patching->path);
    *add_file(patching, path) = *bytes;
    *bytes = (Buffer){0};
    CueSheet old;
    cue_parse(buffer_bytes(&game->cue_sheet), &old);
    if (has_sheet) return add_sheet(game, &old, growth, patching, error);
    return !growth || old.tracks_in_image <= 1 ||
           fail(error, "the image's later tracks have moved, so it needs a new cue sheet; write it as .cue");
}

static bool is_scene_file(const char *path)
{
    return path_has_extension(path, ".man") || path_has_extension(path, EFFECTS_EXTENSION);
}

/* A scene's scripts and its effects are two files. If both have changed, both are written. */
static bool build_scene_files(const FieldProgram *game, Patching *patching, Error *error)
{
    const Revision *scripts = NULL, *effects = NULL;
    bool is_one = patching->count;
    for (size_t i = 0; i < patching->count; i++) {
        const Revision *each = &patching->revisions[i];
        SceneFiles was = scene_files_of(patching->originals[i]), now = files_of(each);
        if (!bytes_equal(was.rows, now.rows))
            return fail(error,
                        "the scene's trigger tiles or teleports have changed, which %s cannot hold; write a "
                        "patch of the disc",
                        patching->path);
        bool has_scripts = !bytes_equal(was.scripts, now.scripts);
        is_one &=
            !(has_scripts && scripts) && field_scene(&game->base, each->scene)->block ==
                                             field_scene(&game->base, patching->revisions->scene)->block;
        if (has_scripts) scripts = each;
        if (!bytes_equal(was.prescript, now.prescript)) effects = each;
    }
    if (!is_one)
        return fail(error, "%s holds one scene, and %zu have changed", patching->path, patching->count);
    bool wants_effects = path_has_extension(patching->path, EFFECTS_EXTENSION);
    const Revision *wanted = wants_effects ? effects : scripts, *other = wants_effects ? scripts : effects;
    SCOPED char *other_path = path_ending(patching, wants_effects ? ".man" : EFFECTS_EXTENSION);
    if (!wanted)
        return fail(error, "only the scene's %s have changed, which %s cannot hold; write %s",
                    wants_effects ? "scripts" : "effect programs", patching->path, other_path);
    if (other)
        text_printf(&patching->remarks, "The %s are in %s.\n", wants_effects ? "scripts" : "effect programs",
                    other_path);
    bool leaves_out = (!effects && changes_effects(game, wanted)) || files_of(wanted).rows.size;
    return scene_files_pick(files_of(wanted), patching->path, add_file(patching, patching->path),
                            leaves_out ? &patching->remarks : NULL, error) &&
           (!other ||
            scene_files_pick(files_of(other), other_path, add_file(patching, other_path), NULL, error));
}

bool field_build_patch(const Program *program, Patching *patching, Error *error)
{
    const FieldProgram *game = field_program(program);
    if (is_scene_file(patching->path)) return build_scene_files(game, patching, error);
    if (!check_format(game, patching, error)) return false;
    if (path_stamp(game->file.path) != game->file.stamp) return fail_changed(error, game->file.path);
    if (!check_effects(game, patching, error)) return false;

    Rebuild rebuild;
    bool ok = rebuild_open(&rebuild, &game->file, &game->archive, patching->progress, error) &&
              field_write_maps(game, patching, &rebuild, error);
    for (int entry = 0; ok && entry < game->archive.entry_count; entry++)
        ok = rewrite_entry(game, patching, entry, &rebuild, error);
    ok = ok && check_overflows(patching, error) &&
         (path_has_extension(patching->path, ".ppf")
              ? add_ppf(game, buffer_bytes(&rebuild.bytes), patching, error)
              : add_image(game, &rebuild.bytes, patching, error));
    array_free(&rebuild.bytes);
    return ok;
}

/* Reading it back. */

static Bytes expected_man(const FieldProgram *game, const Patching *patching, const CarriedMan *old)
{
    for (const Revision *each = patching->revisions; each < patching->revisions + patching->count; each++)
        if (carrier_of(game, each)->entry == old->carrier.entry &&
            carrier_of(game, each)->word_offset == old->carrier.word_offset)
            return files_of(each).scripts;
    return buffer_bytes(&old->bytes);
}

/* A stream pads its MAN to a multiple of four bytes. */
static bool reads_back(const CarriedMan *found, Bytes expected)
{
    return bytes_match(buffer_bytes(&found->bytes), 0, expected.data, expected.size) &&
           found->bytes.count - expected.size < (found->carrier.packed ? 1 : 4);
}

static bool verify_block(const FieldProgram *game, const Patching *patching, const Archive *archive,
                         const Block *block, Error *error)
{
    CarriedManList old = block_find_mans(&game->archive, block, NULL),
                   new = block_find_mans(archive, block, NULL);
    bool ok = old.count == new.count;
    for (size_t i = 0; ok && i < old.count; i++)
        ok = reads_back(&new.items[i], expected_man(game, patching, &old.items[i]));
    carried_mans_free(&old);
    carried_mans_free(&new);
    return ok || fail(error, "%s does not read back as it should", block->name);
}

/* Every scene is compared, since an entry that grows moves all the later ones. */
static bool verify_image(const FieldProgram *game, const Patching *patching, const File *file, Error *error)
{
    Image image = game->archive.file.image;
    image.bytes = file_bytes(file);
    image.pager = file->pager;
    SCOPED_BY(archive_close)
    Archive reopened = {.file = extent_of_file(file), .entry_count = game->archive.entry_count};
    bool ok = !game->whole_disc || archive_open_disc(&reopened, &image, error);
    for (size_t i = 0; ok && i < game->archive.blocks.count; i++)
        ok = progress_report(patching->progress, "checking", i, game->archive.blocks.count, error) &&
             verify_block(game, patching, &reopened, &game->archive.blocks.items[i], error);
    for (const Revision *each = patching->revisions; ok && each < patching->revisions + patching->count;
         each++)
        ok = !changes_effects(game, each) ||
             holds_prescript(&reopened, prescript_entry(game, each), files_of(each).prescript) ||
             fail(error, "the effect programs do not read back as they should");
    return ok && field_verify_maps(game, patching, &reopened, error);
}

bool field_verify_patch(const Program *program, const Patching *patching, const File *written, Error *error)
{
    const FieldProgram *game = field_program(program);
    if (is_scene_file(patching->path))
        return bytes_equal(file_bytes(written), buffer_bytes(&patching->files.items->bytes)) ||
               fail(error, "it does not read back");
    if (!path_has_extension(patching->path, ".ppf")) return verify_image(game, patching, written, error);

    SCOPED_BY(file_close) File copy = {0};
    Bytes patch = file_bytes(written);
    return file_hold(written, 0, written->size, error) && open_original(game, &copy, error) &&
           ppf_hold(patch, &copy, error) && ppf_apply(patch, copy.data, copy.size, error) &&
           verify_image(game, patching, &copy, error);
}
