/* Each routine that a debugger stops at lies where the game has it. */
ENTRY(start)
SECTIONS
{
    .text       0x80010000 : { *(.start) *(.text*) *(.rodata*) }
    .game_loop  0x80016444 : { *(.game_loop) }
    .flag_set   0x8003CE08 : SUBALIGN(4) { *(.flag_set) }
    .flag_clear 0x8003CE34 : SUBALIGN(4) { *(.flag_clear) }
    .dispatch   0x801DE840 : { *(.dispatch) }
    .calls      0x801E3500 : { *(.calls) }
    /DISCARD/ : { *(*) }
}
