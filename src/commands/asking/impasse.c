#include "commands/asking/impasse.h"

#include "shell/present.h"

static json_t *json_place(Program *program, Location at)
{
    Text text = {0};
    impasse_add_place(program, at, &text);
    return json_take_text(&text);
}

json_t *json_impasse(const Machine *machine, const Impasse *impasse)
{
    json_t *object = json_object(), *rows = json_put_array(object, "lacks");
    array_each (lack, &impasse->lacks) {
        json_t *row = json_object(), *givers = json_put_array(row, "givers");
        json_put(row, "location", json_place(machine->program, lack->at));
        json_put(row, lack->is_barrier ? "obstacle" : "needs", json_text(lack->words));
        array_each (giver, &lack->givers)
            json_array_append_new(givers, json_place(machine->program, *giver));
        json_array_append_new(rows, row);
    }
    json_put(object, "cause", json_text(cause_word(impasse->cause)));
    json_put(object, "text", json_text(impasse->words));
    return object;
}

static void show_lack(const json_t *lack, Text *text)
{
    enum { SHOWN = 3 };
    const json_t *givers = json_object_get(lack, "givers");
    const char *place = json_get_text(lack, "location");
    bool is_barrier = json_object_get(lack, "obstacle");
    if (is_barrier)
        text_printf(text, "In the way is %s", json_get_text(lack, "obstacle"));
    else
        text_printf(text, "%s needs that %s", *place ? place : "The goal", json_get_text(lack, "needs"));
    for (size_t i = 0; i < MIN(json_array_size(givers), SHOWN); i++)
        text_printf(text, "%s%s",
                    i            ? " or "
                    : is_barrier ? ", which gives way by "
                                 : ", which comes from ",
                    json_string_value(json_array_get(givers, i)));
    if (json_array_size(givers) > SHOWN) text_printf(text, " or %zu more", json_array_size(givers) - SHOWN);
    text_add(text, ".\n");
}

static bool is_repeat(const json_t *lacks, size_t index)
{
    for (size_t earlier = 0; earlier < index; earlier++)
        if (json_equal(json_array_get(lacks, earlier), json_array_get(lacks, index))) return true;
    return false;
}

/* Of a long chain, the root matters most. */
void show_impasse(const json_t *impasse, Text *text)
{
    enum { SHOWN = 8 };
    if (!json_is_object(impasse)) return;
    const json_t *lacks = json_object_get(impasse, "lacks");
    size_t count = json_array_size(lacks), skipped = count > SHOWN + 1 ? count - SHOWN : 0;
    json_each (lack, lacks) {
        if (!lack_index || (lack_index > skipped && !is_repeat(lacks, lack_index))) show_lack(lack, text);
        if (!lack_index && skipped) text_printf(text, "... and so on, through %zu more.\n", skipped);
    }
    text_printf(text, "%s\n", json_get_text(impasse, "text"));
}
