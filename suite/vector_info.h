/* What a report keeps of a vector. */
#ifndef SUITE_VECTOR_INFO_H
#define SUITE_VECTOR_INFO_H

struct vector_info {
    const char *id, *path, *summary, *sha256;
    const char *kind, *inner; /* may be NULL */
    const char **mnemonics;   /* ends with NULL */
};

#endif
