/* A random program with its own way in and its own verdict, as source and as ELF. */
#include <inttypes.h>
#include <stdlib.h>

#include "program/program_file.h"
#include "program/random/episode.h"
#include "program/random/generator.h"
#include "support/file.h"

enum { JUMP_REACH = 0x400000 };

static void put_directive(struct writer *w, const char *text)
{
    APPEND(*w->code) = (struct line){.kind = LINE_DIRECTIVE, .text = text};
}

static void put_origin(struct writer *w, uint64_t address)
{
    uint64_t ram = w->scope->board.ram_base;
    put_directive(w, address < ram ? text_of(w, ".org ram-0x%" PRIx64, ram - address)
                                   : text_of(w, ".org ram+0x%" PRIx64, address - ram));
}

static void put_word(struct writer *w, uint64_t value)
{
    put_directive(w, text_of(w, ".dword 0x%" PRIx64, value));
}

static void write_entry(struct writer *w)
{
    const struct board *board = &w->scope->board;
    uint64_t first = board->ram_base + FIRST_EPISODE;
    put_origin(w, board->entry);
    put_label(w, "_start");
    if (board->entry - first + JUMP_REACH - 2 < 2 * JUMP_REACH - 2) {
        put(w, "j ram+0x%x", FIRST_EPISODE);
        return;
    }
    put_address(w, "first_episode", w->pointer);
    put(w, "ldi [$p, 0], ->$p");
    put(w, "jr $p, 0");
    put_directive(w, ".balign 8");
    put_label(w, "first_episode");
    put_word(w, first);
}

/* The last check uses no branch, so a core whose branches skip every checkpoint still fails. */
static void write_verdict(struct writer *w, const struct random_program *program)
{
    put_origin(w, program->end);
    put(w, "j finish");
    put_origin(w, w->scope->board.ram_base + ENDING);
    put_label(w, "failed");
    put_address(w, "verdict", w->pointer);
    put(w, "ldi [$p, 16], ->$x");
    put(w, "j report");
    put_label(w, "finish");
    put_address(w, "verdict", w->pointer);
    static const char *const comparison[] = {
        "ldi [$p, 0], ->$x", "xor $x, $c, ->$x", "cmp.ltu zero, $x, ->$x", "subi $x, 1, ->$x",
        "ldi [$p, 8], ->$q", "and $x, $q, ->$x", "ldi [$p, 16], ->$q",     "xor $x, $q, ->$x"};
    for (size_t i = 0; i < COUNT_OF(comparison); i++)
        put(w, "%s", comparison[i]);
    put_label(w, "report");
    put(w, "ldi [$p, 24], ->$q");
    put(w, "swi $x, [$q, 0]");
    put(w, "j 0");
    put_directive(w, ".balign 8");
    put_label(w, "verdict");
    put_word(w, program->checksum);
    put_word(w, PTO_FINISH_PASS ^ PTO_FINISH_FAIL);
    put_word(w, PTO_FINISH_FAIL);
    put_word(w, w->scope->board.finisher);
}

static void write_data(struct writer *w, const word_list *data)
{
    for (size_t i = 0; i < data->count; i++) {
        if (!i || data->items[i].address != data->items[i - 1].address + 8)
            put_origin(w, data->items[i].address);
        put_word(w, data->items[i].value);
    }
}

static bool write_source(const struct generator *generator, uint64_t number,
                         const struct random_program *program, const line_list *frame,
                         const char *path)
{
    struct atomic_file file;
    if (!atomic_open(&file, path))
        return false;
    file.skips_sync = true;
    fprintf(file.stream,
            "# Random program %" PRIu64 " of seed %" PRIu64 ", for RAM at 0x%" PRIx64 ".\n"
            "# Its episodes execute %" PRIu64 " instructions, and keep their checksum in %s.\n",
            number, generator->seed, generator->scope.board.ram_base, program->instructions,
            gpr_name(REGISTER_CHECKSUM));
    print_lines(file.stream, "", &program->lines);
    print_lines(file.stream, "", frame);
    return atomic_commit(&file);
}

static int by_address(const void *one, const void *other)
{
    const struct pto_segment *left = one, *right = other;
    return (left->address > right->address) - (left->address < right->address);
}

/* Pieces that touch become one segment. */
static void join_pieces(struct program *whole, struct pto_segment *pieces, size_t count)
{
    qsort(pieces, count, sizeof *pieces, by_address);
    for (size_t first = 0, end; first < count; first = end) {
        uint64_t address = pieces[first].address, size = 0;
        for (end = first; end < count && pieces[end].address == address + size; end++)
            size += pieces[end].size;
        uint8_t *bytes = program_add_segment(whole, address, size);
        for (size_t i = first; i < end; i++)
            bytes = mempcpy(bytes, pieces[i].bytes, pieces[i].size);
    }
}

static bool write_image(const struct board *board, const struct program *code,
                        const struct assembly *frame, const char *path)
{
    struct program whole = {.entry = frame->entry, .finisher = board->finisher};
    LIST(struct pto_segment) pieces = {0};
    for (size_t i = 0; i < code->segments.count; i++)
        APPEND(pieces) = code->segments.items[i];
    for (const struct source_segment *at = frame->segments;
         at < frame->segments + frame->segment_count; at++)
        APPEND(pieces) = (struct pto_segment){at->address, at->size, at->bytes};
    for (size_t i = 0; i < code->symbols.count; i++)
        APPEND(whole.symbols) = code->symbols.items[i];
    APPEND(whole.symbols) = (struct pto_symbol){label_address(frame, "failed"), 0, "failed"};
    join_pieces(&whole, allocated(pieces.items), pieces.count);
    bool written = write_program(path, PROGRAM_ELF, &whole, board);
    program_free(&whole);
    free(pieces.items);
    return written;
}

bool write_standalone(const struct generator *generator, uint64_t number,
                      const struct random_program *program, const char *stem)
{
    const struct board *board = &generator->scope.board;
    struct arena arena = {0};
    struct writer w = {
        .scope = &generator->scope, .arena = &arena, .scratch = 2, .pointer = 3, .spare = 4};
    struct assembly frame;
    w.code = &w.near;
    write_entry(&w);
    write_verdict(&w, program);
    write_data(&w, &program->data);
    bool written =
        (assemble_lines(&w.near, board->ram_base, &arena, &frame) ||
         complain("the profile's entry will not do: %s", frame.errors->message)) &&
        write_source(generator, number, program, &w.near,
                     arena_adopt(&arena, format("%s.s", stem))) &&
        write_image(board, &program->code, &frame, arena_adopt(&arena, format("%s.elf", stem)));
    free(w.near.items);
    arena_free(&arena);
    return written;
}
