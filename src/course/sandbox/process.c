#include "course/sandbox/sandbox.h"

#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

const char *course_conda_prefix(void)
{
    MCSA_SCRATCH(scratch);
    struct stat about;
    const char *prefix = getenv("CONDA_PREFIX");
    if (!prefix || *prefix != '/' || access(mcsa_format(&scratch, "%s/conda-meta", prefix), F_OK))
        return NULL;
    const char *inside = mcsa_format(&scratch, "%s/", prefix);
    for (const char *slash = inside; geteuid() == 0 && (slash = strchr(slash, '/')); slash++) {
        const char *above = mcsa_format(&scratch, "%.*s/", (int)(slash - inside), inside);
        if (stat(above, &about) != 0 || !(about.st_mode & S_IXOTH))
            return NULL;
    }
    return prefix;
}

const char *course_software_path(mcsa_arena *arena)
{
    const char *prefix = course_conda_prefix(), *system = "/usr/bin:/bin:/usr/local/bin";
    return prefix ? mcsa_format(arena, "%s/bin:%s", prefix, system) : system;
}

mcsa_status course_start(const char *const *words, const char *folder, const int *streams,
                         pid_t *child)
{
    MCSA_SCRATCH(scratch);
    const char *path = getenv("PATH");
    const char *environment[] = {
        mcsa_format(&scratch, "PATH=%s", path ? path : course_software_path(&scratch)), NULL};
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t every_signal;
    sigfillset(&every_signal);
    int error = posix_spawn_file_actions_init(&actions) | posix_spawnattr_init(&attributes);
    for (int i = 0; i < 3; i++)
        error |= posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    short flags = POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF;
#ifdef __APPLE__ /* POSIX has no way to close every other file */
    flags |= POSIX_SPAWN_CLOEXEC_DEFAULT;
#else
    error |= posix_spawn_file_actions_addclosefrom_np(&actions, 3);
#endif
    error |= posix_spawn_file_actions_addchdir_np(&actions, folder) |
             posix_spawnattr_setsigdefault(&attributes, &every_signal) |
             posix_spawnattr_setflags(&attributes, flags);
    if (!error)
        error = posix_spawn(child, *words, &actions, &attributes, (char *const *)words,
                            (char *const *)environment);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return error ? mcsa_failure("cannot start %s: %s", *words, strerror(error)) : mcsa_ok();
}

/* A shell that removes the folder when a pipe from us closes, as it does however we end. */
typedef struct {
    char folder[32];
    int pipe[2];
    pid_t shell;
} sweeper;

static void sweep(void *object)
{
    sweeper *s = object;
    close(s->pipe[0]);
    close(s->pipe[1]);
    if (s->shell)
        waitpid(s->shell, NULL, 0);
}

/* In /tmp, because the user nobody may be unable to reach $TMPDIR. */
mcsa_status course_folder_open(mcsa_arena *arena, const char **folder)
{
    sweeper *s = MCSA_NEW(arena, sweeper, 1);
    if (!s)
        return mcsa_no_memory();
    *s = (sweeper){.folder = "/tmp/mcsa-grade-XXXXXX"};
    if (pipe(s->pipe) != 0 || !mcsa_adopt(arena, s, sweep) || !mkdtemp(s->folder))
        return mcsa_system_error("cannot make a folder in /tmp");
    const char *words[] = {"/bin/sh", "-c", "read -r _; exec /bin/rm -rf \"$0\"",
                           *folder = s->folder, NULL};
    return course_start(words, "/", (int[]){s->pipe[0], STDERR_FILENO, STDERR_FILENO}, &s->shell);
}

mcsa_status course_folder_hand_over(const char *folder)
{
    if (geteuid() != 0)
        return mcsa_ok();
    const char *words[] = {"/bin/chown", "-R", COURSE_NOBODY ":" COURSE_NOBODY, folder, NULL};
    pid_t child = 0;
    int result;
    MCSA_TRY(course_start(words, "/", (int[]){STDIN_FILENO, STDERR_FILENO, STDERR_FILENO}, &child));
    bool done = waitpid(child, &result, 0) == child && result == 0;
    return done ? mcsa_ok() : mcsa_failure("cannot give %s to the user nobody", folder);
}
