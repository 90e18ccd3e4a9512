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

static json_t *json_xref_site(const Machine *machine, const Query *query, const XrefSite *site)
{
    if (site->bytewise) return json_raw_hit(machine, site);
    json_t *row = json_usage(machine, &site->usage, &site->instruction, site->startable);
    const Reference *reference = &site->usage.reference;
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
    if ((query->first != query->last || reference->more) && reference_is_switch(reference)) {
        reference_add_place(reference, &text);
        json_put(row, "place", json_take_text(&text));
    }
    return row;
}

/* No sites may mean that there is no such thing. */
static bool explain_none(Program *program, const Query *query, Reply *reply)
{
    const Variable *bank =
        query->type == QUERY_ID ? variable_bank_of(program->game->machines->variables, query->kind) : NULL;
    if (bank && query->first >= bank->count)
        return reply_fail(reply, "there is no %s[%#llx]; the last is %#x", bank->name,
                          (unsigned long long)query->first, bank->count - 1);
    int scene = NOWHERE;
    return query->kind != KIND_SCENE || !query->words || !program->has_archive ||
           program_require_scene(program, query->words, &scene, &reply->error);
}

static bool list_sites(Session *session, const Query *query, Reply *reply)
{
    const Machine *machine = session_machine(session);
    SCOPED XrefSiteList sites = {0};
    json_auto_t *rows = json_array(), *reads = json_array();
    bool ok = xref_find(machine->program, query, &sites, &session->progress, &reply->error) &&
              (sites.count || explain_none(machine->program, query, reply));
    for (size_t i = 0; ok && i < sites.count; i++) {
        const XrefSite *site = &sites.items[i];
        bool engine_reads = site->usage.writer && site->usage.reference.use == USE_READ;
        json_array_append_new(engine_reads ? reads : rows, json_xref_site(machine, query, site));
        if (i % 4096 == 0) ok = progress_report(&session->progress, "listing", i, sites.count, &reply->error);
    }
    if (ok) reply_set(reply, "sites", json_incref(rows));
    if (ok && json_array_size(reads)) reply_set(reply, "engine_reads", json_incref(reads));
    return ok;
}

/* A flag with a name is taken, even if no script is seen to use it. */
static bool list_unused(Session *session, const Query *query, Reply *reply)
{
    Program *program = session_machine(session)->program;
    const Variable *bank =
        query->type == QUERY_ID ? variable_bank_of(program->game->machines->variables, query->kind) : NULL;
    if (!bank || query->scene != NOWHERE || query->bytewise)
        return reply_fail(reply, "--unused is for the flags of the whole game, as in `xref flag --unused`");
    SCOPED bool *used = allocate(bank->count, sizeof *used);
    if (!xref_mark_used(program, query->kind, used, bank->count, &session->progress, &reply->error))
        return false;
    json_t *ids = json_put_array(reply->data, "unused"), *runs = json_put_array(reply->data, "runs"),
           *run = NULL;
    int64_t first = 0, last = 0;
    for (int64_t id = MAX(query->first, 0); id <= MIN(query->last, bank->count - 1); id++) {
        if (used[id] || symbols_find(&program->symbols, query->kind, id, EVERY_SCENE)) continue;
        json_array_append_new(ids, json_integer(id));
        if (!run || last != id - 1)
            json_array_append_new(runs, run = json_pack("{s:I}", "first", (json_int_t)(first = id)));
        json_put(run, "last", json_integer(last = id));
        json_put(run, "count", json_integer(last - first + 1));
    }
    reply_set(reply, "in_hex", json_boolean(query->kind->hex_digits));
    return true;
}

static bool xref(Session *session, const Args *args, Reply *reply)
{
    SCOPED_BY(query_free)
    Query query = {.scene = (int)arg_number(args, "--in", NOWHERE), .bytewise = arg(args, "--bytewise")};
    SCOPED Text title = {0};
    bool ok = require_analysis(session_machine(session), reply) &&
              query_parse(session_debugger(session), arg_text(args, "KIND"), arg_text(args, "WHICH"), &query,
                          &title, &reply->error) &&
              (arg(args, "--unused") ? list_unused : list_sites)(session, &query, reply);
    if (!ok) return false;
    reply_set(reply, "subject", json_take_text(&title));
    reply_set_format(reply, args);
    if (query.scene == NOWHERE) reply_warn_of_damage(reply, session_machine(session)->program);
    return true;
}

#define SITE_COLUMNS "scene entry record pc kind id name startable location instruction"

static void show_xref(const json_t *data, Text *text)
{
    const json_t *sites = json_object_get(data, "sites"), *runs = json_object_get(data, "runs");
    size_t count = json_array_size(sites ? sites : json_object_get(data, "unused"));
    if (runs && !show_csv(data, "runs", "first last count", text)) {
        show_table(
            runs, json_is_true(json_object_get(data, "in_hex")) ? "first:3 last:3 count" : "first last count",
            text);
        text_printf(text, "%s: %zu that nothing is known to use.\n", json_get_text(data, "subject"), count);
    }
    bool has_menus = json_object_get(json_array_get(sites, count - 1), "developer_menu");
    if (sites && !show_csv(data, "sites", has_menus ? SITE_COLUMNS " developer_menu" : SITE_COLUMNS, text)) {
        show_table(sites, "location kind place can_start instruction", text);
        text_printf(text, "%s: %zu site%s.\n", json_get_text(data, "subject"), count, plural((int64_t)count));
        json_each (read, json_object_get(data, "engine_reads")) {
            const char *place = json_get_text(read, "place");
            text_printf(text, "%s is also %s.\n", *place ? place : "It", json_get_text(read, "instruction"));
        }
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
