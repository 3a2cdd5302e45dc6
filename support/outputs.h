/* The files that this process reads and writes. Each is declared before any is touched, so that no
 * output replaces an input, another output or evidence, and none keeps an older result. A flag with
 * a `use` declares its file; so do operands and loaded vectors. */
#ifndef SUPPORT_OUTPUTS_H
#define SUPPORT_OUTPUTS_H

#include <stdbool.h>

enum file_use {
    USE_NONE,
    USE_READ,
    USE_RUN,              /* a shell command, any word of which may name an input */
    USE_WRITE,            /* replaced whole */
    USE_WRITE_SUM,        /* likewise, but it may not replace the coverage of a run */
    USE_WRITE_PROGRAM,    /* likewise, and it may replace an ELF file for PTO */
    USE_WRITE_TRACE,      /* likewise, and it may replace a trace */
    USE_WRITE_CHECKPOINT, /* likewise, and it may replace a checkpoint */
    USE_WRITE_REPORT,     /* likewise, and it may replace a JSON report */
    USE_WRITE_MERGED,     /* likewise, but not the report of a shard */
    USE_APPEND,           /* a log */
    USE_UPDATE,           /* read and then written, by code that checks what it holds */
    USE_ADD_TO,           /* a folder that gets new files among any others */
    USE_FILL              /* a folder that must hold nothing else */
};

/* The path may be NULL. */
void declare_file(const char *path, enum file_use use);

/* Checks all that is declared, and complains of each output that is not safe to write. From each
 * one that is, removes what pto-avs once wrote there, so that no ending leaves it to be misread. */
bool check_outputs(void);

/* Call it once every input is declared. The same, and if all is well removes whatever else the
 * outputs hold. */
bool begin_outputs(void);

void forget_files(void);

#endif
