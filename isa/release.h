/* A release of PTO: its identity, and the tables that give its words a meaning. */
#ifndef ISA_RELEASE_H
#define ISA_RELEASE_H

#include "isa/form.h"
#include "isa/system_register.h"

/* An executable's e_machine, and the type and owner of the note that holds its release's identity.
 */
enum { PTO_ELF_MACHINE = 0xe9, PTO_ELF_NOTE_TYPE = 1 };
#define PTO_ELF_NOTE_OWNER "PTO"
#define PTO_ELF_RESULT_SYMBOL "pto_result"
#define PTO_ELF_FINISHER_SYMBOL "pto_finisher"
#define PTO_ELF_CONSOLE_SYMBOL "pto_console"

struct release {
    char name[16];
    const char *encoding_abi, *encoding_sha256, *numeric_profile;
    const char *elf_identity;
    const char *other_elf_identity; /* why a file that holds another is refused */

    const struct form *forms;
    unsigned form_count;
    const struct form *(*decode)(struct instruction instruction);
    const struct system_register *(*system_register_at)(uint64_t address);
};

/* The one that the suite is for. */
extern const struct release bundled_release;

/* Says which releases there are. */
extern const char unknown_release[];

/* NULL for a release that this kit does not describe. */
const struct release *release_named(const char *name);

#endif
