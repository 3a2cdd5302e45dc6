#include "runner/trace/record.h"

#include <ctype.h>
#include <errno.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "support/text.h"

enum { MOST_SPELLINGS = 8, SAFE_DIGITS = 18, DECODED_REGISTER = 1 };

/* The first that a record has is used. "a.b" is member b of the object a. */
static const char *const spellings[TRACE_FIELD_COUNT][MOST_SPELLINGS] = {
    [TRACE_PC] = {"pc"},
    [TRACE_LENGTH] = {"len"},
    [TRACE_WORD] = {"insn"},
    [TRACE_TRAP_VALID] = {"trap_valid", "trap.valid"},
    [TRACE_TRAP_NUMBER] = {"trap_cause", "trap.cause"},
    [TRACE_TRAP_ARGUMENT] = {"traparg0", "trap.arg0"},
    [TRACE_ACCESS_VALID] = {"mem_valid", "mem.valid"},
    [TRACE_ACCESS_STORE] = {"mem_is_store", "mem.isStore"},
    [TRACE_ACCESS_ADDRESS] = {"mem_addr", "mem.addr"},
    [TRACE_ACCESS_SIZE] = {"mem_size", "mem.size"},
    [TRACE_STORED] = {"mem_wdata", "mem.wdata"},
    [TRACE_LOADED] = {"mem_rdata", "mem.rdata"},
    [TRACE_WRITE_VALID] = {"wb_valid", "wb.valid", "dst_valid", "dst.valid", "dst0_valid"},
    [TRACE_WRITE_REGISTER] = {"wb_rd", "wb.reg", "dst_reg", "dst.reg", "dst0_reg", "dst0_value"},
    [TRACE_WRITE_VALUE] = {"wb_data", "wb.data", "dst_data", "dst.data", "dst0_data"},
    [TRACE_NEXT_PC] = {"next_pc", "nextPc"},
};

const char *trace_field_name(enum trace_field field)
{
    return spellings[field][0];
}

int trace_field_by_name(const char *name)
{
    for (int field = 0; field < TRACE_FIELD_COUNT; field++)
        for (const char *const *spelling = spellings[field]; *spelling; spelling++)
            if (same_text(name, *spelling))
                return field;
    return -1;
}

/* Jansson's integers stop at 2^63-1, so long numbers reach it as strings. */
static json_t *load_with_wide_numbers(const char *text, size_t length, json_error_t *error)
{
    char *quoted = allocate(length + 2 * (length / SAFE_DIGITS) + 1, 1), *out = quoted;
    bool in_string = false;
    for (size_t at = 0, run; at < length; at += run) {
        run = 0;
        while (!in_string && at + run < length && text[at + run] &&
               strchr("0123456789+-.eE", text[at + run]))
            run++;
        if (run > SAFE_DIGITS) {
            *out++ = '"';
            out = mempcpy(out, text + at, run);
            *out++ = '"';
            continue;
        }
        in_string ^= text[at] == '"';
        if (!run)
            run = text[at] == '\\' && at + 1 < length ? 2 : 1;
        out = mempcpy(out, text + at, run);
    }
    json_t *json = json_loadb(quoted, out - quoted, JSON_REJECT_DUPLICATES, error);
    free(quoted);
    return json;
}

/* NULL if it is absent or null. */
static const json_t *member(const json_t *object, const char *path)
{
    const char *dot = strchr(path, '.');
    if (dot)
        object = json_object_getn(object, path, dot - path);
    const json_t *found = json_object_get(object, dot ? dot + 1 : path);
    return json_is_null(found) ? NULL : found;
}

static bool parse_hex(const char *digits, uint64_t *value, uint64_t *unknown)
{
    for (const char *digit = digits; *digit; digit++) {
        int letter = tolower((unsigned char)*digit);
        bool known = isxdigit(letter);
        if ((!known && letter != 'x' && letter != 'z') || (*value | *unknown) >> 60)
            return false;
        *value = *value << 4 | (!known ? 0 : isdigit(letter) ? letter - '0' : letter - 'a' + 10);
        *unknown = *unknown << 4 | (known ? 0 : 0xf);
    }
    return *digits;
}

/* A leading zero is refused, since it is most likely hex that lacks its 0x. */
static bool parse_decimal(const char *text, uint64_t *value)
{
    const char *digits = text + (*text == '-');
    if (!isdigit((unsigned char)*digits) || (digits[0] == '0' && digits[1]))
        return false;
    char *end;
    errno = 0;
    *value = *text == '-' ? (uint64_t)strtoll(text, &end, 10) : strtoull(text, &end, 10);
    return !errno && !*end;
}

static bool read_number(const json_t *json, uint64_t *value, uint64_t *unknown)
{
    const char *text = json_string_value(json);
    if (text)
        return strncasecmp(text, "0x", 2) == 0 ? parse_hex(text + 2, value, unknown)
                                               : parse_decimal(text, value);
    *value = json_is_integer(json) ? json_integer_value(json) : json_is_true(json);
    return json_is_integer(json) || json_is_boolean(json);
}

static bool read_field(const json_t *object, enum trace_field field, struct trace_record *record,
                       char problem[TRACE_PROBLEM_SIZE])
{
    for (const char *const *spelling = spellings[field]; *spelling; spelling++) {
        const json_t *json = member(object, *spelling);
        if (!json)
            continue;
        record->has[field] = read_number(json, &record->value[field], &record->unknown[field]);
        if (!record->has[field])
            snprintf(problem, TRACE_PROBLEM_SIZE,
                     "%s is not a whole number of up to 64 bits, in decimal or as \"0x...\"",
                     *spelling);
        return record->has[field];
    }
    return true;
}

/* Whether the object has the member, and it is a number other than this. */
static bool differs(const json_t *object, const char *name, uint64_t usual)
{
    uint64_t value = 0, unknown = 0;
    return read_number(member(object, name), &value, &unknown) && value != usual;
}

static bool is_bookkeeping(const json_t *object)
{
    static const char *const types[] = {"start", "end", "header", "meta", "metadata"};
    const char *type = json_string_value(member(object, "type"));
    for (size_t i = 0; type && i < COUNT_OF(types); i++)
        if (strcasecmp(type, types[i]) == 0)
            return true;
    return differs(object, "valid", 1);
}

static void convert_units(const json_t *object, struct trace_record *record)
{
    uint64_t *length = &record->value[TRACE_LENGTH];
    if (*length >= 16 && *length <= 64 && *length % 16 == 0)
        *length /= 8;
    /* QEMU puts a finer cause above the trap number. */
    record->value[TRACE_TRAP_NUMBER] &= 0xff;
    record->unknown[TRACE_TRAP_NUMBER] &= 0xff;
    record->from_decoder = member(object, "dst0_valid") && !member(object, "wb_valid");
    if (record->from_decoder && trace_flag(record, TRACE_WRITE_VALID) &&
        differs(object, "dst0_kind", DECODED_REGISTER))
        record->has[TRACE_WRITE_VALID] = record->has[TRACE_WRITE_REGISTER] =
            record->has[TRACE_WRITE_VALUE] = false;
}

static enum record_kind read_record(const json_t *object, struct trace_record *record,
                                    char problem[TRACE_PROBLEM_SIZE])
{
    if (is_bookkeeping(object))
        return RECORD_OTHER;
    bool has_any = false;
    for (enum trace_field field = 0; field < TRACE_FIELD_COUNT; field++) {
        if (!read_field(object, field, record, problem))
            return RECORD_MALFORMED;
        has_any |= record->has[field];
    }
    convert_units(object, record);
    bool empty_slot = record->has[TRACE_LENGTH] && !record->value[TRACE_LENGTH] &&
                      !record->value[TRACE_PC] && !record->value[TRACE_WORD] &&
                      !trace_flag(record, TRACE_TRAP_VALID);
    return has_any && !empty_slot ? RECORD_INSTRUCTION : RECORD_OTHER;
}

enum record_kind parse_trace_record(const char *text, size_t length, struct trace_record *record,
                                    char problem[TRACE_PROBLEM_SIZE])
{
    *record = (struct trace_record){0};
    while (length && isspace((unsigned char)text[length - 1]))
        length--;
    if (!length)
        return RECORD_OTHER;
    json_error_t error;
    json_t *json = load_with_wide_numbers(text, length, &error);
    enum record_kind kind = RECORD_MALFORMED;
    if (json_is_object(json))
        kind = read_record(json, record, problem);
    else
        snprintf(problem, TRACE_PROBLEM_SIZE, "a line must be one JSON object%s%s",
                 json ? "" : ": ", json ? "" : error.text);
    json_decref(json);
    return kind;
}
