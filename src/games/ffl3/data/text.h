/* The game's text: its characters, its dictionary and the battle's messages. */
#pragma once

#include "games/ffl3/data/layout.h"

/* Appends a name of fixed width, without its icon and its padding. */
void text_add_game_name(const Program *program, Bytes name, Text *text);

/* Writes a name over the `size` bytes of an old one, whose icon stays. */
bool game_name_encode(const Program *program, const char *name, uint8_t *bytes, size_t size, Error *error);

/* Appends the name in the record of a combatant or a party member. */
void text_add_record_name(const Program *program, const uint8_t *record, bool is_enemy, Text *text);

/* False if the ROM has no such message. */
bool message_place(const Program *program, int message, RomPlace *place);

/* Appends the message that starts at a place. Its names and numbers come from the address space `memory`;
 * with none, they are placeholders such as {actor}. */
void text_add_message(const Program *program, RomPlace place, const uint8_t *memory, Text *text);

/* The same for a message's number, with placeholders and on one line. */
void text_add_message_line(const Program *program, int message, Text *text);
