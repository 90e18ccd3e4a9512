#include "field/ops.h"

Outcome op_nop(Field *f, const Op *op, Node c)
{
    return OUTCOME_NEXT;
}

Outcome op_yield(Field *f, const Op *op, Node c)
{
    /* It is the runner that ends the turn, when it sees the byte with no prefix. */
    return op->prefixed || f->machine.bare ? OUTCOME_NEXT : OUTCOME_YIELD;
}

Outcome op_jump(Field *f, const Op *op, Node c)
{
    return OUTCOME_JUMP;
}

Outcome op_wait(Field *f, const Op *op, Node c)
{
    write16(f, c + NODE_PROGRESS, read_s16(f, c + NODE_PROGRESS) + frames_per_tick(f));
    if (read_s16(f, c + NODE_PROGRESS) < op->args[0]) return OUTCOME_STAY;
    write16(f, c + NODE_PROGRESS, 0);
    return OUTCOME_NEXT;
}

Outcome op_text(Field *f, const Op *op, Node c)
{
    return OUTCOME_TEXT;
}

Outcome op_choice(Field *f, const Op *op, Node c)
{
    f->fault = "a choice table with no page of text before it; the game would hang here";
    return OUTCOME_FAULT;
}

Outcome op_debug_print(Field *f, const Op *op, Node c)
{
    HOST_CALL(f, "debug_print", "text", .text = op->form->does.call);
    return OUTCOME_NEXT;
}

Outcome op_invalid(Field *f, const Op *op, Node c)
{
    if (op->form->does.call) op_debug_print(f, op, c);
    f->fault = "an invalid instruction; the game would hang here";
    return OUTCOME_FAULT;
}

void call_with_operands(Field *f, const Op *op, const char *name)
{
    HostCall call = {.name = name, op->form->encoding};
    memcpy(call.args, op->args, sizeof op->args);
    host_call(f, call);
}

Outcome op_call(Field *f, const Op *op, Node c)
{
    call_with_operands(f, op, op->form->does.call);
    return OUTCOME_NEXT;
}

Outcome op_store(Field *f, const Op *op, Node c)
{
    write_sized(f, op->form->does.address, op->form->does.size, op->args[0]);
    return op_call(f, op, c);
}

Outcome op_store_value(Field *f, const Op *op, Node c)
{
    write32(f, op->form->does.address, op->form->does.value);
    return op_call(f, op, c);
}

Outcome op_store_field(Field *f, const Op *op, Node c)
{
    write16(f, c + op->form->does.address, op->args[0]);
    return OUTCOME_NEXT;
}

Outcome op_ramp_field(Field *f, const Op *op, Node c)
{
    host_ramp(f, c, c + op->form->does.address, 2, op->args[0], op->args[1]);
    return OUTCOME_NEXT;
}

Outcome op_ramp_word(Field *f, const Op *op, Node c)
{
    host_ramp(f, 0, op->form->does.address, 4, op->args[0], op->args[1]);
    return OUTCOME_NEXT;
}

Outcome op_retire(Field *f, const Op *op, Node c)
{
    HOST_CALL(f, "actors_retire", "tick:pointer", {(int32_t)op->form->does.address});
    return OUTCOME_NEXT;
}
