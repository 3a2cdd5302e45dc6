#include "model/named_state.h"

#include <stddef.h>
#include <string.h>

#include "model/bits.h"
#include "model/system_register.h"

#define AT(member)                                                                                 \
    {                                                                                              \
        offsetof(struct machine, member), sizeof((struct machine *)0)->member                      \
    }

/* The names that show a member of the machine as it is. An index steps along its array. */
static const struct place {
    size_t offset, size;
} places[STATE_COUNT] = {
    [STATE_GPR] = AT(gpr[0][0]),
    [STATE_PE1_GPR] = AT(gpr[1][0]),
    [STATE_PE2_GPR] = AT(gpr[2][0]),
    [STATE_PE3_GPR] = AT(gpr[3][0]),
    [STATE_QUEUE_T] = AT(queues[QUEUE_T].value[0]),
    [STATE_QUEUE_U] = AT(queues[QUEUE_U].value[0]),
    [STATE_DIM_PRESENT] = AT(block.header.has_dimension[0]),
    [STATE_DIM_VALUE] = AT(block.header.dimension[0]),
    [STATE_IOR_SOURCE] = AT(block.header.scalars.source[0]),
    [STATE_TPC] = AT(tpc),
    [STATE_TRAP_ARGUMENT] = AT(trap_argument),
    [STATE_TRAP_CLASS] = AT(trap_class),
    [STATE_MEMORY_LIMIT] = AT(memory_limit),
    [STATE_RETURN_ADDRESS] = AT(return_address),
    [STATE_RESERVATION_VALID] = AT(reserved),
    [STATE_BLOCK_ACTIVE] = AT(block.active),
    [STATE_BLOCK_BODY] = AT(block.in_body),
    [STATE_BLOCK_KIND] = AT(block.kind),
    [STATE_BLOCK_TRANSFER] = AT(block.transfer),
    [STATE_BLOCK_TAKEN] = AT(block.taken),
    [STATE_BLOCK_START] = AT(block.start),
    [STATE_BLOCK_TARGET] = AT(block.target),
    [STATE_HEADER_SELECTOR] = AT(block.header.selector),
    [STATE_HEADER_TYPE] = AT(block.header.type),
    [STATE_HINT_PRESENT] = AT(block.header.has_hint),
    [STATE_CATR_PRESENT] = AT(block.header.control.present),
    [STATE_CATR_TRAP] = AT(block.header.control.trap),
    [STATE_CATR_ATOMIC] = AT(block.header.control.atomic),
    [STATE_CATR_ACQUIRE] = AT(block.header.control.acquire),
    [STATE_CATR_RELEASE] = AT(block.header.control.release),
    [STATE_CATR_FAR] = AT(block.header.control.far),
    [STATE_CATR_DR] = AT(block.header.control.dimension_reduction),
    [STATE_DATR_PRESENT] = AT(block.header.data.present),
    [STATE_DATR_LAYOUT] = AT(block.header.data.layout),
    [STATE_DATR_TYPE] = AT(block.header.data.type),
    [STATE_DATR_CMODE] = AT(block.header.data.compare_mode),
    [STATE_DATR_RMODE] = AT(block.header.data.rounding_mode),
    [STATE_DATR_SAT] = AT(block.header.data.saturate),
    [STATE_DATR_CANONICALIZE] = AT(block.header.data.canonicalize),
    [STATE_FPATR_PRESENT] = AT(block.header.fixed_point.present),
    [STATE_FPATR_PRE_QUANT] = AT(block.header.fixed_point.pre_quant_mode),
    [STATE_FPATR_RELU] = AT(block.header.fixed_point.relu_mode),
    [STATE_FPATR_GROUP_N] = AT(block.header.fixed_point.group_n_code),
    [STATE_FPATR_ROW_MAX] = AT(block.header.fixed_point.row_max),
    [STATE_FPATR_GROUP_MAX] = AT(block.header.fixed_point.group_max),
    [STATE_FPATR_ROW_MAX_INIT] = AT(block.header.fixed_point.row_max_init),
    [STATE_FPATR_MAX_ABS] = AT(block.header.fixed_point.max_abs),
    [STATE_FPATR_TRANS_A] = AT(block.header.fixed_point.transpose_a),
    [STATE_FPATR_TRANS_B] = AT(block.header.fixed_point.transpose_b),
    [STATE_IOR_PRESENT] = AT(block.header.scalars.present),
    [STATE_IOR_DESTINATION] = AT(block.header.scalars.destination),
    [STATE_IOT_COUNT] = AT(block.header.tile_count),
    [STATE_IOT_PE_MASK] = AT(block.header.tile_mask),
    [STATE_IOS_COUNT] = AT(block.header.shared_count),
    [STATE_IOS_PE_MASK] = AT(block.header.shared_mask),
    [STATE_STEP_WRITES] = AT(step.write_count),
    [STATE_STEP_ACCESSES] = AT(step.access_count),
    [STATE_STEP_WRITTEN_BYTES] = AT(step.written_bytes),
    [STATE_STEP_WRITTEN_FIRST] = AT(step.written_first),
    [STATE_STEP_WRITTEN_LAST] = AT(step.written_last),
};

static struct pto_reply ok(uint64_t value)
{
    return (struct pto_reply){.status = PTO_OK, .value = value};
}

static struct pto_reply refusal(enum pto_status status, const char *text)
{
    return (struct pto_reply){.status = status, .text = text};
}

static uint64_t read_place(const struct machine *m, struct place place, uint64_t index)
{
    union {
        uint8_t byte;
        uint16_t half;
        uint32_t word;
        uint64_t whole;
    } value;
    memcpy(&value, (const char *)m + place.offset + index * place.size, place.size);
    return place.size == 1   ? value.byte
           : place.size == 2 ? value.half
           : place.size == 4 ? value.word
                             : value.whole;
}

static struct register_write write_at(const struct machine *m, uint64_t index)
{
    return index < m->step.write_count ? m->writes[index] : (struct register_write){0};
}

static struct access access_at(const struct machine *m, uint64_t index)
{
    return index < m->step.access_count ? m->accesses[index] : (struct access){0};
}

/* The state of that name, or -1 with the reply in `refused`. */
static int find_state(const char *name, uint64_t index, struct pto_reply *refused)
{
    int state = state_by_name(name);
    if (state >= 0 && index <= state_table[state].highest_index)
        return state;
    *refused = state < 0 ? refusal(PTO_UNSUPPORTED, "no such name")
                         : refusal(PTO_ERROR, "the index is out of range");
    return -1;
}

struct pto_reply get_named_state(const struct machine *m, const char *name, uint64_t index)
{
    struct pto_reply refused;
    int state = find_state(name, index, &refused);
    if (state < 0)
        return refused;
    if (state_is_tile(state))
        return tile_state_get(&m->tiles, state, index);
    switch (state) {
    case STATE_MEM8:
    case STATE_MEM64:
        return ok(memory_read(&m->memory, index, state_table[state].bits / 8));
    case STATE_ACR:
        return ok(current_ring(m));
    case STATE_SYSREG:
        if (!(system_register_access(index, 0) & MAY_READ))
            return refusal(PTO_UNSUPPORTED, "not a readable system register");
        return ok(read_system_register(m, index));
    case STATE_QUEUE_T_VALID:
        return ok(register_readable(m, SOURCE_T1 + index));
    case STATE_QUEUE_U_VALID:
        return ok(register_readable(m, SOURCE_T1 + QUEUE_DEPTH + index));
    case STATE_DATR_PAD:
        return ok(header_pad(&m->block.header));
    case STATE_STEP_WRITE_REGISTER:
        return ok(write_at(m, index).selector);
    case STATE_STEP_WRITE_VALUE:
        return ok(write_at(m, index).value);
    case STATE_STEP_ACCESS_ADDRESS:
        return ok(access_at(m, index).address);
    case STATE_STEP_ACCESS_SIZE:
        return ok(access_at(m, index).size);
    case STATE_STEP_ACCESS_STORE:
        return ok(access_at(m, index).store);
    case STATE_STEP_ACCESS_DATA:
        return ok(access_at(m, index).data);
    default:
        return ok(read_place(m, places[state], index));
    }
}

struct pto_reply set_named_state(struct machine *m, const char *name, uint64_t index,
                                 uint64_t value)
{
    struct pto_reply refused;
    int state = find_state(name, index, &refused);
    if (state < 0)
        return refused;
    if (state_table[state].flags & STATE_READ_ONLY)
        return refusal(PTO_UNSUPPORTED, "the name can only be read");
    if (value != low_bits(value, state_table[state].bits))
        return refusal(PTO_ERROR, "the value is out of range");
    if (state_is_tile(state))
        return tile_state_set(&m->tiles, state, index, value);
    switch (state) {
    case STATE_MEM8:
    case STATE_MEM64:
        if (!memory_write(&m->memory, index, state_table[state].bits / 8, value))
            return refusal(PTO_ERROR, MEMORY_FULL);
        return ok(0);
    case STATE_ACR:
        set_ring(m, value);
        return ok(0);
    case STATE_SYSREG:
        if (!(system_register_access(index, 0) & MAY_WRITE))
            return refusal(PTO_UNSUPPORTED, "not a writable system register");
        write_system_register(m, index, value);
        return ok(0);
    case STATE_QUEUE_T:
    case STATE_QUEUE_U:
        m->queues[state == STATE_QUEUE_T ? QUEUE_T : QUEUE_U].valid |= 1 << index;
        break;
    case STATE_GPR:
    case STATE_PE1_GPR:
    case STATE_PE2_GPR:
    case STATE_PE3_GPR:
        if (index == 0)
            return ok(0);
        break;
    default:
        break;
    }
    /* Every place that can be set has 64 bits. */
    memcpy((char *)m + places[state].offset + index * sizeof value, &value, sizeof value);
    return ok(0);
}
