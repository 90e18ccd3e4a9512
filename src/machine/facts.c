#include "machine/facts.h"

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
    if (reference->more) text_add(text, "..");
    if (reference->more)
        kind_add_number(text, reference->kind, reference_number(reference) + reference->more);
    if (is_flag) text_add_char(text, ']');
}

void reference_add_name(const Program *program, int scene, const Reference *reference, Text *text)
{
    const Symbol *symbol =
        symbols_find(&program->symbols, reference->kind, reference_number(reference), scene);
    reference_add_place(reference, text);
    if (symbol && !reference->more) text_printf(text, " %s", symbol->name);
}

Condition condition_of_flag(const Program *program, int scene, const Reference *flag)
{
    Condition condition = {CONDITION_RANGE, .low = flag->value, .high = flag->value, .subject = *flag};
    Text text = {0};
    reference_add_place(flag, &text);
    FORMAT(condition.place, "%s", text_string(&text));
    text_truncate(&text, 0);
    reference_add_name(program, scene, flag, &text);
    FORMAT(condition.words, "%s is %s", text_string(&text), flag_state(flag->value));
    array_free(&text);
    return condition;
}

void asset_add_name(const Program *program, int entry, Text *text)
{
    text_printf(text, program->vm->flat_addresses ? "bank %02x" : "entry %d", entry);
}

void findings_add(FindingList *findings, Severity severity, const char *rule, Location at, const char *format,
                  ...)
{
    Text message = {0};
    text_add_formatted(&message, format);
    array_push(findings, (Finding){severity, rule, at, text_take(&message), {0}});
}

void findings_free(FindingList *findings)
{
    array_each (finding, findings) {
        free(finding->message);
        strings_free(&finding->commands);
    }
    array_free(findings);
}
