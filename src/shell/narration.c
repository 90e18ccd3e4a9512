#include "shell/narration.h"

#include "base/utf8.h"
#include "game/dialogue.h"
#include "shell/present.h"

enum { DIALOGUE_LIMIT = 10000 };

static void print_rows(Reply *reply, const char *speaker, char sign, const char *text)
{
    SCOPED_BY(strings_free) StringList rows = rows_of_text(text);
    array_each (row, &rows) {
        Text line = {0};
        if (row == rows.items)
            text_add(&line, speaker);
        else
            text_add_spaces(&line, utf8_width(speaker));
        text_printf(&line, " %c %s", sign, *row);
        reply_add_output(reply, &line);
    }
}

/* Options are left to the stop that offers them. */
static void print_utterance(Reply *reply, const Machine *machine, const Utterance *said)
{
    if (said->speech == SPEECH_ANSWER)
        print_rows(reply, "you", '>', said->text);
    else if (said->speech != SPEECH_OPTIONS)
        print_rows(reply, site_name(machine, &said->site), '|', said->text);
}

static void put_utterance(Reply *reply, const Machine *machine, const Utterance *said)
{
    static const char *const kinds[] = {[SPEECH_PAGE] = "page",
                                        [SPEECH_CAPTION] = "caption",
                                        [SPEECH_OPTIONS] = "options",
                                        [SPEECH_ANSWER] = "answer"};
    json_t *dialogue = json_object_get(reply->data, "dialogue");
    if (!dialogue) dialogue = json_put_array(reply->data, "dialogue");
    if (json_array_size(dialogue) == DIALOGUE_LIMIT) {
        reply_set(reply, "dialogue_dropped",
                  json_integer(json_get_number(reply->data, "dialogue_dropped") + 1));
        return;
    }
    json_t *row = json_object();
    json_put(row, "kind", json_text(kinds[said->speech]));
    json_put(row, "context", json_context(said->site.context));
    json_put_location(row, machine, said->site.at);
    json_put(row, "text", json_text(said->text));
    json_array_append_new(dialogue, row);
}

/* A page may be put together from several calls. */
static bool is_all_in_its_call(const Machine *machine, const Utterance *said)
{
    const Call *call = call_log_find(machine->log, said->call);
    return call && call->text && same(call->text, said->text);
}

void reply_narrate(Reply *reply, uint64_t shown)
{
    const Debugger *debugger = session_debugger(reply->session);
    const Machine *machine = debugger->machine;
    Conversation news = machine_conversation(machine, MAX(reply->narrated, debugger->began.calls));
    array_each (said, &news) {
        if (!reply->session->prints_pages)
            put_utterance(reply, machine, said);
        else if (said->call != shown || !is_all_in_its_call(machine, said))
            print_utterance(reply, machine, said);
        reply->narrated = said->call;
    }
}

void reply_ask_question(Reply *reply)
{
    const Debugger *debugger = session_debugger(reply->session);
    Conversation news = machine_conversation(debugger->machine, debugger->began.calls);
    if (!reply->session->prints_pages || conversation_last_text(&news)) return;
    SCOPED_BY(text_box_free) TextBox box = machine_text_box(debugger->machine);
    if (box.is_open) print_rows(reply, site_name(debugger->machine, &box.site), '|', text_string(&box.text));
}

void json_put_text_box(json_t *stop, const Machine *machine)
{
    SCOPED_BY(text_box_free) TextBox box = machine_text_box(machine);
    SCOPED_BY(strings_free) StringList options = rows_of_text(text_string(&box.options));
    if (box.is_open && box.text.count) json_put(stop, "text", json_text(text_string(&box.text)));
    if (options.count) json_put(stop, "options", json_strings(&options));
}
