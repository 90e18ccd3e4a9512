#include "games/legaia/ops/ops.h"

#define RAM_MUSIC_VOLUME 0x8007B910U
#define RAM_VOLUME_OPTION 0x8008457CU

static void put_music_state(Field *f, uint32_t mask, bool on)
{
    write_bits(f, RAM_MUSIC_STATE, 4, mask, on ? mask : 0);
}

static bool music_loaded(Field *f)
{
    return read32(f, RAM_MUSIC_WANTED) == read32(f, RAM_MUSIC_LOADED);
}

/* Never true in retail play. It silences the sound effects. */
static bool developer(Field *f)
{
    return read32(f, RAM_DEVELOPER);
}

static bool bank_ready(Field *f)
{
    return developer(f) || read32(f, RAM_BANK_WANTED) == read32(f, RAM_BANK_LOADED);
}

static void request_music(Field *f, const char *call, int32_t id)
{
    write32(f, RAM_MUSIC_ID, id);
    HOST_CALL(f, call, "id:bgm entry", {id, host_music_entry(f, id)});
}

Outcome op_bgm_start(Field *f, const Op *op, Node c)
{
    request_music(f, "bgm_start", op->args[0]);
    put_music_state(f, MUSIC_SILENT, false);
    return OUTCOME_NEXT;
}

Outcome op_bgm_sound_set(Field *f, const Op *op, Node c)
{
    write32(f, op->form->does.address, op->args[0] >> 8 == -1 ? -1 : op->args[0]);
    return op_call(f, op, c);
}

Outcome op_bgm_silence(Field *f, const Op *op, Node c)
{
    put_music_state(f, MUSIC_SILENT, true);
    return op_call(f, op, c);
}

Outcome op_bgm_replay(Field *f, const Op *op, Node c)
{
    put_music_state(f, MUSIC_SILENT, false);
    HOST_CALL(f, "bgm_attach", "");
    return OUTCOME_NEXT;
}

Outcome op_bgm_set_bit2(Field *f, const Op *op, Node c)
{
    put_music_state(f, MUSIC_BIT2, true);
    return OUTCOME_NEXT;
}

Outcome op_bgm_swap(Field *f, const Op *op, Node c)
{
    if (!music_loaded(f)) return OUTCOME_STAY;
    request_music(f, "bgm_swap", op->args[0]);
    put_music_state(f, MUSIC_SWAPPING, true);
    return OUTCOME_NEXT;
}

Outcome op_bgm_commit(Field *f, const Op *op, Node c)
{
    if (developer(f)) return OUTCOME_NEXT;
    if (!read_bits(f, RAM_MUSIC_STATE, 4, MUSIC_SWAPPED)) return OUTCOME_STAY;
    put_music_state(f, MUSIC_COMMITTED, true);
    put_music_state(f, MUSIC_SILENT, false);
    HOST_CALL(f, "bgm_stop", "");
    HOST_CALL(f, "bgm_close", "");
    return OUTCOME_NEXT;
}

Outcome op_bgm_invalidate(Field *f, const Op *op, Node c)
{
    write32(f, RAM_MUSIC_LOADED, -1);
    return OUTCOME_NEXT;
}

Outcome op_bgm_wait_loaded(Field *f, const Op *op, Node c)
{
    return wait_until(music_loaded(f));
}

Outcome op_bgm_duck(Field *f, const Op *op, Node c)
{
    uint32_t volume = (uint32_t)op->args[0] * read32(f, RAM_VOLUME_OPTION) >> 12;
    host_ramp(f, 0, RAM_MUSIC_VOLUME, RAMP_WORD, (int32_t)volume, op->args[1]);
    return OUTCOME_NEXT;
}

Outcome op_sound_wait_drive(Field *f, const Op *op, Node c)
{
    return wait_until(read32(f, RAM_STREAMING) == 0);
}

Outcome op_xa_wait(Field *f, const Op *op, Node c)
{
    if (!bank_ready(f)) return OUTCOME_STAY;
    bool busy =
        HOST_CALL(f, "xa_busy", "file", {(uint16_t)op->args[0] >> 3}, .assumption = "the clip has ended");
    return busy ? OUTCOME_DERAIL : OUTCOME_NEXT;
}

Outcome op_xa_play(Field *f, const Op *op, Node c)
{
    if (!bank_ready(f)) return OUTCOME_STAY;
    HOST_CALL(f, "xa_play", "file channel length",
              {(uint16_t)op->args[1] >> 3, op->args[1] & 7, op->args[0]});
    return OUTCOME_NEXT;
}

Outcome op_sfx_call(Field *f, const Op *op, Node c)
{
    return developer(f) || !op->form->does.call ? OUTCOME_NEXT : op_call(f, op, c);
}

Outcome op_sfx_when_ready(Field *f, const Op *op, Node c)
{
    return bank_ready(f) ? op_sfx_call(f, op, c) : OUTCOME_STAY;
}

Outcome op_sfx_bank_request(Field *f, const Op *op, Node c)
{
    if (!bank_ready(f) && read32(f, RAM_BANK_LOADED) != UINT32_MAX) return OUTCOME_STAY;
    if (developer(f)) return OUTCOME_NEXT;
    write32(f, RAM_BANK_WANTED, (uint16_t)op->args[0]);
    call_with_operands(f, op, "sfx_bank_request");
    return OUTCOME_NEXT;
}
