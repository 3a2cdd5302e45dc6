/* How a trace names its members, and what it leaves out. docs/traces.md lists the dialects. */
#ifndef PROGRAM_TRACE_DIALECT_H
#define PROGRAM_TRACE_DIALECT_H

#include "model/pto.h"
#include "support/memory.h"

/* What a member of a line may mean, after the fields of enum pto_field. */
enum member {
    MEMBER_VALID = PTO_FIELD_COUNT,
    MEMBER_ORDER,
    MEMBER_DECODED_KIND,
    MEMBER_TYPE,
    MEMBER_EVENT, /* the rest belong to events */
    MEMBER_ID,
    MEMBER_ADDRESS,
    MEMBER_SIZE,
    MEMBER_DATA,
    MEMBER_TIME,
    MEMBER_CYCLES,
    MEMBER_RESULT,
    MEMBER_FIRST,
    MEMBER_ELEMENTS,
    MEMBER_COUNT
};

enum { MOST_SPELLINGS = 8, MAPPED_MEMBERS = MEMBER_ORDER + 1 };

/* A zeroed one takes every spelling that is built in. */
struct dialect {
    const char *names[MAPPED_MEMBERS]; /* in place of those spellings, where not NULL */
    bool loose_markers, from_decoder;
};

/* The first that a line has is used. "a.b" is member b of the object a. Each list ends in NULL. */
extern const char *const member_spellings[MEMBER_COUNT][MOST_SPELLINGS];

/* Takes any spelling. Returns -1 for an unknown one. */
int trace_field_by_name(const char *name);

/* By its name or from its file, whose text goes into the arena. False after a complaint. */
bool choose_dialect(const char *name, struct dialect *dialect, struct arena *arena);

#endif
