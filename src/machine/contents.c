#include "machine/contents.h"

Property *properties_add(PropertyList *list, const char *what, const char *format, ...)
{
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);

    Property property = {.what = what, .hash = bytes_hash(text_bytes(&text), 0)};
    FORMAT(property.text, "%s", text_string(&text));
    array_free(&text);
    array_push(list, property);
    return array_last(list);
}
