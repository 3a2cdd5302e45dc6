/* Programs as ELF files, through libelf. */
#ifndef RUNNER_IMAGE_ELF_H
#define RUNNER_IMAGE_ELF_H

#include <stdio.h>

#include "isa/release.h"
#include "runner/image/program.h"

enum { ELF_MACHINE_PTO = 0xe9, ELF_NOTE_ISA_IDENTITY = 1 };

#define ELF_NOTE_NAME "PTO"
#define ELF_ISA_IDENTITY                                                                           \
    "{\"encoding_abi\":\"" ISA_ENCODING_ABI                                                        \
    "\",\"encoding_projection_sha256\":\"" ISA_ENCODING_SHA256 "\",\"release\":\"" ISA_RELEASE     \
    "\"}"

#define ELF_RESULT_SYMBOL "pto_result"
#define ELF_FINISHER_SYMBOL "pto_finisher"

/* Complains and leaves the program empty if the file is no executable for this release. */
bool read_elf(const char *path, struct program *program);

/* To a regular file. The segments are in the order of their addresses. */
bool write_elf(FILE *stream, const struct program *program);

#endif
