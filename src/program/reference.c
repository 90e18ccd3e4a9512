#include "program/reference.h"

const char *use_word(Use use)
{
#define USE_WORD(constant, word) word,
    static const char *const words[] = {USES(USE_WORD)};
    return words[use];
}

void reference_add_place(const Reference *reference, Text *text)
{
    bool is_flag = reference_is_flag(reference);
    if (reference->owner != NO_CONTEXT) text_printf(text, "ctx[0x%02x].", reference->owner);
    text_add(text, kind_word(reference->kind));
    text_add_char(text, is_flag ? '[' : ' ');
    kind_add_number(text, reference->kind, reference_number(reference));
    if (reference->more) {
        text_add(text, "..");
        kind_add_number(text, reference->kind, reference_number(reference) + reference->more);
    }
    if (is_flag) text_add_char(text, ']');
}

void reference_add_name(const Program *program, int scene, const Reference *reference, Text *text)
{
    const Symbol *symbol =
        symbols_find(&program->symbols, reference->kind, reference_number(reference), scene);
    reference_add_place(reference, text);
    if (symbol && !reference->more) text_printf(text, " %s", symbol->name);
}
