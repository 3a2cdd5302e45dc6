#include "runner/fuzz/new_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/file.h"
#include "support/text.h"

/* Some file systems have no links. */
bool write_new_file(const char *folder, const char *path, const char *text)
{
    if (!make_folders(folder))
        return false;
    char *draft = format("%s/.finding-%ld", folder, (long)getpid());
    bool written =
        write_file(draft, text, strlen(text)) &&
        (!link(draft, path) || (errno != EEXIST && access(path, F_OK) && !rename(draft, path)) ||
         complain("cannot write %s: %m", path));
    unlink(draft);
    free(draft);
    return written;
}
