#include "course/sandbox/sandbox.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "io/output.h"

enum { MOST_WORDS = 160, CLOCK_FACTOR = 3, OUTPUT_MEGABYTES = 32, MOST_ERRORS_SHOWN = 1500 };

/* Exit statuses: the one by which a submission says so, and what a shell adds to a signal. */
enum { OUT_OF_MEMORY = 12, SIGNALLED = 128, LAST_STANDARD_SIGNAL = 31 };

typedef struct {
    size_t count;
    const char *at[MOST_WORDS];
} word_list;

static void add_all(word_list *list, const char *const *words)
{
    while (*words)
        list->at[list->count++] = *words++;
}

#define ADD(list, ...) add_all(list, (const char *const[]){__VA_ARGS__, NULL})

#define SCRATCH_BYTES "67108864"

/* An old bubblewrap is given a tmpfs of limited size from outside, in a namespace of its own. */
static void add_outer_tmpfs(word_list *list)
{
    ADD(list, "/usr/bin/unshare", "--map-root-user", "--mount", "/bin/sh", "-c",
        "/bin/mount -t tmpfs -o size=" SCRATCH_BYTES " tmpfs /dev/shm && exec \"$@\"", "sh");
}

static void add_scratch_folder(word_list *list, course_limits limits, const char *path)
{
    if (limits.old_bubblewrap)
        ADD(list, "--bind", "/dev/shm", path);
    else
        ADD(list, "--size", SCRATCH_BYTES, "--tmpfs", path);
}

static bool lies_in(const char *path, const char *folder)
{
    return path && strncmp(path, folder, strlen(folder)) == 0 && path[strlen(folder)] == '/';
}

static void add_software(word_list *list, course_limits limits, const char *folder)
{
    ADD(list, "--ro-bind-try", folder, folder);
    for (size_t i = 0; i < COURSE_HIDDEN_FOLDERS; i++)
        if (lies_in(limits.hidden[i], folder))
            ADD(list, "--tmpfs", limits.hidden[i], "--remount-ro", limits.hidden[i]);
}

/* Not the whole of /usr, since people keep their own files in /usr/src and /usr/local. The compiler
 * and NumPy's BLAS are found through /etc/alternatives. */
static void add_bubblewrap(word_list *list, course_limits limits, course_command command)
{
    static const char *const software[] = {"/bin",
                                           "/lib",
                                           "/lib64",
                                           "/usr/bin",
                                           "/usr/lib",
                                           "/usr/lib64",
                                           "/usr/libexec",
                                           "/usr/include",
                                           "/usr/share",
                                           "/usr/local/bin",
                                           "/usr/local/lib",
                                           "/etc/alternatives",
                                           "/etc/ld.so.cache"};
    if (limits.old_bubblewrap)
        add_outer_tmpfs(list);
    ADD(list, "bwrap", "--unshare-all", "--unshare-user", "--uid", COURSE_NOBODY, "--gid",
        COURSE_NOBODY, "--die-with-parent", "--new-session", "--cap-drop", "ALL");
    for (size_t i = 0; i < MCSA_COUNT(software); i++)
        add_software(list, limits, software[i]);
    ADD(list, "--proc", "/proc", "--dev", "/dev");
    add_scratch_folder(list, limits, "/tmp");
    add_scratch_folder(list, limits, "/dev/shm"); /* for the locks of multiprocessing */
    ADD(list, "--remount-ro", "/dev");
    if (course_conda_prefix())
        add_software(list, limits, course_conda_prefix());
    ADD(list, command.keeps_files ? "--bind" : "--ro-bind", command.folder, "/submission");
    ADD(list, "--remount-ro", "/", "--chdir", "/submission");
    if (!command.keeps_files)
        ADD(list, "/bin/sh", "-c", "/bin/cp -R . /tmp/work && cd /tmp/work && exec \"$@\"", "sh");
}

/* The limits are set last. Inside the sandbox, the limit on processes counts only its own; outside,
 * it counts all of a user's, so there it is set only for nobody, and higher. The hard limit on
 * processor time lies past the clock's, so that a SIGKILL comes from somewhere else. */
static word_list command_line(mcsa_arena *arena, course_limits limits, course_command command)
{
    word_list list = {0};
    bool root = geteuid() == 0;
    const char *home = limits.confined ? "/tmp" : command.folder;
    ADD(&list, "/usr/bin/setpriv", "--pdeathsig=KILL");
    if (root)
        ADD(&list, "--reuid=" COURSE_NOBODY, "--regid=" COURSE_NOBODY, "--clear-groups");
    if (limits.confined)
        add_bubblewrap(&list, limits, command);
    else
        ADD(&list, "--no-new-privs");
    ADD(&list, "/usr/bin/env", "-i", mcsa_format(arena, "PATH=%s", course_software_path(arena)),
        "OPENBLAS_NUM_THREADS=1", "OMP_NUM_THREADS=1", mcsa_format(arena, "HOME=%s", home),
        mcsa_format(arena, "TMPDIR=%s", home));
    ADD(&list, "prlimit", "--core=0", mcsa_format(arena, "--fsize=%d", OUTPUT_MEGABYTES << 20),
        mcsa_format(arena, "--cpu=%" PRIu64 ":%" PRIu64, limits.seconds,
                    CLOCK_FACTOR * limits.seconds + 1),
        mcsa_format(arena, "--as=%" PRIu64, limits.megabytes << 20));
    if (limits.confined || root)
        ADD(&list, limits.confined ? "--nproc=32" : "--nproc=512");
    add_all(&list, command.words);
    return list;
}

static bool is_full(FILE *stream)
{
    struct stat about;
    return fstat(fileno(stream), &about) == 0 && about.st_size >= OUTPUT_MEGABYTES << 20;
}

/* Waits, then ends whatever is left of the child's group. Gives a status as a shell or bubblewrap
 * would, or -1 if the clock ran out. Counting naps, unlike reading a clock, forgives a suspended
 * machine. */
static int finish(pid_t child, uint64_t seconds, FILE *const *streams)
{
    enum { NAPS_A_SECOND = 250 };
    siginfo_t ended = {0};
    for (uint64_t naps = 0;
         naps < seconds * NAPS_A_SECOND && !is_full(streams[1]) && !is_full(streams[2]); naps++) {
        if (waitid(P_PID, (id_t)child, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid)
            break;
        nanosleep(&(struct timespec){0, 1000000000 / NAPS_A_SECOND}, NULL);
    }
    kill(-child, SIGKILL);
    waitpid(child, NULL, 0);
    return !ended.si_pid ? -1 : ended.si_status + (ended.si_code == CLD_EXITED ? 0 : SIGNALLED);
}

static course_run explain(mcsa_arena *arena, course_limits limits, int status, bool flooded)
{
    if (flooded || status == SIGNALLED + SIGXFSZ)
        return (course_run){COURSE_FLOODED,
                            .how = mcsa_format(arena, "wrote more than %d MB", OUTPUT_MEGABYTES)};
    if (status < 0)
        return (course_run){COURSE_TIMEOUT,
                            .how = mcsa_format(arena,
                                               "was still running or asleep after %" PRIu64 " s",
                                               CLOCK_FACTOR * limits.seconds)};
    if (status == SIGNALLED + SIGKILL)
        return (course_run){COURSE_KILLED,
                            .how = "was killed, as happens when the machine runs out of memory"};
    if (status == SIGNALLED + SIGXCPU)
        return (course_run){COURSE_TIMEOUT,
                            .how = mcsa_format(arena, "used up its %" PRIu64 " s of processor time",
                                               limits.seconds)};
    if (status == OUT_OF_MEMORY)
        return (course_run){COURSE_OUT_OF_MEMORY,
                            .how = mcsa_format(arena, "needed more than %" PRIu64 " MB of memory",
                                               limits.megabytes)};
    if (status > SIGNALLED && status - SIGNALLED <= LAST_STANDARD_SIGNAL)
        return (course_run){COURSE_CRASHED, .how = mcsa_format(arena, "crashed (%s)",
                                                               strsignal(status - SIGNALLED))};
    return (course_run){status ? COURSE_CRASHED : COURSE_FINISHED,
                        .how = mcsa_format(arena, "stopped with exit status %d", status)};
}

/* The streams are nameless files, so nothing can block on them and one limit caps them. */
mcsa_status course_execute(mcsa_arena *arena, course_limits limits, course_command command,
                           course_run *run)
{
    MCSA_SCRATCH(scratch);
    FILE *streams[3] = {command.input};
    for (size_t i = 0; i < 3; i++) {
        if (!streams[i])
            MCSA_TRY(mcsa_draft_open(&scratch, &streams[i]));
        /* The mode lets a program that runs as nobody open /dev/stdin and the like. */
        if (fflush(streams[i]) != 0 || fchmod(fileno(streams[i]), 0666) != 0 ||
            lseek(fileno(streams[i]), 0, SEEK_SET) != 0)
            return mcsa_system_error("cannot write a temporary file");
    }
    word_list line = command_line(&scratch, limits, command);
    MCSA_TRY(mcsa_arena_status(&scratch));
    pid_t child;
    int numbers[] = {fileno(streams[0]), fileno(streams[1]), fileno(streams[2])};
    MCSA_TRY(course_start(line.at, command.folder, numbers, &child));
    int status = finish(child, CLOCK_FACTOR * limits.seconds, streams);
    *run = explain(arena, limits, status, is_full(streams[1]) || is_full(streams[2]));
    MCSA_TRY(mcsa_read_whole(arena, streams[1], "a program's output", &run->output));
    return mcsa_read_whole(arena, streams[2], "a program's output", &run->errors);
}

const char *course_ending_text(mcsa_arena *arena, const char *subject, const course_run *run,
                               bool from_start)
{
    size_t shown =
        run->ending == COURSE_FLOODED ? 0 : mcsa_min(run->errors.length, MOST_ERRORS_SHOWN);
    const char *errors = run->errors.at + (from_start ? 0 : run->errors.length - shown);
    while (shown > 0 && errors[shown - 1] == '\n')
        shown--;
    return mcsa_format(arena, "%s %s.%s%s", subject, run->how, shown ? " It said:\n" : "",
                       mcsa_plain(arena, errors, shown));
}

mcsa_status course_probe(course_limits limits, const char *program)
{
    MCSA_SCRATCH(scratch);
    const char *words[] = {"sh", "-c", "(command -v \"$0\") || ! echo \"$0 is not in $PATH\" >&2",
                           program, NULL};
    course_command command = {.words = words};
    course_run run;
    MCSA_TRY(course_folder_open(&scratch, &command.folder));
    MCSA_TRY(course_folder_hand_over(command.folder));
    MCSA_TRY(course_execute(&scratch, limits, command, &run));
    if (run.ending == COURSE_FINISHED)
        return mcsa_ok();
    return mcsa_failure("%.*s", (int)mcsa_min(strcspn(run.errors.at, "\n"), 200), run.errors.at);
}

static bool apparmor_restricts_namespaces(void)
{
    MCSA_SCRATCH(scratch);
    FILE *setting = mcsa_adopt_file(
        &scratch, fopen("/proc/sys/kernel/apparmor_restrict_unprivileged_userns", "r"));
    return setting && fgetc(setting) == '1';
}

static const char *remedy_for(const char *complaint)
{
    if (strstr(complaint, "bwrap: No such file") || strstr(complaint, "bwrap: not found"))
        return "Install it with: sudo apt-get install bubblewrap";
    if (apparmor_restricts_namespaces())
        return "Let it past AppArmor with: echo 'abi <abi/4.0>, profile bwrap /usr/bin/bwrap "
               "flags=(unconfined) { userns, }' | sudo tee /etc/apparmor.d/bwrap && "
               "sudo apparmor_parser -r /etc/apparmor.d/bwrap";
    if (access("/.dockerenv", F_OK) == 0)
        return "Start the container with: docker run --security-opt seccomp=unconfined "
               "--security-opt apparmor=unconfined --security-opt systempaths=unconfined";
    return "Allow user namespaces with: sudo sysctl -w user.max_user_namespaces=10000 "
           "kernel.unprivileged_userns_clone=1";
}

mcsa_status course_sandbox_prepare(course_limits *limits)
{
    mcsa_status probed = course_probe(*limits, "sh");
    if (probed.code == MCSA_OK || !limits->confined)
        return probed;
    if (strstr(probed.message, "--size")) {
        limits->old_bubblewrap = true;
        probed = course_probe(*limits, "sh");
    }
    if (probed.code == MCSA_OK)
        return probed;
    return mcsa_failure("bubblewrap cannot confine submissions here (%.160s).\n%s\n"
                        "Or, if you trust the code, pass --no-sandbox",
                        probed.message, remedy_for(probed.message));
}
