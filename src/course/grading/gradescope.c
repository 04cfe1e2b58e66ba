#include "course/grading/grading.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <zip.h>

#include "io/data_path.h"
#include "io/output.h"

typedef struct {
    const char *name;
    zip_uint32_t mode;
    mcsa_bytes bytes;
} member;

static bool add_member(zip_t *archive, member m)
{
    zip_source_t *source = zip_source_buffer(archive, m.bytes.at, m.bytes.length, 0);
    zip_int64_t index = source ? zip_file_add(archive, m.name, source, 0) : -1;
    if (index < 0)
        zip_source_free(source);
    return index >= 0 &&
           zip_file_set_external_attributes(archive, (zip_uint64_t)index, 0, ZIP_OPSYS_UNIX,
                                            (S_IFREG | m.mode) << 16) == 0;
}

/* The archive is made in memory, so that it reaches the disk as other files do. */
static bool write_zip(FILE *out, size_t count, const member *members)
{
    zip_source_t *memory = zip_source_buffer_create(NULL, 0, 0, NULL);
    zip_t *archive = memory ? zip_open_from_source(memory, ZIP_TRUNCATE, NULL) : NULL;
    bool whole = archive != NULL;
    if (whole)
        zip_source_keep(memory);
    for (size_t i = 0; i < count; i++)
        whole = whole && add_member(archive, members[i]);
    whole = whole && zip_close(archive) == 0;
    if (!whole)
        zip_discard(archive);
    char buffer[BUFSIZ];
    zip_int64_t length = whole && zip_source_open(memory) == 0 ? 1 : -1;
    while (length > 0 && (length = zip_source_read(memory, buffer, sizeof buffer)) > 0)
        fwrite(buffer, 1, (size_t)length, out);
    zip_source_free(memory);
    return length == 0;
}

mcsa_status course_save_autograder(const course_rubric *rubric, uint64_t seed, const char *path)
{
    MCSA_SCRATCH(scratch);
    enum { SETUP, RUN, SOURCE, RUBRIC, SEED, ASSIGNMENT };
    const char *tarball, *digits = mcsa_format(&scratch, "%" PRIu64 "\n", seed);
    course_files files = {0};
    FILE *draft;
    MCSA_TRY(course_list_folder(&scratch, rubric->assignment.folder, &files));
    member *members = MCSA_NEW(&scratch, member, ASSIGNMENT + files.count);
    if (!members)
        return mcsa_no_memory();
    members[SETUP] = (member){"setup.sh", .mode = 0755};
    members[RUN] = (member){"run_autograder", .mode = 0755};
    members[SOURCE] = (member){"mcsa-source.tar.gz", .mode = 0600};
    members[RUBRIC] = (member){"rubric.csv", .mode = 0600};
    members[SEED] = (member){"seed", 0600, {digits, strlen(digits)}};
    MCSA_TRY(course_read_material(&scratch, "grading/gradescope/setup.sh", &members[SETUP].bytes));
    MCSA_TRY(course_read_material(&scratch, "grading/gradescope/run_autograder.sh",
                                  &members[RUN].bytes));
    MCSA_TRY(mcsa_data_path(&scratch, members[SOURCE].name, &tarball));
    MCSA_TRY(course_read(&scratch, tarball, &members[SOURCE].bytes));
    MCSA_TRY(course_read(&scratch, rubric->path, &members[RUBRIC].bytes));
    for (size_t i = 0; i < files.count; i++) {
        member *own = &members[ASSIGNMENT + i];
        *own = (member){mcsa_format(&scratch, "assignment/%s", files.at[i].name), .mode = 0600};
        MCSA_TRY(course_read_file(&scratch, &files.at[i], &own->bytes));
    }
    MCSA_TRY(mcsa_arena_status(&scratch));
    MCSA_TRY(mcsa_draft_open(&scratch, &draft));
    if (!write_zip(draft, ASSIGNMENT + files.count, members))
        return mcsa_no_memory();
    return course_save_privately(draft, path);
}
