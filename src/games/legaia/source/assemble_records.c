/* `.record` lines, and the index and the id that each record comes to have. */
#include "games/legaia/source/assembler.h"
#include "games/legaia/source/record_uses.h"

static const char *const group_words[GROUP_COUNT] = {"P0", "P1", "P2", "IDLE", "FX"};

/* The attributes of `.record`, as they are gathered. */
typedef struct {
    RecordHeader header;
    Buffer label, skipped, none_of, all_of;
    bool headless;
} Attributes;

static bool parse_header_attribute(Assembler *assembler, Lexer *lexer, Partition partition,
                                   Attributes *attributes)
{
    enum {
        OBJECT = 1 << PARTITION_OBJECTS,
        PLACEMENT = 1 << PARTITION_PLACEMENTS,
        CUTSCENE = 1 << PARTITION_CUTSCENES
    };
    const struct {
        const char *key;
        unsigned partitions;
        uint8_t *byte;
        Buffer *list;
        size_t item_size;
    } keys[] = {
        {"label", OBJECT | PLACEMENT | CUTSCENE, NULL, &attributes->label, 2},
        {"model", PLACEMENT, &attributes->header.model, NULL, 0},
        {"clip", OBJECT | PLACEMENT, &attributes->header.clip, NULL, 0},
        {"x", PLACEMENT, &attributes->header.x, NULL, 0},
        {"z", PLACEMENT, &attributes->header.z, NULL, 0},
        {"skipped", CUTSCENE, NULL, &attributes->skipped, 1},
        {"unless", CUTSCENE, NULL, &attributes->none_of, 2},
        {"if", CUTSCENE, NULL, &attributes->all_of, 2},
    };
    size_t i = 0;
    while (i < COUNT(keys) && !(keys[i].partitions >> partition & 1 && lexer_accept(lexer, keys[i].key)))
        i++;
    static const char *const expected[] = {
        "label= or clip=", "label=, model=, clip=, x= or z=", "label=, unless=, if= or skipped="};
    if (i == COUNT(keys)) return lexer_fail_expected(lexer, expected[partition]);
    if (!lexer_expect(lexer, "=")) return false;

    if (keys[i].byte) {
        int64_t value = 0;
        bool is_tile = keys[i].key[1] == '\0';
        bool ok = is_tile ? parse_tile(lexer, keys[i].key, &value)
                          : lexer_amount(lexer, keys[i].key, KIND_NUMBER, 0, UINT8_MAX, &value);
        *keys[i].byte = (uint8_t)value;
        return ok;
    }
    bool ok = keys[i].list == &attributes->label
                  ? charset_parse(&assembler->program->charset, lexer, FRAMING_LABEL, keys[i].list)
                  : parse_list(lexer, keys[i].key, keys[i].item_size == 2 ? KIND_FLAG : KIND_HEX,
                               keys[i].item_size, keys[i].list);
    return ok && (keys[i].list->count <= UINT8_MAX * keys[i].item_size ||
                  lexer_fail(lexer, "%s may have 255 items", keys[i].key));
}

/* The first three attributes describe damaged or unusual files. */
static bool parse_attribute(Assembler *assembler, Lexer *lexer, RecordDraft *record, Attributes *attributes)
{
    if (lexer_accept(lexer, "past_records")) {
        int64_t offset = 0;
        if (!lexer_expect(lexer, "=") || !lexer_number(lexer, "an offset", 0, 0xFFFFFF, &offset))
            return false;
        record->past_records = true;
        record->offset = (size_t)offset;
    } else if (record > assembler->draft.records.items && record[-1].group < MAN_PARTITIONS &&
               lexer_accept(lexer, "same_as_previous")) {
        record->offset = record[-1].offset;
    } else if (!lexer_accept(lexer, "no_header")) {
        return parse_header_attribute(assembler, lexer, (Partition)record->group, attributes);
    }
    attributes->headless = true;
    return true;
}

static bool parse_attributes(Assembler *assembler, Lexer *lexer, RecordDraft *record)
{
    Attributes attributes = {0};
    bool ok = true;
    while (ok && lexer->token.kind != TOKEN_END)
        ok = parse_attribute(assembler, lexer, record, &attributes);
    attributes.header.label = buffer_bytes(&attributes.label);
    attributes.header.skipped = buffer_bytes(&attributes.skipped);
    attributes.header.none_of = buffer_bytes(&attributes.none_of);
    attributes.header.all_of = buffer_bytes(&attributes.all_of);
    if (ok && !attributes.headless)
        record_header_write(&attributes.header, (Partition)record->group, &assembler->draft.code);
    array_free(&attributes.label);
    array_free(&attributes.skipped);
    array_free(&attributes.none_of);
    array_free(&attributes.all_of);
    return ok;
}

static bool sees_record_name(const Lexer *lexer)
{
    Lexer ahead = *lexer;
    lexer_advance(&ahead);
    return lexer->token.kind == TOKEN_NAME && !lexer_sees(&ahead, "=") && !lexer_sees(lexer, "no_header") &&
           !lexer_sees(lexer, "same_as_previous");
}

static uint64_t written_key(int group, int index)
{
    return (uint64_t)index * GROUP_COUNT + (uint64_t)group;
}

/* Rows of idle motion and effects lie in the order of their indexes. An effect with none is never FX[0]. */
static bool parse_index(Draft *draft, Lexer *lexer, const char *start, RecordDraft *record)
{
    int group = record->group, limit = group < MAN_PARTITIONS ? MAN_PARTITION_LIMIT : PRESCRIPT_RECORD_LIMIT;
    int64_t index = NOWHERE;
    if (lexer_accept(lexer, "[") &&
        !(lexer_amount(lexer, "the index", KIND_NUMBER, 0, limit - 1, &index) && lexer_expect(lexer, "]")))
        return false;
    if (group == GROUP_EFFECTS && index && !draft->counts[group]) draft->counts[group]++;
    if (draft->counts[group]++ >= limit)
        return lexer_fail_at(lexer, start, "a scene may have %d records of %s", limit, group_words[group]);

    record->written = (int)index;
    if (index != NOWHERE && map_find(&draft->written, written_key(group, record->written)))
        return lexer_fail_at(lexer, start, "%s[%d] is already defined; a new record needs no index",
                             group_words[group], record->written);
    bool is_late =
        index < draft->highest[group] || (group == GROUP_EFFECTS && !index && draft->counts[group] > 1);
    if (index != NOWHERE && group >= MAN_PARTITIONS && is_late)
        return lexer_fail_at(lexer, start, "the records of %s must be in order", group_words[group]);
    if (index != NOWHERE) map_put(&draft->written, written_key(group, record->written), true);
    draft->highest[group] = MAX(draft->highest[group], record->written);
    record->follows = index == NOWHERE ? draft->highest[group] : record->written;
    return true;
}

bool parse_record(Assembler *assembler, Lexer *lexer)
{
    Draft *draft = &assembler->draft;
    Assembly *assembly = &assembler->assembly;
    const char *start = lexer->token.start;
    RecordDraft begun = {.line = assembly->line_number,
                         .column = lexer_column(lexer, start),
                         .first_mark = assembly->marks.count};
    while (begun.group < GROUP_COUNT && !lexer_accept(lexer, group_words[begun.group]))
        begun.group++;
    if (begun.group == GROUP_COUNT)
        return lexer_fail_expected(lexer, "P0 for an object, P1 for an actor, P2 for a cutscene, IDLE or FX");
    if (!parse_index(draft, lexer, start, &begun)) return false;
    begun.name_column = lexer_column(lexer, lexer->token.start);
    if (sees_record_name(lexer) && !lexer_name(lexer, "a name", &begun.name)) return false;

    FormSet set = group_set(begun.group);
    draft->out = set == SET_IDLE ? &draft->idle_rows : set == SET_EFFECT ? &draft->effects : &draft->code;
    draft->in_section = false;
    draft->record_start = begun.offset = draft->out->count;
    array_push(&draft->records, begun);
    assembly->scope = (int)draft->records.count;
    bool ok = set == SET_IDLE     ? parse_idle_header(assembler, lexer)
              : set == SET_EFFECT ? parse_effect_header(assembler, lexer)
                                  : parse_attributes(assembler, lexer, array_last(&draft->records));
    assembly_mark(assembly, MARK_RECORD, start, 0, (size_t)draft_pc(draft));
    return ok;
}

/* Indexes and ids. */

static int first_of_group(const Draft *draft, int group)
{
    int first = 0;
    for (int i = 0; i < group; i++)
        first += draft->counts[i];
    return first;
}

int record_draft_index(const Draft *draft, const RecordDraft *record)
{
    return first_of_group(draft, record->group) + record->index;
}

static int id_at(const Draft *draft, int group, int index)
{
    if (group >= MAN_PARTITIONS) return (group == GROUP_EFFECTS ? ID_EFFECTS : ID_IDLE) + index;
    return group == PARTITION_PLACEMENTS && index == 0 ? ID_SYSTEM : first_of_group(draft, group) + index;
}

/* A record with no index goes after the highest so far, and the later ones make way. */
static int by_place(const void *a, const void *b)
{
    const RecordDraft *first = *(RecordDraft *const *)a, *second = *(RecordDraft *const *)b;
    if (first->group != second->group) return ORDER(first->group, second->group);
    return first->follows != second->follows ? ORDER(first->follows, second->follows) : ORDER(first, second);
}

static bool check_index(Assembler *assembler, const RecordDraft *record)
{
    const char *word = group_words[record->group];
    Assembly *assembly = &assembler->assembly;
    if (record->written > record->index)
        error_set(assembly->error, "%s[%d] is missing; to do without it, take the index off each later %s",
                  word, record->index, word);
    else if (record->group == PARTITION_PLACEMENTS && record->written == 0 && record->index)
        error_set(assembly->error, "P1[0] is the system script, so no actor can come before it");
    else
        return true;
    return assembly_fail_at(assembly, record->line, record->column);
}

static bool name_record(Assembler *assembler, const RecordDraft *record)
{
    if (!record->name.chars[0]) return true;
    map_put(&assembler->record_names, bytes_hash(bytes_of_string(record->name.chars), 0), true);
    return assembler_define(assembler, KIND_CONTEXT, id_at(&assembler->draft, record->group, record->index),
                            &record->name) ||
           assembly_fail_at(&assembler->assembly, record->line, record->name_column);
}

bool place_records(Assembler *assembler)
{
    Draft *draft = &assembler->draft;
    SCOPED ARRAY(RecordDraft *) order = {0};
    array_each (record, &draft->records)
        array_push(&order, record);
    array_sort(&order, by_place);
    for (size_t i = 0; i < order.count; i++) {
        RecordDraft *record = order.items[i];
        const RecordDraft *before =
            i && order.items[i - 1]->group == record->group ? order.items[i - 1] : NULL;
        record->index = before ? before->index + 1 : record->group == GROUP_EFFECTS && record->written;
        if (!check_index(assembler, record)) return false;
    }
    if (assembler->assembly.final) return true;

    memcpy(assembler->counts, draft->counts, sizeof assembler->counts);
    array_each (record, &draft->records)
        if (!name_record(assembler, record)) return false;
    return true;
}

static bool refuse_number(Assembler *assembler, const RecordUse *use, const RecordDraft *moved)
{
    Error *error = assembler->assembly.error;
    const char *word = group_words[moved->group];
    SCOPED Text number = {0};
    record_use_add_number(use, &number);
    error_set(
        error,
        "a new record has moved %s[%d] to %s[%d], so %s may not mean what it did; write the record's name",
        word, moved->written, word, moved->index, text_string(&number));
    SourcePlace place = {assembler->assembly.source.path};
    record_use_place(&assembler->program->base, ONLY_SCENE, use, &place);
    return fail_at_line(error, place.path, place.line, place.column);
}

bool check_moved_records(Assembler *assembler, const Map *named)
{
    const Draft *draft = &assembler->draft;
    const RecordDraft *first_moved[GROUP_COUNT] = {0};
    bool has_moved = false;
    array_each (record, &draft->records) {
        const RecordDraft **first = &first_moved[record->group];
        if (record->written == NOWHERE || record->written == record->index) continue;
        if (!*first || record->written < (*first)->written) *first = record;
        has_moved = true;
    }
    if (!has_moved) return true;

    const Program *program = &assembler->program->base;
    SCOPED RecordUses uses = field_record_uses(program, ONLY_SCENE);
    array_each (use, &uses) {
        if (map_find(named, use_key(use->record, use->pc)) ||
            field_numbered_record(program, ONLY_SCENE, use->numbering, use->value) == NOWHERE)
            continue;
        NumberedIds ids = numbered_ids(use->numbering, assembler->counts);
        for (int group = 0; group < GROUP_COUNT; group++) {
            if (!first_moved[group]) continue;
            int was = id_at(draft, group, first_moved[group]->written);
            if (ids_hold(ids, was) && ids.zero + use->value >= was)
                return refuse_number(assembler, use, first_moved[group]);
        }
    }
    return true;
}
