/* What the panes are about, worked out once so that they all agree: an instruction, the script that it is in,
 * the context that it acts on, and who drives or waits for whom. */
#pragma once

#include "debug/debugger.h"

/* One context drives another, waits for it, or both. */
typedef struct {
    int from, to;
    Location by; /* the instruction that drives it; its record is NOWHERE if it is only waited for */
    enum { LINK_NOW, LINK_NEXT, LINK_PAST } when; /* it has yet to run; it is over, but only just */
    bool waits;
} ContextLink;

typedef struct {
    Location at;
    bool is_blamed;      /* that instruction has caused the stop; otherwise it is merely next */
    int context, target; /* each may be NO_CONTEXT */
    Span item;           /* what a watch saw touched, or a stuck script waits for; or its variable is NULL */
    Span flag;           /* that, if it is a flag; or else one that the instruction names */
    ARRAY(ContextLink) links; /* at most one to each context */
} Attention;

/* `at_stop` says that nothing has been done or selected since the debugger's last stop. The caller frees the
 * links. */
Attention attention_of(const Debugger *debugger, const ContextList *contexts, bool at_stop);

/* The link to a context, or NULL. */
const ContextLink *attention_link_to(const Attention *attention, int context);

/* Appends the instruction of a link, less the prefix that names its target. */
void link_add_instruction(const Machine *machine, const ContextLink *link, Text *text);
