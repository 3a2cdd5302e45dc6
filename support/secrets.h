/* What must not reach a file that others read. Each returned string belongs to the caller, and is
 * NULL for NULL. */
#ifndef SUPPORT_SECRETS_H
#define SUPPORT_SECRETS_H

/* The shell command with each NAME=value as NAME=${NAME?}, which asks the environment for it. */
char *hide_assignments(const char *command);

/* Text that a command's program wrote, without those values. The command may be NULL. */
char *hide_values(const char *text, const char *command);

/* Tells two commands apart that differ only in those values, and is too short and too slow to give
 * them away. NULL if there are none. */
char *fingerprint_values(const char *command, const char *salt);

/* The text with each absolute path cut to its last part. */
char *hide_folders(const char *text);

#endif
