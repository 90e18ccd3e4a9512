#include "analysis/xref.h"

#include "base/match.h"

typedef struct {
    const Query *query;
    XrefSiteList *sites;
    XrefScope *scope;
    bool can_begin[UINT8_MAX + 1]; /* by byte: some pattern starts with it */
} SiteSearch;

void query_free(Query *query)
{
    free(query->words);
    array_free(&query->forms);
    array_free(&query->patterns);
    array_free(&query->flags);
}

static void widen_scope(XrefScope *scope, const SceneIndex *indexed)
{
    scope->scenes++;
    for (size_t i = 0; i < indexed->records.count; i++) {
        bool is_broken = program_record_at(indexed->program, indexed->scene, (int)i)->problem;
        array_each (instruction, &indexed->records.items[i].reached)
            is_broken |= !instruction->mnemonic || instruction->invalid;
        scope->broken_records += is_broken;
    }
}

void xref_sites_free(XrefSiteList *sites)
{
    array_each (site, sites)
        free(site->in_data);
    array_free(sites);
}

static void add_site(const SiteSearch *search, XrefSite site)
{
    if (search->sites->count <= XREF_SITE_LIMIT) array_push(search->sites, site);
}

static void add_usage(const SiteSearch *search, const SceneIndex *indexed, const Usage *usage)
{
    const Instruction *instruction = index_instruction(indexed, usage);
    add_site(search, (XrefSite){*usage, instruction ? *instruction : (Instruction){0},
                                index_startable(indexed, usage),
                                .entry = program_scene(indexed->program, indexed->scene)->entry});
}

static void add_instruction(const SiteSearch *search, const SceneIndex *indexed, int record,
                            const Instruction *instruction)
{
    Usage usage = index_usage(indexed, record, instruction, reference_to(KIND_NUMBER, 0, USE_OTHER));
    add_usage(search, indexed, &usage);
}

static bool query_wants(const Query *query, const Usage *usage)
{
    const Reference *reference = &usage->reference;
    array_each (flags, &query->flags)
        if (reference->kind == flags->kind &&
            reference_covers(reference, flags->id, flags->id + flags->more) &&
            (flags->owner == NO_CONTEXT ||
             (reference->owner == flags->owner && usage->at.scene == query->owners_scene)))
            return true;
    if (reference->kind != query->kind) return false;
    if (query->words && reference->name.size)
        return reference->name.size == strlen(query->words) &&
               strncasecmp((const char *)reference->name.data, query->words, reference->name.size) == 0;
    return reference_covers(reference, query->first, query->last) &&
           (query->owner == NO_CONTEXT || reference->owner == NO_CONTEXT || reference->owner == query->owner);
}

static SiteSearch search_new(const Query *query, XrefSiteList *sites, XrefScope *scope)
{
    SiteSearch search = {query, sites, scope};
    array_each (pattern, &query->patterns)
        for (unsigned byte = 0; byte <= UINT8_MAX; byte++)
            search.can_begin[byte] |= !((byte ^ pattern->bytes[0]) & pattern->mask[0]);
    return search;
}

static bool patterns_match(const SiteSearch *search, Bytes bytes, size_t offset)
{
    if (!search->can_begin[bytes.data[offset]]) return false;
    array_each (pattern, &search->query->patterns) {
        size_t i = 0;
        while (i < pattern->size && offset + i < bytes.size &&
               !((bytes.data[offset + i] ^ pattern->bytes[i]) & pattern->mask[i]))
            i++;
        if (i == pattern->size) return true;
    }
    return false;
}

static void search_instructions(const SiteSearch *search, const SceneIndex *indexed, const Code *code)
{
    const Query *query = search->query;
    uint64_t step = 0;
    array_each (instruction, &indexed->records.items[code->record].reached) {
        if (!progress_step(indexed->progress, "searching", step++, 0, IGNORED)) return;
        if (!instruction->mnemonic) continue;
        if (query->type == QUERY_BYTES
                ? patterns_match(search, code->bytes, (size_t)(instruction->pc - code->origin))
                : !query->forms.count || forms_have(&query->forms, instruction))
            add_instruction(search, indexed, code->record, instruction);
    }
}

/* Words may run from one line of a page to the next. The site is the line on which they begin. */
static void search_dialogue(const SiteSearch *search, const SceneIndex *indexed, const Code *code)
{
    const InstructionList *reached = &indexed->records.items[code->record].reached;
    SCOPED Text words = {0}, page = {0}, shown = {0};
    SCOPED IntList ends = {0};
    text_add_folded(&words, search->query->words ? search->query->words : "");
    for (size_t first = 0; first < reached->count; first += ends.count) {
        text_truncate(&page, 0);
        ends.count = 0;
        for (size_t i = first; i < reached->count && (i == first || reached->items[i].passive); i++) {
            text_truncate(&shown, 0);
            if (reached->items[i].mnemonic)
                code->program->game->analysis->dialogue(code, &reached->items[i], &shown);
            text_add_folded(&page, text_string(&shown));
            array_push(&ends, (int)page.count);
        }
        size_t line = 0;
        for (const char *at = text_string(&page); *at && (at = strstr(at, text_string(&words)));
             at = page.items + ends.items[line]) {
            while (page.items + ends.items[line] <= at)
                line++;
            add_instruction(search, indexed, code->record, &reached->items[first + line]);
        }
    }
}

/* Adds the raw hits in a scene, but for those inside its sites from `first_site` on. */
static void search_scene_bytes(const SiteSearch *search, const SceneIndex *indexed, size_t first_site)
{
    const Scene *scene = program_scene(indexed->program, indexed->scene);
    SCOPED bool *listed = allocate(scene->bytes.count + 1, sizeof *listed);
    for (size_t i = first_site; i < search->sites->count; i++) {
        const XrefSite *site = &search->sites->items[i];
        if (site->instruction.mnemonic)
            memset(listed + location_offset(indexed->program, site->usage.at), true, site->instruction.size);
    }
    for (size_t offset = 0; offset < scene->bytes.count; offset++) {
        if (listed[offset] || !patterns_match(search, buffer_bytes(&scene->bytes), offset)) continue;
        XrefSite site = {.usage.at = {scene->index, NOWHERE, 0},
                         .bytewise = true,
                         .entry = scene->entry,
                         .offset = offset};
        scene_locate(scene, (int64_t)offset, &site.usage.at);
        add_site(search, site);
    }
}

static void search_scene(void *data, const SceneIndex *indexed)
{
    const SiteSearch *search = data;
    const Query *query = search->query;
    size_t first_site = search->sites->count;
    widen_scope(search->scope, indexed);
    array_each (usage, &indexed->usages)
        if (query->type == QUERY_ID && query_wants(query, usage)) add_usage(search, indexed, usage);
    for (int record = 0; record < (int)indexed->records.count && query->type != QUERY_ID; record++) {
        Code code = program_code(indexed->program, indexed->scene, record);
        if (query->type != QUERY_WORDS)
            search_instructions(search, indexed, &code);
        else if (indexed->program->game->analysis->dialogue)
            search_dialogue(search, indexed, &code);
    }
    if (query->bytewise) search_scene_bytes(search, indexed, first_site);
}

static void search_engine(const SiteSearch *search, const Program *program)
{
    SCOPED UsageList usages = engine_usages(program, NOWHERE);
    array_each (usage, &usages)
        if (query_wants(search->query, usage))
            add_site(search, (XrefSite){*usage, .startable = STARTABLE_YES, .entry = NOWHERE});
}

static void search_tables(const SiteSearch *search, const Program *program)
{
    const Query *query = search->query;
    SCOPED DataUseList uses = {0};
    if (program->game->analysis->data_uses) program->game->analysis->data_uses(program, &uses);
    array_each (use, &uses) {
        Usage usage = {.reference = use->reference, .at = use->at};
        bool is_wanted = query->type == QUERY_ID
                             ? query_wants(query, &usage)
                             : *use->text && has_words(use->text, query->words ? query->words : "");
        if (!is_wanted || search->sites->count > XREF_SITE_LIMIT) continue;
        char *what = copy_formatted(*use->text ? "%s: \"%s\"" : "%s%s", use->what, use->text);
        add_site(search, (XrefSite){usage, .entry = NOWHERE, .in_data = what});
    }
}

static bool search_assets(const SiteSearch *search, const Program *program, const Progress *progress,
                          Error *error)
{
    const Analysis *analysis = program->game->analysis;
    SCOPED Buffer bytes = {0};
    Asset asset;
    for (size_t i = 0; analysis->asset && analysis->asset(program, i, &asset, &bytes); i++) {
        for (size_t offset = 0; offset < bytes.count; offset++)
            if (offset - asset.scene_offset >= asset.scene_size &&
                patterns_match(search, buffer_bytes(&bytes), offset))
                add_site(search, (XrefSite){.usage.at = {NOWHERE, NOWHERE, 0},
                                            .bytewise = true,
                                            .entry = asset.entry,
                                            .group = asset.group,
                                            .offset = offset});
        bytes.count = 0;
        if (!progress_report(progress, "searching the archive", i, asset.total, error)) return false;
    }
    return true;
}

static void put_menus_last(XrefSiteList *sites)
{
    SCOPED XrefSiteList menus = {0};
    array_each (site, sites)
        if (site->usage.in_menu) array_push(&menus, *site);
    array_keep(site, sites, !site->usage.in_menu);
    array_push_all(sites, &menus);
}

bool xref_find(Program *program, const Query *query, XrefSiteList *sites, XrefScope *scope,
               const Progress *progress, Error *error)
{
    SiteSearch search = search_new(query, sites, scope);
    if (!index_visit(program, query->scene, search_scene, &search, progress, error)) return false;
    if (query->type == QUERY_ID) search_engine(&search, program);
    if (query->type == QUERY_ID || query->type == QUERY_WORDS) search_tables(&search, program);
    if (query->bytewise && query->scene == NOWHERE && !search_assets(&search, program, progress, error))
        return false;
    put_menus_last(sites);
    return sites->count <= XREF_SITE_LIMIT ||
           fail(error, "there are over %d sites; ask for less, or for one scene with --in SCENE",
                XREF_SITE_LIMIT);
}

typedef struct {
    Kind kind;
    bool *used;
    size_t count;
    XrefScope *scope;
} Marking;

/* Clearing the whole bank is no use of any one flag. */
static void mark_usages(const Marking *marking, const UsageList *usages)
{
    array_each (usage, usages) {
        const Reference *reference = &usage->reference;
        if (reference->kind != marking->kind || (size_t)reference->more + 1 >= marking->count) continue;
        for (int32_t id = reference->id; id <= reference->id + reference->more; id++)
            if ((size_t)id < marking->count) marking->used[id] = true;
    }
}

static void mark_scene(void *data, const SceneIndex *indexed)
{
    const Marking *marking = data;
    widen_scope(marking->scope, indexed);
    mark_usages(marking, &indexed->usages);
}

bool xref_mark_used(Program *program, Kind kind, bool *used, size_t count, XrefScope *scope,
                    const Progress *progress, Error *error)
{
    Marking marking = {kind, memset(used, 0, count * sizeof *used), count, scope};
    SCOPED UsageList engine = engine_usages(program, NOWHERE);
    mark_usages(&marking, &engine);
    return index_visit(program, NOWHERE, mark_scene, &marking, progress, error);
}
