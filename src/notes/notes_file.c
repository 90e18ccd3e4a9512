#include "notes/notes_file.h"

#include "base/lines.h"
#include "base/utf8.h"
#include "notes/point_line.h"
#include "source/lexer.h"

const char *note_kind_word(NoteKind kind)
{
    return (const char *[]){"", "name", "comment", "point"}[kind];
}

static char *copy_if_any(const char *string)
{
    return string ? copy_string(string) : NULL;
}

/* One line with no control character, and no space at its end. */
static char *tidied(const char *string)
{
    Text text = {0};
    utf8_add_printable(&text, string);
    array_each (c, &text)
        if (*c == '\n') *c = ' ';
    while (text.count && *array_last(&text) == ' ')
        text_truncate(&text, text.count - 1);
    return text_take(&text);
}

static size_t word_size(const char *at)
{
    return strcspn(at, " \t");
}

Bytes note_place(const Note *note)
{
    const char *word = note->subject;
    if (note->kind == NOTE_POINT) {
        bool disabled = false, trace = false;
        word = point_line_modifiers(word, &disabled, &trace);
        word = skip_spaces(word + word_size(word));
    }
    return (Bytes){(const uint8_t *)word, word_size(word)};
}

void note_add_subject(const Note *note, Text *text)
{
    Bytes place = note_place(note);
    const char *word = (const char *)place.data, *contexts = strstr(word + place.size, CONTEXTS_MARK);
    if (note->resolved)
        text_printf(text, "%.*s%s%s", (int)(word - note->subject), note->subject, note->topic.text,
                    word + place.size);
    else
        text_add(text, note->subject);
    if (contexts) text_truncate(text, text->count - strlen(contexts));
}

Note note_new(NoteKind kind, const char *subject, const Fingerprint *fingerprint, const char *value)
{
    Note note = {kind, NULL, tidied(subject), value ? tidied(value) : NULL, *fingerprint};
    Bytes place = note_place(&note);
    const char *rest = (const char *)place.data + place.size;
    Text line = {0};
    if (value) text_printf(&line, "%-7s ", note_kind_word(kind));
    text_add_chars(&line, note.subject, (size_t)(rest - note.subject));
    fingerprint_add(fingerprint, &line);
    text_add(&line, rest);
    if (value) text_printf(&line, " %s", note.value);
    note.line = text_take(&line);
    return note;
}

Note note_copy(const Note *note)
{
    Note copy = *note;
    copy.line = copy_string(note->line);
    copy.subject = copy_if_any(note->subject);
    copy.value = copy_if_any(note->value);
    copy.problem = copy_if_any(note->problem);
    return copy;
}

void note_set_problem(Note *note, const Error *error)
{
    free(note->problem);
    note->problem = error ? copy_string(error->message) : NULL;
    note->lacks_scene = error && error->code == ERROR_NO_SCENE;
}

void note_free(Note *note)
{
    free(note->line);
    free(note->subject);
    free(note->value);
    free(note->problem);
}

void note_list_free(NoteList *list)
{
    array_each (note, list)
        note_free(note);
    array_free(list);
}

NoteList notes_file_new(void)
{
    NoteList list = {0};
    char *heading = copy_formatted("scenedbg notes %d", NOTES_VERSION);
    array_push(&list, (Note){.line = heading});
    return list;
}

static bool accept_word(const char **at, const char *word)
{
    if (word_size(*at) != strlen(word) || strncasecmp(*at, word, strlen(word)) != 0) return false;
    *at = skip_spaces(*at + strlen(word));
    return true;
}

const char *point_line_modifiers(const char *line, bool *disabled, bool *trace)
{
    *disabled = accept_word(&line, "disabled");
    *trace = accept_word(&line, "trace");
    return line;
}

static bool is_remark(const char *at)
{
    return strchr("#;\x1A", *at);
}

static bool parse_heading(const char *at, Error *error)
{
    if (!accept_word(&at, "scenedbg") || !accept_word(&at, "notes"))
        return fail(error, "not a notes file, which starts with `scenedbg notes %d`", NOTES_VERSION);
    Lexer lexer = lexer_open(at, error);
    int64_t version = 0;
    if (!lexer_number(&lexer, "the format's version", 1, INT32_MAX, &version)) return false;
    if (version > NOTES_VERSION)
        return fail(error, "these notes are of version %d, from a newer scenedbg", (int)version);
    return is_remark(lexer.token.start) || lexer_expect_end(&lexer);
}

static bool parse_annotation(const char *at, Note *note, Error *error)
{
    const char *word = note_kind_word(note->kind), *value = skip_spaces(at + word_size(at));
    if (!*value) return fail(error, "`%s` takes a subject and then the %s", word, word);
    note->subject = copy_chars(at, word_size(at));
    if (note->kind == NOTE_COMMENT) {
        note->value = tidied(value);
        return true;
    }
    note->value = copy_chars(value, word_size(value));
    return is_remark(skip_spaces(value + word_size(value))) || fail(error, "a name is one word");
}

static bool parse_point(const char *at, Note *note, Error *error)
{
    static const char *const verbs[] = {"break", "watch", "rwatch", "catch"};
    bool disabled = false, trace = false;
    const char *rest = point_line_modifiers(at, &disabled, &trace);
    size_t verb = 0;
    while (verb < COUNT(verbs) && !accept_word(&rest, verbs[verb]))
        verb++;
    if (verb == COUNT(verbs))
        return fail(error, "expected name, comment, break, watch, rwatch or catch, not `%.*s`",
                    (int)MIN(word_size(rest), 40), rest);
    if (is_remark(rest) || starts_with(rest, "if ")) return fail(error, "`%s` needs a subject", verbs[verb]);

    Text words = {0};
    for (; !is_remark(at); at = skip_spaces(at + word_size(at)))
        text_printf(&words, "%s%.*s", words.count ? " " : "", (int)word_size(at), at);
    note->subject = text_take(&words);
    return true;
}

static void split_off_fingerprint(Note *note)
{
    Bytes place = note_place(note);
    char *word = note->subject + (place.data - (const uint8_t *)note->subject), *end = word + place.size;
    for (char *sign = word + 1; sign < end; sign++) {
        if (*sign != '@' || !fingerprint_parse(sign + 1, &note->fingerprint)) continue;
        memmove(sign, end, strlen(end) + 1);
        return;
    }
}

static bool parse_line(const char *at, Note *note, bool *has_heading, Error *error)
{
    if (strlen(at) > NOTE_LINE_LIMIT) return fail(error, "a line may have %d bytes", NOTE_LINE_LIMIT);
    if (is_remark(at)) return true;
    if (!*has_heading) return *has_heading = parse_heading(at, error);
    note->kind = accept_word(&at, "name")      ? NOTE_NAME
                 : accept_word(&at, "comment") ? NOTE_COMMENT
                                               : NOTE_POINT;
    if (!(note->kind == NOTE_POINT ? parse_point : parse_annotation)(at, note, error)) return false;
    split_off_fingerprint(note);
    return true;
}

bool notes_file_parse(const char *path, Bytes text, NoteList *list, Error *error)
{
    *list = (NoteList){0};
    SCOPED_BY(lines_close) Lines lines = lines_open(text);
    bool ok = true, has_heading = false;
    size_t points = 0;
    for (const char *line; ok && (line = lines_next(&lines));) {
        array_push(list, (Note){.line = copy_string(line)});
        SCOPED char *plain = with_plain_spaces(line);
        ok = (list->count <= NOTES_LIMIT || fail(error, "notes may have %d lines", NOTES_LIMIT)) &&
             parse_line(skip_spaces(plain), array_last(list), &has_heading, error);
        points += array_last(list)->kind == NOTE_POINT;
        ok = ok && (points <= POINTS_LIMIT || fail(error, "notes may have %d points", POINTS_LIMIT));
    }
    if (!ok) error_locate_line(error, path, lines.number, 0);
    if (ok && !has_heading) {
        SCOPED NoteList heading = notes_file_new();
        array_push(list, heading.items[0]);
    }
    if (!ok) note_list_free(list);
    return ok;
}

void notes_file_add_text(const NoteList *list, Text *text)
{
    array_each (note, list) {
        text_add(text, note->line);
        text_add_char(text, '\n');
    }
}

/* P2[9] comes before P2[10], and 0x14f before 0x150. */
static int natural_order(const char *a, const char *b)
{
    static const char digits[] = "0123456789abcdefx";
    for (; *a && *a == *b; a++, b++) {
        int longer = ORDER(strspn(a + 1, digits), strspn(b + 1, digits));
        if (longer && (*a == '[' || *a == '+')) return longer;
    }
    return ORDER((uint8_t)*a, (uint8_t)*b);
}

static bool comes_after(const Note *note, const Note *other)
{
    if (note->kind == NOTE_NONE || other->kind == NOTE_POINT) return false;
    int order = note->kind == NOTE_POINT ? 1 : natural_order(note->subject, other->subject);
    return order ? order > 0 : note->kind > other->kind;
}

void notes_file_insert(NoteList *list, Note note)
{
    size_t index = 0;
    while (index < list->count && !comes_after(&list->items[index], &note))
        index++;
    /* A remark stays with the line below it. */
    while (index > 0 && index < list->count && *skip_spaces(list->items[index - 1].line) == '#')
        index--;
    array_push(list, note);
    memmove(list->items + index + 1, list->items + index, (list->count - 1 - index) * sizeof note);
    list->items[index] = note;
}
