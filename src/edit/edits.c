#include "edit/edits.h"

/* A machine as it was opened, before an edit was carried over to it. */
typedef struct {
    uint64_t runner;
    Snapshot *state;
} Opening;

typedef struct UndoStep {
    char *title;
    RevisionList former; /* they put the scenes back */
    ARRAY(Opening) openings;
    ARRAY(int64_t) name_ids; /* of all the program's names but the notes, in their order */
    Pins pins;
    size_t recipe_count, first_recipe;
} UndoStep;

typedef ARRAY(Machine *) MachineList;

static void step_free(UndoStep *step)
{
    if (!step) return;
    free(step->title);
    revisions_free(&step->former);
    array_each (opening, &step->openings)
        snapshot_free(opening->state);
    array_free(&step->openings);
    array_free(&step->name_ids);
    pins_free(&step->pins);
    free(step);
}

static void drop_recipes(Edits *edits, size_t first)
{
    while (edits->recipes.count > first)
        recipe_free(&edits->recipes.items[--edits->recipes.count]);
}

Edits *edits_join(Edits *edits, Runner runner)
{
    bool is_first = !edits;
    if (is_first) edits = allocate(1, sizeof *edits);
    array_push(&edits->runners, runner);
    array_each (scene, &edits_program(edits)->scenes)
        if (is_first && (*scene)->original.count) array_push(&edits->scenes, (EditedScene){(*scene)->index});
    if (is_first) edits_mark_saved(edits, NOWHERE);
    return edits;
}

void edits_leave(Edits *edits, Debugger **debugger)
{
    array_keep(runner, &edits->runners, runner->debugger != debugger);
    if (edits->runners.count) return;
    array_free(&edits->runners);
    array_free(&edits->scenes);
    array_each (step, &edits->steps)
        step_free(*step);
    array_free(&edits->steps);
    step_free(edits->undone);
    drop_recipes(edits, 0);
    array_free(&edits->recipes);
    open_options_free(&edits->origin.options);
    strings_free(&edits->origin.strings);
    array_free(&edits->origin.files);
    scratch_close(&edits->scratch);
    free(edits);
}

/* What has changed, and what of that is saved. */

static Bytes bytes_now(const Program *program, int scene)
{
    return buffer_bytes(&program_scene(program, scene)->bytes);
}

static EditedScene *find_edited(const Edits *edits, int scene)
{
    array_each (edited, &edits->scenes)
        if (edited->scene == scene) return edited;
    return NULL;
}

Bytes edits_original(const Edits *edits, int scene)
{
    return scene_original(program_scene(edits_program(edits), scene));
}

void edits_mark_saved(Edits *edits, int scene)
{
    array_each (edited, &edits->scenes)
        if (scene == NOWHERE || scene == edited->scene)
            edited->saved = bytes_hash(bytes_now(edits_program(edits), edited->scene), 0);
}

bool edits_are_unsaved(const Edits *edits, int scene)
{
    Bytes now = bytes_now(edits_program(edits), scene);
    return !bytes_equal(now, edits_original(edits, scene)) &&
           bytes_hash(now, 0) != find_edited(edits, scene)->saved;
}

int edits_unsaved(const Edits *edits)
{
    array_each (edited, &edits->scenes)
        if (edits_are_unsaved(edits, edited->scene)) return edited->scene;
    return NOWHERE;
}

static bool changes_scene(const Program *program, const Revision *revision)
{
    return !bytes_equal(buffer_bytes(&revision->bytes), bytes_now(program, revision->scene));
}

bool edit_changes_code(const Program *program, const Edit *edit)
{
    array_each (revision, edit->revisions)
        if (changes_scene(program, revision)) return true;
    return false;
}

/* Names. */

static uint64_t own_name_key(const Symbol *symbol)
{
    return bytes_hash(bytes_of_string(label_within_record(symbol->name)), (uintptr_t)symbol->kind);
}

/* A scene's name goes if the revision has it for something else, or is whole and lacks it. */
static void retire_names(Symbols *symbols, const Revision *revision)
{
    SCOPED_BY(map_free) Map given = {0};
    array_each (new, &revision->names.all)
        map_put(&given, own_name_key(new), true);
    array_each (old, &symbols->all) {
        if (old->scene != revision->scene || old->noted || old->built_in) continue;
        const Symbol *new = symbols_named(&revision->names, old->kind, old->name, 0);
        if (new ? new->id != old->id : revision->sets_source || map_find(&given, own_name_key(old)))
            old->id = RETIRED_ID;
    }
    symbols_reindex(symbols);
}

void edits_add_names(Program *program, const Edit *edit)
{
    array_each (revision, edit->revisions) {
        if (revision->sets_source) scene_use_source(program->scenes.items[revision->scene], revision->source);
        retire_names(&program->symbols, revision);
        array_each (new, &revision->names.all) {
            Symbol symbol = *new;
            if (symbol.scene != EVERY_SCENE) symbol.scene = revision->scene;
            const Symbol *known = symbols_named(&program->symbols, symbol.kind, symbol.name, symbol.scene);
            if (!symbol.built_in && (!known || known->id != symbol.id))
                symbols_add_copy(&program->symbols, symbol);
        }
    }
}

static void move_names(Program *program, const Transfer *transfer, UndoStep *step)
{
    array_each (symbol, &program->symbols.all) {
        if (!symbol->noted) array_push(&step->name_ids, symbol->id);
        array_each (relocation, &transfer->scenes)
            if (symbol->kind == KIND_CODE && symbol->id != RETIRED_ID &&
                (symbol->scene == relocation->scene || symbol->scene == EVERY_SCENE))
                symbol->id = relocate_offset(relocation, program, (uint32_t)symbol->id);
    }
    symbols_reindex(&program->symbols);
}

/* The notes go too, for the caller to apply afresh. */
static void restore_names(Symbols *symbols, const UndoStep *step)
{
    const int64_t *id = step->name_ids.items;
    array_each (symbol, &symbols->all) {
        if (symbol->noted) continue;
        if (id < step->name_ids.items + step->name_ids.count)
            symbol->id = *id++;
        else
            symbol->noted = !symbol->built_in;
    }
    symbols_drop_notes(symbols);
}

/* Machines. */

static const Snapshot *find_opening(const UndoStep *step, uint64_t runner)
{
    if (step)
        array_each (opening, &step->openings)
            if (opening->runner == runner) return opening->state;
    return NULL;
}

static Machine *machine_as_opened(const Debugger *debugger, const Snapshot *instead)
{
    const Machine *old = debugger->machine;
    Machine *machine = machine_clone(old);
    snapshot_restore(instead ? instead : debugger->history.checkpoints.items[0], machine);

    /* No replay makes the calls of the opening again. */
    for (uint64_t ordinal = 1; ordinal <= MIN(machine->clock.calls, CALL_LOG_WINDOW - 1); ordinal++) {
        const Call *call = call_log_find(old->log, ordinal);
        if (call) machine->log->slots[ordinal] = *call;
        if (call && call->text) machine->log->slots[ordinal].text = copy_string(call->text);
    }
    return machine;
}

static void restart(const Runner *runner, Machine *machine, Transfer *transfer)
{
    Debugger *old = *runner->debugger,
             *new = debugger_new(machine, old->history.start.moment == machine->clock.moment);
    new->limits = old->limits;
    history_attach(&new->history, old->history.embedder);
    transfer->machine = runner->id;
    transfer_points(transfer, old, new);
    debugger_free(old);
    *runner->debugger = new;
}

/* Installing. */

static void install(Program *program, const Revision *revision, UndoStep *step, Transfer *transfer)
{
    Scene *scene = program->scenes.items[revision->scene];
    if (!scene->original.count) buffer_add(&scene->original, buffer_bytes(&scene->bytes));
    array_push(&step->former, revision_of_scene(program, revision->scene));
    array_last(&step->former)->sets_source = true;
    array_last(&step->former)->source = source_map_retain(scene->source);
    Move *back = &array_last(&step->former)->move;
    array_push_all(&back->before, &revision->move.after);
    array_push_all(&back->after, &revision->move.before);

    array_push(&transfer->scenes, relocation_begin(program, revision->scene, &revision->move.before));
    program->game->editing->install(program, revision);
    relocation_finish(array_last(&transfer->scenes), program, &revision->move);
    if (revision->sets_source)
        scene_use_source(scene, revision->source);
    else
        scene_move_source(program, array_last(&transfer->scenes));
}

/* Changes the program and restarts its machines, or does neither. `undone`, if any, is the step that the
 * revisions take back. Returns the step that takes this back, or NULL. */
static UndoStep *revise(Edits *edits, const RevisionList *revisions, const UndoStep *undone,
                        const Progress *progress, Transfer *transfer, Error *error)
{
    Program *program = edits_program(edits);
    const Runner *runners = edits->runners.items;
    const UndoStep *last = edits->steps.count ? *array_last(&edits->steps) : NULL;
    UndoStep *step = allocate(1, sizeof *step);
    SCOPED MachineList machines = {0};
    array_each (runner, &edits->runners) {
        Machine *machine = machine_as_opened(*runner->debugger, find_opening(undone, runner->id));
        array_push(&machines, machine);
        array_push(&step->openings,
                   (Opening){runner->id, snapshot_take(machine, find_opening(last, runner->id))});
    }

    bool ok = true;
    array_each (revision, revisions) {
        ok = ok && progress_report(progress, "editing", (uint64_t)(revision - revisions->items),
                                   revisions->count, error);
        if (!ok || !changes_scene(program, revision)) continue;
        install(program, revision, step, transfer);
        for (size_t i = 0; ok && i < machines.count; i++)
            ok = find_opening(undone, runners[i].id) ||
                 program->game->editing->carry_over(machines.items[i], array_last(&transfer->scenes), error);
    }
    if (ok) {
        transfer->program = program;
        if (!undone) transfer->pins = &step->pins;
        for (size_t i = 0; i < machines.count; i++)
            restart(&runners[i], machines.items[i], transfer);
        return step;
    }
    array_each (former, &step->former) {
        program->game->editing->install(program, former);
        scene_use_source(program->scenes.items[former->scene], former->source);
    }
    array_each (machine, &machines)
        machine_free(*machine);
    step_free(step);
    return NULL;
}

bool edits_apply(Edits *edits, const Edit *edit, const Progress *progress, Transfer *transfer, Error *error)
{
    Program *program = edits_program(edits);
    size_t recipe_count = edits->recipes.count;
    array_each (revision, edit->revisions)
        if (!edit->is_reload && changes_scene(program, revision))
            array_push(&edits->recipes, recipe_new(program, edit->title, edit->splice, revision));
    if (program->game->editing->spread) program->game->editing->spread(program, edit->revisions);
    UndoStep *step = revise(edits, edit->revisions, NULL, progress, transfer, error);
    if (!step) {
        drop_recipes(edits, recipe_count);
        return false;
    }
    step->recipe_count = recipe_count;
    step->first_recipe = edits->first_recipe;
    if (edit->is_reload) edits->first_recipe = recipe_count;
    step->title = copy_string(edit->title);
    move_names(program, transfer, step);
    edits_add_names(program, edit);
    array_each (former, &step->former) {
        if (!find_edited(edits, former->scene)) array_push(&edits->scenes, (EditedScene){former->scene});
        if (edit->is_saved) edits_mark_saved(edits, former->scene);
    }
    if (edits->steps.count == UNDO_LIMIT) {
        step_free(edits->steps.items[0]);
        array_remove(&edits->steps, 0);
    }
    array_push(&edits->steps, step);
    return true;
}

bool edits_apply_at_opening(Machine *machine, RevisionList *revisions, Error *error)
{
    Program *program = machine->program;
    const Editing *editing = program->game->editing;
    if (editing->spread) editing->spread(program, revisions);
    UndoStep *step = allocate(1, sizeof *step);
    SCOPED_BY(transfer_free) Transfer transfer = {0};
    bool ok = true;
    array_each (revision, revisions) {
        if (!ok || !changes_scene(program, revision)) continue;
        install(program, revision, step, &transfer);
        ok = editing->carry_over(machine, array_last(&transfer.scenes), error);
    }
    move_names(program, &transfer, step);
    step_free(step);
    edits_add_names(program, &(Edit){.revisions = revisions});
    return ok;
}

const char *edits_last(const Edits *edits)
{
    return edits->steps.count ? (*array_last(&edits->steps))->title : NULL;
}

bool edits_undo(Edits *edits, const Progress *progress, Transfer *transfer, Error *error)
{
    UndoStep *step = *array_last(&edits->steps);
    *transfer = (Transfer){.pins = &step->pins, .is_undo = true};
    UndoStep *redo = revise(edits, &step->former, step, progress, transfer, error);
    if (!redo) return false;
    step_free(redo);
    restore_names(&edits_program(edits)->symbols, step);
    drop_recipes(edits, step->recipe_count);
    edits->first_recipe = MIN(step->first_recipe, step->recipe_count);
    step_free(edits->undone);
    edits->undone = step;
    edits->steps.count--;
    return true;
}
