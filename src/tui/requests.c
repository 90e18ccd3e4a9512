/* Serves what commands ask of the screen: panes, zoom and layouts. */
#include "shell/present.h"
#include "tui/panes/panes.h"
#include "tui/screen.h"

static Pane *pane_named(Screen *screen, const char *name, Error *error)
{
    SCOPED Text names = {0};
    Pane *found = NULL;
    array_each (pane, &screen->panes) {
        if (!screen_debugger_for(screen, pane->type)) continue;
        if (same(pane->type->name, name) || (!found && starts_with(pane->type->name, name))) found = pane;
        text_printf(&names, "%s%s", names.count ? ", " : "", pane->type->name);
    }
    if (!found) error_set(error, "there is no pane `%s`; there are %s", name, text_string(&names));
    return found;
}

static void pin(Screen *screen, const PaneType *type, const ScreenRequest *request)
{
    Pane *pane = screen_pane(screen, type);
    pane->pinned = true;
    pane->browsing = false;
    pane->location = request->location;
    pane->address = request->address;
    text_truncate(&pane->filter, 0);
}

static void show_place(Screen *screen, const ScreenRequest *request)
{
    const PaneType *type = request->kind == SCREEN_VIEW ? &bytecode_pane : &memory_pane;
    Pane *had_focus = screen->focus;
    pin(screen, type, request);
    if (type == &bytecode_pane) pin(screen, &scenes_pane, request);
    screen_focus(screen, screen_pane(screen, type));
    if (!had_focus) screen_focus(screen, NULL);
}

static Pane *pane_in_hand(Screen *screen)
{
    return screen->focus ? screen->focus : screen_pane(screen, &bytecode_pane);
}

static bool visit_pane(Screen *screen, const ScreenRequest *request, Error *error)
{
    const char *name = request->name;
    if (request->kind == SCREEN_ZOOM && !*name) {
        screen->zoomed = screen->zoomed ? NULL : pane_in_hand(screen);
    } else if (same(name, "next") || same(name, "previous")) {
        screen_focus_next(screen, same(name, "next") ? 1 : -1);
    } else {
        Pane *pane = same(name, "prompt") ? NULL : pane_named(screen, name, error);
        if (!pane && !same(name, "prompt")) return false;
        if (request->kind == SCREEN_ZOOM) screen->zoomed = pane;
        screen_focus(screen, pane);
    }
    return true;
}

static bool resize(Screen *screen, const ScreenRequest *request, Error *error)
{
    Pane *pane = *request->name ? pane_named(screen, request->name, error) : pane_in_hand(screen);
    return pane &&
           (arrangement_stretch(screen_arrangement(screen), pane, request->sideways, request->cells) ||
            fail(error, "the %s pane has no neighbour that way", pane->type->title));
}

static bool choose_layout(Screen *screen, const char *name, Error *error)
{
    SCOPED_BY(strings_free) StringList names = layout_names();
    if (same(name, "next")) {
        char *const *present = strings_find(&names, screen->layout.name);
        name = present && present < array_last(&names) ? present[1] : names.items[0];
    }
    if (!layout_choose(&screen->layout, name, &screen->panes, error)) return false;
    screen->guest = screen->zoomed = NULL;
    screen->reply_shown = false;
    screen_measure(screen, true);
    if (screen->focus && !screen->focus->area.height) screen_focus(screen, NULL);
    return true;
}

static void list_layouts(Screen *screen, Reply *reply)
{
    SCOPED_BY(strings_free) StringList names = layout_names();
    SCOPED Text text = {0};
    array_each (name, &names)
        text_printf(&text, "%s%s", text.count ? ", " : "Layouts: ", *name);
    text_printf(&text, ". This is %s:\n", screen->layout.name);
    arrangement_add_text(screen_arrangement(screen), &text);
    reply_say(reply, "%s", text_string(&text));
}

static bool save_layout(Screen *screen, const char *name, Reply *reply)
{
    SCOPED_BY(arrangement_free) Part typed = {0};
    if (reply->subject && !arrangement_parse(reply->subject, &screen->panes, &typed, &reply->error))
        return false;
    if (!layout_save(name, reply->subject ? &typed : screen_arrangement(screen), &reply->error)) return false;
    reply_say(reply, "Saved; `layout %s` brings it back.", name);
    return choose_layout(screen, name, &reply->error);
}

bool screen_serve_request(Screen *screen, Reply *reply)
{
    const ScreenRequest *request = &reply->screen;
    switch (request->kind) {
    case SCREEN_MOUSE: terminal_use_mouse(request->on); return true;
    case SCREEN_VIEW:
    case SCREEN_MEMORY: show_place(screen, request); return true;
    case SCREEN_RESIZE: return resize(screen, request, &reply->error);
    case SCREEN_SAVE_LAYOUT: return save_layout(screen, request->name, reply);
    case SCREEN_LAYOUT:
        if (!*request->name) list_layouts(screen, reply);
        return !*request->name || choose_layout(screen, request->name, &reply->error);
    default: return visit_pane(screen, request, &reply->error);
    }
}
