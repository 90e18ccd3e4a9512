/* A ROM with a test's own scripts in it. Its only free space is 0c:7f00-7fff. */
#pragma once

#include "games/ffl3/edit/editing.h"
#include "support/ffl3_game.h"

static inline void open_made_rom(const char *source)
{
    enum { FILLER = 0x76, HEADER_END = 0x150, PADDING = 0x7EFF };
    Buffer rom = copy_of_data("gb/marker.gb");
    memset(rom.items + HEADER_END, FILLER, rom.count - HEADER_END);
    memset(rom.items + acc24_rom_offset(PADDING), 0, ROM_END - PADDING);
    Assembled assembled;
    Error error;
    ck_assert_msg(acc24_assemble(&(Symbols){0}, (Source){"made", bytes_of_string(source)}, ROM_BATTLE,
                                 &assembled, &error),
                  "%s", error.message);
    array_each (segment, &assembled.segments)
        memcpy(rom.items + acc24_rom_offset((uint16_t)segment->address), segment->bytes.items,
               segment->bytes.count);
    run("open %s", write_rom("game.gb", &rom));
    assembled_free(&assembled);
}

/* It leaves 3 in c900, 6 in c901, 9 in c902 and 1 in c903. */
static const char made_battle[] = "        call count            ; 4a2d\n"
                                  "        call leap             ; 4a30\n"
                                  "        end                   ; 4a33\n"
                                  "count:  inc byte[c900]        ; 4a34\n"
                                  "again:  byte[c901] = byte[c901] + 2 ; 4a36\n"
                                  "        if (byte[c900] < 3)   ; 4a3d\n"
                                  "        goto count            ; 4a42\n"
                                  "        byte[c902] := 9       ; 4a45\n"
                                  "done:   return                ; 4a48\n"
                                  "leap:   inc byte[c903]        ; 4a49\n"
                                  "        goto done             ; 4a4b\n"
                                  "        .byte 1, 2, 3         ; 4a4e\n";

static inline int64_t results(void)
{
    run_to("end", "continue");
    return value_of("u32[0xc900]");
}
