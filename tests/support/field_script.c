#include "support/field_script.h"

enum { ACTORS = 3, CUTSCENES = 2, BLOCKS = 6 };

static void add_statement(Random *random, int block, Text *text)
{
    unsigned flag = 0x100 + random_below(random, 8), actor = 1 + random_below(random, ACTORS),
             small = random_below(random, 6);
    unsigned later = (unsigned)block + 1 + random_below(random, (uint32_t)(BLOCKS - block));
    switch (random_below(random, 18)) {
    case 0:
    case 1: text_printf(text, "flag.set %u\n", flag); break;
    case 2: text_printf(text, "flag.clear %u\n", flag); break;
    case 3: text_printf(text, "flag.jump_if_set %u, block%u\n", flag, later); break;
    case 4: text_printf(text, "random.jump_if_below 128, block%u\n", later); break;
    case 5: text_printf(text, "wait %u\n", small); break;
    case 6: text_printf(text, "@%u walk_to %u, %u, 0\n", actor, 10 + small, 10 + actor); break;
    case 7: text_printf(text, "@player turn %u, 6\n", small); break;
    case 8: text_printf(text, "@%u hop %u, 12, 30, 8\n", actor, 10 + small); break;
    case 9: text_printf(text, "gold.add %u\nvar.add %u, 1\n", small * 10, small); break;
    case 10: text_printf(text, "item.give %u\nbgm.start %u\n", 1 + small, 2000 + small); break;
    case 11: text_printf(text, "text \"Line %u.\"\nnop.25\n", small); break;
    case 12:
        text_printf(text, "text \"Well?\"\nchoice.2 block%d, block%u\ntext \"Yes\"\ntext \"No\"\n", block + 1,
                    later);
        break;
    case 13: text_printf(text, "@%u scale.set %u, 4\n", actor, 1000 * small); break;
    case 14: text_printf(text, "@%u cflag.set engaged\n", actor); break;
    case 15: text_printf(text, "@%u clip.play %u\nvram.stp_set %u, 1\n", actor, 1 + small, small); break;
    case 16:
        text_add(text, small == 0   ? "battle.start 0xff, 1\n"
                       : small == 1 ? "scene.change 0, \"random\", 9, 9, 0\n"
                                    : "nop.48\n");
        break;
    default: text_printf(text, "@%u cflag.wait_clear busy\n", actor);
    }
}

static void add_body(Random *random, Text *text)
{
    for (int block = 0; block < BLOCKS; block++) {
        text_printf(text, "block%d:\n", block);
        for (uint32_t count = random_below(random, 3); count; count--)
            add_statement(random, block, text);
    }
    text_printf(text, "block%d:\nyield\njump block0\n", BLOCKS);
}

const char *random_field_scene(Random *random)
{
    Text text = {0};
    text_add(&text, ".scene random\n.record P1\nnop.25\nscript.spawn 4\nyield\nidle: flag.jump_if_set 0x107, "
                    "again\nyield\njump idle\n"
                    "again: flag.clear 0x107\nscript.spawn 5\nyield\njump idle\n");
    for (int i = 0; i < ACTORS; i++) {
        text_printf(&text, ".record P1 clip=1 x=%d z=10\nnop.25\nflag.set %d\nyield\n", 10 + i, 0x100 + i);
        add_body(random, &text);
    }
    for (int i = 0; i < CUTSCENES; i++) {
        text_add(&text, ".record P2\n");
        add_body(random, &text);
    }
    const char *source = format("%s", text_string(&text));
    array_free(&text);
    return source;
}
