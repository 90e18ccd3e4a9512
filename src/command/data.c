/* Commands that read and change values and memory. */
#include "command/args.h"
#include "command/handlers.h"
#include "source/lexer.h"

enum { PRINT_LIMIT = 4096, READ_LIMIT = 1 << 21, HEX_ROW = 16 };

static json_t *json_span(const Machine *machine, const Span *span, Error *error)
{
    if (span->count > PRINT_LIMIT) {
        error_set(error, "at most %d items can be printed at once", PRINT_LIMIT);
        return NULL;
    }
    json_t *values = json_array();
    Text text = {0};
    span_add_name(machine, span, &text);
    text_add(&text, " =");
    for (uint32_t i = 0; i < span->count; i++) {
        Place place;
        if (!span_place(machine, span, i, &place, error)) {
            array_free(&text);
            json_decref(values);
            return NULL;
        }
        bool known = place_is_known(machine, place);
        int64_t value = memory_peek(machine, place);
        json_array_append_new(values, known ? json_integer(value) : json_null());
        text_add(&text, known ? " " : " unknown");
        if (known) span_add_value(machine, span, value, &text);
        if (known && span->count == 1 && span->variable->kind == KIND_HEX && value > 9)
            text_printf(&text, " (%lld)", (long long)value);
    }
    json_t *result = json_pack("{s:O,s:o}", "value", span->count == 1 ? json_array_get(values, 0) : values,
                               "text", json_take_text(&text));
    json_decref(values);
    return result;
}

json_t *json_value(const Debugger *debugger, const Expr *expr, Error *error)
{
    Scope scope = debugger_scope(debugger);
    Span span;
    if (expr_is_span(expr))
        return expr_span(expr, &scope, &span, error) ? json_span(debugger->machine, &span, error) : NULL;
    int64_t value = 0;
    if (!expr_evaluate(expr, &scope, &value, error)) return NULL;
    Text text = {0};
    text_printf(&text, "%s = %lld", expr_text(expr), (long long)value);
    if (value > 9) text_printf(&text, " (0x%llx)", (unsigned long long)value);
    return json_pack("{s:I,s:o}", "value", (json_int_t)value, "text", json_take_text(&text));
}

static bool reply_value(const Session *session, const Expr *expr, Reply *reply)
{
    json_t *value = json_value(session_debugger(session), expr, &reply->error);
    return value && json_object_update_new(reply->data, value) == 0;
}

static void show_value(const json_t *data, Text *text)
{
    if (*json_get_text(data, "text")) text_printf(text, "%s\n", json_get_text(data, "text"));
}

static bool print(Session *session, const Args *args, Reply *reply)
{
    enum { HEX, DECIMAL, BINARY };
    const Expr *expr = arg(args, "EXPR")->expr;
    if (!reply_value(session, expr, reply)) return false;
    if (!arg(args, "/x") || !json_is_integer(json_object_get(reply->data, "value"))) return true;

    int64_t value = json_get_number(reply->data, "value"), base = arg_number(args, "/x", HEX);
    uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
    Text text = {0};
    text_printf(&text, "%s = %s", expr_text(expr), value < 0 ? "-" : "");
    if (base != BINARY) text_printf(&text, base == HEX ? "0x%llx" : "%llu", (unsigned long long)magnitude);
    for (int bit = 63 - __builtin_clzll(magnitude | 1); base == BINARY && bit >= 0; bit--)
        text_add_char(&text, (char)('0' + (magnitude >> bit & 1)));
    reply_set(reply, "text", json_take_text(&text));
    return true;
}

static bool check(Session *session, const Args *args, Reply *reply)
{
    Scope scope = debugger_scope(session_debugger(session));
    int64_t value = 0;
    if (!expr_evaluate(arg(args, "EXPR")->expr, &scope, &value, &reply->error)) return false;
    reply_set(reply, "value", json_integer(value));
    return value || reply_fail(reply, "assertion failed: %s", arg_text(args, "EXPR"));
}

static bool display(Session *session, const Args *args, Reply *reply)
{
    if (!print(session, args, reply)) return false;
    array_push(&session_tab(session)->displays,
               expr_parse(session_machine(session), arg_text(args, "EXPR"), &reply->error));
    return true;
}

static bool undisplay(Session *session, const Args *args, Reply *reply)
{
    Tab *tab = session_tab(session);
    int64_t only = arg_number(args, "N", 0);
    if (arg(args, "N") && (only < 1 || only > (int64_t)tab->displays.count))
        return reply_fail(reply, "there is no display %lld", (long long)only);
    for (size_t i = tab->displays.count; i--;) {
        if (only && (size_t)only != i + 1) continue;
        expr_free(tab->displays.items[i]);
        array_remove(&tab->displays, i);
    }
    return true;
}

static bool set_item(Session *session, const Span *item, int64_t value, Reply *reply)
{
    Act act = {ACT_SET, .value = (uint32_t)value};
    if (!span_place(session_machine(session), item, 0, &act.place, &reply->error)) return false;
    Text command = {0};
    text_add(&command, "set ");
    span_add_expression(item, &command);
    text_printf(&command, " = %lld", (long long)value);
    act.command = text_take(&command);
    return session_act(session, &act, reply);
}

static bool assign(Session *session, const Expr *target, const char *value_text, Reply *reply)
{
    Debugger *debugger = session_debugger(session);
    Scope scope = debugger_scope(debugger);
    Span span;
    Place place;
    int64_t value = 0;
    if (!expr_span(target, &scope, &span, &reply->error) ||
        !span_place(debugger->machine, &span, span.count - 1, &place, &reply->error))
        return false;
    bool is_flag = span.variable->layout != LAYOUT_VALUE;
    Kind kind = is_flag || span.variable->kind <= KIND_TEXT ? KIND_NUMBER : span.variable->kind;
    if (!evaluate_number(debugger, kind, value_text, &value, &reply->error)) return false;

    int64_t high = is_flag ? 1 : place.mask, low = is_flag ? 0 : -(high + 1) / 2;
    if (value < low || value > high)
        return reply_fail(reply, "`%s` holds %lld to %lld, not %lld", expr_text(target), (long long)low,
                          (long long)high, (long long)value);
    if (span.count > PRINT_LIMIT)
        return reply_fail(reply, "at most %d items can be set at once", PRINT_LIMIT);
    for (uint32_t i = 0; i < span.count; i++) {
        Span item = span_item(&span, i);
        if (!set_item(session, &item, value, reply)) return false;
    }
    return json_object_update_new(reply->data, json_span(debugger->machine, &span, &reply->error)) == 0;
}

static bool set(Session *session, const Args *args, Reply *reply)
{
    const char *text = arg_text(args, "ASSIGNMENT"), *equals = text;
    if (starts_with(text, "var ") && !starts_with(text, "var [")) text += 4; /* gdb's `set var` */
    while ((equals = strchr(equals + 1, '=')) && (equals[1] == '=' || strchr("=!<>", equals[-1])))
        continue;
    if (!equals)
        return reply_fail(reply,
                          "write `set PLACE = EXPR`; `help set` lists the other things that can be set");
    char *left = copy_chars(text, (size_t)(equals - text));
    Expr *target = expr_parse(session_machine(session), left, &reply->error);
    bool ok = target && assign(session, target, equals + 1, reply);
    expr_free(target);
    free(left);
    return ok;
}

/* Memory can be banked, so a range is found a byte at a time. */
static bool find_byte(const Machine *machine, int64_t address, uint32_t *offset, Reply *reply)
{
    return (address == (uint32_t)address && machine->vm->translate(machine, (uint32_t)address, 1, offset)) ||
           reply_fail(reply, "0x%llx is not in the game's memory", (unsigned long long)address);
}

static bool read_memory(Session *session, const Args *args, Reply *reply)
{
    const Machine *machine = session_machine(session);
    int64_t address = arg_number(args, "ADDR", 0);
    uint64_t length = 0;
    uint32_t offset = 0;
    if (!take_count(args, "LEN", HEX_ROW, READ_LIMIT, &length, reply) ||
        !find_byte(machine, address, &offset, reply))
        return false;
    Text hex = {0};
    for (uint64_t i = 0; i < length; i++) {
        if (!find_byte(machine, address + (int64_t)i, &offset, reply)) {
            array_free(&hex);
            return false;
        }
        if (memory_known(machine, offset, 1))
            text_add_hex(&hex, machine->bytes[offset], 2);
        else
            text_add(&hex, "??");
    }
    reply_set(reply, "address", json_integer(address));
    reply_set(reply, "hex", json_take_text(&hex));
    return true;
}

static void show_memory(const json_t *data, Text *text)
{
    const char *hex = json_get_text(data, "hex");
    for (size_t i = 0, count = strlen(hex) / 2; i < count; i++) {
        if (i % HEX_ROW == 0)
            text_printf(text, "0x%04llx ", (unsigned long long)json_get_number(data, "address") + i);
        text_printf(text, " %.2s%s", hex + 2 * i, i % HEX_ROW == HEX_ROW - 1 || i + 1 == count ? "\n" : "");
    }
}

static bool write_runs(Session *session, int64_t address, Bytes bytes, Reply *reply)
{
    const Machine *machine = session_machine(session);
    uint32_t offset = 0, next = 0;
    if (!find_byte(machine, address, &offset, reply)) return false;
    for (size_t i = 1; i < bytes.size; i++)
        if (!find_byte(machine, address + (int64_t)i, &next, reply)) return false;

    for (size_t done = 0, size; done < bytes.size; done += size) {
        find_byte(machine, address + (int64_t)done, &offset, reply);
        for (size = 1; done + size < bytes.size &&
                       find_byte(machine, address + (int64_t)(done + size), &next, reply) &&
                       next == offset + size;)
            size++;
        Act act = {ACT_WRITE, .place.offset = offset};
        buffer_add(&act.bytes, bytes_slice(bytes, done, size));
        Text command = {0};
        text_printf(&command, "write 0x%llx ", (unsigned long long)address + done);
        text_add_bytes(&command, buffer_bytes(&act.bytes), "");
        act.command = text_take(&command);
        if (!session_act(session, &act, reply)) return false;
    }
    return true;
}

static bool write_memory(Session *session, const Args *args, Reply *reply)
{
    Buffer bytes = {0};
    StringList words = split_words(arg_text(args, "HEX"));
    bool ok = true;
    array_each (word, &words)
        ok = ok && parse_hex_bytes(*word, &bytes, &reply->error);
    ok = ok && write_runs(session, arg_number(args, "ADDR", 0), buffer_bytes(&bytes), reply);
    Text hex = {0};
    text_add_bytes(&hex, buffer_bytes(&bytes), "");
    if (ok) reply_set(reply, "hex", json_text(text_string(&hex)));
    array_free(&hex);
    strings_free(&words);
    array_free(&bytes);
    return ok;
}

const Command data_commands[] = {
    {"print", "p", "[/x|/d|/t] EXPR", print, show_value, 0, "Show a value.",
     "/x, /d and /t ask for hex, decimal and binary. `help expressions` lists what one can hold."},
    {"set", NULL, "ASSIGNMENT...", set, show_value, 0,
     "Change a flag, a field or memory, as in `set flag[0x142] = 1`.",
     "A range sets each of its items. The change is part of history."},
    {"assert", NULL, "EXPR", check, NULL, 0, "Fail if a value is 0."},
    {"display", NULL, "EXPR", display, show_value, 0, "Show a value now and at every stop."},
    {"undisplay", NULL, "[N]", undisplay, NULL, 0, "Stop showing display N, or all."},
    {"read", "x", "ADDR [LEN]", read_memory, show_memory, 0, "Show memory in hex."},
    {"write", NULL, "ADDR HEX...", write_memory, NULL, 0, "Change memory."},
    {0},
};
