#include "support/guest.h"

#include "support/legaia_game.h"

void guest_add_code(const char *main, const char *defines, uint8_t *ram)
{
    static const char compile[] = "mipsel-linux-gnu-gcc -O2 -march=r3000 -mfp32 -msoft-float -mno-abicalls "
                                  "-fno-pic -G0 -ffreestanding -nostdlib -static -Wl,--build-id=none";
    enum { GUEST_OFFSET = 0x10000 };
    const char *source = data_path("guest"),
               *built = format("../%s%s.bin", main, defines); /* for later tests */
    ck_assert(path_exists(built) ||
              system(format("%s %s -T '%s/guest.ld' '%s/start.S' '%s/dispatcher.c' '%s/%s' -o guest.elf && "
                            "mipsel-linux-gnu-objcopy -O binary guest.elf %s",
                            compile, defines, source, source, source, source, main, built)) == 0);
    Bytes code = read_file(built);
    for (size_t i = 0; i < code.size; i++)
        ram[GUEST_OFFSET + i] |= code.data[i];
}

const char *guest_write_state(const char *defines)
{
    run("open \"%s\"", data_path("guest/fair.field"));
    run("tick 2");
    guest_add_code("engine.c", defines, the_machine()->bytes);
    return write_state("guest.mc0");
}
