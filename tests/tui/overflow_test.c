/* The Dialogue pane on a game whose box holds eight bytes a row. */
#include "game/dialogue.h"
#include "support/test.h"
#include "tui/panes/panes.h"

static size_t fit_eight(const Machine *machine, const TextBox *box, int index, const char *row)
{
    return MIN(strlen(row), 8);
}

TEST(what_overflows_the_box_is_marked)
{
    open_source(".record P1\nnop.25\nyield\ntop: yield\njump top\n"
                ".record P1 cat\nnop.25\nyield\ntext \"Miaow.\"\ntext \"Feed me right now.\"\nyield\n");
    run("continue");
    run("talk cat");
    run("continue");
    Machine *machine = the_machine();
    const Game *own = machine->game;
    Game narrow = *own;
    narrow.dialogue = &(Dialogue){.columns = 8, .rows = 3, .fit = fit_eight};
    machine->game = &narrow;

    Pane pane;
    View view = {.machine = machine};
    pane_open(&pane, &dialogue_pane);
    pane.area = (Rectangle){.height = 4, .width = 40};
    dialogue_pane.prepare(&pane, &view);
    SCOPED_BY(line_free) Line fits = {0}, overflows = {0};
    dialogue_pane.fill_row(&pane, &view, pane.row_count - 3, &fits);
    dialogue_pane.fill_row(&pane, &view, pane.row_count - 2, &overflows);
    assert_contains(text_string(&fits.text), "Miaow.");
    assert_lacks(text_string(&fits.text), "!");
    assert_contains(text_string(&overflows.text), "! Feed me right now. !");
    const Piece *piece = overflows.pieces.items;
    while (piece < array_last(&overflows.pieces) && piece->style != STYLE_CHANGED)
        piece++;
    ck_assert_str_eq(text_string(&overflows.text) + piece[-1].end, "right now. !");
    pane_close(&pane);
    machine->game = own;
}
