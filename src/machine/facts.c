#include "machine/facts.h"

const char *use_word(Use use)
{
#define USE_WORD(constant, word) word,
    static const char *const words[] = {USES(USE_WORD)};
    return words[use];
}

void findings_add(FindingList *findings, Severity severity, const char *rule, Location at, const char *format,
                  ...)
{
    Text message = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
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
