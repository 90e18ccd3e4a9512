/* A stop in words. */
#include "debug/debugger.h"

enum { HITS_SHOWN = 16 };

void debugger_add_hit(const Debugger *debugger, const Hit *hit, Text *text)
{
    const Machine *machine = debugger->machine;
    const Point *point = points_find(&debugger->points, hit->id);
    const Call *call = hit->call ? call_log_find(machine->log, hit->call) : NULL;
    text_printf(text, "%s %d",
                point && point->trace ? "trace"
                : point               ? point_kind_word(point)
                                      : stop_reason_word(hit->reason),
                hit->id);
    if (hit->reason != STOP_BREAKPOINT) text_add(text, ": ");
    if (hit->has_change && point && point->event == EVENT_READ) {
        span_add_name(machine, &hit->item, text);
        text_add(text, " is ");
        span_add_value(machine, &hit->item, hit->new, text);
    } else if (hit->has_change) {
        span_add_change(machine, &hit->item, hit->old, hit->new, text);
    } else if (call) {
        call_add_text(call, &machine->program->symbols, text);
    } else if (hit->target != NO_CONTEXT) {
        text_add(text, point && point->event == EVENT_SPAWN ? "starts " : "acts on ");
        symbols_add_both(&machine->program->symbols, text, KIND_CONTEXT, hit->target, hit->site.at.scene);
    } else if (point && hit->reason == STOP_CATCH) {
        point_add_subject(machine, point, text);
    }
    if (hit->condition_failed)
        text_printf(text, " (its condition failed: %s)", debugger->points.error.message);
}

void debugger_add_stop(const Debugger *debugger, Text *text)
{
    size_t start = text->count, count = debugger->hits.count;
    for (size_t i = 0; i < MIN(count, HITS_SHOWN); i++) {
        text_add(text, i ? "\n" : "");
        debugger_add_hit(debugger, &debugger->hits.items[i], text);
    }
    if (count > HITS_SHOWN) text_printf(text, "\nand %zu more", count - HITS_SHOWN);

    const Stop *stop = &debugger->stop;
    bool is_plain = (stop->reason == STOP_STEP || stop->reason == STOP_START) && !stop->message[0];
    if (stop->reason != STOP_NONE && !is_plain)
        text_printf(text, "%s%s%s%s", text->count > start ? "\n" : "", stop_reason_word(stop->reason),
                    stop->message[0] ? ": " : "", stop->message);
}
