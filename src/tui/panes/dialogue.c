/* The conversation so far, and under it the newest page in its box, as the player sees it. */
#include "game/dialogue.h"
#include "base/utf8.h"
#include "tui/panes/panes.h"

enum {
    REMEMBERED = 200,
    SPEAKER_WIDTH = 12,
    USUAL_COLUMNS = 20,
    FRAME_WIDTH = 4,
    NUMBER_WIDTH = 3,
    TALLEST_BOX = 8
};

typedef enum { ROW_SAID, ROW_ANSWER, ROW_TOP, ROW_TEXT, ROW_OPTION, ROW_BOTTOM } RowKind;

typedef struct {
    RowKind kind;
    Site site;
    int index; /* in its page, or among the options */
    char *text;
} DialogueRow;

typedef struct {
    ARRAY(DialogueRow) rows;
    TextBox box;
    int text_rows, options;
    int columns,
        speaker_width; /* inside the box; of the names before it, or 0 if there is no room for them */
} DialogueView;

static void close_rows(void *state)
{
    DialogueView *shown = state;
    array_each (row, &shown->rows)
        free(row->text);
    array_free(&shown->rows);
    text_box_free(&shown->box);
}

/* Returns how many there are. */
static int add_rows(DialogueView *shown, RowKind kind, Site site, const char *text)
{
    SCOPED StringList rows = rows_of_text(text);
    for (size_t i = 0; i < rows.count; i++) {
        array_push(&shown->rows, (DialogueRow){kind, site, (int)i, rows.items[i]});
        int width = utf8_width(rows.items[i]) + (kind == ROW_OPTION ? NUMBER_WIDTH : 0);
        if (kind >= ROW_TEXT) shown->columns = MAX(shown->columns, width);
    }
    return (int)rows.count;
}

static void add_utterances(DialogueView *shown, const View *view, const Utterance *from, const Utterance *to)
{
    for (const Utterance *said = from; said < to; said++) {
        if (said->speech == SPEECH_OPTIONS) continue;
        add_rows(shown, said->speech == SPEECH_ANSWER ? ROW_ANSWER : ROW_SAID, said->site, said->text);
        shown->speaker_width = MAX(shown->speaker_width, utf8_width(view_site_name(view, &said->site)));
    }
}

/* In a low pane, the frame's top and bottom give way to the words. */
static void add_box(DialogueView *shown, int height)
{
    const TextBox *box = &shown->box;
    size_t top = shown->rows.count;
    array_push(&shown->rows, (DialogueRow){ROW_TOP, box->site});
    shown->text_rows = add_rows(shown, ROW_TEXT, box->site, text_string(&box->text));
    shown->options = add_rows(shown, ROW_OPTION, box->site, text_string(&box->options));
    if (shown->text_rows + shown->options < height)
        array_push(&shown->rows, (DialogueRow){ROW_BOTTOM, box->site});
    if (shown->text_rows + shown->options == 0) shown->rows.count = top;
}

static void prepare(Pane *pane, const View *view)
{
    DialogueView *shown = pane->state;
    const Machine *machine = view->machine;
    close_rows(shown);
    int columns = machine->game->dialogue ? machine->game->dialogue->columns : USUAL_COLUMNS;
    *shown = (DialogueView){.box = machine_text_box(machine), .columns = columns};

    Conversation said = machine_conversation(machine, 0);
    const Utterance *last = conversation_last_text(&said), *end = last ? array_last(&said) + 1 : NULL;
    bool is_boxed = last && same(last->text, text_string(&shown->box.text));
    if (last) add_utterances(shown, view, end - MIN(said.count, REMEMBERED), is_boxed ? last : end);
    add_box(shown, pane->area.height);
    if (is_boxed && !shown->box.is_open) add_utterances(shown, view, last + 1, end);

    shown->columns = MIN(shown->columns, pane->area.width - FRAME_WIDTH);
    shown->speaker_width = MIN(shown->speaker_width, SPEAKER_WIDTH);
    if (pane->area.width < shown->speaker_width + 1 + shown->columns + FRAME_WIDTH) shown->speaker_width = 0;
    pane->row_count = (int)shown->rows.count;
    if (shown->text_rows && shown->text_rows + shown->options + 2 > pane->area.height)
        text_add(&pane->subtitle, view_site_name(view, &shown->box.site));
}

static void fill_said(const DialogueView *shown, const View *view, const DialogueRow *row, Line *line)
{
    bool is_answer = row->kind == ROW_ANSWER;
    if (shown->speaker_width && row->index == 0)
        line_add_within(line, STYLE_NAME, is_answer ? "you" : view_site_name(view, &row->site),
                        shown->speaker_width);
    if (shown->speaker_width) line_pad(line, shown->speaker_width + 1);
    line_add(line, STYLE_QUIET, is_answer ? "> " : row->index || shown->speaker_width ? "  " : "- ");
    line_add(line, STYLE_PLAIN, row->text);
}

static void fill_edge(const DialogueView *shown, unsigned toward, const char *words, Style style, Line *line)
{
    Style frame = shown->box.is_open ? STYLE_STRONG : STYLE_QUIET;
    int end = line->width + shown->columns + FRAME_WIDTH - 1;
    line_add(line, frame, box_glyph(toward | EDGE_RIGHT));
    line_add_rule(line, frame, line->width + 1);
    if (*words) line_printf(line, style, " %s ", words);
    line_add_rule(line, frame, end);
    line_add(line, frame, box_glyph(toward | EDGE_LEFT));
}

/* A row that overflows is marked on both sides, since a narrow pane cuts off the right one. */
static void fill_words(const DialogueView *shown, const View *view, const DialogueRow *row, Line *line)
{
    const Dialogue *dialogue = view->machine->game->dialogue;
    size_t fitting = strlen(row->text);
    int index = row->index + (row->kind == ROW_OPTION ? shown->text_rows : 0);
    if (dialogue && dialogue->fit) fitting = dialogue->fit(view->machine, &shown->box, index, row->text);
    bool overflows = row->text[fitting];
    Style frame = overflows ? STYLE_ALERT : shown->box.is_open ? STYLE_STRONG : STYLE_QUIET;
    const char *side = overflows ? "!" : box_glyph(EDGE_UP | EDGE_DOWN);

    int end = line->width + shown->columns + FRAME_WIDTH - 1;
    line_printf(line, frame, "%s ", side);
    if (row->kind == ROW_OPTION) line_printf(line, STYLE_STRONG, "%-*d", NUMBER_WIDTH, row->index + 1);
    line_printf(line, STYLE_STRING, "%.*s", (int)fitting, row->text);
    line_add(line, STYLE_CHANGED, row->text + fitting);
    if (line->width < end) line_pad(line, end);
    line_add(line, frame, side);
}

static void fill_row(Pane *pane, const View *view, int index, Line *line)
{
    const DialogueView *shown = pane->state;
    const DialogueRow *row = &shown->rows.items[index];
    if (row->kind == ROW_OPTION)
        line_subject(line, ABOUT_OPTION, "%d", row->index + 1);
    else
        line_about_location(line, view, row->site.at);
    if (row->kind >= ROW_TOP && shown->speaker_width) line_pad(line, shown->speaker_width + 1);

    if (row->kind == ROW_TOP)
        fill_edge(shown, EDGE_DOWN, view_site_name(view, &row->site), STYLE_NAME, line);
    else if (row->kind == ROW_BOTTOM)
        fill_edge(shown, EDGE_UP, shown->options ? "type its number" : "", STYLE_QUIET, line);
    else
        (row->kind < ROW_TOP ? fill_said : fill_words)(shown, view, row, line);
}

/* It has no place until something is said. Then it keeps room for a full box, so that pages move nothing. */
static Need measure(Pane *pane, const View *view)
{
    enum { FRAME_ROWS = 2, EARLIER_ROWS = 3 };
    pane_fit_rows(pane, view);
    const DialogueView *shown = pane->state;
    const Dialogue *dialogue = view->machine->game->dialogue;
    int rows = MAX(shown->text_rows + shown->options, dialogue ? dialogue->rows : 1);
    return shown->rows.count
               ? (Need){MIN(rows + 1, TALLEST_BOX), MIN(rows, TALLEST_BOX) + FRAME_ROWS + EARLIER_ROWS, false}
               : (Need){0};
}

const PaneType dialogue_pane = {
    "dialogue", "Dialogue", "nothing has been said yet", sizeof(DialogueView), NULL, prepare, fill_row,
    close_rows, measure,    .follows_end = true};
