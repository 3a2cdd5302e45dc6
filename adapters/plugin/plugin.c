#include "adapters/plugin/plugin.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "adapters/pipe/pipe.h"
#include "support/text.h"

struct target *plugin_target(const char *path, const struct process_limits *limits)
{
    return pipe_target((const char *[]){"/proc/self/exe", "serve", "--plugin", path, NULL}, limits);
}

/* Returns why the plug-in cannot be used, or NULL. */
static char *load(const char *path, const struct pto_adapter **loaded)
{
    /* Without a slash, dlopen would search the system's libraries. */
    char *file = format("%s%s", strchr(path, '/') ? "" : "./", path);
    void *library = dlopen(file, RTLD_NOW);
    free(file);
    if (!library)
        return format("cannot load the plug-in: %s", dlerror());
    const struct pto_adapter *adapter = *loaded = dlsym(library, "pto_adapter_entry");
    if (!adapter)
        return format("%s does not define pto_adapter_entry", path);
    if (adapter->abi != PTO_ADAPTER_ABI)
        return format("%s is for adapter ABI %u, and this pto-avs has %d", path, adapter->abi,
                      PTO_ADAPTER_ABI);
    if (!adapter->name || !adapter->isa || !adapter->open || !adapter->close || !adapter->reset ||
        !adapter->set || !adapter->step || !adapter->get)
        return format("%s leaves a member of pto_adapter_entry NULL", path);
    return NULL;
}

bool serve_plugin(const char *path)
{
    /* What the plug-in prints is log, and must not mix with replies. */
    FILE *replies = fdopen(dup(STDOUT_FILENO), "w");
    if (!replies || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
        return complain("cannot write replies: %m");
    setvbuf(stdout, NULL, _IONBF, 0);
    const struct pto_adapter *adapter = NULL;
    char *refusal = load(path, &adapter);
    bool served =
        serve_adapter(adapter, adapter && !refusal ? adapter->open() : NULL, refusal, replies);
    fclose(replies);
    free(refusal);
    return served;
}
