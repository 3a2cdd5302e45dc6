/* Draws one episode after another, and keeps each that the model finds beyond dispute. */
#include "program/random/generator.h"

#include <inttypes.h>
#include <stdlib.h>

#include "program/model_state.h"
#include "program/random/episode.h"
#include "suite/case_program.h"

enum { TRIES = 2000, USUAL_EPISODE_BYTES = 1024, ROOM_AFTER_CODE = 64, LONGEST_EPISODE = 6000 };
enum { LENGTH_FOR_EACH_FACTOR = 50000, TILES_THAT_ANY_CORE_HOLDS = 48, EPISODE_REACH = 0x300000 };

/* Each straddles the end of a page, and most that of 64 KiB. They lie 2^12 to 2^22 bytes from the
 * first. */
static const uint32_t windows[] = {0x80000, 0x81000, 0x82000,  0x84000,  0x88000,  0x90000,
                                   0xa0000, 0xc0000, 0x100000, 0x180000, 0x280000, 0x480000};

struct extent {
    uint64_t address, size;
};

struct maker {
    const struct generator *generator;
    const struct core_scope *scope;
    struct random_program *program;
    struct rng rng;
    struct pto_machine *model; /* as the episodes so far have left it */
    struct pto_machine *ahead; /* a copy on which the next is tried, or NULL if one spoilt it */
    LIST(struct extent) taken;
    uint32_t windows[COUNT_OF(windows)]; /* those that the profile has room for */
    size_t window_count;
    uint64_t tiles;
};

static bool leaves_room(const struct board *board)
{
    return !board->has_entry || board->entry - board->ram_base >= FIRST_EPISODE + ROOM_AFTER_CODE ||
           board->entry - board->ram_base <= STACK_BOTTOM - ENTRY_BYTES ||
           complain("the profile's entry lies in ram+0x%x to ram+0x%x, which random programs fill",
                    STACK_BOTTOM, FIRST_EPISODE + ROOM_AFTER_CODE);
}

bool open_generator(struct generator *generator, const struct weights *weights)
{
    struct core_scope *scope = &generator->scope;
    return lay_out_board(&scope->board, scope->profile, scope->whole, (struct image_style){0}) &&
           leaves_room(&scope->board) && make_repertoire(&generator->repertoire, scope, weights);
}

void close_generator(struct generator *generator)
{
    repertoire_free(&generator->repertoire);
}

static bool is_vacant(const struct maker *self, uint64_t address, uint64_t size)
{
    for (size_t i = 0; i < self->taken.count; i++) {
        struct extent taken = self->taken.items[i];
        if (taken.address < address + size && address < taken.address + taken.size)
            return false;
    }
    return is_free_for_cases(&self->scope->board, address, size);
}

static void add_data(struct maker *self, uint64_t address, uint64_t size)
{
    APPEND(self->taken) = (struct extent){address, size};
    for (uint64_t at = address; at < address + size; at += 8) {
        uint64_t value = random_bits(&self->rng);
        APPEND(self->program->data) = (struct data_word){at, value};
    }
}

static void lay_out_data(struct maker *self)
{
    word_list *data = &self->program->data;
    uint64_t ram = self->scope->board.ram_base;
    APPEND(self->taken) = (struct extent){self->scope->board.entry, ENTRY_BYTES};
    add_data(self, ram + STACK_BOTTOM, STACK_TOP - STACK_BOTTOM);
    for (size_t i = 0; i < COUNT_OF(windows); i++) {
        uint64_t middle = ram + windows[i];
        if (!is_vacant(self, middle - WINDOW_REACH, 2 * (uint64_t)WINDOW_REACH))
            continue;
        self->windows[self->window_count++] = windows[i];
        add_data(self, middle - WINDOW_REACH, 2 * (uint64_t)WINDOW_REACH);
        data->items[data->count - 1].value = middle;
    }
    for (size_t i = 0; i < data->count; i++)
        pto_set(self->model, STATE_MEM64, data->items[i].address, data->items[i].value);
}

static struct episode_plan plan_episode(const struct maker *self)
{
    const struct random_program *program = self->program;
    uint64_t ram = self->scope->board.ram_base, length = self->generator->length;
    struct episode_plan plan = {.number = program->episodes.count,
                                .start = program->end - ram,
                                .place = program->end - ram,
                                .length = length - program->instructions,
                                .pass_factor = 1 + length / LENGTH_FOR_EACH_FACTOR,
                                .windows = self->windows,
                                .window_count = self->window_count};
    while (plan.place < EPISODE_REACH && !is_vacant(self, ram + plan.place, USUAL_EPISODE_BYTES))
        plan.place = (plan.place + USUAL_EPISODE_BYTES) / ROOM_AFTER_CODE * ROOM_AFTER_CODE;
    return plan;
}

/* There is room after each piece for the next episode's first jump, or an image's way back. */
static bool fits(const struct maker *self, const struct assembly *assembly)
{
    for (size_t i = 0; i < assembly->segment_count; i++) {
        const struct source_segment *segment = &assembly->segments[i];
        bool only_jumps = segment->address == self->program->end && segment->size < 8;
        if (!is_vacant(self, segment->address, segment->size + (only_jumps ? 0 : ROOM_AFTER_CODE)))
            return false;
    }
    return true;
}

/* Runs to the checkpoint, gives it the checksum, and runs on through it. */
static bool run_episode(const struct maker *self, const struct episode *episode,
                        struct model_run *run, struct pto_machine *model)
{
    if (!load_assembly(model, run->assembly, &self->scope->board))
        return false;
    run->end = label_address(run->assembly, episode->check);
    if (!run_on_model(run, model) ||
        deciding_errata(run, self->model, ~errata_of(self->scope->declared)))
        return false;
    pto_set(model, STATE_MEM64, label_address(run->assembly, episode->expected),
            model_state(model, STATE_GPR, REGISTER_CHECKSUM));
    run->end = label_address(run->assembly, episode->end);
    return run_on_model(run, model);
}

/* To run an episode twice costs less than to copy the machine. */
static bool passes_on_model(struct maker *self, const struct episode *episode,
                            struct model_run *run)
{
    struct pto_machine *ahead = self->ahead ? self->ahead : copy_model(self->model);
    self->ahead = run_episode(self, episode, run, ahead) ? ahead : NULL;
    if (!self->ahead) {
        pto_destroy(ahead);
        return false;
    }
    load_assembly(self->model, run->assembly, &self->scope->board);
    pto_set(self->model, STATE_MEM64, label_address(run->assembly, episode->expected),
            model_state(ahead, STATE_GPR, REGISTER_CHECKSUM));
    for (uint64_t step = 0; step < run->steps; step++)
        pto_step(self->model, NULL);
    return true;
}

static void keep_code(struct maker *self, const struct assembly *assembly, uint64_t expected)
{
    for (size_t i = 0; i < assembly->segment_count; i++) {
        const struct source_segment *segment = &assembly->segments[i];
        uint8_t *bytes = program_add_segment(&self->program->code, segment->address, segment->size);
        memcpy(bytes, segment->bytes, segment->size);
        if (expected - segment->address < segment->size)
            put_64(bytes + (expected - segment->address), self->program->checksum);
        APPEND(self->taken) = (struct extent){segment->address, segment->size};
    }
}

static void keep_labels(struct random_program *program, const struct episode *episode,
                        const struct assembly *assembly)
{
    for (size_t i = 0; i < episode->lines.count; i++) {
        const struct line *line = &episode->lines.items[i];
        if (line->kind == LINE_LABEL)
            APPEND(program->code.symbols) =
                (struct pto_symbol){label_address(assembly, line->text), 0, line->text};
    }
}

static void keep_episode(struct maker *self, const struct episode *episode,
                         const struct model_run *run)
{
    struct random_program *program = self->program;
    size_t first = program->lines.count;
    APPEND(program->episodes) =
        (struct episode_span){first, first + episode->check_line, first + episode->failing_line,
                              episode->end, program->end};
    program->end = run->end;
    program->instructions += run->steps;
    program->checksum = model_state(self->model, STATE_GPR, REGISTER_CHECKSUM);
    add_lines(&program->lines, episode->lines.items, episode->lines.count);
    program->lines.items[first + episode->expected_line].text =
        arena_adopt(&program->arena, format(".dword 0x%" PRIx64, program->checksum));
    keep_code(self, run->assembly, label_address(run->assembly, episode->expected));
    keep_labels(program, episode, run->assembly);
    self->tiles += run->tiles;
}

static bool assemble_episode(const struct maker *self, struct episode *episode, struct arena *arena,
                             struct assembly *assembly)
{
    APPEND(episode->lines) = (struct line){.kind = LINE_ORIGIN, .offset = ENDING};
    APPEND(episode->lines) = (struct line){.kind = LINE_LABEL, .text = "failed"};
    bool assembled = assemble_lines(&episode->lines, self->scope->board.ram_base, arena, assembly);
    episode->lines.count -= 2;
    return assembled;
}

static struct weights weights_now(const struct maker *self)
{
    struct weights weights = self->generator->repertoire.weights;
    if (self->tiles >= TILES_THAT_ANY_CORE_HOLDS &&
        !readings_have(self->scope->declared, READING_FULL_HAND_FREES_OLDEST))
        weights.of[PATTERN_TILE] = 0;
    return weights;
}

static uint64_t most_steps(const struct maker *self, const struct episode_plan *plan)
{
    uint64_t most = (uint64_t)LONGEST_EPISODE * plan->pass_factor;
    uint64_t wanted = plan->length + self->generator->length / 20 + 300;
    uint64_t left = LIMIT_INSTRUCTIONS - self->program->instructions;
    most = wanted < most ? wanted : most;
    return left < most ? left : most;
}

static bool try_episode(struct maker *self, const struct episode_plan *plan)
{
    struct arena *arena = &self->program->arena, mark = *arena, scratch = {0};
    struct writer writer = {.rng = &self->rng,
                            .scope = self->scope,
                            .repertoire = &self->generator->repertoire,
                            .weights = weights_now(self),
                            .arena = arena};
    struct episode episode = write_episode(&writer, plan);
    struct assembly assembly;
    struct model_run run = {
        .scope = self->scope, .assembly = &assembly, .most_steps = most_steps(self, plan)};
    bool is_good = assemble_episode(self, &episode, &scratch, &assembly) && fits(self, &assembly) &&
                   passes_on_model(self, &episode, &run);
    if (is_good)
        keep_episode(self, &episode, &run);
    else
        arena_rewind(arena, mark);
    free(episode.lines.items);
    arena_free(&scratch);
    return is_good;
}

static bool add_episode(struct maker *self)
{
    struct episode_plan plan = plan_episode(self);
    for (unsigned tries = 0; tries < TRIES; tries++)
        if (try_episode(self, &plan))
            return true;
    return complain("no random program of %" PRIu64 " instructions fits the profile and the "
                    "weights: it stops at %" PRIu64,
                    self->generator->length, self->program->instructions);
}

bool make_random_program(const struct generator *generator, uint64_t number,
                         struct random_program *program)
{
    uint64_t ram = generator->scope.board.ram_base;
    *program = (struct random_program){.end = ram + FIRST_EPISODE};
    struct maker self = {.generator = generator,
                         .scope = &generator->scope,
                         .program = program,
                         .rng = rng_for(generator->seed, number),
                         .model = open_model()};
    give_readings(self.model, generator->scope.whole);
    pto_set(self.model, STATE_TPC, 0, program->end);
    lay_out_data(&self);
    bool made = true;
    while (made && program->instructions < generator->length - generator->length / 200)
        made = add_episode(&self);
    pto_destroy(self.model);
    pto_destroy(self.ahead);
    free(self.taken.items);
    return made;
}

void random_program_free(struct random_program *program)
{
    free(program->lines.items);
    free(program->episodes.items);
    free(program->data.items);
    program_free(&program->code);
    arena_free(&program->arena);
}
