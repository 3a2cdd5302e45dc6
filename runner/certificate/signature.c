/* Signatures are those of `ssh-keygen -Y`, over the manifest. */
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runner/certificate/certificate.h"
#include "support/file.h"

#define NAMESPACE "pto-avs"

/* Any other failure says nothing of the signature: one too old for -Y exits with 1, and before
 * glibc 2.24 one that is missing exits with 127. */
enum { STATUS_REFUSED = 255 };

/* `input` may be NULL. What it prints goes to standard error, since standard output may be TAP. */
static enum signature ssh_keygen(const char *const *arguments, const char *input)
{
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    if (input)
        posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, input, O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&streams, STDERR_FILENO, STDOUT_FILENO);
    pid_t pid;
    int status = -1, problem = posix_spawnp(&pid, arguments[0], &streams, NULL,
                                            (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&streams);
    if (!problem)
        waitpid(pid, &status, 0);
    if (!status)
        return SIGNATURE_GOOD;
    if (WIFEXITED(status) && WEXITSTATUS(status) == STATUS_REFUSED)
        return SIGNATURE_BAD;
    complain("ssh-keygen, of OpenSSH 8.1 or later, is missing or does not run%s%s",
             problem ? ": " : "", problem ? strerror(problem) : "");
    return SIGNATURE_UNCHECKED;
}

bool sign_manifest(const char *folder, const char *key)
{
    char *manifest = format("%s/" MANIFEST_FILE, folder);
    bool made = ssh_keygen((const char *[]){"ssh-keygen", "-q", "-Y", "sign", "-n", NAMESPACE, "-f",
                                            key, "--", manifest, NULL},
                           NULL) == SIGNATURE_GOOD;
    free(manifest);
    return made || complain("the certificate is complete, but could not be signed with %s", key);
}

static enum signature check_file(const char *manifest, const char *signature, const char *signers,
                                 const char *signer)
{
    const char *by_signer[] = {"ssh-keygen", "-Y", "verify", "-n", NAMESPACE, "-s",
                               signature,    "-f", signers,  "-I", signer,    NULL};
    const char *by_anyone[] = {"ssh-keygen", "-q",      "-Y", "check-novalidate", "-n", NAMESPACE,
                               "-s",         signature, NULL};
    enum signature found = ssh_keygen(signers ? by_signer : by_anyone, manifest);
    if (found == SIGNATURE_BAD && signers)
        complain("the certificate is not signed by %s", signer);
    else if (found == SIGNATURE_BAD)
        complain("the signature does not fit the manifest");
    return found;
}

enum signature check_signature(const char *folder, const char *signers, const char *signer)
{
    char *manifest = format("%s/" MANIFEST_FILE, folder),
         *signature = format("%s/" SIGNATURE_FILE, folder);
    enum signature found = SIGNATURE_BAD;
    if (file_has_content(signature))
        found = check_file(manifest, signature, signers, signer);
    else if (!access(signature, F_OK))
        complain("%s is empty or not a plain file", signature);
    else if (signers)
        complain("the certificate is not signed");
    else
        found = SIGNATURE_GOOD;
    free(manifest);
    free(signature);
    return found;
}
