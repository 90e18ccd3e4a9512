/* The processor's own code, as an instruction set. Its locations are in the scene of the banks. */
#pragma once

#include "games/ffl3/isa/program.h"

extern const Isa sm83_isa;

/* Gives the scene of the banks its records, and notes which bytes of the address space are machine code. */
void machine_code_survey(Acc24Program *program);

/* Its record is NOWHERE if the ROM has no such bank. */
Location machine_code_location(const Program *program, RomPlace place);
RomPlace machine_code_place(Location at);

/* The same place as machine code, if that is what lies at a location of the scripts' scene; else as it is. */
Location as_machine_code(const Program *program, Location at);

/* The bank, as the program has it, that scripts see at an address. */
Code machine_code_around(const Program *program, uint16_t address);
