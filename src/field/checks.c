/* The faults that only field scripts can have. */
#include "field/facts.h"
#include "field/ops.h"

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

/* Whether the scene may end, or another script take over, because of the instruction. */
static bool hands_over(const Code *code, const Instruction *instruction)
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

/* A jump to itself is how a script waits for the scene to end. */
static void check_stall(const Code *code, const InstructionList *live, const Instruction *stall,
                        FindingList *findings)
{
    array_each (instruction, live)
        if (instruction->mnemonic && hands_over(code, instruction)) return;
    findings_add(findings, SEVERITY_ERROR, "endless-wait", location_in(code, stall),
                 "it jumps to itself for ever, and nothing in this record leaves the scene");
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

void field_check_record(const Code *code, const InstructionList *live, FindingList *findings)
{
    bool stall_checked = false;
    array_each (instruction, live) {
        if (!instruction->mnemonic) continue;
        const Form *form = form_of(instruction);
        if (form->flow == FLOW_STOP)
            findings_add(findings, SEVERITY_ERROR, "undecodable", location_in(code, instruction),
                         "this byte is no instruction; the game would show what follows as text");
        if (form->does.execute == op_script_spawn || form->does.execute == op_actor_spawn)
            check_spawn(code, instruction, findings);
        if (form->flow == FLOW_JUMP && instruction->targets[0] == instruction->pc && !stall_checked) {
            check_stall(code, live, instruction, findings);
            stall_checked = true;
        }
    }
    check_chest(code, live, findings);
}
