/* The parts of the game's Wording; game/wording.h says what they do. A passage's `lines` are framed, and lack
 * the opcode that leads each. */
#pragma once

#include "game/dialogue.h"
#include "game/wording.h"
#include "games/legaia/wording/font.h"

typedef enum { PASSAGE_PAGE, PASSAGE_OPTIONS, PASSAGE_CAPTION, PASSAGE_CRAWL, PASSAGE_SHOP } PassageSort;

extern const PassageKind passage_kinds[];

static inline PassageSort passage_sort(const Passage *passage)
{
    return (PassageSort)(passage->kind - passage_kinds);
}

Framing passage_framing(const Program *program, const Passage *passage);

/* Takes the first framed line off `lines`. */
Bytes take_line(Bytes *lines, Framing framing);

static inline Bytes line_body(Bytes line, Framing framing)
{
    return bytes_slice(line, framing == FRAMING_COUNTED, line.size - 1);
}

/* Gives a passage the words and the inserts of its lines. */
void passage_read(const Program *program, Passage *passage);

/* passages.c */
void field_passages(const Program *program, int scene, PassageList *passages);
bool field_explain_insert(const Program *program, const char *insert, Text *text);

/* wrapping.c */
bool field_reword(const Program *program, const Passage *old, const char *words, Passage *new, Error *error);
size_t field_fit_row(const Machine *machine, const TextBox *box, int index, const char *row);

/* fitting.c */
void field_check_passage(const Program *program, const Passage *passage, FindingList *findings);
const char *field_measure(const Program *program);

/* For the last option of a menu, how many lines follow it that nothing can show. Otherwise 0. */
int lines_past_options(const Code *code, const Instruction *row);
void check_options(const Code *code, const InstructionList *live, FindingList *findings);
