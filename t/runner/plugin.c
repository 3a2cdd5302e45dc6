/* A plug-in that chatters, and crashes or hangs on request. Macros spoil its entry. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "adapters/pto_adapter.h"

#ifndef ABI
#define ABI PTO_ADAPTER_ABI
#endif
#ifndef RELEASE
#define RELEASE "0.58.3"
#endif
#ifndef GET
#define GET get
#endif

static void *open_core(void)
{
    return malloc(1);
}

static struct pto_reply reset(void *self)
{
    (void)self;
    puts("@pto 0 trap 5");
    return (struct pto_reply){0};
}

static struct pto_reply set(void *self, const char *name, uint64_t index, uint64_t value)
{
    (void)self, (void)name, (void)index, (void)value;
    return (struct pto_reply){.status = PTO_UNSUPPORTED, .text = "two\nlines"};
}

static struct pto_reply step(void *self, unsigned length, uint64_t word)
{
    (void)self, (void)length;
    if (word == 0xdead)
        abort();
    if (word == 0x5100)
        pause();
    return (struct pto_reply){.status = word};
}

static struct pto_reply get(void *self, const char *name, uint64_t index)
{
    (void)self, (void)name;
    return (struct pto_reply){.unknown = index};
}

const struct pto_adapter pto_adapter_entry = {ABI,   "mock", RELEASE, open_core, free,
                                              reset, set,    step,    GET};
