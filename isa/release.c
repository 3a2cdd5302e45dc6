#include "isa/release.h"

#include <string.h>

#define ISA_RELEASE "0.58.3"
#define ISA_ENCODING_ABI "pto-isa-0.58.3-mode-function-v1"
#define ISA_ENCODING_SHA256 "8a48b80e04484c70870f155bf9efc79d2a805cf99e809f4e4e8a7e6a7eb34172"

const char unknown_release[] = "the only release is " ISA_RELEASE;

const struct release bundled_release = {
    .name = ISA_RELEASE,
    .encoding_abi = ISA_ENCODING_ABI,
    .encoding_sha256 = ISA_ENCODING_SHA256,
    .numeric_profile = "pto-hardware-numeric-0.58.3-ieee-v1",
    .elf_identity = "{\"encoding_abi\":\"" ISA_ENCODING_ABI
                    "\",\"encoding_projection_sha256\":\"" ISA_ENCODING_SHA256
                    "\",\"release\":\"" ISA_RELEASE "\"}",
    .other_elf_identity = "its .note.pto.isa is not that of PTO " ISA_RELEASE,
    .forms = forms,
    .form_count = FORM_COUNT,
    .decode = decode,
    .system_register_at = system_register_at,
};

const struct release *release_named(const char *name)
{
    return strcmp(name, bundled_release.name) ? NULL : &bundled_release;
}
