#include "suite/exchange.h"

#include <stdlib.h>
#include <string.h>

#include "suite/suite.h"

enum { LONGEST_REMARK = 1000 };

void exchange_restart(struct exchange *exchange)
{
    free(exchange->remark);
    free(exchange->problem);
    free(exchange->log);
    exchange->remark = exchange->problem = exchange->log = NULL;
    exchange->replies.count = 0;
    exchange->must_last = false;
    exchange->outcome = OUTCOME_NOT_RUN;
}

void exchange_reply(struct exchange *exchange, struct reply reply, const char *text)
{
    bool optional = exchange->requests.items[exchange->replies.count].optional;
    bool refused = reply.status == REPLY_ERROR || (reply.status == REPLY_UNSUPPORTED && !optional);
    if (refused && !exchange->remark)
        exchange->remark = printable(text ? text : "", text ? strnlen(text, LONGEST_REMARK) : 0);
    APPEND(exchange->replies) = reply;
    if (exchange_complete(exchange))
        exchange->outcome = OUTCOME_ANSWERED;
}

void exchange_abandon(struct exchange *exchange, enum outcome outcome, char *problem)
{
    free(exchange->problem);
    exchange->problem = problem;
    exchange->outcome = outcome;
}

void exchange_break(struct exchange *exchange, char *problem)
{
    if (exchange->test->parent)
        exchange->replies.count = 0;
    exchange->must_last = false;
    exchange_abandon(exchange, OUTCOME_BROKEN, problem);
}

void exchange_free(struct exchange *exchange)
{
    exchange_restart(exchange);
    free(exchange->requests.items);
    free(exchange->replies.items);
    *exchange = (struct exchange){0};
}
