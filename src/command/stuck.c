#include "command/stuck.h"

#include "command/handlers.h"

bool explain_waits(Session *session, Reply *reply)
{
    ContextList contexts = {0};
    session_machine(session)->vm->contexts(session_machine(session), &contexts);
    array_each (context, &contexts)
        if (context->waits_for[0]) reply_say(reply, "0x%02x waits for %s.", context->id, context->waits_for);
    array_free(&contexts);
    return true;
}
