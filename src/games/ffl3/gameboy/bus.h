/* Memory a byte at a time, with all that the console does to an address: banks, mirrors and the ROM. */
#pragma once

#include "games/ffl3/gameboy/state.h"

/* As scripts see it: bank 0C is always mapped. */
uint8_t script_read(Machine *machine, uint16_t address);
void script_write(Machine *machine, uint16_t address, uint8_t value);

/* As the processor sees it. It holds until something else switches a bank, or the watches change. */
typedef struct {
    Sm83Bus pins;
    Machine *machine;
    bool is_watched;
} ProcessorBus;

void processor_connect(ProcessorBus *bus, Machine *machine);

/* The ROM bank at 4000 for the processor. */
unsigned bus_rom_bank(const Machine *machine);

/* Writes to one of the cartridge's registers, which lie under the ROM. */
void bus_write_mapper(Machine *machine, uint16_t address, uint8_t value);

/* Gives scripts the bank of work RAM that the processor has left mapped. */
void bus_settle_work_bank(Machine *machine);

/* The address that this one is a mirror of, or itself. */
static inline uint16_t bus_unmirrored(uint16_t address)
{
    return address >= ECHO_RAM && address < SPRITE_RAM ? address - (ECHO_RAM - WORK_RAM) : address;
}
