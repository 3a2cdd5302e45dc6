#include "adapters/pipe/pipe.h"
#include "adapters/plugin/plugin.h"
#include "adapters/reference/reference.h"
#include "runner/cli/commands.h"
#include "runner/cli/readings_flag.h"

static bool serve(const char *plugin, const char *reading_names)
{
    if (plugin)
        return reading_names ? complain("--readings is for the model, and not for a plug-in")
                             : serve_plugin(plugin);
    struct readings readings;
    return choose_readings(reading_names, NULL, &readings) &&
           serve_adapter(&reference_adapter, reference_open(readings), NULL, stdout);
}

enum exit_status serve_command(struct command_line *line)
{
    const char *plugin = NULL, *reading_names = NULL;
    ADD_FLAG(line, "--plugin", "FILE", "serve this plug-in, not the reference model",
             .text = &plugin);
    add_readings_flag(line, &reading_names);
    return parse_flags(line, 0, 0) && serve(plugin, reading_names) ? EXIT_PASSED : EXIT_BAD_INPUT;
}
