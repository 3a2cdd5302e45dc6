#include "program/trace/dialect.h"

#include <string.h>
#include <unistd.h>

#include "suite/fields.h"
#include "support/text.h"

const char *const member_spellings[MEMBER_COUNT][MOST_SPELLINGS] = {
    [PTO_FIELD_PC] = {"pc"},
    [PTO_FIELD_LENGTH] = {"len"},
    [PTO_FIELD_WORD] = {"insn"},
    [PTO_FIELD_TRAP_VALID] = {"trap_valid", "trap.valid"},
    [PTO_FIELD_TRAP_NUMBER] = {"trap_cause", "trap.cause"},
    [PTO_FIELD_TRAP_ARGUMENT] = {"traparg0", "trap.arg0"},
    [PTO_FIELD_ACCESS_VALID] = {"mem_valid", "mem.valid"},
    [PTO_FIELD_ACCESS_STORE] = {"mem_is_store", "mem.isStore"},
    [PTO_FIELD_ACCESS_ADDRESS] = {"mem_addr", "mem.addr"},
    [PTO_FIELD_ACCESS_SIZE] = {"mem_size", "mem.size"},
    [PTO_FIELD_STORED] = {"mem_wdata", "mem.wdata"},
    [PTO_FIELD_LOADED] = {"mem_rdata", "mem.rdata"},
    [PTO_FIELD_WRITE_VALID] = {"wb_valid", "wb.valid", "dst_valid", "dst.valid", "dst0_valid"},
    [PTO_FIELD_WRITE_REGISTER] = {"wb_rd", "wb.reg", "dst_reg", "dst.reg", "dst0_reg",
                                  "dst0_value"},
    [PTO_FIELD_WRITE_VALUE] = {"wb_data", "wb.data", "dst_data", "dst.data", "dst0_data"},
    [PTO_FIELD_NEXT_PC] = {"next_pc", "nextPc"},
    [MEMBER_VALID] = {"valid"},
    [MEMBER_ORDER] = {"seq"},
    [MEMBER_DECODED_KIND] = {"dst0_kind"},
    [MEMBER_TYPE] = {"type"},
    [MEMBER_EVENT] = {"event"},
    [MEMBER_ID] = {"id"},
    [MEMBER_ADDRESS] = {"addr"},
    [MEMBER_SIZE] = {"size"},
    [MEMBER_DATA] = {"data"},
    [MEMBER_TIME] = {"time"},
    [MEMBER_CYCLES] = {"cycles"},
    [MEMBER_RESULT] = {"result"},
    [MEMBER_FIRST] = {"first"},
    [MEMBER_ELEMENTS] = {"elements"},
};

int trace_field_by_name(const char *name)
{
    for (int field = 0; field < PTO_FIELD_COUNT; field++)
        for (const char *const *spelling = member_spellings[field]; *spelling; spelling++)
            if (!strcasecmp(name, *spelling))
                return field;
    return -1;
}

static bool read_name(const struct node *node, struct dialect *dialect, unsigned member,
                      struct input_error *error)
{
    const char *name;
    if (!read_text(node, "a member's name", &name, error))
        return false;
    if (!*name || strchr(name, '.') != strrchr(name, '.'))
        return REJECT(error, node, "a name is that of a member, or 'a.b' for one in the object a");
    for (unsigned other = 0; other < member; other++)
        if (same_text(dialect->names[other], name))
            return REJECT(error, node, "'%s' already stands for %s", name,
                          member_spellings[other][0]);
    dialect->names[member] = name;
    return true;
}

static bool read_names(const struct node *mapping, struct dialect *dialect,
                       struct input_error *error)
{
    const char *keys[MAPPED_MEMBERS + 1] = {0};
    const struct node *values[MAPPED_MEMBERS];
    for (unsigned member = 0; member < MAPPED_MEMBERS; member++)
        keys[member] = member_spellings[member][0];
    if (!read_fields(mapping, "the names", keys, 0, values, error))
        return false;
    for (unsigned member = 0; member < MAPPED_MEMBERS; member++)
        if (values[member] && !read_name(values[member], dialect, member, error))
            return false;
    return true;
}

static bool load_dialect(const char *path, struct dialect *dialect, struct arena *arena)
{
    enum { FORMAT, NAMES, LOOSE_MARKERS, KEY_COUNT };
    static const char *const keys[] = {"format", "names", "loose_markers", NULL};
    const struct node *values[KEY_COUNT];
    struct node root;
    struct input_error error = {0};
    bool valid = read_document(path, NULL, arena, &root, &error) &&
                 read_format(&root, "a dialect", 1, &error) &&
                 read_fields(&root, "a dialect", keys, 2, values, &error) &&
                 read_names(values[NAMES], dialect, &error) &&
                 (!values[LOOSE_MARKERS] ||
                  read_flag(values[LOOSE_MARKERS], &dialect->loose_markers, &error));
    if (!valid)
        print_input_error(path, &error);
    return valid;
}

bool choose_dialect(const char *name, struct dialect *dialect, struct arena *arena)
{
    *dialect = (struct dialect){.loose_markers =
                                    !strcasecmp(name, "qemu") || !strcasecmp(name, "linxcore"),
                                .from_decoder = !strcasecmp(name, "linx-model")};
    if (dialect->loose_markers || dialect->from_decoder)
        return true;
    if (access(name, F_OK) != 0)
        return complain("--dialect takes qemu, linxcore, linx-model or a file of names, not '%s'",
                        name);
    return load_dialect(name, dialect, arena);
}
