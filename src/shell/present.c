#include "shell/present.h"

#include "base/utf8.h"
#include "expr/location.h"
#include "shell/session.h"

json_t *json_text(const char *string)
{
    if (!string) return json_null();
    if (utf8_is_valid(string)) return json_string_nocheck(string);
    SCOPED Text valid = {0};
    while (*string)
        utf8_add(&valid, utf8_next(&string));
    return json_stringn_nocheck(text_string(&valid), valid.count);
}

json_t *json_take_text(Text *text)
{
    json_t *value = json_text(text_string(text));
    array_free(text);
    return value;
}

json_t *json_context(int id)
{
    return id == NO_CONTEXT ? json_null() : json_integer(id);
}

void json_put(json_t *object, const char *key, json_t *value)
{
    json_object_set_new_nocheck(object, key, value);
}

json_t *json_put_array(json_t *object, const char *key)
{
    json_put(object, key, json_array());
    return json_object_get(object, key);
}

void json_put_location(json_t *object, const Machine *machine, Location location)
{
    const Record *record = program_record(machine->program, location);
    Text text = {0};
    if (record) location_add_text(machine, location, &text);
    json_put(
        object, "scene",
        json_text(location.scene == NOWHERE ? NULL : program_scene(machine->program, location.scene)->name));
    json_put(object, "record", json_text(record ? record->label : NULL));
    json_put(object, "pc", record ? json_integer(location.pc) : json_null());
    json_put(object, "location", record ? json_take_text(&text) : json_null());
}

void json_put_site(json_t *object, const Machine *machine, const Site *site)
{
    static const char *const agents[] = {[BY_SCRIPT] = "script",
                                         [BY_HOST] = "host",
                                         [BY_MOTION] = "host",
                                         [BY_USER] = "user",
                                         [BY_NATIVE] = "native"};
    const Symbol *name =
        symbols_find(&machine->program->symbols, KIND_CONTEXT, site->context, site->at.scene);
    json_put(object, "context", json_context(site->context));
    if (name) json_put(object, "context_name", json_text(name->name));
    json_put_location(object, machine, site->at);
    json_put(object, "by", json_text(agents[site->agent]));
    if (site->agent == BY_NATIVE) json_put(object, "native_address", json_integer(site->native_address));

    Text text = {0};
    if (site_has_native_location(site)) {
        location_add_text(machine, site->native_at, &text);
        json_put(object, "native_location", json_take_text(&text));
        location_add_instruction(machine, site->native_at, &text);
        json_put(object, "native_instruction", json_take_text(&text));
    }
    if (site->agent != BY_HOST) location_add_instruction(machine, site->at, &text);
    if (text.count) json_put(object, "instruction", json_take_text(&text));
}

json_t *json_site(const Machine *machine, const Site *site)
{
    json_t *object = json_object();
    json_put_site(object, machine, site);
    return object;
}

json_t *json_call(const Machine *machine, const Call *call)
{
    json_t *object = json_object(), *values = json_object();
    json_put(object, "frame", json_integer((json_int_t)call->frame));
    json_put(object, "step", json_integer((json_int_t)call->step));
    json_put(object, "context", json_context(call->site.context));
    json_put_location(object, machine, call->site.at);
    json_put(object, "name", json_text(call->name));

    CallArg args[CALL_ARGS_LIMIT];
    for (size_t i = 0, count = call_args(call, &machine->program->symbols, args); i < count; i++) {
        Text string = {0};
        if (args[i].text.size) text_add_chars(&string, (const char *)args[i].text.data, args[i].text.size);
        json_put(values, args[i].name,
                 args[i].kind == KIND_TEXT ? json_take_text(&string) : json_integer(args[i].value));
    }
    json_put(object, "args", values);
    if (call->assumption) json_put(object, "assumed", json_text(call->assumption));
    Text text = {0};
    call_add_text(call, &machine->program->symbols, &text);
    json_put(object, "call", json_take_text(&text));
    return object;
}

const char *json_get_text(const json_t *object, const char *key)
{
    const char *string = json_string_value(json_object_get(object, key));
    return string ? string : "";
}

int64_t json_get_number(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

void show_site(const json_t *object, Text *text)
{
    const char *by = json_get_text(object, "by"), *name = json_get_text(object, "context_name");
    const char *location = json_get_text(object, "location"),
               *instruction = json_get_text(object, "instruction");
    bool has_context = json_is_integer(json_object_get(object, "context"));
    if (same(by, "user")) text_add(text, "you");
    if (same(by, "host")) text_add(text, has_context ? "the host stub, for " : "the host stub");
    if (json_object_get(object, "native_location"))
        text_printf(text, "machine code at %s (%s)", json_get_text(object, "native_location"),
                    json_get_text(object, "native_instruction"));
    else if (same(by, "native"))
        text_printf(text, "machine code at 0x%04llx",
                    (unsigned long long)json_get_number(object, "native_address"));
    if (same(by, "native") && has_context) text_add(text, ", for ");
    if (has_context)
        text_printf(text, "0x%02x%s%s", (unsigned)json_get_number(object, "context"), *name ? " " : "", name);
    if (*location) text_printf(text, " at %s", location);
    if (*instruction) text_printf(text, ": %s", instruction);
}

void show_joined(const char *heading, const json_t *strings, Text *text)
{
    for (size_t i = 0, count = json_array_size(strings); i < count; i++)
        text_printf(text, "%s%s%s", i ? ", " : heading, json_string_value(json_array_get(strings, i)),
                    i + 1 == count ? "\n" : "");
}

void reply_set(Reply *reply, const char *key, json_t *value)
{
    json_put(reply->data, key, value);
}

void reply_say(Reply *reply, const char *format, ...)
{
    Text message = {0};
    text_add(&message, json_get_text(reply->data, "message"));
    if (message.count) text_add_char(&message, '\n');
    text_add_formatted(&message, format);
    while (message.count && message.items[message.count - 1] == '\n')
        text_truncate(&message, message.count - 1);
    reply_set(reply, "message", json_take_text(&message));
}

enum { OUTPUT_LIMIT = 100000 };

void reply_add_output(Reply *reply, Text *line)
{
    if (!json_object_get(reply->data, "output")) reply_set(reply, "output", json_array());
    json_t *output = json_object_get(reply->data, "output");
    while (line->count && line->items[line->count - 1] == '\n')
        text_truncate(line, line->count - 1);
    if (json_array_size(output) == OUTPUT_LIMIT)
        reply_set(reply, "output_dropped", json_integer(json_get_number(reply->data, "output_dropped") + 1));
    if (json_array_size(output) < OUTPUT_LIMIT && line->count)
        json_array_append_new(output, json_take_text(line));
    array_free(line);
}

static void add_output(const Reply *reply, Text *text)
{
    json_each (line, json_object_get(reply->data, "output")) {
        utf8_add_printable(text, json_string_value(line));
        text_add_char(text, '\n');
    }
}

void reply_drain_output(Reply *reply, Text *text)
{
    add_output(reply, text);
    json_object_del(reply->data, "output");
}

static void drop_rows(Reply *reply)
{
    if (reply->rows.free_source) reply->rows.free_source(reply->rows.source);
    reply->rows = (Rows){0};
}

typedef bool RowWriter(const Rows *rows, Text *text, const Progress *progress, Error *error);

/* A failure leaves nothing of the reply but its error. */
static bool add_rows(Reply *reply, const Rows *rows, RowWriter *write, Text *text)
{
    size_t start = text->count;
    if (write(rows, text, &reply->session->progress, &reply->error)) return true;
    text_truncate(text, start);
    drop_rows(reply);
    json_object_clear(reply->data);
    return reply->ok = false;
}

void reply_show(Reply *reply, Text *text)
{
    add_output(reply, text);
    RowWriter *write = reply->rows.show ? rows_add_lines : rows_add_table;
    if (reply->rows.key)
        add_rows(reply, &reply->rows, json_object_get(reply->data, "csv") ? rows_add_csv : write, text);
    SCOPED Text raw = {0};
    bool has_data = reply->ok || json_object_size(reply->data) > 0;
    const Command *command = has_data ? reply->command : NULL;
    if (command && command->show) command->show(reply->data, &raw);
    if (command && command->table.key) {
        Rows table = rows_of_array(json_object_get(reply->data, command->table.key), command->table.columns);
        add_rows(reply, &table, rows_add_table, &raw);
    }
    const char *message = json_get_text(reply->data, "message"),
               *warning = json_get_text(reply->data, "warning");
    if (*message) text_printf(&raw, "%s\n", message);
    if (*warning) text_printf(&raw, "%s\n", warning);
    utf8_add_printable(text, text_string(&raw));
}

char *reply_json(Reply *reply)
{
    json_auto_t *object = json_object();
    json_put(object, "ok", json_boolean(reply->ok));
    if (!reply->ok) json_put(object, "error", json_text(reply->error.message));
    if (reply->question) json_put(object, "question", json_text(reply->question));
    if (!reply->rows.key) json_object_update(object, reply->data);
    SCOPED Text text = {0};
    text_add_json(&text, object);
    if (!reply->rows.key) return text_take(&text);

    /* The rows and the data take the place of its closing brace. */
    text_truncate(&text, text.count - 1);
    text_printf(&text, ",\"%s\":", reply->rows.key);
    if (!add_rows(reply, &reply->rows, rows_add_json, &text)) return reply_json(reply);
    SCOPED Text data = {0};
    text_add_json(&data, reply->data);
    text_printf(&text, "%s%s", json_object_size(reply->data) ? "," : "", data.items + 1);
    return text_take(&text);
}

void reply_free(Reply *reply)
{
    drop_rows(reply);
    json_decref(reply->data);
    free(reply->subject);
    free(reply->question);
    *reply = (Reply){0};
}

bool reply_may_grow(Reply *reply, const json_t *array)
{
    if (json_array_size(array) % ROWS_A_REPORT ||
        progress_report(&reply->session->progress, "listing", 0, 0, &reply->error))
        return true;
    json_object_clear(reply->data);
    return false;
}

void reply_warn(Reply *reply, const char *line)
{
    const char *earlier = json_get_text(reply->data, "warning");
    SCOPED char *lines = copy_formatted("%s%s%s", earlier, *earlier ? "\n" : "", line);
    reply_set(reply, "warning", json_text(lines));
}

void reply_warn_of_damage(Reply *reply, const Program *program)
{
    SCOPED Text lines = {0};
    array_each (damage, &program->damaged) {
        text_printf(&lines, "%s%s: ", lines.count ? "\n" : "", program->title);
        damage_add_text(damage, &lines);
        text_add(&lines, "; it is left out");
    }
    if (lines.count) reply_warn(reply, text_string(&lines));
}
