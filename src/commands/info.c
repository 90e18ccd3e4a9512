/* Commands that show the machine and its program. */
#include "expr/location.h"
#include "shell/present.h"
#include "shell/session.h"

#include <fnmatch.h>

enum { LIST_ROWS = 12, LIST_LIMIT = 65536, BYTES_SHOWN = 8, CALLS_LIMIT = 1000000 };

typedef struct {
    const Debugger *debugger;
    Code code;
    InstructionList rows;
    size_t first;
    Location here;
    const char *comment; /* of the record */
} ListedCode;

static void free_listed(void *source)
{
    array_free(&((ListedCode *)source)->rows);
    free(source);
}

static json_t *json_instruction(const void *source, size_t index)
{
    const ListedCode *listed = source;
    const Debugger *debugger = listed->debugger;
    const Code *code = &listed->code;
    const Instruction *row = &listed->rows.items[listed->first + index];
    Location at = {code->scene, code->record, row->pc};
    json_t *object = json_object(), *targets = json_array();
    Text text = {0}, bytes = {0};
    code_add_row(code, row, &text);
    text_add_bytes(&bytes, code_bytes(code, row->pc, row->size), " ");
    for (size_t i = 0; i < row->target_count; i++)
        json_array_append_new(targets, json_integer(row->targets[i]));
    json_put_location(object, debugger->machine, at);
    json_put(object, "size", json_integer(row->size));
    json_put(object, "mnemonic",
             json_text(row->mnemonic     ? row->mnemonic
                       : row->is_pointer ? ".word"
                                         : ".byte"));
    json_put(object, "text", json_take_text(&text));
    json_put(object, "targets", targets);
    json_put(object, "bytes", json_take_text(&bytes));
    if (code_label(code, row->pc)) json_put(object, "label", json_text(code_label(code, row->pc)));
    if (code_comment(code, row)) json_put(object, "comment", json_text(code_comment(code, row)));
    code_add_gloss(code, row, &text);
    if (text.count) json_put(object, "gloss", json_take_text(&text));
    if (location_equal(at, listed->here)) json_put(object, "current", json_true());
    if (points_break_at(&debugger->points, at)) json_put(object, "breakpoint", json_true());
    return object;
}

static void show_instruction(const void *source, size_t index, const json_t *row, Text *text)
{
    const ListedCode *listed = source;
    const char *bytes = json_get_text(row, "bytes");
    const char *remark = json_get_text(row, json_object_get(row, "comment") ? "comment" : "gloss");
    bool cut = strlen(bytes) >= (size_t)3 * BYTES_SHOWN;
    if (index == 0 && listed->comment) text_printf(text, "; %s\n", listed->comment);
    if (json_object_get(row, "label")) text_printf(text, "%s:\n", json_get_text(row, "label"));
    text_printf(text, "%c%c %s  %-*.*s%s  %s%s%s\n", json_object_get(row, "breakpoint") ? '*' : ' ',
                json_object_get(row, "current") ? '>' : ' ', json_get_text(row, "location"),
                3 * BYTES_SHOWN - 3 * cut - 1, 3 * BYTES_SHOWN - 3 * cut - 1, bytes, cut ? " .." : "",
                json_get_text(row, "text"), *remark ? "  ; " : "", remark);
}

static bool list(Session *session, const Args *args, Reply *reply)
{
    const Debugger *debugger = session_debugger(session);
    Location here = debugger_innermost(debugger), at = arg(args, "LOC") ? arg(args, "LOC")->location : here;
    if (!location_equal(at, here)) at = program_any_code(debugger->machine->program, at);
    uint64_t count = 0;
    if (!arg_count(args, "COUNT", LIST_ROWS, LIST_LIMIT, &count, &reply->error)) return false;
    const Record *record = program_record(debugger->machine->program, at);
    if (!record) return reply_fail(reply, "there is no current instruction; name a location");
    if (record->problem) return reply_fail(reply, "%s is damaged: %s", record->label, record->problem);
    Code code = machine_code(debugger->machine, at.scene, at.record);
    if (!location_require_held(&code, at.pc, &reply->error)) return false;

    InstructionList rows = program_scene(code.program, at.scene)->loose ? flow_linear(&code, at.pc, count)
                                                                        : flow_rows(&code, &at.pc, 1);
    ListedCode *listed = allocate(1, sizeof *listed);
    *listed = (ListedCode){debugger, code,
                           rows,     (size_t)MAX(flow_index_at(&rows, at.pc), 0),
                           here,     record_comment(code.program, at)};
    reply->rows = (Rows){"instructions",   .count = MIN(rows.count - listed->first, count),
                         json_instruction, listed,
                         free_listed,      show_instruction};
    if (listed->comment) reply_set(reply, "comment", json_text(listed->comment));
    return true;
}

static json_t *json_context_row(const Debugger *debugger, const Context *context)
{
    json_t *row = json_object();
    json_put(row, "id", json_integer(context->id));
    json_put(row, "name", json_text(context_name(debugger->machine, context)));
    json_put_location(row, debugger->machine, context->at);
    json_put(row, "state", json_text(context_state_word(context->state)));
    json_put(row, "waits_for", json_text(context->waits_for[0] ? context->waits_for : NULL));
    if (context->doing[0]) json_put(row, "doing", json_text(context->doing));
    if (context->on_stage) json_put(row, "tile", json_pack("[i,i]", context->x, context->z));
    const Machine *machine = debugger->machine;
    const char *comment =
        symbols_comment(&machine->program->symbols, KIND_CONTEXT, context->id, machine_scene(machine));
    if (comment) json_put(row, "comment", json_text(comment));
    json_put(row, "selected", json_boolean(context->id == debugger->context));
    return row;
}

static bool info_contexts(Session *session, const Args *args, Reply *reply)
{
    const Debugger *debugger = session_debugger(session);
    SCOPED ContextList contexts = machine_contexts(debugger->machine);
    json_t *rows = json_put_array(reply->data, "contexts");
    array_each (context, &contexts)
        json_array_append_new(rows, json_context_row(debugger, context));
    if (contexts.count == 0) reply_say(reply, "No script is running.");
    return true;
}

static bool select_context(Session *session, const Args *args, Reply *reply)
{
    Debugger *debugger = session_debugger(session);
    int64_t id = arg_number(args, "ID", debugger->context);
    Context context;
    if (id != (int)id || !machine_context(debugger->machine, (int)id, &context))
        return reply_fail(reply, "there is no context 0x%02llx now; `info contexts` lists them",
                          (unsigned long long)id);
    debugger->context = context.id;
    reply_set(reply, "contexts", json_pack("[o]", json_context_row(debugger, &context)));
    return true;
}

/* Flags are listed by those that are set, and long arrays by their items that are not 0. */
static json_t *json_variable(const Machine *machine, Span span)
{
    enum { SHORT_ARRAY = 4 };
    Text value = {0};
    const Variable *variable = span.variable;
    SCOPED PlaceList places = span_places(machine, &span);
    array_each (place, &places) {
        int64_t index = place - places.items, number = memory_peek(machine, *place);
        if (!place_is_known(machine, *place)) text_add(&value, value.count ? "" : "unknown");
        if (!place_is_known(machine, *place) || (variable->count > SHORT_ARRAY && number == 0)) continue;
        text_add(&value, value.count ? ", " : "");
        if (variable_is_bank(variable))
            symbols_add_both(&machine->program->symbols, &value, variable->kind, index, EVERY_SCENE);
        if (!variable_is_bank(variable) && variable->count) text_printf(&value, "[%lld] ", (long long)index);
        if (!variable_is_bank(variable)) span_add_value(machine, &span, number, &value);
    }
    int64_t id = 0;
    Kind kind = span_symbol_id(&span, &id);
    const char *comment =
        span.count > 1 ? NULL : symbols_comment(&machine->program->symbols, kind, id, machine_scene(machine));
    return json_pack("{s:s,s:o,s:o}", "name", variable->name, "value", json_take_text(&value), "meaning",
                     json_text(comment ? comment : variable->meaning));
}

static bool list_variables(const Machine *machine, const Variable *table, const StructType *owner, int64_t id,
                           Reply *reply)
{
    enum { LONGEST_LISTED = 256 };
    json_t *rows = json_put_array(reply->data, "variables");
    for (; table->name; table++)
        if (table->count <= LONGEST_LISTED)
            json_array_append_new(rows,
                                  json_variable(machine, (Span){table, owner, id, 0, MAX(table->count, 1)}));
    return true;
}

static bool info_variables(Session *session, const Args *args, Reply *reply)
{
    return list_variables(session_machine(session), session_machine(session)->type->variables, NULL, 0,
                          reply);
}

static bool info_fields(Session *session, const Args *args, Reply *reply)
{
    const StructType *type = session_machine(session)->type->structs;
    int64_t id = arg_number(args, "ID", session_debugger(session)->context);
    uint32_t address = 0;
    if (!type->locate(session_machine(session), id, &address))
        return reply_fail(reply, "there is no such context now");
    return list_variables(session_machine(session), type->fields, type, id, reply);
}

static bool info_struct(Session *session, const Args *args, Reply *reply)
{
    const Machine *machine = session_machine(session);
    const StructType *type = machine->type->structs;
    Suggestion suggestion = {.typed = arg_text(args, "NAME")};
    for (; type->name && !same(type->name, suggestion.typed); type++)
        suggestion_offer(&suggestion, type->name);
    if (!type->name) return fail_unknown(&reply->error, "struct", &suggestion);
    int64_t id = arg_number(args, "N", 0);
    uint32_t address = 0;
    if (!type->locate(machine, id, &address))
        return reply_fail(reply, "there is no %s[%lld] now", type->name, (long long)id);
    return list_variables(machine, type->fields, type, id, reply);
}

static bool info_flags(Session *session, const Args *args, Reply *reply)
{
    const Machine *machine = session_machine(session);
    const Variable *bank = span_of_story_flags(machine).variable;
    if (!bank) return reply_fail(reply, "this machine has no story flags");
    Place place;
    if (variable_place(machine, bank, 0, 0, &place) && !place_is_known(machine, place))
        return reply_fail(reply, "the flags are unknown until a save is picked; `info saves` lists them");
    json_t *flags = json_put_array(reply->data, "flags"), *named = json_put_array(reply->data, "names");
    for (uint32_t flag = 0; flag < bank->count && variable_place(machine, bank, 0, flag, &place); flag++) {
        if (!memory_peek(machine, place)) continue;
        const Symbol *symbol = symbols_find(&machine->program->symbols, bank->kind, flag, EVERY_SCENE);
        const char *comment = symbols_comment(&machine->program->symbols, bank->kind, flag, EVERY_SCENE);
        json_array_append_new(flags, json_integer(flag));
        json_array_append_new(named, json_pack("{s:i,s:o,s:o}", "flag", (int)flag, "name",
                                               json_text(symbol ? symbol->name : NULL), "meaning",
                                               json_text(comment || !symbol ? comment : symbol->meaning)));
    }
    if (json_array_size(flags) == 0) reply_say(reply, "No story flag is set.");
    return true;
}

static bool backtrace(Session *session, const Args *args, Reply *reply)
{
    const Machine *machine = session_machine(session);
    SCOPED SiteList frames = {0};
    if (machine->type->backtrace) machine->type->backtrace(machine, &frames);
    json_t *rows = json_put_array(reply->data, "frames");
    array_each (frame, &frames)
        json_array_append_new(rows, json_site(machine, frame));
    if (frames.count == 0) reply_say(reply, "No script is in the middle of its turn.");
    return true;
}

static void show_backtrace(const json_t *data, Text *text)
{
    json_each (row, json_object_get(data, "frames")) {
        text_printf(text, "#%zu ", row_index);
        show_site(row, text);
        text_add_char(text, '\n');
    }
}

typedef struct {
    const Machine *machine;
    const char *glob;
    ARRAY(Call) calls;
    size_t text_size;
} CallRows;

static void keep_call(void *data, const Call *call)
{
    CallRows *rows = data;
    if (rows->text_size > REPLY_LIMIT / 2 || (rows->glob && fnmatch(rows->glob, call->name, 0) != 0)) return;
    array_push(&rows->calls, *call);
    if (!call->text) return;
    array_last(&rows->calls)->text = copy_string(call->text);
    rows->text_size += strlen(call->text);
}

static json_t *make_call_row(const void *source, size_t index)
{
    const CallRows *rows = source;
    return json_call(rows->machine, &rows->calls.items[index]);
}

static void free_call_rows(void *source)
{
    CallRows *rows = source;
    array_each (call, &rows->calls)
        free(call->text);
    array_free(&rows->calls);
    free(rows);
}

static bool calls(Session *session, const Args *args, Reply *reply)
{
    enum { DEFAULT_COUNT = 10000 };
    Debugger *debugger = session_debugger(session);
    uint64_t total = debugger->machine->clock.calls, count = 0;
    if (!arg_count(args, "--last", DEFAULT_COUNT, CALLS_LIMIT, &count, &reply->error)) return false;
    uint64_t last = (uint64_t)CLAMP(arg_number(args, "--to", INT64_MAX), 0, (int64_t)total),
             first = last - MIN(count, last) + 1;

    CallRows *source = allocate(1, sizeof *source);
    *source = (CallRows){debugger->machine, arg_text(args, "GLOB")};
    if (!recall_calls(debugger, first, last, keep_call, source, &session->progress, &reply->error) ||
        (source->text_size > REPLY_LIMIT / 2 &&
         !reply_fail(reply, "those calls hold too much text; ask for fewer"))) {
        free_call_rows(source);
        return false;
    }
    reply_set(reply, "total", json_integer((json_int_t)total));
    reply->rows = (Rows){
        "calls",       "frame context:2 location call", NULL, source->calls.count, make_call_row, source,
        free_call_rows};
    if (!last) reply_say(reply, "There have been no engine calls.");
    if (last && !source->calls.count && source->glob)
        reply_say(reply, "None of calls %llu to %llu, of %llu in all, is called `%s`.",
                  (unsigned long long)first, (unsigned long long)last, (unsigned long long)total,
                  source->glob);
    if (first > 1 && !arg(args, "--last"))
        reply_say(reply, "These are calls %llu to %llu; `calls --to %llu` shows earlier ones.",
                  (unsigned long long)first, (unsigned long long)last, (unsigned long long)first - 1);
    return true;
}

static const char context_columns[] = "id:2 name location state tile waits_for doing comment";

const Command info_commands[] = {
    {"list", "l disas disassemble", "[LOC [COUNT]]", list, NULL, 0,
     "Decode instructions from a location, or from the current one."},
    {"context", NULL, "[ID]", select_context, NULL, 0, "Select a context, for `next`, `pc` and the panes.",
     .table = {"contexts", context_columns}},
    {"info contexts", NULL, "", info_contexts, NULL, 0, "List the contexts, and say what each waits for.",
     .table = {"contexts", context_columns}},
    {"info fields", NULL, "[ID]", info_fields, NULL, 0, "Show the fields of a context.",
     .table = {"variables", "name value meaning"}},
    {"info struct", NULL, "NAME N", info_struct, NULL, 0,
     "Show the fields of item N of any array of structs.", .table = {"variables", "name value meaning"}},
    {"info variables", NULL, "", info_variables, NULL, 0, "Show the game's variables.",
     .table = {"variables", "name value meaning"}},
    {"info flags", NULL, "", info_flags, NULL, 0, "List the story flags that are set.",
     .table = {"names", "flag:3 name meaning"}},
    {"backtrace", "bt where", "", backtrace, show_backtrace, 0,
     "Show the scripts or subroutines in progress, innermost first."},
    {"calls", NULL, "[GLOB] [--last COUNT] [--to N]", calls, NULL, 0,
     "Show the engine-call log, or the calls whose names match.",
     "It covers the last 10000 calls, or the last COUNT up to call N. Older calls are made again by replay."},
    {0},
};
