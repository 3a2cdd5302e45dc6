/* Ctrl-C and its kin ask a run to stop, so that it can end its children and write its report. */
#ifndef SUPPORT_INTERRUPT_H
#define SUPPORT_INTERRUPT_H

#include <stdbool.h>

void catch_interrupts(void);

/* Stops the run as a signal would. */
void interrupt_run(void);
bool interrupted(void);

/* Readable once interrupted, for poll. Negative before catch_interrupts. */
int interrupt_descriptor(void);

/* Seconds on a clock that never steps. */
double seconds_now(void);

/* The same clock, much cheaper to read and up to 10 ms behind. */
double rough_seconds_now(void);

#endif
