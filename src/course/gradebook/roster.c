#include "course/gradebook/gradebook.h"

#include <ctype.h>
#include <string.h>

#include "io/table.h"

/* In order of preference: beside an ID column, "student" usually holds names. */
static const char *const id_headers[] = {"student id",
                                         "student number",
                                         "id number",
                                         "sid",
                                         "id",
                                         "student",
                                         "username",
                                         "email",
                                         "email address",
                                         "identifier",
                                         "sis user id",
                                         "sis login id",
                                         "github username",
                                         NULL};

enum { SHARED_KEY = -1, CANVAS_HEADING_ROWS = 2, MOST_OTHER_ROWS = 8 };

mcsa_status course_check_id(const char *id)
{
    MCSA_SCRATCH(scratch);
    size_t length = strlen(id);
    if (length == 0)
        return mcsa_bad_input("a student's ID is empty");
    if (length > COURSE_LONGEST_ID || *id == '.' || strpbrk(id, "/\n") ||
        strcmp(id, mcsa_plain(&scratch, id, length)) != 0)
        return mcsa_bad_input(
            "the ID '%.60s' cannot name a folder: it must be up to %d bytes of UTF-8, "
            "with no slash, control character or leading dot",
            id, COURSE_LONGEST_ID);
    return mcsa_ok();
}

/* Moodle leaves some punctuation out of the names in its file names. */
static const char *folded(mcsa_arena *arena, course_key_kind kind, const char *key)
{
    char *copy = MCSA_NEW(arena, char, strlen(key) + 1), *end = copy;
    for (const unsigned char *at = (const unsigned char *)key; copy && *at; at++)
        if (kind != COURSE_BY_FULL_NAME || !isascii(*at) || isalnum(*at))
            *end++ = (char)tolower(*at);
    return copy ? copy : "";
}

const course_student *course_roster_find(const course_roster *roster, course_key_kind kind,
                                         const char *key)
{
    MCSA_SCRATCH(scratch);
    json_t *place = json_object_get(roster->places[kind], folded(&scratch, kind, key));
    if (!place || json_integer_value(place) == SHARED_KEY)
        return NULL;
    return &roster->students[json_integer_value(place)];
}

/* For the student who is being enrolled. A key that two students have finds neither. */
static void add_key(course_roster *roster, course_key_kind kind, const char *key)
{
    MCSA_SCRATCH(scratch);
    key = folded(&scratch, kind, key);
    json_t *earlier = json_object_get(roster->places[kind], key);
    json_int_t place = (json_int_t)roster->count;
    if (earlier && json_integer_value(earlier) != place)
        place = SHARED_KEY;
    if (*key)
        json_object_set_new_nocheck(roster->places[kind], key, json_integer(place));
}

size_t course_roster_column(const course_roster *roster, const char *name)
{
    size_t column = 0;
    while (column < roster->columns && !mcsa_names_match(roster->names[column], name))
        column++;
    return column;
}

/* Each row ends with an empty cell, which stands for any column that the table lacks. */
static const char *cell_of(const course_roster *roster, size_t row, const char *name)
{
    return roster->rows[row][course_roster_column(roster, name)];
}

/* Canvas has rows with no ID above the students, for points and posting. It also has a test student
 * in every course. */
static bool is_student(const course_roster *roster, size_t row)
{
    MCSA_SCRATCH(scratch);
    if (!roster->is_canvas)
        return true;
    if (!*cell_of(roster, row, "id"))
        return row >= CANVAS_HEADING_ROWS || *cell_of(roster, row, "section");
    const char *name =
        mcsa_format(&scratch, "%s%s%s", cell_of(roster, row, "student"),
                    cell_of(roster, row, "last name"), cell_of(roster, row, "first name"));
    return !mcsa_names_match(name, "Student, Test") && !mcsa_names_match(name, "Test Student");
}

static void add_other_keys(course_roster *roster, size_t row)
{
    MCSA_SCRATCH(scratch);
    for (const char *const *header = id_headers; *header; header++)
        add_key(roster, COURSE_BY_OTHER_ID, cell_of(roster, row, *header));
    add_key(roster, COURSE_BY_CANVAS_ID, cell_of(roster, row, "id"));
    add_key(roster, COURSE_BY_GITHUB_NAME, cell_of(roster, row, "github username"));

    const char *identifier = cell_of(roster, row, "identifier");
    if (roster->is_worksheet)
        add_key(roster, COURSE_BY_PARTICIPANT, identifier + strcspn(identifier, "0123456789"));

    const char *first = cell_of(roster, row, "first name");
    const char *last = mcsa_format(&scratch, "%s%s", cell_of(roster, row, "last name"),
                                   cell_of(roster, row, "surname"));
    add_key(roster, COURSE_BY_FULL_NAME, mcsa_format(&scratch, "%s%s", first, last));
    add_key(roster, COURSE_BY_FULL_NAME, mcsa_format(&scratch, "%s%s", last, first));
    add_key(roster, COURSE_BY_FULL_NAME, cell_of(roster, row, "full name"));
    add_key(roster, COURSE_BY_FULL_NAME, cell_of(roster, row, "name"));
}

static mcsa_status enrol(course_roster *roster, size_t row, size_t id_column)
{
    const char *id = roster->rows[row][id_column];
    MCSA_TRY(course_check_id(id));
    if (course_roster_find(roster, COURSE_BY_ID, id))
        return mcsa_bad_input("'%s' is listed twice", id);
    if (roster->count == COURSE_LARGEST_CLASS)
        return mcsa_bad_input("a roster may list at most %d students", COURSE_LARGEST_CLASS);
    add_key(roster, COURSE_BY_ID, id);
    add_other_keys(roster, row);
    /* Moodle adds "overdue" once an extension has run out. */
    const char *status = cell_of(roster, row, "status");
    roster->students[roster->count++] = (course_student){
        id,
        row,
        .late = strstr(status, " late") != NULL,
        .has_submitted = strstr(status, "Submitted for grading") != NULL,
        .is_draft = roster->is_worksheet && (strstr(status, "Draft") || strstr(status, "Reopened")),
        .has_extension = strstr(status, "Extension granted") && !strstr(status, "overdue")};
    return mcsa_ok();
}

/* A gap in a column is a fault to report, but Moodle's "ID number" is optional. */
static bool can_hold_ids(const course_roster *roster, size_t column)
{
    size_t filled = 0;
    for (size_t row = 0; row < roster->row_count; row++)
        filled += *roster->rows[row][column] != '\0';
    return filled == roster->row_count ||
           (filled > 0 && !mcsa_names_match(roster->names[column], "id number"));
}

static size_t likeliest_id_column(const course_roster *roster)
{
    size_t first = roster->columns;
    for (const char *const *header = id_headers; *header; header++) {
        size_t column = course_roster_column(roster, *header);
        if (column < roster->columns && can_hold_ids(roster, column))
            return column;
        first = first < roster->columns ? first : column;
    }
    return first;
}

static const char **copy_cells(mcsa_arena *arena, size_t count, const char *const *cells)
{
    const char **copy = MCSA_NEW(arena, const char *, count + 1);
    for (size_t i = 0; copy && i <= count; i++)
        copy[i] = i < count && *cells[i] ? mcsa_format(arena, "%s", cells[i]) : "";
    return copy;
}

static mcsa_status read_table(mcsa_arena *arena, mcsa_table *table, size_t most_rows,
                              course_roster *roster, size_t *lines)
{
    roster->columns = table->columns;
    roster->names = copy_cells(arena, table->columns, table->names);
    while (roster->row_count < most_rows && mcsa_table_next(table)) {
        lines[roster->row_count] = table->row.lines.number;
        roster->rows[roster->row_count++] = copy_cells(arena, table->columns, table->row.cells);
    }
    MCSA_TRY(table->row.lines.status);
    MCSA_TRY(mcsa_arena_status(arena));
    roster->is_worksheet = mcsa_table_has(table, "maximum grade") ||
                           (mcsa_table_has(table, "identifier") && mcsa_table_has(table, "scale"));
    roster->is_canvas = mcsa_table_has(table, "id") && mcsa_table_has(table, "section") &&
                        (mcsa_table_has(table, "student") || mcsa_table_has(table, "last name"));
    return mcsa_ok();
}

mcsa_status course_roster_load(mcsa_arena *arena, const char *path, size_t skip,
                               const char *id_column, course_roster *roster)
{
    MCSA_SCRATCH(scratch);
    mcsa_table table;
    size_t most_rows = COURSE_LARGEST_CLASS + MOST_OTHER_ROWS;
    size_t *lines = MCSA_NEW(&scratch, size_t, most_rows);
    *roster = (course_roster){path, .students = MCSA_NEW(arena, course_student, most_rows),
                              .rows = MCSA_NEW(arena, const char **, most_rows)};
    for (size_t kind = 0; kind < COURSE_KEY_KINDS; kind++)
        roster->places[kind] = mcsa_adopt_json(arena, json_object());
    if (!lines || !roster->students || !roster->rows)
        return mcsa_no_memory();
    const char *const chosen[] = {id_column, NULL};
    MCSA_TRY(mcsa_table_open_after(&scratch, path, skip, id_column ? chosen : id_headers, &table));
    MCSA_TRY(read_table(arena, &table, most_rows, roster, lines));
    size_t column = likeliest_id_column(roster);
    if (id_column)
        MCSA_TRY(mcsa_table_find(&table, id_column, &column));
    if (column == roster->columns)
        return mcsa_bad_input("%s needs a header line, with a column named student or id; or name "
                              "the column with --id-column",
                              path);
    for (size_t row = 0; row < roster->row_count; row++) {
        mcsa_status status = is_student(roster, row) ? enrol(roster, row, column) : mcsa_ok();
        if (status.code != MCSA_OK)
            return mcsa_bad_input("%s, line %zu: %s", path, lines[row], status.message);
    }
    return roster->count ? mcsa_ok() : mcsa_bad_input("%s lists no students", path);
}
