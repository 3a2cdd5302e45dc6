/* The assembler and the disassembler. The literal words were put together from the catalog. */
#include "isa/assembler.h"
#include "isa/syntax.h"
#include "t/isa/scan.h"
#include "t/lib/tap.h"

#include <stdlib.h>
#include <string.h>

struct example {
    const char *text, *word;
};

static const struct example printed[] = {
    {"BSTART.TLOAD U32", "0xc8011181"},
    {"BSTART.TLOAD 15", "0x78011181"},
    {"BSTART.TMOV.S2L.EXTRACT U8", "0xd8c11181"},
    {"BSTART.VEC TADDS, FP32", "0x0a019181"},
    {"BSTART.SFU TDIV, FP16", "0x20319181"},
    {"BSTART.TEPL 0, 5, S8", "0x98519181"},
    {"BSTART.STD COND, -8", "0xfffe3001"},
    {"BSTART.STD FALL, 2", "0x00009001"},
    {"BSTART.CALL 4094, 64, ->ra", "0x57d67ff2"},
    {"C.BSTART.FP IND", "0x2880"},
    {"B.DATR NORM, U64, Zero, cmode0, rmode0", "0x01801023"},
    {"B.DATR NZ2ZN, BF16, Min, cmode3, rmode3, sat", "0x74519f23"},
    {"B.CATR", "0x00000023"},
    {"B.CATR atomic, rl, dr", "0x04028023"},
    {"B.CATR trap, aqrl, far", "0x000d8023"},
    {"B.FPATR 2, LReLU, 9, 1, 0, 0, 1, 0, 1", "0x094ca123"},
    {"B.DIM x3, 65536, ->lb1", "0x000b9843"},
    {"B.IOR [zero, zero, zero], ->zero", "0x00000013"},
    {"B.IOR [zero, zero, zero], ->a0", "0x00000113"},
    {"B.IOR [zero, 24, sp], ->zero", "0x09800013"},
    {"B.IOT u#1, n#16, mask=0001, last, ->m<64KB>", "0xfd0d4913"},
    {"B.IOT t#10, mask=1100 @ignored=0x80", "0x00905a93"},
    {"B.IOS S255, mask=1110", "0x0ff01c13"},
    {"B.IOS mask=1000, ->S7<256KB>", "0x00761213"},
    {"B.HINT {BR.likely, TEMP.cool, 64}", "0x04038033"},
    {"B.HINT {TEMP.hot, 0} @L/UL=1", "0x00070033"},
    {"FENTRY [ra ~ s2], sp!, 1032", "0x02d500c1"},
    {"HL.QMT.ier a0, a1, ->t", "0x16310ffd000e"},
    {"add a0, a1, ->a2", "0x06310205"},
    {"sub t#1, u#4.neg<<1, ->u", "0x0dfc1f05"},
    {"xor zero, a0.sw, ->25", "0x00204c85"},
    {"cmp.and a0, a1.not, ->t", "0x06312fc5"},
    {"setc.lt a0, a1.uw", "0x04314065"},
    {"setc.eqi a0, -16", "0xfff10275"},
    {"csel a0, a1, a2.1, ->a3", "0x124182f7"},
    {"bxu a0, 3903, ->a1", "0xf3f111e7"},
    {"rev a0, 15, 8, ->a1", "0x20f171e7"},
    {"hl.bfi a0, a1, 8, 15, ->a2", "0x0031224d3c8e"},
    {"lui 1048575, ->a0", "0xfffff117"},
    {"c.setret 62, ->ra", "0x57d6"},
    {"j -4194304", "0x00000837"},
    {"jr ra, 6", "0x06056027"},
    {"ldi [a0, -8], ->a1", "0xfff13199"},
    {"sd a2, [a0, a1.sw<<3]", "0x22313049"},
    {"hl.sw.pcr a0, [-4]", "0xfff12fe9fffe"},
    {"hl.prf.a.l3 [a0, a1], ->a2", "0x00317209101e"},
    {"sw.add.rlf [a0], a1", "0x0a31300b"},
    {"lr.w.aq [a0], ->a1 @SrcZero=3", "0x2431018b"},
    {"fcvtz.fs2sw a0, ->a1", "0x4a0151eb"},
    {"scvtf.sd2fs a0, ->a1", "0x080161eb"},
    {"fcvt.1.4 a0, ->a1", "0x220101eb"},
    {"ssrget CSTATE, ->a0", "0x0200013b"},
    {"c.ebreak 5", "0xc16c"},
    {"L.BSTOP", "0x000000010000000f"},
    {"0x00f11181", "0x00f11181"},
    {"0x0000000000000001", "0x0000000000000001"},
    {"C.BSTART.STD", "0x0800"},
    {"BSTART.STD", "0x00001001"},
    {"swi a1, [a0, 16]", "0x0821a059"},
    {"setc.eqi a0, 4<<0", "0x00410075"},
    {"setc.eqi a0, 4", "0x00110175"},
    {"ssrget EVBASE_ACRn, ->a0", "0xf010013b"},
    {"ssrget 0x27, ->a0", "0x0270013b"},
};

/* Accepted, and printed in another way. */
static const struct example accepted[] = {
    {"B.DATR {NORM, U64, Zero, EQ, Default, 0, 0}", "0x01801023"},
    {"B.DATR {NZ2ZN, BF16, Min, GT, RTM, 1, 0}", "0x74519f23"},
    {"B.CATR {}", "0x00000023"},
    {"B.CATR {atomic, rl, dr}", "0x04028023"},
    {"B.CATR {trap, aqrl, far}", "0x000d8023"},
    {"B.DIM x3, 65536, ->LB1", "0x000b9843"},
    {"B.IOR", "0x00000013"},
    {"B.IOR ->a0", "0x00000113"},
    {"B.IOR zero, 24, sp", "0x09800013"},
    {"B.IOT U#1, N#16, mask=0001, last, ->M<10>", "0xfd0d4913"},
    {"B.IOT T#10, mask=1100 @ignored=0x80", "0x00905a93"},
    {"B.IOS mask=1000, ->S7<12>", "0x00761213"},
    {"hl.qmt.ier a0, a1, ->t", "0x16310ffd000e"},
    {"setc.eqi a0, -1<<4", "0xfff10275"},
    {"bxu a0, 60, 64, ->a1", "0xf3f111e7"},
    {"lui 0xfffff, ->a0", "0xfffff117"},
    {"ssrget 0x20, ->a0", "0x0200013b"},
    {"c.break 5", "0xc16c"},
    {"B.DATR ND2NZ, DTYPE_NONE, Zero", "0x01f01223"},
    {"B.DATR", "0x19f01023"},
    {"B.DATR sat, rmode3, Min, cmode3, BF16, NZ2ZN.normal", "0x74519f23"},
    {"B.DATR {dtype=U64, pad=Zero}", "0x01801023"},
    {"B.IOR [a0, a1]", "0x00310013"},
    {"B.IOS mask=1000, ->S7<262144B>", "0x00761213"},
    {"add a0, a1, ->a2 # a comment", "0x06310205"},
    {"sub t#1, r31.neg<<1, ->u#3// another", "0x0dfc1f05"},
    {"0x0800 # and another", "0x0800"},
    {"BSTART.STD COND, 0xfffffffffffffff8", "0xfffe3001"},
    {"c.setret 0b111110", "0x57d6"},
    {"ldi [a0], ->a1", "0x00013199"},
    {"sd a2, [a0, a1.sw]", "0x22313049"},
    {"hl.sw.pcr a0, -4", "0xfff12fe9fffe"},
    {"sw.add.rlf [a0, 0], a1", "0x0a31300b"},
    {"fcvt.fs2dt4 a0, ->a1", "0x220101eb"},
    {"ssrget core_state, ->a0", "0x0200013b"},
    {"ssrget EVBASE, ->a0", "0xf010013b"},
    {"fence.d rw, i", "0x0380202b"},
    {"B.DATR {NORM, FP32, Zero, None, RNE, 0, 0}", "0x00109023"},
    {"b.datr{nd2m16,dtype_none,byteid3,none,default,0,1}", "0x1bf01b23"},
    {"B.CATR {trap, atomic, <aq, rl, aqrl>, far, dr}", "0x040f8023"},
    {"B.CATR {rl, aq}", "0x00018023"},
    {"B.IOR a0, a1, zero, ->zero", "0x00310013"},
    {"B.IOT mask=1111, ->U<1>, <last>", "0x0008ee93"},
    {"BSTART.TEPL TADDS, 1", "0x0a019181"},
    {" \tADDI R23 , 0XfFf , -> T ", "0xfffb8f95"},
    {"lui -1, ->a0", "0xfffff117"},
    {"c.ebreak 5", "0xc16c"},
    {"add @SrcL=2 @regdst=4", "0x00010205"},
};

/* What means something else in vector format 1. */
static const struct example in_format_1[] = {
    {"rev a0, 8, 16, ->a1", "0x20f171e7"}, {"c.setret 31, ->ra", "0x57d6"},
    {"ldi [a0, -1], ->a1", "0xfff13199"},  {"swi a1, [a0, 4]", "0x0821a059"},
    {"setc.eqi a0, 4", "0x00410075"},
};

static const struct refusal {
    const char *text;
    unsigned column;
    const char *cause;
} refusals[] = {
    {"", 0, "expected an instruction"},
    {"  frob a0", 2, "unknown mnemonic 'frob'"},
    {"add.x a0, a1, ->a2", 0, "unknown mnemonic 'add.x'"},
    {"add a0, a1", 10, "expected ',' or '<<'"},
    {"BSTART.STD JUMP", 11, "'COND' or 'DIRECT'"},
    {"add a0, a9, ->a2", 8, "expected a source register"},
    {"add a0, r32, ->a2", 8, "expected a source register"},
    {"add a0, t#5, ->a2", 8, "expected a source register"},
    {"add a0, a1, ->t#1", 14, "expected a destination register"},
    {"add a0, a1.not, ->a2", 11, "expected sw, uw or neg"},
    {"add a0, a1<<32, ->a2", 12, "shamt takes 0..31"},
    {"add a0, a1, ->a2 a3", 17, "expected the end"},
    {"addi a0, 4096, ->a1", 9, "uimm12 takes 0..4095"},
    {"addi a0, -1, ->a1", 9, "uimm12 takes 0..4095"},
    {"addi a0, 18446744073709551617, ->a1", 9, "out of range"},
    {"addi a0, 010, ->a1", 9, "leading zero"},
    {"addi a0, 0x, ->a1", 9, "malformed number"},
    {"addi a0, 12ab, ->a1", 9, "malformed number"},
    {"andi a0, 2048, ->a1", 9, "simm12 takes -2048..2047"},
    {"andi a0, -2049, ->a1", 9, "simm12 takes -2048..2047"},
    {"lui 0x100000, ->a0", 4, "takes -524288..1048575"},
    {"bxu a0, 0, 0, ->a1", 11, "takes 1..64"},
    {"j 3", 2, "not a multiple of 2"},
    {"lw.pcr [6], ->a0", 8, "not a multiple of 4"},
    {"sd a2, [a0, a1<<2]", 16, "expected '3'"},
    {"ldi [a0, 4], ->a1", 9, "not a multiple of 8; offsets are in bytes"},
    {"lwi [a0, 8192], ->a1", 9, "takes -8192..8188"},
    {"setret 3", 7, "not a multiple of 2"},
    {"setc.eqi a0, 8194", 13, "times a power of two"},
    {"c.ssrget CYCLE, ->t", 9, "takes 0..31"},
    {"ssrget NOTHING, ->a0", 7, "expected a system register"},
    {"B.DATR FP32, Zero, FP16", 19, "repeated attribute"},
    {"B.IOT mask=1111, ->t<100B>", 21, "malformed number"},
    {"c.movi 1, ->ra", 0, "another form: C.SETRET"},
    {"sw.add.aq [a0], a1", 7, "expected flags"},
    {"lr.w.rlaq [a0], ->a1", 5, "expected flags"},
    {"fcvt.fd2sw a0, ->a1", 8, "expected fd or fs"},
    {"FENTRY [ra ~ s2], sp!, 12", 23, "not a multiple of 8"},
    {"BSTART.ICALL 0, ->ra", 13, "takes 2..64"},
    {"BSTART.TLOAD 32", 13, "DataType takes 0..31"},
    {"BSTART.VEC TEXP, FP32", 11, "expected an operation of the VEC engine"},
    {"B.DATR {NORM, FP33, Zero, EQ, RNE, 0, 0}", 14, "expected a data type"},
    {"B.CATR {aq, aqrl}", 12, "repeated attribute"},
    {"B.CATR {trap,}", 13, "expected trap, atomic"},
    {"B.IOR a0, a1, a2, a3", 18, "expected '->'"},
    {"B.IOT T#1, mask=0011", 16, "expected 0000, 1000"},
    {"B.IOT T#1, mask=1111, ->T<0>", 0, "another form"},
    {"B.IOT T#17, mask=1111", 6, "a tile such as"},
    {"add a0, a1, ->a2 @simm12=1", 18, "a field of this form"},
    {"add a0, a1, ->a2 @ignored=1", 26, "ignores only the bits 0x0"},
    {"0x123", 0, "4, 8, 12 or 16 hex digits"},
    {"0x00000000000000000001", 0, "4, 8, 12 or 16 hex digits"},
};

static struct instruction raw(const char *digits)
{
    return (struct instruction){strtoull(digits, NULL, 16), strlen(digits) / 2 - 1};
}

static bool assembles_to(const char *text, struct instruction wanted)
{
    struct instruction got = {0};
    struct assembly_error error = {0};
    if (assemble(text, &got, &error) && got.word == wanted.word && got.length == wanted.length)
        return true;
    printf("# %s: 0x%" PRIx64 ", not 0x%" PRIx64 " %s\n", text, got.word, wanted.word,
           error.message);
    return false;
}

/* A raw word would come back too, so it does not count for a word that has a form. */
static bool comes_back(struct instruction instruction)
{
    char text[DISASSEMBLY_SIZE];
    disassemble(instruction, text);
    return assembles_to(text, instruction) && (text[0] == '0') == !decode(instruction);
}

static void test_examples(void)
{
    for (size_t index = 0; index < sizeof printed / sizeof *printed; index++) {
        char text[DISASSEMBLY_SIZE];
        disassemble(raw(printed[index].word), text);
        if (!tap_ok(!strcmp(text, printed[index].text) &&
                        assembles_to(text, raw(printed[index].word)),
                    "%s both ways", printed[index].word))
            printf("# printed as %s\n", text);
    }
    for (size_t index = 0; index < sizeof accepted / sizeof *accepted; index++)
        tap_ok(assembles_to(accepted[index].text, raw(accepted[index].word)), "%s from other text",
               accepted[index].word);
    for (size_t index = 0; index < sizeof in_format_1 / sizeof *in_format_1; index++) {
        struct instruction got = {0};
        assemble_format_1(in_format_1[index].text, &got, &(struct assembly_error){0});
        tap_equal(got.word, raw(in_format_1[index].word).word, in_format_1[index].text);
    }
}

static void test_refusals(void)
{
    for (size_t index = 0; index < sizeof refusals / sizeof *refusals; index++) {
        const struct refusal *row = &refusals[index];
        struct instruction instruction;
        struct assembly_error error = {0};
        if (!tap_ok(!assemble(row->text, &instruction, &error) && error.column == row->column &&
                        strstr(error.message, row->cause),
                    "refused: %s", row->cause))
            printf("# %s: %u: %s\n", row->text, error.column, error.message);
    }
}

/* Sparse and dense words as well as even ones, since zeros choose among the alternatives. */
static void test_round_trips(void)
{
    bool passed = true;
    for (uint64_t word = 0; passed && word <= 0xffff; word++)
        passed = comes_back((struct instruction){word, 2});
    tap_ok(passed, "every 16-bit word comes back");

    uint64_t seed = 1;
    passed = true;
    for (unsigned index = 0; index < SPELLING_COUNT; index++) {
        struct form form = *spelling_at(index).form;
        form.match = spelling_at(index).match;
        passed = passed && comes_back(word_of(&form, 0)) && comes_back(word_of(&form, UINT64_MAX));
        for (unsigned turn = 0; passed && turn < 128; turn++) {
            uint64_t first = next_random(&seed), second = next_random(&seed);
            passed = comes_back(word_of(&form, first)) &&
                     comes_back(word_of(&form, first & second)) &&
                     comes_back(word_of(&form, first | second)) &&
                     comes_back(word_of(&form, UINT64_C(1) << turn % 64));
        }
    }
    tap_ok(passed, "words of every form come back");
}

static void test_manual(void)
{
    FILE *manual = fopen("docs/assembly.md", "r");
    unsigned examples = 0, refused = 0;
    bool in_block = false;
    for (char line[1024]; manual && fgets(line, sizeof line, manual);) {
        line[strcspn(line, "\n")] = '\0';
        struct instruction instruction;
        struct assembly_error error;
        if (!strncmp(line, "```", 3)) {
            in_block = !strcmp(line, "```asm");
        } else if (in_block) {
            examples++;
            refused += !assemble(line, &instruction, &error);
        }
    }
    tap_ok(examples && !refused, "the manual's %u examples assemble", examples);
    if (manual)
        fclose(manual);
}

int main(void)
{
    test_examples();
    test_refusals();
    test_round_trips();
    test_manual();
    return tap_done();
}
