/* The retail figures of the scripts: instructions counted, some flags' uses, and bytes at known places. */
#include "games/legaia/analysis/analysis.h"
#include "games/legaia/checks/retail.h"

/* Places. */

typedef enum { BY_SCENE, BY_FILE, BY_PARTITION, BY_RECORD, BY_PC } Grain;

static const char *const grain_words[] = {"scenes", "files", "partitions", "records", "places"};

static void add_place(StringList *places, const Code *code, int32_t pc, Grain grain)
{
    const Scene *scene = program_scene(code->program, code->scene);
    const char *label = scene->records.items[code->record].label;
    Text place = {0};
    if (grain != BY_PARTITION) text_add(&place, scene->name);
    if (grain == BY_FILE) text_printf(&place, ".%d", scene->entry);
    if (grain == BY_PARTITION) text_add_chars(&place, label, strcspn(label, "["));
    if (grain >= BY_RECORD) text_printf(&place, ":%s", label);
    if (grain == BY_PC) text_printf(&place, "+0x%02x", pc);
    if (places->count && same(*array_last(places), text_string(&place)))
        array_free(&place);
    else
        array_push(places, text_take(&place));
}

/* Instructions are counted as the reports did it: by a plain walk through each record, dead code and prefixed
 * forms included, that ends at the record's first error or else goes on one byte later. */

static bool follows_white_fade(Bytes before, Bytes operands)
{
    return BYTES_MATCH(before, before.size - 7, "\x34\x05\xFF\xFF\xFF\x41\x00");
}

static bool follows_jump_to_itself(Bytes before, Bytes operands)
{
    return BYTES_MATCH(before, before.size - 3, "\x26\xFF\xFF");
}

static bool offers_eight_floors(Bytes before, Bytes operands)
{
    return bytes_le(operands, 1, 1) == 8 && bytes_le(operands, 4, 2) == 0x138;
}

enum { UNREPORTED = -1 };

static const struct OpFigure {
    const char *what;
    uint8_t opcode, low, high; /* the last two bound the byte after the opcode */
    int count;
    Grain grain;
    size_t place_count; /* or else their names, in order; or neither */
    const char *places;
    bool (*also)(Bytes before, Bytes operands);
    bool past_errors;
} op_figures[] = {
    {"3f", 0x3F, 0x00, 0xFF, 498},
    {"3f after a fade to white", 0x3F, 0x00, 0xFF, 446, .also = follows_white_fade},
    {"4c e2", 0x4C, 0xE2, 0xE2, UNREPORTED, .places = "chitei2 deroa dohaty garmel jouine town01 town0d uru"},
    {"4c ea", 0x4C, 0xEA, 0xEA, 3, BY_RECORD, .places = "map01:P2[39] map02:P1[2] map03:P2[9]"},
    {"4c ea after a jump to itself", 0x4C, 0xEA, 0xEA, UNREPORTED, .places = "map01 map03",
     .also = follows_jump_to_itself},
    {"4c 52", 0x4C, 0x52, 0x52, 70, BY_FILE, 25},
    {"4c cf", 0x4C, 0xCF, 0xCF, 50, .places = "uru"},
    {"4c 14", 0x4C, 0x14, 0x14, 94, BY_SCENE, 6},
    {"4c e4", 0x4C, 0xE4, 0xE4, 22, BY_SCENE, 3},
    {"4c 86", 0x4C, 0x86, 0x86, 10},
    {"4c 89", 0x4C, 0x89, 0x89, 37},
    {"4c 39", 0x4C, 0x39, 0x39, 323, .past_errors = true},
    {"4c c4", 0x4C, 0xC4, 0xC4, 44, BY_FILE, 2, .past_errors = true},
    {"4c 3e", 0x4C, 0x3E, 0x3E, 5, BY_FILE, 2, .past_errors = true},
    {"49 02", 0x49, 0x02, 0x02, 1, BY_PC, .places = "doman:P1[18]+0x768"},
    {"49 03", 0x49, 0x03, 0x03, 55, .past_errors = true},
    {"49 04", 0x49, 0x04, 0x04, 24, .places = "kor kor3 kor4"},
    {"49 04 with 8 flags from 0x138", 0x49, 0x04, 0x04, 24, .also = offers_eight_floors},
    {"3e below 100", 0x3E, 0, 99, 10, .places = "jagaroom stone town0b"},
    {"31 11", 0x31, 0x11, 0x11, 26, BY_PARTITION, .places = "P0"},
    {"32 11", 0x32, 0x11, 0x11, 0},
    {"43 10 to 43 15", 0x43, 0x10, 0x15, 311, BY_SCENE, 10},
};

typedef struct {
    size_t count;
    StringList places;
} Tally;

static void count_instruction(const Code *code, const Instruction *row, bool after_error, Tally *found)
{
    Bytes bytes = code_bytes(code, row->pc, row->size), before = code_bytes(code, 0, (size_t)row->pc);
    Bytes operands = bytes_from(bytes, bytes.data[0] & 0x80 ? 2 : 1);
    uint32_t opcode = bytes.data[0] & 0x7FU, next = bytes_le(operands, 0, 1);
    for (size_t i = 0; i < COUNT(op_figures); i++) {
        const struct OpFigure *figure = &op_figures[i];
        if (opcode != figure->opcode || next < figure->low || next > figure->high) continue;
        if ((after_error && !figure->past_errors) || (figure->also && !figure->also(before, operands)))
            continue;
        found[i].count++;
        add_place(&found[i].places, code, row->pc, figure->grain);
    }
}

/* The reports' decoder knows no Japanese lines. */
static bool is_error(const Instruction *row)
{
    const Form *form = row->mnemonic ? form_of(row) : NULL;
    return !form || row->invalid || form->flow == FLOW_STOP || form == &field_forms[FORM_LEFTOVER_TEXT];
}

static void count_instructions(const Code *code, Tally *found)
{
    bool after_error = false;
    uint8_t mode = 0;
    for (int32_t pc = code_record(code)->entry; code_holds(code, pc);) {
        Instruction row = field_decode(code, pc, mode);
        bool failed = is_error(&row);
        if (!failed) count_instruction(code, &row, after_error, found);
        after_error |= failed;
        pc += failed ? 1 : (int32_t)row.size;
        mode = failed ? 0 : row.next_mode;
    }
}

static void compare_op(RetailTally *tally, const struct OpFigure *figure, Tally *found)
{
    size_t place_count = 0;
    SCOPED char *places = retail_join(&found->places, &place_count);
    if (figure->count != UNREPORTED)
        retail_compare_count(tally, found->count, (size_t)figure->count, "instructions %s", figure->what);
    if (figure->place_count)
        retail_compare_count(tally, place_count, figure->place_count, "%s with %s",
                             grain_words[figure->grain], figure->what);
    if (figure->places && (tally->has_usa_sizes || figure->grain != BY_PC))
        retail_compare_text(tally, places, figure->places, "%s with %s", grain_words[figure->grain],
                            figure->what);
}

/* Flags, in the code that flow reaches. */

static const struct FlagFigure {
    int32_t flag;
    Use use;
    const char *places;
    bool story_only; /* without developers' menus, or the scene that nothing loads */
} flag_figures[] = {
    {0x142, USE_SET, "dolk2:P1[0] rikuroa:P2[50]", true},
    {0x1BE, USE_SET, "geremi:P2[0]", true},
    {0x193, USE_SET, "vozz:P1[7]", true},
    {0x370, USE_SET, "doman:P1[15]", true},
    {0x482, USE_SET, ""},
    {0x5A0, USE_TEST, ""},
    {0x5A1, USE_TEST, ""},
    {0x6C3, USE_TEST, ""},
};

static void note_flags(const Code *code, const ReferenceList *references, bool in_story, Tally *found)
{
    array_each (reference, references) {
        for (size_t i = 0; i < COUNT(flag_figures) && reference->kind == KIND_FLAG; i++) {
            const struct FlagFigure *figure = &flag_figures[i];
            if (reference->use == figure->use && reference_covers(reference, figure->flag, figure->flag) &&
                (in_story || !figure->story_only))
                add_place(&found[i].places, code, 0, BY_RECORD);
        }
    }
}

static void find_flags(const Code *code, Tally *found)
{
    SCOPED InstructionList reached = flow_reach(code, NULL, 0);
    SCOPED bool *in_menu = field_mark_flag_menus(code, &reached);
    bool is_loaded = !same(program_scene(code->program, code->scene)->name, "other7");
    SCOPED ReferenceList references = {0};
    for (size_t i = 0; i < reached.count; i++) {
        references.count = 0;
        if (reached.items[i].mnemonic) field_references(code, &reached.items[i], &references);
        note_flags(code, &references, is_loaded && !(in_menu && in_menu[i]), found);
    }
}

static void compare_flag(RetailTally *tally, const struct FlagFigure *figure, Tally *found)
{
    SCOPED char *places = retail_join(&found->places, &found->count);
    retail_compare_text(tally, places, figure->places, "records that %s flag 0x%x", use_word(figure->use),
                        figure->flag);
}

/* The flag that nothing sets is still a gate there. */
static void compare_gate(RetailTally *tally, const char *name, int32_t flag)
{
    int scene = program_find_scene(tally->program, name);
    SCOPED ReferenceList gates = {0};
    for (int record = 0;
         scene != NOWHERE && record < (int)program_scene(tally->program, scene)->records.count; record++) {
        Code code = program_code(tally->program, scene, record);
        field_gates(&code, &gates);
    }
    bool found = false;
    array_each (gate, &gates)
        found |= gate->id == flag && !gate->value;
    retail_compare_text(tally, found ? "some" : "", "some", "cutscenes in %s that flag 0x%x shuts off", name,
                        flag);
}

/* Bytes. */

static const struct Sample {
    const char *scene;
    size_t offset;
    const char *bytes;
} samples[] = {
    {"vozz", 0xDA4, "52 ac 51 93"},
    {"uru", 0xD4B7, "3f"},
    {"uru", 0xD4B7 + 3, "05 4d 41 50 30 33"}, /* where it leads: MAP03 */
    {"uru", 0xCB11, "4c e2 07"},
    {"urudre1", 0x1804, "3f"},
    {"jouine", 0x3E90, "4c e2 08"},
    {"doman", 0x6397, "53 70"},
    {"kor", 0x47A3, "49 04"},
};

/* A report does not say which of a scene's files it means, so any may agree. */
static void compare_sample(RetailTally *tally, const struct Sample *sample)
{
    SCOPED Text found = {0};
    array_each (scene, &tally->program->scenes) {
        if (strcasecmp((*scene)->name, sample->scene) != 0 || same(text_string(&found), sample->bytes))
            continue;
        text_truncate(&found, 0);
        text_add_bytes(
            &found,
            bytes_slice(buffer_bytes(&(*scene)->bytes), sample->offset, (strlen(sample->bytes) + 1) / 3),
            " ");
    }
    retail_compare_text(tally, text_string(&found), sample->bytes, "bytes at 0x%zx of %s", sample->offset,
                        sample->scene);
}

void retail_compare_scripts(RetailTally *tally)
{
    Tally ops[COUNT(op_figures)] = {0}, flags[COUNT(flag_figures)] = {0};
    array_each (scene, &tally->program->scenes) {
        if (!field_scene(tally->program, (*scene)->index)->block) continue;
        for (int record = 0; record < field_scene(tally->program, (*scene)->index)->man.total; record++) {
            Code code = program_code(tally->program, (*scene)->index, record);
            count_instructions(&code, ops);
            find_flags(&code, flags);
        }
    }
    for (size_t i = 0; i < COUNT(op_figures); i++)
        compare_op(tally, &op_figures[i], &ops[i]);
    for (size_t i = 0; i < COUNT(flag_figures); i++)
        compare_flag(tally, &flag_figures[i], &flags[i]);
    compare_gate(tally, "map01", 0x482);
    for (size_t i = 0; i < COUNT(samples) && tally->has_usa_sizes; i++)
        compare_sample(tally, &samples[i]);
}
