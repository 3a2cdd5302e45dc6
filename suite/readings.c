#include "suite/readings.h"

#include "support/text.h"

int forbidden_reading(struct readings set)
{
    for (int reading = 0; reading < READING_COUNT; reading++)
        if (readings_have(set, reading) && !reading_info(reading).allowed)
            return reading;
    return -1;
}

char *reading_names(struct readings set)
{
    char *text;
    size_t size;
    FILE *stream = allocated(open_memstream(&text, &size));
    for (int reading = 0; reading < READING_COUNT; reading++)
        if (readings_have(set, reading))
            fprintf(stream, "%s%s", ftell(stream) ? ", " : "", reading_info(reading).name);
    fclose(stream);
    return text;
}

char *ruling_text(enum reading forbidden)
{
    struct reading_info reading = reading_info(forbidden);
    struct erratum_info erratum = erratum_info(reading.erratum);
    return format("%s, which erratum %u rules out (%s)", reading.name, erratum.number,
                  erratum.evidence);
}
