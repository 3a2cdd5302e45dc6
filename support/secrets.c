#include "support/secrets.h"

#include <ctype.h>
#include <nettle/pbkdf2.h>
#include <stdlib.h>
#include <string.h>

#include "support/text.h"

#define IDENTIFIER "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
#define WORD_ENDS " \t\n;&|<>)"
#define HIDDEN "(hidden)"

/* A shorter value, such as 1, is hidden only after its name. */
enum { SHORTEST_LONE_VALUE = 4, FINGERPRINT_ROUNDS = 20000 };

struct assignment {
    const char *name, *value, *end; /* the '=' is just before the value */
};

struct scanner {
    const char *command, *at;
    const char *quote; /* that is open, or NULL */
};

static bool is_among(char character, const char *set)
{
    return character && strchr(set, character);
}

/* Past one piece of a shell word: a character, an escape, a quotation or a substitution. */
static const char *skip_piece(const char *at)
{
    if (*at == '\\' && at[1])
        return at + 2;
    char closer = *at == '(' ? ')' : *at == '{' ? '}' : is_among(*at, "'\"`") ? *at : '\0';
    if (!closer)
        return at + 1;
    for (at++; *at && *at != closer;)
        at = closer == '\'' || (closer == '"' && *at != '\\') ? at + 1 : skip_piece(at);
    return at + (*at != '\0');
}

/* Whether the open quotation is a command, as after `sh -c`, and not one word. */
static bool quotes_a_command(const struct scanner *scanner, const char *name)
{
    const char *before = scanner->quote;
    while (before > scanner->command && before[-1] == ' ')
        before--;
    return memchr(scanner->quote, ' ', name - scanner->quote) ||
           (before - scanner->command > 2 && before[-1] == 'c' &&
            (before[-2] == '-' || before[-3] == '-'));
}

static const char *end_of_value(struct scanner *scanner, const char *name)
{
    const char *at = scanner->at, *quote = scanner->quote;
    const char *ends = quote && !quotes_a_command(scanner, name) ? "" : WORD_ENDS;
    while (*at && !is_among(*at, ends) && !(quote && *at == *quote)) {
        if (quote && *quote == '"' && at[0] == '\\' && at[1] == '"' && strstr(at + 2, "\\\""))
            at = strstr(at + 2, "\\\"") + 2;
        else
            at = *ends || *at == '\\' ? skip_piece(at) : at + 1;
    }
    return at;
}

/* As the program gets it, more or less. */
static char *unquoted(struct assignment found)
{
    char *text = allocate(found.end - found.value + 1, 1), *end = text;
    for (const char *at = found.value; at < found.end; at++)
        if (!is_among(*at, "'\"\\"))
            *end++ = *at;
    return text;
}

/* A variable, a placeholder such as {elf}, or nothing. */
static bool only_refers(struct assignment found)
{
    char *value = unquoted(found);
    size_t opening = strspn(value, "${");
    const char *rest = value + opening + strspn(value + opening, IDENTIFIER);
    bool refers = !*value || (opening && !rest[strspn(rest, "?}")] &&
                              !(found.value[0] == '\'' && value[0] == '$'));
    free(value);
    return refers;
}

static bool next_assignment(struct scanner *scanner, struct assignment *found)
{
    while (*scanner->at) {
        const char *at = scanner->at++, *name = at;
        if (*at == '\\' && at[1] && !(scanner->quote && *scanner->quote == '\''))
            scanner->at++;
        else if (scanner->quote ? *at == *scanner->quote : is_among(*at, "'\""))
            scanner->quote = scanner->quote ? NULL : at;
        while (*at == '=' && name > scanner->command && is_among(name[-1], IDENTIFIER "-."))
            name--;
        if (name == at)
            continue;
        *found = (struct assignment){name, at + 1, end_of_value(scanner, name)};
        scanner->at = found->end;
        if (!only_refers(*found))
            return true;
    }
    return false;
}

static void put_variable(FILE *stream, struct assignment found)
{
    const char *name = found.name + strspn(found.name, "-.");
    fputs(isalpha((unsigned char)*name) ? "${" : "${_", stream);
    for (; name < found.value - 1; name++)
        fputc(is_among(*name, IDENTIFIER) ? *name : '_', stream);
    fputs("?}", stream);
}

char *hide_assignments(const char *command)
{
    if (!command)
        return NULL;
    char *text;
    size_t size;
    FILE *stream = allocated(open_memstream(&text, &size));
    struct scanner scanner = {command, command, NULL};
    const char *rest = command;
    for (struct assignment found; next_assignment(&scanner, &found); rest = found.end) {
        fwrite(rest, 1, found.value - rest, stream);
        put_variable(stream, found);
    }
    fputs(rest, stream);
    fclose(stream);
    return text;
}

/* Takes the text and the secret, whose first `kept` bytes stay. */
static char *hide_each(char *text, char *secret, size_t kept)
{
    char *hidden;
    size_t size;
    FILE *stream = allocated(open_memstream(&hidden, &size));
    const char *rest = text;
    for (const char *at; (at = strstr(rest, secret)); rest = at + strlen(secret))
        fprintf(stream, "%.*s" HIDDEN, (int)(at - rest + kept), rest);
    fputs(rest, stream);
    fclose(stream);
    free(text);
    free(secret);
    return hidden;
}

char *hide_values(const char *text, const char *command)
{
    char *hidden = copy_text(text);
    struct scanner scanner = {command, command, NULL};
    for (struct assignment found; text && command && next_assignment(&scanner, &found);) {
        char *typed = allocated(strndup(found.name, found.end - found.name));
        char *value = unquoted(found);
        hidden = hide_each(hidden, typed, found.value - found.name);
        if (strlen(value) >= SHORTEST_LONE_VALUE)
            hidden = hide_each(hidden, copy_text(value), 0);
        free(value);
    }
    return hidden;
}

char *fingerprint_values(const char *command, const char *salt)
{
    if (!command ||
        !next_assignment(&(struct scanner){command, command, NULL}, &(struct assignment){0}))
        return NULL;
    uint8_t key[3];
    pbkdf2_hmac_sha256(strlen(command), (const uint8_t *)command, FINGERPRINT_ROUNDS, strlen(salt),
                       (const uint8_t *)salt, sizeof key, key);
    return format("%02x%02x%02x", key[0], key[1], key[2]);
}

char *hide_folders(const char *text)
{
    if (!text)
        return NULL;
    char *hidden = allocate(strlen(text) + 1, 1), *end = hidden;
    for (const char *at = text; *at; *end++ = *at++) {
        if (*at != '/' || (at > text && is_among(at[-1], IDENTIFIER ".)]")))
            continue;
        const char *last = memrchr(at, '/', strcspn(at, " \t\n'\":,;()"));
        at = last[1] && last[1] != ' ' ? last + 1 : last;
    }
    return hidden;
}
