#include "support/content.h"

#include <elf.h>
#include <regex.h>
#include <string.h>

#include "support/file.h"

enum { HEAD_BYTES = 16 << 10 };

#define KEY(name) "(^|[\n{, ])[\"']?(" name ")[\"']?[ \t]*:"
#define RUNNER "\"runner\": *\"pto-avs .*"

struct sign {
    const char *pattern, *what;
    enum content content;
};

/* The first that matches the start of a file decides. */
static const struct sign signs[] = {
    {"^TAP version 13\n", "a TAP report", CONTENT_RESULT},
    {"^<\\?xml[^>]*>\n<testsuites>", "a JUnit report", CONTENT_RESULT},
    {"^<!DOCTYPE html>.*PTO conformance report", "an HTML report", CONTENT_RESULT},
    {"^0x[0-9a-f]+\n$", "a finisher's status", CONTENT_RESULT},
    {"^[0-9a-f]+ hello ", "an export", CONTENT_RESULT},
    {"^pto checkpoint\n", "a checkpoint", CONTENT_CHECKPOINT},
    {"^\\{\"journal\":", "a journal", CONTENT_INPUT},
    {"^\\{[^\n]*\"(pc|insn)\":[^\n]*\\}\n", "a trace", CONTENT_TRACE},
    {RUNNER "\"shard\": *\\{", "the report of a shard", CONTENT_SHARD},
    {RUNNER "\"suite_sha256\":", "a JSON report", CONTENT_REPORT},
    {"^\\{\"merged\":.*\"encoding_abi\":", "merged coverage", CONTENT_RESULT},
    {"^\\{.*\"encoding_abi\":.*\"forms\":", "the coverage of a run", CONTENT_COUNTS},
    {KEY("steps|sweep") "|" KEY("id") ".*" KEY("cases"), "vectors or waivers", CONTENT_INPUT},
    {KEY("waivers|known-failures"), "waivers or known failures", CONTENT_INPUT},
    {KEY("isa") ".*" KEY("revision") "|" KEY("revision") ".*" KEY("isa"), "a profile",
     CONTENT_INPUT},
    {"^(\177ELF|#!)", "a program", CONTENT_INPUT},
    {"^-----BEGIN ", "a key", CONTENT_INPUT},
};

/* Of the names of files that show no sign. */
static const struct sign endings[] = {
    {"\\.ya?ml$", "YAML", CONTENT_INPUT},
    {"\\.([sS]|asm)$", "assembly source", CONTENT_INPUT},
    {"\\.jsonl(\\.gz)?$", "a trace", CONTENT_TRACE},
};

static bool matches(const char *pattern, const char *text)
{
    regex_t compiled;
    allocated(regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB) ? NULL : &compiled);
    bool found = !regexec(&compiled, text, 0, NULL, 0);
    regfree(&compiled);
    return found;
}

static bool is_pto_elf(const char *head)
{
    static const char machine[] = "\xe9"; /* e_machine, little-endian with the NUL */
    return !memcmp(head, ELFMAG, SELFMAG) &&
           !memcmp(head + offsetof(Elf64_Ehdr, e_machine), machine, sizeof machine);
}

enum content content_of(const char *path, const char **what)
{
    FILE *stream = file_has_content(path) ? fopen(path, "re") : NULL;
    if (!stream)
        return CONTENT_UNKNOWN;
    char head[HEAD_BYTES] = "";
    head[fread(head, 1, sizeof head - 1, stream)] = '\0';
    fclose(stream);
    *what = "a program";
    if (is_pto_elf(head))
        return CONTENT_PROGRAM;
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (matches(signs[i].pattern, head)) {
            *what = signs[i].what;
            return signs[i].content;
        }
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (matches(endings[i].pattern, path)) {
            *what = endings[i].what;
            return endings[i].content;
        }
    return CONTENT_UNKNOWN;
}
