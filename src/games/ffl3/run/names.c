/* Names for addresses: those that come with scenedbg, and those of a symbol file. */
#include "base/lines.h"
#include "base/match.h"
#include "embedded.h"
#include "games/ffl3/formats/sym.h"
#include "games/ffl3/run/describe.h"
#include "games/ffl3/run/native.h"
#include "source/lexer.h"

void acc24_add_names(Symbols *symbols)
{
    for (const Variable *reg = acc24_registers; reg->name; reg++)
        symbols_add_built_in(symbols, KIND_VARIABLE, reg->address, reg->name, reg->meaning)->size = reg->size;
    for (const RoutineStub *stub = acc24_stubs; stub < acc24_stubs + STUB_COUNT; stub++)
        symbols_add_built_in(symbols, KIND_NATIVE, stub->address, stub->name, stub->meaning);
    symbols_add_table(symbols, embedded_acc24_names_tsv, ffl3_programs.kinds);
}

/* A name that only spells its address, as a disassembler's wC9D6 does, works but does not hide a built-in
 * one. */
static void add_alias(Symbols *symbols, Kind kind, uint32_t address, const char *name)
{
    const Symbol *found = symbols_find(symbols, kind, address, EVERY_SCENE);
    Symbol known = found ? *found : (Symbol){0};
    symbols_add(symbols, kind, address, EVERY_SCENE, name, known.meaning)->size = known.size;
    char digits[8];
    FORMAT(digits, "%04x", (uint16_t)address);
    if (known.built_in && find_any_case(name, digits))
        symbols_add_built_in(symbols, kind, address, known.name, known.meaning)->size = known.size;
}

/* The file does not say what a name is of, so one in ROM serves for a script and for a native routine. */
static bool add_symbol(Symbols *symbols, const SymLine *line)
{
    char plain[sizeof line->name];
    memcpy(plain, line->name, sizeof plain);
    for (char *mark; (mark = strpbrk(plain, ".@#$"));)
        *mark = '_';
    RomPlace place = {(uint16_t)line->bank, line->address};
    uint32_t id = (uint32_t)rom_place_offset(place);
    if (!is_name(plain)) return false;

    static const Kind kinds[] = {KIND_VARIABLE, KIND_CODE, KIND_NATIVE};
    for (size_t i = 0; i < COUNT(kinds); i++) {
        if ((kinds[i] == KIND_VARIABLE) != (line->address >= ROM_END)) continue;
        if (kinds[i] == KIND_CODE && !rom_place_is_mapped(place)) continue;
        if (!same(plain, line->name)) add_alias(symbols, kinds[i], id, line->name);
        add_alias(symbols, kinds[i], id, plain);
    }
    return true;
}

size_t acc24_add_symbol_file(Symbols *symbols, Bytes file)
{
    size_t count = 0;
    SCOPED_BY(lines_close) Lines lines = lines_open(file);
    SymLine symbol;
    for (const char *line; count < SYMBOLS_LIMIT && (line = lines_next(&lines));)
        count += sym_parse_line(line, &symbol) && add_symbol(symbols, &symbol);
    return count;
}
