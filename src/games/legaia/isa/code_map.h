/* Where the USA build has the routines that scenedbg calls, follows or stands in for. */
#pragma once

/* clang-format off */
#define CODE_GAME_LOOP       0x80016444U /* one tick */
#define CODE_FREE            0x80017B94U
#define CODE_XA_BUSY         0x80019794U
#define CODE_DRAW_GROUND     0x8001D058U
#define CODE_DRAW_LIST       0x8001D140U
#define CODE_NEW_POOL        0x800203ECU
#define CODE_NEW_LIST        0x80020424U
#define CODE_NEW_NODE        0x80020DE0U /* from a template, on a list */
#define CODE_EFFECT          0x80023070U /* an effect's turn */
#define CODE_EFFECT_NEXT     0x800230B0U /* the top of its loop */
#define CODE_LOAD_MUSIC      0x800243F0U
#define CODE_NEW_NODE_AT     0x80024C88U
#define CODE_BIND_MODEL      0x80024D78U
#define CODE_WALK            0x8003774CU
#define CODE_AFTER_TEXT      0x80038050U
#define CODE_IDLE            0x80038158U /* an actor's idle motion for one tick */
#define CODE_IDLE_NEXT       0x800382F0U /* the top of its loop */
#define CODE_RUNNER          0x80039B7CU
#define CODE_RUNNER_AT_TEXT  0x80039F44U
#define CODE_INSTALL_SCENE   0x8003AEB0U
#define CODE_SPAWN_CUTSCENE  0x8003BDE0U
#define CODE_FLAG_SET        0x8003CE08U
#define CODE_FLAG_CLEAR      0x8003CE34U
#define CODE_XA_PLAY         0x8003D53CU
#define CODE_DRIVE_BUSY      0x8003DE7CU
#define CODE_VSYNC           0x8005FB84U
#define CODE_RESTORE_LIST    0x801D7518U /* on the way back from another mode */
#define CODE_DISPATCHER      0x801DE840U
#define CODE_CALL_FLAG_SET   0x801E3590U
#define CODE_CALL_FLAG_CLEAR 0x801E35B8U
#define CODE_DISPATCHER_EXIT 0x801E3628U
/* clang-format on */
