/* The only file outside games/ that names a game. */
#include "load/load.h"

extern const Loader legaia_loader, ffl3_loader;

const Loader *const loaders[] = {&legaia_loader, &ffl3_loader, NULL};
