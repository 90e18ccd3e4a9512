#include "game/usage.h"

/* clang-format off */
static const struct {
    const char *word;
    ArgType type;
    Holding holds;
    Kind kind;
} placeholders[] = {
    {"LOC", ARG_LOCATION},  {"RECORD", ARG_LOCATION},  {"SCENE", ARG_SCENE},
    {"EXPR", ARG_EXPR},     {"PLACE", ARG_SPAN},       {"REMARK...", ARG_REMARK},
    {"FILE", ARG_FILE},     {"OUT", ARG_FILE},         {"SOURCE", ARG_FILE},      {"FOLDER", ARG_FILE},
    {"NAME", ARG_WORD},     {"WORD", ARG_WORD},        {"GLOB", ARG_WORD},     {"REASON", ARG_WORD},
    {"ADDRESS", ARG_WORD},  {"SUBJECT", ARG_WORD},     {"WHERE", ARG_WORD},    {"WHICH", ARG_WORD},
    {"WHO", ARG_WORD},      {"WHOM", ARG_WORD},        {"TABLE", ARG_WORD},    {"COLUMN", ARG_WORD},
    {"ID",            ARG_NUMBER, .kind = KIND_CONTEXT},
    {"X|ID",          ARG_NUMBER, .kind = KIND_CONTEXT},
    {"ADDR",          ARG_NUMBER, .kind = KIND_VARIABLE},
    {"KIND",          ARG_WORD, HOLDS_QUERY},
    {"WHAT",          ARG_WORD, HOLDS_LOCATION},
    {"GOAL...",       ARG_REST, HOLDS_LOCATION},
    {"WHAT...",       ARG_REST, HOLDS_LOCATION},
    {"WHICH...",      ARG_REST, HOLDS_QUERY_ID},
    {"ARGS...",       ARG_REST, HOLDS_FILES},
    {"SIDES...",      ARG_REST, HOLDS_FILES},
    {"TOPIC...",      ARG_REST, HOLDS_TOPIC},
    {"MNEMONIC...",   ARG_REST, HOLDS_MNEMONIC},
    {"ASSIGNMENT...", ARG_REST, HOLDS_EXPRESSION},
};
/* clang-format on */

static void declare_type(Parameter *declared, const char *word, size_t length)
{
    if (memchr(word, '|', length) || (*word >= 'a' && *word <= 'z')) declared->type = ARG_KEYWORD;
    if (length > 3 && starts_with(word + length - 3, "...")) declared->type = ARG_REST;
    for (size_t i = 0; i < COUNT(placeholders); i++) {
        if (strlen(placeholders[i].word) != length || !starts_with(word, placeholders[i].word)) continue;
        declared->type = placeholders[i].type;
        declared->holds = placeholders[i].holds;
        declared->kind = placeholders[i].kind;
    }
}

size_t usage_parameters(const char *usage, Parameter *parameters)
{
    size_t count = 0;
    int brackets = 0;
    for (const char *at = usage; *at && count < ARGS_LIMIT; at += strspn(at, " ")) {
        for (; *at == '['; at++)
            brackets++;
        size_t length = strcspn(at, " ]");
        Parameter *declared = &parameters[count++];
        *declared = (Parameter){.optional = brackets > 0, .is_option = *at == '-' || starts_with(at, "if ")};
        FORMAT(declared->name, "%.*s", (int)length, at);
        if (declared->is_option && at[length] == ' ') {
            at += length + 1;
            length = strcspn(at, " ]");
            declare_type(declared, at, length);
        } else if (declared->is_option) {
            declared->type = ARG_SWITCH;
        } else {
            declare_type(declared, at, length);
        }
        for (at += length; *at == ']'; at++)
            brackets--;
    }
    return count;
}

Kind parameter_kind(const Parameter *parameter, const Program *program)
{
    kinds_each (kind, program->type->kinds)
        if (kind_class(*kind) == CLASS_ITEM && strcasecmp(parameter->name, kind_word(*kind)) == 0)
            return *kind;
    return parameter->kind;
}

static const char *next_keyword(const char *keywords)
{
    return strchr(keywords, '|') ? strchr(keywords, '|') + 1 : NULL;
}

int64_t keyword_index(const Parameter *choice, const char *text)
{
    size_t length = strlen(text);
    int64_t index = 0;
    for (const char *keyword = choice->name; keyword; keyword = next_keyword(keyword), index++)
        if (strncasecmp(keyword, text, length) == 0 && strchr("|", keyword[length])) return index;
    return -1;
}

void keyword_add(const Parameter *choice, int64_t index, Text *text)
{
    const char *keyword = choice->name;
    while (index-- > 0 && next_keyword(keyword))
        keyword = next_keyword(keyword);
    text_add_chars(text, keyword, strcspn(keyword, "|"));
}
