#include "games/legaia/formats/sector.h"

enum {
    ADDRESS = 0x0C,
    MODE = 0x0F,
    MODE1_EDC = 0x810,
    MODE2_EDC = 0x818,
    P_PARITY = 0x81C,
    Q_PARITY = 0x8C8
};
enum { LEAD_IN_SECTORS = 150, SECTORS_PER_SECOND = 75 };

static uint32_t edc(const uint8_t *bytes, size_t size)
{
    uint32_t crc = 0;
    for (size_t i = 0; i < size; i++) {
        crc ^= bytes[i];
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc & 1 ? 0xD8018001U : 0);
    }
    return crc;
}

/* These two work in GF(256), modulo 0x11D. */
static uint8_t doubled(uint8_t value)
{
    return (uint8_t)(value << 1 ^ (value & 0x80 ? 0x11D : 0));
}

static uint8_t divided_by_three(uint8_t value)
{
    enum { A_THIRD = 0xF4 };
    uint8_t product = 0;
    for (unsigned factor = A_THIRD; factor; factor >>= 1, value = doubled(value))
        product ^= factor & 1 ? value : 0;
    return product;
}

/* The bytes from the address up to `parity` are 16-bit words. Each vector takes one byte of every few words,
 * and gets two bytes of Reed-Solomon parity. */
static void add_parity(uint8_t *sector, size_t parity, size_t vectors, size_t spacing, size_t step)
{
    size_t size = parity - ADDRESS;
    for (size_t m = 0; m < vectors; m++) {
        uint8_t sum = 0, weighted = 0;
        for (size_t i = 0; i < size / vectors; i++) {
            uint8_t byte = sector[ADDRESS + (m / 2 * spacing + m % 2 + i * step) % size];
            sum ^= byte;
            weighted = doubled(weighted ^ byte);
        }
        sector[parity + m] = divided_by_three(sum ^ doubled(weighted));
        sector[parity + vectors + m] = sum ^ sector[parity + m];
    }
}

void sector_seal(uint8_t sector[static RAW_SECTOR_SIZE], int mode)
{
    size_t first = mode == 1 ? 0 : SECTOR_HEADER_SIZE, end = mode == 1 ? MODE1_EDC : MODE2_EDC;
    store_le(sector + end, 4, edc(sector + first, end - first));

    /* In mode 2, the parity does not depend on the address. */
    uint32_t header = load_le(sector + ADDRESS, 4);
    if (mode == 2) store_le(sector + ADDRESS, 4, 0);
    add_parity(sector, P_PARITY, 86, 2, 86);
    add_parity(sector, Q_PARITY, 52, 86, 88);
    store_le(sector + ADDRESS, 4, header);
}

static uint8_t bcd(size_t value)
{
    return (uint8_t)(value / 10 << 4 | value % 10);
}

void sector_readdress(uint8_t sector[static RAW_SECTOR_SIZE], size_t number)
{
    if (memcmp(sector, "\0\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\0", ADDRESS) != 0) return;
    size_t frames = number + LEAD_IN_SECTORS, seconds = frames / SECTORS_PER_SECOND;
    sector[ADDRESS] = bcd(seconds / 60);
    sector[ADDRESS + 1] = bcd(seconds % 60);
    sector[ADDRESS + 2] = bcd(frames % SECTORS_PER_SECOND);
    if (sector[MODE] == 1) sector_seal(sector, 1);
}
