/* Standard output during a run: TAP, or on a terminal progress and a short summary. */
#ifndef REPORTS_CONSOLE_H
#define REPORTS_CONSOLE_H

#include "reports/result.h"

struct console {
    const struct report *report;
    bool is_terminal;
    size_t problems; /* cases so far that block a pass */
    double last_drawn;
};

void console_begin(struct console *console, const struct report *report);

/* Shows the cases from `first` up to `end`. False once standard output cannot be written. */
bool console_show(struct console *console, size_t first, size_t end);
bool console_end(struct console *console);

#endif
