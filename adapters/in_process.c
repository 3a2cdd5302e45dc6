/* An adapter that is linked in, called directly. */
#include <stdlib.h>

#include "adapters/target.h"
#include "support/interrupt.h"
#include "support/text.h"

enum { BATCH_SIZE = 128 };

struct in_process {
    struct target target;
    const struct pto_adapter *adapter;
    void *instance;
    double timeout;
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

/* Only a step can be slow, and the model bounds the work of each. */
static void run_case(const struct in_process *self, struct exchange *exchange)
{
    double seconds = case_seconds(exchange->test, self->timeout),
           deadline = seconds_now() + seconds;
    for (size_t i = 0; i < exchange->requests.count; i++) {
        const struct request *request = &exchange->requests.items[i];
        if (request->verb == VERB_STEP && interrupted())
            return;
        if (request->verb == VERB_STEP && rough_seconds_now() > deadline) {
            exchange_break(
                exchange,
                format("timeout: the model did not finish the case within %g s", seconds));
            return;
        }
        struct pto_reply reply = call(self, request);
        exchange_reply(exchange,
                       (struct reply){reply.value, reply.unknown, reply.status, BASIS_OBSERVED},
                       reply.text);
    }
}

static void run(struct target *target, struct exchange *exchanges, size_t count)
{
    for (size_t i = 0; i < count && !interrupted(); i++)
        run_case((struct in_process *)target, &exchanges[i]);
}

static void close_in_process(struct target *target)
{
    struct in_process *self = (struct in_process *)target;
    self->adapter->close(self->instance);
    free(target->name);
    free(self);
}

struct target *in_process_target(const struct pto_adapter *adapter, void *instance, double timeout)
{
    struct in_process *self = allocate(1, sizeof *self);
    self->target = (struct target){.run = run,
                                   .close = close_in_process,
                                   .name = copy_text(adapter->name),
                                   .batch_size = BATCH_SIZE};
    self->adapter = adapter;
    self->instance = allocated(instance);
    self->timeout = timeout;
    return &self->target;
}
