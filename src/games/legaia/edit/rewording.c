/* Puts new passages in a scene. Each old row gives way to a new one, so that labels stay where they were. */
#include "games/legaia/edit/editing.h"
#include "games/legaia/isa/listing.h"
#include "games/legaia/wording/wording.h"

/* An instruction whose last operand is the text. */
static void replace_operand(const Code *code, const Passage *passage, RowChanges *changes)
{
    Instruction row = field_decode(code, passage->at.pc, 0);
    Decoded decoded = field_operands(code, &row);
    Buffer bytes = {0};
    buffer_add(&bytes, (Bytes){decoded.start, decoded_offset(&decoded, decoded.shape->operand_count - 1U)});
    if (passage_sort(passage) == PASSAGE_CRAWL) { /* its count comes just before */
        *array_last(&bytes) = 0;
        for (Bytes lines = buffer_bytes(&passage->lines); lines.size; ++*array_last(&bytes))
            take_line(&lines, passage_framing(code->program, passage));
    }
    buffer_add(&bytes, buffer_bytes(&passage->lines));
    array_push(changes, (RowChange){passage->at, bytes});
}

/* The last of the old rows takes all the new ones that are left. */
static void replace_lines(const Code *code, const Passage *passage, RowChanges *changes)
{
    Framing framing = passage_framing(code->program, passage);
    Bytes lines = buffer_bytes(&passage->lines);
    for (Location at = passage->at; at.pc < passage->end;) {
        RowChange change = {at};
        at.pc += (int32_t)field_decode(code, at.pc, 0).size;
        while (lines.size && (!change.bytes.count || at.pc >= passage->end)) {
            if (framing == FRAMING_TERMINATED) array_push(&change.bytes, OPCODE_TEXT);
            buffer_add(&change.bytes, take_line(&lines, framing));
        }
        array_push(changes, change);
    }
}

bool field_revise_wording(const Program *program, const Passage *passages, size_t count, Revision *revision,
                          Error *error)
{
    SCOPED RowChanges changes = {0};
    for (const Passage *passage = passages; passage < passages + count; passage++) {
        Code code = program_code(program, passage->at.scene, passage->at.record);
        (passage_sort(passage) <= PASSAGE_OPTIONS ? replace_lines : replace_operand)(&code, passage,
                                                                                     &changes);
    }
    bool ok = field_replace_rows(program, &changes, revision, error);
    array_each (change, &changes)
        array_free(&change->bytes);
    return ok;
}
