#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "isa/release.h"
#include "reports/result.h"
#include "runner/cli/commands.h"
#include "support/keeper.h"

static const struct command commands[] = {
#define COMMAND(name, synopsis, summary) {#name, synopsis, summary, name##_command},
#include "runner/cli/commands.def"
#undef COMMAND
};

static void print_usage(FILE *stream)
{
    fprintf(stream, "Usage: pto-avs COMMAND [ARGUMENT...]\nA conformance runner for PTO %s.\n\n",
            bundled_release.name);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(stream, "  %-10s%s\n", commands[i].name, commands[i].summary);
    fputs("\n'pto-avs COMMAND --help' lists a command's flags.\n"
          "Exit status: 0 passed, 1 failed, 2 bad input, 3 a case has no verdict.\n",
          stream);
}

static enum exit_status dispatch(char **arguments)
{
    const char *name = arguments[1];
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(commands[i].name, name) != 0)
            continue;
        struct command_line line = {
            .program = arguments[0], .command = &commands[i], .arguments = arguments + 2};
        enum exit_status status = commands[i].run(&line);
        command_line_free(&line);
        return status;
    }
    if (!strcmp(name, "--version")) {
        printf(RUNNER_NAME ", for PTO %s\n", bundled_release.name);
    } else if (!strcmp(name, "--help") || !strcmp(name, "-h") || !strcmp(name, "help")) {
        print_usage(stdout);
    } else {
        complain("there is no command '%s'; see 'pto-avs --help'", name);
        return EXIT_BAD_INPUT;
    }
    return EXIT_PASSED;
}

/* Else the next file to be opened would get a closed stream's text. Using one still fails. */
static void hold_closed_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

int main(int count, char **arguments)
{
    if (same_text(arguments[0], KEEPER_NAME))
        run_keeper();
    hold_closed_streams();
    if (count < 2) {
        print_usage(stderr);
        return EXIT_BAD_INPUT;
    }
    enum exit_status status = dispatch(arguments);
    if (!fflush(stdout) && !ferror(stdout))
        return status;
    complain("cannot write to standard output");
    return status == EXIT_PASSED ? EXIT_NO_VERDICT : status;
}
