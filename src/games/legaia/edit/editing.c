/* A record is edited as a part of its scene's source, and the whole is assembled again. That moves the jumps,
 * the later records and the sections. */
#include "games/legaia/edit/editing.h"

#include "games/legaia/source/assemble.h"
#include "games/legaia/source/landmarks.h"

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

/* Checking the result by decoding it. */

static const char *fault_of(const Code *code, const uint8_t *marks, const Instruction *instruction)
{
    if (!instruction->mnemonic || instruction->invalid) return "does not decode";
    for (size_t i = 0; i < instruction->target_count; i++) {
        Landing landing = flow_landing(code, marks, instruction->targets[i]);
        if (landing == LANDS_IN_ROW) return "jumps into the middle of something";
        if (landing == LANDS_OUTSIDE) return "jumps out of its record";
    }
    return NULL;
}

static bool decodes(const Program *new, int record, Error *error)
{
    Code code = program_code(new, 0, record);
    SCOPED InstructionList reached = flow_reach(&code, NULL, 0), rows = flow_rows(&code, NULL, 0);
    SCOPED uint8_t *marks = flow_mark(&code, &rows);
    array_each (instruction, &reached) {
        const char *fault = fault_of(&code, marks, instruction);
        if (fault) return fail(error, "the instruction that would be at +0x%02x %s", instruction->pc, fault);
    }
    return true;
}

static size_t script_count(const Scene *scene)
{
    size_t count = 0;
    for (size_t i = 0; i < MAN_PARTITIONS; i++)
        count += (size_t)scene->group_sizes.items[i];
    return count;
}

/* A jump out of an untouched record must find the same byte of the same record. */
static bool check_neighbours(const Program *old, int scene, const Program *new, int record, Error *error)
{
    const Scene *before = program_scene(old, scene), *after = program_scene(new, 0);
    const Record *was = &before->records.items[record], *now = &after->records.items[record];
    Code code = program_code(old, scene, record);
    SCOPED InstructionList reached = flow_reach(&code, NULL, 0);
    array_each (jump, &reached) {
        for (size_t i = 0; i < jump->target_count; i++) {
            uint32_t from = was->offset + (uint32_t)(int16_t)jump->targets[i],
                     to = from + now->offset - was->offset;
            if (code_holds(&code, jump->targets[i])) continue;
            for (size_t other = 0; other < script_count(before); other++) {
                const Record *home = &before->records.items[other], *moved = &after->records.items[other];
                if (from - home->offset < home->size && to - moved->offset != from - home->offset)
                    return fail(error, "%s+0x%02x jumps into %s, which this would move", was->label, jump->pc,
                                home->label);
            }
        }
    }
    return true;
}

/* How much two records look like versions of one. */
typedef enum { UNLIKE, MOSTLY_EQUAL, SAME_TITLE, EQUAL } Likeness;

static Likeness likeness(const Scene *before, const Record *was, const Scene *after, const Record *now)
{
    Bytes a = bytes_slice(buffer_bytes(&before->bytes), was->offset, was->size),
          b = bytes_slice(buffer_bytes(&after->bytes), now->offset, now->size);
    if (bytes_equal(a, b)) return EQUAL;
    if (was->title && now->title && *was->title && same(was->title, now->title)) return SAME_TITLE;
    size_t shorter = MIN(a.size, b.size), head = 0, tail = 0;
    while (head < shorter && a.data[head] == b.data[head])
        head++;
    while (head + tail < shorter && a.data[a.size - 1 - tail] == b.data[b.size - 1 - tail])
        tail++;
    return 2 * (head + tail) > MAX(a.size, b.size) ? MOSTLY_EQUAL : UNLIKE;
}

/* Whether another id has come to hold something more like this record than its own id does. */
static bool has_moved(const Scene *before, size_t record, const Scene *after)
{
    const Record *old = before->records.items, *new = after->records.items;
    Likeness own = likeness(before, &old[record], after, &new[record]);
    for (size_t i = 0; own != EQUAL && i < script_count(after); i++) {
        Likeness other = likeness(before, &old[record], after, &new[i]);
        if (other > own && (i >= script_count(before) || other > likeness(before, &old[i], after, &new[i])))
            return true;
    }
    return false;
}

/* Only appending a cutscene leaves every record its id. */
static bool renumbers(const Scene *before, const Scene *after)
{
    bool moved =
        script_count(after) < script_count(before) ||
        memcmp(before->group_sizes.items, after->group_sizes.items, PARTITION_CUTSCENES * sizeof(int)) != 0;
    for (size_t i = 0; !moved && i < script_count(before); i++)
        moved = has_moved(before, i, after);
    return moved;
}

static bool check_record(const Program *old, const Program *new, int record, Revision *revision, Error *error)
{
    Bytes was = program_code(old, revision->scene, record).bytes, now = program_code(new, 0, record).bytes;
    const char *label = program_scene(new, 0)->records.items[record].label;
    if (bytes_equal(was, now)) return check_neighbours(old, revision->scene, new, record, error);
    if (now.size != was.size && now.size > MAN_RECORD_LIMIT)
        return fail(error, "%s would have %zu bytes, and a record may have %d", label, now.size,
                    MAN_RECORD_LIMIT);
    if (decodes(new, record, error)) return true;

    /* What does not decode may hold jumps, and a jump that has no label has not been moved. */
    if (now.size != was.size) return fail_at(error, "%s cannot change its size", label);
    text_printf(&revision->remarks, "Careful: in %s, %s.\n", label, error->message);
    return true;
}

static bool check_records(const Program *old, const Program *new, Revision *revision, Error *error)
{
    const Scene *before = program_scene(old, revision->scene);
    for (int i = 0; !before->loose && i < (int)script_count(before); i++)
        if (!check_record(old, new, i, revision, error)) return false;

    const Scene *after = program_scene(new, 0);
    for (int i = (int)script_count(after); !after->loose && i < (int)after->records.count; i++) {
        const Record *now = &after->records.items[i];
        int was = scene_find_record(before, now->label);
        bool is_same = was != NOWHERE && bytes_equal(program_code(old, revision->scene, was).bytes,
                                                     program_code(new, 0, i).bytes);
        if (!is_same && !decodes(new, i, error))
            text_printf(&revision->remarks, "Careful: in %s, %s.\n", now->label, error->message);
    }
    return true;
}

static bool check_scene(const Program *old, const Program *new, bool whole, Revision *revision, Error *error)
{
    const Scene *before = program_scene(old, revision->scene), *after = program_scene(new, 0);
    Region region = field_program(old)->charset.region;
    if (before->loose != after->loose)
        return fail(error,
                    before->loose ? "plain bytecode cannot have a `.record`" : "a scene needs a `.record`");
    if (field_program(new)->charset.region != region)
        return fail(error, "its `.region` is not the game's, which is %s", region_words[region]);
    if (whole && !old->has_archive) return true; /* the source is its own authority */
    if (strcasecmp(after->name, before->name) != 0 &&
        archive_block(&field_program(old)->archive, after->name))
        return fail(error, "this is the source of %s; to use it for %s, change its `.scene` line",
                    after->name, before->name);
    if (!renumbers(before, after)) return check_records(old, new, revision, error);
    if (!whole)
        return fail(error, "the `.record` line must stay, and only a cutscene can be added, after the last: "
                           "any other change would give records new ids");
    text_printf(&revision->remarks,
                "%s: records have new ids, but the map's triggers and section 1 keep the old ones.\n",
                before->name);
    return true;
}

static bool revise(const Program *program, const Source *parts, size_t count, Revision *revision,
                   Error *error)
{
    const Charset *charset = &field_program(program)->charset;
    FieldProgram *assembled = field_assemble_parts(parts, count, charset->region, charset->table, error);
    if (!assembled) return false;
    Program *new = &assembled->base;
    bool ok = check_scene(program, new, count == 1, revision, error) || fail_in_file(error, parts->path);
    SceneFiles files = scene_files_of(buffer_bytes(&program_scene(new, 0)->bytes));
    if (!files.prescript.size)
        files.prescript = field_scene(program, revision->scene)->prescript; /* it stays */
    scene_files_join(files, &revision->bytes);
    revision->names = new->symbols;
    new->symbols = (Symbols){0};
    program_release(new);
    return ok;
}

static bool splice(const Program *program, Location at, Source source, Revision *revision, Error *error)
{
    SCOPED_BY(listing_free) SceneListing listing = list_around(program, at);
    Bytes all = text_bytes(&listing.text);
    const Source parts[] = {{source.path, bytes_slice(all, 0, listing.start)},
                            source,
                            {source.path, bytes_from(all, listing.end)}};
    return revise(program, parts, COUNT(parts), revision, error);
}

static bool assemble(const Program *program, Source source, Revision *revision, Error *error)
{
    return revise(program, &source, 1, revision, error);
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
};
