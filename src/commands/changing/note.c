/* Commands that name things and comment on them. */
#include "base/lines.h"
#include "base/match.h"
#include "expr/location.h"
#include "shell/args.h"
#include "shell/consent.h"
#include "shell/keeping.h"
#include "shell/present.h"

static bool take_topic(const Debugger *debugger, const Args *args, bool removing, Topic *topic, Reply *reply)
{
    if (!topic_parse(debugger, false, arg_text(args, "SUBJECT"), topic, &reply->error)) return false;
    Location settled = topic->at;
    return removing || topic->kind != KIND_CODE ||
           location_settle(debugger->machine, &settled, &reply->error);
}

static bool annotate(Session *session, NoteKind kind, const Topic *topic, const char *value, Reply *reply)
{
    const Tab *tab = session_tab(session);
    const char *word = note_kind_word(kind);
    bool is_first = tab->notes->changes.count == 0;
    if (!notes_annotate(tab->notes, tab->debugger, kind, topic, value))
        return reply_fail(reply, "%s has no %s of yours to remove; to give it one, add the %s", topic->text,
                          word, word);
    reply_set(reply, "subject", json_text(topic->text));
    reply_set(reply, word, json_text(value));
    if (value)
        reply_say(reply, kind == NOTE_NAME ? "%s is %s" : "%s ; %s", topic->text, value);
    else
        reply_say(reply, "Removed the %s of %s.", word, topic->text);
    if (session->interactive && !tab->notes->keeps && is_first)
        reply_say(reply, "These notes have no file; `notes save OUT` writes one, for --notes.");
    return keeping_save(session, reply);
}

static bool name(Session *session, const Args *args, Reply *reply)
{
    const Machine *machine = session_machine(session);
    const char *value = arg_text(args, "NAME");
    Topic topic;
    return take_topic(session_debugger(session), args, !value, &topic, reply) &&
           (!value || (topic_can_be_named(machine, &topic, value, &reply->error) &&
                       topic_name_is_distinct(machine, &topic, value, &reply->error))) &&
           annotate(session, NOTE_NAME, &topic, value, reply);
}

/* The text as typed, or what is inside its quotes if it is one quoted word. NULL if that is blank. */
static char *take_remark(const char *typed)
{
    if (!typed) return NULL;
    size_t length = word_length(typed);
    bool quoted = *typed == '"' && length > 1 && typed[length - 1] == '"' && line_is_blank(typed + length);
    SCOPED_BY(strings_free) StringList words = split_words(quoted ? typed : "");
    const char *text = skip_spaces(quoted ? words.items[0] : typed);
    return *text ? copy_string(text) : NULL;
}

static bool comment(Session *session, const Args *args, Reply *reply)
{
    SCOPED char *value = take_remark(arg_text(args, "REMARK"));
    Topic topic;
    return (!value || strlen(value) <= COMMENT_LIMIT ||
            reply_fail(reply, "a comment may have %d bytes", COMMENT_LIMIT)) &&
           take_topic(session_debugger(session), args, !value, &topic, reply) &&
           annotate(session, NOTE_COMMENT, &topic, value, reply);
}

static json_t *json_note(const Note *note)
{
    Text subject = {0};
    note_add_subject(note, &subject);
    const char *problem =
        note->problem || !note->is_displaced ? note->problem : "it applies, but its instruction has changed";
    return json_pack("{s:s,s:o,s:o,s:o}", "kind", note_kind_word(note->kind), "subject",
                     json_take_text(&subject), "text", json_text(note->value), "problem", json_text(problem));
}

static bool mentions(const Note *note, const char *word)
{
    SCOPED Text subject = {0};
    note_add_subject(note, &subject);
    return find_any_case(note_kind_word(note->kind), word) || find_any_case(text_string(&subject), word) ||
           (note->value && find_any_case(note->value, word));
}

static bool info_notes(Session *session, const Args *args, Reply *reply)
{
    const Tab *tab = session_tab(session);
    Notes *notes = tab->notes;
    Error error;
    if (!notes_read(notes, tab->debugger, &session->progress, &error)) reply_say(reply, "%s", error.message);

    json_t *rows = json_put_array(reply->data, "notes");
    const char *wanted = arg_text(args, "WORD");
    array_each (note, &notes->lines) {
        if (note->kind == NOTE_NONE || (wanted && !mentions(note, wanted))) continue;
        json_array_append_new(rows, json_note(note));
        if (!reply_may_grow(reply, rows)) return false;
    }
    reply_set(reply, "file", json_text(notes->path));
    reply_set(reply, "unsaved", json_integer((json_int_t)notes->changes.count));
    if (json_array_size(rows) == 0) reply_say(reply, wanted ? "No note has that in it." : "No notes.");
    if (notes->keeps)
        reply_say(reply, "%s %s.", notes->changes.count ? "Some are not yet saved in" : "Kept in",
                  notes->path);
    else if (notes->changes.count)
        reply_say(reply, "Changes are not being saved; `notes save` keeps them.");
    return true;
}

static bool write_copy(const Notes *notes, const char *path, Reply *reply)
{
    SCOPED_BY(file_close) File old = {0};
    SCOPED_BY(note_list_free) NoteList lines = {0};
    SCOPED Text text = {0};
    notes_file_add_text(&notes->lines, &text);
    return (!path_exists(path) || (file_open_text(&old, path, &reply->error) &&
                                   notes_file_parse(path, file_bytes(&old), &lines, &reply->error))) &&
           file_write(path, text_bytes(&text), &reply->error);
}

static bool save_notes(Session *session, const Args *args, Reply *reply)
{
    const Tab *tab = session_tab(session);
    const char *out = arg_text(args, "OUT"), *path = out ? out : tab->notes->path;
    if (!path) return reply_fail(reply, "these notes have no file of their own; name one");
    if (!(out ? may_write(session, &(Output){out}, args, reply) && write_copy(tab->notes, out, reply)
              : notes_save(tab->notes, tab->debugger, &reply->error)))
        return false;
    reply_set(reply, "file", json_text(path));
    reply_say(reply, "The notes are saved in %s.", path);
    return true;
}

const Command note_commands[] = {
    {"name", NULL, "SUBJECT [NAME]", name, NULL, 0, "Name something, or remove your name for it.",
     "SUBJECT is a flag, a record or an instruction as `help locations` shows them, ctx[ID], memory, a "
     "variable, a field, or a number such as item[0x77]. Listings show the name, and commands take it."},
    {"comment", NULL, "SUBJECT [REMARK...]", comment, NULL, 0, "Comment on something, or remove the comment.",
     "SUBJECT is as for `name`. The comment is the rest of the line."},
    {"info notes", NULL, "[WORD]", info_notes, NULL, 0,
     "List your names, comments and saved points, or those with WORD in them.",
     .table = {"notes", "kind subject text problem"}},
    {"notes save", NULL, "[OUT] [--force]", save_notes, NULL, 0,
     "Save the notes now, or write a copy of them.",
     "The screen saves each change by itself. A batch run does so only with --notes or --keep-notes."},
    {0},
};
