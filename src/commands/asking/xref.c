/* `xref`: who uses what, across the whole game. */
#include "commands/asking/rows.h"
#include "shell/present.h"
#include "shell/query.h"

static json_t *json_raw_hit(const Machine *machine, const XrefSite *site)
{
    json_t *row = json_spot(machine, site->usage.at);
    Text text = {0};
    int scene = site->usage.at.scene;
    text_printf(&text, "raw bytes at 0x%zx of %s", site->offset,
                scene == NOWHERE ? "" : program_scene(machine->program, scene)->name);
    if (scene == NOWHERE) {
        asset_add_name(machine->program, site->entry, &text);
        if (*site->group) text_printf(&text, ", in %s", site->group);
    }
    json_put(row, "entry", json_index(site->entry));
    json_put(row, "offset", json_integer((json_int_t)site->offset));
    json_put(row, "kind", json_text("bytewise"));
    json_put(row, "instruction", json_take_text(&text));
    return row;
}

typedef struct {
    const Machine *machine;
    Query query;
    XrefSiteList sites;
    XrefScope scope;
} Answer;

static void answer_free(void *source)
{
    Answer *answer = source;
    query_free(&answer->query);
    xref_sites_free(&answer->sites);
    free(answer);
}

static json_t *make_site_row(const void *source, size_t index)
{
    const Answer *answer = source;
    const Machine *machine = answer->machine;
    const Query *query = &answer->query;
    const XrefSite *site = &answer->sites.items[index];
    if (site->bytewise) return json_raw_hit(machine, site);
    json_t *row = json_usage(machine, &site->usage, &site->instruction, site->startable);
    const Reference *reference = &site->usage.reference;
    if (site->in_data) {
        json_put(row, "kind", json_text("table"));
        json_put(row, "instruction", json_text(site->in_data));
        json_object_del(row, "can_start");
    }
    if (query->type != QUERY_ID) return row;

    const Symbol *symbol = symbols_find(&machine->program->symbols, reference->kind,
                                        reference_number(reference), site->usage.at.scene);
    bool is_absent = reference->kind == KIND_SCENE && reference->id == NOWHERE;
    json_put(row, "id", is_absent ? json_null() : json_integer(reference_number(reference)));
    if (reference->more)
        json_put(row, "last_id", json_integer(reference_number(reference) + reference->more));
    if (reference->owner != NO_CONTEXT) json_put(row, "owner", json_integer(reference->owner));
    if (reference_is_switch(reference) &&
        (reference->use == USE_GATE || reference->use == USE_WAIT || reference_writes(reference)))
        json_put(row, "value", json_integer(reference->value));
    Text text = {0};
    if (reference->name.size)
        text_add_chars(&text, (const char *)reference->name.data, reference->name.size);
    else if (symbol && !reference->more)
        text_add(&text, symbol->name);
    if (text.count) json_put(row, "name", json_take_text(&text));

    /* The instruction shows the id, except where it is implied. */
    if ((query->first != query->last || query->flags.count || reference->more) &&
        reference_is_switch(reference)) {
        reference_add_place(reference, &text);
        json_put(row, "place", json_take_text(&text));
    }
    return row;
}

/* No sites may mean that there is no such thing. */
static bool explain_none(const Machine *machine, const Query *query, Reply *reply)
{
    Program *program = machine->program;
    uint32_t offset = 0;
    if (query->kind == KIND_VARIABLE && query->first == query->last &&
        !machine_require_byte(machine, query->first, &offset, &reply->error))
        return false;
    const Variable *bank =
        query->type == QUERY_ID ? variable_bank_of(program->game->machines->variables, query->kind) : NULL;
    if (bank && query->first >= bank->count)
        return reply_fail(reply, "there is no %s[%#llx]; the last is %#x", bank->name,
                          (unsigned long long)query->first, bank->count - 1);
    int scene = NOWHERE;
    return query->kind != KIND_SCENE || !query->words || !program->has_archive ||
           program_require_scene(program, query->words, &scene, &reply->error);
}

#define SITE_COLUMNS "scene entry record pc kind id name startable location instruction"

static bool is_engine_read(const XrefSite *site)
{
    return site->usage.writer && site->usage.reference.use == USE_READ;
}

static bool list_sites(Session *session, Answer *answer, Reply *reply)
{
    XrefSiteList *sites = &answer->sites;
    if (!xref_find(answer->machine->program, &answer->query, sites, &answer->scope, &session->progress,
                   &reply->error) ||
        (!sites->count && !explain_none(answer->machine, &answer->query, reply)))
        return false;
    json_auto_t *reads = json_array();
    for (size_t i = 0; i < sites->count; i++)
        if (is_engine_read(&sites->items[i])) json_array_append_new(reads, make_site_row(answer, i));
    if (json_array_size(reads)) reply_set(reply, "engine_reads", json_incref(reads));
    array_keep(site, sites, !is_engine_read(site));

    bool has_menus = sites->count && array_last(sites)->usage.in_menu;
    reply_set(reply, "count", json_integer((json_int_t)sites->count));
    reply->rows = (Rows){"sites",
                         "location kind place can_start instruction",
                         has_menus ? SITE_COLUMNS " developer_menu" : SITE_COLUMNS,
                         sites->count,
                         make_site_row,
                         answer,
                         answer_free};
    return true;
}

/* A flag that has a name, or is set now, is taken even if no script is seen to use it. */
static bool is_taken(const Machine *machine, const Variable *bank, int64_t id)
{
    int64_t value = 0;
    return symbols_find(&machine->program->symbols, bank->kind, id, EVERY_SCENE) ||
           (span_peek(machine, &(Span){bank, .first = (uint32_t)id, .count = 1}, &value) && value);
}

static bool list_unused(Session *session, Answer *answer, Reply *reply)
{
    const Query *query = &answer->query;
    const Machine *machine = answer->machine;
    const Variable *bank =
        query->type == QUERY_ID ? variable_bank_of(machine->type->variables, query->kind) : NULL;
    if (!bank || query->scene != NOWHERE || query->bytewise)
        return reply_fail(reply, "--unused is for the flags of the whole game, as in `xref flag --unused`");
    SCOPED bool *used = allocate(bank->count, sizeof *used);
    if (!explain_none(machine, query, reply) ||
        !xref_mark_used(machine->program, query->kind, used, bank->count, &answer->scope, &session->progress,
                        &reply->error))
        return false;
    json_t *ids = json_put_array(reply->data, "unused"), *runs = json_put_array(reply->data, "runs"),
           *run = NULL;
    int64_t first = 0, last = 0;
    for (int64_t id = MAX(query->first, 0); id <= MIN(query->last, bank->count - 1); id++) {
        if (used[id] || is_taken(machine, bank, id)) continue;
        json_array_append_new(ids, json_integer(id));
        if (!run || last != id - 1)
            json_array_append_new(runs, run = json_pack("{s:I}", "first", (json_int_t)(first = id)));
        json_put(run, "last", json_integer(last = id));
        json_put(run, "count", json_integer(last - first + 1));
    }
    reply_set(reply, "in_hex", json_boolean(query->kind->hex_digits));
    return true;
}

/* An answer that rests on finding nothing always has its scope, and another only if that is less than it
 * seems. */
static void say_scope(const Answer *answer, Reply *reply)
{
    const Program *program = answer->machine->program;
    const XrefScope *scope = &answer->scope;
    bool is_part = program->type->has_scenes && !program->has_archive;
    if (answer->sites.count && !is_part) return;

    SCOPED Text text = {0};
    text_printf(&text, "Searched: the scripts %sof ",
                program->game->analysis->data_uses ? "and known tables " : "");
    if (is_part && scope->scenes == 1)
        text_add(&text, program_scene(program, MAX(answer->query.scene, 0))->name);
    else if (program->type->has_scenes)
        text_printf(&text, "%zu scene%s", scope->scenes, plural((int64_t)scope->scenes));
    else
        text_add(&text, path_name(program->title));
    text_printf(&text, "%s. Not searched: %s", answer->query.bytewise ? ", and raw bytes" : "",
                is_part ? "the game's other scenes, which need the disc, and its machine code"
                        : "the game's machine code");
    if (scope->broken_records)
        text_printf(&text, "; what follows a fault in %zu record%s (`check` lists them)",
                    scope->broken_records, plural((int64_t)scope->broken_records));
    text_add_char(&text, '.');
    if (answer->query.kind == KIND_VARIABLE && !answer->query.flags.count)
        text_add(&text, " A site must name the address; `watch` finds any other use.");
    reply_set_scope(reply, text_string(&text));
}

static bool xref(Session *session, const Args *args, Reply *reply)
{
    Answer *answer = allocate(1, sizeof *answer);
    answer->machine = session_machine(session);
    answer->query =
        (Query){.scene = (int)arg_number(args, "--in", NOWHERE), .bytewise = arg(args, "--bytewise")};
    SCOPED Text title = {0};
    bool ok = require_analysis(answer->machine, reply) &&
              query_parse(session_debugger(session), arg_text(args, "KIND"), arg_text(args, "WHICH"),
                          &answer->query, &title, &reply->error) &&
              (arg(args, "--unused") ? list_unused : list_sites)(session, answer, reply);
    if (ok) {
        reply_set(reply, "subject", json_take_text(&title));
        reply_set_format(reply, args);
        say_scope(answer, reply);
        if (answer->query.scene == NOWHERE) reply_warn_of_damage(reply, answer->machine->program);
    }
    if (!reply->rows.source) answer_free(answer);
    return ok;
}

static void show_unused(const json_t *data, Text *text)
{
    if (show_csv(data, "runs", "first last count", text)) return;
    show_table(json_object_get(data, "runs"),
               json_is_true(json_object_get(data, "in_hex")) ? "first:3 last:3 count" : "first last count",
               text);
    text_printf(text, "%s: %zu that nothing is known to use.\n", json_get_text(data, "subject"),
                json_array_size(json_object_get(data, "unused")));
}

static void show_xref(const json_t *data, Text *text)
{
    if (json_object_get(data, "runs")) show_unused(data, text);
    if (!json_object_get(data, "count") || json_object_get(data, "csv")) return;
    int64_t count = json_get_number(data, "count");
    text_printf(text, "%s: %lld site%s.\n", json_get_text(data, "subject"), (long long)count, plural(count));
    json_each (read, json_object_get(data, "engine_reads")) {
        const char *place = json_get_text(read, "place");
        text_printf(text, "%s is also %s.\n", *place ? place : "It", json_get_text(read, "instruction"));
    }
}

const Command xref_commands[] = {
    {"xref", NULL, "KIND [WHICH...] [--in SCENE] [--bytewise] [--unused] [--csv]", xref, show_xref, IN_SHELL,
     "List every use of something, in the whole game.",
     "KIND is one of the game's kinds of id, such as flag or variable, and WHICH an id, a name or a range "
     "such as 0x140..0x14f; with no WHICH, every use of that kind is listed. KIND may also be `op` with a "
     "mnemonic, `bytes` with a pattern such as 4c e2 ?? 00, `text` with words of dialogue, `at` with the "
     "location of an instruction that names something, or a place such as flag[0x142]. --bytewise adds raw "
     "hits anywhere in the archive, and --unused lists the flags that nothing uses."},
    {0},
};
