#include "base/file.h"
#include "formats/po.h"
#include "translate/entries.h"
#include "translate/translate.h"

/* What is known of an entry. */
typedef struct {
    int next;     /* the next entry for its scene, or NOWHERE */
    int found_in; /* the last scene that has its words, or NOWHERE */
} EntryUse;

typedef struct {
    Program *program;
    Translation *translation;
    PoEntries entries;
    EntryUse *uses; /* parallel */
    Map by_key;     /* the index of each entry */
    Map by_scene;   /* that of each scene's first */
} Applying;

/* The new passages of one scene, and the line of the file that each comes from. */
typedef struct {
    PassageList passages;
    IntList lines;
} Reworded;

PRINTF_LIKE(5, 6)
static void add_misfit(Translation *translation, MisfitKind kind, int line, Location at, const char *format,
                       ...)
{
    Text message = {0};
    text_add_formatted(&message, format);
    at.pc = 0;
    array_push(&translation->misfits, (Misfit){kind, line, at, text_take(&message)});
}

static bool read_entries(Applying *applying, const char *path, const Progress *progress, Error *error)
{
    SCOPED_BY(file_close) File file = {0};
    PoEntries *entries = &applying->entries;
    if (!file_open(&file, path, error)) return false;
    file_decode(&file);
    if (!po_parse(path, file_bytes(&file), entries, progress, error)) return false;
    applying->uses = allocate(entries->count + 1, sizeof *applying->uses);
    for (size_t i = entries->count; i--;) {
        uint64_t scene = context_scene_key(entries->items[i].context);
        const uint64_t *next = map_find(&applying->by_scene, scene);
        applying->uses[i] = (EntryUse){next ? (int)*next : NOWHERE, NOWHERE};
        map_put(&applying->by_scene, scene, i);
    }
    array_each (entry, entries) {
        uint64_t key = entry_key(entry->context, entry->original);
        const uint64_t *first = map_find(&applying->by_key, key);
        if (first) {
            error_set(error, "this entry is at line %d already", entries->items[*first].line);
            return fail_at_line(error, path, entry->line, 0);
        }
        map_put(&applying->by_key, key, (uint64_t)(entry - entries->items));
    }
    return entries->count ||
           fail(error, "%s has no entries; `export text` writes a file to start from", path);
}

/* A table for the new font changes how the old words read, and the file may have been written without it. */
static const PoEntry *find_entry(const Applying *applying, const char *context, const Passage *passage)
{
    const uint64_t *index = map_find(&applying->by_key, entry_key(context, passage->words));
    if (!index && passage->own_words)
        index = map_find(&applying->by_key, entry_key(context, passage->own_words));
    if (!index) return NULL;
    applying->uses[*index].found_in = passage->at.scene;
    return &applying->entries.items[*index];
}

/* Without the line ends that an editor adds unseen. The caller frees it. */
static char *words_of(const PoEntry *entry)
{
    Text words = {0};
    for (const char *c = entry->translation; *c; c++)
        if (*c != '\r') text_add_char(&words, *c);
    size_t length = strlen(entry->original);
    while (words.count && *array_last(&words) == '\n' && length && entry->original[length - 1] != '\n')
        text_truncate(&words, words.count - 1);
    return text_take(&words);
}

static void translate_passage(const Applying *applying, const Passage *old, const PoEntry *entry,
                              SceneTally *tally, Reworded *reworded)
{
    SCOPED char *words = words_of(entry);
    int line = entry->translation_line;
    tally->fuzzy += *words && entry->is_fuzzy;
    if (!*words || entry->is_fuzzy) return;
    tally->translated++;
    if (same(words, entry->original)) return;

    Passage new;
    Error why;
    if (!applying->program->game->wording->reword(applying->program, old, words, &new, &why)) {
        add_misfit(applying->translation, MISFIT_REFUSED, line, old->at, "%s", why.message);
        tally->translated--;
        tally->refused++;
        return;
    }
    array_each (insert, &old->inserts)
        if (!passages_insert(&new, 1, *insert))
            add_misfit(applying->translation, MISFIT_DROPPED, line, old->at, DROPPED_INSERT, *insert);
    array_push(&reworded->passages, new);
    array_push(&reworded->lines, line);
}

/* A record may be called by its first words, and the template and the user's commands have that name. */
static void keep_nickname(const Program *program, Location at, Symbols *names)
{
    const Symbol *name =
        symbols_find(&program->symbols, KIND_CONTEXT, program_record(program, at)->context, at.scene);
    if (name && name->is_nickname && !symbols_find(names, KIND_CONTEXT, name->id, 0))
        symbols_add(names, KIND_CONTEXT, name->id, 0, name->name, NULL);
}

static bool try_revising(const Program *program, const Passage *passages, size_t count,
                         RevisionList *revisions, Error *why)
{
    Revision revision = {passages->at.scene};
    bool ok = program->game->wording->revise(program, passages, count, &revision, why);
    for (size_t i = 0; i < count; i++)
        keep_nickname(program, passages[i].at, &revision.names);
    if (ok && revisions)
        array_push(revisions, revision);
    else
        revision_free(&revision);
    return ok;
}

static void refuse(const Applying *applying, Reworded *reworded, size_t first, size_t count, const Error *why,
                   SceneTally *tally)
{
    for (size_t i = first; i < first + count; i++) {
        add_misfit(applying->translation, MISFIT_REFUSED, reworded->lines.items[i],
                   reworded->passages.items[i].at, "%s", why->message + why->cause);
        passage_free(&reworded->passages.items[i]);
    }
    for (size_t i = first + count; i-- > first;) {
        array_remove(&reworded->passages, i);
        array_remove(&reworded->lines, i);
    }
    tally->translated -= count;
    tally->refused += count;
}

/* One record that cannot change must not keep the rest of its scene from being translated. */
static bool refuse_unfit_records(const Applying *applying, Reworded *reworded, SceneTally *tally,
                                 const Progress *progress, Error *error)
{
    const Passage *passages = reworded->passages.items;
    for (size_t end = reworded->passages.count, first; end; end = first) {
        for (first = end - 1; first && passages[first - 1].at.record == passages[end - 1].at.record;)
            first--;
        Error why;
        if (!try_revising(applying->program, passages + first, end - first, NULL, &why))
            refuse(applying, reworded, first, end - first, &why, tally);
        if (!progress_report(progress, "translating", 0, 0, error)) return false;
    }
    return true;
}

static bool revise_scene(const Applying *applying, Reworded *reworded, SceneTally *tally,
                         RevisionList *revisions, const Progress *progress, Error *error)
{
    const PassageList *new = &reworded->passages;
    Error why;
    if (!new->count || try_revising(applying->program, new->items, new->count, revisions, &why)) return true;
    if (!refuse_unfit_records(applying, reworded, tally, progress, error)) return false;
    if (new->count && !try_revising(applying->program, new->items, new->count, revisions, &why))
        refuse(applying, reworded, 0, new->count, &why, tally);
    return true;
}

static size_t count_rows(const char *words)
{
    size_t rows = 1;
    for (; *words; words++)
        rows += *words == '\n';
    return rows;
}

/* Which of the `unclaimed` passages is what the entry would make; NULL if none. */
static const int *find_result(const Program *program, const PoEntry *entry, const SceneEntries *scene,
                              const IntList *unclaimed)
{
    SCOPED char *words = words_of(entry);
    SCOPED ARRAY(const int *) candidates = {0};
    const Passage *model = NULL; /* a menu takes only as many rows as it has */
    array_each (index, unclaimed) {
        if (!contexts_agree(entry->context, scene->contexts.items[*index])) continue;
        const Passage *passage = &scene->passages.items[*index];
        if (!model || count_rows(passage->words) == count_rows(words)) model = passage;
        array_push(&candidates, index);
    }
    SCOPED_BY(passage_free) Passage new = {0};
    if (!model || !program->game->wording->reword(program, model, words, &new, IGNORED)) return NULL;
    array_each (index, &candidates)
        if (bytes_equal(buffer_bytes(&new.lines), buffer_bytes(&scene->passages.items[**index].lines)))
            return *index;
    return NULL;
}

/* The game may have been patched with this file before. */
static void claim_present(const Applying *applying, const SceneEntries *scene, IntList *unclaimed,
                          SceneTally *tally)
{
    const uint64_t *first =
        unclaimed->count ? map_find(&applying->by_scene, context_scene_key(scene->contexts.items[0])) : NULL;
    for (int i = first ? (int)*first : NOWHERE; i != NOWHERE; i = applying->uses[i].next) {
        const PoEntry *entry = &applying->entries.items[i];
        if (applying->uses[i].found_in == tally->scene || !*entry->translation) continue;
        const int *result = find_result(applying->program, entry, scene, unclaimed);
        if (!result) continue;
        array_remove(unclaimed, (size_t)(result - unclaimed->items));
        applying->uses[i].found_in = tally->scene;
        applying->translation->present++;
        tally->translated++;
    }
}

static bool translate_scene(const Applying *applying, int scene, RevisionList *revisions,
                            const Progress *progress, Error *error)
{
    SCOPED_BY(scene_entries_free) SceneEntries old = scene_entries(applying->program, scene);
    SceneTally tally = {scene, old.passages.count};
    Reworded reworded = {0};
    SCOPED IntList unclaimed = {0};
    for (size_t i = 0; i < old.passages.count; i++) {
        const PoEntry *entry = find_entry(applying, old.contexts.items[i], &old.passages.items[i]);
        if (entry)
            translate_passage(applying, &old.passages.items[i], entry, &tally, &reworded);
        else
            array_push(&unclaimed, (int)i);
    }
    claim_present(applying, &old, &unclaimed, &tally);
    bool ok = revise_scene(applying, &reworded, &tally, revisions, progress, error);
    for (size_t i = reworded.passages.count; i--;)
        map_put(&applying->translation->lines, passage_key(&reworded.passages.items[i]),
                (uint64_t)reworded.lines.items[i]);
    if (tally.entries) array_push(&applying->translation->tallies, tally);
    passages_free(&reworded.passages);
    array_free(&reworded.lines);
    return ok;
}

static void note_stale_entries(const Applying *applying)
{
    Program *program = applying->program;
    array_each (entry, &applying->entries) {
        if (applying->uses[entry - applying->entries.items].found_in != NOWHERE || !*entry->translation)
            continue;
        SCOPED char *scene = context_scene(entry->context);
        if (!program->has_archive && strcasecmp(scene, program_scene(program, 0)->name) != 0)
            applying->translation->elsewhere++;
        else
            add_misfit(applying->translation, MISFIT_STALE, entry->line, NO_LOCATION,
                       "the game has no such words as this msgid at \"%s\"", entry->context);
    }
}

static int by_line(const void *a, const void *b)
{
    const Misfit *first = a, *second = b;
    return first->line != second->line ? ORDER(first->line, second->line)
                                       : strcmp(first->message, second->message);
}

bool translation_apply(Program *program, const char *path, RevisionList *revisions, const Progress *progress,
                       Error *error)
{
    if (!require_wording(program, error)) return false;
    Applying applying = {program, program->translation = allocate(1, sizeof(Translation))};
    applying.translation->path = copy_string(path);
    bool ok = read_entries(&applying, path, progress, error);
    SCOPED IntList scenes = ok ? program_all_scenes(program) : (IntList){0};
    for (size_t i = 0; ok && i < scenes.count; i++)
        ok = progress_report(progress, "translating", i, scenes.count, error) &&
             translate_scene(&applying, scenes.items[i], revisions, progress, error);
    if (ok) note_stale_entries(&applying);
    array_sort(&applying.translation->misfits, by_line);
    po_free(&applying.entries);
    map_free(&applying.by_key);
    map_free(&applying.by_scene);
    free(applying.uses);
    return ok;
}

void translation_add_summary(const Translation *translation, Text *text)
{
    enum { SHOWN = 5 };
    SceneTally total = translation_total(translation);
    size_t shown = 0;
    array_each (misfit, &translation->misfits)
        if (misfit->kind == MISFIT_REFUSED && shown++ < SHOWN)
            text_printf(text, "%s:%d: %s\n", translation->path, misfit->line, misfit->message);
    size_t unfit = shown + translation_count_misfits(translation, MISFIT_STALE);
    text_printf(text, "%s translates %zu of the game's %zu entries.", translation->path, total.translated,
                total.entries);
    if (unfit)
        text_printf(text, " It has %zu that %s not fit the game; see `info text`.", unfit,
                    unfit == 1 ? "does" : "do");
    if (translation->elsewhere) text_printf(text, " It has %zu for other scenes.", translation->elsewhere);
    if (translation->present)
        text_printf(text,
                    " The game had %zu of its translations already; to change one, open the original game.",
                    translation->present);
    text_add_char(text, '\n');
}
