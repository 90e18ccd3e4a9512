#include "support/story.h"
#include "support/test.h"

/* Past the last of these, keys are flags. */
enum { FIRST_KEY = 0x01, LAST_KEY = 0x70 };

/* The first tokens are those of the side quests. */
enum { FIRST_FLAG = 0x40, SIDE_FLAGS = 32 };
enum { CHAPTERS_PER_STRETCH = 3, SIDE_QUESTS = 6 };

typedef struct {
    StoryModel *model;
    Random random;
    int first_room, first_of_stretch; /* of the chapter, and since the last one-way door */
    int newest_scene, last_beat;
} Author;

int story_new_flag(StoryModel *model)
{
    static const int engines[] = {0x130, 0x131, 0x132, 0x133, 0x134, 0x135, 0x428, 0x50A, 0x6CB};
    for (size_t i = 0; i < COUNT(engines); i++)
        model->next_flag += model->next_flag == engines[i];
    return model->next_flag++;
}

static int new_token(StoryModel *model, bool is_key)
{
    bool is_item = is_key && model->next_item <= LAST_KEY;
    array_push(&model->tokens, (StoryToken){is_item, is_item ? model->next_item++ : story_new_flag(model)});
    return (int)model->tokens.count - 1;
}

static int below(Author *author, int limit)
{
    return (int)random_below(&author->random, (uint32_t)limit);
}

/* A scene, from `first` on, that has room for one more. */
static int pick_scene(Author *author, int first, bool for_alcove)
{
    for (;;) {
        int index = first + below(author, (int)author->model->rooms.count - first);
        const Room *room = &author->model->rooms.items[index];
        if (!room->is_vault && (for_alcove ? room->alcoves_used < ALCOVES : room->spots_used < SPOTS))
            return index;
    }
}

/* A scene's first alcove leads back. */
static int add_room(Author *author, Room room)
{
    Room *parent = &author->model->rooms.items[room.parent];
    room.alcove = parent->alcoves_used++;
    room.stretch = parent->stretch + room.is_one_way;
    room.alcoves_used = 1;
    array_push(&author->model->rooms, room);
    return (int)author->model->rooms.count - 1;
}

static void add_grant(Author *author, GrantKind kind, int room, int needs, int gives, int flag)
{
    array_push(&author->model->grants,
               (Grant){kind, room, author->model->rooms.items[room].spots_used++, needs, gives, flag});
}

static void add_beat(Author *author, GrantKind kind, int room, int flag)
{
    int token = new_token(author->model, false);
    add_grant(author, kind, room, author->last_beat, token, flag);
    author->last_beat = token;
}

/* Now and then the story goes back to an earlier chapter. */
static int scene_for_beat(Author *author)
{
    bool goes_back = below(author, 12) == 0;
    return pick_scene(author, goes_back ? author->first_of_stretch : author->first_room, false);
}

static int add_vault(Author *author, int scene, LockKind lock, int token)
{
    return add_room(author, (Room){scene, .is_vault = true, .by_teleport = below(author, 2), .lock = lock,
                                   .token = token, .curse = NONE});
}

static int add_key(Author *author, int room)
{
    int key = new_token(author->model, true);
    add_grant(author, GRANT_CHEST, room, NONE, key, NONE);
    return key;
}

/* A painted wall goes only when its scene loads again, so it is never a chapter's first way on. One key lies
 * in a vault that another opens. */
static void open_scene(Author *author, int number)
{
    Room room = {pick_scene(author, author->first_room, true), .token = author->last_beat, .curse = NONE};
    if (number % 3) {
        room.lock = (LockKind)below(author, number == 1 ? LOCK_WALL : LOCK_DOOR);
    } else {
        int holder = pick_scene(author, author->first_room, false);
        if (number == 6) {
            int first = add_key(author, holder);
            holder = add_vault(author, pick_scene(author, author->first_room, true), LOCK_DOOR, first);
            room.parent = pick_scene(author, author->first_room, true);
        }
        room.token = add_key(author, holder);
        room.lock = below(author, 2) ? LOCK_KEEPER : LOCK_DOOR;
        add_grant(author, GRANT_BEGGAR, pick_scene(author, author->first_room, false), room.token, NONE,
                  NONE);
    }
    author->newest_scene = add_room(author, room);
}

/* One small key and two locks. The nearer lock spends it for good; the other vault has a second. */
static void add_twin_vaults(Author *author)
{
    int scene = author->newest_scene, near = add_vault(author, scene, LOCK_SMALL_KEY, NONE),
        far = add_vault(author, scene, LOCK_SMALL_KEY, NONE), token = new_token(author->model, false);
    add_grant(author, GRANT_SMALL_KEY, scene, NONE, NONE, story_new_flag(author->model));
    add_beat(author, GRANT_TALK, near, NONE);
    add_grant(author, GRANT_SMALL_KEY, far, NONE, token, author->model->tokens.items[token].id);
}

static void add_side_quests(Author *author)
{
    for (int quest = 0, needs = NONE; quest < SIDE_QUESTS; quest++) {
        int gives = below(author, SIDE_FLAGS);
        add_grant(author, (GrantKind)below(author, GRANT_TILE), pick_scene(author, author->first_room, false),
                  needs, gives, NONE);
        needs = quest % 2 ? NONE : gives;
    }
    add_grant(author, GRANT_CHEST, pick_scene(author, author->first_room, false), NONE, NONE, NONE);
    add_grant(author, GRANT_MENU, pick_scene(author, author->first_room, false), NONE, author->last_beat,
              NONE);
}

static void add_chapter(Author *author, int chapter, int curse)
{
    enum { TOLL_BEAT = 10, WARE_BEAT = 16, TWIN_BEAT = 21, CURSED_BEAT = 25 };
    add_grant(author, GRANT_PURSE, author->first_room, NONE, NONE, story_new_flag(author->model));
    add_grant(author, GRANT_SHOP, author->first_room, NONE, NONE, chapter);
    for (int beat = 0; beat < CHAPTER_FLAGS; beat++) {
        bool opens = beat && beat % (CHAPTER_FLAGS / CHAPTER_SCENES) == 0;
        if (opens) open_scene(author, beat / (CHAPTER_FLAGS / CHAPTER_SCENES));
        int scene = opens ? author->newest_scene : scene_for_beat(author);
        if (beat == TWIN_BEAT)
            add_twin_vaults(author);
        else if (beat == TOLL_BEAT || beat == WARE_BEAT)
            add_beat(author, beat == TOLL_BEAT ? GRANT_TOLL : GRANT_WARE, scene, chapter);
        else
            add_beat(author, beat == CURSED_BEAT ? GRANT_CURSED : (GrantKind)below(author, GRANT_CURSED),
                     scene, curse);
    }
    add_side_quests(author);
}

/* Before each one-way door, a player can gather all that there is; so it is enough to do that. The vault with
 * the second small key is opened first, no one is cursed, and no beggar gets anything. */
bool story_can_be_finished(const StoryModel *model)
{
    SCOPED bool *has = allocate(model->tokens.count, sizeof *has),
                *is_open = allocate(model->rooms.count, sizeof *is_open);
    is_open[0] = true;
    for (int stretch = 0; stretch <= array_last(&model->rooms)->stretch; stretch++) {
        for (bool changed = true; changed;) {
            changed = false;
            for (size_t i = 1; i < model->rooms.count; i++) {
                const Room *room = &model->rooms.items[i];
                if (is_open[i] || !is_open[room->parent] ||
                    model->rooms.items[room->parent].stretch != stretch)
                    continue;
                changed |= is_open[i] =
                    room->lock == LOCK_NONE || room->lock == LOCK_SMALL_KEY || has[room->token];
            }
            array_each (grant, &model->grants) {
                if (grant->gives == NONE || has[grant->gives] || grant->kind == GRANT_MENU) continue;
                changed |= has[grant->gives] = is_open[grant->room] &&
                                               model->rooms.items[grant->room].stretch == stretch &&
                                               (grant->needs == NONE || has[grant->needs]);
            }
        }
    }
    return is_open[model->rooms.count - 1];
}

static void swap_contents(Grant *a, Grant *b)
{
    int gives = a->gives;
    a->gives = b->gives;
    b->gives = gives;
}

/* Swaps that spoil the game are undone, until the last, if a spoilt game is wanted. */
static void shuffle(Author *author, bool can_be_finished)
{
    enum { NEIGHBOURS = 12 };
    SCOPED ARRAY(Grant *) chests = {0};
    array_each (grant, &author->model->grants)
        if (grant->kind == GRANT_CHEST) array_push(&chests, grant);
    int count = (int)chests.count;
    for (int swaps = 0; count && (swaps < count || !can_be_finished); swaps++) {
        int first = below(author, count), second = (first + 1 + below(author, NEIGHBOURS)) % count;
        swap_contents(chests.items[first], chests.items[second]);
        if (story_can_be_finished(author->model)) continue;
        if (swaps >= count) return;
        swap_contents(chests.items[first], chests.items[second]);
    }
}

StoryModel story_model(uint64_t seed, int chapters, bool can_be_finished)
{
    StoryModel model = {.next_flag = FIRST_FLAG, .next_item = FIRST_KEY};
    Author author = {&model, {seed}, .last_beat = NONE};
    for (int i = 0; i < SIDE_FLAGS; i++)
        new_token(&model, false);
    array_push(&model.rooms, (Room){NONE, .curse = NONE, .alcoves_used = 1});
    int curse = story_new_flag(&model);
    for (int chapter = 0; chapter < chapters; chapter++) {
        add_chapter(&author, chapter, curse);
        bool is_one_way = (chapter + 1) % CHAPTERS_PER_STRETCH == 0 || chapter + 1 == chapters;
        author.first_room =
            add_room(&author, (Room){pick_scene(&author, author.first_room, true), .is_one_way = is_one_way,
                                     .lock = LOCK_GATE, .token = author.last_beat, .curse = curse});
        if (is_one_way) author.first_of_stretch = author.first_room;
    }
    shuffle(&author, can_be_finished);
    return model;
}

void story_model_free(StoryModel *model)
{
    array_free(&model->rooms);
    array_free(&model->grants);
    array_free(&model->tokens);
}
