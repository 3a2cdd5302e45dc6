/* Runs an ELF file and prints the record of each step.
 *
 *     cc print_records.c $(pkg-config --cflags --libs libpto) -o print_records
 */
#include <inttypes.h>
#include <stdio.h>

#include <pto.h>

enum { STEP_LIMIT = 1000000 };

static void print_record(const struct pto_machine *machine, const struct pto_record *record)
{
    char text[128] = "";
    pto_disassemble(machine, record->word, record->length, text, sizeof text);
    printf("%" PRIx64 ": %s", record->tpc, text);
    for (unsigned i = 0; i < record->write_count; i++)
        printf("; r%u = 0x%" PRIx64, record->writes[i].selector, record->writes[i].value);
    for (unsigned i = 0; i < record->access_count; i++)
        printf("; %s 0x%" PRIx64 " at 0x%" PRIx64, record->accesses[i].store ? "stored" : "loaded",
               record->accesses[i].data, record->accesses[i].address);
    for (unsigned i = 0; i < record->tile_count; i++)
        printf("; made tile %u", record->tiles[i].tile);
    if (record->block_events & PTO_BLOCK_BRANCHED)
        printf("; branched to 0x%" PRIx64, record->next_tpc);
    if (record->trap.fault)
        printf("; trap %u", record->trap.number);
    putchar('\n');
}

int main(int argc, char **argv)
{
    struct pto_machine *machine;
    const char *why = "usage: print_records ELF";
    if (argc != 2 || pto_create("0.58.3", NULL, &machine, &why) != PTO_SUCCESS) {
        fprintf(stderr, "%s\n", why);
        return 2;
    }
    const struct pto_record *record = pto_last_record(machine);
    enum pto_result result = pto_load_elf(machine, argv[1]);
    while (result == PTO_SUCCESS && !record->finished && pto_step_count(machine) < STEP_LIMIT)
        if ((result = pto_step(machine, &record)) == PTO_SUCCESS)
            print_record(machine, record);
    if (result != PTO_SUCCESS)
        fprintf(stderr, "%s: %s\n", argv[1], pto_why(machine));
    bool passed = record->finished && (uint16_t)record->finish == PTO_FINISH_PASS;
    pto_destroy(machine);
    return passed ? 0 : 1;
}
