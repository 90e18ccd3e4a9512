/* The semantics of the instructions, by subject. forms.c says which form uses which. */
#pragma once

#include "games/legaia/state/host.h"

static inline Outcome jump_if(bool condition)
{
    return condition ? OUTCOME_JUMP : OUTCOME_NEXT;
}

static inline Outcome wait_until(bool condition)
{
    return condition ? OUTCOME_NEXT : OUTCOME_STAY;
}

/* The address of the instruction being executed. An array or text lies at this plus its argument. */
static inline uint32_t instruction_address(const Field *f)
{
    return f->base + (uint32_t)f->machine.site.at.pc;
}

static inline uint32_t selector_address(const Field *f, const Op *op)
{
    return instruction_address(f) + 1 + op->prefixed;
}

/* Logs a call whose arguments are the instruction's operands. */
void call_with_operands(Field *f, const Op *op, const char *name);

/* Makes `c` busy with the instruction being executed; false if it must wait for that. */
bool acquire(Field *f, Node c);

/* For the tables of forms. */
/* clang-format off */
#define USING(name, ...) {.execute = op_##name, __VA_ARGS__}
#define RUN(name)        {.execute = op_##name}
#define IMPLIES(...)     .implied = (const Implied[]){__VA_ARGS__, {0}}
#define CFLAG(use, name) {KIND_CFLAG, use, BIT_OF(CFLAG_##name), 1}
/* clang-format on */

/* basic.c: flow, and forms that only log or store their operands */
Semantics op_nop, op_yield, op_jump, op_wait, op_text, op_choice, op_debug_print, op_call, op_store,
    op_store_value, op_store_field, op_ramp_field, op_ramp_word, op_show, op_retire;

/* flags.c */
Semantics op_flag_set, op_flag_clear, op_flag_jump_if_set, op_flag_wait_set, op_flag_wait_clear,
    op_flag_clear_all, op_lflag_set, op_lflag_clear, op_lflag_wait_set, op_lflag_jump_if_set, op_gflag_set,
    op_gflag_clear, op_gflag_wait_clear, op_gflag_jump_if_set, op_cflag_set, op_cflag_clear,
    op_cflag_wait_clear, op_cflag_jump_if_set, op_var_set, op_var_add, op_timer_start, op_compare,
    op_compare_wide, op_compare_random, op_compare_nothing;

/* motion.c */
Semantics op_teleport, op_teleport_to_player, op_teleport_to_actor, op_seat, op_place, op_face, op_move,
    op_hop, op_player_face_arrival, op_height_set, op_height_lock, op_height_unlock, op_box_jump_if_outside,
    op_box_jump_if_outside_fine, op_region_jump_if_in;

/* actor.c */
Semantics op_clip_play, op_clip_hold_first, op_clip_hold_last, op_clip_speed, op_clip_jump_if_at_start,
    op_clip_random_phase, op_morph_start, op_morph_spawn, op_twist_start, op_twist_reset, op_look,
    op_model_set, op_tint, op_draw_toggle_bit28, op_draw_blend, op_actor_afterimage, op_mirror_add,
    op_light_attach, op_light_script, op_effect_spawn;
void actor_play_clip(Field *f, Node c, int32_t clip);

/* sound.c */
Semantics op_bgm_start, op_bgm_sound_set, op_bgm_silence, op_bgm_replay, op_bgm_set_bit2, op_bgm_swap,
    op_bgm_commit, op_bgm_invalidate, op_bgm_wait_loaded, op_bgm_duck, op_sound_wait_drive, op_xa_wait,
    op_xa_play, op_sfx_when_ready, op_sfx_bank_request, op_sfx_call;

/* camera.c */
Semantics op_camera_shot, op_camera_load, op_camera_follow, op_camera_snap, op_camera_zone_snap,
    op_camera_zone_load_at, op_camera_zone_load, op_region_refresh, op_camera_offset_y, op_camera_focus,
    op_camera_wait, op_camera_jump_if_moving, op_view_window, op_view_size;

/* scenery.c */
Semantics op_screen_fade, op_screen_tint, op_screen_backdrop, op_screen_shutter, op_floor_wave,
    op_floor_fill_step, op_clut_fade, op_light_set, op_fog_refresh, op_floor_heights, op_wall_clear,
    op_wall_set, op_vram_grab, op_vram_copy, op_vram_stp, op_clut_set;

/* party.c */
Semantics op_party_add, op_party_remove, op_party_leader, op_party_refresh, op_party_heal, op_item_give,
    op_item_take, op_item_jump_if_held, op_item_jump_if_worn, op_equip_set, op_gold_add, op_coins_add,
    op_spell_jump_if_known, op_art_jump_if_known, op_art_teach, op_compare_share, op_compare_level;
Outcome jump_if_compared(const Op *op, int32_t subject, int32_t limit);

/* player.c: text, menus and the pad */
Semantics op_caption, op_dialog_format, op_crawl_start, op_crawl_control, op_party_split, op_menu,
    op_menu_save, op_menu_reopen, op_menu_invalid, op_pad_jump_if_dir, op_pad_jump_if_held, op_pad_wait_press,
    op_pad_rotate, op_rumble;

/* story.c: contexts, scenes and game modes */
Semantics op_script_spawn, op_actor_spawn, op_respawn, op_actor_jump_if_absent, op_scene_change,
    op_battle_start, op_minigame_start, op_fmv_play, op_game_over, op_mode_switch, op_encounter_reroll,
    op_warp_return_point, op_clock_snapshot, op_scene_byte61, op_scene_set_triple;

/* The scene that follows a movie; NULL for the title screen, and "" to stay. */
const char *fmv_destination(int32_t movie);
