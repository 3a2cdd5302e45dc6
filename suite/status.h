/* What becomes of a case. */
#ifndef SUITE_STATUS_H
#define SUITE_STATUS_H

enum status {
    STATUS_PASS,
    STATUS_FAIL,
    STATUS_ERROR,
    STATUS_UNSUPPORTED,
    STATUS_NOT_RUN,
    STATUS_DISPUTED,
    STATUS_COUNT
};

#endif
