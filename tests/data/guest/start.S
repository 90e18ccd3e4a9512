/* The guest's entry, the flag routines, and the calls that the game's flag instructions make. */
    .set noreorder

    .section .start, "ax"
    .globl start
start:
    li    $sp, 0x801FFF00
    j     play
    nop

/* A function of the BIOS, called as the game calls it. */
.macro bios name, number
    .globl \name
\name:
    li    $t2, 0xA0
    jr    $t2
    li    $t1, \number
.endm

    .text
    bios bios_memcpy, 0x2A
    bios bios_memset, 0x2B
    bios bios_rand, 0x2F

/* Leaves the byte of flag $a0 in $v0, its bit in $v1, and its address less 0x5758 in $a1. */
.macro find_flag
    sra   $a1, $a0, 3
    lui   $v0, 0x8008
    addu  $a1, $v0
    lbu   $v0, 0x5758($a1)
    andi  $a0, 7
    li    $v1, 0x80
    srlv  $v1, $v1, $a0
.endm

    .section .flag_set, "ax"
    .globl flag_set
flag_set:
    find_flag
    or    $v0, $v1
    sb    $v0, 0x5758($a1) /* 0x8003CE28 */
    jr    $ra
    nop

    .section .flag_clear, "ax"
    .globl flag_clear
flag_clear:
    find_flag
    not   $v1
    and   $v0, $v1
    jr    $ra
    sb    $v0, 0x5758($a1) /* in a delay slot, the hard case for a watchpoint */

#ifdef GAME_CALLS
.macro calling routine, offset
    .org \offset - 20
    addiu $sp, $sp, -32
    sw    $ra, 16($sp)
    sw    $s0, 20($sp)
    sw    $a2, 24($sp)
    move  $s0, $a1
    jal   \routine
    nop
    b     before_exit
    nop
.endm

    .section .calls, "ax" /* from 0x801E3500 */
    .globl set_flag_as_the_game_does, clear_flag_as_the_game_does
set_flag_as_the_game_does = . + 0x90 - 20
clear_flag_as_the_game_does = . + 0xB8 - 20
    calling flag_set, 0x90
    calling flag_clear, 0xB8

    .org 0x120
before_exit:
    lw    $v0, 24($sp)
    lw    $ra, 16($sp)
    lw    $s0, 20($sp) /* 0x801E3628, the dispatcher's common exit */
    jr    $ra
    addiu $sp, $sp, 32
#endif
