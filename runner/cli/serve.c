#include "adapters/pipe/pipe.h"
#include "adapters/plugin/plugin.h"
#include "adapters/reference/reference.h"
#include "runner/cli/commands.h"

enum exit_status serve_command(struct command_line *line)
{
    const char *plugin = NULL;
    ADD_FLAG(line, "--plugin", "FILE", "serve this plug-in, not the reference model",
             .text = &plugin);
    bool served = parse_flags(line, 0, 0) &&
                  (plugin ? serve_plugin(plugin) : serve_adapter(&reference_adapter, NULL, stdout));
    return served ? EXIT_PASSED : EXIT_BAD_INPUT;
}
