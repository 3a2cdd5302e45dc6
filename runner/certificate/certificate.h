/* A certificate is a folder of evidence. docs/certification.md describes each file. */
#ifndef RUNNER_CERTIFICATE_CERTIFICATE_H
#define RUNNER_CERTIFICATE_CERTIFICATE_H

#include <jansson.h>

#include "runner/run/run.h"
#include "runner/select/released.h"

#define STATEMENT_FILE "certificate.json"
#define STATEMENT_TEXT_FILE "certificate.txt"
#define SUITE_FILE "suite.txt.gz"
#define FORMAT_1_SUITE_FILE "suite.txt"
#define PROFILE_FILE "profile.yaml"
#define WAIVERS_FILE "waivers.yaml"
#define TRANSCRIPT_FILE "transcript.jsonl"
#define MANIFEST_FILE "SHA256SUMS"
#define SIGNATURE_FILE "SHA256SUMS.sig"

enum { CERTIFICATE_FORMAT = 2 };

/* When and by what a certificate was written. */
struct issue {
    int format;
    const char *runner, *time;
};

/* Whether this pto-avs words a finding as the certificate's did. */
static inline bool is_our_wording(struct issue issue)
{
    return issue.format == CERTIFICATE_FORMAT && same_text(issue.runner, RUNNER_NAME);
}

/* issue.c */

struct issuer {
    const char *folder;
    const char *key; /* to sign with; may be NULL */
    LIST(struct draft) drafts;
};

/* Takes the folder, and copies the inputs of a prepared run, which may change while it runs. */
bool begin_certificate(struct issuer *self, const struct run *run);

/* Concludes the run and, if it came to a sound end, writes the folder. */
enum exit_status issue_certificate(struct issuer *self, struct run *run);

void issuer_free(struct issuer *self);

/* verify.c */

struct trust {
    const char *suite_path, *signers, *signer; /* each may be NULL */
    bool accepts_waivers;
};

enum exit_status verify_certificate(const char *folder, const struct trust *trust);

/* stored_reports.c: complains unless the folder's reports say what the judged one does. */
bool reports_follow(const char *folder, const struct report *judged, struct issue issue);

/* testable.c */

enum scope_check { CHECK_ANY_CASE, CHECK_MANDATORY_CASES, CHECK_FEATURES_ONLY };

/* Complains of what the profile declares and no case in its scope can test. Vectors of one's own
 * need not be about everything, so with them only what a wider scope would test counts. */
bool scope_is_testable(const struct selection *selection, enum scope_check check);

/* The same for a run that stands for the profile's whole scope, and true for any other. */
bool run_can_test_its_scope(const struct run *run);

/* statement.c. Verification makes the statement again and compares, so what it holds and how it is
 * printed are both part of the format. */

/* All that follows from the mandatory cases and their results. */
json_t *make_statement(const struct selection *selection, const struct report *report,
                       struct issue issue);

/* statement_text.c */
void print_statement(FILE *stream, const json_t *statement);

/* suite_copy.c: the vectors in one file, so that any later release can judge the transcript. */

/* False, after a complaint, if a file is no longer what was loaded. */
bool write_suite_copy(FILE *stream, const struct suite *suite);
bool load_suite_copy(struct suite *suite, const char *path);

/* manifest.c. These complain when they fail. */

/* Lists every file that is in the folder. */
bool write_manifest(const char *folder);
bool check_manifest(const char *folder);

/* signature.c */
bool sign_manifest(const char *folder, const char *key);

/* Unchecked, after a complaint, if the host has no ssh-keygen that can tell. */
enum signature { SIGNATURE_GOOD, SIGNATURE_BAD, SIGNATURE_UNCHECKED };

/* With no `signers`, checks only that the signature fits the manifest. */
enum signature check_signature(const char *folder, const char *signers, const char *signer);

#endif
