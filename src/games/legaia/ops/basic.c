#include "games/legaia/ops/ops.h"
#include "games/legaia/turn/dispatch.h"
#include "games/legaia/world/services.h"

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
    if (read_s16(f, c + NODE_PROGRESS) < op->args[0]) return OUTCOME_DERAIL;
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
    bool derails =
        slice_is_script(slice_top(f)) && peek8(f, instruction_address(f)) & 0x80 && !op->form->does.call;
    if (derails) write16(f, f->caller + NODE_PC, f->machine.site.at.pc + 1);
    f->fault = derails ? "an invalid instruction; the game goes on at the id byte"
                       : "an invalid instruction; the game would hang here";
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
    host_ramp(f, c, c + op->form->does.address, RAMP_HALF, op->args[0], op->args[1]);
    return OUTCOME_NEXT;
}

Outcome op_ramp_word(Field *f, const Op *op, Node c)
{
    host_ramp(f, 0, op->form->does.address, RAMP_WORD, op->args[0], op->args[1]);
    return OUTCOME_NEXT;
}

Outcome op_show(Field *f, const Op *op, Node c)
{
    service_show(f, op->form->does.address, UNTIL_RETIRED);
    return op_call(f, op, c);
}

Outcome op_retire(Field *f, const Op *op, Node c)
{
    HOST_CALL(f, "actors_retire", "tick:pointer", {(int32_t)op->form->does.address});
    services_retire(f, op->form->does.address);
    return OUTCOME_NEXT;
}
