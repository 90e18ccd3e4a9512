/* The public handle: opening, commands, and the embedder's handler. */
#include "library/library.h"

#include "commands/table.h"
#include "expr/location.h"
#include "shell/present.h"

void *lend_block(Loans *loans, void *block)
{
    array_push(loans, block);
    return block;
}

const char *lend_location(Loans *loans, const Machine *machine, Location location)
{
    Text text = {0};
    if (program_record(machine->program, location)) location_add_text(machine, location, &text);
    return lend_block(loans, text_take(&text));
}

static void loans_free(Loans *loans)
{
    array_each (block, loans)
        free(*block);
    array_free(loans);
}

Loans *library_lend(scenedbg *handle, Lender lender)
{
    loans_free(&handle->loans[lender]);
    return &handle->loans[lender];
}

bool library_begin(scenedbg *handle)
{
    handle->error.message[0] = '\0';
    return !handle->asking ||
           fail(&handle->error, "a handler may only read, write, evaluate, set and cancel");
}

Debugger *library_debugger(scenedbg *handle)
{
    bool ok = library_begin(handle) &&
              (session_debugger(handle->session) || fail(&handle->error, "nothing is open"));
    return ok ? session_debugger(handle->session) : NULL;
}

bool library_may_move(scenedbg *handle)
{
    return !handle->session->collecting ||
           fail(&handle->error, "a command list is still open; close it with the command `end`");
}

bool library_finish(scenedbg *handle, bool ok)
{
    handle->cancelled = false;
    if (!handle->bad_answer.message[0]) return ok;
    handle->error = handle->bad_answer;
    handle->bad_answer.message[0] = '\0';
    return false;
}

static bool is_wanted(void *handle, const char *task, uint64_t done, uint64_t total)
{
    return !((scenedbg *)handle)->cancelled;
}

static int32_t ask_handler(void *data, History *history, const Call *call, Answering answering)
{
    scenedbg *handle = data;
    if (!handle->handler) return answering.stub;
    CallArg args[CALL_ARGS_LIMIT];
    scenedbg_argument arguments[CALL_ARGS_LIMIT];
    Loans texts = {0};
    size_t count = call_args(call, &history->machine->program->symbols, args);
    for (size_t i = 0; i < count; i++) {
        arguments[i] = (scenedbg_argument){args[i].name, args[i].value, NULL};
        if (args[i].kind == KIND_TEXT)
            arguments[i].text =
                lend_block(&texts, copy_chars((const char *)args[i].text.data, args[i].text.size));
    }
    handle->asking = history;
    handle->call = call;
    int32_t answer = handle->handler(
        handle->handler_data, &(scenedbg_call){call->name, call->frame, call->site.context, arguments, count,
                                               answering.stub, answering.least, answering.most, handle});
    handle->asking = NULL;
    handle->error.message[0] = '\0'; /* any failure was the handler's own to see */
    loans_free(&texts);

    if (answer < answering.least || answer > answering.most) {
        error_set(&handle->bad_answer, "the handler answered %d to %s, which takes %d to %d", answer,
                  call->name, answering.least, answering.most);
        handle->cancelled = true;
        answer = answering.stub;
    }
    if (handle->cancelled) machine_halt(history->machine);
    return answer;
}

void scenedbg_on_call(scenedbg *handle, scenedbg_handler *handler, void *data)
{
    handle->handler = handler;
    handle->handler_data = data;
}

scenedbg *scenedbg_new(void)
{
    scenedbg *handle = allocate(1, sizeof *handle);
    handle->session = session_new(command_groups);
    handle->session->progress = (Progress){is_wanted, handle};
    handle->session->embedder = (Embedder){ask_handler, handle};
    return handle;
}

void scenedbg_free(scenedbg *handle)
{
    if (!handle) return;
    session_free(handle->session);
    for (Lender lender = 0; lender < LENT_COUNT; lender++)
        loans_free(&handle->loans[lender]);
    array_each (blank, &handle->blanks)
        if (*blank) program_release(*blank);
    array_free(&handle->blanks);
    free(handle);
}

const char *scenedbg_error(const scenedbg *handle)
{
    return handle->error.message;
}

void scenedbg_cancel(scenedbg *handle)
{
    handle->cancelled = true;
}

const char *scenedbg_command(scenedbg *handle, const char *command)
{
    bool may_run = library_begin(handle);
    Reply reply = may_run ? session_execute_whole(handle->session, command) : reply_new(handle->session);
    if (may_run && !reply.ok) handle->error = reply.error;
    reply.ok = may_run && library_finish(handle, reply.ok);
    reply.error = handle->error;
    char *json = lend_block(library_lend(handle, LENT_REPLY), reply_json(&reply));
    reply_free(&reply);
    return json;
}

static bool open_with(scenedbg *handle, const OpenOptions *options)
{
    if (!library_begin(handle) || !library_may_move(handle)) return false;
    if (options->scene && open_options_empty(options))
        return fail(&handle->error, "name the file that has the scene `%s`", options->scene);
    Reply reply = reply_new(handle->session);
    bool ok = session_open(handle->session, options, false, &reply);
    if (!ok) handle->error = reply.error;
    reply_free(&reply);
    return library_finish(handle, ok);
}

bool scenedbg_open(scenedbg *handle, const char *file, const char *scene)
{
    return open_with(handle, &(OpenOptions){.file = file, .scene = scene, .engine = "stub"});
}

bool scenedbg_open_files(scenedbg *handle, const scenedbg_files *files)
{
    OpenOptions options = {files->file,         files->scene,          files->vm,
                           .save = files->save, .state = files->state, .engine = "stub"};
    for (const char *const *patch = files->patches; patch && *patch; patch++)
        array_push(&options.patches, *patch);
    bool ok = open_with(handle, &options);
    open_options_free(&options);
    return ok;
}

bool scenedbg_open_bytes(scenedbg *handle, const char *vm, const uint8_t *bytes, size_t size, bool bare)
{
    if (!size) return fail(&handle->error, "there are no bytes to open");
    Text hex = {0};
    text_add_bytes(&hex, (Bytes){bytes, size}, "");
    bool ok = open_with(handle, &(OpenOptions){.vm = vm, .hex = text_string(&hex), .bare = bare});
    array_free(&hex);
    return ok;
}
