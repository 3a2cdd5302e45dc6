/* The machine's state under the names of isa/state_names.def. */
#include "model/port.h"
#include "model/state_reply.h"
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
    [STATE_QUEUE_T] = AT(gpr[0][NEWEST_OF_T]),
    [STATE_QUEUE_U] = AT(gpr[0][NEWEST_OF_U]),
    [STATE_DIM_PRESENT] = AT(block.header.has_dimension[0]),
    [STATE_DIM_VALUE] = AT(block.header.dimension[0]),
    [STATE_IOR_SOURCE] = AT(block.header.scalars.source[0]),
    [STATE_TPC] = AT(tpc),
    [STATE_TRAP_ARGUMENT] = AT(trap_argument),
    [STATE_TRAP_CLASS] = AT(trap_class),
    [STATE_MEMORY_LIMIT] = AT(memory_limit),
    [STATE_RETURN_ADDRESS] = AT(return_address),
    [STATE_RESERVATION_VALID] = AT(reservation.valid),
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
    [STATE_STEP_WRITES] = AT(record.write_count),
    [STATE_STEP_ACCESSES] = AT(record.access_count),
};

static struct state_reply ok(uint64_t value)
{
    return (struct state_reply){.value = value};
}

static struct state_reply refusal(enum pto_result result, const char *why)
{
    return (struct state_reply){.result = result, .why = why};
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

static struct pto_write write_at(const struct machine *m, uint64_t index)
{
    return index < m->record.write_count ? m->record.writes[index] : (struct pto_write){0};
}

static struct pto_access access_at(const struct machine *m, uint64_t index)
{
    return index < m->record.access_count ? m->record.accesses[index] : (struct pto_access){0};
}

static struct state_reply get_state(struct machine *m, enum state state, uint64_t index)
{
    if (state_is_tile(state))
        return tile_state_get(&m->tiles, state, index);
    switch (state) {
    case STATE_MEM8:
    case STATE_MEM64:
        return ok(port_read(m, index, state_table[state].bits / 8, PTO_BY_CALLER));
    case STATE_ACR:
        return ok(current_ring(m));
    case STATE_SYSREG:
        if (!system_register_allows(m, index, 0, SSR_READABLE))
            return refusal(PTO_NOT_AVAILABLE, "not a readable system register");
        return ok(read_system_register(m, index));
    case STATE_QUEUE_T_VALID:
        return ok(register_readable(m, NEWEST_OF_T + index));
    case STATE_QUEUE_U_VALID:
        return ok(register_readable(m, NEWEST_OF_U + index));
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
    case STATE_STEP_WRITTEN_BYTES:
        return ok(stored_span(&m->record).bytes);
    case STATE_STEP_WRITTEN_FIRST:
        return ok(stored_span(&m->record).first);
    case STATE_STEP_WRITTEN_LAST:
        return ok(stored_span(&m->record).last);
    default:
        return ok(read_place(m, places[state], index));
    }
}

static struct state_reply set_state(struct machine *m, enum state state, uint64_t index,
                                    uint64_t value)
{
    if (state_table[state].flags & STATE_READ_ONLY)
        return refusal(PTO_NOT_AVAILABLE, "the name can only be read");
    if (value != zero_extended(value, state_table[state].bits))
        return refusal(PTO_BAD_ARGUMENT, "the value is out of range");
    if (state_is_tile(state))
        return tile_state_set(m, state, index, value);
    switch (state) {
    case STATE_MEM8:
    case STATE_MEM64:
        if (!port_write(m, index, state_table[state].bits / 8, value, PTO_BY_CALLER))
            return refusal(PTO_EXHAUSTED, MEMORY_FULL);
        return ok(0);
    case STATE_ACR:
        set_ring(m, value);
        return ok(0);
    case STATE_SYSREG:
        if (!system_register_allows(m, index, 0, SSR_WRITABLE))
            return refusal(PTO_NOT_AVAILABLE, "not a writable system register");
        write_system_register(m, index, value);
        return ok(0);
    case STATE_QUEUE_T:
    case STATE_QUEUE_U:
        m->queue_valid |= queue_bit((state == STATE_QUEUE_T ? NEWEST_OF_T : NEWEST_OF_U) + index);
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

int pto_state(const char *name)
{
    return name ? state_by_name(name) : -1;
}

static enum pto_result check_state(struct pto_machine *machine, int state, uint64_t index)
{
    if (!machine)
        return PTO_BAD_ARGUMENT;
    if (state < 0 || state >= STATE_COUNT)
        return refuse_call(&machine->state, PTO_NOT_AVAILABLE, "no such name");
    if (index > state_table[state].highest_index)
        return refuse_call(&machine->state, PTO_BAD_ARGUMENT, "the index is out of range");
    return PTO_SUCCESS;
}

enum pto_result pto_get(struct pto_machine *machine, int state, uint64_t index, uint64_t *value)
{
    enum pto_result result = check_state(machine, state, index);
    if (result != PTO_SUCCESS)
        return result;
    struct state_reply reply = value ? get_state(&machine->state, state, index)
                                     : refusal(PTO_BAD_ARGUMENT, "there is no place for the value");
    if (reply.result != PTO_SUCCESS)
        return refuse_call(&machine->state, reply.result, reply.why);
    *value = reply.value;
    return PTO_SUCCESS;
}

enum pto_result pto_set(struct pto_machine *machine, int state, uint64_t index, uint64_t value)
{
    enum pto_result result = check_state(machine, state, index);
    if (result != PTO_SUCCESS)
        return result;
    struct state_reply reply = set_state(&machine->state, state, index, value);
    return reply.result ? refuse_call(&machine->state, reply.result, reply.why) : PTO_SUCCESS;
}
