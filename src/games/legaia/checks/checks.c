/* The faults that only field scripts can have. */
#include "games/legaia/checks/checks.h"
#include "games/legaia/formats/map.h"
#include "games/legaia/ops/ops.h"
#include "games/legaia/wording/wording.h"

static Location location_in(const Code *code, const Instruction *instruction)
{
    return (Location){code->scene, code->record, instruction->pc};
}

static void check_spawn(const Code *code, const Instruction *instruction, FindingList *findings)
{
    Reading reading = reading_of(code, instruction);
    const FieldScene *scene = field_scene(code->program, code->scene);
    Location at = location_in(code, instruction);
    Concern concern = reading.form->effects.concern;
    if (concern == CONCERN_EFFECT && scene->prescript.size) {
        int32_t effect = reading_effect(&reading);
        if (effect < 1 || effect >= scene->record_count - scene->first_effect)
            findings_add(findings, SEVERITY_ERROR, "no-record", at,
                         "FX[%d] is no effect program of this scene", effect);
    }
    if (concern != CONCERN_CUTSCENE && concern != CONCERN_PLACEMENT && concern != CONCERN_SPLIT) return;
    bool of_actor = concern == CONCERN_PLACEMENT;
    int id = reading_value(&reading, of_actor                   ? "who"
                                     : concern == CONCERN_SPLIT ? "arg2"
                                                                : "record"),
        index = 0;
    if (scene->man.total &&
        (id >= scene->man.total ||
         man_partition(&scene->man, id, &index) != (of_actor ? PARTITION_PLACEMENTS : PARTITION_CUTSCENES)))
        findings_add(findings, SEVERITY_ERROR, "no-record", at, "0x%02x is no %s of this scene", id,
                     of_actor ? "actor" : "cutscene");
}

bool field_hands_over(const Code *code, const Instruction *instruction)
{
    const Effects *effects = &form_of(instruction)->effects;
    if (effects->access != SETS) return effects->traits & HANDS_OVER;
    Reading reading = reading_of(code, instruction);
    return reading_names(&reading, KIND_CFLAG, CFLAG_ENGAGED | CFLAG_DEAD);
}

/* The game's tick is never shorter than the stub's. */
bool field_is_too_short(const Code *code, const Instruction *instruction)
{
    if (!(form_of(instruction)->effects.traits & TIMED)) return false;
    Reading reading = reading_of(code, instruction);
    return reading_value(&reading, "frames") <= DEFAULT_DT;
}

static bool has_effect(const Reading *reading, int target)
{
    return reading->form->flow != FLOW_STOP && !reading->instruction->invalid &&
           !reading->instruction->target_count && !(reading->form->effects.traits & INERT);
}

bool find_on_way(const Code *code, int32_t pc, ReadingTest *sought, ReadingTest *barrier, int target,
                 Instruction *found)
{
    SCOPED IntList queue = {0};
    SCOPED_BY(map_free) Map seen = {0};
    array_push(&queue, pc);
    for (size_t next = 0; next < queue.count; next++) {
        pc = queue.items[next];
        if (!code_holds(code, pc) || map_find(&seen, (uint32_t)pc)) continue;
        map_put(&seen, (uint32_t)pc, true);
        *found = field_decode(code, pc, 0);
        if (!found->mnemonic) continue;
        Reading reading = reading_of(code, found);
        if (sought(&reading, target)) return true;
        if (barrier && barrier(&reading, target)) continue;
        if (found->falls_through && !found->ends_turn && reading.form->flow != FLOW_CHOICE)
            array_push(&queue, instruction_end(found));
        for (size_t i = 0; i < found->target_count; i++)
            array_push(&queue, found->targets[i]);
    }
    return false;
}

static void check_last_page(const Code *code, const Instruction *page, FindingList *findings)
{
    Instruction lost;
    if (!find_on_way(code, instruction_end(page), has_effect, NULL, NO_CONTEXT, &lost)) return;
    SCOPED Text row = {0};
    code_add_row(code, &lost, &row);
    findings_add(
        findings, SEVERITY_WARNING, "ends-early", location_in(code, page),
        "this text ends the cutscene, which never gets to `%s`; a `nop.25` after the text would let it go on",
        text_string(&row));
}

/* A chest gives one item and names it. Records that give several are passed over, as their text cannot be
 * paired. */
static void check_chest(const Code *code, const InstructionList *live, FindingList *findings)
{
    const Instruction *gift = NULL;
    SCOPED ReferenceList references = {0};
    array_each (instruction, live)
        if (instruction->mnemonic && !gift && form_of(instruction)->effects.access == GIVES)
            gift = instruction;
    array_each (instruction, live)
        if (gift && instruction->mnemonic) field_references(code, instruction, &references);

    enum { GIVEN = 1, NAMED = 2, OTHERWISE_USED = 4 };
    uint8_t items[UINT8_MAX + 1] = {0};
    array_each (item, &references)
        if (item->kind == KIND_ITEM)
            items[item->id] |= item->use == USE_GIVE ? GIVEN : item->use == USE_SHOW ? NAMED : OTHERWISE_USED;
    int given = NOWHERE, named = NOWHERE, gifts = 0;
    for (int item = 0; item <= UINT8_MAX; item++) {
        gifts += items[item] & GIVEN;
        if ((items[item] & (GIVEN | NAMED)) == GIVEN) given = item;
        if (items[item] == NAMED) named = item;
    }
    if (!gift || gifts != 1 || given == NOWHERE || named == NOWHERE) return;

    SCOPED Text words = {0};
    symbols_add_both(&code->program->symbols, &words, KIND_ITEM, given, code->scene);
    text_add(&words, ", but its text names item ");
    symbols_add_both(&code->program->symbols, &words, KIND_ITEM, named, code->scene);
    findings_add(findings, SEVERITY_WARNING, "chest", location_in(code, gift), "it gives item %s",
                 text_string(&words));
}

/* Once for each scene, as an untranslated one has nothing else. */
static void note_leftover_text(const Code *code, const Instruction *line, FindingList *findings)
{
    array_each (finding, findings)
        if (finding->at.scene == code->scene && same(finding->rule, "japanese")) return;
    findings_add(findings, SEVERITY_NOTE, "japanese", location_in(code, line),
                 "%s has Japanese lines, which this release cannot show; `xref op text.japanese` lists them.",
                 program_scene(code->program, code->scene)->name);
}

void field_check_record(const Code *code, const InstructionList *live, FindingList *findings)
{
    array_each (instruction, live) {
        if (!instruction->mnemonic) continue;
        const Form *form = form_of(instruction);
        if (form->flow == FLOW_STOP)
            findings_add(findings, SEVERITY_ERROR, "undecodable", location_in(code, instruction),
                         "this byte is no instruction; the game would show what follows as text");
        if (form == &field_forms[FORM_LEFTOVER_TEXT]) note_leftover_text(code, instruction, findings);
        if (form->effects.concern) check_spawn(code, instruction, findings);
        if (instruction_ending(instruction) == ENDED_BY_TEXT && field_runs_once(code))
            check_last_page(code, instruction, findings);
    }
    check_chest(code, live, findings);
    check_options(code, live, findings);
    if (code_set(code) != SET_FIELD) return;
    check_hangs(code, live, findings);
    check_slips(code, live, findings);
}

static void check_pool(const Program *program, int scene, Bytes map, FindingList *findings)
{
    const Man *man = &field_scene(program, scene)->man;
    int count =
        MAX(man->counts[PARTITION_PLACEMENTS] - 1, 0) + (map.size ? 0 : man->counts[PARTITION_OBJECTS]);
    MapObject object;
    for (int cursor = 0; map_next_object(map, &cursor, &object);)
        count += object.record != MAP_SCENERY && object.record < man->total;
    if (count > POOL_CONTEXTS)
        findings_add(findings, SEVERITY_ERROR, "too-many", (Location){scene, NOWHERE, 0},
                     "it has %d actors and objects, and the game has room for %d; the last of them and the "
                     "system script never start",
                     count, POOL_CONTEXTS);
}

/* The files of a scene share its map, so a row is sound if any of them has its record. It is reported for the
 * first of them. */
void field_check_triggers(const Program *program, int scene, FindingList *findings)
{
    const FieldScene *details = field_scene(program, scene);
    int cutscenes = 0, records = 0;
    SCOPED Buffer map = {0};
    bool has_map = field_read_map(field_program(program), details, &map);
    check_pool(program, scene, has_map ? buffer_bytes(&map) : (Bytes){0}, findings);
    if (details->first_effect > MAX(details->man.total, 1) &&
        !details->man.sections[MAN_ENCOUNTER_SECTION].size)
        findings_add(findings, SEVERITY_WARNING, "no-section", (Location){scene, NOWHERE, 0},
                     "section 0 is empty, so the game never finds the idle motion after it; for no random "
                     "battles, give it `.byte 8, 4, 12, 0, 0, 0`");
    array_each (file, &field_program(program)->scenes) {
        if (file != details && (!file->block || file->block != details->block)) continue;
        if (file < details) return;
        cutscenes = MAX(cutscenes, file->man.counts[PARTITION_CUTSCENES]);
        records = MAX(records, file->man.total);
    }
    Location at = {scene, NOWHERE, 0};
    Trigger row, first;
    for (size_t i = 0; map_trigger(buffer_bytes(&map), TRIGGER_RECORD, i, &row); i++) {
        if (row.gate && row.record >= cutscenes &&
            map_trigger_at(buffer_bytes(&map), TRIGGER_RECORD, row.x, row.z, &first) && first.gate &&
            first.record == row.record)
            findings_add(findings, SEVERITY_ERROR, "no-record", at,
                         "tile %d, %d starts P2[%d], which is no cutscene of this scene", row.x, row.z,
                         row.record);
    }
    MapObject object;
    for (int cursor = 0; map_next_object(buffer_bytes(&map), &cursor, &object);)
        if (object.record >= records)
            findings_add(findings, SEVERITY_WARNING, "no-record", at,
                         "the object on tile %d, %d has script 0x%02x, which is no record of this scene",
                         object.position.x / TILE_SIZE, object.position.z / TILE_SIZE, object.record);
}
