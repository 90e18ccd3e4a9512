/* Shops, and what the user does to the bag. */
#include "games/legaia/isa/tables.h"
#include "games/legaia/ops/ops.h"
#include "games/legaia/play/play.h"

enum { SHOP_COUNT = 2, SHOP_ITEMS }; /* offsets from the instruction's selector */

static Bytes listed_items(const Field *f)
{
    uint32_t selector = menu_in_use(f);
    if (!selector || peek8(f, selector) != MENU_SHOP) return (Bytes){0};
    return bytes_slice(ram_bytes(f, selector + SHOP_ITEMS), 0, peek8(f, selector + SHOP_COUNT));
}

static void add_item(const Field *f, int32_t item, Text *text)
{
    symbols_add_both(&f->machine.program->symbols, text, KIND_ITEM, item, f->host->world.scene);
}

void shop_open(Field *f)
{
    Bytes items = listed_items(f);
    SCOPED Text stock = {0};
    for (size_t i = 0; i < items.size; i++) {
        int32_t price = table_price(f->program, items.data[i]);
        if (!price) continue;
        text_add(&stock, "\n  ");
        add_item(f, items.data[i], &stock);
        if (price != NOWHERE) text_printf(&stock, ", for %d gold", price);
    }
    if (f->machine.open_ended && !f->host->world.policy.auto_choices)
        machine_stop(&f->machine, STOP_SHOP, "`buy ITEM [N]` buys, and `continue` leaves:%s",
                     text_string(&stock));
}

int64_t bag_held(const Machine *machine, int64_t item)
{
    const Field *f = as_const_field(machine);
    return item > 0 && item <= UINT8_MAX ? bag_count(f, (int32_t)item) + worn_count(f, (int32_t)item, 0) : 0;
}

static bool read_goods(const Field *f, const VerbArgs *args, int32_t *item, int32_t *count, Error *error)
{
    int64_t wanted = args->count > 1 ? args->values[1] : 1;
    if (args->values[0] < 1 || args->values[0] > UINT8_MAX) return fail(error, "items run from 0x01 to 0xff");
    if (wanted < 1 || wanted > STACK_LIMIT) return fail(error, "N must be from 1 to %d", STACK_LIMIT);
    *item = (int32_t)args->values[0];
    *count = (int32_t)wanted;
    return !f->machine.bare || fail(error, "a bare machine has no bag");
}

static bool has_room(const Field *f, int32_t item, int32_t count, Error *error)
{
    int32_t room = bag_room(f, item);
    return count <= room || fail(error, "the bag has room for %d more of that", room);
}

bool bag_give_verb(Machine *machine, const VerbArgs *args, Error *error)
{
    Field *f = as_field(machine);
    int32_t item = 0, count = 0;
    if (!read_goods(f, args, &item, &count, error) || !has_room(f, item, count, error)) return false;
    bag_add(f, item, count);
    return true;
}

bool bag_take_verb(Machine *machine, const VerbArgs *args, Error *error)
{
    Field *f = as_field(machine);
    int32_t item = 0, count = 0;
    if (!read_goods(f, args, &item, &count, error)) return false;
    int32_t owned = bag_count(f, item) + worn_count(f, item, FIRST_ACCESSORY);
    if (count > owned) return fail(error, "the player has %d of that to take", owned);
    while (count--)
        bag_take(f, item);
    return true;
}

bool shop_buy(Machine *machine, const VerbArgs *args, Error *error)
{
    Field *f = as_field(machine);
    int32_t item = 0, count = 0;
    if (!read_goods(f, args, &item, &count, error)) return false;
    Bytes items = listed_items(f);
    int32_t price = table_price(f->program, item), cost = MAX(price, 0) * count,
            gold = (int32_t)peek32(f, RAM_GOLD);
    if (!items.size) return fail(error, "no shop is open; `continue` stops at one");
    if (!price || !memchr(items.data, item, items.size)) return fail(error, "this shop does not sell that");
    if (cost > gold) return fail(error, "that costs %d gold, and the player has %d", cost, gold);
    if (!has_room(f, item, count, error)) return false;

    HOST_CALL(f, "shop_buy", "item count gold", {item, count, cost},
              .assumption = price == NOWHERE ? "it is free, as no open file has the prices" : NULL);
    write32(f, RAM_GOLD, gold - cost);
    bag_add(f, item, count);
    return true;
}
