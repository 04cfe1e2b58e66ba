/* Running other people's programs.
 *
 * A program always runs under limits, and never as root. If it is confined, it also runs inside
 * bubblewrap, where it has no network and sees only the system's software and its own folder. */
#ifndef MCSA_COURSE_SANDBOX_SANDBOX_H
#define MCSA_COURSE_SANDBOX_SANDBOX_H

#include <sys/types.h>

#include "course/files.h"

/* The limits, and not only bubblewrap, are set by programs that Linux alone has. */
#ifdef __linux__
#define COURSE_CAN_GRADE true
#else
#define COURSE_CAN_GRADE false
#endif

enum { COURSE_HIDDEN_FOLDERS = 2 };

typedef struct {
    bool confined;
    bool old_bubblewrap; /* before version 0.7, which cannot limit the size of a tmpfs */
    uint64_t seconds;    /* of processor time; it may take three times as long on the clock */
    uint64_t megabytes;  /* of address space */
    /* Folders that hold solutions, to be covered up if they lie among the software. Full paths. */
    const char *hidden[COURSE_HIDDEN_FOLDERS];
} course_limits;

typedef enum {
    COURSE_FINISHED,
    COURSE_CRASHED,
    COURSE_TIMEOUT,
    COURSE_OUT_OF_MEMORY,
    COURSE_KILLED,
    COURSE_FLOODED,
    /* Endings before any function is called. */
    COURSE_NOT_COMPILED,
    COURSE_UNREADABLE
} course_ending;

typedef struct {
    const char *const *words; /* ends with NULL */
    const char *folder;
    bool keeps_files; /* otherwise, if confined, it works on a copy of limited size */
    FILE *input;      /* optional */
} course_command;

typedef struct {
    course_ending ending;
    const char *how; /* finishes the sentence "The program ..." */
    mcsa_bytes output, errors;
} course_run;

mcsa_status course_execute(mcsa_arena *arena, course_limits limits, course_command command,
                           course_run *run);

/* How a run ended, and the start or the end of what it printed on standard error. */
const char *course_ending_text(mcsa_arena *arena, const char *subject, const course_run *run,
                               bool from_start);

/* Fails unless a shell can be started in this way, and can find the named program. */
mcsa_status course_probe(course_limits limits, const char *program);

/* Finds how programs can be confined here, or fails with the command that would allow it. */
mcsa_status course_sandbox_prepare(course_limits *limits);

/* Child processes, and private folders for them to work in. */

#define COURSE_NOBODY "65534" /* the user and group that root runs programs as */

/* The active conda environment, if the user that programs run as can reach it; else NULL. */
const char *course_conda_prefix(void);

/* Where python3 and cc are looked for: that environment, and then the system's folders. */
const char *course_software_path(mcsa_arena *arena);

/* The child gets a session of its own, the three streams and our PATH, and inherits nothing else.
 */
mcsa_status course_start(const char *const *words, const char *folder, const int *streams,
                         pid_t *child);

/* A new private folder, which is removed with the arena, or if mcsa is stopped. */
mcsa_status course_folder_open(mcsa_arena *arena, const char **folder);

/* Gives the folder to the user that programs run as. Write nothing into it afterwards. */
mcsa_status course_folder_hand_over(const char *folder);

#endif
