#include "games/ffl3/gameboy/bus.h"

enum { MAPPER_LOW_BANK = 0x2000, MBC5_HIGH_BANK = 0x3000, MBC1_HIGH_BANK = 0x4000, MBC1_MODE = 0x6000 };
enum { MBC1_LOW_BITS = 0x1F, MBC1_HIGH_BITS = 0x60, RAM_ENABLE = 0x0A };

static bool has_mbc5(const Machine *machine)
{
    return acc24_program(machine->program)->cartridge.mapper == MAPPER_MBC5;
}

unsigned bus_rom_bank(const Machine *machine)
{
    unsigned bank = acc24_host(machine)->banks.rom;
    size_t banks = acc24_program(machine->program)->rom.count / ROM_BANK_SIZE;
    if (!has_mbc5(machine) && !(bank & MBC1_LOW_BITS)) bank++;
    return banks && bank >= banks ? (unsigned)(bank % banks) : bank;
}

static uint16_t with_bits(unsigned old, unsigned mask, unsigned bits)
{
    return (uint16_t)((old & ~mask) | (bits & mask));
}

void bus_write_mapper(Machine *machine, uint16_t address, uint8_t value)
{
    Banks *banks = &acc24_host(machine)->banks;
    if (address < MAPPER_LOW_BANK)
        banks->ram_disabled = (value & 0x0F) != RAM_ENABLE;
    else if (has_mbc5(machine) && address < MBC5_HIGH_BANK)
        banks->rom = with_bits(banks->rom, UINT8_MAX, value);
    else if (has_mbc5(machine) && address < MBC1_HIGH_BANK)
        banks->rom = with_bits(banks->rom, 1U << 8, (unsigned)value << 8);
    else if (address < MBC1_HIGH_BANK)
        banks->rom = with_bits(banks->rom, MBC1_LOW_BITS, value);
    else if (!has_mbc5(machine) && address < MBC1_MODE)
        banks->rom = with_bits(banks->rom, MBC1_HIGH_BITS, (unsigned)value << 5);
}

static uint32_t shelf_offset(unsigned bank)
{
    return HOST_FIELD(shelf) + bank * WORK_BANK_SIZE;
}

static uint32_t offset_of(const Machine *machine, uint16_t address)
{
    const Banks *banks = &acc24_host(machine)->banks;
    address = bus_unmirrored(address);
    bool shelved = address >= BANKED_WORK_RAM && address < ECHO_RAM && banks->work != banks->home;
    return shelved ? shelf_offset(banks->work) + address - BANKED_WORK_RAM : address;
}

static bool is_shut_off(const Machine *machine, uint16_t address)
{
    return address >= CARTRIDGE_RAM && address < WORK_RAM && acc24_host(machine)->banks.ram_disabled;
}

static uint8_t read_byte(Machine *machine, uint16_t address)
{
    if (address >= BANKED_ROM && address < ROM_END && bus_rom_bank(machine) != SCRIPT_BANK)
        return (uint8_t)bytes_le(
            acc24_rom_from(machine->program, (RomPlace){(uint16_t)bus_rom_bank(machine), address}), 0, 1);
    if (is_shut_off(machine, address)) return UINT8_MAX;
    return (uint8_t)memory_read(machine, offset_of(machine, address), 1, UINT8_MAX);
}

static void write_byte(Machine *machine, uint16_t address, uint8_t value)
{
    if (address < ROM_END)
        bus_write_mapper(machine, address, value);
    else if (!is_shut_off(machine, address))
        memory_write(machine, offset_of(machine, address), 1, UINT8_MAX, value);
    if (address == IO_WORK_BANK && acc24_program(machine->program)->cartridge.colour)
        acc24_host(machine)->banks.work = (uint8_t)MAX(value % WORK_BANKS, 1);
}

static void map_rom(ProcessorBus *bus)
{
    Machine *machine = bus->machine;
    unsigned bank = bus_rom_bank(machine);
    Bytes banked = bank == SCRIPT_BANK
                       ? (Bytes){machine->bytes + BANKED_ROM, ROM_BANK_SIZE}
                       : acc24_rom_from(machine->program, (RomPlace){(uint16_t)bank, BANKED_ROM});
    for (size_t at = 0; at < ROM_BANK_SIZE; at += SM83_PAGE_SIZE) {
        bus->pins.readable[at / SM83_PAGE_SIZE] = machine->bytes + at;
        bus->pins.readable[(BANKED_ROM + at) / SM83_PAGE_SIZE] =
            banked.size == ROM_BANK_SIZE ? banked.data + at : NULL;
    }
}

static void map_work_ram(ProcessorBus *bus)
{
    for (unsigned at = WORK_RAM; at < ECHO_RAM; at += SM83_PAGE_SIZE)
        bus->pins.readable[at / SM83_PAGE_SIZE] = bus->pins.writable[at / SM83_PAGE_SIZE] =
            bus->machine->bytes + offset_of(bus->machine, (uint16_t)at);
}

static uint8_t processor_read(void *data, uint16_t address)
{
    const ProcessorBus *bus = data;
    return address >= HIGH_RAM && !bus->is_watched ? bus->machine->bytes[address]
                                                   : read_byte(bus->machine, address);
}

static void processor_write(void *data, uint16_t address, uint8_t value)
{
    ProcessorBus *bus = data;
    if (address >= HIGH_RAM && !bus->is_watched) {
        bus->machine->bytes[address] = value;
        return;
    }
    write_byte(bus->machine, address, value);
    if (address < ROM_END && !bus->is_watched) map_rom(bus);
    if (address == IO_WORK_BANK && !bus->is_watched) map_work_ram(bus);
}

void processor_connect(ProcessorBus *bus, Machine *machine)
{
    *bus = (ProcessorBus){{processor_read, processor_write, bus},
                          machine,
                          machine_wants(machine, EVENT_READ) || machine_wants(machine, EVENT_WRITE)};
    if (bus->is_watched) return;
    map_rom(bus);
    map_work_ram(bus);
}

void bus_settle_work_bank(Machine *machine)
{
    Acc24Host *host = acc24_host(machine);
    Banks *banks = &host->banks;
    if (banks->work == banks->home) return;
    memcpy(host->shelf[banks->home], machine->bytes + BANKED_WORK_RAM, WORK_BANK_SIZE);
    memory_copy(machine, BANKED_WORK_RAM, (Bytes){host->shelf[banks->work], WORK_BANK_SIZE});
    banks->home = banks->work;
}

uint8_t script_read(Machine *machine, uint16_t address)
{
    return machine->bare ? (uint8_t)memory_read(machine, address, 1, UINT8_MAX) : read_byte(machine, address);
}

void script_write(Machine *machine, uint16_t address, uint8_t value)
{
    if (machine->bare) {
        memory_write(machine, address, 1, UINT8_MAX, value);
        return;
    }
    write_byte(machine, address, value);
    bus_settle_work_bank(machine);
    if (bus_rom_bank(machine) == SCRIPT_BANK) return;
    machine_stop(machine, STOP_FAULT,
                 "the write to %04x maps ROM bank %02x over the interpreter, which crashes the game", address,
                 bus_rom_bank(machine));
    acc24_host(machine)->banks.rom = SCRIPT_BANK;
}
