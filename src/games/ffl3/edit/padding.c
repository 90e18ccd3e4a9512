#include "games/ffl3/edit/padding.h"

#include "games/ffl3/analysis/analysis.h"

#define MARK_WORD "END"

enum { MARK_SIZE = 5 };
enum { TABLE_REACH = 256, HACK_SIZE = 1024 };

typedef struct {
    const uint8_t *space;
    InstructionList commands;
} ScriptBanks;

static ScriptBanks banks_of(const uint8_t *space, const IntList *entries)
{
    return (ScriptBanks){space, acc24_walk(space, entries, true)};
}

static void banks_free(ScriptBanks *banks)
{
    array_free(&banks->commands);
}

/* Where the last command that starts before `address` ends; 0 if there is none. */
static int32_t code_end_before(const ScriptBanks *banks, int32_t address)
{
    int index = flow_index_at(&banks->commands, address - 1);
    return index == NOWHERE ? 0 : instruction_end(&banks->commands.items[index]);
}

/* Padding ends a bank, or is longer than any table of the game's. Its first byte may close real code. */
static StretchList find_runs(const uint8_t *space)
{
    enum { SURELY_PADDING = 512 };
    StretchList runs = {0};
    for (int32_t start = 0, end; start < ROM_END; start = end) {
        for (end = start + 1; end % ROM_BANK_SIZE && space[end] == space[start];)
            end++;
        if ((space[start] == 0 || space[start] == UINT8_MAX) && end > start + 1 &&
            (end % ROM_BANK_SIZE == 0 || end - start >= SURELY_PADDING))
            array_push(&runs, (Stretch){start + 1, end});
    }
    return runs;
}

/* What the mark that ends at `end` claims; empty if there is none. */
static Stretch claim_ending_at(const uint8_t *space, int32_t end)
{
    if (end < MARK_SIZE || memcmp(space + end - strlen(MARK_WORD), MARK_WORD, strlen(MARK_WORD)) != 0)
        return (Stretch){0};
    int32_t start = (int32_t)load_le(space + end - MARK_SIZE, 2);
    return start < end && start / ROM_BANK_SIZE == (end - 1) / ROM_BANK_SIZE ? (Stretch){start, end}
                                                                             : (Stretch){0};
}

/* Whether the run starts further on than the USA release's does. */
static bool was_shortened(const uint8_t *space, Stretch run)
{
    static const struct {
        int32_t start;
        char before[6];
    } usual[] = {{0x3E6B, "\x08\x00\x19\x18\xE9"}, {0x7FB1, "\x3E\x00\x8E\x32\xC9"}};
    const size_t size = sizeof usual->before - 1;
    for (size_t i = 0; i < COUNT(usual); i++)
        if (run.start > usual[i].start + 1 && run.start / ROM_BANK_SIZE == usual[i].start / ROM_BANK_SIZE &&
            memcmp(space + usual[i].start - size, usual[i].before, size) == 0)
            return true;
    return false;
}

/* Whether a script just before the run names an address from which a table could reach into it. */
static bool follows_table(const ScriptBanks *banks, Stretch run)
{
    Stretch table = {MAX(code_end_before(banks, run.start), run.start - TABLE_REACH),
                     run.start + TABLE_REACH};
    array_each (command, &banks->commands) {
        Bytes bytes = {banks->space + command->pc, command->size};
        if (!stretch_holds((Stretch){run.start - HACK_SIZE, run.start}, command->pc) ||
            !command_has_expression(command_kind(bytes.data[0])))
            continue;
        terms_each (term, bytes)
            if (stretch_holds(table,
                              term_is_literal(&term) ? (int32_t)term.operand : term_access(&term).address))
                return true;
    }
    return false;
}

static bool is_doubtful(const ScriptBanks *banks, Stretch run)
{
    int32_t filled = run.start - 1;
    return !claim_ending_at(banks->space, filled).end &&
           (follows_table(banks, run) ||
            (was_shortened(banks->space, run) && code_end_before(banks, filled) < filled));
}

static StretchList find_padding(const uint8_t *space, StretchList *doubtful)
{
    SCOPED IntList entries = {0};
    array_push(&entries, ROM_BATTLE);
    array_push(&entries, ROM_CLASS_CHANGE);
    SCOPED_BY(banks_free) ScriptBanks banks = banks_of(space, &entries);
    StretchList runs = find_runs(space);
    array_each (run, &runs) {
        bool is_free = !is_doubtful(&banks, *run);
        if (!is_free && doubtful) array_push(doubtful, *run);
        run->start = is_free ? MAX(run->start, code_end_before(&banks, run->start - 1)) : run->end;
    }
    array_keep(run, &runs, stretch_size(*run) > 0);
    for (int32_t end = 0; end <= ROM_END; end++)
        if (claim_ending_at(space, end).end) stretches_take_away(&runs, claim_ending_at(space, end));
    return runs;
}

StretchList acc24_padding(const Acc24Program *program, StretchList *doubtful)
{
    if (!program->rom.count) return (StretchList){0};
    SCOPED uint8_t *space = allocate(SPACE_SIZE, 1);
    memcpy(space, program->rom.items, ROM_BANK_SIZE);
    memcpy(space + BANKED_ROM, program->rom.items + acc24_rom_offset(BANKED_ROM), ROM_BANK_SIZE);
    return find_padding(space, doubtful);
}

Stretch acc24_padding_used(const Acc24Program *program, Stretch run)
{
    const uint8_t *space = acc24_space(&program->base);
    int32_t end = run.end;
    while (end > run.start && space[end - 1] == program->rom.items[acc24_rom_offset((uint16_t)run.start)])
        end--;
    if (end == run.start) return (Stretch){0};
    SCOPED_BY(banks_free) ScriptBanks banks = banks_of(space, &program->entries);
    int32_t code_end = code_end_before(&banks, end);
    return (Stretch){run.start, code_end >= end && !follows_table(&banks, (Stretch){end + 1, run.end})
                                    ? code_end
                                    : run.end};
}

/* Marking. */

static int by_start(const void *a, const void *b)
{
    return ORDER(((const Stretch *)a)->start, ((const Stretch *)b)->start);
}

/* The user's code in a run. Parts that have no room for a mark between them are one. */
static StretchList hacks_in(const Acc24Program *program, Stretch run)
{
    SCOPED StretchList parts = {0};
    array_push_all(&parts, &program->placed);
    array_each (subroutine, &program->rewritten)
        array_push(&parts, subroutine->spill);
    array_sort(&parts, by_start);
    StretchList hacks = {0};
    array_each (part, &parts) {
        Stretch inside = {MAX(part->start, run.start), MIN(part->end, run.end)};
        if (stretch_size(inside) <= 0) continue;
        if (hacks.count && inside.start < array_last(&hacks)->end + MARK_SIZE)
            array_last(&hacks)->end = MAX(array_last(&hacks)->end, inside.end);
        else
            array_push(&hacks, inside);
    }
    return hacks;
}

/* Whether the next to open the ROM would take some of the hack for free, or not trust what follows it. */
static bool is_misjudged(Stretch hack, const StretchList *padding, const StretchList *doubtful)
{
    array_each (run, padding)
        if (run->start < hack.end && hack.start < run->end) return true;
    array_each (run, doubtful)
        if (run->start <= hack.end + 1 && hack.start < run->end) return true;
    return false;
}

void acc24_mark_hacks(const Acc24Program *program, uint8_t *space, Text *remarks)
{
    SCOPED StretchList doubtful = {0}, before = acc24_padding(program, NULL),
                       after = find_padding(space, &doubtful);
    array_each (run, &before) {
        SCOPED StretchList hacks = hacks_in(program, *run);
        array_each (hack, &hacks) {
            if (hack->end + MARK_SIZE > run->end || !is_misjudged(*hack, &after, &doubtful)) continue;
            store_le(space + hack->end, 2, (uint32_t)hack->start);
            memcpy(space + hack->end + 2, MARK_WORD, MARK_SIZE - 2);
            if (remarks)
                text_printf(remarks,
                            "%d bytes at %04x mark its end, so that a later patch leaves it alone.\n",
                            MARK_SIZE, hack->end);
        }
    }
}
