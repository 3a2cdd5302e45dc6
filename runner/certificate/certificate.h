/* A certificate is a folder of evidence. docs/certification.md describes each file. */
#ifndef RUNNER_CERTIFICATE_CERTIFICATE_H
#define RUNNER_CERTIFICATE_CERTIFICATE_H

#include <jansson.h>

#include "runner/select/selection.h"

#define STATEMENT_FILE "certificate.json"
#define STATEMENT_TEXT_FILE "certificate.txt"
#define SUITE_FILE "suite.txt"
#define PROFILE_FILE "profile.yaml"
#define WAIVERS_FILE "waivers.yaml"
#define TRANSCRIPT_FILE "transcript.jsonl"
#define MANIFEST_FILE "SHA256SUMS"
#define SIGNATURE_FILE MANIFEST_FILE ".sig"

enum { CERTIFICATE_FORMAT = 1 };

/* statement.c. Verification makes the statement again and compares, so what it holds and how it is
 * printed are both part of the format. */

/* Waivers cannot make a pass of a run in which nothing passed. */
enum exit_status certificate_status(const struct report *report);

/* All that follows from the mandatory cases and their results. */
json_t *make_statement(const struct selection *selection, const struct report *report,
                       const char *runner, const char *issued);

/* statement_text.c */
void print_statement(FILE *stream, const json_t *statement);

/* suite_copy.c: the vectors in one file, so that any later release can judge the transcript. */

/* False, after a complaint, if a file is no longer what was loaded. */
bool write_suite_copy(FILE *stream, const struct suite *suite);
bool load_suite_copy(struct suite *suite, const char *path);

/* Whether a release of pto-avs bundled the suite with this digest. */
bool is_released_suite(const char *sha256);

/* manifest.c. These complain when they fail. */

/* Lists every file that is in the folder. */
bool write_manifest(const char *folder);
bool check_manifest(const char *folder);

/* signature.c */
bool sign_manifest(const char *folder, const char *key);

/* With no `signers`, checks only that the signature fits the manifest. */
bool check_signature(const char *folder, const char *signers, const char *signer);

#endif
