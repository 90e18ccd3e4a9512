#include "analysis/check/check.h"

#include "base/match.h"

typedef struct {
    Report *report;
    int scene;       /* the only one to report on, or NOWHERE */
    UsageList tests; /* of story flags */
    StallList stalls;
    Map setter; /* by story flag: the one record that sets it, SEVERAL or ONLY_DEAD_CODE */
} Checker;

enum { SEVERAL = 0, ONLY_DEAD_CODE = 1 };

static uint64_t record_key(Location at)
{
    return at.record == NOWHERE ? SEVERAL : (uint64_t)(at.scene + 1) << 32 | (uint32_t)at.record;
}

static void note_setters(Checker *checker, const UsageList *usages)
{
    array_each (usage, usages) {
        const Reference *flag = &usage->reference;
        if (!reference_is_story_flag(flag) || !reference_writes(flag) || !flag->value) continue;
        for (int32_t id = flag->id; id <= flag->id + flag->more; id++) {
            const uint64_t *known = map_find(&checker->setter, (uint32_t)id);
            uint64_t key = usage->dead ? ONLY_DEAD_CODE : record_key(usage->at);
            if (known && usage->dead) continue;
            map_put(&checker->setter, (uint32_t)id,
                    !known || *known == key || *known == ONLY_DEAD_CODE ? key : SEVERAL);
        }
    }
}

static bool is_ended_from_afar(const Checker *checker, const Stall *stall)
{
    array_each (awaited, &stall->awaited) {
        const uint64_t *setter = map_find(&checker->setter, (uint32_t)awaited->flag.id);
        if (awaited->from_afar && setter && *setter != record_key(stall->at) && *setter != ONLY_DEAD_CODE)
            return true;
    }
    return false;
}

static void report_stall(Report *report, const Stall *stall)
{
    SCOPED Text flags = {0};
    array_each (awaited, &stall->awaited)
        text_printf(&flags, "%s%s", flags.count ? " or " : "",
                    condition_of_flag(report->program, stall->at.scene, &awaited->flag).words);
    bool several = stall->awaited.count > 1;
    findings_add(&report->findings, SEVERITY_ERROR, "endless-wait", stall->at,
                 "it waits until %s, and nothing can %s %s meanwhile", text_string(&flags),
                 several ? "change" : flag_state(stall->awaited.items[0].flag.value),
                 several ? "them" : "it");
}

static void report_never_set(Report *report, const Usage *test)
{
    bool is_gate = test->reference.use == USE_GATE;
    SCOPED Text name = {0};
    reference_add_name(report->program, test->at.scene, &test->reference, &name);
    findings_add(&report->findings, SEVERITY_WARNING, "never-set", test->at, "%s %s, but %s",
                 text_string(&name), is_gate ? "is a gate of this record" : "is tested",
                 report->program->has_archive ? "no script sets it" : "no script in this file sets it");
    array_last(&report->findings)->of_header = is_gate;
}

/* A test that is part of an endless wait needs no warning of its own. */
static void check_flags(const Checker *checker)
{
    SCOPED_BY(map_free) Map stalled = {0};
    array_each (stall, &checker->stalls) {
        if (is_ended_from_afar(checker, stall)) continue;
        report_stall(checker->report, stall);
        array_each (awaited, &stall->awaited)
            if (reference_is_story_flag(&awaited->flag))
                map_put(&stalled, (uint32_t)awaited->flag.id, record_key(stall->at));
    }
    if (checker->report->is_excerpt) {
        findings_add(&checker->report->findings, SEVERITY_NOTE, "not-examined", NO_LOCATION,
                     "Not examined: whether other scenes set the flags that it tests.");
        return;
    }
    array_each (test, &checker->tests) {
        const uint64_t *waiter = map_find(&stalled, (uint32_t)test->reference.id);
        if (!map_find(&checker->setter, (uint32_t)test->reference.id) &&
            !(waiter && *waiter == record_key(test->at)))
            report_never_set(checker->report, test);
    }
}

static bool can_address(const Flowchart *chart, int vertex, int context)
{
    const Analysis *analysis = chart->indexed->program->game->analysis;
    Code code = flowchart_code(chart, vertex);
    return !analysis->can_address || analysis->can_address(&code, &chart->indexed->starts, context);
}

static void check_references(Checker *checker, const Flowchart *chart, int index)
{
    const Vertex *vertex = &chart->vertices.items[index];
    Report *report = checker->report;
    usages_each (usage, vertex) {
        const Reference *reference = &usage->reference;
        if (reference->use == USE_ACT && !can_address(chart, index, reference->id))
            findings_add(
                &report->findings, SEVERITY_ERROR, "no-context", usage->at,
                "its prefix names 0x%02x, which is no actor or object of this scene, so it waits for ever",
                reference->id);
        if (reference->use == USE_EXIT)
            array_push(&report->exits,
                       (Exit){usage->at, NOWHERE, *reference, index_can_happen(chart->indexed, usage)});
        if (reference_is_story_flag(reference) && reference->use == USE_TEST)
            array_push(&checker->tests, *usage);
    }
}

static void check_decoding(const Code *code, const Instruction *instruction, bool resumes,
                           FindingList *findings)
{
    Location at = {code->scene, code->record, instruction->pc};
    bool runs_off = instruction->falls_through && !code_holds(code, instruction_end(instruction)) &&
                    !program_scene(code->program, code->scene)->loose;
    if (!instruction->mnemonic)
        findings_add(findings, SEVERITY_ERROR, "undecodable", at,
                     "this instruction is cut off by the end of its record");
    else if (instruction->invalid)
        findings_add(findings, SEVERITY_ERROR, "undecodable", at, "this is no valid instruction");
    else if (runs_off && !instruction->ends_turn)
        findings_add(findings, SEVERITY_ERROR, "runs-off", at,
                     "the script runs on past the end of its record");
    else if (runs_off && resumes)
        findings_add(findings, SEVERITY_WARNING, "runs-off", at,
                     "the script's next turn would start past the end of its record");
}

static const char *jump_fault(const Code *code, const uint8_t *marks, int32_t target)
{
    Landing landing = flow_landing(code, marks, target);
    if (landing == LANDS_AT_END && program_scene(code->program, code->scene)->loose) return NULL;
    if (landing >= LANDS_AT_END) return "outside its record";
    if (target < code_record(code)->entry) return "into its record's header";
    return landing == LANDS_IN_ROW ? "into the middle of an instruction" : NULL;
}

static void check_jumps(const Code *code, const InstructionList *live, FindingList *findings)
{
    SCOPED uint8_t *marks = flow_mark(code, live);
    array_each (instruction, live) {
        for (size_t i = 0; i < instruction->target_count; i++) {
            const char *where = jump_fault(code, marks, instruction->targets[i]);
            if (where)
                findings_add(findings, SEVERITY_ERROR, "bad-jump",
                             (Location){code->scene, code->record, instruction->pc}, "it jumps %s", where);
        }
    }
}

typedef struct {
    int32_t start, end;
} Bounds;

/* Where records share a space, each is a region of memory, whose scripts lie between its first and last. */
static Bounds script_bounds(const Code *code, const InstructionList *reached)
{
    Bounds bounds = {code_record(code)->entry, code_end(code)};
    if (!code->program->type->shares_space) return bounds;
    bounds = (Bounds){bounds.end, bounds.start};
    array_each (instruction, reached)
        if (instruction->mnemonic)
            bounds =
                (Bounds){MIN(bounds.start, instruction->pc), MAX(bounds.end, instruction_end(instruction))};
    return bounds;
}

static void measure(Report *report, const Code *code, const InstructionList *reached)
{
    Bounds script = script_bounds(code, reached);
    int32_t end = script.start;
    report->records += script.start < script.end || !code->program->type->shares_space;
    report->script_bytes += (size_t)MAX(script.end - script.start, 0);
    array_each (instruction, reached) {
        int32_t after = instruction_end(instruction);
        if (!instruction->mnemonic || instruction->invalid || after <= end) continue;
        report->decoded_bytes += (size_t)(after - MAX(end, instruction->pc));
        end = after;
    }
}

static void check_record(Checker *checker, const Flowchart *chart, int record)
{
    const SceneIndex *indexed = chart->indexed;
    const Analysis *analysis = indexed->program->game->analysis;
    FindingList *findings = &checker->report->findings;
    Code code = program_code(indexed->program, indexed->scene, record);
    Location at = {indexed->scene, record, 0};
    if (program_record(indexed->program, at)->isa->in_background &&
        indexed->records.items[record].startable == STARTABLE_NO)
        return; /* it may be data, or a leftover */
    if (program_record(indexed->program, at)->problem) {
        findings_add(findings, SEVERITY_ERROR, "damaged", at, "%s",
                     program_record(indexed->program, at)->problem);
        array_last(findings)->of_header = true;
    }

    SCOPED InstructionList live = {0};
    bool shares_space = indexed->program->type->shares_space;
    bool resumes = !indexed->records.items[record].runs_once;
    for (int index = chart->first_vertex.items[record]; index < chart->first_vertex.items[record + 1];
         index++) {
        const Vertex *vertex = &chart->vertices.items[index];
        if (!progress_step(indexed->progress, "checking", (uint64_t)index, 0, IGNORED)) return;
        if (vertex->dead) continue;
        array_push(&live, *vertex->instruction);
        if (!shares_space) check_decoding(&code, vertex->instruction, resumes, findings);
        check_references(checker, chart, index);
    }
    if (!shares_space) check_jumps(&code, &live, findings);
    if (analysis->check_record) analysis->check_record(&code, &live, findings);
    if (!program_record(indexed->program, at)->isa->in_background)
        measure(checker->report, &code, &indexed->records.items[record].reached);
}

static void check_scene(void *data, const SceneIndex *indexed)
{
    Checker *checker = data;
    note_setters(checker, &indexed->usages);
    if (checker->scene != NOWHERE && checker->scene != indexed->scene) return;
    SCOPED_BY(flowchart_free) Flowchart chart = flowchart_new(indexed);
    for (int record = 0; record < (int)indexed->records.count && index_goes_on(indexed, IGNORED); record++)
        check_record(checker, &chart, record);
    if (!index_goes_on(indexed, IGNORED)) return;
    check_flow(&chart, &checker->report->findings, &checker->stalls);
    array_each (usage, &indexed->usages) {
        if (usage->reference.use != USE_GATE) continue;
        array_push(&checker->tests, *usage);
        array_last(&checker->tests)->at.pc = program_record(indexed->program, usage->at)->entry;
    }
    const Analysis *analysis = indexed->program->game->analysis;
    if (!index_goes_on(indexed, IGNORED)) return;
    if (analysis->check_scene)
        analysis->check_scene(indexed->program, indexed->scene, &checker->report->findings);
    check_text(checker->report, indexed->scene);
    checker->report->scenes++;
}

/* That scene has a finding of its own. */
static bool leads_to_damage(const Program *program, const Exit *exit)
{
    SCOPED char *name = copy_chars((const char *)exit->reference.name.data, exit->reference.name.size);
    return program_find_damage(program, name);
}

static void check_exits(Report *report)
{
    const Program *program = report->program;
    SCOPED_BY(map_free) Map by_number = {0};
    array_each (scene, &program->scenes)
        if (!map_find(&by_number, (uint32_t)(*scene)->number))
            map_put(&by_number, (uint32_t)(*scene)->number, (uint64_t)(*scene)->index);
    array_each (exit, &report->exits) {
        const uint64_t *found =
            exit->reference.id == NOWHERE ? NULL : map_find(&by_number, (uint32_t)exit->reference.id);
        if (found) exit->to = (int)*found;
        if (!found && program->has_archive && !leads_to_damage(program, exit))
            findings_add(&report->findings, SEVERITY_ERROR, "no-scene", exit->at,
                         "it leaves for \"%.*s\", which is no scene of this disc",
                         (int)exit->reference.name.size, (const char *)exit->reference.name.data);
    }
    if (report->exits.count && !program->has_archive)
        findings_add(&report->findings, SEVERITY_NOTE, "not-examined", NO_LOCATION,
                     "Not examined: whether the scenes that it leaves for exist.");
}

static void report_damaged_scenes(Report *report)
{
    array_each (damage, &report->program->damaged) {
        SCOPED Text text = {0};
        damage_add_text(damage, &text);
        findings_add(&report->findings, SEVERITY_ERROR, "damaged", NO_LOCATION, "%s", text_string(&text));
    }
}

/* A name that the user has noted over another is only a new name. */
static void check_flag_names(Report *report)
{
    SCOPED_BY(map_free) Map first = {0};
    const Symbols *symbols = &report->program->symbols;
    array_each (symbol, &symbols->all) {
        if (kind_class(symbol->kind) != CLASS_STORY_FLAG || symbol->built_in || symbol->noted) continue;
        const uint64_t *known = map_find(&first, (uint64_t)symbol->id);
        if (!known) map_put(&first, (uint64_t)symbol->id, (uint64_t)(symbol - symbols->all.items));
        if (!known || same(symbols->all.items[*known].name, symbol->name)) continue;
        SCOPED Text flag = {0};
        Reference named = reference_to(symbol->kind, (int32_t)symbol->id, USE_OTHER);
        reference_add_place(&named, &flag);
        findings_add(&report->findings, SEVERITY_WARNING, "two-names", NO_LOCATION,
                     "%s and %s are both %s, so to set one is to set the other",
                     symbols->all.items[*known].name, symbol->name, text_string(&flag));
    }
}

bool check_program(Program *program, int scene, Report *report, const Progress *progress, Error *error)
{
    Checker checker = {report, scene};
    report->program = program;
    SCOPED UsageList engine = engine_usages(program, NOWHERE);
    note_setters(&checker, &engine);
    bool ok = index_visit(program, NOWHERE, check_scene, &checker, progress, error);
    if (ok) {
        check_flags(&checker);
        check_flag_names(report);
        check_exits(report);
        check_translation(report, scene);
        if (scene == NOWHERE) report_damaged_scenes(report);
        if (program->game->analysis->check_program && scene == NOWHERE)
            program->game->analysis->check_program(program, &report->findings);
    }
    array_free(&checker.tests);
    array_each (stall, &checker.stalls)
        array_free(&stall->awaited);
    array_free(&checker.stalls);
    map_free(&checker.setter);
    return ok;
}

typedef struct {
    Finding finding;
    int64_t entry; /* of its scene; those with no scene come last */
} PlacedFinding;

static int in_game_order(const void *a, const void *b)
{
    const PlacedFinding *placed[] = {a, b};
    const Finding *first = &placed[0]->finding, *second = &placed[1]->finding;
    int order = ORDER(first->severity == SEVERITY_NOTE, second->severity == SEVERITY_NOTE);
    if (!order) order = ORDER(placed[0]->entry, placed[1]->entry);
    if (!order) order = ORDER(first->at.record, second->at.record);
    if (!order) order = ORDER(first->at.pc, second->at.pc);
    return order ? order : natural_order(first->message, second->message);
}

void report_sort(Report *report)
{
    SCOPED ARRAY(PlacedFinding) placed = {0};
    array_each (finding, &report->findings) {
        int scene = finding->at.scene;
        int64_t entry = scene == NOWHERE ? INT64_MAX : program_scene(report->program, scene)->entry;
        array_push(&placed, (PlacedFinding){*finding, entry});
    }
    array_sort(&placed, in_game_order);
    for (size_t i = 0; i < placed.count; i++)
        report->findings.items[i] = placed.items[i].finding;
}

void report_free(Report *report)
{
    findings_free(&report->findings);
    array_free(&report->exits);
}
