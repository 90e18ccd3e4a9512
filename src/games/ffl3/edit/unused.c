/* What `info free` lists: free space for code, and the bytes of the direct page that nothing refers to. */
#include "games/ffl3/analysis/analysis.h"
#include "games/ffl3/edit/editing.h"
#include "games/ffl3/edit/padding.h"

/* A pointer may reach any number of bytes, so it claims all those up to the next that is in use. */
typedef enum { UNUSED, USED, POINTED_AT } PageUse;

static void mark(PageUse *page, int64_t address, int size, PageUse usage)
{
    for (int64_t at = MAX(address - DIRECT_PAGE, 0); at < MIN(address + size - DIRECT_PAGE, DIRECT_PAGE_SIZE);
         at++)
        page[at] = MAX(page[at], usage);
}

static void mark_scripts(const Acc24Program *program, PageUse *page)
{
    Code space = acc24_whole_space(&program->base, acc24_space(&program->base));
    SCOPED InstructionList commands = acc24_walk(space.bytes.data, &program->entries, true);
    SCOPED ReferenceList references = {0};
    array_each (command, &commands)
        acc24_references(&space, command, &references);
    array_each (reference, &references)
        if (reference->kind == KIND_VARIABLE)
            mark(page, reference->id, reference->more + 1, reference->use == USE_ADDRESS ? POINTED_AT : USED);
}

/* The processor's code is not told from data, so any bytes that would load such an address count. */
static void mark_native_code(Bytes rom, PageUse *page)
{
    enum { LD_BC = 0x01, LD_DE = 0x11, LD_HL = 0x21, STORE_A = 0xEA, LOAD_A = 0xFA };
    for (size_t at = 0; at < rom.size; at++) {
        uint8_t opcode = rom.data[at];
        bool points = opcode == LD_BC || opcode == LD_DE || opcode == LD_HL;
        if (points || opcode == STORE_A || opcode == LOAD_A)
            mark(page, bytes_le(rom, at + 1, 2), 1, points ? POINTED_AT : USED);
    }
}

static void add_row(FreeList *list, const char *kind, const char *bank, Stretch stretch)
{
    array_push(list, (FreeSpace){kind, .size = (size_t)stretch_size(stretch)});
    FORMAT(array_last(list)->where, "%s%04x", bank, stretch.start);
}

static void list_variables(const Acc24Program *program, FreeList *list)
{
    PageUse page[DIRECT_PAGE_SIZE] = {UNUSED};
    mark_scripts(program, page);
    mark_native_code(buffer_bytes(&program->rom), page);
    array_each (symbol, &program->base.symbols.all)
        if (symbol->kind == KIND_VARIABLE && symbol->built_in) mark(page, symbol->id, symbol->size, USED);

    for (int start = 0, end; start < DIRECT_PAGE_SIZE; start = end) {
        end = start + 1;
        while (page[start] != USED && end < DIRECT_PAGE_SIZE && page[end] == UNUSED)
            end++;
        if (page[start] == UNUSED)
            add_row(list, "variable", "", (Stretch){DIRECT_PAGE + start, DIRECT_PAGE + end});
    }
}

void acc24_list_free(const Machine *machine, FreeList *list, Text *remarks)
{
    const Acc24Program *program = acc24_program(machine->program);
    SCOPED StretchList spaces = acc24_free_stretches(program);
    array_each (space, &spaces) {
        bool in_rom = program->rom.count && space->start < ROM_END;
        add_row(list, in_rom ? "rom" : "memory",
                !in_rom                     ? ""
                : space->start < BANKED_ROM ? "00:"
                                            : "0c:",
                *space);
    }
    SCOPED StretchList doubtful = {0};
    free(acc24_padding(program, &doubtful).items);
    array_each (run, &doubtful)
        text_printf(
            remarks,
            "%04x-%04x is blank, but an earlier hack's data may go on into it; `.org` can still use it.\n",
            run->start, run->end - 1);
    list_variables(program, list);
    text_add(
        remarks,
        program->rom.count
            ? "No script or load in the ROM names these variables, but a computed pointer could reach them."
            : "With no ROM open, the game may use variables that are listed here.");
}
