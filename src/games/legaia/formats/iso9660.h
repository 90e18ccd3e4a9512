/* Where things lie in an ISO 9660 file system. */
#pragma once

#include "games/legaia/formats/image.h"

/* The volume descriptor. Of its path tables, the first two are little-endian. */
enum { VOLUME_SECTOR = 16, VOLUME_SIZE = 80, PATH_TABLE_SIZE = 132, PATH_TABLES = 140, ROOT_RECORD = 156 };
enum { PATH_TABLE_COUNT = 4, PATH_SECTOR = 2, PATH_NAME = 8 };

/* A directory's record, which starts with its own length. */
enum { RECORD_SECTOR = 2, RECORD_SIZE = 10, RECORD_FLAGS = 25, RECORD_NAME_LENGTH = 32, RECORD_NAME = 33 };
enum { RECORD_IS_FOLDER = 2 };
#define DIRECTORY_LIMIT (4 * MIB) /* some 70,000 files */
