/* An adapter as a pipe target. */
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "adapters/pipe/pipe.h"
#include "adapters/pipe/protocol.h"
#include "support/text.h"

enum { INPUT_BYTES = 1 << 16 };

struct server {
    const struct pto_adapter *adapter;
    void *instance;
    const char *refusal;
    FILE *output;
    bool has_quit;
    char greeting[400];
};

static struct pto_reply refuse(const char *why)
{
    return (struct pto_reply){.status = PTO_ERROR, .text = why};
}

static struct pto_reply perform(struct server *server, enum verb verb, const char *name,
                                uint64_t index, uint64_t value)
{
    const struct pto_adapter *adapter = server->adapter;
    server->has_quit = verb == VERB_QUIT;
    if (server->refusal)
        return refuse(server->refusal);
    switch (verb) {
    case VERB_HELLO:
        snprintf(server->greeting, sizeof server->greeting, "name=%.200s isa=%.40s", adapter->name,
                 adapter->isa);
        return (struct pto_reply){.value = PROTOCOL_VERSION, .text = server->greeting};
    case VERB_RESET:
        return adapter->reset(server->instance);
    case VERB_SET:
        return adapter->set(server->instance, name, index, value);
    case VERB_GET:
        return adapter->get(server->instance, name, index);
    case VERB_STEP:
        if (index < 2 || index > 8 || index % 2 || (index < 8 && value >> 8 * index))
            return refuse("a step takes a length of 2, 4, 6 or 8 bytes, and a word that fits it");
        return adapter->step(server->instance, index, value);
    default:
        return (struct pto_reply){.status = PTO_OK};
    }
}

static struct pto_reply answer(struct server *server, char *line, uint64_t *sequence)
{
    static const char *const shape =
        "a request is 'SEQ VERB NAME INDEX VALUE', with numbers in hex";
    const char *at = line;
    uint64_t index, value;
    if (!take_hex(&at, sequence, NULL))
        return refuse(shape);
    int verb = take_name(&at, verb_names, VERB_COUNT);
    if (verb < 0)
        return refuse("unknown verb");
    char *name = line + (skip_field_gap(at) - line), *name_end = name;
    while (*name_end && *name_end != ' ' && *name_end != '\t')
        name_end++;
    at = name_end;
    if (!take_hex(&at, &index, NULL) || !take_hex(&at, &value, NULL) || *skip_field_gap(at))
        return refuse(shape);
    *name_end = '\0';
    return perform(server, verb, name, index, value);
}

static void serve_line(struct server *server, char *line)
{
    if (!*skip_field_gap(line))
        return;
    uint64_t sequence = 0;
    struct pto_reply reply = answer(server, line, &sequence);
    if ((unsigned)reply.status > PTO_ERROR)
        reply = refuse("the adapter returned a status that the ABI does not have");
    char head[LONGEST_REPLY_HEAD];
    char *end = put_reply_head(
        head, sequence, (struct reply){reply.value, reply.unknown, reply.status, BASIS_OBSERVED});
    fwrite_unlocked(head, 1, end - head, server->output);
    if (reply.text) {
        putc_unlocked(' ', server->output);
        print_line_safely(server->output, reply.text);
    }
    putc_unlocked('\n', server->output);
}

static bool serve_input(struct server *server)
{
    static char input[INPUT_BYTES + 1];
    size_t length = 0;
    for (ssize_t got = 1; got && !server->has_quit;) {
        if (length == INPUT_BYTES)
            return complain("a request is longer than the limit of %d bytes", INPUT_BYTES);
        got = read(STDIN_FILENO, input + length, INPUT_BYTES - length);
        if (got < 0)
            return complain("cannot read requests: %m");
        length += got;
        if (!got)
            input[length++] = '\n';
        char *line = input;
        for (char *end; !server->has_quit && (end = memchr(line, '\n', input + length - line));
             line = end + 1) {
            *end = '\0';
            serve_line(server, line);
        }
        length -= line - input;
        memmove(input, line, length);
        if (fflush(server->output))
            return complain("cannot write replies: %m");
    }
    return true;
}

static FILE *pending_replies;

/* It is the adapter that crashes, between two replies, so the stream is in good order. */
static void send_replies_and_die(int signal_number)
{
    fflush_unlocked(pending_replies);
    raise(signal_number);
}

/* The first request with no reply then tells the runner which step was fatal. An adapter that has
 * handlers of its own keeps them. */
static void send_replies_on_a_crash(FILE *output)
{
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    struct sigaction ours = {.sa_handler = send_replies_and_die, .sa_flags = SA_RESETHAND}, theirs;
    pending_replies = output;
    for (size_t i = 0; i < COUNT_OF(fatal); i++)
        if (!sigaction(fatal[i], NULL, &theirs) && theirs.sa_handler == SIG_DFL)
            sigaction(fatal[i], &ours, NULL);
}

bool serve_adapter(const struct pto_adapter *adapter, void *instance, const char *refusal,
                   FILE *output)
{
    static char buffer[INPUT_BYTES];
    setvbuf(output, buffer, _IOFBF, sizeof buffer);
    struct server server = {
        .adapter = adapter, .instance = instance, .refusal = refusal, .output = output};
    if (!refusal && !instance)
        server.refusal = "the adapter's open failed";
    send_replies_on_a_crash(output);
    bool served = serve_input(&server);
    if (server.instance)
        adapter->close(server.instance);
    pending_replies = stderr; /* the caller may close the output */
    return served && !server.refusal;
}
