#include "course/assignment.h"

#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "course/sandbox/sandbox.h"
#include "io/data_path.h"
#include "io/json.h"

/* The interpreter is the one that submissions get. Our own PATH is kept, to find pandoc. */
#define START_PYTHON "exec \"$(PATH=$0; command -v python3 || echo python3)\" -I -B -X utf8 \"$@\""
#define SERVE "import sys; sys.path.insert(0, sys.argv[1]); import course.serve as s; s.main()"

struct course_python {
    const course_rubric *rubric;
    FILE *channel; /* a socket, because writing to a broken pipe would raise a signal */
    pid_t process;
};

static void stop(void *object)
{
    course_python *python = object;
    if (python->channel)
        fclose(python->channel);
    if (python->process)
        waitpid(python->process, NULL, 0);
}

mcsa_status course_python_start(mcsa_arena *arena, const course_rubric *rubric,
                                course_python **python)
{
    MCSA_SCRATCH(scratch);
    const char *data;
    int ends[2];
    MCSA_TRY(mcsa_data_path(&scratch, "", &data));
    const char *words[] = {"/usr/bin/setpriv",
                           "--pdeathsig=KILL",
                           "/bin/sh",
                           "-c",
                           START_PYTHON,
                           course_software_path(&scratch),
                           "-c",
                           SERVE,
                           data,
                           NULL};
    *python = mcsa_adopt(arena, MCSA_NEW(arena, course_python, 1), stop);
    if (!*python)
        return mcsa_no_memory();
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return mcsa_system_error("cannot start Python");
    **python = (course_python){rubric, .channel = fdopen(ends[0], "r")};
    if (!mcsa_adopt_file(&scratch, fdopen(ends[1], "r")) || !(*python)->channel)
        return mcsa_no_memory();
    size_t first = COURSE_CAN_GRADE ? 0 : 2; /* setpriv is Linux's */
    return course_start(words + first, ".", (int[]){ends[1], ends[1], STDERR_FILENO},
                        &(*python)->process);
}

/* A failure shows as a missing reply. */
static void send_bytes(const course_python *python, const char *at, size_t length)
{
    for (size_t done = 0; done < length;) {
        ssize_t sent = send(fileno(python->channel), at + done, length - done, MSG_NOSIGNAL);
        if (sent < 0)
            return;
        done += (size_t)sent;
    }
}

static mcsa_status send_request(const course_python *python, json_t *request, size_t output_count,
                                const mcsa_bytes *outputs)
{
    MCSA_SCRATCH(scratch);
    const course_rubric *rubric = python->rubric;
    json_t *sizes = json_array();
    for (size_t i = 0; i < output_count; i++)
        json_array_append_new(sizes, json_integer((json_int_t)outputs[i].length));
    json_t *common =
        json_pack("{ss ss so so}", "folder", rubric->assignment.folder, "title",
                  rubric->assignment.title, "rubric", course_rubric_json(rubric), "sizes", sizes);
    if (json_object_update_new(request, common) != 0)
        return mcsa_bad_input("the paths of an assignment and its handouts must be UTF-8");
    const char *line = mcsa_adopt(&scratch, json_dumps(request, JSON_COMPACT), free);
    if (!line)
        return mcsa_no_memory();
    send_bytes(python, line, strlen(line));
    send_bytes(python, "\n", 1);
    for (size_t i = 0; i < output_count; i++)
        send_bytes(python, outputs[i].at, outputs[i].length);
    return mcsa_ok();
}

mcsa_status course_ask_python(mcsa_arena *arena, course_python *python, json_t *request,
                              size_t output_count, const mcsa_bytes *outputs, json_t **reply)
{
    MCSA_SCRATCH(scratch);
    MCSA_TRY(send_request(python, mcsa_adopt_json(&scratch, request), output_count, outputs));
    *reply = mcsa_adopt_json(
        arena, json_loadf(python->channel, JSON_ALLOW_NUL | JSON_DISABLE_EOF_CHECK, NULL));
    if (!*reply)
        return mcsa_failure("the assignment's code stopped without a reply; it needs python3, "
                            "version 3.9 or later");
    if (json_object_get(*reply, "error"))
        return mcsa_bad_input("%s", course_reply_text(&scratch, *reply, "error"));
    return mcsa_ok();
}

const char *course_reply_text(mcsa_arena *arena, const json_t *object, const char *key)
{
    const json_t *text = json_object_get(object, key);
    return json_is_string(text)
               ? mcsa_plain(arena, json_string_value(text), json_string_length(text))
               : "";
}
