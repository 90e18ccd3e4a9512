#include "shell/moments.h"

#include "shell/args.h"
#include "source/lexer.h"

bool require_history(const Debugger *debugger, Error *error)
{
    return debugger->target->has_history ||
           fail(error, "a live game has no history; `fork` makes a copy that has");
}

bool when_is_keyword(const char *word)
{
    return same(word, "start") || same(word, "end") || same(word, "now") || same(word, "frame") ||
           same(word, "machine");
}

bool when_parse(const Debugger *debugger, const char *text, When *when, Error *error)
{
    if (!require_history(debugger, error)) return false;
    const History *history = &debugger->history;
    const Bookmark *mark = history_bookmark(history, text);
    const Clock *named = mark                  ? &mark->clock
                         : same(text, "start") ? &history->start
                         : same(text, "end")   ? &history->end
                         : same(text, "now")   ? &debugger->machine->clock
                                               : NULL;
    if (named) {
        *when = (When){WHEN_MOMENT, named->moment};
        return true;
    }
    Lexer lexer = lexer_open(text, error);
    bool by_frame = lexer_accept(&lexer, "frame");
    bool has_unit = (by_frame || lexer_accept(&lexer, "step")) && lexer.token.kind != TOKEN_END &&
                    (lexer.token.kind != TOKEN_SIGN || lexer_sees(&lexer, "("));
    int64_t value = 0;
    if (!evaluate_number(debugger, KIND_NUMBER, has_unit ? lexer.token.start : text, &value, error))
        return is_name(text) ? fail(error, "there is no bookmark `%s`; `info bookmarks` lists them", text)
                             : false;
    *when = (When){by_frame ? WHEN_FRAME : WHEN_STEP, (uint64_t)value};
    return value >= 0 || fail(error, "history has no negative steps or frames");
}
