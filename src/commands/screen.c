/* Commands that only the screen can serve. A script that was written for it still runs without one. */
#include "shell/session.h"

static bool ask(ScreenRequest request, const Args *args, Reply *reply)
{
    const char *name = arg(args, "NAME") ? arg_text(args, "NAME") : "";
    if (strlen(name) >= sizeof request.name)
        return reply_fail(reply, "a name may have %zu characters", sizeof request.name - 1);
    FORMAT(request.name, "%s", name);
    reply->want = WANT_SCREEN;
    reply->screen = request;
    return true;
}

static bool pane(Session *session, const Args *args, Reply *reply)
{
    return ask((ScreenRequest){SCREEN_PANE}, args, reply);
}

static bool zoom(Session *session, const Args *args, Reply *reply)
{
    return ask((ScreenRequest){SCREEN_ZOOM}, args, reply);
}

static bool view(Session *session, const Args *args, Reply *reply)
{
    Location at = program_any_code(session_machine(session)->program, arg(args, "LOC")->location);
    return ask((ScreenRequest){SCREEN_VIEW, .location = at}, args, reply);
}

static bool view_memory(Session *session, const Args *args, Reply *reply)
{
    int64_t address = arg_number(args, "ADDR", 0);
    uint32_t offset = 0;
    if (!machine_require_byte(session_machine(session), address, &offset, &reply->error)) return false;
    reply_set(reply, "address", json_integer(address));
    return ask((ScreenRequest){SCREEN_MEMORY, .address = (uint32_t)address}, args, reply);
}

static bool set_mouse(Session *session, const Args *args, Reply *reply)
{
    return ask((ScreenRequest){SCREEN_MOUSE, .on = arg_number(args, "on", 0) == 0}, args, reply);
}

static bool layout(Session *session, const Args *args, Reply *reply)
{
    return ask((ScreenRequest){SCREEN_LAYOUT}, args, reply);
}

static bool save_layout(Session *session, const Args *args, Reply *reply)
{
    if (arg(args, "PANES")) reply->subject = copy_string(arg_text(args, "PANES"));
    return ask((ScreenRequest){SCREEN_SAVE_LAYOUT}, args, reply);
}

static bool resize(Session *session, const Args *args, Reply *reply)
{
    enum { WIDER, NARROWER, TALLER, SHORTER, COLUMNS_AT_A_TIME = 2 };
    int64_t way = arg_number(args, "wider", 0);
    bool sideways = way <= NARROWER;
    int cells = (sideways ? COLUMNS_AT_A_TIME : 1) * (way == WIDER || way == TALLER ? 1 : -1);
    return ask((ScreenRequest){SCREEN_RESIZE, .sideways = sideways, .cells = cells}, args, reply);
}

const Command screen_commands[] = {
    {"pane", NULL, "NAME", pane, NULL, NO_MACHINE, "Show a pane and give it the keys.",
     "NAME may also be next, previous or prompt."},
    {"zoom", NULL, "[NAME]", zoom, NULL, NO_MACHINE, "Give a pane the whole screen, or give it back."},
    {"layout", NULL, "[NAME]", layout, NULL, NO_MACHINE, "Arrange the panes, or list the layouts.",
     "NAME is step, stage, flags, one that you have saved, or next."},
    {"layout save", NULL, "NAME [PANES...]", save_layout, NULL, NO_MACHINE,
     "Save the panes as they are now arranged, or as PANES says.",
     "In PANES, `|` puts panes side by side and `/` one above another, as in `bytecode:60 | (stage / "
     "flags):40`."},
    {"resize", NULL, "wider|narrower|taller|shorter [NAME]", resize, NULL, NO_MACHINE | REPEATS,
     "Move a divider of a pane, or of the one that has the keys."},
    {"view", "v", "LOC", view, NULL, 0, "Show a location in the Bytecode pane."},
    {"memory", NULL, "ADDR", view_memory, NULL, 0, "Show an address in the Memory pane."},
    {"set mouse", NULL, "on|off", set_mouse, NULL, NO_MACHINE,
     "Use the mouse, or leave it to the terminal for selecting text."},
    {0},
};
