/* What bindings/systemverilog/pto_lockstep_pkg.sv imports, in the types of DPI-C. Each
 * that makes something returns NULL on failure, and `why` then says why. */
#ifndef MODEL_COMPARE_DPI_H
#define MODEL_COMPARE_DPI_H

#include "model/pto.h"

/* svLogicVecVal: 32 bits of a four-state vector. */
struct logic_word {
    uint32_t value, unknown;
};

struct pto_machine *pto_dpi_load(const char *release, const char *elf, const char **why);

/* False past the file's last segment, or if it cannot be read. */
int pto_dpi_segment(const char *release, const char *elf, unsigned index, uint64_t *address,
                    uint64_t *size);

/* These return false if there is no such state. */
int pto_dpi_get(struct pto_machine *machine, const char *name, uint64_t index, uint64_t *value);
int pto_dpi_set(struct pto_machine *machine, const char *name, uint64_t index, uint64_t value);

/* Starts from the machine or, if that is NULL, from the checkpoint. `ignored` has the names of
 * fields with commas between them. A `stop_pc` of all ones is none. */
struct pto_lockstep *pto_dpi_start(const char *release, struct pto_machine *machine,
                                   const char *checkpoint, const char *readings,
                                   const char *ignored, unsigned context, int loose_markers,
                                   uint64_t stop_pc, const char **why);

/* These take the package's pto_retired_t: in pieces, which is faster, or whole if it has x or z
 * bits. `rest` has the members before pc. An `order` of all ones is none. */
int pto_dpi_retire(struct pto_lockstep *lockstep, uint64_t cycle, uint64_t order, uint64_t pc,
                   uint64_t next_pc, uint64_t insn, uint64_t wb_data, uint64_t mem_addr,
                   uint64_t mem_wdata, uint64_t mem_rdata, uint64_t traparg0, uint32_t rest);
int pto_dpi_retire_unknown(struct pto_lockstep *lockstep, uint64_t cycle, uint64_t order,
                           const struct logic_word *retired);

int pto_dpi_tile_element(struct pto_lockstep *lockstep, uint64_t cycle, unsigned result,
                         uint64_t index, uint64_t element);

const char *pto_dpi_details(struct pto_lockstep *lockstep);
const char *pto_dpi_summary(struct pto_lockstep *lockstep);

/* A simulator declares each import with its own types, which would clash with those of pto.h in a
 * testbench that includes both. So these have names of their own. */
int pto_dpi_interrupt(struct pto_lockstep *lockstep, uint64_t cycle, uint64_t pc, unsigned id);
int pto_dpi_raise(struct pto_lockstep *lockstep, uint64_t cycle, uint64_t pc, unsigned number,
                  uint64_t argument);
int pto_dpi_device_value(struct pto_lockstep *lockstep, uint64_t address, unsigned size,
                         uint64_t value);
int pto_dpi_device_range(struct pto_lockstep *lockstep, uint64_t first, uint64_t last);
int pto_dpi_write_memory(struct pto_lockstep *lockstep, uint64_t address, unsigned size,
                         uint64_t value);
int pto_dpi_clocks(struct pto_lockstep *lockstep, uint64_t time, uint64_t cycles);
int pto_dpi_finish(struct pto_lockstep *lockstep);
struct pto_machine *pto_dpi_model(struct pto_lockstep *lockstep);
int pto_dpi_save(struct pto_lockstep *lockstep, const char *path, const char **why);
void pto_dpi_close(struct pto_lockstep *lockstep);
void pto_dpi_unload(struct pto_machine *machine);

#endif
