#include "analysis/index.h"

Usage index_usage(const SceneIndex *indexed, int record, const Instruction *instruction, Reference reference)
{
    const RecordIndex *own = &indexed->records.items[record];
    return (Usage){{indexed->scene, record, instruction->pc},
                   reference,
                   NULL,
                   own->dead[instruction - own->reached.items],
                   index_in_menu(indexed, record, instruction)};
}

/* Marks what follows from the pcs in `queue` within one turn, and moves to `next_turn` those that follow
 * text. */
static void mark_turn(RecordIndex *record, IntList *queue, Ending mark, IntList *next_turn)
{
    const InstructionList *reached = &record->reached;
    while (queue->count) {
        const Instruction *instruction = flow_find(reached, queue->items[--queue->count]);
        if (!instruction || record->dead[instruction - reached->items] != ENDED_BY_YIELD) continue;
        record->dead[instruction - reached->items] = mark;
        for (size_t i = 0; i < instruction->target_count; i++)
            array_push(queue, instruction->targets[i]);
        if (instruction->falls_through && instruction_ending(instruction) != ENDED_BY_YIELD)
            array_push(instruction->ends_turn ? next_turn : queue, instruction_end(instruction));
    }
}

static void mark_dead(RecordIndex *record, int32_t entry)
{
    record->dead = allocate(record->reached.count + 1, sizeof *record->dead);
    if (!record->runs_once) return;
    for (size_t i = 0; i < record->reached.count; i++)
        record->dead[i] = ENDED_BY_YIELD;
    SCOPED IntList queue = {0}, after_text = {0};
    array_push(&queue, entry);
    mark_turn(record, &queue, NOT_ENDED, &after_text);
    mark_turn(record, &after_text, ENDED_BY_TEXT, &after_text);
}

static bool read_record(SceneIndex *indexed, int index, Location also, ReferenceList *scratch)
{
    const Analysis *analysis = indexed->program->game->analysis;
    Code code = program_code(indexed->program, indexed->scene, index);
    Location at = {indexed->scene, index, 0};
    if (analysis->gates) analysis->gates(&code, scratch);
    array_each (gate, scratch)
        array_push(&indexed->usages, (Usage){at, *gate});
    scratch->count = 0;

    RecordIndex record = {flow_reach(&code, &also.pc, also.record == index), STARTABLE_NO,
                          analysis->runs_once && analysis->runs_once(&code)};
    mark_dead(&record, program_record(indexed->program, at)->entry);
    if (analysis->developer_menus) record.in_menu = analysis->developer_menus(&code, &record.reached);
    array_push(&indexed->records, record);
    SCOPED FlowReferenceList by_flow = {0};
    if (analysis->flow_references) analysis->flow_references(&code, &record.reached, &by_flow);
    size_t next = 0;
    array_each (instruction, &record.reached) {
        code_references(&code, instruction, scratch);
        for (; next < by_flow.count && by_flow.items[next].pc == instruction->pc; next++)
            array_push(scratch, by_flow.items[next].reference);
        array_each (reference, scratch)
            array_push(&indexed->usages, index_usage(indexed, index, instruction, *reference));
        scratch->count = 0;
        if (!progress_step(indexed->progress, "reading the scene",
                           (uint64_t)(instruction - record.reached.items), 0, IGNORED))
            break;
    }
    return index_goes_on(indexed, IGNORED);
}

int index_started_record(const SceneIndex *indexed, const Reference *reference)
{
    if (reference->kind != KIND_CONTEXT || reference->use != USE_START) return NOWHERE;
    return scene_record_of_context(program_scene(indexed->program, indexed->scene), reference->id);
}

int index_record_at(const SceneIndex *indexed, int record, int32_t pc)
{
    return program_locate(indexed->program, (Location){indexed->scene, record, pc}).record;
}

static bool raise_startable(SceneIndex *indexed, int record, Startable startable)
{
    if (record == NOWHERE || indexed->records.items[record].startable >= startable) return false;
    indexed->records.items[record].startable = startable;
    return true;
}

/* A record is as startable as the best of those that start it. */
static void spread_starts(SceneIndex *indexed)
{
    array_each (start, &indexed->starts)
        raise_startable(indexed, start->record,
                        start->kind == START_UNKNOWN ? STARTABLE_UNKNOWN : STARTABLE_YES);
    for (bool changed = true; changed;) {
        changed = false;
        array_each (usage, &indexed->usages)
            if (usage->reference.use == USE_START && !usage->dead)
                changed |= raise_startable(indexed, index_started_record(indexed, &usage->reference),
                                           index_startable(indexed, usage));
            else if (reference_leads_on(&usage->reference))
                changed |= raise_startable(indexed, index_record_at(indexed, NOWHERE, usage->reference.id),
                                           index_startable(indexed, usage));
    }
}

UsageList engine_usages(const Program *program, int scene)
{
    UsageList usages = {0};
    SCOPED EngineWriteList writes = {0};
    if (program->game->analysis->engine_writes)
        program->game->analysis->engine_writes(program, scene, &writes);
    array_each (write, &writes)
        array_push(&usages, (Usage){{scene, NOWHERE, 0}, write->reference, write->writer});
    return usages;
}

static void keep_writes(const UsageList *usages, UsageList *writes)
{
    array_each (usage, usages)
        if (reference_writes(&usage->reference)) array_push(writes, *usage);
}

SceneIndex scene_index_take_with(const Program *program, Location also, const Progress *progress)
{
    int scene = also.scene;
    SceneIndex indexed = {.program = program, .scene = scene, .progress = progress};
    SCOPED ReferenceList scratch = {0};
    if (!index_goes_on(&indexed, IGNORED)) return indexed;
    for (int record = 0; record < (int)program_scene(program, scene)->records.count; record++)
        if (!read_record(&indexed, record, also, &scratch)) return indexed;
    program->game->analysis->starts(program, scene, &indexed.starts);
    spread_starts(&indexed);
    SCOPED UsageList engine = engine_usages(program, scene);
    array_push_all(&indexed.usages, &engine);
    SCOPED UsageList anywhere = engine_usages(program, NOWHERE);
    keep_writes(&indexed.usages, &indexed.writes);
    keep_writes(&anywhere, &indexed.writes);
    return indexed;
}

SceneIndex scene_index_take(const Program *program, int scene)
{
    return scene_index_take_with(program, (Location){scene, NOWHERE, 0}, NULL);
}

void scene_index_free(SceneIndex *indexed)
{
    array_each (record, &indexed->records) {
        array_free(&record->reached);
        free(record->dead);
        free(record->in_menu);
    }
    array_free(&indexed->records);
    array_free(&indexed->usages);
    array_free(&indexed->writes);
    array_free(&indexed->starts);
}

const Instruction *index_instruction(const SceneIndex *indexed, const Usage *usage)
{
    if (usage->at.record == NOWHERE || usage->reference.use == USE_GATE) return NULL;
    return flow_find(&indexed->records.items[usage->at.record].reached, usage->at.pc);
}

const char *startable_word(Startable startable)
{
    static const char *const words[] = {"no", "unknown", "yes"};
    return words[startable];
}

void add_start_text(const Program *program, int scene, const Start *start, Text *text)
{
    if (start->kind == START_LOAD) text_add(text, "the scene's load");
    if (start->kind == START_LOOP && !start->detail) text_add(text, "each tick that the player is free");
    if (start->kind == START_TILE) text_printf(text, "stepping on tile %d, %d", start->x, start->z);
    if (start->detail) text_add(text, start->detail);
    if (start->kind != START_TALK) return;
    const Record *record = program_record(program, (Location){scene, start->record, 0});
    text_add_char(text, ' ');
    symbols_add_both(&program->symbols, text, KIND_CONTEXT, record->context, scene);
    if (start->x != NOWHERE) text_printf(text, " at %d, %d", start->x, start->z);
}

const Start *index_start(const SceneIndex *indexed, int record, StartKind kind)
{
    array_each (start, &indexed->starts)
        if (start->record == record && start->kind == kind) return start;
    return NULL;
}

void index_find_writers(const SceneIndex *indexed, const Reference *flag, UsageList *writers)
{
    array_each (write, &indexed->writes)
        if (write->reference.value == flag->value && reference_touches(&write->reference, flag))
            array_push(writers, *write);
}

bool index_visit(Program *program, int scene, IndexVisitor *visit, void *data, const Progress *progress,
                 Error *error)
{
    SCOPED IntList scenes = scene == NOWHERE ? program_all_scenes(program) : (IntList){0};
    if (scene != NOWHERE) array_push(&scenes, scene);
    for (size_t i = 0; i < scenes.count; i++) {
        const Progress own = {progress_report_part,
                              &(ProgressPart){progress, "reading scenes", i, scenes.count}};
        SCOPED_BY(scene_index_free)
        SceneIndex indexed = scene_index_take_with(program, (Location){scenes.items[i], NOWHERE, 0}, &own);
        if (!index_goes_on(&indexed, error)) return false;
        visit(data, &indexed);
        if (!index_goes_on(&indexed, error)) return false;
    }
    return true;
}
