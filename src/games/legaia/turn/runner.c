#include "games/legaia/turn/runner.h"

#include "games/legaia/isa/listing.h"
#include "games/legaia/state/host.h"
#include "games/legaia/state/nodes.h"

enum { PROLOGUE_KEEP = 0x24, PROLOGUE_CLEAR = 0x25 };
enum { TALK_BATTLE_DELAY = 8, TEXT_PAD_HOLD = 16 };

static void go_to(Field *f, Node node, uint32_t address)
{
    write16(f, node + NODE_PC, address - peek32(f, node + NODE_SCRIPT));
}

void slice_push(Field *f, SliceKind kind, Node node)
{
    f->host->slices[f->host->depth++] = (Slice){kind,
                                                SLICE_GOING,
                                                node,
                                                peek32(f, node + NODE_SCRIPT),
                                                node_record(f, node),
                                                .first_step = f->machine.clock.step};
}

bool runner_prologue(Field *f, SliceKind kind, Node node)
{
    uint32_t first = node ? peek8(f, node_due_address(f, node)) : 0;
    if (first != PROLOGUE_KEEP && first != PROLOGUE_CLEAR) return false;
    slice_push(f, kind, node);
    return true;
}

static void count_engagement(Field *f, Node node)
{
    increase16(f, node + NODE_ENGAGEMENTS, 1);
    increase16(f, scene_block(f) + SCENE_ENGAGEMENTS, 1);
    put_cflags(f, player(f), CFLAG_LOCKED, true);
}

static void count_turn(Field *f, Node node)
{
    if (peek16(f, scene_block(f) + SCENE_ENGAGEMENTS) < 2) settle(f, RAM_PLAYER_CLIP, PLAYER_STANDING);
    count_engagement(f, node);
}

void runner_engage(Field *f, Node node)
{
    put_cflags(f, node, CFLAG_ENGAGED, true);
    count_engagement(f, node);
    write16(f, node + NODE_SAVED_HEADING, read16(f, node + NODE_HEADING));
    write8(f, RAM_BATTLE_DELAY, TALK_BATTLE_DELAY);
    idle_stand_all(f);
}

static bool starts_by_itself(const Field *f, Node node)
{
    return node_id(f, node) == ID_SYSTEM || program_scene(f->machine.program, f->host->world.scene)->loose;
}

static void free_player(Field *f)
{
    put_cflags(f, player(f), CFLAG_LOCKED, false);
    if (!peek8(f, RAM_TEXT_SHOWN)) return;
    write8(f, RAM_TEXT_SHOWN, false);
    write32(f, RAM_PAD_HOLD, TEXT_PAD_HOLD);
}

static void runner_finish(Field *f, Node node)
{
    put_cflags(f, node, CFLAG_ENGAGED, false);
    write16(f, node + NODE_RUNNER, RUNNER_CODE);
    if (read_s16(f, node + NODE_CLIP) == -1) put_cflags(f, node, CFLAG_DEAD, true);
    if (cflags(f, node, CFLAG_PERSON | CFLAG_PARTY_BANK) && !cflags(f, node, CFLAG_KEEP_HEADING))
        write16(f, node + NODE_HEADING, read16(f, node + NODE_SAVED_HEADING));

    uint32_t total = scene_block(f) + SCENE_ENGAGEMENTS;
    node_forget_leak(f, node);
    increase16(f, total, -(int32_t)read16(f, node + NODE_ENGAGEMENTS));
    write16(f, node + NODE_ENGAGEMENTS, 0);
    if (read16(f, total) == 0) free_player(f);
    machine_notify(&f->machine, EVENT_FINISH, starts_by_itself(f, node));
}

static void offer_page(Field *f, Node node)
{
    if (!box_is_free(f)) return;
    write16(f, node + NODE_RUNNER, RUNNER_IN_BOX);
    write8(f, RAM_TEXT_SHOWN, true);
    box_open(f, node_due_address(f, node));
}

void runner_mark_page(Field *f, Node node, int32_t start)
{
    RecordMarks marks = machine_marks(&f->machine, node_site(f, node, BY_HOST).at);
    for (int32_t pc = start; pc < peek_s16(f, node + NODE_PC); pc++)
        machine_mark_run(&f->machine, marks, pc);
}

bool runner_goes_on_after_text(const Field *f, Node node)
{
    Bytes next = ram_bytes(f, node_due_address(f, node));
    return choice_count(next) || box_control_size(next) || bytes_le(next, 0, 1) == YIELD;
}

static void leave_page(Field *f, Node node)
{
    int32_t start = peek_s16(f, node + NODE_PC);
    go_to(f, node, page_at(f, node_due_address(f, node)).end);
    runner_mark_page(f, node, start);
    write32(f, RAM_BOX, peek32(f, RAM_BOX) + 1);
    write16(f, node + NODE_RUNNER, RUNNER_CODE);
    if (runner_goes_on_after_text(f, node))
        slice_push(f, SLICE_AFTER_TEXT, node);
    else
        runner_finish(f, node); /* and the instruction there is the first of the next turn */
}

void runner_begin(Field *f, Node node)
{
    switch (read16(f, node + NODE_RUNNER)) {
    case RUNNER_CODE:
        count_turn(f, node);
        slice_push(f, SLICE_RUNNER, node);
        break;
    case RUNNER_WANTS_BOX: offer_page(f, node); break;
    case RUNNER_IN_BOX:
        if (box_has_closed(f)) leave_page(f, node);
        break;
    default: break;
    }
}

void runner_after_text(Field *f, Slice *slice)
{
    uint32_t address = node_due_address(f, slice->node);
    Bytes bytes = ram_bytes(f, address);
    size_t control = box_control_size(bytes);
    slice->kind = SLICE_RUNNER;
    if (choice_count(bytes)) {
        uint32_t entry = address + 1 + 2 * read16(f, scene_block(f) + SCENE_CHOICE);
        go_to(f, slice->node, entry + (uint32_t)peek_s16(f, entry));
    } else if (control) {
        go_to(f, slice->node, address + (uint32_t)control);
    } else {
        go_to(f, slice->node, address + (peek8(f, address) == YIELD));
        slice->result = SLICE_ENDED;
        return;
    }
    count_turn(f, slice->node);
}

static void end_turn(Field *f, Node node, SliceResult result)
{
    if (result == SLICE_ENDED ||
        (result == SLICE_STALLED && peek8(f, node_due_address(f, node)) == PREFIXED_YIELD)) {
        runner_finish(f, node);
    } else if (result == SLICE_AT_TEXT) {
        write16(f, node + NODE_RUNNER, RUNNER_WANTS_BOX);
        if (cflags(f, node, CFLAG_PERSON | CFLAG_KEEP_HEADING) == CFLAG_PERSON)
            write16(f, node + NODE_HEADING, node_bearing(f, node, player(f)));
        write16(f, scene_block(f) + SCENE_CHOICE, read16(f, scene_block(f) + SCENE_NEXT_CHOICE));
        write16(f, scene_block(f) + SCENE_NEXT_CHOICE, 0);
        offer_page(f, node);
    }
}

void runner_end_slice(Field *f)
{
    Slice slice = f->host->slices[--f->host->depth];
    if (!slice_is_script(&slice)) return;
    f->machine.site = node_site(f, slice.node, BY_HOST);
    if (slice.kind == SLICE_RUNNER) {
        end_turn(f, slice.node, slice.result);
        return;
    }
    machine_notify(&f->machine, EVENT_FINISH, starts_by_itself(f, slice.node));
    const Slice *outer = slice_top(f);
    if (slice.kind != SLICE_NESTED || !outer) return;
    write16(f, scene_block(f) + SCENE_LOADING, 0);
    write16(f, outer->node + NODE_PC, outer->resume_pc);
}
