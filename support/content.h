/* What a file that is about to be replaced seems to hold. */
#ifndef SUPPORT_CONTENT_H
#define SUPPORT_CONTENT_H

enum content {
    CONTENT_UNKNOWN, /* or nothing */
    CONTENT_RESULT,  /* of pto-avs, and no command's only source of anything */
    CONTENT_COUNTS,  /* of coverage, that were not merged from others */
    CONTENT_REPORT,
    CONTENT_SHARD,
    CONTENT_TRACE, /* a core's may have taken all night */
    CONTENT_CHECKPOINT,
    CONTENT_PROGRAM, /* for PTO; any other is an input */
    CONTENT_INPUT
};

/* `what` gets a description, as in "a journal". */
enum content content_of(const char *path, const char **what);

#endif
