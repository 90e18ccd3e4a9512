/* The ways into the scripts, and the ROM around them. */
#include "games/ffl3/analysis/analysis.h"

/* What enters the scripts at `pc` from outside, or NULL. */
static const char *entered_by(const Acc24Program *program, int32_t pc)
{
    if (program->rom.count && pc == ROM_BATTLE) return "a battle";
    if (program->rom.count && pc == ROM_CLASS_CHANGE) return "the field event that changes a class";
    return program->own_code.end && pc == program->own_code.start ? "running your code" : NULL;
}

/* Every part of the user's code is an entry, since a hook that is not loaded may lead to it. */
static void starts(const Program *program, int scene, StartList *starts)
{
    const Acc24Program *own = acc24_program(program);
    SCOPED IntList roots = {0};
    SCOPED InstructionList reached = {0};
    for (StartKind kind = START_ENGINE; kind <= START_UNKNOWN; kind++) {
        array_each (entry, &own->entries) {
            const char *detail = entered_by(own, *entry);
            if (kind == START_ENGINE ? !detail : detail || flow_find(&reached, *entry)) continue;
            array_push(starts, (Start){kind, acc24_locate(program, (uint16_t)*entry).record, *entry, NOWHERE,
                                       NOWHERE, detail ? detail : "nothing in the open files"});
            array_push(&roots, *entry);
            array_free(&reached);
            reached = acc24_walk(acc24_space(program), &roots, true);
        }
    }
}

static bool act_for_start(const Program *program, int scene, const Start *start, bool force, Act *act)
{
    *act = act_verb(game_verb(program->game, VERB_ENTER), start->pc);
    return start->kind != START_LOAD;
}

static void add_spelling(PatternList *patterns, CommandKind kind, int32_t address)
{
    uint8_t mask = address == NOWHERE ? 0 : UINT8_MAX;
    array_push(patterns,
               (Pattern){{kind, (uint8_t)address, (uint8_t)(address >> 8)}, {UINT8_MAX, mask, mask}, 3});
}

/* The processor's code spells a variable's whole address, which is what a raw search can add. */
static void spellings(const Program *program, Kind kind, int32_t id, PatternList *patterns)
{
    if (kind == KIND_VARIABLE && id != NOWHERE)
        array_push(patterns, (Pattern){{(uint8_t)id, (uint8_t)(id >> 8)}, {UINT8_MAX, UINT8_MAX}, 2});
    if (kind == KIND_NATIVE) add_spelling(patterns, CMD_NATIVE, id);
    if (kind == KIND_CODE) {
        add_spelling(patterns, CMD_CALL, id);
        add_spelling(patterns, CMD_GOTO, id);
    }
}

static bool bank(const Program *program, size_t index, Asset *asset, Buffer *bytes)
{
    Bytes rom = buffer_bytes(&acc24_program(program)->rom),
          bank = bytes_slice(rom, index * ROM_BANK_SIZE, ROM_BANK_SIZE);
    if (!bank.size) return false;
    bool is_mapped = index == 0 || index == SCRIPT_BANK;
    *asset = (Asset){(int)index, "", is_mapped, .scene_size = is_mapped ? bank.size : 0,
                     .total = rom.size / ROM_BANK_SIZE};
    buffer_add(bytes, bank);
    return true;
}

/* The game's scripts expect a party and enemies in RAM. The user's own code has no such excuse. */
static const char *excuse(const Machine *machine, Location at)
{
    const Acc24Program *program = acc24_program(machine->program);
    if (!program->rom.count || machine->from_state || acc24_is_placed(program, (uint16_t)at.pc)) return NULL;
    return "the game's scripts need a battle in RAM, so start one with `battle N`, or add --state with a "
           "save state made in one";
}

const Analysis acc24_analysis = {
    .asset_noun = "bank",
    .asset_digits = 2,
    .condition = acc24_condition,
    .disturbs = acc24_disturbs,
    .dialogue = acc24_dialogue,
    .flow_references = acc24_pointer_references,
    .data_uses = acc24_data_uses,
    .spellings = spellings,
    .starts = starts,
    .act_for_start = act_for_start,
    .asset = bank,
    .holds = acc24_holds,
    .remedy = acc24_remedy,
    .excuse = excuse,
    .check_record = acc24_check_record,
    .check_program = acc24_check_program,
};

/* A ROM's words cannot be told from its tables or its machine code, so `diff --code-only` hides nothing. */
static bool row_counts(const Code *code, const Instruction *row, bool code_only, uint64_t *key)
{
    for (uint32_t i = 0; i < row->size; i++)
        if (acc24_is_loaded(code->program, row->pc + (int32_t)i)) return true;
    return false;
}

const Contents acc24_contents = {row_counts};
