#include "tui/prompt.h"

#include "base/file.h"
#include "base/utf8.h"

#include <fcntl.h>
#include <histedit.h>
#include <unistd.h>
#include <wchar.h>

enum { HISTORY_SIZE = 1000, DELETE_KEY = CONTROL('^') };

struct Prompt {
    PromptHooks hooks;
    EditLine *editor;
    HistoryW *history;
    char *history_path;
    FILE *null_stream;
    int pty_master, pty_slave; /* libedit edits only if it sees a terminal, so it is given one of its own */
    bool reading;
};

static Prompt *prompt_of(EditLine *editor)
{
    void *prompt = NULL;
    el_wget(editor, EL_CLIENTDATA, &prompt);
    return prompt;
}

/* As an escape sequence, an arrow would end a search and type its tail into the line. */
static Key as_one_character(Key key)
{
    switch (key - SPECIAL_KEY) {
    case KEY_UP: return CONTROL('p');
    case KEY_DOWN: return CONTROL('n');
    case KEY_LEFT: return CONTROL('b');
    case KEY_RIGHT: return CONTROL('f');
    case KEY_HOME: return CONTROL('a');
    case KEY_END: return CONTROL('e');
    case KEY_DC: return DELETE_KEY;
    case KEY_BACKSPACE: return CONTROL('h');
    case KEY_ENTER: return '\r';
    default: return key == 0x7F ? CONTROL('h') : key;
    }
}

static int read_character(EditLine *editor, wchar_t *character)
{
    const PromptHooks *hooks = &prompt_of(editor)->hooks;
    Key key = 0;
    while ((key = as_one_character(hooks->next_key(hooks->data))) >= SPECIAL_KEY)
        continue;
    *character = (wchar_t)MAX(key, 0);
    return key == NO_KEY ? -1 : 1;
}

static unsigned char complete(EditLine *editor, wint_t key)
{
    Prompt *prompt = prompt_of(editor);
    SCOPED_BY(prompt_line_free) PromptLine line = prompt_line(prompt);
    prompt->hooks.complete(prompt->hooks.data, text_string(&line.before));
    return CC_REFRESH;
}

static wchar_t *no_prompt(EditLine *editor)
{
    static wchar_t nothing[1];
    return nothing;
}

static void bind_keys(EditLine *editor)
{
    static const wchar_t *const bindings[][2] = {
        {L"^P", L"ed-prev-history"},     {L"^N", L"ed-next-history"},    {L"^B", L"ed-prev-char"},
        {L"^F", L"ed-next-char"},        {L"^A", L"ed-move-to-beg"},     {L"^E", L"ed-move-to-end"},
        {L"^^", L"ed-delete-next-char"}, {L"^R", L"em-inc-search-prev"}, {L"^I", L"complete"},
        {L"^W", L"ed-delete-prev-word"},
    };
    el_wset(editor, EL_ADDFN, L"complete", L"Complete the word", complete);
    const wchar_t *mode = L"";
    el_wget(editor, EL_EDITOR, &mode);
    bool vi = wcscmp(mode, L"vi") == 0;
    for (size_t i = 0; i < COUNT(bindings); i++) {
        el_wset(editor, EL_BIND, bindings[i][0], bindings[i][1], NULL);
        if (vi) el_wset(editor, EL_BIND, L"-a", bindings[i][0], bindings[i][1], NULL);
    }
    if (vi)
        el_wset(editor, EL_BIND, L"-a", L"v", L"ed-unassigned",
                NULL); /* it would start $EDITOR behind curses */
}

static bool open_private_terminal(Prompt *prompt)
{
    prompt->null_stream = fopen("/dev/null", "r+e");
    prompt->pty_master = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    const char *name =
        prompt->pty_master >= 0 && grantpt(prompt->pty_master) == 0 && unlockpt(prompt->pty_master) == 0
            ? ptsname(prompt->pty_master)
            : NULL;
    prompt->pty_slave = name ? open(name, O_RDWR | O_NOCTTY | O_CLOEXEC) : -1;
    return prompt->null_stream && prompt->pty_slave >= 0;
}

Prompt *prompt_new(PromptHooks hooks, Error *error)
{
    Prompt *prompt = allocate(1, sizeof *prompt);
    prompt->hooks = hooks;
    if (open_private_terminal(prompt)) {
        FILE *null = prompt->null_stream;
        prompt->editor =
            el_init_fd("scenedbg", null, null, null, prompt->pty_slave, prompt->pty_slave, prompt->pty_slave);
    }
    if (!prompt->editor) {
        error_set(error, "cannot open a pseudo-terminal for the prompt");
        prompt_free(prompt);
        return NULL;
    }
    HistEventW event;
    prompt->history = history_winit();
    prompt->history_path = path_in_home("XDG_STATE_HOME", ".local/state", "history");
    history_w(prompt->history, &event, H_SETSIZE, HISTORY_SIZE);
    history_w(prompt->history, &event, H_SETUNIQUE, 1);
    if (prompt->history_path) history_w(prompt->history, &event, H_LOAD, prompt->history_path);

    EditLine *editor = prompt->editor;
    el_wset(editor, EL_EDITOR, L"emacs");
    el_source(editor, NULL); /* an .editrc can choose vi, which resets the keys, so it comes before ours */
    el_wset(editor, EL_CLIENTDATA, prompt);
    el_wset(editor, EL_SIGNAL, 0);
    el_wset(editor, EL_PROMPT, no_prompt);
    el_wset(editor, EL_GETCFN, read_character);
    el_wset(editor, EL_HIST, history_w, prompt->history);
    bind_keys(editor);
    return prompt;
}

void prompt_free(Prompt *prompt)
{
    if (prompt->editor) el_end(prompt->editor);
    if (prompt->history) history_wend(prompt->history);
    if (prompt->null_stream) fclose(prompt->null_stream);
    if (prompt->pty_slave >= 0) close(prompt->pty_slave);
    if (prompt->pty_master >= 0) close(prompt->pty_master);
    free(prompt->history_path);
    free(prompt);
}

static void add_wide(Text *text, const wchar_t *start, const wchar_t *end)
{
    while (start < end)
        utf8_add(text, (uint32_t)*start++);
}

/* H_SAVE does not notice a full disk. */
static bool save_history(HistoryW *history, const char *path)
{
    FILE *stream = fdopen(open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600), "w");
    if (!stream) return false;
    HistEventW event;
    bool ok = history_w(history, &event, H_SAVE_FP, stream) >= 0 && !ferror(stream);
    return fclose(stream) == 0 && ok;
}

/* Reading the file again first keeps the lines that another debugger has added meanwhile. */
static void remember(Prompt *prompt, const wchar_t *line)
{
    HistEventW event;
    history_w(prompt->history, &event, H_ENTER, line);
    if (!prompt->history_path) return;
    HistoryW *saved = history_winit();
    history_w(saved, &event, H_SETSIZE, HISTORY_SIZE);
    history_w(saved, &event, H_SETUNIQUE, 1);
    history_w(saved, &event, H_LOAD, prompt->history_path);
    history_w(saved, &event, H_ENTER, line);

    SCOPED char *draft = copy_formatted("%s.%ld", prompt->history_path, (long)getpid());
    path_make_folders(draft);
    if (!save_history(saved, draft) || rename(draft, prompt->history_path) != 0) unlink(draft);
    history_wend(saved);
}

char *prompt_read(Prompt *prompt)
{
    int count = 0;
    prompt->reading = true;
    const wchar_t *line = el_wgets(prompt->editor, &count);
    prompt->reading = false;
    if (!line) return NULL;

    size_t length = wcscspn(line, L"\r\n");
    SCOPED wchar_t *bare = wmemcpy(allocate(length + 1, sizeof *bare), line, length);
    if (bare[wcsspn(bare, L" \t")]) remember(prompt, bare);
    Text text = {0};
    add_wide(&text, bare, bare + length);
    return text_take(&text);
}

void prompt_insert(Prompt *prompt, size_t count, const char *text)
{
    SCOPED ARRAY(wchar_t) wide = {0};
    const LineInfoW *line = el_wline(prompt->editor);
    int characters = 0;
    for (const wchar_t *at = line->cursor; at > line->buffer && count > 0; characters++) {
        SCOPED Text one = {0};
        utf8_add(&one, (uint32_t) * --at);
        count -= MIN(count, one.count);
    }
    el_wdeletestr(prompt->editor, characters);
    while (*text)
        array_push(&wide, (wchar_t)utf8_next(&text));
    array_push(&wide, L'\0');
    el_winsertstr(prompt->editor, wide.items);
}

void prompt_replace(Prompt *prompt, const char *text)
{
    el_cursor(prompt->editor, INT16_MAX);
    prompt_insert(prompt, SIZE_MAX, text);
}

bool prompt_is_empty(const Prompt *prompt)
{
    const LineInfoW *line = el_wline(prompt->editor);
    return !prompt->reading || line->buffer == line->lastchar;
}

PromptLine prompt_line(const Prompt *prompt)
{
    PromptLine result = {0};
    if (prompt_is_empty(prompt)) return result;
    const LineInfoW *line = el_wline(prompt->editor);
    const wchar_t *newline = wmemchr(line->buffer, L'\n', (size_t)(line->lastchar - line->buffer));
    const wchar_t *end = newline ? newline : line->lastchar, *cursor = MIN(line->cursor, end);
    add_wide(&result.before, line->buffer, cursor);
    add_wide(&result.after, cursor, end);
    if (newline) add_wide(&result.search, newline + 1, line->lastchar);
    return result;
}

void prompt_line_free(PromptLine *line)
{
    array_free(&line->before);
    array_free(&line->after);
    array_free(&line->search);
}
