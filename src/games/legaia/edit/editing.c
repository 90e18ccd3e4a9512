/* A record is edited as a part of its scene's source, and the whole is assembled again. That moves the jumps,
 * the later records and the sections. */
#include "games/legaia/edit/editing.h"

#include "games/legaia/edit/renumbering.h"
#include "games/legaia/source/assemble.h"
#include "games/legaia/source/landmarks.h"
#include "games/legaia/source/record_uses.h"
#include "program/record_match.h"
#include "program/record_names.h"

/* A scene's source, and the part of it that is one record's. */
typedef struct {
    Text text;
    Landmarks landmarks;
    int record;
    size_t start, end;
} SceneListing;

static SceneListing list_around(const Program *program, Location at)
{
    /* Of records that share their bytes, the first has the code. */
    const Record *records = program_scene(program, at.scene)->records.items;
    SceneListing listing = {.record = records[at.record].isa->in_background ? at.record : 0};
    while (records[listing.record].offset != records[at.record].offset)
        listing.record++;

    field_disassemble_with_landmarks(program, at.scene, &(ListingOptions){0}, &listing.text,
                                     &listing.landmarks);
    listing.end = listing.text.count;
    array_each (mark, &listing.landmarks) {
        if (mark->record == listing.record && mark->pc == RECORD_STARTS) listing.start = mark->offset;
        if (mark->record == listing.record && mark->pc == RECORD_ENDS) listing.end = mark->offset;
    }
    return listing;
}

static void listing_free(SceneListing *listing)
{
    array_free(&listing->text);
    array_free(&listing->landmarks);
}

static int last_line_number(const Text *text)
{
    int number = 1;
    array_each (c, text)
        number += *c == '\n';
    return number;
}

/* The listing's names for places are not all labels of its source. */
static void add_former_labels(const Code *code, int32_t pc, const char *source, Text *text)
{
    text_printf(text, FORMER_PC_LABEL ": ", (unsigned)pc);
    const char *name = code_label(code, pc);
    char definition[SYMBOL_NAME_LIMIT + 3];
    FORMAT(definition, "\n%s:", name ? name : "");
    if (name && !strstr(source, definition)) text_printf(text, "%s: ", name);
}

static bool extract(const Program *program, Location at, const char *instead, Excerpt *excerpt, Error *error)
{
    SCOPED_BY(listing_free) SceneListing listing = list_around(program, at);
    Code code = program_code(program, at.scene, listing.record);
    const char *source = text_string(&listing.text);
    size_t copied = listing.start;
    array_each (mark, &listing.landmarks) {
        if (mark->record != listing.record || mark->pc < 0) continue;
        text_add_chars(&excerpt->text, source + copied, mark->offset - copied);
        copied = mark->offset;
        if (instead) add_former_labels(&code, mark->pc, source, &excerpt->text);
        if (mark->pc != at.pc) continue;
        excerpt->line = last_line_number(&excerpt->text);
        if (instead) {
            text_add(&excerpt->text, instead);
            copied += strcspn(source + copied, "\n");
        }
    }
    text_add_chars(&excerpt->text, source + copied, listing.end - copied);
    return excerpt->line || !instead || fail(error, "no instruction starts there");
}

/* Making a revision of what was assembled. */

#define SCENE_LINE ((Location){0, NOWHERE, 0})

static bool check_fit(const Program *old, int scene, const Program *new, Error *error)
{
    const Scene *before = program_scene(old, scene), *after = program_scene(new, 0);
    Region region = field_program(old)->charset.region;
    if (before->loose != after->loose)
        error_set(error,
                  before->loose ? "plain bytecode cannot have a `.record`" : "a scene needs a `.record`");
    else if (field_program(new)->charset.region != region)
        error_set(error, "its `.region` is not the game's, which is %s", region_words[region]);
    else if (strcasecmp(after->name, before->name) != 0 && !field_scene(old, scene)->from_ram &&
             archive_block(&field_program(old)->archive, after->name))
        error_set(error, "this is the source of %s; to use it for %s, change its `.scene` line", after->name,
                  before->name);
    else
        return true;
    return fail_at_place(new, SCENE_LINE, false, error);
}

/* Source with no effects of its own has these. */
static void lend_effects(Program *new, Bytes prescript)
{
    SceneFiles files = scene_files_of(buffer_bytes(&program_scene(new, 0)->bytes));
    if (files.prescript.size) return;
    files.prescript = prescript;
    SCOPED Buffer joined = {0};
    scene_files_join(files, &joined);
    field_program_replace(new, 0, buffer_bytes(&joined));
}

static void remark_on_moves(const Renumbering *renumbering, Text *remarks)
{
    int moved = 0;
    int total = field_scene(renumbering->old, renumbering->scene)->man.total;
    array_each (now, &renumbering->now) {
        ptrdiff_t was = now - renumbering->now.items;
        moved += was < total && *now != was && *now != NOWHERE;
    }
    if (moved)
        text_printf(remarks, "In %s, %d %s, and all that refers to %s follows.\n",
                    program_scene(renumbering->old, renumbering->scene)->name, moved,
                    moved == 1 ? "record has a new id" : "records have new ids", moved == 1 ? "it" : "them");
}

/* `named` is as in the assembler's settings. */
static bool settle(const Program *program, Renumbering renumbering, const Map *named, Revision *revision,
                   Error *error)
{
    const Program *new = renumbering.new;
    SCOPED IntList now =
        scene_match_records(program_scene(renumbering.old, renumbering.scene), program_scene(new, 0));
    renumbering.now = now;
    if (!revision->sets_source && renumbers_scripts(&renumbering))
        return fail(error, "the `.record` line must stay, and only a cutscene can be added, after the last: "
                           "any other change would give records new ids");
    if (!check_numbers(&renumbering, named, error) ||
        !check_decoding(&renumbering, &revision->remarks, error))
        return false;
    SCOPED Buffer rows = {0};
    if (!settle_rows(&renumbering, program, revision->scene, &rows, error))
        return fail_at_place(new, SCENE_LINE, false, error);
    remark_on_moves(&renumbering, &revision->remarks);
    SceneFiles files = scene_files_of(buffer_bytes(&program_scene(new, 0)->bytes));
    scene_files_join((SceneFiles){files.scripts, files.prescript, buffer_bytes(&rows)}, &revision->bytes);
    return true;
}

/* An excerpt is measured against the scene as it is, and a whole source against the game's own, if there is
 * one. */
static bool revise(const Program *program, Program *new, const Map *named, Revision *revision, Error *error)
{
    const Scene *scene = program_scene(program, revision->scene);
    const FieldScene *details = field_scene(program, revision->scene);
    if (!check_fit(program, revision->scene, new, error)) return false;
    if (scene->loose) {
        buffer_add(&revision->bytes, buffer_bytes(&program_scene(new, 0)->bytes));
        return true;
    }
    if (!revision->sets_source || details->from_source) {
        lend_effects(new, details->prescript);
        return settle(program,
                      revision->sets_source ? (Renumbering){new, 0, new}
                                            : (Renumbering){program, revision->scene, new},
                      named, revision, error);
    }
    SceneFiles files = scene_files_of(scene_original(scene));
    lend_effects(new, field_has_sibling(program, revision->scene) ? details->prescript : files.prescript);
    FieldProgram *original = field_program_new(program->title, field_program(program)->charset.region);
    field_program_add_man(original, scene->name, scene->entry, files, IGNORED);
    bool ok = settle(program, (Renumbering){&original->base, 0, new}, named, revision, error);
    program_release(&original->base);
    return ok;
}

static FieldSettings settings_of(const Program *program, Map *named)
{
    const Charset *charset = &field_program(program)->charset;
    return (FieldSettings){charset->region, charset->table, program->include_folder, named};
}

/* The names that the listing made up for records are not the user's. */
static void take_typed_names(const Program *program, const StringList *listed, const Program *new,
                             Revision *revision)
{
    array_each (symbol, &new->symbols.all) {
        const Symbol *known = symbols_named(&program->symbols, KIND_CONTEXT, symbol->name, revision->scene);
        bool is_made_up = symbol->kind == KIND_CONTEXT && strings_find(listed, symbol->name) &&
                          (!known || known->is_nickname);
        if (!is_made_up) symbols_add_copy(&revision->names, *symbol);
    }
}

static bool splice(const Program *program, Location at, Source source, Revision *revision, Error *error)
{
    SCOPED_BY(listing_free) SceneListing listing = list_around(program, at);
    Bytes all = text_bytes(&listing.text);
    const Source parts[] = {{source.path, bytes_slice(all, 0, listing.start)},
                            source,
                            {source.path, bytes_from(all, listing.end)}};
    SCOPED_BY(map_free) Map named = {0};
    FieldSettings settings = settings_of(program, &named);

    /* The rest of the listing still has the record's name, even if the excerpt has dropped it. */
    SCOPED_BY(strings_free) StringList names = scene_record_names(program, at.scene);
    Symbol former = {KIND_CONTEXT, program_record_at(program, at.scene, listing.record)->context, EVERY_SCENE,
                     names.items[listing.record]};
    settings.spare_name = &former;
    FieldProgram *new = field_assemble_parts(parts, COUNT(parts), &settings, error);
    if (!new) return false;
    bool ok = revise(program, &new->base, &named, revision, error) || fail_in_file(error, source.path);
    take_typed_names(program, &names, &new->base, revision);
    program_release(&new->base);
    return ok;
}

bool field_replace_rows(const Program *program, const RowChanges *changes, Revision *revision, Error *error)
{
    SCOPED_BY(listing_free) SceneListing listing = list_around(program, changes->items->at);
    SCOPED_BY(map_free) Map by_row = {0}, named = {0};
    array_each (change, changes)
        map_put(&by_row, use_key(change->at.record, change->at.pc), (uint64_t)(change - changes->items));
    const char *source = text_string(&listing.text);
    SCOPED Text changed = {0};
    size_t copied = 0, replaced = 0;
    array_each (mark, &listing.landmarks) {
        const uint64_t *index = map_find(&by_row, use_key(mark->record, mark->pc));
        if (!index) continue;
        text_add_chars(&changed, source + copied, mark->offset - copied);
        copied = mark->offset + strcspn(source + mark->offset, "\n");
        const Buffer *bytes = &changes->items[*index].bytes;
        text_add(&changed, bytes->count ? ".byte 0x" : "");
        text_add_bytes(&changed, buffer_bytes(bytes), ",0x");
        replaced++;
    }
    text_add(&changed, source + copied);
    if (replaced < changes->count) return fail(error, "some of this text lies inside another instruction");

    FieldSettings settings = settings_of(program, &named);
    Source whole = {program_scene(program, revision->scene)->name, text_bytes(&changed)};
    FieldProgram *new = field_assemble_parts(&whole, 1, &settings, error);
    if (!new) return false;
    bool ok = revise(program, &new->base, &named, revision, error);
    program_release(&new->base);
    return ok;
}

static bool find_namesake(Program *program, const Program *new, int *scene, Error *error)
{
    const Scene *named = program_scene(new, 0);
    SCOPED char *name = named->entry == NOWHERE || !program->has_archive
                            ? copy_string(named->name)
                            : copy_formatted("%s.%d", named->name, named->entry);
    if (program_require_scene(program, name, scene, error)) return true;
    error_locate(error, "source takes the place of the scene of its name");
    return fail_at_place(new, SCENE_LINE, false, error);
}

static bool changes_labels(const Scene *old, const Scene *new)
{
    SCOPED IntList now = scene_match_records(old, new);
    for (size_t i = 0; i < now.count; i++)
        if (now.items[i] != NOWHERE &&
            !same(old->records.items[i].label, new->records.items[now.items[i]].label))
            return true;
    return false;
}

static bool assemble(Program *program, Source source, Revision *revision, Error *error)
{
    SCOPED_BY(map_free) Map named = {0};
    FieldSettings settings = settings_of(program, &named);
    FieldProgram *assembled = field_assemble_source(source, &settings, error);
    if (!assembled) return false;
    Program *new = &assembled->base;
    revision->sets_source = true;
    revision->source = source_map_retain(program_scene(new, 0)->source);
    bool ok = (revision->scene != NOWHERE || find_namesake(program, new, &revision->scene, error)) &&
              revise(program, new, &named, revision, error);
    revision->renumbers =
        ok && changes_labels(program_scene(program, revision->scene), program_scene(new, 0));
    revision->names = new->symbols;
    new->symbols = (Symbols){0};
    program_release(new);
    return ok;
}

static void install(Program *program, const Revision *revision)
{
    field_program_replace(program, revision->scene, buffer_bytes(&revision->bytes));
}

const Editing field_editing = {
    .extract = extract,
    .splice = splice,
    .assemble = assemble,
    .install = install,
    .spread = field_spread_effects,
    .carry_over = field_carry_over,
    .build = field_build_patch,
    .verify = field_verify_patch,
    .spare_bytes = field_spare_bytes,
};
