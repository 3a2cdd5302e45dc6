/* An adapter that is linked in, called directly. */
#include <stdlib.h>

#include "adapters/target.h"
#include "support/text.h"

enum { BATCH_SIZE = 128 };

struct in_process {
    struct target target;
    const struct pto_adapter *adapter;
    void *instance;
};

static struct pto_reply call(const struct in_process *self, const struct request *request)
{
    const char *name = state_table[request->state].name;
    switch (request->verb) {
    case VERB_SET:
        return self->adapter->set(self->instance, name, request->index, request->value);
    case VERB_STEP:
        return self->adapter->step(self->instance, request->index, request->value);
    case VERB_GET:
        return self->adapter->get(self->instance, name, request->index);
    default:
        return self->adapter->reset(self->instance);
    }
}

static void run(struct target *target, struct exchange *exchanges, size_t count)
{
    for (struct exchange *exchange = exchanges; exchange < exchanges + count; exchange++) {
        for (size_t i = 0; i < exchange->requests.count; i++) {
            struct pto_reply reply =
                call((struct in_process *)target, &exchange->requests.items[i]);
            exchange_reply(exchange,
                           (struct reply){reply.value, reply.unknown, reply.status, BASIS_OBSERVED},
                           reply.text);
        }
    }
}

static void close_in_process(struct target *target)
{
    struct in_process *self = (struct in_process *)target;
    self->adapter->close(self->instance);
    free(target->name);
    free(self);
}

struct target *in_process_target(const struct pto_adapter *adapter)
{
    struct in_process *self = allocate(1, sizeof *self);
    self->target = (struct target){.run = run,
                                   .close = close_in_process,
                                   .name = copy_text(adapter->name),
                                   .batch_size = BATCH_SIZE};
    self->adapter = adapter;
    self->instance = allocated(adapter->open());
    return &self->target;
}
