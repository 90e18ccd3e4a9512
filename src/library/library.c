/* The public interface, over the same session and commands that the program uses. */
#include "scenedbg/scenedbg.h"

#include "commands/table.h"
#include "shell/present.h"
#include "shell/session.h"

struct scenedbg {
    Session *session;
    Reply reply; /* the last one, which owns the strings that are lent */
    char *json;
    scenedbg_handler *handler;
    void *handler_data;
};

scenedbg *scenedbg_new(void)
{
    scenedbg *debugger = allocate(1, sizeof *debugger);
    debugger->session = session_new(command_groups);
    return debugger;
}

void scenedbg_free(scenedbg *debugger)
{
    if (!debugger) return;
    reply_free(&debugger->reply);
    session_free(debugger->session);
    free(debugger->json);
    free(debugger);
}

const char *scenedbg_error(const scenedbg *debugger)
{
    return debugger->reply.error.message;
}

static int32_t ask_embedder(void *data, const Call *call, int32_t stub_answer)
{
    const scenedbg *debugger = data;
    if (!debugger->handler) return stub_answer;
    CallArg args[CALL_ARGS_LIMIT];
    scenedbg_argument arguments[CALL_ARGS_LIMIT];
    StringList texts = {0};
    size_t count = call_args(call, &session_machine(debugger->session)->program->symbols, args);
    for (size_t i = 0; i < count; i++) {
        array_push(&texts, args[i].kind == KIND_TEXT
                               ? copy_chars((const char *)args[i].text.data, args[i].text.size)
                               : NULL);
        arguments[i] = (scenedbg_argument){args[i].name, args[i].value, texts.items[i]};
    }
    int32_t answer = debugger->handler(
        debugger->handler_data,
        &(scenedbg_call){call->name, call->frame, call->site.context, arguments, count, stub_answer});
    strings_free(&texts);
    return answer;
}

/* Any command may have opened a machine. */
static void install_handler(scenedbg *debugger)
{
    array_each (tab, &debugger->session->tabs) {
        Machine *machine = (*tab)->debugger->machine;
        if (machine->handler.answer || !debugger->handler) continue;
        machine->handler = (CallHandler){ask_embedder, debugger,
                                         MAX(machine->clock.calls, (*tab)->debugger->history.end.calls)};
    }
}

void scenedbg_on_call(scenedbg *debugger, scenedbg_handler *handler, void *data)
{
    debugger->handler = handler;
    debugger->handler_data = data;
    install_handler(debugger);
}

PRINTF_LIKE(2, 3) static bool execute(scenedbg *debugger, const char *format, ...)
{
    Text line = {0};
    text_add_formatted(&line, format);
    reply_free(&debugger->reply);
    debugger->reply = session_execute_whole(debugger->session, text_string(&line));
    array_free(&line);
    install_handler(debugger);
    return debugger->reply.ok;
}

static bool open_with(scenedbg *debugger, const OpenOptions *options)
{
    Reply reply = reply_new(debugger->session);
    reply.ok = session_open(debugger->session, options, false, &reply);
    reply_free(&debugger->reply);
    debugger->reply = reply;
    install_handler(debugger);
    return reply.ok;
}

bool scenedbg_open(scenedbg *debugger, const char *file, const char *scene)
{
    return open_with(debugger, &(OpenOptions){.file = file, .scene = scene});
}

bool scenedbg_open_bytes(scenedbg *debugger, const char *vm, const uint8_t *bytes, size_t size, bool bare)
{
    Text hex = {0};
    text_add_bytes(&hex, (Bytes){bytes, size}, "");
    bool ok = open_with(debugger, &(OpenOptions){.vm = vm, .hex = text_string(&hex), .bare = bare});
    array_free(&hex);
    return ok;
}

uint8_t *scenedbg_assemble(scenedbg *debugger, const char *source_file, size_t *size)
{
    Buffer bytes = {0};
    if (!load_assemble(&(OpenOptions){.file = source_file}, &bytes, NULL, NULL, &debugger->reply.error))
        array_free(&bytes);
    *size = bytes.count;
    return bytes.items;
}

bool scenedbg_decode(scenedbg *debugger, const char *location, scenedbg_instruction *instruction)
{
    if (!execute(debugger, "list %s 1", location)) return false;
    const json_t *row = json_array_get(json_object_get(debugger->reply.data, "instructions"), 0);
    *instruction =
        (scenedbg_instruction){(int32_t)json_get_number(row, "pc"), (size_t)json_get_number(row, "size"),
                               json_get_text(row, "mnemonic"), json_get_text(row, "text")};
    return true;
}

int scenedbg_break(scenedbg *debugger, const char *location)
{
    return execute(debugger, "break %s", location) ? (int)json_get_number(debugger->reply.data, "id") : 0;
}

int scenedbg_watch(scenedbg *debugger, const char *place)
{
    return execute(debugger, "watch %s", place) ? (int)json_get_number(debugger->reply.data, "id") : 0;
}

static bool take_stop(const scenedbg *debugger, scenedbg_stop *stop)
{
    const json_t *data = json_object_get(debugger->reply.data, "stop");
    *stop = (scenedbg_stop){json_get_text(data, "reason"),
                            json_get_text(data, "message"),
                            json_get_text(data, "location"),
                            (uint64_t)json_get_number(data, "step"),
                            (uint64_t)json_get_number(data, "frame"),
                            (int)json_get_number(data, "id"),
                            json_get_number(data, "old"),
                            json_get_number(data, "new")};
    return true;
}

bool scenedbg_step(scenedbg *debugger, uint64_t count, scenedbg_stop *stop)
{
    return execute(debugger, "step %llu", (unsigned long long)count) && take_stop(debugger, stop);
}

bool scenedbg_continue(scenedbg *debugger, scenedbg_stop *stop)
{
    return execute(debugger, "continue") && take_stop(debugger, stop);
}

bool scenedbg_evaluate(scenedbg *debugger, const char *expression, int64_t *value)
{
    if (!execute(debugger, "print +(%s) + 0", expression)) return false; /* so that it is one known number */
    *value = json_get_number(debugger->reply.data, "value");
    return true;
}

bool scenedbg_set(scenedbg *debugger, const char *place, int64_t value)
{
    return execute(debugger, "set %s = %lld", place, (long long)value);
}

const char *scenedbg_command(scenedbg *debugger, const char *command)
{
    execute(debugger, "%s", command);
    free(debugger->json);
    return debugger->json = reply_json(&debugger->reply);
}
