#include "games/legaia/ops/ops.h"
#include "games/legaia/state/nodes.h"
#include "games/legaia/world/services.h"

Outcome op_flag_set(Field *f, const Op *op, Node c)
{
    flag_put(f, op->args[0], true);
    return OUTCOME_NEXT;
}

Outcome op_flag_clear(Field *f, const Op *op, Node c)
{
    flag_put(f, op->args[0], false);
    return OUTCOME_NEXT;
}

Outcome op_flag_jump_if_set(Field *f, const Op *op, Node c)
{
    return jump_if(flag_test(f, op->args[0]));
}

Outcome op_flag_wait_set(Field *f, const Op *op, Node c)
{
    return wait_until(flag_test(f, op->args[0]));
}

Outcome op_flag_wait_clear(Field *f, const Op *op, Node c)
{
    return wait_until(!flag_test(f, op->args[0]));
}

Outcome op_flag_clear_all(Field *f, const Op *op, Node c)
{
    write_bytes(f, RAM_STORY_FLAGS, (Bytes){NULL, STORY_FLAG_COUNT / 8});
    return OUTCOME_NEXT;
}

Outcome op_lflag_set(Field *f, const Op *op, Node c)
{
    put_lflags(f, c, flag_mask(op->args[0]), true);
    return OUTCOME_NEXT;
}

Outcome op_lflag_clear(Field *f, const Op *op, Node c)
{
    put_lflags(f, c, flag_mask(op->args[0]), false);
    return OUTCOME_NEXT;
}

static bool lflag_test(Field *f, const Op *op, Node c)
{
    uint32_t mask = flag_mask(op->args[0]);
    if (mask & (LFLAG_CLIP_END | LFLAG_MORPH_END)) watchdog_look(f, c);
    return lflags(f, c, mask);
}

Outcome op_lflag_wait_set(Field *f, const Op *op, Node c)
{
    if (!lflag_test(f, op, c)) return OUTCOME_STAY;
    if (flag_mask(op->args[0]) == LFLAG_CLIP_END && !f->machine.bare && !clip_is_known(f, c))
        HOST_CALL(f, "clip_end", "actor:context poses", {node_id(f, c), clip_poses(f, c)},
                  .assumption = "the clip's length");
    return OUTCOME_NEXT;
}

Outcome op_lflag_jump_if_set(Field *f, const Op *op, Node c)
{
    return jump_if(lflag_test(f, op, c));
}

Outcome op_gflag_set(Field *f, const Op *op, Node c)
{
    put_gflags(f, flag_mask(op->args[0]), true);
    return OUTCOME_NEXT;
}

Outcome op_gflag_clear(Field *f, const Op *op, Node c)
{
    put_gflags(f, flag_mask(op->args[0]), false);
    return OUTCOME_NEXT;
}

Outcome op_gflag_wait_clear(Field *f, const Op *op, Node c)
{
    return wait_until(!gflags(f, flag_mask(op->args[0])));
}

Outcome op_gflag_jump_if_set(Field *f, const Op *op, Node c)
{
    return jump_if(gflags(f, flag_mask(op->args[0])));
}

Outcome op_cflag_set(Field *f, const Op *op, Node c)
{
    put_cflags(f, c, flag_mask(op->args[0]), true);
    if (flag_mask(op->args[0]) == CFLAG_ENGAGED)
        write16(f, c + NODE_SAVED_HEADING, read16(f, c + NODE_HEADING));
    if (UNLIKELY(flag_mask(op->args[0]) == CFLAG_DEAD)) node_note_leak(f, c, LEAK_DIED);
    return OUTCOME_NEXT;
}

Outcome op_cflag_clear(Field *f, const Op *op, Node c)
{
    put_cflags(f, c, flag_mask(op->args[0]), false);
    if (UNLIKELY(flag_mask(op->args[0]) == CFLAG_ENGAGED)) node_note_leak(f, c, LEAK_DISENGAGED);
    return OUTCOME_NEXT;
}

Outcome op_cflag_wait_clear(Field *f, const Op *op, Node c)
{
    return wait_until(!cflags(f, c, flag_mask(op->args[0])));
}

Outcome op_cflag_jump_if_set(Field *f, const Op *op, Node c)
{
    return jump_if(cflags(f, c, flag_mask(op->args[0])));
}

Outcome op_var_set(Field *f, const Op *op, Node c)
{
    write16(f, RAM_VARS + 2 * (uint32_t)op->args[0], op->args[1]);
    return OUTCOME_NEXT;
}

Outcome op_var_add(Field *f, const Op *op, Node c)
{
    uint32_t counter = RAM_VARS + 2 * (uint32_t)op->args[0];
    int32_t amount = op->args[1] == -1 ? frames_per_tick(f) : op->args[1];
    write16(f, counter, read_s16(f, counter) + op->form->does.value * amount);
    return OUTCOME_NEXT;
}

Outcome op_timer_start(Field *f, const Op *op, Node c)
{
    write32(f, RAM_TIMER_FLAGS, (uint32_t)op->args[0] << 16 | (uint32_t)(int16_t)op->args[1]);
    write32(f, RAM_TIMER_LENGTH, op->args[2]);
    write32(f, RAM_TIMER_LEFT, op->args[2]);
    write32(f, RAM_TIMER_LOW_AT, op->args[3]);
    write32(f, RAM_TIMER_COUNTED, read32(f, RAM_PLAY_TIME));
    HOST_CALL(f, "timer_start", "expired:flag low:flag frames low_at",
              {op->args[0], op->args[1], op->args[2], op->args[3]});
    countdown_show(f);
    return OUTCOME_NEXT;
}

Outcome jump_if_compared(const Op *op, int32_t subject, int32_t limit)
{
    return jump_if(ORDER(subject, limit) == op->form->does.value);
}

Outcome op_compare(Field *f, const Op *op, Node c)
{
    uint32_t address = op->form->does.address;
    return jump_if_compared(op, op->form->does.size == 2 ? read_s16(f, address) : (int32_t)read32(f, address),
                            op->args[0]);
}

Outcome op_compare_wide(Field *f, const Op *op, Node c)
{
    uint32_t limit = (uint32_t)op->args[2] << 16 | (uint32_t)op->args[0];
    return jump_if_compared(op, (int32_t)read32(f, op->form->does.address), (int32_t)limit);
}

Outcome op_compare_random(Field *f, const Op *op, Node c)
{
    return jump_if_compared(op, host_random(f) & 0xFF, op->args[0]);
}

Outcome op_compare_nothing(Field *f, const Op *op, Node c)
{
    if (op->args[0] >> 4 == 4) host_random(f); /* the subject is fetched before the sense is looked at */
    return OUTCOME_NEXT;
}
