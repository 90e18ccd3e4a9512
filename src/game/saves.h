/* What a game supplies so that the saves on the player's card can be listed, loaded and written back. */
#pragma once

#include "game/game.h"

typedef struct {
    int block;
    char file[32]; /* its name on the card */
    bool of_this_game;
    const char *problem; /* why it cannot be read, such as "cut short"; or NULL */

    /* The rest is for this game's saves that have no problem. */
    bool checksum_ok, loaded;
    char scene[32], place[128], party[128], time[16];
    int64_t money;
} SaveSummary;

typedef ARRAY(SaveSummary) SaveList;

typedef struct Saves {
    /* The path of the card that was opened, or NULL. The others need one. */
    const char *(*card_path)(const Program *program);
    void (*list)(const Machine *machine, SaveList *saves);

    /* Its argument is a block. `describe` then appends lines on the save and on where it has left the
     * machine. */
    Verb load;
    void (*describe)(const Machine *machine, Text *notes);

    /* Appends a copy of the card in which the loaded save has the machine's progress, in the format that
     * `path` names. */
    bool (*write_back)(const Machine *machine, const char *path, Buffer *card, Error *error);
} Saves;

static inline bool machine_has_card(const Machine *machine)
{
    return machine->game->saves && machine->game->saves->card_path(machine->program);
}

/* Whether the card has several saves, and the user has yet to pick one. */
static inline bool machine_awaits_save(const Machine *machine)
{
    return machine_has_card(machine) && machine->unknown_size && !machine->from_state;
}
