/* All the state of the model, and the few ways in which an instruction changes it. */
#ifndef MODEL_MACHINE_H
#define MODEL_MACHINE_H

#include <stdbool.h>
#include <stdint.h>

#include "isa/bits.h"
#include "isa/errata.h"
#include "isa/fault.h"
#include "isa/release.h"
#include "isa/state.h"
#include "model/block/header.h"
#include "model/memory.h"
#include "model/pto.h"
#include "model/tile/tile.h"

/* For what a routine must have in line, with its constant arguments folded, to be fast. */
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define RARELY(condition) __builtin_expect(!!(condition), 0)

enum {
    PE_COUNT = 4,
    SELECTOR_COUNT = 32,
    QUEUE_DEPTH = 4,
    TRAP_RINGS = 2, /* only rings 0 and 1 take traps */
    RING_REGISTERS = SSR_DWVR3 + 1 - SSR_FIRST_OF_RING,
    BASE_REGISTERS = SSR_BLOCKID + 1,
    FRAME_REGISTERS = 22,
    GENERAL_QUEUES = 64,
    GENERAL_QUEUE_ENTRIES = 1024,
    RESERVATION_BYTES = 64,
    ALL_FLOAT_FLAGS = 0x1f
};

enum { REGISTER_RA = 10 };

/* The values are the codes that LSRGET and the EBARG0 register show. */
enum transfer {
    TRANSFER_FALL,
    TRANSFER_DIRECT,
    TRANSFER_CONDITIONAL,
    TRANSFER_CALL,
    TRANSFER_RETURN,
    TRANSFER_INDIRECT,
    TRANSFER_INDIRECT_CALL
};

/* All zero is no block. */
struct block {
    bool active;
    bool in_body; /* a scalar instruction has ended the header */
    bool closing; /* after ACRC, only what commits the block may follow */
    bool condition_set, target_set;
    bool taken;
    bool has_header; /* if not, `header` is all zero but for has_start and kind */
    enum block_kind kind;
    enum transfer transfer;
    uint64_t start;       /* BPC */
    uint64_t target;      /* BPCN */
    uint64_t after_start; /* the address that follows the start */
    struct header header;
};

/* An MCOPY that a fault has interrupted goes on from here. */
struct copy {
    bool active;
    uint64_t tpc, destination, source, remaining;
};

/* Likewise a frame command. */
struct frame {
    bool active;
    unsigned form;
    unsigned first, count, done; /* registers */
    uint64_t tpc, caller_sp, next_tpc;
    uint64_t values[FRAME_REGISTERS]; /* what FENTRY stores */
};

/* The part of a trapped context that the EBARG registers do not hold. */
struct saved_context {
    bool valid;
    uint8_t queue_valid;
    uint64_t open_core_state;
    struct block block;
    struct copy copy;
    struct frame frame;
};

struct reservation {
    bool valid;
    uint8_t size;
    uint64_t address, step; /* of the LR */
};

/* A queue of HL.QMT, HL.QPUSH and HL.QPOP. Its entries are not in memory. */
struct general_queue {
    uint64_t address;
    unsigned capacity, count;
    unsigned head; /* wraps freely; any value will do for an empty queue */
    bool suspended;
    uint64_t entries[GENERAL_QUEUE_ENTRIES];
};

/* What an atomic block has overwritten, for a trap to put back. */
struct undo_log {
    bool active;
    bool incomplete; /* it outgrew its limit */
    uint8_t queue_valid;
    uint64_t registers[SELECTOR_COUNT], return_address, core_state;
    uint32_t count;
};

struct undo_entry {
    uint64_t address, value;
    uint8_t size; /* 0 for a system register */
};

/* What the end of a step must look into. It is all zero between steps. */
struct step_ending {
    bool unusual; /* one of the next two is set */
    bool stored_to_finisher;
    const char *refusal; /* why the model gave up */
    bool keeps_context;  /* a failed ACRE leaves the context that it would have returned to */
};

struct machine {
    /* Scalar instructions run on PE0. Its GPRs are followed by the entries of T and of U, newest
     * first, so that a source selector is an index. */
    uint64_t gpr[PE_COUNT][SELECTOR_COUNT];
    uint8_t queue_valid; /* a bit to each of those entries */
    uint64_t tpc;
    uint64_t return_address; /* a plain write to ra does not change it (erratum 28) */
    uint64_t steps;          /* the current one included */
    struct step_ending ending;
    struct block block;
    struct copy copy;
    struct frame frame;
    struct reservation reservation;
    struct undo_log undo;
    uint64_t program_layout; /* see program.h; 0 if no program was loaded */
    uint64_t memory_limit;   /* accesses from here on fault; 0 for none */

    uint64_t core_state;
    uint64_t open_core_state;           /* the bits that a correct core may have otherwise */
    uint64_t time_offset, cycle_offset; /* from `steps` */
    uint64_t base_registers[BASE_REGISTERS];
    struct saved_context saved[TRAP_RINGS];
    enum fault trap_class; /* of the latest trap, as is the argument */
    uint64_t trap_argument;
    unsigned general_queue_count;

    /* A reset zeroes all of the above, and empties these, which are large. */
    struct pto_record record; /* of the current step; between steps, of the last one */
    uint32_t untouched_rings; /* a bit to each whose registers are still as a reset leaves them */
    uint64_t ring_registers[RING_COUNT][RING_REGISTERS];
    struct memory memory;
    struct tile_file tiles;

    /* A reset leaves these. */
    const struct release *release;
    struct readings readings;
    uint64_t finisher;
    struct pto_device devices[PTO_MAX_DEVICES];
    unsigned device_count, hole_count;
    const char *why; /* the latest call failed */

    /* Room that the machine owns, and keeps for its next use. */
    struct decoded *decoded;  /* see fetch.h */
    uint32_t decoded_epoch;   /* entries of other epochs are stale */
    struct pto_range *ranges; /* of the record */
    struct undo_entry *undo_entries;
    uint32_t range_room, undo_room;
    struct general_queue general_queues[GENERAL_QUEUES];
};

struct pto_machine {
    struct machine state;
};

/* An instruction returns false once it has failed, and the step then takes the trap. These three
 * return false for that use. The argument of `fail` is TPC. */
bool fail(struct machine *m, enum fault fault);
bool fail_at(struct machine *m, enum fault fault, uint64_t argument);
bool give_up(struct machine *m, const char *reason);

/* For a call of pto.h that fails: keeps the reason for pto_why, and returns the result. */
enum pto_result refuse_call(struct machine *m, enum pto_result result, const char *why);

/* Doubles the room of an array that is full. NULL, with nothing changed, if the host has none. */
void *grown(void *items, uint32_t *room, size_t item_size);

/* Fails the step if control cannot go to the address. */
static inline bool check_target(struct machine *m, uint64_t address)
{
    return address % 2 == 0 ? true : fail_at(m, FAULT_INSTRUCTION_PC, address);
}

/* The selector's bit in queue_valid; 0 for a GPR. */
static inline unsigned queue_bit(unsigned selector)
{
    return UINT32_C(1) << selector >> NEWEST_OF_T;
}

/* False for a queue entry that holds nothing. */
static inline bool register_readable(const struct machine *m, unsigned selector)
{
    return !(queue_bit(selector) & ~m->queue_valid);
}

static inline uint64_t read_register(const struct machine *m, unsigned selector)
{
    return m->gpr[0][selector];
}

ALWAYS_INLINE void push(struct machine *m, unsigned newest, uint64_t value)
{
    uint64_t *entries = &m->gpr[0][newest];
    for (unsigned i = 0; i < QUEUE_DEPTH; i++) {
        uint64_t older = entries[i];
        entries[i] = value;
        value = older;
    }
    unsigned first = queue_bit(newest), all = first * low_bits(QUEUE_DEPTH);
    m->queue_valid = (m->queue_valid & ~all) | ((m->queue_valid << 1 | first) & all);
}

/* Selectors 0 and 24..29 discard the value. */
ALWAYS_INLINE void write_register(struct machine *m, unsigned selector, uint64_t value)
{
    if (selector != 0 && selector < GPR_COUNT)
        m->gpr[0][selector] = value;
    else if (selector == PUSH_TO_T)
        push(m, NEWEST_OF_T, value);
    else if (selector == PUSH_TO_U)
        push(m, NEWEST_OF_U, value);
    else
        return;
    struct pto_write *write = &m->record.writes[m->record.write_count++];
    write->value = value;
    write->open_bits = 0;
    write->selector = selector;
}

/* Writes ra too. */
void set_return_address(struct machine *m, uint64_t address);

/* Where a RET block or FRET.RA goes. */
uint64_t return_target(struct machine *m);

/* Raises floating-point flags, of which those in `open` are the core's choice. */
void raise_float_flags(struct machine *m, unsigned flags, unsigned open);

static inline void record_float_flags(struct machine *m, unsigned flags)
{
    raise_float_flags(m, flags, 0);
}

static inline void note_open_flags(struct machine *m, unsigned open)
{
    raise_float_flags(m, 0, open);
}

static inline unsigned float_flags(const struct machine *m)
{
    return m->core_state >> CORE_STATE_FLAGS & ALL_FLOAT_FLAGS;
}

/* These tell the record what the specification leaves open. `why` is a set of enum pto_open. */

static inline void note_open(struct machine *m, unsigned why)
{
    m->record.open |= why;
}

/* Of the step's write, if it has made one. */
void note_result_open(struct machine *m, unsigned why, uint64_t bits);

/* `why` is 0 for a tile that is exact. */
void note_tile_made(struct machine *m, unsigned slot, unsigned why, unsigned steps);

static inline unsigned current_ring(const struct machine *m)
{
    return m->core_state % RING_COUNT;
}

static inline void set_ring(struct machine *m, unsigned ring)
{
    m->core_state = m->core_state - current_ring(m) + ring;
}

#endif
