/* What an acc24 machine says about itself. */
#pragma once

#include "game/datapath.h"
#include "games/ffl3/gameboy/state.h"

extern const Variable acc24_registers[];
extern const StructType acc24_structs[];
enum { STRUCT_COMBATANT = 1, STRUCT_MEMBER };

extern const Verb acc24_verbs[];
extern const Datapath acc24_datapath;

bool acc24_next_site(const Machine *machine, Site *site);
void acc24_contexts(const Machine *machine, ContextList *contexts);
void acc24_backtrace(const Machine *machine, SiteList *frames);
int acc24_call_depth(const Machine *machine);

void acc24_add_combatant_name(const Machine *machine, int64_t id, Text *text);
void acc24_add_member_name(const Machine *machine, int64_t id, Text *text);

bool acc24_holds_results(uint32_t address);

#define NO_BATTLE "no battle is set up; `battle N` starts one"
