/* Final Fantasy Legend III, as the rest of scenedbg sees it. */
#include "game/dialogue.h"
#include "game/tables.h"
#include "games/ffl3/analysis/analysis.h"
#include "games/ffl3/battle/stubs.h"
#include "games/ffl3/data/names.h"
#include "games/ffl3/isa/listing.h"
#include "games/ffl3/isa/machine_code.h"
#include "games/ffl3/run/describe.h"
#include "source/lexer.h"

extern const struct Contest ffl3_battles;
extern const struct Editing acc24_editing;
extern const struct Saves ffl3_saves;
extern const DataTable ffl3_tables[];

/* A ROM's subroutines never move. */
static void blank_targets(const Code *code, const Instruction *command, bool only_movable, uint8_t *bytes)
{
    bool is_fixed = only_movable && command->calls && acc24_program(code->program)->rom.count;
    if (spells_target(command) && !is_fixed) store_le(bytes + 1, 2, 0);
}

const Isa acc24_isa = {
    .name = "acc24",
    .decode = acc24_decode,
    .data = acc24_data,
    .format = acc24_format,
    .blank_targets = blank_targets,
    .operands = acc24_list_operands,
    .gloss = acc24_gloss,
    .entries = acc24_entries,
    .references = acc24_references,
    .form_info = acc24_form_info,
    .form_matches = acc24_form_matches,
};

/* A record's label is its bank. */
static void add_pc(int32_t pc, bool alone, Text *text)
{
    text_printf(text, "%s%04x", alone ? "" : ":", pc);
}

static bool require_runs(const Program *program, Location at, Error *error)
{
    RomPlace place = machine_code_place(at);
    const RoutineStub *stub = rom_place_is_mapped(place) ? stub_at(place.address) : NULL;
    return !stub || fail(error, "%s needs hardware, so a stub stands in for it; `catch call %s` stops there",
                         stub->name, stub->name);
}

const ProgramType ffl3_programs = {
    .isas = (const Isa *const[]){&acc24_isa, NULL},
    .kinds = (const Kind[]){KIND_CONTEXT, KIND_VARIABLE, KIND_CODE, KIND_NATIVE, KIND_PLACE, KIND_SPECIES,
                            KIND_ITEM_OR_SPELL, KIND_TALENT, KIND_MESSAGE, KIND_FORMATION, KIND_ANY},
    .shares_space = true,
    .address_digits = 4,
    .has_bare_addresses = true,
    .add_pc = add_pc,
    .as_machine_code = as_machine_code,
    .require_runs = require_runs,
    .ids_named = ids_named,
    .free = acc24_program_free,
};

static AnchorResult anchor_at(Location at, Anchor *anchor)
{
    *anchor = (Anchor){at, at.pc, false, ""};
    return ANCHOR_FOUND;
}

/* Its record is NOWHERE if there is no such place. `bank` is NOWHERE for that which scripts see. */
static Location locate(const Program *program, int64_t bank, int64_t address)
{
    if (address != (uint16_t)address) return NO_LOCATION;
    Location at = acc24_locate(program, (uint16_t)address);
    const Record *seen = program_record(program, at);
    if (bank == NOWHERE || (seen && strtol(seen->label, NULL, 16) == bank)) return at;
    RomPlace place = {(uint16_t)bank, (uint16_t)address};
    return bank != place.bank || rom_place_is_mapped(place) ? NO_LOCATION
                                                            : machine_code_location(program, place);
}

/* 0c:5dcf; or a name from a symbol file, which may have dots; or that of a native routine. */
static AnchorResult parse_anchor(const Program *program, const char *text, Anchor *anchor, Error *error)
{
    const Symbol *name = symbols_named(&program->symbols, KIND_CODE, text, SCRIPTS_SCENE),
                 *routine = symbols_named(&program->symbols, KIND_NATIVE, text, SCRIPTS_SCENE);
    Location at = name ? locate(program, NOWHERE, name->id) : NO_LOCATION;
    if (!name && routine) at = machine_code_location(program, rom_place_at(routine->id));
    if (at.record != NOWHERE) return anchor_at(at, anchor);

    if (!strchr(text, ':')) return ANCHOR_ABSENT;

    Lexer lexer = lexer_open(text, error);
    int64_t bank = NOWHERE, address = 0;
    if (!lexer_accept_hex(&lexer, &bank)) lexer_advance(&lexer);
    if (lexer_accept(&lexer, ":") && lexer_accept_hex(&lexer, &address) && lexer.token.kind == TOKEN_END)
        at = locate(program, bank, address);
    if (at.record != NOWHERE) return anchor_at(at, anchor);
    return fail_with(ANCHOR_WRONG, error, "no script can be at %s", text);
}

const Game ffl3_game = {
    .name = "acc24",
    .title = "Final Fantasy Legend III",
    .machines = &acc24_machines,
    .verbs = acc24_verbs,
    .parse_anchor = parse_anchor,
    .location_help = "5dcf, 0c:5dcf   an address in hex, with or without its bank\n"
                     "0b:5a18         machine code or data in another bank\n",
    .expression_help = "byte[c947]      memory as the listing writes it; also word and long\n"
                       "acc, arg        the registers; `info variables` lists them\n",
    .disassemble = acc24_disassemble,
    .holds_results = acc24_holds_results,
    .analysis = &acc24_analysis,
    .contents = &acc24_contents,
    .contest = &ffl3_battles,
    .datapath = &acc24_datapath,
    .dialogue = &(const Dialogue){.columns = 18, .rows = 3},
    .editing = &acc24_editing,
    .saves = &ffl3_saves,
    .tables = ffl3_tables,
};
