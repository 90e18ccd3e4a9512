/* The saves on the player's card. */
#include "game/saves.h"
#include "tui/panes/panes.h"

static bool suits(const Debugger *debugger)
{
    return machine_has_card(debugger->machine);
}

/* Other games' saves are of no use here, and `info saves` has them. */
static void prepare(Pane *pane, const View *view)
{
    SaveList *saves = pane->state;
    const Saves *card = view->machine->game->saves;
    saves->count = 0;
    card->list(view->machine, saves);
    array_keep(save, saves, save->of_this_game);
    array_each (save, saves)
        if (save->loaded) pane->anchor = (int)(save - saves->items);
    pane->row_count = (int)saves->count;
    text_add(&pane->subtitle, path_name(card->card_path(view->machine->program)));
}

static void fill_row(Pane *pane, const View *view, int row, Line *line)
{
    const SaveSummary *save = &((const SaveList *)pane->state)->items[row];
    line_subject(line, ABOUT_SAVE, "%d", save->block);
    line_printf(line, STYLE_STRONG, "%s%2d  %s", save->loaded ? glyph(GLYPH_CURRENT) : " ", save->block,
                save->scene);
    if (save->problem) {
        line_add(line, STYLE_ALERT, save->problem);
        return;
    }
    line_pad(line, 14);
    line_add(line, STYLE_STRING, save->place);
    line_pad(line, 32);
    line_printf(line, STYLE_QUIET, "%6s %7lld gold  ", save->time, (long long)save->money);
    line_add(line, STYLE_ALERT, save->checksum_ok ? "" : "wrong checksum  ");
    line_add(line, STYLE_NAME, save->party);
}

const PaneType saves_pane = {"saves", "Saves", "", sizeof(SaveList), suits, prepare, fill_row, release_block};
