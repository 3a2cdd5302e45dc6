/* The long check: every 16-bit and 32-bit word against the scan. */
#include "t/isa/scan.h"
#include "t/lib/tap.h"

static void check_length(unsigned length)
{
    static struct scan scan;
    uint64_t words = 0, decoded = 0, wrong = 0;
    for (uint64_t low = 0; low <= 0xffff; low++) {
        scan_prepare(&scan, length, 0xffff, low);
        for (uint64_t word = low; word <= length_mask(length); word += 0x10000) {
            const struct form *form = decode((struct instruction){word, length});
            words++;
            decoded += form != NULL;
            if (!scan_agrees(&scan, word, form) && !wrong++)
                printf("# first at 0x%" PRIx64 "\n", word);
        }
    }
    tap_ok(!wrong && decoded,
           "%" PRIu64 " words of %u bits: %" PRIu64 " decode, %" PRIu64 " disagree", words,
           8 * length, decoded, wrong);
}

int main(void)
{
    check_length(2);
    check_length(4);
    return tap_done();
}
