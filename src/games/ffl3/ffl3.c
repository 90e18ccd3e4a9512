/* Final Fantasy Legend III, as the rest of scenedbg sees it. */
#include "games/ffl3/analysis/analysis.h"
#include "games/ffl3/isa/listing.h"
#include "games/ffl3/run/describe.h"
#include "source/lexer.h"

extern const struct Editing acc24_editing;

/* A ROM's subroutines never move. */
static void blank_targets(const Code *code, const Instruction *command, bool only_movable, uint8_t *bytes)
{
    bool is_fixed = only_movable && command->calls && acc24_program(code->program)->rom.count;
    if (spells_target(command) && !is_fixed) store_le(bytes + 1, 2, 0);
}

const Isa acc24_isa = {
    .name = "acc24",
    .decode = acc24_decode,
    .format = acc24_format,
    .blank_targets = blank_targets,
    .operands = acc24_list_operands,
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

const ProgramType ffl3_programs = {
    .isas = (const Isa *const[]){&acc24_isa, NULL},
    .kinds = (const Kind[]){KIND_CONTEXT, KIND_VARIABLE, KIND_CODE, KIND_NATIVE, KIND_PLACE, KIND_ANY},
    .shares_space = true,
    .address_digits = 4,
    .has_bare_addresses = true,
    .add_pc = add_pc,
    .free = acc24_program_free,
};

static bool locate(const Scene *scene, int64_t bank, int64_t address, Anchor *anchor)
{
    Location at;
    if (!scene_locate(scene, address, &at)) return false;
    if (bank != NOWHERE && strtol(scene->records.items[at.record].label, NULL, 16) != bank) return false;
    *anchor = (Anchor){at, at.pc, false, ""};
    return true;
}

/* 0c:5dcf; or a name from a symbol file, which may have dots. */
static AnchorResult parse_anchor(const Program *program, const char *text, Anchor *anchor, Error *error)
{
    const Scene *scene = program_scene(program, anchor->at.scene);
    const Symbol *name = symbols_named(&program->symbols, KIND_CODE, text, scene->index);
    if (name && locate(scene, NOWHERE, name->id, anchor)) return ANCHOR_FOUND;

    if (!strchr(text, ':')) return ANCHOR_ABSENT;

    Lexer lexer = lexer_open(text, error);
    int64_t bank = NOWHERE, address = 0;
    if (!lexer_accept_hex(&lexer, &bank)) lexer_advance(&lexer);
    if (lexer_accept(&lexer, ":") && lexer_accept_hex(&lexer, &address) && lexer.token.kind == TOKEN_END &&
        locate(scene, bank, address, anchor))
        return ANCHOR_FOUND;
    return fail_with(ANCHOR_WRONG, error, "no script can be at %s", text);
}

const Game ffl3_game = {
    .name = "acc24",
    .title = "Final Fantasy Legend III",
    .machines = &acc24_machines,
    .verbs = acc24_verbs,
    .parse_anchor = parse_anchor,
    .location_help = "5dcf, 0c:5dcf   an address in hex, with or without its bank\n",
    .expression_help = "byte[c947]      memory as the listing writes it; also word and long\n"
                       "acc, arg        the registers; `info variables` lists them\n",
    .disassemble = acc24_disassemble,
    .holds_results = acc24_holds_results,
    .analysis = &acc24_analysis,
    .contents = &acc24_contents,
    .datapath = &acc24_datapath,
    .editing = &acc24_editing,
};
