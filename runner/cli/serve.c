#include "adapters/pipe/pipe.h"
#include "adapters/plugin/plugin.h"
#include "adapters/reference/reference.h"
#include "runner/cli/commands.h"
#include "runner/cli/readings_flag.h"

static bool serve_model(const char *reading_names, const char *profile_path)
{
    struct arena arena = {0};
    struct profile profile;
    struct readings readings;
    default_profile(&profile);
    bool served =
        (!profile_path || load_profile(profile_path, &profile, &arena)) &&
        choose_readings(reading_names, &profile, &readings) &&
        serve_adapter(&reference_adapter, on_platform(reference_open(readings), &profile.platform),
                      NULL, stdout);
    arena_free(&arena);
    return served;
}

static bool serve(const char *plugin, const char *reading_names, const char *profile)
{
    if (!plugin)
        return serve_model(reading_names, profile);
    if (reading_names || profile)
        return complain("--%s is for the model, and not for a plug-in",
                        profile ? "profile" : "readings");
    return serve_plugin(plugin);
}

enum exit_status serve_command(struct command_line *line)
{
    const char *plugin = NULL, *reading_names = NULL, *profile = NULL;
    ADD_FLAG(line, "--plugin", "FILE", "serve this plug-in, not the reference model",
             .text = &plugin);
    add_readings_flag(line, &reading_names);
    ADD_FLAG(line, "--profile", "FILE", "take its readings and its unmapped page", .text = &profile,
             .use = USE_READ);
    return parse_flags(line, 0, 0) && serve(plugin, reading_names, profile) ? EXIT_PASSED
                                                                            : EXIT_BAD_INPUT;
}
