/* Programs as ELF files, through libelf. libpto reads them. */
#ifndef PROGRAM_ELF_WRITER_H
#define PROGRAM_ELF_WRITER_H

#include <stdio.h>

#include "isa/release.h"
#include "program/program.h"

/* To a regular file. The segments are in the order of their addresses. */
bool write_elf(FILE *stream, const struct program *program);

#endif
