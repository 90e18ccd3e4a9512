/* Legend of Legaia, as the rest of scenedbg sees it. */
#include "games/legaia/analysis/analysis.h"
#include "games/legaia/analysis/ground.h"
#include "games/legaia/checks/checks.h"
#include "games/legaia/checks/retail.h"
#include "games/legaia/edit/editing.h"
#include "games/legaia/engine/engine.h"
#include "games/legaia/play/play.h"
#include "games/legaia/progress/saves.h"
#include "games/legaia/run/describe.h"
#include "games/legaia/wording/wording.h"

extern const struct Contents field_contents;
extern const struct Dialogue field_text_box;
extern const struct Editing field_editing;
extern const struct Live field_live;

static bool form_matches(const void *shape, const char *word)
{
    return shape_matches(shape, word);
}

/* Each is read from its own table of forms. */
#define FROM_TABLE                                                                                           \
    .decode = field_decode, .format = field_format, .operands = field_list_operands,                         \
    .references = field_references, .form_info = field_form_info, .form_matches = form_matches,              \
    .blank_targets = field_blank_targets

const Isa legaia_isas[SET_COUNT] = {
    [SET_FIELD] = {"field", FROM_TABLE, .gloss = field_gloss},
    [SET_EFFECT] = {"effect", .in_background = true, FROM_TABLE},
    [SET_IDLE] = {"idle motion", .in_background = true, FROM_TABLE},
};

const ProgramType legaia_programs = {
    .isas =
        (const Isa *const[]){&legaia_isas[SET_FIELD], &legaia_isas[SET_EFFECT], &legaia_isas[SET_IDLE], NULL},
    .kinds = legaia_kinds,
    .keywords = (const char *const[]){"pad", "no_header", "same_as_previous", NULL},
    .has_scenes = true,
    .main_record = "P1[0]",
    .address_digits = 8,
    .discover = field_discover,
    .free = field_program_free,
};

static bool explain_missing_record(const Scene *scene, const char *label, Error *error)
{
    const int *sizes = scene->group_sizes.items;
    if (label[0] != 'P' && label[0] != 'p')
        return fail(error, "%s has no record %s; `info records` lists them", scene->name, label);
    return fail(error, "%s has no record %s; P0, P1 and P2 have %d, %d and %d", scene->name, label, sizes[0],
                sizes[1], sizes[2]);
}

/* P2[3], FX[10] or IDLE[2]. */
static AnchorResult parse_anchor(const Program *program, const char *text, Anchor *anchor, Error *error)
{
    static const char *const sorts[] = {"P0", "P1", "P2", "FX", "IDLE"};
    Lexer lexer = lexer_open(text, error);
    size_t sort = 0;
    while (sort < COUNT(sorts) && !lexer_accept(&lexer, sorts[sort]))
        sort++;
    if (sort == COUNT(sorts) || !lexer_accept(&lexer, "[")) return ANCHOR_ABSENT;

    int64_t index = 0;
    if (!lexer_number(&lexer, "the record's index", 0, INT16_MAX, &index) || !lexer_expect(&lexer, "]"))
        return ANCHOR_WRONG;
    char label[16];
    FORMAT(label, "%s[%d]", sorts[sort], (int)index);
    const Scene *scene = program_scene(program, anchor->at.scene);
    int record = scene_find_record(scene, label);
    if (record == NOWHERE && !explain_missing_record(scene, label, error)) return ANCHOR_WRONG;
    *anchor = anchor_of_record(scene, record, lexer.token.start);
    return ANCHOR_FOUND;
}

static const Analysis analysis = {
    .self_jump_waits = true,
    .asset_noun = "entry",
    .condition = field_condition,
    .disturbs = field_disturbs,
    .shift = field_shift,
    .is_too_short = field_is_too_short,
    .hands_over = field_hands_over,
    .dialogue = field_dialogue,
    .spellings = field_spellings,
    .starts = field_starts,
    .gates = field_gates,
    .runs_once = field_runs_once,
    .developer_menus = field_mark_flag_menus,
    .can_address = field_can_address,
    .act_for_start = field_act_for_start,
    .hindrance = field_hindrance,
    .engine_writes = field_engine_writes,
    .asset = field_asset,
    .holds = field_holds,
    .remedy = field_remedy,
    .check_record = field_check_record,
    .check_scene = field_check_triggers,
    .check_program = field_compare_with_retail,
};

static const Wording wording = {field_passages,       field_explain_insert, field_reword,
                                field_revise_wording, field_check_passage,  field_measure};

const Game legaia_game = {
    .name = "field",
    .title = "Legend of Legaia",
    .machines = &stub_machines,
    .verbs = field_verbs,
    .has_player = true,
    .parse_anchor = parse_anchor,
    .location_help =
        "P2[3]           the first instruction of a record: P0 objects, P1 actors, P2 cutscenes\n"
        "FX[3], IDLE[0]  of an effect program, or of a row of idle motion\n"
        "P2[3]+0x1c      an offset from the record's first byte\n"
        "town01:P2[3]    a record of another scene\n",
    .expression_help =
        "flag[0x142]     a story flag; also gflag[N], and lflag[N] and cflag[N] of the selected context\n"
        "flag[A..B]      a range, for watch, print and set; flag[*] is the whole bank\n"
        "held(ITEM)      how many of an item the party has, in the bag or worn\n"
        "gold, var[0]    the game's variables; `info variables` lists them\n",
    .functions = (const Function[]){{"held", KIND_ITEM, bag_held}, {0}},
    .disassemble = field_disassemble,
    .analysis = &analysis,
    .contents = &field_contents,
    .dialogue = &field_text_box,
    .editing = &field_editing,
    .engine = &field_engine,
    .live = &field_live,
    .play = &field_play,
    .saves = &field_saves,
    .stage = &(const Stage){tile_sorts, ground_tiles},
    .wording = &wording,
};
