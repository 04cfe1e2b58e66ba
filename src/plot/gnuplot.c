#include "plot/gnuplot.h"

#include <ctype.h>
#include <errno.h>
#include <libgen.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "io/data_path.h"
#include "io/number.h"
#include "io/output.h"
#include "io/text.h"

#define USUAL_FONT "Liberation Sans"

extern char **environ; // NOLINT(readability-redundant-declaration): only glibc declares it

typedef struct {
    pid_t id; /* 0 until it has started */
    FILE *out, *errors;
} child;

static mcsa_status start(mcsa_arena *arena, const char *const *words, const char *package,
                         FILE *input, child *process)
{
    size_t count = 0, kept = 1;
    while (environ[count])
        count++;
    char **variables = MCSA_NEW(arena, char *, count + 2);
    if (!variables)
        return mcsa_no_memory();
    variables[0] = "LC_ALL=C.UTF-8";
    for (size_t i = 0; i < count; i++)
        if (strncmp(environ[i], "LC_ALL=", 7) != 0 && strncmp(environ[i], "GNUTERM=", 8) != 0)
            variables[kept++] = environ[i];
    MCSA_TRY(mcsa_draft_open(arena, &process->out));
    MCSA_TRY(mcsa_draft_open(arena, &process->errors));

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    if (input)
        posix_spawn_file_actions_adddup2(&files, fileno(input), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, fileno(process->out), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, fileno(process->errors), STDERR_FILENO);
    errno = posix_spawnp(&process->id, words[0], &files, NULL, (char *const *)words, variables);
    mcsa_status status =
        errno ? mcsa_system_error("cannot run %s (from the package %s)", words[0], package)
              : mcsa_ok();
    posix_spawn_file_actions_destroy(&files);
    return status;
}

static bool succeeds(const child *process)
{
    int status = -1;
    while (process->id > 0 && waitpid(process->id, &status, 0) < 0 && errno == EINTR)
        continue;
    return status == 0;
}

mcsa_status mcsa_plot_check(const char *path)
{
    MCSA_SCRATCH(scratch);
    if (!path)
        return mcsa_ok();
    const char *format;
    MCSA_TRY(mcsa_picture_format(path, &format));
    char *copy = mcsa_adopt(&scratch, strdup(path), free);
    if (!copy || access(dirname(copy), W_OK) != 0)
        return mcsa_system_error("cannot write %s", path);
    child probe = {0};
    MCSA_TRY(start(&scratch, (const char *[]){"gnuplot", "--version", NULL}, "gnuplot-nox", NULL,
                   &probe));
    return succeeds(&probe) ? mcsa_ok() : mcsa_failure("'gnuplot --version' fails");
}

mcsa_status mcsa_font_check(const char *font)
{
    MCSA_SCRATCH(scratch);
    const char *plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 -_.";
    if (!*font || font[strspn(font, plain)])
        return mcsa_bad_input("a font's name may hold only letters, digits, spaces and - _ .");
    child search = {0};
    const char *words[] = {"fc-list", "-q", mcsa_format(&scratch, ":family=%s", font), NULL};
    MCSA_TRY(start(&scratch, words, "fontconfig", NULL, &search));
    return succeeds(&search)
               ? mcsa_ok()
               : mcsa_bad_input("no font '%s' is installed; 'fc-list : family' lists them", font);
}

/* gnuplot exits 0 after a warning about a missing file or an empty curve. */
static mcsa_status judge(const child *process, bool succeeded, const char *path)
{
    char line[300], last[300] = "it gave no reason";
    rewind(process->errors);
    while (fgets(line, sizeof line, process->errors)) {
        line[strcspn(line, "\n")] = '\0';
        if (!*line || strncmp(line, "Fontconfig", 10) == 0)
            continue;
        snprintf(last, sizeof last, "%s", line + strspn(line, " \t"));
        succeeded &= !strcasestr(line, "warning:");
    }
    return succeeded ? mcsa_ok() : mcsa_failure("gnuplot failed to draw %s: %s", path, last);
}

typedef struct {
    child process;
    bool succeeded;
} drawing;

/* Each process gets its own copy of the script: on macOS they would share one place in it. */
static mcsa_status start_drawing(mcsa_arena *arena, FILE *script, mcsa_canvas canvas,
                                 const char *path, drawing *job)
{
    const char *format, *folder;
    MCSA_TRY(mcsa_picture_format(path, &format));
    MCSA_TRY(mcsa_data_path(arena, "figures/", &folder));
    const char *settings = mcsa_format(
        arena, "FORMAT = '%s'; WIDTH = %s * 1.0; HEIGHT = %s * 1.0; FONT = %s; FOLDER = %s", format,
        mcsa_in_full(canvas.width).text, mcsa_in_full(canvas.height).text,
        mcsa_gnuplot_string(arena, canvas.font), mcsa_gnuplot_string(arena, folder));
    const char *words[] = {"gnuplot",    "-d", "-e", settings, "-e", "load FOLDER.'style.gp'",
                           "/dev/stdin", NULL};
    FILE *copy;
    MCSA_TRY(mcsa_draft_open(arena, &copy));
    if (!mcsa_draft_copy(script, copy) || fseek(copy, 0, SEEK_SET) != 0)
        return mcsa_system_error("cannot write gnuplot's script");
    return start(arena, words, "gnuplot-nox", copy, &job->process);
}

mcsa_status mcsa_gnuplot_draw(FILE *script, mcsa_canvas canvas, size_t count,
                              const char *const *paths)
{
    MCSA_SCRATCH(scratch);
    if (canvas.font)
        MCSA_TRY(mcsa_font_check(canvas.font));
    else
        canvas.font = USUAL_FONT;
    if (fflush(script) != 0 || ferror(script))
        return mcsa_system_error("cannot write gnuplot's script");
    drawing *jobs = MCSA_NEW(&scratch, drawing, count);
    if (!jobs)
        return mcsa_no_memory();

    mcsa_status started = mcsa_ok();
    for (size_t i = 0; i < count && started.code == MCSA_OK; i++)
        started = start_drawing(&scratch, script, canvas, paths[i], &jobs[i]);
    for (size_t i = 0; i < count; i++)
        jobs[i].succeeded = succeeds(&jobs[i].process);
    MCSA_TRY(started);

    for (size_t i = 0; i < count; i++) {
        MCSA_TRY(judge(&jobs[i].process, jobs[i].succeeded, paths[i]));
        MCSA_TRY(mcsa_picture_finish(&scratch, paths[i], canvas, &jobs[i].process.out));
    }
    for (size_t i = 0; i < count; i++)
        MCSA_TRY(mcsa_draft_save(jobs[i].process.out, paths[i]));
    return mcsa_ok();
}

const char *mcsa_gnuplot_string(mcsa_arena *arena, const char *bytes)
{
    char *quoted = mcsa_alloc(arena, strlen(bytes) + 1, 4), *end = quoted;
    if (!quoted)
        return "\"\"";
    *end++ = '"';
    /* gnuplot runs backquotes before it reads escapes. Version 5 would take a digit that follows an
     * escape as part of it, so such a digit is escaped too. */
    bool escaped = false;
    for (const unsigned char *c = (const unsigned char *)bytes; *c; c++) {
        escaped = *c < ' ' || *c > '~' || strchr("\"'`\\@", *c) || (escaped && isdigit(*c));
        end += sprintf(end, escaped ? "\\%03o" : "%c", *c);
    }
    *end = '"';
    return quoted;
}

const char *mcsa_gnuplot_label(mcsa_arena *arena, const char *text, size_t most)
{
    text = text ? mcsa_plain(arena, text, strlen(text)) : "";
    char *shown = mcsa_alloc(arena, most + 1, 4), *end = shown;
    if (!shown)
        return "\"\"";
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        bool starts_character = (*c & 0xc0) != 0x80;
        if (starts_character && most-- == 0) {
            memcpy(end, "…", sizeof "…");
            break;
        }
        *end++ = (char)(*c < ' ' ? ' ' : *c);
    }
    return mcsa_gnuplot_string(arena, shown);
}
