#include "tui/view/attention.h"

#include "expr/location.h"
#include "game/analysis.h"

enum { LINK_FRAMES = 30 }; /* for which an instruction that is over at once is still shown */

const ContextLink *attention_link_to(const Attention *attention, int context)
{
    array_each (link, &attention->links)
        if (link->to == context) return link;
    return NULL;
}

void link_add_instruction(const Machine *machine, const ContextLink *link, Text *text)
{
    SCOPED Text whole = {0};
    location_add_instruction(machine, link->by, &whole);
    const char *words = text_string(&whole);
    text_add(text, *words == '@' ? strchr(words, ' ') + 1 : words);
}

/* Its mnemonic is NULL if there is none. */
static Instruction instruction_at(const Machine *machine, Location at, Code *code)
{
    if (program_record(machine->program, at)) *code = machine_code(machine, at.scene, at.record);
    return program_record(machine->program, at) && code_holds(code, at.pc) ? code_decode(code, at.pc, 0)
                                                                           : data_row(0, 0);
}

static int prefix_at(const Machine *machine, Location at)
{
    return instruction_at(machine, at, &(Code){0}).prefix;
}

static Span flag_at(const Machine *machine, Location at)
{
    Code code = {0};
    Instruction instruction = instruction_at(machine, at, &code);
    SCOPED ReferenceList references = {0};
    code_references(&code, &instruction, &references);
    array_each (reference, &references)
        if (reference_is_flag(reference) && !reference->more && !reference->maybe)
            return span_of_flag(machine->program, reference);
    return (Span){0};
}

/* While the game plays, the selection goes stale. The action is with a script that is in the middle of a
 * turn. */
static const Context *protagonist(const Debugger *debugger, const ContextList *contexts)
{
    const Context *selected = contexts_find(contexts, debugger->context), *best = selected;
    int best_rank = 0;
    array_each (context, contexts) {
        bool holds_on = context_is_engaged(context) && context->state != CONTEXT_RUNNING;
        int rank = context->state == CONTEXT_TEXT ? 3 : holds_on ? 1 + (context == selected) : 0;
        if (debugger->running && rank > best_rank) best = context;
        best_rank = MAX(best_rank, rank);
    }
    return best;
}

static void attend_to_hit(Attention *attention, const Machine *machine, const Hit *hit)
{
    attention->is_blamed = hit->site.at.record != NOWHERE && hit->site.agent != BY_HOST;
    if (attention->is_blamed) attention->at = hit->site.at;
    if (hit->has_change) attention->item = hit->item;
    attention->target = hit->target != NO_CONTEXT                         ? hit->target
                        : attention->item.owner == machine->type->structs ? (int)hit->item.id
                        : attention->is_blamed                            ? prefix_at(machine, hit->site.at)
                                                                          : NO_CONTEXT;
}

static void attend_to_stop(Attention *attention, const Debugger *debugger, const Context *selected)
{
    const Stop *stop = &debugger->stop;
    if (stop->reason == STOP_IDLE) {
        /* A cutscene is gone once it has ended. */
        Conversation news = machine_conversation(debugger->machine, debugger->began.calls);
        const Utterance *last = conversation_last_text(&news);
        if (last && last->site.context != attention->context && last->site.at.scene == attention->at.scene)
            attention->at = last->site.at;
    } else if (stop->reason == STOP_STUCK || stop->reason == STOP_FAULT || stop->reason == STOP_SCENE) {
        attention->is_blamed = stop->site.at.record != NOWHERE;
        if (attention->is_blamed) attention->at = stop->site.at;
        if (selected) attention->item = selected->awaited;
    }
}

/* The first link to a context stands. */
static void add_link(Attention *attention, const ContextList *contexts, ContextLink new)
{
    const Context *from = contexts_find(contexts, new.from);
    if (!from || new.from == new.to || !contexts_find(contexts, new.to) ||
        attention_link_to(attention, new.to))
        return;
    new.waits = from->held_by == new.to;
    array_push(&attention->links, new);
}

static void link_motion(Attention *attention, const ContextList *contexts, const Context *mover)
{
    if (mover && mover->is_moved)
        add_link(attention, contexts, (ContextLink){mover->motion.context, mover->id, mover->motion.at});
}

static void link_motions_and_waits(Attention *attention, const Machine *machine, const ContextList *contexts)
{
    array_each (context, contexts)
        link_motion(attention, contexts, context);
    array_each (context, contexts) {
        if (!context_is_engaged(context) || context->held_by == NO_CONTEXT) continue;
        Location by = prefix_at(machine, context->at) == context->held_by ? context->at : NO_LOCATION;
        add_link(attention, contexts, (ContextLink){context->id, context->held_by, by});
    }
}

static void link_the_past(Attention *attention, const Debugger *debugger, const ContextList *contexts)
{
    array_each (context, contexts) {
        const Crossing *last = crossings_last(&debugger->crossings, &debugger->history, context->id);
        const Context *caller = last ? contexts_find(contexts, last->site.context) : NULL;
        if (caller && context_is_engaged(caller) && last->site.at.scene == caller->at.scene &&
            debugger->machine->clock.frame - last->clock.frame <= LINK_FRAMES)
            add_link(attention, contexts, (ContextLink){caller->id, context->id, last->site.at, LINK_PAST});
    }
}

/* With no target of its own, an instruction is about whoever its script last set going. */
static void inherit_target(Attention *attention)
{
    const ContextLink *newest = NULL;
    array_each (link, &attention->links)
        if (link->from == attention->context && (!newest || link->by.pc > newest->by.pc)) newest = link;
    if (newest) attention->target = newest->to;
}

Attention attention_of(const Debugger *debugger, const ContextList *contexts, bool at_stop)
{
    const Machine *machine = debugger->machine;
    const Context *lead = protagonist(debugger, contexts);
    Attention attention = {lead ? lead->at : NO_LOCATION, .context = lead ? lead->id : NO_CONTEXT};
    at_stop &= !debugger->running;
    const Hit *hit = at_stop ? debugger_main_hit(debugger) : NULL;
    bool has_run = hit && hit->reason != STOP_BREAKPOINT;
    if (has_run) {
        attend_to_hit(&attention, machine, hit);
    } else {
        if (at_stop) attend_to_stop(&attention, debugger, lead);
        bool is_going = lead && context_is_engaged(lead) && location_equal(attention.at, lead->at);
        attention.target = !is_going                     ? NO_CONTEXT
                           : lead->held_by != NO_CONTEXT ? lead->held_by
                                                         : prefix_at(machine, attention.at);
    }
    if (attention.target == attention.context || !contexts_find(contexts, attention.target))
        attention.target = NO_CONTEXT;

    /* What a script waits for is the motion, which says more than the wait itself. */
    bool waits = !has_run && lead && lead->held_by != NO_CONTEXT;
    if (waits) link_motion(&attention, contexts, contexts_find(contexts, attention.target));
    if (!waits && (attention.is_blamed || !has_run))
        add_link(
            &attention, contexts,
            (ContextLink){attention.context, attention.target, attention.at, has_run ? LINK_NOW : LINK_NEXT});
    link_motions_and_waits(&attention, machine, contexts);
    if (!at_stop || debugger_reason(debugger) == STOP_STEP || debugger_reason(debugger) == STOP_INTERRUPT) {
        link_the_past(&attention, debugger, contexts);
        if (attention.target == NO_CONTEXT) inherit_target(&attention);
    }
    bool is_flag = attention.item.variable && variable_is_bank(attention.item.variable);
    bool is_live = attention.is_blamed || (lead && context_is_engaged(lead));
    attention.flag = is_flag || !is_live ? attention.item : flag_at(machine, attention.at);
    return attention;
}
