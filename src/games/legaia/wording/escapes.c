#include "games/legaia/wording/escapes.h"

#include "games/legaia/isa/tables.h"

enum { THE_LEADER = 0x63 };

Fillers fillers_of_new_game(const FieldProgram *program)
{
    Fillers fillers = {0};
    for (uint32_t hero = 0; hero < HEROES; hero++)
        fillers.names[hero] = table_string(program, TABLE_HEROES, hero);
    fillers.leader = fillers.names[0];
    return fillers;
}

bool escape_at(Bytes body, uint8_t *escape, uint8_t *argument)
{
    if (body.size < 2 || !leads_shown_pair(body.data[0])) return false;
    uint8_t byte = body.data[0];
    *escape = byte == SHORT_ICON ? ESCAPE_ICON : byte == SHORT_COLOUR ? ESCAPE_COLOUR : byte;
    *argument = (uint8_t)(body.data[1] - (byte == SHORT_ICON ? SHORT_ICON_BIAS : 0));
    return true;
}

static Bytes replacement(const FieldProgram *program, const Fillers *fillers, uint8_t escape,
                         uint8_t argument)
{
    switch (escape) {
    case ESCAPE_NAME:
        return argument == THE_LEADER ? fillers->leader
               : argument < HEROES    ? fillers->names[argument]
                                      : (Bytes){0};
    case ESCAPE_ITEM:
    case ESCAPE_ITEM2: return table_string(program, TABLE_ITEMS, argument);
    case ESCAPE_SPELL: return table_string(program, TABLE_SPELLS, argument);
    case ESCAPE_ART: return table_string(program, TABLE_ARTS, argument);
    case ESCAPE_STRING: return table_string(program, TABLE_STRINGS, argument);
    default: return (Bytes){0};
    }
}

static void add_counter(int32_t value, Buffer *out)
{
    char digits[NUMBER_ROOM];
    const char *end = spell_decimal(digits, MAX(value, 0));
    buffer_add(out, (Bytes){(const uint8_t *)digits, (size_t)(end - digits)});
}

/* The words of an escape can hold a character's name in turn. */
static void expand(const FieldProgram *program, const Fillers *fillers, Bytes body, int levels, Buffer *out)
{
    for (size_t at = 0; at < body.size; at++) {
        uint8_t escape, argument;
        if (!escape_at(bytes_from(body, at), &escape, &argument)) {
            array_push(out, body.data[at]);
            continue;
        }
        at++;
        Bytes words = levels ? replacement(program, fillers, escape, argument) : (Bytes){0};
        if (words.size)
            expand(program, fillers, words, levels - 1, out);
        else if (escape == ESCAPE_ICON && escape_inserts(escape, argument) && fillers->counters)
            add_counter(fillers->counters[argument - FIRST_COUNTER_ICON], out);
        else if (escape != ESCAPE_COLOUR)
            buffer_add(out, (Bytes){(const uint8_t[]){escape, argument}, 2});
    }
}

void escapes_expand(const FieldProgram *program, const Fillers *fillers, Bytes body, Buffer *out)
{
    expand(program, fillers, body, 2, out);
}
