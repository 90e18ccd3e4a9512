/* Each routine that a debugger stops at lies where the game has it. */
ENTRY(start)
SECTIONS
{
    .text       0x80010000 : { *(.start) *(.text*) *(.rodata*) }
    .game_loop  0x80016444 : { *(.game_loop) }
    .free       0x80017B94 : { *(.free) }
    .new_pool   0x800203EC : { *(.new_pool) }
    .new_list   0x80020424 : { *(.new_list) }
    .new_node   0x80020DE0 : { *(.new_node) }
    .effect     0x80023070 : { *(.effect) }
    .fx_next    0x800230B0 : { *(.fx_next) }
    .new_dust   0x80024C88 : { *(.new_dust) }
    .after_text 0x80038050 : { *(.after_text) }
    .idle       0x80038158 : { *(.idle) }
    .idle_next  0x800382F0 : { *(.idle_next) }
    .runner     0x80039B7C : { *(.runner) }
    .at_text    0x80039F44 : { *(.at_text) }
    .install    0x8003AEB0 : { *(.install) }
    .spawn      0x8003BDE0 : { *(.spawn) }
    .flag_set   0x8003CE08 : SUBALIGN(4) { *(.flag_set) }
    .flag_clear 0x8003CE34 : SUBALIGN(4) { *(.flag_clear) }
    .load_flags 0x800707D0 : { *(.load_flags) }
    .buffer     0x8007B85C : { *(.buffer) }
    .restore    0x801D7518 : { *(.restore) }
    .dispatch   0x801DE840 : { *(.dispatch) }
    .calls      0x801E3500 : { *(.calls) }
    /DISCARD/ : { *(*) }
}
