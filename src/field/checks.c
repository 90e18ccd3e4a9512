/* The faults that only field scripts can have. */
#include "field/facts.h"
#include "field/host.h"
#include "field/ops.h"
#include "formats/map.h"

static const Form *form_of(const Instruction *instruction)
{
    return ((const Shape *)instruction->form)->form;
}

static Location location_in(const Code *code, const Instruction *instruction)
{
    return (Location){code->scene, code->record, instruction->pc};
}

static void check_spawn(const Code *code, const Instruction *instruction, FindingList *findings)
{
    const Man *man = &field_scene(code->program, code->scene)->man;
    bool of_cutscene = form_of(instruction)->does.execute == op_script_spawn;
    Reading reading = reading_of(code, instruction);
    int id = reading_value(&reading, of_cutscene ? "record" : "who"), index = 0;
    if (!man->total || (id < man->total && man_partition(man, id, &index) ==
                                               (of_cutscene ? PARTITION_CUTSCENES : PARTITION_PLACEMENTS)))
        return;
    findings_add(findings, SEVERITY_ERROR, "no-record", location_in(code, instruction),
                 "0x%02x is no %s of this scene", id, of_cutscene ? "cutscene" : "actor");
}

bool field_hands_over(const Code *code, const Instruction *instruction)
{
    Semantics *execute = form_of(instruction)->does.execute;
    if (execute == op_cflag_set) {
        Reading reading = reading_of(code, instruction);
        return flag_mask(reading_value(&reading, "cflag")) & (CFLAG_ENGAGED | CFLAG_DEAD);
    }
    return execute == op_scene_change || execute == op_fmv_play || execute == op_game_over ||
           execute == op_minigame_start || execute == op_battle_start || execute == op_script_spawn ||
           same(instruction->mnemonic, "menu.to_title");
}

/* The game's tick is never shorter than the stub's. */
bool field_is_too_short(const Code *code, const Instruction *instruction)
{
    if (form_of(instruction)->does.execute != op_wait) return false;
    Reading reading = reading_of(code, instruction);
    return reading_value(&reading, "frames") <= DEFAULT_DT;
}

static bool has_effect(const Instruction *instruction)
{
    const Form *form = form_of(instruction);
    return form->flow != FLOW_STOP && !instruction->invalid && !instruction->target_count &&
           form->does.execute != op_nop && form->does.execute != op_yield && form->does.execute != op_wait;
}

/* Finds the first instruction with an effect among those that would run if the turn went on after `page`. */
static bool find_lost_effect(const Code *code, const Instruction *page, Instruction *lost)
{
    IntList queue = {0};
    Map seen = {0};
    bool found = false;
    array_push(&queue, page->pc + (int32_t)page->size);
    for (size_t next = 0; next < queue.count && !found; next++) {
        int32_t pc = queue.items[next];
        if (!code_holds(code, pc) || map_find(&seen, (uint32_t)pc)) continue;
        map_put(&seen, (uint32_t)pc, true);
        *lost = field_decode(code, pc, 0);
        found = lost->mnemonic && has_effect(lost);
        if (lost->falls_through && !lost->ends_turn) array_push(&queue, pc + (int32_t)lost->size);
        for (size_t i = 0; i < lost->target_count; i++)
            array_push(&queue, lost->targets[i]);
    }
    array_free(&queue);
    map_free(&seen);
    return found;
}

static void check_last_page(const Code *code, const Instruction *page, FindingList *findings)
{
    Instruction lost;
    if (!find_lost_effect(code, page, &lost)) return;
    Text row = {0};
    code_add_row(code, &lost, &row);
    findings_add(
        findings, SEVERITY_WARNING, "ends-early", location_in(code, page),
        "this text ends the cutscene, which never gets to `%s`; a `nop.25` after the text would let it go on",
        text_string(&row));
    array_free(&row);
}

/* A chest gives one item and names it. Records that give several are passed over, as their text cannot be
 * paired. */
static void check_chest(const Code *code, const InstructionList *live, FindingList *findings)
{
    const Instruction *gift = NULL;
    ReferenceList references = {0};
    array_each (instruction, live)
        if (instruction->mnemonic && form_of(instruction)->does.execute == op_item_give && !gift)
            gift = instruction;
    array_each (instruction, live)
        if (gift && instruction->mnemonic) field_references(code, instruction, &references);

    enum { GIVEN = 1, NAMED = 2, OTHERWISE_USED = 4 };
    uint8_t items[UINT8_MAX + 1] = {0};
    array_each (item, &references)
        if (item->kind == KIND_ITEM)
            items[item->id] |= item->use == USE_GIVE ? GIVEN : item->use == USE_SHOW ? NAMED : OTHERWISE_USED;
    array_free(&references);
    int given = NOWHERE, named = NOWHERE, gifts = 0;
    for (int item = 0; item <= UINT8_MAX; item++) {
        gifts += items[item] & GIVEN;
        if ((items[item] & (GIVEN | NAMED)) == GIVEN) given = item;
        if (items[item] == NAMED) named = item;
    }
    if (!gift || gifts != 1 || given == NOWHERE || named == NOWHERE) return;

    Text words = {0};
    symbols_add_both(&code->program->symbols, &words, KIND_ITEM, given, code->scene);
    text_add(&words, ", but its text names item ");
    symbols_add_both(&code->program->symbols, &words, KIND_ITEM, named, code->scene);
    findings_add(findings, SEVERITY_WARNING, "chest", location_in(code, gift), "it gives item %s",
                 text_string(&words));
    array_free(&words);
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
        if (form->does.execute == op_script_spawn || form->does.execute == op_actor_spawn)
            check_spawn(code, instruction, findings);
        if (instruction_ending(instruction) == ENDED_BY_TEXT && field_runs_once(code))
            check_last_page(code, instruction, findings);
    }
    check_chest(code, live, findings);
}

/* The files of a scene share its map, so a row is sound if any of them has its record. It is reported for the
 * first of them. */
void field_check_triggers(const Program *program, int scene, FindingList *findings)
{
    const FieldScene *details = field_scene(program, scene);
    int cutscenes = 0, records = 0;
    array_each (file, &field_program(program)->scenes) {
        if (file->block != details->block) continue;
        if (file < details) return;
        cutscenes = MAX(cutscenes, file->man.counts[PARTITION_CUTSCENES]);
        records = MAX(records, file->man.total);
    }
    Buffer map = {0};
    if (details->block) block_read_map(&field_program(program)->archive, details->block, &map);
    Location at = {scene, NOWHERE, 0};
    Trigger row, first;
    for (size_t i = 0; map_trigger(buffer_bytes(&map), TRIGGER_RECORD, i, &row); i++) {
        if (row.record < (row.gate ? cutscenes : records)) continue;
        if (!row.gate)
            findings_add(findings, SEVERITY_WARNING, "no-record", at,
                         "the object on tile %d, %d has script 0x%02x, which is no record of this scene",
                         row.x, row.z, row.record);
        else if (map_trigger_at(buffer_bytes(&map), TRIGGER_RECORD, row.x, row.z, &first) && first.gate &&
                 first.record == row.record)
            findings_add(findings, SEVERITY_ERROR, "no-record", at,
                         "tile %d, %d starts P2[%d], which is no cutscene of this scene", row.x, row.z,
                         row.record);
    }
    array_free(&map);
}
