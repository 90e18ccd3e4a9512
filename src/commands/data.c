/* Commands that read and change values and memory. */
#include "expr/location.h"
#include "notes/fingerprint.h"
#include "shell/args.h"
#include "shell/present.h"
#include "shell/running.h"
#include "source/lexer.h"

enum { READ_LIMIT = 1 << 21, HEX_ROW = 16 };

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
    Scope scope = debugger_scope(session_debugger(session));
    Error ignored; /* a range or an unknown value has no other notation */
    int64_t value = 0, base = arg_number(args, "/x", HEX);
    if (!arg(args, "/x") || !expr_evaluate(expr, &scope, &value, &ignored)) return true;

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

static bool assign(Session *session, const Expr *target, const char *value_text, Reply *reply)
{
    Debugger *debugger = session_debugger(session);
    Scope scope = debugger_scope(debugger);
    Span span;
    int64_t value = 0;
    if (!expr_span(target, &scope, &span, &reply->error)) return false;
    Kind kind = kind_class(span_value_kind(&span)) == CLASS_NOTATION ? KIND_NUMBER : span_value_kind(&span);
    if (!evaluate_number(debugger, kind, value_text, &value, &reply->error) ||
        !act_can_set(debugger->machine, &span, expr_text(target), value, &reply->error))
        return false;
    for (uint32_t i = 0; i < span.count; i++) {
        Act act = act_set(debugger->machine, span_item(&span, i), value);
        if (!reply_act(reply, &act)) return false;
    }
    return json_object_update_new(reply->data, json_span(debugger->machine, &span, &reply->error)) == 0;
}

/* A recording writes ctx[0x03@.RECORD].x, which becomes the id that the record has now. NULL on an error. */
static char *follow_context(const Machine *machine, const char *place, size_t length, Error *error)
{
    size_t start = MIN(strcspn(place, "[") + 1, length),
           end = MIN(start + strcspn(place + start, "]"), length);
    SCOPED char *word = copy_chars(place + start, end - start);
    Location at;
    if (!fingerprint_follow_word(machine->program, machine_scene(machine), word, &at, error)) return NULL;
    const Record *record = program_record(machine->program, at);
    return record ? copy_formatted("%.*s%d%.*s", (int)start, place, record->context, (int)(length - end),
                                   place + end)
                  : copy_chars(place, length);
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
    SCOPED char *left =
        follow_context(session_machine(session), text, (size_t)(equals - text), &reply->error);
    Expr *target = left ? expr_parse(session_machine(session), left, &reply->error) : NULL;
    bool ok = target && assign(session, target, equals + 1, reply);
    expr_free(target);
    return ok;
}

static bool read_aside(const Machine *machine, Location at, uint64_t length, Reply *reply)
{
    Code code = machine_code(machine, at.scene, at.record);
    if (!location_require_held(&code, at.pc + (int32_t)length - 1, &reply->error)) return false;
    Text hex = {0};
    text_add_bytes(&hex, code_bytes(&code, at.pc, length), "");
    reply_set(reply, "address", json_integer(at.pc));
    reply_set(reply, "hex", json_take_text(&hex));
    return true;
}

static bool read_memory(Session *session, const Args *args, Reply *reply)
{
    const Machine *machine = session_machine(session);
    int64_t address = arg_number(args, "ADDR", 0);
    uint64_t length = 0;
    uint32_t offset = 0;
    if (!arg_count(args, "LEN", HEX_ROW, READ_LIMIT, &length, &reply->error)) return false;
    if (arg(args, "ADDR")->is_aside) return read_aside(machine, arg(args, "ADDR")->location, length, reply);
    if (!machine_require_byte(machine, address, &offset, &reply->error)) return false;
    SCOPED Text hex = {0};
    for (uint64_t i = 0; i < length; i++) {
        if (!machine_require_byte(machine, address + (int64_t)i, &offset, &reply->error)) return false;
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
    uint64_t address = (uint64_t)json_get_number(data, "address");
    for (; *hex; address += HEX_ROW) {
        char row[3 * HEX_ROW], *end = row;
        for (; *hex && end < row + sizeof row; hex += 2, end += 3) {
            *end = ' ';
            memcpy(end + 1, hex, 2);
        }
        text_printf(text, "0x%04llx %.*s\n", (unsigned long long)address, (int)(end - row), row);
    }
}

static bool write_memory(Session *session, const Args *args, Reply *reply)
{
    int64_t address = arg_number(args, "ADDR", 0);
    uint32_t offset = 0;
    SCOPED_BY(act_free) Act act = {ACT_WRITE, .address = (uint32_t)address};
    SCOPED_BY(strings_free) StringList words = split_words(arg_text(args, "HEX"));
    array_each (word, &words)
        if (!parse_hex_bytes(*word, &act.bytes, &reply->error)) return false;
    if (!machine_require_byte(session_machine(session), address, &offset, &reply->error) ||
        !reply_act(reply, &act))
        return false;
    SCOPED Text hex = {0};
    text_add_bytes(&hex, buffer_bytes(&act.bytes), "");
    reply_set(reply, "hex", json_take_text(&hex));
    return true;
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
    {"read", "x", "ADDR [LEN]", read_memory, show_memory, SEES_ASIDE, "Show memory in hex."},
    {"write", NULL, "ADDR HEX...", write_memory, NULL, 0, "Change memory."},
    {0},
};
