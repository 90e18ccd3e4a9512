#include "machine/conversation.h"

#include "machine/machine.h"

static bool is_text(Speech speech)
{
    return speech == SPEECH_PAGE || speech == SPEECH_CAPTION;
}

static void forget_older_half(Conversation *conversation)
{
    size_t dropped = conversation->count / 2;
    for (size_t i = 0; i < dropped; i++)
        free(conversation->items[i].text);
    conversation->count -= dropped;
    memmove(conversation->items, conversation->items + dropped, conversation->count * sizeof(Utterance));
}

void machine_say(Machine *machine, Speech speech, const char *text)
{
    /* The words are the script's, even if it has had to wait for the host to show them. */
    Site site = machine->site;
    if (site.agent == BY_HOST && site.at.record != NOWHERE) machine->site.agent = BY_SCRIPT;

    Conversation *said = &machine->conversation;
    uint64_t call = machine->clock.calls;
    if (said->count == CONVERSATION_LIMIT) forget_older_half(said);
    if (!said->count || array_last(said)->call < call)
        array_push(said, (Utterance){speech, call, machine->site, copy_string(text)});
    if (is_text(speech) && machine_wants(machine, EVENT_TEXT))
        machine->observer.notify(
            machine->observer.data,
            &(Event){EVENT_TEXT, .call = call_log_find(machine->log, call), .text = text});
    machine->site = site;
}

static size_t count_up_to(const Conversation *conversation, uint64_t call)
{
    size_t low = 0, high = conversation->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (conversation->items[middle].call <= call)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Conversation machine_conversation(const Machine *machine, uint64_t after)
{
    const Conversation *said = &machine->conversation;
    size_t first = count_up_to(said, after), end = count_up_to(said, machine->clock.calls);
    return first < end ? (Conversation){said->items + first, end - first} : (Conversation){0};
}

const Utterance *conversation_last_text(const Conversation *conversation)
{
    for (size_t i = conversation->count; i--;)
        if (is_text(conversation->items[i].speech)) return &conversation->items[i];
    return NULL;
}

void conversation_truncate(Conversation *conversation, uint64_t last)
{
    for (size_t kept = count_up_to(conversation, last); conversation->count > kept;)
        free(conversation->items[--conversation->count].text);
}
