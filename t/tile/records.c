/* Answers requests as `serve` does, from libpto, and adds what a step's record says: its errata as
 * the value, and as the text its open values, open flags, open stores and tiles made. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "isa/release.h"
#include "model/pto.h"

static void step(struct pto_machine *machine, uint64_t word, unsigned length)
{
    const struct pto_record *record;
    if (pto_execute(machine, word, length, &record)) {
        puts("error 0");
        return;
    }
    bool open_stores = false;
    for (unsigned i = 0; i < record->range_count; i++)
        open_stores |= record->ranges[i].open;
    printf("%s %" PRIx64 " %u %u %u", record->trap.fault ? "trap" : "ok", record->errata,
           record->open, record->open_flags, open_stores);
    for (const struct pto_tile_made *made = record->tiles;
         made < record->tiles + record->tile_count; made++)
        printf(" %u %u %u", made->tile, made->open, made->steps);
    putchar('\n');
}

static void ask(struct pto_machine *machine, const char *verb, const char *name, uint64_t index,
                uint64_t given)
{
    uint64_t value = 0;
    enum pto_result result = !strcmp(verb, "reset")      ? pto_reset(machine)
                             : !strcmp(verb, "readings") ? pto_set_readings(machine, name)
                             : !strcmp(verb, "set")
                                 ? pto_set(machine, pto_state(name), index, given)
                                 : pto_get(machine, pto_state(name), index, &value);
    if (result == PTO_UNDEFINED)
        puts("ok x");
    else
        printf("%s %" PRIx64 "\n", result ? "unsupported" : "ok", value);
}

int main(void)
{
    struct pto_machine *machine;
    if (pto_create(bundled_release.name, NULL, &machine, NULL))
        return 2;
    char verb[16], name[256];
    for (uint64_t number, index, value; scanf("%" SCNx64 " %15s %255s %" SCNx64 " %" SCNx64,
                                              &number, verb, name, &index, &value) == 5;) {
        printf("@pto %" PRIx64 " ", number);
        if (!strcmp(verb, "step"))
            step(machine, value, index);
        else
            ask(machine, verb, name, index, value);
    }
    pto_destroy(machine);
    return 0;
}
