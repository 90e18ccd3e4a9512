#include "edit/edits.h"

void edits_free(Edits *edits)
{
    array_each (edited, &edits->scenes)
        array_free(&edited->original);
    array_free(&edits->scenes);
    strings_free(&edits->named);
    scratch_close(&edits->scratch);
    free(edits);
}

static EditedScene *find_edited(const Edits *edits, int scene)
{
    array_each (edited, &edits->scenes)
        if (edited->scene == scene) return edited;
    return NULL;
}

Bytes edits_original(const Edits *edits, const Program *program, int scene)
{
    const EditedScene *edited = find_edited(edits, scene);
    return buffer_bytes(edited ? &edited->original : &program_scene(program, scene)->bytes);
}

void edits_mark_saved(Edits *edits, int scene)
{
    array_each (edited, &edits->scenes)
        edited->saved |= scene == NOWHERE || scene == edited->scene;
}

int edits_unsaved(const Edits *edits, const Program *program)
{
    array_each (edited, &edits->scenes) {
        Bytes now = buffer_bytes(&program_scene(program, edited->scene)->bytes);
        if (!edited->saved && !bytes_equal(now, buffer_bytes(&edited->original))) return edited->scene;
    }
    return NOWHERE;
}

static void remember(Edits *edits, const Relocation *relocation)
{
    if (!find_edited(edits, relocation->scene)) {
        array_push(&edits->scenes, (EditedScene){relocation->scene});
        buffer_add(&array_last(&edits->scenes)->original, buffer_bytes(&relocation->bytes));
    }
    find_edited(edits, relocation->scene)->saved = false;
}

static Machine *machine_as_opened(const Debugger *debugger)
{
    const Machine *old = debugger->machine;
    Machine *machine = machine_clone(old);
    snapshot_restore(debugger->history.checkpoints.items[0], machine);

    /* No replay makes the calls of the opening again. */
    for (uint64_t ordinal = 1; ordinal <= MIN(machine->clock.calls, CALL_LOG_WINDOW - 1); ordinal++) {
        const Call *call = call_log_find(old->log, ordinal);
        if (call) machine->log->slots[ordinal] = *call;
        if (call && call->text) machine->log->slots[ordinal].text = copy_string(call->text);
    }
    return machine;
}

void edits_add_names(Program *program, const Revision *revision)
{
    array_each (new, &revision->names.all) {
        Symbol symbol = *new;
        if (symbol.scene != EVERY_SCENE) symbol.scene = revision->scene;
        const Symbol *known = symbols_named(&program->symbols, symbol.kind, symbol.name, symbol.scene);
        if (!symbol.built_in && (!known || known->id != symbol.id))
            symbols_add_copy(&program->symbols, symbol);
    }
}

static void move_names(Program *program, const Relocation *relocation)
{
    array_each (symbol, &program->symbols.all)
        if (symbol->kind == KIND_CODE && (symbol->scene == relocation->scene || symbol->scene == EVERY_SCENE))
            symbol->id = relocate_offset(relocation, program, (uint32_t)symbol->id);
    symbols_reindex(&program->symbols);
}

static void move_points(Debugger *from, Debugger *to, const Relocation *relocation)
{
    Points *points = &to->points;
    *points = from->points;
    from->points = (Points){0};
    points->machine = to->machine;
    SCOPED IntList homeless = {0};
    array_each (point, &points->all) {
        if (point->event != EVENT_ARRIVE) continue;
        point->at = relocate(relocation, point->at);
        if (point->at.record == NOWHERE) array_push(&homeless, point->id);
    }
    array_each (id, &homeless)
        points_remove(points, *id);
    points_rearm(points);
}

bool edits_apply(Edits *edits, Debugger **debugger, const Revision *revision, Relocation *relocation,
                 Error *error)
{
    Debugger *old = *debugger;
    Program *program = old->machine->program;
    const Editing *editing = program->game->editing;
    Machine *machine = machine_as_opened(old);
    *relocation = relocation_begin(program, revision->scene, &revision->move.before);
    editing->install(program, revision);
    relocation_finish(relocation, program, &revision->move);
    if (!editing->carry_over(machine, relocation, error)) {
        editing->install(program, &(Revision){revision->scene, relocation->bytes});
        machine_free(machine);
        return false;
    }
    remember(edits, relocation);
    move_names(program, relocation);
    edits_add_names(program, revision);
    *debugger = debugger_new(machine, old->history.start.moment == machine->clock.moment);
    (*debugger)->limits = old->limits;
    history_attach(&(*debugger)->history, old->history.embedder);
    move_points(old, *debugger, relocation);
    debugger_free(old);
    return true;
}
