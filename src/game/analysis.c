#include "game/analysis.h"

Span span_of_flag(const Program *program, const Reference *flag)
{
    const MachineType *type = program->game->machines;
    const Variable *global = variable_bank_of(type->variables, flag->kind);
    return (Span){global ? global : variable_bank_of(type->structs->fields, flag->kind),
                  global ? NULL : type->structs, flag->owner, (uint32_t)flag->id, 1};
}

Condition condition_of_flag(const Program *program, int scene, const Reference *flag)
{
    Condition condition = {CONDITION_RANGE, span_of_flag(program, flag), flag->value, flag->value, *flag};
    SCOPED Text name = {0};
    reference_add_name(program, scene, flag, &name);
    FORMAT(condition.words, "%s is %s", text_string(&name), flag_state(flag->value));
    return condition;
}

void asset_add_number(const Program *program, int entry, Text *text)
{
    int digits = program->game->analysis->asset_digits;
    text_printf(text, digits ? "%0*x" : "%0*d", digits, entry);
}

void asset_add_name(const Program *program, int entry, Text *text)
{
    text_printf(text, "%s ", program->game->analysis->asset_noun);
    asset_add_number(program, entry, text);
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
        acts_free(&finding->acts);
    }
    array_free(findings);
}
