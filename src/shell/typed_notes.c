/* To learn where a line went, the source is assembled once more with a label of ours before that line. */
#include "shell/typed_notes.h"

#include "base/lines.h"
#include "shell/keeping.h"
#include "source/lexer.h"

#define PROBE_LABEL "typed_note_%lld_"
#define HEX_DIGITS "0123456789abcdef"
#define OWN_COMMENT " ; " /* a listing puts the user's comment after its own, and this */

typedef struct {
    StringList labels;
    const char *statement; /* NULL if there is none */
    const char *comment;   /* likewise */
} SourceLine;

static SourceLine split_line(const char *line)
{
    SourceLine parts = {0};
    Lexer lexer = lexer_open(line, IGNORED);
    for (Token name; (name = lexer.token).kind == TOKEN_NAME;) {
        Lexer next = lexer;
        lexer_advance(&next);
        if (!lexer_accept(&next, ":")) break;
        array_push(&parts.labels, copy_chars(name.start, name.length));
        lexer = next;
    }
    if (lexer.token.kind != TOKEN_END) parts.statement = lexer.token.start;
    while (lexer.token.kind != TOKEN_END && lexer.token.kind != TOKEN_BAD)
        lexer_advance(&lexer);
    if (*lexer.token.start == ';') parts.comment = lexer.token.start + strspn(lexer.token.start, "; \t");
    return parts;
}

typedef struct {
    StringList listed_labels, listed_comments; /* what the excerpt began with */
    TypedNotes notes;                          /* until they are placed, an offset is the number of a probe */
    int64_t probes;
    Text comment; /* waits for its statement */
    Text probed;
} TypedReading;

static void read_listing(TypedReading *reading, const Program *program, Location at)
{
    Excerpt excerpt = {0};
    program->game->editing->extract(program, at, NULL, &excerpt, IGNORED);
    SCOPED_BY(lines_close) Lines lines = lines_open(text_bytes(&excerpt.text));
    for (const char *line; (line = lines_next(&lines));) {
        SourceLine parts = split_line(line);
        array_push_all(&reading->listed_labels, &parts.labels);
        array_free(&parts.labels);
        if (parts.comment) array_push(&reading->listed_comments, copy_string(parts.comment));
    }
    array_free(&excerpt.text);
}

/* As in +0x1c and 4a34, which a file from an earlier listing may have. Gives what follows, or NULL. */
static const char *after_address(const char *comment)
{
    size_t length = strcspn(comment, " ,");
    const char *rest = comment + length;
    if (starts_with(comment, "+0x")) return rest;
    bool is_address =
        length == 4 && strspn(comment, HEX_DIGITS) == length && strcspn(comment, "0123456789") < length;
    return is_address && (!*rest || starts_with(rest, ", to ") || starts_with(rest, OWN_COMMENT)) ? rest
                                                                                                  : NULL;
}

/* Takes the listing's own words off a comment. `*was` is the user's part of it as it was listed. */
static const char *users_part(const TypedReading *reading, const char *comment, const char **was)
{
    const char *rest = after_address(comment);
    bool is_listed = false;
    array_each (listed, &reading->listed_comments) {
        const char *own = strstr(*listed, OWN_COMMENT);
        size_t length = own ? (size_t)(own - *listed) : strlen(*listed), word = strcspn(*listed, " ");
        bool is_whole = strncmp(comment, *listed, length) == 0 && strchr(" ;,", comment[length]);
        if (!is_whole && !(rest == comment + word && strncmp(comment, *listed, word) == 0)) continue;
        if (is_whole) rest = comment + length;
        *was = own ? own + strlen(OWN_COMMENT) : "";
        is_listed = true;
        break;
    }
    if (rest && !is_listed) rest = strchr(rest, ';') ? strchr(rest, ';') : "";
    return rest ? rest + strspn(rest, ";, \t") : comment;
}

static bool spells_address(const char *label)
{
    const char *digits =
        starts_with(label, "at_") || starts_with(label, "sub_") ? strchr(label, '_') + 1 : "";
    return *digits && !digits[strspn(digits, HEX_DIGITS)];
}

static void add_words(Text *text, const char *words)
{
    if (*words) text_printf(text, "%s%s", text->count ? " " : "", words);
    while (text->count && strchr(" \t", *array_last(text)))
        text_truncate(text, text->count - 1);
}

/* `was` is the comment that the statement was listed with. */
static void end_comment(TypedReading *reading, const char *was, bool is_on_record)
{
    if (!same(text_string(&reading->comment), was))
        array_push(&reading->notes,
                   (TypedNote){false, is_on_record, reading->probes,
                               reading->comment.count ? text_take(&reading->comment) : NULL});
    text_truncate(&reading->comment, 0);
}

static void read_line(TypedReading *reading, const char *line)
{
    SourceLine parts = split_line(line);
    array_each (label, &parts.labels)
        if (!strings_find(&reading->listed_labels, *label) && !spells_address(*label))
            array_push(&reading->notes, (TypedNote){true, false, reading->probes, copy_string(*label)});
    strings_free(&parts.labels);
    const char *was = "";
    if (parts.comment)
        add_words(&reading->comment,
                  parts.statement ? users_part(reading, parts.comment, &was) : parts.comment);

    if (parts.statement && strncasecmp(parts.statement, ".record", strlen(".record")) == 0) {
        end_comment(reading, was, true);
    } else if (parts.statement) {
        end_comment(reading, was, false);
        text_printf(&reading->probed, PROBE_LABEL ":\n", (long long)reading->probes++);
    }
    text_printf(&reading->probed, "%s\n", line);
}

/* A comment after the last instruction goes to that one. */
static void end_reading(TypedReading *reading)
{
    if (!reading->comment.count) return;
    int64_t last = reading->probes - 1;
    array_each (note, &reading->notes) {
        if (note->is_name || note->is_on_record || note->offset != last) continue;
        Text both = {0};
        add_words(&both, note->text ? note->text : "");
        add_words(&both, text_string(&reading->comment));
        free(note->text);
        note->text = text_take(&both);
        return;
    }
    array_push(&reading->notes, (TypedNote){false, false, last, text_take(&reading->comment)});
}

static void place_notes(TypedReading *reading, const Program *program, const Splice *splice,
                        const Revision *revision)
{
    SCOPED_BY(revision_free) Revision probe = {revision->scene};
    Splice probed = {splice->at, .source = {splice->source.path, text_bytes(&reading->probed)}};
    bool ok = splice_revise(program, &probed, &probe, IGNORED) &&
              bytes_equal(buffer_bytes(&probe.bytes), buffer_bytes(&revision->bytes));
    array_each (note, &reading->notes) {
        char name[SYMBOL_NAME_LIMIT];
        FORMAT(name, PROBE_LABEL, (long long)note->offset);
        const Symbol *label = ok ? symbols_named(&probe.names, KIND_CODE, name, 0) : NULL;
        note->offset = label ? label->id : NOWHERE;
    }
}

static void add_record_name(TypedNotes *notes, const Program *program, Location at, const Revision *revision)
{
    const Symbol *name = program->type->shares_space ? NULL
                                                     : symbols_find(&revision->names, KIND_CONTEXT,
                                                                    program_record(program, at)->context, 0);
    if (name && !name->built_in && !symbols_named(&program->symbols, KIND_CONTEXT, name->name, at.scene))
        array_push(notes, (TypedNote){true, true, .text = copy_string(name->name)});
}

TypedNotes typed_notes_find(const Program *program, const Splice *splice, const Revision *revision)
{
    TypedReading reading = {0};
    if (splice->instruction || location_is_aside(program, splice->at)) return reading.notes;
    read_listing(&reading, program, splice->at);
    SCOPED_BY(lines_close) Lines lines = lines_open(splice->source.text);
    for (const char *line; (line = lines_next(&lines));)
        read_line(&reading, line);
    end_reading(&reading);
    if (reading.notes.count) place_notes(&reading, program, splice, revision);
    add_record_name(&reading.notes, program, splice->at, revision);
    strings_free(&reading.listed_labels);
    strings_free(&reading.listed_comments);
    array_free(&reading.comment);
    array_free(&reading.probed);
    return reading.notes;
}

void typed_notes_free(TypedNotes *typed)
{
    array_each (note, typed)
        free(note->text);
    array_free(typed);
}

/* Keeping them. */

static bool keep(const Tab *tab, Location at, const TypedNote *note, Error *error)
{
    const Machine *machine = tab->debugger->machine;
    Program *program = machine->program;
    if (!note->is_on_record &&
        (note->offset == NOWHERE || !scene_locate(program_scene(program, at.scene), note->offset, &at)))
        return fail(error, "it is on no instruction");
    Topic topic = (note->is_on_record ? topic_of_record : topic_of_instruction)(program, at);
    if (note->is_name && !(topic_can_be_named(machine, &topic, note->text, error) &&
                           topic_name_is_distinct(machine, &topic, note->text, error)))
        return false;

    /* An excerpt does not show its record's comment, so the user did not mean to replace that. */
    const char *unseen = note->is_on_record && !note->is_name ? record_comment(program, at) : NULL;
    SCOPED Text text = {0};
    if (unseen && !(note->text && strstr(note->text, unseen))) add_words(&text, unseen);
    if (note->text && !strstr(text_string(&text), note->text)) add_words(&text, note->text);
    if (text.count > COMMENT_LIMIT) return fail(error, "a comment may have %d bytes", COMMENT_LIMIT);
    notes_annotate(tab->notes, tab->debugger, note->is_name ? NOTE_NAME : NOTE_COMMENT, &topic,
                   text.count ? text.items : NULL);
    return true;
}

bool typed_notes_keep(Session *session, Location at, const TypedNotes *typed, Reply *reply)
{
    int64_t kept = 0;
    bool all = true;
    array_each (note, typed) {
        Error why;
        if (keep(session_tab(session), at, note, &why)) {
            kept += note->text != NULL;
        } else if (note->text) {
            reply_say(reply, "`%.40s` is not kept as a note: %s.", note->text, why.message);
            all = false;
        }
    }
    if (kept)
        reply_say(reply, "Kept %lld note%s from your comments and labels.", (long long)kept, plural(kept));
    if (!typed->count || keeping_save(session, reply)) return all;
    reply_say(reply, "%s.", reply->error.message);
    return false;
}
