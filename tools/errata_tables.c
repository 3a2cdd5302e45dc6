/* Prints the register of errata as Markdown, for tools/errata-page. */
#include <stdio.h>
#include <string.h>

#include "isa/errata.h"

static void print_erratum(struct erratum_info erratum)
{
    printf("| %u | %s. %s | ", erratum.number, erratum.finding, erratum.evidence);
    for (enum reading each = erratum.first; each < erratum.end; each++) {
        struct reading_info reading = reading_info(each);
        printf("%s%s`%s`%s%s: %s", each == erratum.first ? "" : "<br>", reading.allowed ? "" : "~~",
               reading.name, reading.allowed ? "" : "~~",
               reading.in_asl_set && !reading.is_default ? " (`asl`)" : "", reading.meaning);
    }
    puts(erratum.by_operation ? "<br>A core may choose for each operation |" : " |");
}

static bool opens_area(enum erratum erratum)
{
    for (enum erratum earlier = 0; earlier < erratum; earlier++)
        if (strcmp(erratum_info(earlier).area, erratum_info(erratum).area) == 0)
            return false;
    return true;
}

int main(void)
{
    for (enum erratum first = 0; first < ERRATUM_COUNT; first++) {
        if (!opens_area(first))
            continue;
        const char *area = erratum_info(first).area;
        printf("\n## %s\n\n| # | Finding and evidence | Readings |\n|---|---|---|\n", area);
        for (enum erratum each = first; each < ERRATUM_COUNT; each++)
            if (strcmp(erratum_info(each).area, area) == 0)
                print_erratum(erratum_info(each));
    }
    return 0;
}
