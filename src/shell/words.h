/* The words of a typed line. Quotes group them, straight or curly, and so do brackets. A backslash protects a
 * space or a straight quote. */
#pragma once

#include "base/error.h"
#include "base/text.h"

size_t word_length(const char *text);

/* The first `length` characters without their quotes. The caller frees it. */
char *unquote(const char *word, size_t length);

/* Each word without its quotes. The caller frees the list. */
StringList split_words(const char *text);

/* Appends a word so that split_words gives it back. */
void add_quoted_word(Text *text, const char *word);

/* Fails if a double quote is still open at the end. */
bool words_are_whole(const char *text, Error *error);

/* A copy up to the first word that starts with #. With `has_names`, that is not one that looks like part of a
 * name, as #3 and #b.txt do. The caller frees it. */
char *without_comment(const char *line, bool has_names);
