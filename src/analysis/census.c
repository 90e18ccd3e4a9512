#include "analysis/census.h"

Usage census_usage(const Census *census, int record, const Instruction *instruction, Reference reference)
{
    const RecordCensus *own = &census->records.items[record];
    return (Usage){{census->scene, record, instruction->pc},
                   reference,
                   NULL,
                   own->dead[instruction - own->reached.items],
                   census_in_menu(census, record, instruction)};
}

/* Marks what follows from the pcs in `queue` within one turn, and moves to `next_turn` those that follow
 * text. */
static void mark_turn(RecordCensus *record, IntList *queue, Ending mark, IntList *next_turn)
{
    const InstructionList *reached = &record->reached;
    while (queue->count) {
        const Instruction *instruction = flow_find(reached, queue->items[--queue->count]);
        if (!instruction || record->dead[instruction - reached->items] != ENDED_BY_YIELD) continue;
        record->dead[instruction - reached->items] = mark;
        for (size_t i = 0; i < instruction->target_count; i++)
            array_push(queue, instruction->targets[i]);
        if (instruction->falls_through && instruction_ending(instruction) != ENDED_BY_YIELD)
            array_push(instruction->ends_turn ? next_turn : queue,
                       instruction->pc + (int32_t)instruction->size);
    }
}

static void mark_dead(RecordCensus *record, int32_t entry)
{
    record->dead = allocate(record->reached.count + 1, sizeof *record->dead);
    if (!record->runs_once) return;
    for (size_t i = 0; i < record->reached.count; i++)
        record->dead[i] = ENDED_BY_YIELD;
    IntList queue = {0}, after_text = {0};
    array_push(&queue, entry);
    mark_turn(record, &queue, NOT_ENDED, &after_text);
    mark_turn(record, &after_text, ENDED_BY_TEXT, &after_text);
    array_free(&queue);
    array_free(&after_text);
}

static void read_record(Census *census, int index, Location also, ReferenceList *scratch)
{
    const Facts *facts = census->program->vm->facts;
    Code code = program_code(census->program, census->scene, index);
    Location at = {census->scene, index, 0};
    if (facts->gates) facts->gates(&code, scratch);
    array_each (gate, scratch)
        array_push(&census->usages, (Usage){at, *gate});
    scratch->count = 0;

    RecordCensus record = {flow_reach(&code, &also.pc, also.record == index), STARTABLE_NO,
                           facts->runs_once && facts->runs_once(&code)};
    mark_dead(&record, program_record(census->program, at)->entry);
    if (facts->developer_menus) record.in_menu = facts->developer_menus(&code, &record.reached);
    array_push(&census->records, record);
    array_each (instruction, &record.reached) {
        if (instruction->mnemonic) facts->references(&code, instruction, scratch);
        array_each (reference, scratch)
            array_push(&census->usages, census_usage(census, index, instruction, *reference));
        scratch->count = 0;
    }
}

int census_started_record(const Census *census, const Reference *reference)
{
    if (reference->kind != KIND_CONTEXT || reference->use != USE_START) return NOWHERE;
    const Scene *scene = program_scene(census->program, census->scene);
    if ((size_t)reference->id < scene->records.count &&
        scene->records.items[reference->id].context == reference->id)
        return reference->id;
    array_each (record, &scene->records)
        if (record->context == reference->id) return (int)(record - scene->records.items);
    return NOWHERE;
}

int census_record_at(const Census *census, int record, int32_t pc)
{
    const Scene *scene = program_scene(census->program, census->scene);
    for (size_t i = 0; census->program->vm->flat_addresses && i < scene->records.count; i++)
        if ((uint32_t)(pc - scene->records.items[i].origin) < scene->records.items[i].size) return (int)i;
    return record;
}

static bool raise_startable(Census *census, int record, Startable startable)
{
    if (record == NOWHERE || census->records.items[record].startable >= startable) return false;
    census->records.items[record].startable = startable;
    return true;
}

/* A record is as startable as the best of those that start it. */
static void spread_starts(Census *census)
{
    array_each (start, &census->starts)
        raise_startable(census, start->record,
                        start->kind == START_UNKNOWN ? STARTABLE_UNKNOWN : STARTABLE_YES);
    for (bool changed = true; changed;) {
        changed = false;
        array_each (usage, &census->usages)
            if (usage->reference.use == USE_START && !usage->dead)
                changed |= raise_startable(census, census_started_record(census, &usage->reference),
                                           census_startable(census, usage));
            else if (reference_leads_on(&usage->reference))
                changed |= raise_startable(census, census_record_at(census, NOWHERE, usage->reference.id),
                                           census_startable(census, usage));
    }
}

void engine_usages(const Program *program, int scene, UsageList *usages)
{
    EngineWriteList writes = {0};
    if (program->vm->facts->engine_writes) program->vm->facts->engine_writes(program, scene, &writes);
    array_each (write, &writes)
        array_push(usages, (Usage){{scene, NOWHERE, 0}, write->reference, write->writer});
    array_free(&writes);
}

Census census_take_with(const Program *program, Location also)
{
    int scene = also.scene;
    Census census = {.program = program, .scene = scene};
    ReferenceList scratch = {0};
    for (int record = 0; record < (int)program_scene(program, scene)->records.count; record++)
        read_record(&census, record, also, &scratch);
    array_free(&scratch);
    program->vm->facts->starts(program, scene, &census.starts);
    spread_starts(&census);
    engine_usages(program, scene, &census.usages);
    return census;
}

Census census_take(const Program *program, int scene)
{
    return census_take_with(program, (Location){scene, NOWHERE, 0});
}

void census_free(Census *census)
{
    array_each (record, &census->records) {
        array_free(&record->reached);
        free(record->dead);
        free(record->in_menu);
    }
    array_free(&census->records);
    array_free(&census->usages);
    array_free(&census->starts);
}

const Instruction *census_instruction(const Census *census, const Usage *usage)
{
    if (usage->at.record == NOWHERE || usage->reference.use == USE_GATE) return NULL;
    return flow_find(&census->records.items[usage->at.record].reached, usage->at.pc);
}

const char *startable_word(Startable startable)
{
    static const char *const words[] = {"no", "unknown", "yes"};
    return words[startable];
}

static void keep_writers(const UsageList *usages, const Reference *flag, UsageList *writers)
{
    array_each (usage, usages) {
        const Reference *write = &usage->reference;
        if (reference_writes(write) && write->value == flag->value && reference_touches(write, flag))
            array_push(writers, *usage);
    }
}

void add_start_text(const Program *program, int scene, const Start *start, Text *text)
{
    if (start->kind == START_LOAD) text_add(text, "the scene's load");
    if (start->kind == START_LOOP && !start->detail) text_add(text, "each tick that the player is free");
    if (start->kind == START_TILE) text_printf(text, "stepping on tile %d, %d", start->x, start->z);
    if (start->detail) text_add(text, start->detail);
    if (start->kind != START_TALK) return;
    const Record *record = program_record(program, (Location){scene, start->record, 0});
    text_add(text, same(record->role, "object") ? "touching " : "talking to ");
    symbols_add_both(&program->symbols, text, KIND_CONTEXT, record->context, scene);
    if (start->x != NOWHERE) text_printf(text, " at %d, %d", start->x, start->z);
}

const Start *census_start(const Census *census, int record, StartKind kind)
{
    array_each (start, &census->starts)
        if (start->record == record && start->kind == kind) return start;
    return NULL;
}

void census_find_writers(const Census *census, const Reference *flag, UsageList *writers)
{
    UsageList anywhere = {0};
    engine_usages(census->program, NOWHERE, &anywhere);
    keep_writers(&census->usages, flag, writers);
    keep_writers(&anywhere, flag, writers);
    array_free(&anywhere);
}

bool census_visit(Program *program, int scene, CensusVisitor *visit, void *data, const Progress *progress,
                  Error *error)
{
    IntList scenes = scene == NOWHERE ? program_all_scenes(program) : (IntList){0};
    if (scene != NOWHERE) array_push(&scenes, scene);
    bool going = true;
    for (size_t i = 0; i < scenes.count; i++) {
        going = progress_report(progress, "reading scenes", i, scenes.count, error);
        if (!going) break;
        Census census = census_take(program, scenes.items[i]);
        visit(data, &census);
        census_free(&census);
    }
    array_free(&scenes);
    return going;
}

bool census_each(Program *program, CensusVisitor *visit, void *data, const Progress *progress, Error *error)
{
    return census_visit(program, NOWHERE, visit, data, progress, error);
}
