/* How a typed line finds its command. */
#include "base/lines.h"
#include "shell/session.h"

typedef struct {
    const char *start;
    size_t length;
} Typed;

static Typed take_word(const char **line)
{
    const char *start = skip_spaces(*line);
    *line = start + strspn(start, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_");
    return (Typed){start, (size_t)(*line - start)};
}

enum { NO_MATCH, BY_PREFIX, EXACTLY };

static int match_word(Typed typed, const char *word)
{
    if (typed.length == 0 || strncasecmp(word, typed.start, typed.length) != 0) return NO_MATCH;
    return strchr(" ", word[typed.length]) ? EXACTLY : BY_PREFIX;
}

/* How well a line names a command. Two words beat one, and whole words beat prefixes. */
static int score(const Command *command, const char *line, const char **rest)
{
    const char *second = strchr(command->name, ' ');
    Typed first = take_word(&line);
    *rest = line;
    for (const char *short_form = command->abbreviation; short_form; short_form = strchr(short_form + 1, ' '))
        if (match_word(first, skip_spaces(short_form)) == EXACTLY) return 3 * EXACTLY;
    int quality = match_word(first, command->name);
    if (!second || !quality) return 3 * quality;

    int second_quality = match_word(take_word(&line), second + 1);
    *rest = line;
    bool is_assignment =
        starts_with(command->name, "set ") && (second_quality != EXACTLY || strchr(line, '='));
    return second_quality && !is_assignment && strchr(" \t", *line) ? 3 * quality + second_quality : NO_MATCH;
}

/* For `info` or `catch` with no second word, or a wrong one. */
static bool explain_family(const Session *session, const char *line, Error *error)
{
    Typed first = take_word(&line), second = take_word(&line);
    char typed[64];
    FORMAT(typed, "%.*s %.*s", (int)first.length, first.start, (int)second.length, second.start);
    Suggestion suggestion = {.typed = typed};
    SCOPED Text members = {0};
    array_each (command, &session->commands) {
        if (!strchr(command->name, ' ') || match_word(first, command->name) != EXACTLY) continue;
        suggestion_offer(&suggestion, command->name);
        text_printf(&members, "%s%s", members.count ? ", " : "", strchr(command->name, ' ') + 1);
    }
    bool is_family = members.count > 0;
    if (is_family && second.length && suggestion.best[0])
        error_set_unknown(error, "command", &suggestion);
    else if (is_family)
        error_set(error, "`%.*s` takes one of: %s", (int)first.length, first.start, text_string(&members));
    return is_family;
}

/* gdb's words that mean nothing here, and what does their work. */
static bool explain_gdb_word(const char *line, Error *error)
{
    static const char *const words[][2] = {
        {"run", "a machine is always running: `continue` goes on, and `seek start` goes back"},
        {"start", "`seek start` goes back to the first instruction"},
        {"frame", "`context` selects a script, and `seek frame N` goes to a frame of the game"},
        {"thread", "`context` selects a script"},
        {"info threads", "`info contexts` lists the scripts"},
        {"info registers", "`info fields` and `info variables` show them"},
        {"info watchpoints", "`info breakpoints` lists every point"},
        {"clear", "`delete` takes the number of a point"},
        {"jump", "`set pc = N` moves the selected context"},
        {"file", "`open` opens a file"},
        {"target", "`attach` connects to an emulator"},
    };
    for (size_t i = 0; i < COUNT(words); i++) {
        const char *rest = line, *second = strchr(words[i][0], ' ');
        if (match_word(take_word(&rest), words[i][0]) == EXACTLY &&
            (!second || match_word(take_word(&rest), second + 1)))
            return !fail(error, "there is no `%s`; %s", words[i][0], words[i][1]);
    }
    return false;
}

static void explain_unknown(const Session *session, const char *line, Error *error)
{
    if (explain_gdb_word(line, error) || explain_family(session, line, error)) return;
    char typed[64], name[64];
    FORMAT(typed, "%.*s", (int)strcspn(line, " \t"), line);
    Suggestion suggestion = {.typed = typed};
    array_each (command, &session->commands) {
        FORMAT(name, "%.*s", (int)strcspn(command->name, " "), command->name);
        suggestion_offer(&suggestion, name);
    }
    error_set_unknown(error, "command", &suggestion);
    if (!suggestion.best[0]) error_set(error, "%s; `help` lists them", error->message);
}

static bool line_is_answer(const char *line)
{
    return *line && !line[strspn(line, "0123456789")];
}

const Command *session_find_command(const Session *session, const char *line, const char **rest, Error *error)
{
    const Debugger *debugger = session_debugger(session);
    if (line_is_answer(line)) {
        const Command *answer = session_find_command(session, "answer", rest, error);
        *rest = line;
        return answer;
    }
    const Command *best = NULL, *rival = NULL;
    int best_score = NO_MATCH;
    array_each (command, &session->commands) {
        const char *after = NULL;
        int points = score(command, line, &after);
        if (points == NO_MATCH) continue;
        points = 2 * points + (!command->game || (debugger && command->game == debugger->machine->game));
        if (points == best_score && !strchr(command->name, ' ')) rival = command; /* `i b` is the first */
        if (points <= best_score) continue;
        best = command;
        rival = NULL;
        best_score = points;
        *rest = after;
    }
    if (!best) explain_unknown(session, skip_spaces(line), error);
    if (rival) error_set(error, "that could be `%s` or `%s`; type more of it", best->name, rival->name);
    return rival ? NULL : best;
}
