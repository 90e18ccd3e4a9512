#include "game/contents.h"

Property *properties_add(PropertyList *list, const char *what, const char *format, ...)
{
    SCOPED Text text = {0};
    text_add_formatted(&text, format);

    Property property = {.what = what, .hash = bytes_hash(text_bytes(&text), 0)};
    FORMAT(property.text, "%s", text_string(&text));
    array_push(list, property);
    return array_last(list);
}
