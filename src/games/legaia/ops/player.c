#include "games/legaia/ops/ops.h"
#include "games/legaia/state/nodes.h"
#include "games/legaia/turn/dispatch.h"
#include "games/legaia/world/services.h"

/* clang-format off */
#define RAM_RUMBLE_OFF    0x800845A8U
#define RAM_BOX_FORMAT    0x801F2740U
#define RAM_BOX_PLAIN     0x801F2744U
/* clang-format on */

enum { CRAWL_GEOMETRY, CRAWL_PAUSE, CRAWL_RESUME, CRAWL_KILL };
enum { CAPTION_FRAMES = 124 };

static void log_line(Field *f, HostCall call, uint32_t address)
{
    Bytes line = ram_bytes(f, address);
    SCOPED Text text = {0};
    shown_add_line(f, bytes_slice(line, 0, line_size(line, false, true)), FRAMING_TERMINATED, &text);
    call.text = text_string(&text);
    host_call(f, call);
    machine_say(&f->machine, SPEECH_CAPTION, call.text);
}

Outcome op_caption(Field *f, const Op *op, Node c)
{
    uint32_t line = instruction_address(f) + (uint32_t)op->args[0];
    if (peek8(f, line) == 0) return OUTCOME_NEXT;
    log_line(f, (HostCall){.name = "caption_spawn", "text"}, line);
    service_show(f, TICK_CAPTION, CAPTION_FRAMES);
    return OUTCOME_NEXT;
}

Outcome op_dialog_format(Field *f, const Op *op, Node c)
{
    int32_t format = op->args[0];
    if (format == 0)
        write32(f, RAM_BOX_PLAIN, 1);
    else if (format < 100)
        write32(f, RAM_BOX_FORMAT, format);
    else
        write16(f, scene_block(f) + SCENE_NEXT_CHOICE, format - 100);
    return OUTCOME_NEXT;
}

Outcome op_crawl_start(Field *f, const Op *op, Node c)
{
    if (!acquire(f, c)) return OUTCOME_STAY;
    SCOPED Text text = {0};
    page_add_lines(f, instruction_address(f) + (uint32_t)op->args[1], op->args[0], "\n", &text);
    HOST_CALL(f, "crawl_spawn", "actor:context text", {node_id(f, c)}, .text = text_string(&text));
    machine_say(&f->machine, SPEECH_CAPTION, text_string(&text));
    crawl_start(f, c, selector_address(f, op) + 1);
    return OUTCOME_NEXT;
}

Outcome op_crawl_control(Field *f, const Op *op, Node c)
{
    int32_t mode = op->args[3];
    if (mode == CRAWL_GEOMETRY) {
        crawl_set_geometry(f, op->args[0], op->args[1], op->args[2]);
        return OUTCOME_NEXT;
    }
    Node crawl = node_with_tick(f, TICK_CRAWL);
    if (!crawl) return OUTCOME_NEXT;
    if (mode == CRAWL_PAUSE && op->args[0])
        write16(f, scene_block(f) + SCENE_CRAWL_STOP, op->args[0]);
    else if (mode == CRAWL_PAUSE || mode == CRAWL_RESUME)
        put_cflags(f, crawl, CFLAG_LOCKED, mode == CRAWL_PAUSE);
    else if (mode == CRAWL_KILL)
        crawl_end(f, crawl);
    return OUTCOME_NEXT;
}

Outcome op_party_split(Field *f, const Op *op, Node c)
{
    Node actors[SPLIT_MEMBERS];
    for (size_t i = 0; i < SPLIT_MEMBERS; i++)
        if (!(actors[i] = node_resolve(f, op->args[i]))) return OUTCOME_NEXT;
    call_with_operands(f, op, "talk_trio");
    split_party_start(f, actors, op->args[3], op->args[4]);
    return OUTCOME_NEXT;
}

Outcome op_menu(Field *f, const Op *op, Node c)
{
    uint32_t state = read32(f, RAM_MENU), selector = selector_address(f, op);
    if (state == MENU_CLOSED) {
        write32(f, RAM_MENU, 0);
        return OUTCOME_NEXT;
    }
    if (state == 0) {
        HOST_CALL(f, "menu_open", "screen:hex name:text", {(int32_t)peek8(f, selector)},
                  .text = strchr(op->form->mnemonic, '.') + 1);
        write32(f, RAM_MENU, selector);
        if (!f->machine.bare) menu_open(f);
    }
    return OUTCOME_DERAIL;
}

Outcome op_menu_save(Field *f, const Op *op, Node c)
{
    if (read32(f, RAM_MENU) == 0) write32(f, RAM_SAVE_POINT, read32(f, c + NODE_SCRIPT));
    return op_menu(f, op, c);
}

Outcome op_menu_reopen(Field *f, const Op *op, Node c)
{
    op_menu(f, op, c);
    return OUTCOME_DERAIL;
}

Outcome op_menu_invalid(Field *f, const Op *op, Node c)
{
    if (read32(f, RAM_MENU) == MENU_CLOSED) write32(f, RAM_MENU, 0);
    return op_invalid(f, op, c);
}

static uint32_t read_pad(Field *f, uint32_t address, uint32_t buttons)
{
    f->watchdog.last_pad_read = watchdog_now(f);
    return read_bits(f, address, 4, buttons);
}

Outcome op_pad_jump_if_dir(Field *f, const Op *op, Node c)
{
    uint32_t held = read_pad(f, RAM_PAD_HELD, PAD_UP | PAD_RIGHT | PAD_DOWN | PAD_LEFT);
    return jump_if(held == read32(f, RAM_PAD_DIRECTIONS + 4 * (uint32_t)op->args[0]));
}

Outcome op_pad_jump_if_held(Field *f, const Op *op, Node c)
{
    return jump_if(read_pad(f, RAM_PAD_HELD, (uint32_t)op->form->does.value));
}

Outcome op_pad_wait_press(Field *f, const Op *op, Node c)
{
    if (read_pad(f, RAM_PAD_PRESSED, read32(f, RAM_CONFIRM_BUTTONS) | read32(f, RAM_CANCEL_BUTTONS)))
        return OUTCOME_NEXT;
    call_with_operands(f, op, "cursor_draw");
    f->host->world.prompting = true;
    return OUTCOME_STAY;
}

Outcome op_pad_rotate(Field *f, const Op *op, Node c)
{
    uint32_t octant = (uint32_t)op->args[0] & 7, turned = octant - read32(f, RAM_PAD_ROTATION),
             heading = player(f) + NODE_HEADING;
    write32(f, RAM_PAD_ROTATION, octant);
    if ((int32_t)read32(f, RAM_TELEPORT_FRAMES) == JUST_TELEPORTED)
        write16(f, heading, read16(f, heading) + turned * (FULL_TURN / 8));
    return OUTCOME_NEXT;
}

Outcome op_rumble(Field *f, const Op *op, Node c)
{
    if (read32(f, RAM_RUMBLE_OFF))
        write_bytes(f, RAM_RUMBLE, (Bytes){NULL, 8});
    else
        host_ramp(f, 0, op->form->does.address, RAMP_WORD, op->args[0], op->args[1]);
    return OUTCOME_NEXT;
}
