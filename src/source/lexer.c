#include "source/lexer.h"

#include "base/utf8.h"

static int digit_value(char c)
{
    if (c >= '0' && c <= '9') return c - '0';
    c |= 0x20;
    return c >= 'a' && c <= 'z' ? c - 'a' + 10 : 99;
}

static size_t name_length(const char *start)
{
    size_t length = 0;
    while (digit_value(start[length]) < 36 || start[length] == '_')
        length++;
    return length;
}

static TokenKind read_digits(const char *digits, size_t length, int base, int64_t *value)
{
    bool too_large = false;
    *value = 0;
    for (size_t i = 0; i < length; i++) {
        if (digit_value(digits[i]) >= base) return TOKEN_NAME;
        too_large |= __builtin_mul_overflow(*value, base, value);
        too_large |= __builtin_add_overflow(*value, digit_value(digits[i]), value);
    }
    return length == 0 ? TOKEN_NAME : too_large ? TOKEN_BAD : TOKEN_NUMBER;
}

/* `base` applies to plain digits. */
static TokenKind read_word(const char *word, size_t length, int base, int64_t *value)
{
    if (word[0] == '$') return read_digits(word + 1, length - 1, 16, value);
    if (length > 2 && word[0] == '0' && (word[1] | 0x20) == 'x')
        return read_digits(word + 2, length - 2, 16, value);
    bool is_capital_hex = word[length - 1] == 'h' && strspn(word, "0123456789ABCDEF") == length - 1; /* FFh */
    if (is_capital_hex || (digit_value(word[0]) < 10 && (word[length - 1] | 0x20) == 'h'))
        return read_digits(word, length - 1, 16, value);
    return read_digits(word, length, base, value);
}

static size_t sign_length(const char *start)
{
    static const char pairs[][3] = {"<<", ">>", "<=", ">=", "==", "!=", "&&", "||", ".."};
    for (size_t i = 0; i < COUNT(pairs); i++)
        if (start[0] == pairs[i][0] && start[1] == pairs[i][1]) return 2;
    const char *end = start;
    utf8_next(&end);
    return (size_t)(end - start);
}

static Token read_token(const char *start)
{
    while (*start == ' ' || *start == '\t' || starts_with(start, "\u00A0"))
        utf8_next(&start);
    Token token = {TOKEN_END, start, 0, 0};
    if (*start == '\0' || *start == ';') return token;

    if (*start == '"') {
        const char *end = start + 1;
        while (*end && *end != '"')
            end += end[0] == '\\' && end[1] ? 2 : 1;
        return (Token){*end ? TOKEN_STRING : TOKEN_BAD, start, (size_t)(end - start) + (*end != '\0'), 0};
    }
    size_t dollar = *start == '$', length = name_length(start + dollar);
    if (length == 0) return (Token){TOKEN_SIGN, start, sign_length(start), 0};
    token.length = dollar + length;
    token.kind = read_word(start, token.length, 10, &token.value);
    return token;
}

Lexer lexer_open(const char *line, Error *error)
{
    return (Lexer){line, read_token(line), error, line};
}

void lexer_restart(Lexer *lexer, const char *at)
{
    lexer->token = read_token(at);
}

void lexer_advance(Lexer *lexer)
{
    lexer_restart(lexer, lexer->token.start + lexer->token.length);
}

bool lexer_sees(const Lexer *lexer, const char *spelling)
{
    return lexer->token.length == strlen(spelling) &&
           strncasecmp(lexer->token.start, spelling, lexer->token.length) == 0;
}

bool lexer_accept(Lexer *lexer, const char *spelling)
{
    if (!lexer_sees(lexer, spelling)) return false;
    lexer_advance(lexer);
    return true;
}

bool lexer_expect(Lexer *lexer, const char *spelling)
{
    if (lexer_accept(lexer, spelling)) return true;
    char quoted[WORD_LIMIT];
    FORMAT(quoted, "`%s`", spelling);
    return lexer_fail_expected(lexer, quoted);
}

bool lexer_expect_end(Lexer *lexer)
{
    return lexer->token.kind == TOKEN_END || lexer_fail_expected(lexer, "the end of the line");
}

bool lexer_sees_no_statement(const Lexer *lexer)
{
    return lexer->token.kind == TOKEN_END || *lexer->token.start == '\x1A'; /* DOS ends files so */
}

bool lexer_accept_directive(Lexer *lexer, const char *directive)
{
    const char *start = lexer->token.start;
    if (*start != '.') return false;
    size_t length = 1 + name_length(start + 1);
    if (length != strlen(directive) || strncasecmp(start, directive, length) != 0) return false;
    lexer_restart(lexer, start + length);
    return true;
}

static Word take_word(Lexer *lexer, size_t length)
{
    Word word = {{0}};
    memcpy(word.chars, lexer->token.start, MIN(length, WORD_LIMIT - 1));
    lexer_restart(lexer, lexer->token.start + length);
    return word;
}

bool lexer_name(Lexer *lexer, const char *what, Word *name)
{
    if (lexer->token.kind != TOKEN_NAME) return lexer_fail_expected(lexer, what);
    if (lexer->token.length >= WORD_LIMIT)
        return lexer_fail(lexer, "a name may have %d characters", WORD_LIMIT - 1);
    *name = take_word(lexer, lexer->token.length);
    return true;
}

Word lexer_dotted(Lexer *lexer)
{
    const char *start = lexer->token.start;
    size_t length = name_length(start);
    while (start[length] == '.')
        length += 1 + name_length(start + length + 1);
    return take_word(lexer, length);
}

bool lexer_number(Lexer *lexer, const char *what, int64_t low, int64_t high, int64_t *value)
{
    const char *start = lexer->token.start;
    bool negative = lexer_accept(lexer, "-");
    if (lexer->token.kind != TOKEN_NUMBER) return lexer_fail_expected(lexer, what);
    *value = negative ? -lexer->token.value : lexer->token.value;
    if (*value < low || *value > high)
        return lexer_fail_at(lexer, start, "%s must be from %lld to %lld, not %lld", what, (long long)low,
                             (long long)high, (long long)*value);
    lexer_advance(lexer);
    return true;
}

bool lexer_accept_hex(Lexer *lexer, int64_t *value)
{
    const Token *token = &lexer->token;
    bool is_word = token->kind == TOKEN_NAME || token->kind == TOKEN_NUMBER;
    if (!is_word || read_word(token->start, token->length, 16, value) != TOKEN_NUMBER) return false;
    lexer_advance(lexer);
    return true;
}

void lexer_set_error(Lexer *lexer, const char *at, const char *format, ...)
{
    SCOPED Text message = {0};
    text_add_formatted(&message, format);
    error_set(lexer->error, "%s", text_string(&message));
    lexer->error_at = at;
}

void lexer_set_expected(Lexer *lexer, const char *what)
{
    const Token *token = &lexer->token;
    int shown = (int)MIN(token->length, 40);
    if (token->kind == TOKEN_END)
        lexer_set_error(lexer, token->start, "expected %s, but the line ends", what);
    else if (token->kind == TOKEN_BAD && *token->start == '"')
        lexer_set_error(lexer, token->start, "this text has no closing quote");
    else if (token->kind == TOKEN_BAD)
        lexer_set_error(lexer, token->start, "the number %.*s is too large", shown, token->start);
    else
        lexer_set_error(lexer, token->start, "expected %s, not `%.*s`", what, shown, token->start);
}

int lexer_column(const Lexer *lexer, const char *at)
{
    int column = 1;
    for (const char *c = lexer->line; c < at && *c; utf8_next(&c))
        column++;
    return column;
}

bool is_name(const char *string)
{
    Token token = read_token(string);
    return token.kind == TOKEN_NAME && token.length == strlen(string) && token.length < WORD_LIMIT &&
           *string != '$' && digit_value(*string) >= 10;
}

bool parse_hex_bytes(const char *string, Buffer *bytes, Error *error)
{
    static const char separators[] = " \t\r\n,";
    for (const char *at = string; *(at += strspn(at, separators));) {
        const char *word = at;
        if (*at == '$')
            at++;
        else if ((*at == '0' || *at == '\\') && (at[1] | 0x20) == 'x')
            at += 2;
        size_t length = strspn(at, "0123456789abcdefABCDEF");
        const char *end = at + length + ((at[length] | 0x20) == 'h');
        bool marked = at != word || end != at + length;
        int shown = (int)MIN(strcspn(word, separators), 40);
        if (length == 0 || (*end && !strchr(separators, *end) && *end != '\\' && *end != '$'))
            return fail(error, "`%.*s` is not hex", shown, word);
        if (length % 2 && !(marked && length == 1))
            return fail(error, "`%.*s` has an odd number of hex digits", shown, word);

        if (length == 1) array_push(bytes, (uint8_t)digit_value(*at));
        for (size_t i = 0; i + 1 < length; i += 2)
            array_push(bytes, (uint8_t)(digit_value(at[i]) << 4 | digit_value(at[i + 1])));
        at = end;
    }
    return true;
}
