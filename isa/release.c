#include "isa/release.h"

#include <string.h>

const struct release bundled_release = {
    .name = ISA_RELEASE,
    .encoding_abi = ISA_ENCODING_ABI,
    .encoding_sha256 = ISA_ENCODING_SHA256,
    .numeric_profile = ISA_NUMERIC_PROFILE,
    .elf_identity = "{\"encoding_abi\":\"" ISA_ENCODING_ABI
                    "\",\"encoding_projection_sha256\":\"" ISA_ENCODING_SHA256
                    "\",\"release\":\"" ISA_RELEASE "\"}",
    .forms = forms,
    .form_count = FORM_COUNT,
    .decode = decode,
    .system_register_at = system_register_at,
};

const struct release *release_named(const char *name)
{
    return strcmp(name, bundled_release.name) ? NULL : &bundled_release;
}
