#include "runner/image/simulator.h"

#include <inttypes.h>

#include "isa/bits.h"

/* A handler is entered in ring 1 or ring 0, so this many traps on the spot will never end. */
enum { TRAPS_ON_THE_SPOT = 3 };

/* A value of block.transfer. */
enum { TRANSFER_FALL = 0 };

void simulator_open(struct simulator *simulator, const struct pto_adapter *adapter)
{
    *simulator = (struct simulator){adapter, allocated(adapter->open())};
}

void simulator_close(struct simulator *simulator)
{
    simulator->adapter->close(simulator->instance);
}

uint64_t simulator_get(const struct simulator *simulator, enum state state, uint64_t index)
{
    struct pto_reply reply =
        simulator->adapter->get(simulator->instance, state_table[state].name, index);
    return reply.status == PTO_OK ? reply.value : 0;
}

bool simulator_set(struct simulator *simulator, enum state state, uint64_t index, uint64_t value)
{
    return simulator->adapter->set(simulator->instance, state_table[state].name, index, value)
               .status == PTO_OK;
}

bool block_would_branch(const struct simulator *simulator)
{
    return simulator_get(simulator, STATE_BLOCK_TRANSFER, 0) != TRANSFER_FALL &&
           simulator_get(simulator, STATE_BLOCK_TAKEN, 0);
}

static bool load_segment(struct simulator *simulator, const struct segment *segment)
{
    for (size_t at = 0, width; at < segment->size; at += width) {
        uint64_t address = segment->address + at, value = 0;
        width = address % 8 || segment->size - at < 8 ? 1 : 8;
        for (size_t i = 0; i < width; i++)
            value |= (uint64_t)segment->bytes[at + i] << 8 * i;
        if (!simulator_set(simulator, width == 1 ? STATE_MEM8 : STATE_MEM64, address, value))
            return false;
    }
    return true;
}

bool simulator_load(struct simulator *simulator, const struct program *program)
{
    bool loaded = simulator->adapter->reset(simulator->instance).status == PTO_OK;
    for (size_t i = 0; loaded && i < program->segments.count; i++)
        loaded = load_segment(simulator, &program->segments.items[i]);
    return loaded && simulator_set(simulator, STATE_TPC, 0, program->entry);
}

/* The eight bytes from any address on. */
static uint64_t bytes_at(const struct simulator *simulator, uint64_t address)
{
    unsigned skipped = address % 8;
    uint64_t bytes = simulator_get(simulator, STATE_MEM64, address - skipped) >> 8 * skipped;
    if (skipped)
        bytes |= simulator_get(simulator, STATE_MEM64, address - skipped + 8) << (64 - 8 * skipped);
    return bytes;
}

void simulator_read(const struct simulator *simulator, uint64_t address, size_t size,
                    uint8_t *bytes)
{
    uint64_t word = 0;
    for (size_t at = 0; at < size; at++) {
        word = at % 8 ? word >> 8 : bytes_at(simulator, address + at);
        bytes[at] = word;
    }
}

struct instruction simulator_fetch(const struct simulator *simulator, uint64_t address)
{
    uint64_t bytes = bytes_at(simulator, address);
    unsigned length = instruction_length(bytes);
    return (struct instruction){bytes & low_bits(8 * length), length};
}

void simulator_step(struct simulator *simulator, struct commit *commit)
{
    commit->tpc = simulator_get(simulator, STATE_TPC, 0);
    commit->instruction = simulator_fetch(simulator, commit->tpc);
    commit->reply = simulator->adapter->step(simulator->instance, commit->instruction.length,
                                             commit->instruction.word);
    bool refused = commit->reply.status != PTO_OK && commit->reply.status != PTO_TRAP;
    commit->next_tpc = refused ? commit->tpc : simulator_get(simulator, STATE_TPC, 0);
}

/* A line has room for one write and one access: the step's first write and last access. */
static void write_commit(const struct simulator *simulator, const struct simulation *simulation)
{
    const struct commit *commit = &simulation->last;
    uint64_t accesses = simulator_get(simulator, STATE_STEP_ACCESSES, 0);
    uint64_t last = accesses ? accesses - 1 : 0;
    bool stored = simulator_get(simulator, STATE_STEP_ACCESS_STORE, last);
    uint64_t load = stored ? 0 : last;
    bool loaded = !simulator_get(simulator, STATE_STEP_ACCESS_STORE, load);
    bool trapped = commit->reply.status == PTO_TRAP;
    const struct {
        const char *name;
        uint64_t value;
    } fields[] = {
        {"cycle", simulation->steps - 1},
        {"pc", commit->tpc},
        {"insn", commit->instruction.word},
        {"len", commit->instruction.length},
        {"wb_valid", simulator_get(simulator, STATE_STEP_WRITES, 0) != 0},
        {"wb_rd", simulator_get(simulator, STATE_STEP_WRITE_REGISTER, 0)},
        {"wb_data", simulator_get(simulator, STATE_STEP_WRITE_VALUE, 0)},
        {"mem_valid", accesses != 0},
        {"mem_is_store", stored},
        {"mem_addr", simulator_get(simulator, STATE_STEP_ACCESS_ADDRESS, last)},
        {"mem_wdata", stored ? simulator_get(simulator, STATE_STEP_ACCESS_DATA, last) : 0},
        {"mem_rdata", loaded ? simulator_get(simulator, STATE_STEP_ACCESS_DATA, load) : 0},
        {"mem_size", simulator_get(simulator, STATE_STEP_ACCESS_SIZE, last)},
        {"trap_valid", trapped},
        {"trap_cause", trapped ? commit->reply.value : 0},
        {"traparg0", trapped ? simulator_get(simulator, STATE_TRAP_ARGUMENT, 0) : 0},
        {"next_pc", commit->next_tpc},
    };
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        fprintf(simulation->trace, "%c\"%s\":%" PRIu64, i ? ',' : '{', fields[i].name,
                fields[i].value);
    fputs("}\n", simulation->trace);
}

bool simulator_finished(const struct simulator *simulator, uint64_t finisher, uint32_t *finish)
{
    if (!simulator_get(simulator, STATE_STEP_WRITTEN_BYTES, 0) ||
        simulator_get(simulator, STATE_STEP_WRITTEN_FIRST, 0) != finisher)
        return false;
    *finish = bytes_at(simulator, finisher);
    uint16_t status = *finish;
    return status == FINISH_PASS || status == FINISH_FAIL;
}

static enum ending run_to_end(struct simulator *simulator, struct simulation *simulation)
{
    const struct commit *last = &simulation->last;
    unsigned traps_on_the_spot = 0;
    for (simulation->steps = 0; simulation->steps < simulation->step_limit;) {
        simulator_step(simulator, &simulation->last);
        if (last->reply.status != PTO_OK && last->reply.status != PTO_TRAP)
            return ENDING_REFUSED;
        simulation->steps++;
        if (simulation->trace)
            write_commit(simulator, simulation);
        if (simulator_finished(simulator, simulation->finisher, &simulation->finish))
            return ENDING_FINISHED;
        bool on_the_spot = last->reply.status == PTO_TRAP && last->next_tpc == last->tpc;
        traps_on_the_spot = on_the_spot ? traps_on_the_spot + 1 : 0;
        if (traps_on_the_spot == TRAPS_ON_THE_SPOT)
            return ENDING_STUCK;
    }
    return ENDING_OUT_OF_STEPS;
}

void simulator_run(struct simulator *simulator, struct simulation *simulation)
{
    simulation->ending = run_to_end(simulator, simulation);
}
