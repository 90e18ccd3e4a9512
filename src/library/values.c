/* Looking at the machine and changing it: between runs, or from the handler in the middle of one. */
#include "library/library.h"

/* In the handler, a bare `pc` or `lflag[N]` is that of the context which has made the call. */
static bool find_scope(scenedbg *handle, Scope *scope)
{
    if (handle->asking) {
        handle->error.message[0] = '\0';
        *scope = (Scope){handle->asking->machine, handle->call->site.context};
        return true;
    }
    const Debugger *debugger = library_debugger(handle);
    if (debugger) *scope = debugger_scope(debugger);
    return debugger;
}

static bool change(scenedbg *handle, const Act *act)
{
    if (handle->asking) return history_store(handle->asking, act, &handle->error);
    return drive(&(Driver){session_debugger(handle->session)}, act, &handle->error);
}

bool scenedbg_evaluate(scenedbg *handle, const char *expression, int64_t *value)
{
    Scope scope;
    return find_scope(handle, &scope) &&
           expr_value_of(&scope, KIND_NUMBER, expression, value, &handle->error);
}

bool scenedbg_set(scenedbg *handle, const char *place, int64_t value)
{
    Scope scope;
    Span span;
    if (!find_scope(handle, &scope) || !span_parse(&scope, place, &span, &handle->error) ||
        !act_can_set(scope.machine, &span, place, value, &handle->error))
        return false;
    if (handle->asking &&
        (span.variable->is_pc || span.variable->is_private)) /* the VM would write over it */
        return fail(&handle->error, "a handler cannot set `%s`; cancel the run, and set it then", place);
    for (uint32_t i = 0; i < span.count; i++) {
        Act act = act_set(scope.machine, span_item(&span, i), value);
        if (!change(handle, &act)) return false;
    }
    return true;
}

static bool require_memory(const Machine *machine, uint32_t address, size_t size, bool known, Error *error)
{
    uint32_t offset = 0;
    for (int64_t at = address; (uint64_t)(at - address) < size; at++) {
        if (!machine_require_byte(machine, at, &offset, error)) return false;
        if (known && !memory_known(machine, offset, 1))
            return fail(error, "0x%llx is unknown: the opened file does not hold that memory",
                        (unsigned long long)at);
    }
    return size || fail(error, "the size is 0");
}

bool scenedbg_read(scenedbg *handle, uint32_t address, void *bytes, size_t size)
{
    Scope scope;
    if (!find_scope(handle, &scope) || !require_memory(scope.machine, address, size, true, &handle->error))
        return false;
    for (uint32_t i = 0, offset = 0; i < size; i++) {
        machine_translate(scope.machine, address + i, 1, &offset);
        ((uint8_t *)bytes)[i] = scope.machine->bytes[offset];
    }
    return true;
}

bool scenedbg_write(scenedbg *handle, uint32_t address, const void *bytes, size_t size)
{
    Scope scope;
    if (!find_scope(handle, &scope) || !require_memory(scope.machine, address, size, false, &handle->error))
        return false;
    Act act = {ACT_WRITE, .address = address};
    buffer_add(&act.bytes, (Bytes){bytes, size});
    bool ok = change(handle, &act);
    act_free(&act);
    return ok;
}

bool scenedbg_choose(scenedbg *handle, int option)
{
    const Debugger *debugger = library_debugger(handle);
    if (!debugger) return false;
    const Game *game = debugger->machine->game;
    const Verb *verb = game_verb(game, VERB_CHOOSE);
    if (!verb) return fail(&handle->error, "the %s VM has no numbered choices", game->name);
    Act act = act_verb(verb, option);
    bool ok = change(handle, &act);
    if (ok) handle->error.message[0] = '\0'; /* a first try may have failed */
    return ok;
}

const scenedbg_context *scenedbg_contexts(scenedbg *handle, size_t *count)
{
#define PUBLIC_STATE(constant, word) [constant] = SCENEDBG_##constant,
    static const scenedbg_context_state states[] = {CONTEXT_STATES(PUBLIC_STATE)};
    *count = 0;
    const Debugger *debugger = library_debugger(handle);
    if (!debugger) return NULL;
    const Machine *machine = debugger->machine;
    Loans *loans = library_lend(handle, LENT_CONTEXTS);
    ContextList contexts = machine_contexts(machine);
    lend_block(loans, contexts.items);
    scenedbg_context *rows = lend_block(loans, allocate(contexts.count, sizeof *rows));
    array_each (context, &contexts)
        rows[(*count)++] = (scenedbg_context){context->id,
                                              lend_block(loans, copy_string(context_name(machine, context))),
                                              states[context->state],
                                              lend_location(loans, machine, context->at),
                                              context->at.pc,
                                              context->waits_for,
                                              context->on_stage,
                                              context->x,
                                              context->z};
    return rows;
}
