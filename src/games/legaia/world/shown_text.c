/* A line as the text box draws it, with the names and counters of the game in progress. */
#include "games/legaia/state/host.h"
#include "games/legaia/wording/escapes.h"

static Bytes character_name(const Field *f, uint32_t id)
{
    Bytes name = bytes_slice(ram_bytes(f, RAM_CHARACTERS + id * CHARACTER_SIZE + CHARACTER_NAME), 0,
                             id < HEROES ? CHARACTER_NAME_SIZE : 0);
    return bytes_slice(name, 0, line_size(name, false, false) - 1);
}

void shown_add_line(const Field *f, Bytes line, Framing framing, Text *text)
{
    SCOPED Buffer shown = {0};
    if (framing == FRAMING_TERMINATED && line.size) {
        int32_t counters[COUNTER_ICONS];
        Fillers fillers = {.leader = character_name(f, peek8(f, RAM_PARTY_LEADER)), .counters = counters};
        for (uint32_t hero = 0; hero < HEROES; hero++)
            fillers.names[hero] = character_name(f, hero);
        for (uint32_t counter = 0; counter < COUNTER_ICONS; counter++)
            counters[counter] = peek_s16(f, RAM_VARS + 2 * counter);
        escapes_expand(f->program, &fillers, bytes_slice(line, 0, line.size - 1), &shown);
        array_push(&shown, 0);
        line = buffer_bytes(&shown);
    }
    charset_add_plain(&f->program->charset, line, framing, text);
}
