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

/* `input` may be NULL. What it prints goes to standard error, since standard output may be TAP. */
static bool ssh_keygen(const char *const *arguments, const char *input)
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
    if (problem)
        return complain("cannot run ssh-keygen: %s", strerror(problem));
    waitpid(pid, &status, 0);
    return !status;
}

bool sign_manifest(const char *folder, const char *key)
{
    char *manifest = format("%s/" MANIFEST_FILE, folder);
    bool made = ssh_keygen((const char *[]){"ssh-keygen", "-q", "-Y", "sign", "-n", NAMESPACE, "-f",
                                            key, "--", manifest, NULL},
                           NULL);
    free(manifest);
    return made || complain("the certificate is complete, but could not be signed with %s", key);
}

bool check_signature(const char *folder, const char *signers, const char *signer)
{
    char *manifest = format("%s/" MANIFEST_FILE, folder),
         *signature = format("%s/" SIGNATURE_FILE, folder);
    bool good = !signers;
    if (access(signature, F_OK))
        good = good || complain("the certificate is not signed");
    else if (!file_has_content(signature))
        good = complain("%s is empty or not a plain file", signature);
    else if (signers)
        good = ssh_keygen((const char *[]){"ssh-keygen", "-Y", "verify", "-n", NAMESPACE, "-s",
                                           signature, "-f", signers, "-I", signer, NULL},
                          manifest) ||
               complain("the certificate is not signed by %s", signer);
    else
        good = ssh_keygen((const char *[]){"ssh-keygen", "-q", "-Y", "check-novalidate", "-n",
                                           NAMESPACE, "-s", signature, NULL},
                          manifest) ||
               complain("the signature does not fit the manifest");
    free(manifest);
    free(signature);
    return good;
}
