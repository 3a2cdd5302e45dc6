/* libpto: the reference model of the PTO instruction set. See docs/library.md.
 *
 * The library keeps no state outside its machines and never ends the process. One thread at a time
 * may use a machine. A call that returns PTO_BAD_ARGUMENT or PTO_NOT_AVAILABLE has changed nothing.
 */
#ifndef PTO_H
#define PTO_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum pto_result {
    PTO_SUCCESS = 0, /* a step that traps is a success too */
    PTO_BAD_ARGUMENT,
    PTO_NOT_AVAILABLE, /* no such release, name or register */
    PTO_BAD_FILE,
    PTO_UNDEFINED, /* the tile element that was read has no value */
    PTO_EXHAUSTED  /* the host's memory, or a limit of the model. The work may be partly done */
};

struct pto_machine;

/* ---- Machines ---- */

/* All zero gives the defaults. */
struct pto_options {
    const char *readings; /* names with commas between them, as --readings takes them */
};

/* The machine is as after pto_reset. `release` is such as "0.58.3". `options` may be NULL, and so
 * may `why`, which gets a constant line of text on failure. */
enum pto_result pto_create(const char *release, const struct pto_options *options,
                           struct pto_machine **machine, const char **why);

/* The copy has its own registers, memory and tiles, and calls the same devices. */
enum pto_result pto_copy(const struct pto_machine *machine, struct pto_machine **copy);

/* Takes NULL too. */
void pto_destroy(struct pto_machine *machine);

/* Ring 0, zero in every GPR, TPC and RAM byte, empty queues, no block and no tile. The readings,
 * the devices and the finisher's address stay. */
enum pto_result pto_reset(struct pto_machine *machine);

/* Replaces all the readings, from the next step on. */
enum pto_result pto_set_readings(struct pto_machine *machine, const char *readings);

/* Why the machine's latest failed call failed: one constant line. */
const char *pto_why(const struct pto_machine *machine);

/* ---- Programs ---- */

/* A program ends by storing 32 bits to the finisher. The upper half of a failure is a code. */
enum { PTO_DEFAULT_FINISHER = 0x10009000, PTO_FINISH_PASS = 0x5555, PTO_FINISH_FAIL = 0x3333 };

struct pto_segment {
    uint64_t address;
    size_t size;
    const uint8_t *bytes;
};

struct pto_symbol {
    uint64_t address, size;
    const char *name;
};

/* pto_read_elf makes one, or the caller fills one in. */
struct pto_program {
    uint64_t entry, finisher;
    uint64_t result_address, result_size; /* of the symbol pto_result; the size is 0 without it */
    size_t segment_count, symbol_count;
    const struct pto_segment *segments;
    const struct pto_symbol *symbols; /* the named and defined ones, by address */
};

/* Refuses a file that is marked as for another release. `why` is as for pto_create; if the file
 * cannot be read, errno says more, and otherwise it is 0. */
enum pto_result pto_read_elf(const char *release, const char *path, struct pto_program **program,
                             const char **why);

/* Only for what pto_read_elf made, or NULL. */
void pto_free_program(struct pto_program *program);

/* Resets the machine, fills its memory, and sets TPC and the finisher's address. */
enum pto_result pto_load(struct pto_machine *machine, const struct pto_program *program);

/* pto_read_elf and pto_load. A bad file leaves the machine as it was. */
enum pto_result pto_load_elf(struct pto_machine *machine, const char *path);

enum pto_result pto_set_finisher(struct pto_machine *machine, uint64_t address);

/* ---- The record of a step ---- */

/* A register is named by its selector: 0 to 23 are the GPRs. These two push to a queue. */
enum { PTO_PUSH_U = 30, PTO_PUSH_T = 31 };

struct pto_write {
    uint64_t value;
    uint64_t open_bits; /* in which a correct core's value may differ */
    uint8_t selector;
};

/* A load or store of a scalar instruction or a frame command. */
struct pto_access {
    uint64_t address;
    uint64_t data; /* zero-extended */
    uint8_t size;
    bool store;
    bool device; /* a device answered, and not RAM */
};

/* Adjacent bytes that MCOPY, MSET, DMA or a tile operation read or wrote. */
struct pto_range {
    uint64_t address, size;
    bool store;
    bool open; /* a correct core may have stored other bytes */
};

/* Tiles 0 to 63 are the Local ones, and Shared tile N is PTO_FIRST_SHARED_TILE + N. */
enum { PTO_FIRST_SHARED_TILE = 64, PTO_TILE_COUNT = 320 };

/* A tile that the step made or changed. The names tile.* and shared.* give its shape and data. */
struct pto_tile_made {
    uint16_t tile;
    uint16_t open;  /* enum pto_open: why a correct core's elements may differ; 0 if they may not */
    uint32_t steps; /* with PTO_OPEN_ACCURACY, by how many representable values */
};

enum pto_block_event {
    PTO_BLOCK_COMMITTED = 1 << 0,
    PTO_BLOCK_BRANCHED = 1 << 1,  /* the commit went to the block's target */
    PTO_BLOCK_STARTED = 1 << 2,   /* after any commit */
    PTO_BLOCK_TILE_WORK = 1 << 3, /* a commit ran a tile operation, or faulted in it */
    PTO_BLOCK_TRAPPED = 1 << 4,   /* a block was open when the trap was taken */
    PTO_BLOCK_RESUMED = 1 << 5,   /* ACRE brought a block back */
    PTO_BLOCK_UNDONE = 1 << 6     /* the trap undid the writes of an atomic block */
};

/* What the specification leaves open. The model gives one of the allowed results. */
enum pto_open {
    PTO_OPEN_REGISTER = 1 << 0,    /* a clock, an ID, a capacity or the trap context was read */
    PTO_OPEN_ACCURACY = 1 << 1,    /* the result may be a neighbouring floating-point value */
    PTO_OPEN_NEGATION = 1 << 2,    /* FNMADD or FNMSUB may negate before or after it rounds */
    PTO_OPEN_FORMAT = 1 << 3,      /* the result has a width and no format */
    PTO_OPEN_FLAGS = 1 << 4,       /* the step raised open flags, or read some: see open_flags */
    PTO_OPEN_RESERVATION = 1 << 5, /* the platform may have dropped the reservation of this SC */
    PTO_OPEN_CAPACITY = 1 << 6,    /* the step passed a size of the ASL model, or faulted on one */
    PTO_OPEN_PADDING = 1 << 7,     /* Null padding, or Shared words that were never written */
    PTO_OPEN_ORDER = 1 << 8,       /* lanes or rows of one operation share an address */
    PTO_OPEN_NUMERIC = 1 << 9,     /* the numeric profile fixes no result */
    PTO_OPEN_SOURCE = 1 << 10      /* a source tile held open values */
};

struct pto_trap {
    uint64_t argument;
    uint32_t cause;
    uint8_t number; /* as TRAPNO shows it */
    uint8_t fault;  /* as trap.class shows it; 0 if the step did not trap */
};

enum { PTO_MAX_WRITES = 24, PTO_MAX_ACCESSES = 24, PTO_MAX_TILES_MADE = 20, PTO_NO_FORM = 0xffff };

/* It belongs to the machine, and lasts until the machine steps again or is reset. */
struct pto_record {
    uint64_t tpc, next_tpc;
    uint64_t word;
    uint16_t form;  /* for pto_mnemonic; PTO_NO_FORM for a word of no form, or with no word */
    uint8_t length; /* in bytes; 0 for a trap that the caller raised */
    uint8_t ring;   /* before the step */

    uint8_t write_count, access_count, tile_count;
    uint8_t block_events; /* enum pto_block_event */
    uint8_t flags;        /* the floating-point flags raised, as in bits 36:32 of CORE_STATE */
    uint8_t open_flags;   /* those that a correct core may raise or not */
    bool finished;        /* the step stored a pass or a failure to the finisher, */
    bool wrote_system_register;
    uint32_t finish; /* and this is it */
    uint32_t open;   /* enum pto_open */
    uint32_t range_count;
    struct pto_trap trap;
    uint64_t errata; /* bit N - 1: another reading of erratum N might have given another step */

    uint8_t tile_operation, tile_type; /* with PTO_BLOCK_TILE_WORK; the type is the start's code */
    uint32_t system_register;          /* if it wrote one: the address, and the value given */
    uint64_t system_register_value;
    const struct pto_range *ranges;
    struct pto_write writes[PTO_MAX_WRITES];
    struct pto_access accesses[PTO_MAX_ACCESSES];
    struct pto_tile_made tiles[PTO_MAX_TILES_MADE];
};

/* The record of the latest step; an empty one after a reset. */
const struct pto_record *pto_last_record(const struct pto_machine *machine);

/* In upper case. NULL for PTO_NO_FORM. */
const char *pto_mnemonic(const struct pto_machine *machine, unsigned form);

/* Likewise the name of a record's tile operation. */
const char *pto_tile_operation(const struct pto_machine *machine, unsigned operation);

/* Writes the word as assembly, cut to `size` bytes with the NUL. */
enum pto_result pto_disassemble(const struct pto_machine *machine, uint64_t word, unsigned length,
                                char *text, size_t size);

/* ---- Running. In all of these, `record` may be NULL ---- */

/* Fetches the instruction at TPC, and executes it. */
enum pto_result pto_step(struct pto_machine *machine, const struct pto_record **record);

/* Executes a word of 2, 4, 6 or 8 bytes as though it had been fetched at TPC. */
enum pto_result pto_execute(struct pto_machine *machine, uint64_t word, unsigned length,
                            const struct pto_record **record);

/* The instruction that a step at that address would execute. */
enum pto_result pto_fetch(struct pto_machine *machine, uint64_t address, uint64_t *word,
                          unsigned *length);

enum pto_ending {
    PTO_ENDED_FINISHED, /* the last record has what the finisher got */
    PTO_ENDED_AT_LIMIT,
    PTO_ENDED_STUCK /* a trap handler traps at its first instruction, for ever */
};

/* Calls pto_step until the program ends, at most `limit` times. */
enum pto_result pto_run(struct pto_machine *machine, uint64_t limit, enum pto_ending *ending);

/* The steps since the reset, those that trapped included. */
uint64_t pto_step_count(const struct pto_machine *machine);

/* ---- What only a testbench knows ---- */

/* Takes the interrupt with that ID, 0 to 63, before the instruction at TPC. Masks are not asked. */
enum pto_result pto_interrupt(struct pto_machine *machine, unsigned id,
                              const struct pto_record **record);

/* Takes a trap that the platform gives in place of the instruction at TPC. `number` is that of an
 * instruction or data page fault, or of a hardware breakpoint or watchpoint. */
enum pto_result pto_raise(struct pto_machine *machine, unsigned number, uint64_t argument,
                          const struct pto_record **record);

/* The next step reads these from TIME and from CYCLE. Each step after it adds 1 to both. */
enum pto_result pto_set_clocks(struct pto_machine *machine, uint64_t time, uint64_t cycles);

enum pto_requester { PTO_BY_INSTRUCTION, PTO_BY_FETCH, PTO_BY_CALLER };

/* An access has 1 to 8 bytes, little-endian. A callback must not call into its machine. */
struct pto_device {
    uint64_t first, last; /* its addresses */
    void *context;
    uint64_t (*read)(void *context, uint64_t address, unsigned size, enum pto_requester by);
    void (*write)(void *context, uint64_t address, unsigned size, uint64_t value,
                  enum pto_requester by);
};

enum { PTO_MAX_DEVICES = 16 };

/* Puts the device in place of RAM. It may not overlap another. One with neither callback is a hole,
 * where an access takes a page fault; otherwise a missing callback reads 0 or drops a write. */
enum pto_result pto_attach(struct pto_machine *machine, const struct pto_device *device);

/* ---- State ---- */

/* The number of a name of docs/state.md, such as "gpr" or "block.target"; -1 if there is none. */
int pto_state(const char *name);

enum pto_result pto_get(struct pto_machine *machine, int state, uint64_t index, uint64_t *value);
enum pto_result pto_set(struct pto_machine *machine, int state, uint64_t index, uint64_t value);

uint64_t pto_tpc(const struct pto_machine *machine);

enum pto_result pto_read_memory(struct pto_machine *machine, uint64_t address, void *bytes,
                                size_t size);
enum pto_result pto_write_memory(struct pto_machine *machine, uint64_t address, const void *bytes,
                                 size_t size);

/* Puts a core's value in place of that of a write of the latest step, in the machine and in its
 * record: for a result that is open, or that came from a device. */
enum pto_result pto_amend_write(struct pto_machine *machine, unsigned write, uint64_t value);

/* ---- Checkpoints. Only the same version of the library restores one ---- */

/* Writes the whole machine but its devices, by renaming a finished file. */
enum pto_result pto_save(struct pto_machine *machine, const char *path);

/* Takes a checkpoint of a machine or of a lock-step check. The devices stay, and a bad file leaves
 * the machine as it was. */
enum pto_result pto_restore(struct pto_machine *machine, const char *path);

/* ---- Lock-step: the model beside a core. See docs/lockstep.md ---- */

struct pto_lockstep;

enum pto_field {
    PTO_FIELD_PC,
    PTO_FIELD_LENGTH, /* in bytes */
    PTO_FIELD_WORD,
    PTO_FIELD_TRAP_VALID,
    PTO_FIELD_TRAP_NUMBER,
    PTO_FIELD_TRAP_ARGUMENT,
    PTO_FIELD_ACCESS_VALID,
    PTO_FIELD_ACCESS_STORE,
    PTO_FIELD_ACCESS_ADDRESS,
    PTO_FIELD_ACCESS_SIZE,
    PTO_FIELD_STORED,
    PTO_FIELD_LOADED,
    PTO_FIELD_WRITE_VALID,
    PTO_FIELD_WRITE_REGISTER,
    PTO_FIELD_WRITE_VALUE,
    PTO_FIELD_NEXT_PC,
    PTO_FIELD_COUNT
};

/* As a trace spells it, such as "wb_data". NULL for any other number. */
const char *pto_field_name(unsigned field);

/* What a core says of one instruction that it retired, or that trapped. */
struct pto_retired {
    uint64_t stamp; /* the cycle, or the line of a trace; only for messages */
    uint64_t order; /* the core's own count of its instructions, if has_order */
    uint32_t has;   /* bit N: field N is given */
    bool has_order;
    bool from_decoder; /* it has only a write that the word names, and next_pc ignores branches */
    uint64_t value[PTO_FIELD_COUNT];
    uint64_t unknown[PTO_FIELD_COUNT]; /* bits that are x or z; they are zero in the value */
};

enum { PTO_MAX_CONTEXT = 1000, PTO_MAX_DEVICE_VALUES = 64 };

struct pto_lockstep_options {
    const char *readings;       /* that the core must take. For the rest, any allowed one will do */
    uint32_t ignored, required; /* sets of fields, as in pto_retired.has */
    unsigned context;           /* how many instructions to show before a difference */
    bool loose_markers;         /* a command with no effect may lack a record, or have several */
    bool from_trace;            /* messages speak of a trace and its lines */
    bool has_stop_pc;
    uint64_t stop_pc; /* the program also ends on reaching this */
};

/* The first four are the exit statuses of pto-avs. Once one is given, every later call gives it. */
enum pto_verdict {
    PTO_VERDICT_PASS, /* only from pto_lockstep_finish */
    PTO_VERDICT_FAIL,
    PTO_VERDICT_BAD_INPUT,
    PTO_VERDICT_NONE,
    PTO_VERDICT_RUNNING, /* the core agrees so far */
    PTO_VERDICT_ENDED    /* it agrees up to the program's end, and may now spin or drain */
};

/* Starts from a copy of the machine, which must have no device with a callback. `options` and
 * `why` may be NULL. */
enum pto_result pto_lockstep_create(const struct pto_machine *machine,
                                    const struct pto_lockstep_options *options,
                                    struct pto_lockstep **lockstep, const char **why);

/* Takes NULL too. */
void pto_lockstep_destroy(struct pto_lockstep *lockstep);

enum pto_verdict pto_lockstep_retire(struct pto_lockstep *lockstep,
                                     const struct pto_retired *retired);

/* The core took an interrupt, or a trap as for pto_raise, in place of the instruction at `pc`. */
enum pto_verdict pto_lockstep_interrupt(struct pto_lockstep *lockstep, uint64_t stamp, uint64_t pc,
                                        unsigned id);
enum pto_verdict pto_lockstep_raise(struct pto_lockstep *lockstep, uint64_t stamp, uint64_t pc,
                                    unsigned number, uint64_t argument);

/* A device answered a read of 1 to 8 bytes. The value waits for the load that retires with it. */
enum pto_verdict pto_lockstep_device_value(struct pto_lockstep *lockstep, uint64_t address,
                                           unsigned size, uint64_t value);

/* A load from these addresses for which no value waits gets what the core says that it read. */
enum pto_verdict pto_lockstep_device_range(struct pto_lockstep *lockstep, uint64_t first,
                                           uint64_t last);

/* Something other than the core wrote 1 to 8 bytes of memory. */
enum pto_verdict pto_lockstep_write_memory(struct pto_lockstep *lockstep, uint64_t address,
                                           unsigned size, uint64_t value);

/* What the next instruction must get if it reads TIME or CYCLE. */
enum pto_verdict pto_lockstep_clocks(struct pto_lockstep *lockstep, uint64_t time, uint64_t cycles);

/* Elements of a result of the latest tile block, which are counted from 0 in the order of their
 * bindings. The elements run through the valid rows and columns, row by row, from `first` on. */
enum pto_verdict pto_lockstep_tile(struct pto_lockstep *lockstep, uint64_t stamp, unsigned result,
                                   uint64_t first, const uint64_t *elements, size_t count);

/* The core has no more to say. Gives one of the first four verdicts. */
enum pto_verdict pto_lockstep_finish(struct pto_lockstep *lockstep);

/* It lasts until the next call with the check. */
struct pto_outcome {
    enum pto_verdict verdict;
    uint64_t agreed;      /* instructions */
    const char *details;  /* whole lines: the difference in its context, and what went unchecked */
    const char *summary;  /* one line with the verdict, and no newline */
    const char *readings; /* those that the core was seen to take, with commas between them */
    bool differs;         /* the details begin with a difference */
    bool looks_loose;     /* loose_markers might explain the difference */
    bool lacks_values;    /* no value was compared */
};

const struct pto_outcome *pto_lockstep_outcome(struct pto_lockstep *lockstep);

/* The model's state, to read. It lasts until the next call with the check. */
struct pto_machine *pto_lockstep_machine(struct pto_lockstep *lockstep);

/* Saves a check that has no verdict yet. `why` is as for pto_read_elf. */
enum pto_result pto_lockstep_save(struct pto_lockstep *lockstep, const char *path,
                                  const char **why);

/* Goes on from a checkpoint of a check, or starts from one of a machine. */
enum pto_result pto_lockstep_restore(const char *release, const char *path,
                                     const struct pto_lockstep_options *options,
                                     struct pto_lockstep **lockstep, const char **why);

#ifdef __cplusplus
}
#endif

#endif
