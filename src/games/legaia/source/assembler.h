/* What the files of the field assembler share. */
#pragma once

#include "games/legaia/source/assemble.h"

enum { ONLY_SCENE = 0 };

/* The three partitions, and then the rows of idle motion and the effects. */
enum { GROUP_IDLE = MAN_PARTITIONS, GROUP_EFFECTS, GROUP_COUNT };

typedef struct {
    int group;
    int index;   /* known at the end of a pass */
    int written; /* the index that its line gives, or NOWHERE */
    int follows; /* the highest that is written in its group, up to and with this line */
    Word name;
    int line, column, name_column;
    size_t first_mark; /* among the assembly's */
    size_t offset;     /* in its group's bytes */
    bool past_records; /* the offset counts from the end of the records */
} RecordDraft;

/* Where a record is used by its name: as in a RecordUse, but by scope. */
typedef struct {
    int scope;
    int32_t pc;
} NamedUse;

/* What a pass builds. */
typedef struct {
    uint8_t header[MAN_COUNTS];
    ARRAY(RecordDraft)
    records; /* in the source's order; the scope of a record's labels is its place plus 1 */
    int counts[GROUP_COUNT], highest[GROUP_COUNT];
    Map written; /* by group and index */
    Buffer code, idle_rows, effects, sections[MAN_SECTION_COUNT], trailer;
    Buffer rows;   /* of the map */
    Map row_lines; /* by row_key */
    ARRAY(NamedUse) named;
    Buffer *out;
    bool in_section, names_encounters;
    size_t record_start;
    bool names_table;
    Buffer scene_name;
    int entry;
} Draft;

typedef struct {
    Assembly assembly;
    FieldProgram *program;
    Symbols retail;
    int counts[MAN_PARTITIONS]; /* as the first pass found them */
    Map record_names;           /* by hash */
    Draft draft;
} Assembler;

static inline FormSet group_set(int group)
{
    return group == GROUP_IDLE ? SET_IDLE : group == GROUP_EFFECTS ? SET_EFFECT : SET_FIELD;
}

static inline FormSet draft_set(const Draft *draft)
{
    return draft->records.count ? group_set(array_last(&draft->records)->group) : SET_FIELD;
}

static inline int32_t draft_pc(const Draft *draft)
{
    return (int32_t)(draft->out->count - (draft->in_section ? 0 : draft->record_start));
}

/* assemble.c */

/* Defines a name, which another number of that kind must not have. */
bool assembler_define(Assembler *assembler, Kind kind, int64_t id, const Word *name);

/* assemble_records.c */

bool parse_record(Assembler *assembler, Lexer *lexer);

/* After each pass, gives every record its index. After the first, it also defines their names. */
bool place_records(Assembler *assembler);

/* Which of the scene's records it has become. */
int record_draft_index(const Draft *draft, const RecordDraft *record);

/* Fails if a record is not at the index that its line gives, and something refers to it or a later one by a
 * number. */
bool check_moved_records(Assembler *assembler, const Map *named);

/* assemble_background.c */

/* Each takes the attributes of a `.record` line, and appends the header that they stand for. */
bool parse_effect_header(Assembler *assembler, Lexer *lexer);
bool parse_idle_header(Assembler *assembler, Lexer *lexer);

/* Each checks the records' sizes. The first appends the chain of rows, without its end. */
bool build_idle_rows(Assembler *assembler, Buffer *section);
bool build_prescript(Assembler *assembler, Buffer *prescript);

/* assemble_map.c */

bool parse_map(Assembler *assembler, Lexer *lexer);
bool parse_trigger(Assembler *assembler, Lexer *lexer);
bool parse_object(Assembler *assembler, Lexer *lexer);
bool parse_teleport(Assembler *assembler, Lexer *lexer);

/* assemble_instruction.c */

/* Takes an instruction, or a line of hex bytes, and appends it. */
bool parse_instruction(Assembler *assembler, Lexer *lexer);

/* Takes a tile such as 17 or 17.5, and gives its byte. */
bool parse_tile(Lexer *lexer, const char *what, int64_t *byte);

/* Takes `[a, b, ...]` and appends each as `size` bytes. */
bool parse_list(Lexer *lexer, const char *what, Kind kind, size_t size, Buffer *out);

/* Takes the name of a record, or a number, and gives the number, which is to go at `use`. */
bool parse_record_number(Assembler *assembler, const char *what, Numbering numbering, NamedUse use,
                         Amount *amount);
