/* Commands that only the screen can serve. A script that was written for it still runs without one. */
#include "shell/session.h"

static bool ask(ScreenRequest request, const Args *args, Reply *reply)
{
    if (arg(args, "NAME")) FORMAT(request.pane, "%s", arg_text(args, "NAME"));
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

const Command screen_commands[] = {
    {"pane", NULL, "NAME", pane, NULL, NO_MACHINE, "Show a pane and give it the keys.",
     "NAME may also be next, previous or prompt."},
    {"zoom", NULL, "[NAME]", zoom, NULL, NO_MACHINE, "Give a pane the whole screen, or give it back."},
    {"view", "v", "LOC", view, NULL, 0, "Show a location in the Bytecode pane."},
    {"memory", NULL, "ADDR", view_memory, NULL, 0, "Show an address in the Memory pane."},
    {"set mouse", NULL, "on|off", set_mouse, NULL, NO_MACHINE,
     "Use the mouse, or leave it to the terminal for selecting text."},
    {0},
};
