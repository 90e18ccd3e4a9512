/* Seeded games with a planted answer. A game is first a model, of rooms with locks and of grants that give
 * tokens. Whether it can be finished is worked out on that model, with nothing of scenedbg's. */
#pragma once

#include "support/made_archive.h"

/* A chapter has this many of each. The machine's flags are enough for 100 chapters. */
enum { CHAPTER_SCENES = 10, CHAPTER_FLAGS = 30, CHAPTER_KEYS = 4 };

enum { NONE = -1, ALCOVES = 10, SPOTS = 12 };

/* How the way into a room is shut until the player has its token. */
typedef enum {
    LOCK_NONE,
    LOCK_GATE,      /* the exit's cutscene has a gate */
    LOCK_BAND,      /* a trigger turns the player back */
    LOCK_GUARD,     /* someone stands in the way */
    LOCK_WALL,      /* the scene paints a wall as it loads */
    LOCK_DOOR,      /* an object opens on touch */
    LOCK_KEEPER,    /* someone takes the key, and clears a wall */
    LOCK_SMALL_KEY, /* the same for any small key */
    LOCK_KINDS,
} LockKind;

typedef struct {
    int parent, alcove; /* the scene from which it is entered, and where */
    bool is_vault;      /* it is the end of that alcove, and no scene */
    bool by_teleport, is_one_way;
    LockKind lock;
    int token;
    int curse;   /* a flag that shuts it for good, or NONE */
    int stretch; /* how many one-way doors come before it */
    int alcoves_used, spots_used;
} Room;

typedef enum {
    GRANT_TALK,
    GRANT_TWICE,  /* at the second talk */
    GRANT_CHOICE, /* for the right answer; a wrong one may end the game */
    GRANT_BATTLE,
    GRANT_TILE,
    GRANT_CURSED, /* either answer gives it, and one also sets the curse */
    GRANT_TOLL,
    GRANT_WARE, /* for something from the shop */
    GRANT_CHEST,
    GRANT_SMALL_KEY, /* with a token or without */
    GRANT_PURSE,
    GRANT_SHOP,
    GRANT_BEGGAR, /* takes the key that it needs, for nothing */
    GRANT_MENU,   /* a developers' menu that would set the token */
} GrantKind;

typedef struct {
    GrantKind kind;
    int room, spot;
    int needs, gives; /* tokens, or NONE */
    int flag;         /* its own, or the curse; the chapter's number for a shop and its customer */
} Grant;

typedef struct {
    bool is_item;
    int id;
} StoryToken;

typedef struct {
    ARRAY(Room) rooms; /* the last is the ending */
    ARRAY(Grant) grants;
    ARRAY(StoryToken) tokens;
    int next_flag, next_item;
} StoryModel;

/* The keys are shuffled among the chests until the answer is as asked. */
StoryModel story_model(uint64_t seed, int chapters, bool can_be_finished);
bool story_can_be_finished(const StoryModel *model);
int story_new_flag(StoryModel *model);
void story_model_free(StoryModel *model);

/* Writes PROT.DAT and CDNAME.TXT in the current folder. The game begins in `opdeene` and ends in `edlast`. */
void story_write(StoryModel *model);
