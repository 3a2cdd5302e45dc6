/* A release of PTO: its identity, and the tables that give its words a meaning. */
#ifndef ISA_RELEASE_H
#define ISA_RELEASE_H

#include "isa/form.h"
#include "isa/system_register.h"

/* For text that is put together when the program is compiled. */
#define ISA_RELEASE "0.58.3"
#define ISA_ENCODING_ABI "pto-isa-0.58.3-mode-function-v1"
#define ISA_ENCODING_SHA256 "8a48b80e04484c70870f155bf9efc79d2a805cf99e809f4e4e8a7e6a7eb34172"
#define ISA_NUMERIC_PROFILE "pto-hardware-numeric-0.58.3-ieee-v1"

/* An executable's e_machine, and the type and owner of the note that holds its release's identity.
 */
enum { PTO_ELF_MACHINE = 0xe9, PTO_ELF_NOTE_TYPE = 1 };
#define PTO_ELF_NOTE_OWNER "PTO"
#define PTO_ELF_RESULT_SYMBOL "pto_result"
#define PTO_ELF_FINISHER_SYMBOL "pto_finisher"

struct release {
    char name[16];
    const char *encoding_abi, *encoding_sha256, *numeric_profile;
    const char *elf_identity;

    const struct form *forms;
    unsigned form_count;
    const struct form *(*decode)(struct instruction instruction);
    const struct system_register *(*system_register_at)(uint64_t address);
};

/* The one that the suite is for. */
extern const struct release bundled_release;

#define UNKNOWN_RELEASE "the only release is " ISA_RELEASE

/* NULL for a release that this kit does not describe. */
const struct release *release_named(const char *name);

#endif
