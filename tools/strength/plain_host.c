/* Linked ahead of the model, this makes it run as on a host with no vector unit. */
#include "model/numeric/lanes.h"

const struct float_unit *host_float_unit(void)
{
    return NULL;
}
