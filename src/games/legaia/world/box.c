/* The text box, and the choices that it and the menus offer. */
#include "games/legaia/isa/listing.h"
#include "games/legaia/state/host.h"
#include "games/legaia/state/nodes.h"
#include "games/legaia/wording/wording.h"

enum { PAGE_LINE_LIMIT = 1024 };

static uint32_t skip_line(const Field *f, uint32_t address)
{
    return address + (uint32_t)line_size(ram_bytes(f, address), field_is_japanese(f->machine.program), true);
}

ShownPage page_at(const Field *f, uint32_t address)
{
    ShownPage page = {address, address, 0, 0};
    for (int lines = 0; lines < PAGE_LINE_LIMIT && starts_text((uint8_t)peek8(f, page.end)); lines++)
        page.end = skip_line(f, page.end);
    page.options = choice_count(ram_bytes(f, page.end));
    page.labels = page.end + 1 + 2 * (uint32_t)page.options;
    page.labels += (uint32_t)box_control_size(ram_bytes(f, page.labels));
    return page;
}

static uint32_t add_line(const Field *f, uint32_t address, Text *text)
{
    uint32_t end = skip_line(f, address);
    Bytes line = bytes_slice(ram_bytes(f, address), 0, end - address);
    bool japanese = field_is_japanese(f->machine.program);
    if (!japanese && bytes_le(line, 0, 1) == OPCODE_TEXT) line = bytes_from(line, 1);
    shown_add_line(f, line, japanese ? FRAMING_COUNTED : FRAMING_TERMINATED, text);
    return end;
}

void page_add_lines(const Field *f, uint32_t address, int count, const char *separator, Text *text)
{
    for (int i = 0; i < count; i++) {
        if (i) text_add(text, separator);
        address = add_line(f, address, text);
    }
}

/* The box counts through 0-2, 3-5 or 6-8, by how the last page left it: closed, free, showing. */
bool box_has_closed(const Field *f)
{
    return peek32(f, RAM_BOX) <= 9 && peek32(f, RAM_BOX) % 3 == 0;
}

bool box_is_free(const Field *f)
{
    return peek32(f, RAM_BOX) < 9 && peek32(f, RAM_BOX) % 3 == 1;
}

static bool box_is_showing(const Field *f)
{
    return !box_has_closed(f) && !box_is_free(f);
}

static void add_page(const Field *f, ShownPage page, Text *text)
{
    for (uint32_t line = page.start; line < page.end; line = add_line(f, line, text))
        if (line != page.start) text_add_char(text, '\n');
}

/* The game's own box forgets its text once that is typed out. */
static ShownPage shown_page(const Field *f)
{
    return page_at(f,
                   peek32(f, RAM_BOX_TEXT) ? peek32(f, RAM_BOX_TEXT) : node_due_address(f, box_speaker(f)));
}

void box_log_page(Field *f)
{
    ShownPage page = shown_page(f);
    SCOPED Text text = {0};
    add_page(f, page, &text);
    HOST_CALL(f, "dialogue", "text", .text = text_string(&text));
    machine_say(&f->machine, SPEECH_PAGE, text_string(&text));
    if (!page.options) return;
    text_truncate(&text, 0);
    page_add_lines(f, page.labels, page.options, "\n", &text);
    HOST_CALL(f, "choice_offer", "options:text", .text = text_string(&text));
    machine_say(&f->machine, SPEECH_OPTIONS, text_string(&text));
}

void box_open(Field *f, uint32_t address)
{
    write32(f, RAM_BOX_TEXT, address);
    write32(f, RAM_BOX, peek32(f, RAM_BOX) + 1);
    f->host->world.box_frames = peek_s16(f, RAM_AUTO_PRESS);
    f->host->world.answer = 0;
    if (f->host->world.box_frames) write16(f, RAM_AUTO_PRESS, 0);
    box_log_page(f);
}

Node box_speaker(const Field *f)
{
    NodeList list = nodes_list_contexts(f);
    for (size_t i = 0; i < list.count; i++)
        if (peek16(f, list.items[i] + NODE_RUNNER) == RUNNER_IN_BOX) return list.items[i];
    return 0;
}

static Node menu_opener(const Field *f)
{
    NodeList list = nodes_list_contexts(f);
    array_each (node, &list)
        if (menu_in_use(f) - node_due_address(f, *node) - 1 <= 1) return *node;
    return 0;
}

static int page_options(const Field *f)
{
    return box_is_showing(f) ? shown_page(f).options : 0;
}

int box_options(const Field *f)
{
    return page_options(f) ? page_options(f) : menu_options(f);
}

/* `option` counts from 0. */
static void add_option(const Field *f, int option, Text *text)
{
    if (!page_options(f)) {
        menu_add_option(f, option, text);
        return;
    }
    uint32_t label = shown_page(f).labels;
    while (option--)
        label = skip_line(f, label);
    add_line(f, label, text);
}

/* It goes by the speaker's script, since the game's own pager has more states than the stub's. */
static bool read_box(const Machine *machine, TextBox *box)
{
    const Field *f = as_const_field(machine);
    if (machine->bare || f->host->phase == PHASE_NO_SCENE) return false;
    Node speaker = box_has_closed(f) ? 0 : box_speaker(f), opener = menu_options(f) ? menu_opener(f) : 0;
    if (!speaker && !opener) return false;
    box->site = node_site(f, speaker ? speaker : opener, BY_SCRIPT);
    if (speaker) {
        ShownPage page = page_at(f, node_due_address(f, speaker));
        add_page(f, page, &box->text);
        page_add_lines(f, page.labels, page.options, "\n", &box->options);
    }
    for (int i = 0; !speaker && i < menu_options(f); i++) {
        text_add(&box->options, i ? "\n" : "");
        menu_add_option(f, i, &box->options);
    }
    return true;
}

const Dialogue field_text_box = {.columns = 32, .rows = 3, .read_box = read_box, .fit = field_fit_row};

bool box_may_go_on(Field *f)
{
    int options = box_options(f);
    if (!options || f->host->world.answer || f->host->world.policy.auto_choices) return true;

    SCOPED Text message = {0};
    for (int i = 0; i < options; i++) {
        text_printf(&message, "\n  %d  ", i + 1);
        add_option(f, i, &message);
    }
    Node asker = page_options(f) ? box_speaker(f) : menu_opener(f);
    if (asker) f->machine.site = node_site(f, asker, BY_SCRIPT);
    machine_stop(&f->machine, STOP_CHOICE, "answer with `choose N`:%s", text_string(&message));
    return false;
}

/* The user's answer, or else the next option in turn, as the first alone would loop in a menu of topics. */
static int take_answer(Field *f, uint32_t address, int options)
{
    int answer = f->host->world.answer;
    f->host->world.answer = 0;
    bool automatic = answer == 0;
    if (automatic) {
        size_t slot = 0;
        while (slot + 1 < CHOICE_MEMORY && f->host->world.choices[slot].address &&
               f->host->world.choices[slot].address != address)
            slot++;
        f->host->world.choices[slot].address = address;
        answer = (int)f->host->world.choices[slot].turn % options + 1;
        f->host->world.choices[slot].turn = (uint32_t)(answer % options);
    }
    answer = host_decide(f, "choice_answer", "option", (Answering){answer, 1, options},
                         automatic ? "the next option in turn" : NULL);
    SCOPED Text label = {0};
    add_option(f, answer - 1, &label);
    machine_say(&f->machine, SPEECH_ANSWER, text_string(&label));
    return answer - 1;
}

void box_answer(Field *f)
{
    ShownPage page = shown_page(f);
    if (box_speaker(f)) f->machine.site = node_site(f, box_speaker(f), BY_HOST);
    if (page.options) write16(f, scene_block(f) + SCENE_CHOICE, take_answer(f, page.end, page.options));
}

static void page_tick(Field *f)
{
    ShownPage page = shown_page(f);
    f->host->world.box_frames = MAX(f->host->world.box_frames - frames_per_tick(f), 0);
    if (f->host->world.box_frames && !page.options) return;

    box_answer(f);
    uint32_t control = page.end + (page.options ? 1 + 2 * (uint32_t)page.options : 0);
    write32(f, RAM_BOX, peek8(f, control) == 0x24 ? 3 : peek16(f, control) == 0xFF4C ? 6 : 0);
}

void menu_tick(Field *f)
{
    if (!menu_in_use(f)) return;
    if (menu_opener(f)) f->machine.site = node_site(f, menu_opener(f), BY_HOST);
    menu_close(f, menu_options(f) ? take_answer(f, menu_in_use(f), menu_options(f)) : 0);
}

void box_tick(Field *f)
{
    bool answer_goes_to_page = page_options(f);
    if (box_is_showing(f)) page_tick(f);
    if (!answer_goes_to_page) menu_tick(f);
}
