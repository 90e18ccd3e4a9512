/* Final Fantasy Legend III in tests: made-up ROMs and code, and the user's own ROM if they name it. */
#pragma once

#include "support/test.h"

/* The USA ROM that SCENEDBG_FFL3_ROM names, by its absolute path. With none, the test is skipped. */
const char *real_ffl3_rom(void);

/* Opens acc24 source with no ROM. */
void open_acc24(const char *source);

/* A copy of a file under tests/data, for the test to change and then hand to a writer below. */
Buffer copy_of_data(const char *name);

/* The marker ROM, made to pass for a hack of the USA release. */
Buffer made_up_rom(void);
void put_hex(Buffer *bytes, size_t offset, const char *hex);

/* These free the buffer and return the name. The second mends the ROM's checksum first. */
const char *write_buffer(const char *name, Buffer *bytes);
const char *write_rom(const char *name, Buffer *rom);

/* Asserts what the selected machine's memory holds. The second takes an object from addresses to hex. */
void assert_memory(uint32_t address, const char *hex);
void assert_memory_map(const json_t *map);

/* A member that is a string of hex, such as "0xD000". */
uint32_t json_get_hex(const json_t *object, const char *key);
