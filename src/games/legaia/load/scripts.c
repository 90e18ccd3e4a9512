/* Which kind of file holds Legaia's scripts. */
#include "base/lines.h"
#include "base/utf8.h"
#include "games/legaia/formats/chd.h"
#include "games/legaia/formats/cue.h"
#include "games/legaia/formats/ppf.h"
#include "games/legaia/isa/tables.h"
#include "games/legaia/load/loader.h"
#include "games/legaia/source/assemble.h"

/* The region that --region names; the USA if it names none. */
static bool legaia_region(const Loading *loading, Region *region)
{
    const char *word = loading->options->region;
    for (*region = 0; *region < REGION_COUNT; ++*region)
        if (!word || same(word, region_words[*region])) return true;
    return fail(loading->error, "--region is us, pal or japan, not `%s`", word);
}

FieldProgram *legaia_disc_program(const Loading *loading, File *file, Archive *archive, const char *serial,
                                  Region region)
{
    if (!loading->options->region)
        region = starts_with(serial, "SCPS")   ? REGION_JAPAN
                 : starts_with(serial, "SCES") ? REGION_PAL
                                               : REGION_US;
    FieldProgram *program = field_program_new(loading->options->file, region);
    FORMAT(program->serial, "%s", serial);
    field_program_use_archive(program, file, archive);
    return program;
}

static bool apply_patches(Loading *loading, const Image *image)
{
    array_each (path, &loading->options->patches) {
        SCOPED_BY(file_close) File patch = {0};
        if (!loading_read(loading, &patch, *path) || !file_hold(&patch, 0, patch.size, loading->error))
            return false;
        bool ok =
            ppf_recognise(file_bytes(&patch))
                ? ppf_hold(file_bytes(&patch), &loading->file, loading->error) &&
                      ppf_check_layout(file_bytes(&patch), image, loading->error) &&
                      ppf_apply(file_bytes(&patch), loading->file.data, loading->file.size, loading->error)
                : fail(loading->error, "not a PPF patch, which is the kind that a disc takes");
        if (!ok) return fail_at(loading->error, "%s", *path);
    }
    return true;
}

FieldProgram *legaia_open_image(Loading *loading, size_t start_sectors, Region region)
{
    Image image;
    if (!image_of_file(&loading->file, start_sectors, &image))
        return fail_with(NULL, loading->error,
                         "%s: sector 16 is no ISO 9660 volume, so this is no disc image, or is cut short",
                         loading->file.path);
    if (!apply_patches(loading, &image)) return NULL;
    SCOPED_BY(archive_close) Archive archive = {0};
    if (!archive_open_disc(&archive, &image, loading->error)) {
        error_locate(loading->error, "%s", loading->file.path);
        return NULL;
    }
    char serial[16];
    image_serial(&image, serial, sizeof serial);
    FieldProgram *program = legaia_disc_program(loading, &loading->file, &archive, serial, region);
    program->whole_disc = true;
    Extent executable;
    if (image_find_file(&image, USA_EXECUTABLE, &executable)) tables_read_executable(program, &executable);
    return program;
}

static FieldProgram *open_cue(Loading *loading, const CueSheet *sheet, Region region)
{
    const char *cue = loading->options->file;
    SCOPED char *path = cue_find_image(sheet, cue);
    if (!path && !utf8_is_valid(sheet->file))
        return fail_with(NULL, loading->error,
                         "%s: the name \"%s\" is not UTF-8; save the sheet again as UTF-8", cue, sheet->file);
    if (!path)
        return fail_with(NULL, loading->error, "%s: it names \"%s\", which is not in its folder", cue,
                         sheet->file);
    SCOPED_BY(file_close) File text = loading->file;
    FieldProgram *program = loading_read(loading, &loading->file, path)
                                ? legaia_open_image(loading, sheet->start_sectors, region)
                                : NULL;
    if (!program) return NULL;
    buffer_add(&program->cue_sheet, file_bytes(&text));
    program->track_files = cue_other_files(file_bytes(&text), cue);
    array_each (track, &program->track_files)
        loading_note_input(loading, *track);
    return program;
}

static FieldProgram *open_archive(Loading *loading, Region region)
{
    const char *path = loading->options->file;
    Extent extent = extent_of_file(&loading->file);
    SCOPED char *names_path = path_beside(path, "CDNAME.TXT");
    SCOPED_BY(file_close) File names = {0};
    SCOPED_BY(archive_close) Archive archive = {0};
    bool ok = (names_path || fail(loading->error, "%s: its CDNAME.TXT must be in the same folder", path)) &&
              loading_read(loading, &names, names_path) &&
              (archive_open(&archive, &extent, file_bytes(&names), loading->error) ||
               fail_at(loading->error, "%s", path));
    FieldProgram *program = ok ? field_program_new(path, region) : NULL;
    if (program) field_program_use_archive(program, &loading->file, &archive);

    /* With no serial to go by, the text of a few scenes tells the region. */
    for (size_t i = 0; program && !loading->options->region && i < program->archive.blocks.count &&
                       program->scenes.count < 4;
         i++)
        field_discover(&program->base, program->archive.blocks.items[i].name);
    if (program && !loading->options->region) field_program_detect_region(program);
    return program;
}

/* The file's name gives the scene's, as in harbor.man or harbor.6.man. */
static FieldProgram *open_man(Loading *loading, Region region)
{
    const char *path = loading->options->file, *file = path_name(path);
    size_t length = strcspn(file, ".");
    SCOPED char *name = copy_chars(file, length);
    long entry = file[length] ? strtol(file + length + 1, NULL, 10) : 0;
    FieldProgram *program = field_program_new(path, region);
    int scene =
        field_program_add_man(program, name, entry > 0 && entry < ARCHIVE_ENTRY_LIMIT ? (int)entry : NOWHERE,
                              (SceneFiles){file_bytes(&loading->file)}, loading->error);
    if (scene == NOWHERE) {
        error_locate(loading->error, "%s", path);
        program_release(&program->base);
        return NULL;
    }
    if (!loading->options->region) field_program_detect_region(program);
    return program;
}

static FieldProgram *open_code(Loading *loading, const char *title, Bytes bytes, Region region)
{
    if (bytes.size > CODE_SIZE_LIMIT)
        return fail_with(NULL, loading->error, "%s: raw bytecode may have at most %zu MiB", title,
                         CODE_SIZE_LIMIT / MIB);
    FieldProgram *program = field_program_new(title, region);
    field_program_add_code(program, "code", bytes);
    return program;
}

static bool open_table(const Loading *loading, Tbl **table)
{
    if (loading->options->table) loading_note_input(loading, loading->options->table);
    *table =
        loading->options->table ? tbl_open(loading->options->table, loading->progress, loading->error) : NULL;
    return *table || !loading->options->table;
}

FieldProgram *legaia_assemble(const Loading *loading)
{
    Region region;
    Tbl *table = NULL;
    if (!legaia_region(loading, &region) || !open_table(loading, &table)) return NULL;
    FieldProgram *program = field_assemble_source(
        loading_source(loading), &(FieldSettings){region, table, loading->options->include}, loading->error);
    if (program) loading_note_source(loading, program_scene(&program->base, 0));
    if (program && program->charset.table && !table)
        loading_note_input(loading, program->charset.table->path);
    tbl_release(table);
    return program;
}

static FieldProgram *open_unstructured(Loading *loading, Region region)
{
    const char *path = loading->options->file;
    Bytes bytes = file_bytes(&loading->file);
    if (path_has_extension(path, ".man")) return open_man(loading, region); /* to say what is wrong with it */

    /* A few bytes of code can be printable too, but they seldom make lines. */
    if (is_typed_text(bytes)) {
        FieldProgram *program = legaia_assemble(loading);
        if (program || !loading->options->vm || memchr(bytes.data, '\n', bytes.size)) return program;
    }
    if (loading->options->vm) return open_code(loading, path, bytes, region);
    if (BYTES_MATCH(bytes, 0, "\0\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\0"))
        error_set(loading->error, "%s: a CD image with no ISO 9660 volume in sector 16; it may be cut short",
                  path);
    else
        error_set(loading->error,
                  "%s: not a disc image, scene, save, state, ROM or source; for raw bytecode, add --vm field "
                  "or --vm acc24",
                  path);
    return NULL;
}

static FieldProgram *open_by_content(Loading *loading, const char *title)
{
    Region region;
    if (!legaia_region(loading, &region)) return NULL;
    Bytes bytes = file_bytes(&loading->file);
    Extent extent = extent_of_bytes(bytes);
    Image image;
    CueSheet sheet;
    Man man;
    if (image_recognise(bytes, 0, &image)) return legaia_open_image(loading, 0, region);
    if (chd_recognise(bytes)) return legaia_open_chd(loading, region);
    if (packing_advice(bytes))
        return fail_with(NULL, loading->error, "%s: this is %s", loading->options->file,
                         packing_advice(bytes));
    if (cue_parse(bytes, &sheet)) return open_cue(loading, &sheet, region);
    if (loading->file.path &&
        (path_has_extension(loading->file.path, ".cue") || (is_typed_text(bytes) && strchr(sheet.file, '.'))))
        return fail_with(NULL, loading->error, "%s: %s", loading->file.path,
                         !looks_like_text(bytes) ? NOT_TEXT
                         : sheet.file[0]         ? "this cue sheet has no TRACK line after its FILE line"
                                                 : "this cue sheet has no FILE line that names the image");
    if (loading->options->patches.count)
        return fail_with(
            NULL, loading->error,
            "--patch needs the disc image as FILE, since a PPF counts in the bytes of the whole disc");
    if (loading->options->hex) return open_code(loading, "pasted bytes", buffer_bytes(&loading->hex), region);
    if (!loading->file.path) return field_program_new(title, region);
    if (archive_recognise(&extent)) return open_archive(loading, region);
    if (bytes.size <= MAN_SIZE_LIMIT && man_parse(bytes, &man, IGNORED)) return open_man(loading, region);
    return open_unstructured(loading, region);
}

FieldProgram *legaia_open_scripts(Loading *loading, const char *title)
{
    Tbl *table = NULL;
    FieldProgram *program = open_table(loading, &table) ? open_by_content(loading, title) : NULL;
    if (program && table) charset_use_table(&program->charset, table);
    tbl_release(table);
    return program;
}
