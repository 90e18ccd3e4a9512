#include "program/record_names.h"

#include "base/utf8.h"

#include <ctype.h>

enum { MADE_NAME_LIMIT = 32 };
enum { HIRAGANA = 0x3041, KATAKANA = 0x30A1, MIDDLE_DOT = 0x30FB, LONG_VOWEL = 0x30FC };
enum { WIDE_SPACE = 0x3000, WIDE_ASCII = 0xFEE0 };

/* In Unicode's order, by Hepburn's rules. A small kana starts with a dot, and changes the one before it. */
static const char kana_sounds[][5] = {
    ".a",  "a",  ".i", "i",  ".u",  "u",  ".e", "e",   ".o",  "o",  "ka",  "ga", "ki",  "gi",
    "ku",  "gu", "ke", "ge", "ko",  "go", "sa", "za",  "shi", "ji", "su",  "zu", "se",  "ze",
    "so",  "zo", "ta", "da", "chi", "ji", "",   "tsu", "zu",  "te", "de",  "to", "do",  "na",
    "ni",  "nu", "ne", "no", "ha",  "ba", "pa", "hi",  "bi",  "pi", "fu",  "bu", "pu",  "he",
    "be",  "pe", "ho", "bo", "po",  "ma", "mi", "mu",  "me",  "mo", ".ya", "ya", ".yu", "yu",
    ".yo", "yo", "ra", "ri", "ru",  "re", "ro", ".wa", "wa",  "i",  "e",   "o",  "n",   "vu",
};

static void add_kana(const char *sound, bool doubled, Text *name)
{
    if (*sound == '.') {
        sound++;
        if (name->count > 1) text_truncate(name, name->count - 1);
        const char *end = text_string(name) + name->count;
        bool is_soft =
            name->count && (end[-1] == 'j' || (name->count > 1 && end[-1] == 'h' && strchr("sc", end[-2])));
        if (is_soft && *sound == 'y') sound++;
    } else if (doubled && *sound) {
        text_add_char(name, *sound);
    }
    text_add(name, sound);
}

bool record_title_spell(const char *title, Text *name)
{
    for (bool doubled = false; *title;) {
        uint32_t c = utf8_next(&title), kana = c - (c < KATAKANA ? HIRAGANA : KATAKANA);
        if (c > WIDE_ASCII + ' ' && c <= WIDE_ASCII + '~') c -= WIDE_ASCII;
        if (kana < COUNT(kana_sounds))
            add_kana(kana_sounds[kana], doubled, name);
        else if (c < 0x80 && isalnum((int)c))
            text_add_char(name, (char)tolower((int)c));
        else if (c >= 0x80 && c != WIDE_SPACE && c != MIDDLE_DOT && c != LONG_VOWEL)
            return false;
        else if (c != LONG_VOWEL && *title && name->count && *array_last(name) != '_')
            text_add_char(name, '_');
        doubled = kana < COUNT(kana_sounds) && !kana_sounds[kana][0];
    }
    return name->count > 1 && name->count <= MADE_NAME_LIMIT && isalpha(name->items[0]);
}

static bool is_taken(const Program *program, int scene, const Map *made, const Text *name)
{
    for (const char *const *word = program->type->keywords; word && *word; word++)
        if (same(*word, text_string(name))) return true;
    return map_find(made, bytes_hash(text_bytes(name), 0)) ||
           symbols_named(&program->symbols, KIND_CONTEXT, text_string(name), scene);
}

static char *make_name(const Program *program, int scene, const Record *record, Map *made)
{
    Text name = {0};
    const char *bracket = strchr(record->label, '[');
    long number = bracket ? strtol(bracket + 1, NULL, 10) : 0;
    bool is_titled = record->title && record_title_spell(record->title, &name);
    if (!is_titled) {
        text_truncate(&name, 0);
        text_add_chars(&name, record->role, strcspn(record->role, " "));
    }
    if (!is_titled || is_taken(program, scene, made, &name)) text_printf(&name, "_%ld", number);
    while (is_taken(program, scene, made, &name))
        text_add_char(&name, '_');
    map_put(made, bytes_hash(text_bytes(&name), 0), true);
    return text_take(&name);
}

StringList scene_record_names(const Program *program, int scene)
{
    StringList names = {0};
    SCOPED_BY(map_free) Map made = {0};
    for (int i = 0; i < (int)program_scene(program, scene)->records.count; i++) {
        const char *own = program_record_name(program, (Location){scene, i, 0});
        array_push(&names, own ? copy_string(own)
                               : make_name(program, scene, program_record_at(program, scene, i), &made));
    }
    return names;
}
