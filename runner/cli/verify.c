#include <sys/stat.h>
#include <unistd.h>

#include "runner/certificate/certificate.h"
#include "runner/cli/commands.h"

/* A slip in the command line must not read as a verdict on the evidence. */
static bool can_read(const char *flag, const char *path)
{
    return !path || !access(path, R_OK) || complain("%s %s: %m", flag, path);
}

enum exit_status verify_command(struct command_line *line)
{
    struct trust trust = {0};
    struct stat status;
    ADD_FLAG(line, "--signers", "FILE", "demand a signature by a key in this allowed-signers file",
             .text = &trust.signers, .use = USE_READ);
    ADD_FLAG(line, "--signer", "NAME", "the principal in that file", .text = &trust.signer);
    ADD_FLAG(line, "--suite", "PATH", "trust these vectors, not the released suites",
             .text = &trust.suite_path, .use = USE_READ);
    ADD_FLAG(line, "--accept-waivers", NULL, "pass a certificate that has waivers",
             .on = &trust.accepts_waivers);
    if (!parse_flags(line, 1, 1))
        return EXIT_BAD_INPUT;
    const char *folder = line->operands.items[0];
    bool usable =
        (!trust.signers == !trust.signer || complain("--signers and --signer go together")) &&
        can_read("--signers", trust.signers) && can_read("--suite", trust.suite_path) &&
        ((!stat(folder, &status) && S_ISDIR(status.st_mode)) ||
         complain("%s is not a folder", folder));
    return usable ? verify_certificate(folder, &trust) : EXIT_BAD_INPUT;
}
