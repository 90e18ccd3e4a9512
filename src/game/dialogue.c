#include "game/dialogue.h"

TextBox machine_text_box(const Machine *machine)
{
    const Dialogue *dialogue = machine->game->dialogue;
    bool reads_box = dialogue && dialogue->read_box;
    TextBox box = {.site = site_of_nobody(BY_HOST, machine_scene(machine))};
    if (reads_box && (box.is_open = dialogue->read_box(machine, &box))) return box;

    Conversation said = machine_conversation(machine, 0);
    const Utterance *page = conversation_last_text(&said);
    if (page && page->speech == SPEECH_PAGE) {
        box.site = page->site;
        text_add(&box.text, page->text);
    }
    box.is_open = !reads_box && said.count && array_last(&said)->speech == SPEECH_OPTIONS;
    if (box.is_open) text_add(&box.options, array_last(&said)->text);
    return box;
}

void text_box_free(TextBox *box)
{
    array_free(&box->text);
    array_free(&box->options);
}

StringList rows_of_text(const char *text)
{
    StringList rows = {0};
    for (size_t length; *text; text += length + (text[length] != '\0')) {
        length = strcspn(text, "\n");
        array_push(&rows, copy_chars(text, length));
    }
    return rows;
}
