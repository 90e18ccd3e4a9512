/* Turns a model into scenes. Each is one hall, with alcoves along two sides:
 *
 *     ###e##e##     the exit, or what the vault holds, or a teleport to it
 *     ###.##.##
 *     ###L##L##     the lock
 *     #.......#
 */
#include "base/file.h"
#include "support/story.h"

#include <stdio.h>

enum { HALL_X = 10, HALL_Z = 14, HALL_WIDTH = 15, HALL_DEPTH = 9 };
enum { SMALL_KEY = 0xF0, TRINKET = 0xF1, FIRST_WARE = 0xE0, WARES = 8, TOLL = 1000 };

/* How far a tile of an alcove is from the hall. The last three are those of a vault behind a teleport. */
enum { DOORSTEP = -1, AT_LOCK = 1, AT_END = 3, WAY_BACK = 6, LANDING, FAR_END };

typedef struct {
    StoryModel *model;
    MadeMap *map;
    Text objects, prologue, actors, cutscenes;
    int object_count, cutscene_count, labels;
} Builder;

static MapPoint in_alcove(int alcove, int depth)
{
    return (MapPoint){HALL_X + 1 + 3 * (alcove / 2),
                      alcove % 2 ? HALL_Z + HALL_DEPTH - 1 + depth : HALL_Z - depth};
}

static void add_name(const StoryModel *model, int room, Text *text)
{
    text_printf(text, room + 1 == (int)model->rooms.count ? "edlast" : "s%d", room);
}

static void add_test(const Builder *builder, int token, const char *label, Text *text)
{
    const StoryToken *own = &builder->model->tokens.items[token];
    text_printf(text, "%s %d, %s\n", own->is_item ? "item.jump_if_held" : "flag.jump_if_set", own->id, label);
}

static void add_gift(const Builder *builder, int token, Text *text)
{
    const StoryToken *own = &builder->model->tokens.items[token];
    text_printf(text, "%s %d\n", own->is_item ? "item.give" : "flag.set", own->id);
}

static Text *begin_actor(Builder *builder, MapPoint at)
{
    text_printf(&builder->actors, ".record P1 x=%d z=%d\n", at.x, at.z);
    return &builder->actors;
}

static Text *begin_trigger(Builder *builder, MapPoint at)
{
    made_map_trigger(builder->map, at.x, at.z, builder->cutscene_count++);
    text_add(&builder->cutscenes, ".record P2");
    return &builder->cutscenes;
}

#define REFUSAL "text \"Not now.\"\ndone: yield\njump top\n"

/* Locks. */

static void add_painted_wall(Builder *builder, MapPoint at, int flag)
{
    int label = builder->labels++;
    text_printf(&builder->prologue, "flag.jump_if_set %d, open%d\nwall.fill %d, %d, %d, %d\nopen%d:\n", flag,
                label, at.x, at.z, at.x, at.z, label);
}

/* A key that is a flag is not taken, and so the wall needs no flag of its own. */
static void add_keeper(Builder *builder, const Room *room, MapPoint at)
{
    StoryToken key = room->lock == LOCK_SMALL_KEY ? (StoryToken){true, SMALL_KEY}
                                                  : builder->model->tokens.items[room->token];
    int opened = key.is_item ? story_new_flag(builder->model) : key.id;
    MapPoint beside = in_alcove(room->alcove, 0);
    add_painted_wall(builder, at, opened);
    Text *text = begin_actor(builder, (MapPoint){beside.x + 1, beside.z});
    text_printf(text, "top: flag.jump_if_set %d, open\n", opened);
    if (key.is_item) text_printf(text, "item.jump_if_held %d, take\n", key.id);
    text_add(text, REFUSAL);
    if (key.is_item) text_printf(text, "take: item.take %d\nflag.set %d\n", key.id, opened);
    text_printf(text, "open: wall.clear %d, %d, %d, %d\njump done\n", at.x, at.z, at.x, at.z);
}

static void add_lock(Builder *builder, const Room *room)
{
    MapPoint at = in_alcove(room->alcove, AT_LOCK), step = in_alcove(room->alcove, DOORSTEP);
    int flag = room->token == NONE ? NONE : builder->model->tokens.items[room->token].id;
    switch (room->lock) {
    case LOCK_BAND:
        text_printf(begin_trigger(builder, at), " unless=[%d]\n@player teleport %d, %d\nyield\n", flag,
                    step.x, step.z);
        break;
    case LOCK_GUARD:
        text_printf(begin_actor(builder, at),
                    "nop.25\nflag.jump_if_set %d, away\nyield\ntop: flag.jump_if_set %d, away\n" REFUSAL
                    "away: teleport 127, 127\njump done\n",
                    flag, flag);
        break;
    case LOCK_WALL: add_painted_wall(builder, at, flag); break;
    case LOCK_DOOR:
        made_map_object(builder->map, at.x, at.z, builder->object_count++);
        text_add(&builder->objects, ".record P0\ntop: ");
        add_test(builder, room->token, "open", &builder->objects);
        text_add(&builder->objects, REFUSAL "open: cflag.set 0\njump done\n");
        break;
    case LOCK_KEEPER:
    case LOCK_SMALL_KEY: add_keeper(builder, room, at); break;
    default: break;
    }
}

static void add_exit(Builder *builder, int alcove, const Room *gated, int to, int alcove_there)
{
    MapPoint there = in_alcove(alcove_there, DOORSTEP);
    Text *text = begin_trigger(builder, in_alcove(alcove, AT_END));
    if (gated && gated->lock == LOCK_GATE)
        text_printf(text, " if=[%d]", builder->model->tokens.items[gated->token].id);
    if (gated && gated->curse != NONE) text_printf(text, " unless=[%d]", gated->curse);
    text_add(text, "\nscene.change 0, \"");
    add_name(builder->model, to, text);
    text_printf(text, "\", %d, %d, 0\nyield\n", there.x, there.z);
}

static void dig(Builder *builder, int alcove, int first, int last)
{
    for (int depth = first; depth <= last; depth++)
        made_map_floor(builder->map, in_alcove(alcove, depth).x, in_alcove(alcove, depth).z);
}

static void add_teleport(Builder *builder, int alcove, int from, int to)
{
    MapPoint pad = in_alcove(alcove, from), landing = in_alcove(alcove, to);
    made_map_teleport(builder->map, pad.x, pad.z, landing.x, landing.z);
}

static void add_alcove(Builder *builder, int index)
{
    const Room *room = &builder->model->rooms.items[index];
    dig(builder, room->alcove, AT_LOCK, AT_END);
    add_lock(builder, room);
    if (!room->is_vault) add_exit(builder, room->alcove, room, index, 0);
    if (!room->is_vault || !room->by_teleport) return;
    dig(builder, room->alcove, WAY_BACK, FAR_END);
    add_teleport(builder, room->alcove, AT_END, LANDING);
    add_teleport(builder, room->alcove, WAY_BACK, DOORSTEP);
}

/* Grants. */

static void add_question(const char *first, const char *second, Text *text)
{
    text_printf(text, "text \"Well?\"\nchoice.2 %s, %s\ntext \"This\"\ntext \"That\"\n", first, second);
}

/* What comes between meeting the need and the gift, which follows at `give`. */
static void add_terms(Builder *builder, const Grant *grant, Text *text)
{
    int ware = FIRST_WARE + grant->flag % WARES;
    switch (grant->kind) {
    case GRANT_TWICE: text_add(text, "text \"Come again.\"\nyield\n"); break;
    case GRANT_CHOICE:
        add_question(grant->spot % 2 ? "give" : "wrong", grant->spot % 2 ? "wrong" : "give", text);
        text_printf(text, "wrong: %s\njump done\n", grant->spot % 3 ? "nop.48" : "game_over");
        break;
    case GRANT_BATTLE: text_add(text, "battle.start 0xff, 1\n"); break;
    case GRANT_CURSED:
        add_question("curse", "bless", text);
        text_printf(text, "bless: wait 4\nwait 4\njump give\ncurse: flag.set %d\n", grant->flag);
        break;
    case GRANT_TOLL: text_printf(text, "gold.jump_if_below %d, done\ngold.add %d\n", TOLL, -TOLL); break;
    case GRANT_WARE:
        text_printf(text, "item.jump_if_held %d, take\njump done\ntake: item.take %d\n", ware, ware);
        break;
    case GRANT_SMALL_KEY:
        text_printf(text, "flag.jump_if_set %d, done\nflag.set %d\nitem.give %d\n", grant->flag, grant->flag,
                    SMALL_KEY);
        break;
    case GRANT_PURSE:
        text_printf(text, "flag.jump_if_set %d, done\nflag.set %d\ngold.add %d\n", grant->flag, grant->flag,
                    TOLL);
        break;
    case GRANT_SHOP: text_printf(text, "menu.shop [0x77, %d], \"Shop\"\n", ware); break;
    default: break;
    }
}

/* A key that is a flag leaves too few flags for its chest to have one. */
static void add_chest(Builder *builder, const Grant *grant, Text *text)
{
    if (grant->gives == NONE) {
        text_printf(text, "item.jump_if_held %d, done\nitem.give %d\n", TRINKET, TRINKET);
    } else if (builder->model->tokens.items[grant->gives].is_item) {
        int opened = story_new_flag(builder->model);
        text_printf(text, "flag.jump_if_set %d, done\nflag.set %d\n", opened, opened);
    }
}

static void add_beggar(Builder *builder, const Grant *grant, Text *text)
{
    const StoryToken *key = &builder->model->tokens.items[grant->needs];
    add_question("take", "done", text);
    text_printf(text, "take: %s %d\n", key->is_item ? "item.take" : "flag.clear", key->id);
}

static void add_menu(Builder *builder, const Grant *grant, Text *text)
{
    text_add(text, "top: ");
    add_question("give", "done", text);
    text_add(text, "give: ");
    add_gift(builder, grant->gives, text);
    text_add(text, "jump top\ndone: yield\njump top\n");
}

static void add_grant(Builder *builder, const Grant *grant)
{
    const Room *room = &builder->model->rooms.items[grant->room];
    const StoryToken *tokens = builder->model->tokens.items;
    MapPoint at = room->is_vault
                      ? in_alcove(room->alcove, room->by_teleport ? FAR_END : AT_END)
                      : (MapPoint){HALL_X + 2 + 3 * (grant->spot % 4), HALL_Z + 2 + 2 * (grant->spot / 4)};
    if (grant->kind == GRANT_TILE) {
        Text *text = begin_trigger(builder, at);
        if (grant->needs != NONE) text_printf(text, " if=[%d]", tokens[grant->needs].id);
        text_printf(text, " unless=[%d]\ntext \"Look!\"\nnop.25\nflag.set %d\nyield\n",
                    tokens[grant->gives].id, tokens[grant->gives].id);
        return;
    }
    Text *text = begin_actor(builder, at);
    if (grant->kind == GRANT_MENU) {
        add_menu(builder, grant, text);
        return;
    }
    text_add(text, "top: ");
    if (grant->gives != NONE) add_test(builder, grant->gives, "done", text);
    if (grant->needs != NONE) add_test(builder, grant->needs, "go", text);
    text_add(text, grant->needs == NONE ? "jump go\ndone: yield\njump top\ngo: " : REFUSAL "go: ");
    if (grant->kind == GRANT_CHEST) add_chest(builder, grant, text);
    if (grant->kind == GRANT_BEGGAR) add_beggar(builder, grant, text);
    add_terms(builder, grant, text);
    text_add(text, "give: ");
    if (grant->gives != NONE) add_gift(builder, grant->gives, text);
    text_add(text, "jump done\n");
}

/* Scenes. */

static void finish_scene(Builder *builder, MadeArchive *entries, const char *name)
{
    SCOPED Text source = {0};
    text_printf(&source, "%s.record P1\nnop.25\n%sidle: yield\njump idle\n%s%s",
                text_string(&builder->objects), text_string(&builder->prologue),
                text_string(&builder->actors), text_string(&builder->cutscenes));
    made_scene(entries, name, text_string(&source), builder->map, (Bytes){0});
    Text *parts[] = {&builder->objects, &builder->prologue, &builder->actors, &builder->cutscenes};
    for (size_t i = 0; i < COUNT(parts); i++)
        array_free(parts[i]);
}

static void write_scene(StoryModel *model, int index, MadeArchive *entries)
{
    SCOPED MadeMap *map = allocate(1, sizeof *map);
    Builder builder = {model, map};
    const Room *room = &model->rooms.items[index];
    made_map_walls(map);
    for (int tile = 0; tile < HALL_WIDTH * HALL_DEPTH; tile++)
        made_map_floor(map, HALL_X + tile % HALL_WIDTH, HALL_Z + tile / HALL_WIDTH);
    if (index && !room->is_one_way) {
        dig(&builder, 0, AT_LOCK, AT_END);
        add_exit(&builder, 0, NULL, room->parent, room->alcove);
    }
    for (int other = index + 1; other < (int)model->rooms.count; other++)
        if (model->rooms.items[other].parent == index) add_alcove(&builder, other);
    array_each (grant, &model->grants) {
        const Room *holder = &model->rooms.items[grant->room];
        if ((holder->is_vault ? holder->parent : grant->room) == index) add_grant(&builder, grant);
    }
    SCOPED Text name = {0};
    add_name(model, index, &name);
    finish_scene(&builder, entries, text_string(&name));
}

static void write_opening(MadeArchive *entries)
{
    SCOPED MadeMap *map = allocate(1, sizeof *map);
    Builder builder = {NULL, map};
    MapPoint start = in_alcove(0, DOORSTEP);
    text_add(&builder.prologue, "script.spawn film\n");
    text_printf(&builder.cutscenes, ".record P2 film\nwait 30\nscene.change 0, \"s0\", %d, %d, 0\nyield\n",
                start.x, start.z);
    finish_scene(&builder, entries, "opdeene");
}

void story_write(StoryModel *model)
{
    MadeArchive entries = {0};
    made_block(&entries, "boot");
    made_filler(&entries, 3);
    write_opening(&entries);
    for (int room = 0; room < (int)model->rooms.count; room++)
        if (!model->rooms.items[room].is_vault) write_scene(model, room, &entries);

    Error error;
    SCOPED Buffer archive = made_archive_bytes(&entries);
    if (!file_write("CDNAME.TXT", text_bytes(&entries.names), &error) ||
        !file_write("PROT.DAT", buffer_bytes(&archive), &error)) {
        fprintf(stderr, "%s\n", error.message);
        exit(EXIT_FAILURE);
    }
    made_archive_free(&entries);
}
