/* A plug-in runs in a child process, so that its crash or hang costs one case and not the run. */
#ifndef ADAPTERS_PLUGIN_PLUGIN_H
#define ADAPTERS_PLUGIN_PLUGIN_H

#include "adapters/target.h"

struct target *plugin_target(const char *path, const struct process_limits *limits);

/* The child's side: loads the plug-in and answers requests on the standard streams. */
bool serve_plugin(const char *path);

#endif
