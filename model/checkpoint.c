#include "model/checkpoint.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "model/port.h"
#include "model/tile/storage.h"

/* Raise it when a member of a saved structure changes its meaning, but not the structure's size. */
enum { CHECKPOINT_VERSION = 1, MOST_ITEMS = 1 << 26 };

static const char cannot_write[] = "the checkpoint cannot be written";

static void fail_with(struct checkpoint *file, const char *why)
{
    if (!file->why)
        file->why = why;
}

void checkpoint_damaged(struct checkpoint *file)
{
    fail_with(file, "the checkpoint is damaged or cut short");
}

/* The checksum is FNV-1a. */
void transfer_bytes(struct checkpoint *file, void *bytes, size_t size)
{
    if (file->why || !size)
        return;
    if (file->is_read && !fread(bytes, size, 1, file->stream))
        checkpoint_damaged(file);
    if (!file->is_read && !fwrite(bytes, size, 1, file->stream))
        fail_with(file, cannot_write);
    for (size_t i = 0; !file->why && i < size; i++)
        file->checksum = (file->checksum ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3;
}

static bool transfer_same(struct checkpoint *file, uint64_t number)
{
    uint64_t stored = number;
    transfer_bytes(file, &stored, sizeof stored);
    return stored == number;
}

void transfer_checksum(struct checkpoint *file)
{
    if (!transfer_same(file, file->checksum))
        checkpoint_damaged(file);
}

void transfer_layout(struct checkpoint *file, uint64_t number)
{
    if (!transfer_same(file, number))
        fail_with(file, "the checkpoint is of another version of libpto, or another kind of host");
}

static void transfer_header(struct checkpoint *file)
{
    static const char magic[16] = "pto checkpoint\n";
    static const uint64_t layout[] = {CHECKPOINT_VERSION,  sizeof(struct machine),
                                      sizeof(struct tile), FORM_COUNT,
                                      READING_COUNT,       MEMORY_PAGE_BYTES};
    char stored[sizeof magic];
    memcpy(stored, magic, sizeof magic);
    transfer_bytes(file, stored, sizeof stored);
    if (file->is_read && file->stream && (file->why || memcmp(stored, magic, sizeof magic) != 0))
        file->why = "the file is not a checkpoint";
    for (size_t i = 0; i < sizeof layout / sizeof *layout; i++)
        transfer_layout(file, layout[i]);
}

/* A device or a pipe is written in place, and a link is followed. */
struct checkpoint checkpoint_create(const char *path)
{
    struct stat old;
    bool exists = stat(path, &old) == 0;
    FILE *stream = NULL;
    char *real = NULL, *draft = NULL;
    if (exists && !S_ISREG(old.st_mode))
        stream = fopen(path, "we");
    else if (!(real = exists ? realpath(path, NULL) : strdup(path)) ||
             asprintf(&draft, "%s.%ld.part", real, (long)getpid()) < 0)
        draft = NULL;
    else if ((stream = fopen(draft, "wxe")) && exists)
        fchmod(fileno(stream), old.st_mode & 0777);
    struct checkpoint file = {.stream = stream, .path = real, .draft = draft};
    if (!file.stream)
        fail_with(&file, cannot_write);
    transfer_header(&file);
    return file;
}

struct checkpoint checkpoint_open(const char *path)
{
    struct checkpoint file = {.stream = fopen(path, "re"), .is_read = true};
    if (!file.stream)
        fail_with(&file, "the checkpoint cannot be opened");
    transfer_header(&file);
    return file;
}

const char *checkpoint_close(struct checkpoint *file)
{
    bool has_draft = file->stream && file->draft;
    if (file->stream && fclose(file->stream) && !file->is_read)
        fail_with(file, cannot_write);
    if (has_draft && !file->why && rename(file->draft, file->path))
        fail_with(file, cannot_write);
    if (has_draft && file->why)
        unlink(file->draft);
    free(file->draft);
    free(file->path);
    return file->why;
}

static void *transfer_array(struct checkpoint *file, void *items, uint32_t count, size_t item_size)
{
    if (file->is_read && count && !file->why &&
        (count > MOST_ITEMS || !(items = calloc(count, item_size))))
        checkpoint_damaged(file);
    transfer_bytes(file, items, count * item_size);
    return items;
}

static void transfer_memory(struct checkpoint *file, struct machine *m)
{
    uint32_t count = m->memory.page_count;
    transfer_bytes(file, &count, sizeof count);
    for (struct memory_page *page = m->memory.used; count-- > 0 && !file->why; page = page->next) {
        uint64_t address = file->is_read ? 0 : page->number * MEMORY_PAGE_BYTES;
        transfer_bytes(file, &address, sizeof address);
        if (file->is_read && !(page = memory_add_page(&m->memory, address))) {
            checkpoint_damaged(file);
            return;
        }
        if (file->is_read && meets_device(m, address, MEMORY_PAGE_BYTES))
            page->marks |= PAGE_MEETS_DEVICE;
        transfer_bytes(file, page->bytes, sizeof page->bytes);
    }
}

/* NULL if it cannot be read. */
static struct tile *read_tile(struct checkpoint *file)
{
    struct tile stored, *tile = NULL;
    transfer_bytes(file, &stored, sizeof stored);
    transfer_checksum(file);
    if (!file->why)
        tile = stored.allocated ? tile_create(&stored.shape) : calloc(1, sizeof *tile);
    if (!tile) {
        checkpoint_damaged(file);
        return NULL;
    }
    stored.elements = tile->elements;
    stored.defined = tile->defined;
    *tile = stored;
    return tile;
}

static void transfer_tile(struct checkpoint *file, struct tile **place)
{
    if (file->is_read) {
        *place = read_tile(file);
    } else {
        transfer_bytes(file, *place, sizeof **place);
        transfer_checksum(file);
    }
    const struct tile *tile = *place;
    if (!tile || !tile->allocated)
        return;
    size_t count = (size_t)tile->shape.rows * tile->shape.columns;
    transfer_bytes(file, tile->elements, count * tile->element_bytes);
    transfer_bytes(file, tile->defined, count);
}

static void transfer_tiles(struct checkpoint *file, struct tile_file *tiles)
{
    transfer_bytes(file, tiles->used, sizeof *tiles - offsetof(struct tile_file, used));
    for (unsigned slot = 0; slot < TILE_SLOTS; slot++) {
        uint8_t exists = tiles->slot[slot] != NULL;
        transfer_bytes(file, &exists, sizeof exists);
        if (file->is_read && exists)
            tiles->used[slot / 64] |= UINT64_C(1) << slot % 64;
        if (exists)
            transfer_tile(file, &tiles->slot[slot]);
    }
}

void transfer_machine(struct checkpoint *file, struct machine *m)
{
    transfer_bytes(file, m, offsetof(struct machine, memory));
    transfer_bytes(file, &m->readings, sizeof m->readings);
    transfer_bytes(file, &m->finisher, sizeof m->finisher);
    transfer_checksum(file);
    if (file->why)
        return;
    transfer_bytes(file, m->general_queues, m->general_queue_count * sizeof *m->general_queues);
    m->ranges = transfer_array(file, m->ranges, m->record.range_count, sizeof *m->ranges);
    m->undo_entries = transfer_array(file, m->undo_entries, m->undo.count, sizeof *m->undo_entries);
    if (file->is_read) {
        m->record.ranges = m->ranges;
        m->range_room = m->record.range_count;
        m->undo_room = m->undo.count;
    }
    transfer_memory(file, m);
    transfer_tiles(file, &m->tiles);
    transfer_checksum(file);
}

/* A check's candidates would follow the machine; here there are none. */
enum pto_result pto_save(struct pto_machine *machine, const char *path)
{
    if (!machine || !path)
        return PTO_BAD_ARGUMENT;
    struct checkpoint file = checkpoint_create(path);
    transfer_machine(&file, &machine->state);
    transfer_bytes(&file, &(uint32_t){0}, sizeof(uint32_t));
    const char *why = checkpoint_close(&file);
    return why ? refuse_call(&machine->state, PTO_BAD_FILE, why) : PTO_SUCCESS;
}

static void exchange(void *one, void *other, size_t size)
{
    for (uint8_t *left = one, *right = other; size-- > 0; left++, right++) {
        uint8_t kept = *left;
        *left = *right;
        *right = kept;
    }
}

enum pto_result pto_restore(struct pto_machine *machine, const char *path)
{
    struct pto_machine *fresh;
    const char *why;
    if (!machine || !path)
        return PTO_BAD_ARGUMENT;
    struct machine *m = &machine->state;
    if (pto_create(m->release->name, NULL, &fresh, &why))
        return refuse_call(m, PTO_EXHAUSTED, why);
    memcpy(fresh->state.devices, m->devices, sizeof m->devices);
    fresh->state.device_count = m->device_count;
    fresh->state.hole_count = m->hole_count;
    struct checkpoint file = checkpoint_open(path);
    transfer_machine(&file, &fresh->state);
    why = checkpoint_close(&file);
    if (!why)
        exchange(machine, fresh, sizeof *machine);
    pto_destroy(fresh);
    return why ? refuse_call(m, PTO_BAD_FILE, why) : PTO_SUCCESS;
}
