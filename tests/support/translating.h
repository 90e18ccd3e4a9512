/* Stands in for a translator. */
#pragma once

#include "base/text.h"

/* Appends the translation of some words, or nothing. */
typedef void Translator(const char *words, Text *translation);

/* Copies a PO file with each entry translated, and returns how many lines of text it has. A failure ends the
 * program. */
size_t translate_file(const char *from, const char *to, Translator *translator);

/* Swaps the case of each letter, and lengthens each line by a word. It leaves the escapes alone. */
Translator translate_to_shouting;
