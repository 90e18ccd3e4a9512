#include "machine/context.h"

#include "machine/machine.h"

const char *context_state_word(ContextState state)
{
#define CONTEXT_STATE_WORD(constant, word) word,
    static const char *const words[] = {CONTEXT_STATES(CONTEXT_STATE_WORD)};
    return words[state];
}

ContextList machine_contexts(const Machine *machine)
{
    ContextList contexts = {0};
    machine->type->contexts(machine, &contexts);
    return contexts;
}

const Context *contexts_find(const ContextList *contexts, int id)
{
    array_each (context, contexts)
        if (context->id == id) return context;
    return NULL;
}

const Context *contexts_player(const ContextList *contexts)
{
    array_each (context, contexts)
        if (context_is_player(context)) return context;
    return NULL;
}

bool machine_context(const Machine *machine, int id, Context *context)
{
    SCOPED ContextList contexts = machine_contexts(machine);
    const Context *found = contexts_find(&contexts, id);
    if (found) *context = *found;
    return found;
}

const char *context_name(const Machine *machine, const Context *context)
{
    const Symbol *symbol =
        symbols_find(&machine->program->symbols, KIND_CONTEXT, context->id, machine_scene(machine));
    const Record *record = program_record(machine->program, context->at);
    return symbol ? symbol->name : record && record->nickname[0] ? record->nickname : context->role;
}

const char *site_name(const Machine *machine, const Site *site)
{
    const Symbol *symbol =
        symbols_find(&machine->program->symbols, KIND_CONTEXT, site->context, site->at.scene);
    const Record *record = program_record(machine->program, site->at);
    bool is_named = record && !machine->program->type->shares_space; /* a bank is nobody */
    if (symbol || !is_named) return symbol ? symbol->name : "game";
    return record->nickname[0] ? record->nickname : record->label;
}
