#include "machine/calls.h"

static void parse_parameter(const Kind *kinds, const char *word, size_t length, CallArg *arg)
{
    size_t name_length = strcspn(word, ": ");
    FORMAT(arg->name, "%.*s", (int)name_length, word);
    arg->kind =
        name_length < length ? kind_named(kinds, word + name_length + 1, length - name_length - 1) : KIND_ANY;
    if (arg->kind == KIND_ANY) arg->kind = kind_named(kinds, word, name_length);
    if (arg->kind == KIND_ANY) arg->kind = KIND_NUMBER;
}

size_t call_args(const Call *call, const Symbols *symbols, CallArg *args)
{
    size_t count = 0, numbers = 0;
    const char *text = call->text ? call->text : "";
    for (const char *word = call->signature; *word && count < CALL_ARGS_LIMIT;) {
        size_t length = strcspn(word, " ");
        if (*word >= 'a' && *word <= 'z') {
            CallArg *arg = &args[count++];
            *arg = (CallArg){0};
            parse_parameter(symbols->kinds, word, length, arg);
            if (arg->kind == KIND_TEXT) {
                arg->text = (Bytes){(const uint8_t *)text, strcspn(text, "\f")};
                text += arg->text.size + (text[arg->text.size] != '\0');
            } else {
                int32_t value = call->args[numbers++];
                arg->value = arg->kind == KIND_POINTER ? (int64_t)(uint32_t)value : value;
            }
        }
        word += length + (word[length] != '\0');
    }
    return count;
}

static void add_quoted(Text *text, Bytes string)
{
    text_add_char(text, '"');
    for (size_t i = 0; i < string.size; i++) {
        if (string.data[i] == '\n')
            text_add(text, " / ");
        else
            text_add_char(text, (char)string.data[i]);
    }
    text_add_char(text, '"');
}

void call_add_text(const Call *call, const Symbols *symbols, Text *text)
{
    CallArg args[CALL_ARGS_LIMIT];
    size_t count = call_args(call, symbols, args);
    text_printf(text, "%s(", call->name);
    for (size_t i = 0; i < count; i++) {
        text_add(text, i ? ", " : "");
        if (!same(args[i].name, "text")) text_printf(text, "%s=", args[i].name);
        if (args[i].kind == KIND_TEXT)
            add_quoted(text, args[i].text);
        else
            symbols_add_both(symbols, text, args[i].kind, args[i].value, call->site.at.scene);
    }
    text_add_char(text, ')');
    if (call->assumption) text_printf(text, " assumed: %s", call->assumption);
}

void call_log_free(CallLog *log)
{
    for (size_t i = 0; log && i < CALL_LOG_WINDOW; i++)
        free(log->slots[i].text);
    free(log);
}
