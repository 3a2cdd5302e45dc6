#include "adapters/image/attempt.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "adapters/image/commit_trace.h"
#include "program/slots.h"
#include "support/text.h"

/* No two programs are made in one nanosecond by one thread of one process. */
uint64_t fresh_seal(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    uint64_t seal = ((uint64_t)now.tv_sec * 1000000000 + now.tv_nsec) ^ (uint64_t)getpid() << 40 ^
                    (uintptr_t)&now << 16;
    seal *= UINT64_C(0x9e3779b97f4a7c15);
    return seal ^ seal >> 32;
}

static void take_result(struct attempt *attempt, const uint8_t *bytes, const struct board *board)
{
    const struct image *image = &attempt->image;
    for (size_t i = 0; i < image->leg_count; i++) {
        uint64_t *slots = read_slots(image->legs[i], bytes, image->seal + i, board);
        if (!slots)
            return;
        attempt->evidence[i] = (struct evidence){.kind = EVIDENCE_SLOTS, .slots = slots};
        bytes += (size_t)8 * image->legs[i]->results.slot_count;
    }
}

static void take_finish(struct attempt *attempt, uint32_t finish)
{
    const struct image *image = &attempt->image;
    attempt->check_failed = finish == PTO_FINISH_FAIL && image->leg_count > 1;
    if (attempt->check_failed)
        attempt->problem = format("the self-check failed");
    for (size_t i = 0; !attempt->check_failed && i < image->leg_count; i++) {
        bool failed = image->expects_likely ? image->legs[i]->results.likely_mismatch
                                            : finish == PTO_FINISH_FAIL;
        attempt->evidence[i].kind = failed ? EVIDENCE_FAILED : EVIDENCE_PASSED;
    }
}

/* 0x3333 decides a case only if it comes again where a stale status would be 0x5555. */
static struct launch launch_image(struct launcher *launcher, struct image *image)
{
    uint64_t instructions = image_instructions(image, launcher->board);
    struct launch ran = launch(launcher, &image->program, instructions, PTO_FINISH_FAIL);
    if (ran.problem || ran.finish != PTO_FINISH_FAIL || image->leg_count > 1)
        return ran;
    launch_free(&ran);
    ran = launch(launcher, &image->program, instructions, PTO_FINISH_PASS);
    if (!ran.problem && ran.finish != PTO_FINISH_FAIL)
        ran.problem = format("{status} is stale: it holds what the program before this one left");
    return ran;
}

static char *describe_bad_end(const struct attempt *attempt, const struct launch *ran)
{
    bool is_sealed = attempt->evidence[attempt->image.leg_count - 1].kind;
    if (ended_well(ran))
        return NULL;
    return is_sealed ? format("the command %s", ran->bad_exit)
                     : format("%s; the command %s", unsealed_text, ran->bad_exit);
}

struct attempt attempt_image(struct launcher *launcher, struct leg *const *legs, size_t count)
{
    struct attempt attempt = {.image = {.legs = legs,
                                        .leg_count = count,
                                        .seal = fresh_seal(),
                                        .expects_likely = count > 1},
                              .evidence = allocate(count, sizeof *attempt.evidence)};
    build_image(&attempt.image, launcher->board);
    struct launch ran = launch_image(launcher, &attempt.image);
    attempt.timed_out = ran.timed_out;
    attempt.problem = copy_text(ran.problem);
    if (!ran.problem && ran.result)
        take_result(&attempt, ran.result, launcher->board);
    else if (!ran.problem)
        take_finish(&attempt, ran.finish);
    if (!attempt.problem)
        attempt.problem = describe_bad_end(&attempt, &ran);
    if (!attempt.problem && launcher->paths[FILE_TRACE])
        take_commit_trace(&attempt, launcher->paths[FILE_TRACE], launcher->board);
    else if (count == 1 && !ran.is_control && launcher->paths[FILE_TRACE])
        locate_by_trace(&attempt, launcher->paths[FILE_TRACE], launcher->board);
    if (!attempt.log && went_wrong(&attempt))
        attempt.log = log_text(&launcher->log);
    launch_free(&ran);
    return attempt;
}

bool leg_went_wrong(const struct attempt *attempt, size_t index)
{
    const struct evidence *evidence = &attempt->evidence[index];
    const struct leg *leg = attempt->image.legs[index];
    if (evidence->kind == EVIDENCE_SLOTS)
        return !slots_are_explained(leg, evidence->slots);
    return !evidence->kind || (evidence->kind == EVIDENCE_FAILED) != leg->results.likely_mismatch;
}

bool went_wrong(const struct attempt *attempt)
{
    for (size_t i = 0; i < attempt->image.leg_count; i++)
        if (leg_went_wrong(attempt, i))
            return true;
    return attempt->problem;
}

void attempt_free(struct attempt *attempt)
{
    for (size_t i = 0; i < attempt->image.leg_count; i++)
        evidence_clear(&attempt->evidence[i]);
    free(attempt->evidence);
    free(attempt->problem);
    free(attempt->log);
    image_free(&attempt->image);
}
