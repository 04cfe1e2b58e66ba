#include <string.h>

#include "io/columns.h"
#include "io/output.h"
#include "tests/support/testing.h"

typedef struct {
    const char *column, *text, *phrase;
} example;

/* The path of a nameless file that holds this text. */
static const char *file_of(mcsa_arena *arena, const char *text)
{
    FILE *file;
    assert_ok(mcsa_draft_open(arena, &file));
    assert_true(fputs(text, file) >= 0 && fflush(file) == 0);
    return mcsa_format(arena, "/dev/fd/%d", fileno(file));
}

static mcsa_status load(mcsa_arena *arena, example file, double **values, size_t *rows)
{
    mcsa_table table;
    size_t column;
    MCSA_TRY(mcsa_column_open(arena, file_of(arena, file.text), 0, file.column, &table, &column));
    return mcsa_columns_load(arena, &table, 1, &column, values, rows);
}

TEST(every_way_of_saving_a_column_gives_the_same_numbers)
{
    static const example files[] = {
        {.text = "1.5\n-2\n0.25"},
        {.text = "\xef\xbb\xbf"
                 "1.5\r\n-2\r\n\r\n0.25\r\n"},
        {.text = "x\r 1.5 \r-2\u00a0\r1/4\r"},
        {.text = "Heights of 2024\n\nx\n1.5\n-2\n25%\n"},
        {.text = "Heights of plants\nx\n1.5\n-2\n0.25\n"},
        {.text = "x\n1,5\n-2\n0,25\n"},
        {.text = "\"x\"\n\"1,5\"\n\"-2\"\n\"0,25\"\n"},
        {.text = "# made by savetxt\n1.5e+00\n-2.0e+00\n# a note\n2.5e-01\n"},
        {.text = ",0\n0,1.5\n1,-2.0\n2,0.25\n"},
        {.text = "Unnamed: 0,x\n0,1.5\n1,-2.0\n2,0.25\n"},
        {.text = "\"\";\"x\"\n\"1\";1,5\n\"2\";-2\n\"3\";0,25\n"},
        {.text = "\"x\"\n\"1\" 1.5\n\"2\" -2\n\"3\" 0.25\n"},
        {.text =
             "Year,2024\nwho,note,x\na,\"b, \"\"c\"\"\nd\",1.5\ne,six\" pipe,-2\nf,,0.25\n,,\n"},
        {.text = "x,,\n1.5,,\n-2,,a note\n0.25,,\n"},
        {.text = ",,\n,x,\n,1.5,\n,-2,\n,0.25,\n"},
        {.text = "```csv\nx\n1.5\n-2\n0.25\n```\n"},
        {"x", "rank,x\n#1,1.5\n#2,-2\n#3,0.25\n", NULL},
        {.text = "who,x\na,1.5\n#N/A,-2\nc,0.25\n"},
        {.text = "year\n1.5\n-2\n0.25\n"},
        {.text = "who,5km\na,1.5\nb,-2\nc,0.25\n"},
        {"x", "```csv\n1.5\n-2\n0.25\n```\n", NULL},
        {"x", "sep=,\n1.5\n-2\n0.25\n", NULL},
        {.text = "sep=;\nname;x\ncaf\xe9;1,5\nb;-2\nc;0,25\n"},
        {"wind_speed", "a\tWind Speed\n1\t1.5\n2\t-2\n3\t0.25\n", NULL},
        {"y", "# x y\n9  1.5\n9\t-2\n9   0.25\n", NULL},
        {"y", "x\ty\n1\t9\t1.5\n2\t9\t-2\n3\t9\t0.25\n", NULL},
        {"x", "X,x\n1,1.5\n2,-2\n3,0.25\n", NULL},
        {"x", "The x and the y\nx|y\n1.5|1\n-2|1\n0.25|1\n", NULL},
        {"2", "a,b\n9,1.5\n9,-2\n9,0.25\n", NULL},
        {"0", ",0,1\n0,1.5,9\n1,-2,9\n2,0.25,9\n", NULL},
        {"p", "t,p\ns,kPa\n1,1.5\n2,-2\n3,0.25\n", NULL},
        {"p", "kind,p,q\nsite,A,A\nday,,\nMon,1.5,1\nTue,-2,1\nWed,0.25,1\n", NULL},
        {.text = "day,x\n2024-01-02,1.5\n2024-01-03,-2\n2024-01-04,0.25\n"},
        {.text = "day;at;x\n02.01.24;9:30;1,5\n03.01.24;9:30;-2\n04.01.24;9:30;0,25\n"},
        {.text = "when,arm,x\nWeek 1,None,1.5\nWeek 2,B,-2\nWeek 3,None,0.25\n"},
        {.text = "\"x\"\n\"Fiat 128\",1.5\n\"Volvo\",-2\n\"Lotus\",0.25\n"},
        {.text = "day,10Y\nMon,1.5\nTue,-2\nWed,0.25\n"},
        {.text = "PM2.5\n1.5\n-2\n0.25\n"},
        {"load", "Load test\nid load\n1 1.5\n2 -2\n3 0.25\n", NULL},
        {"load", "Load, wet\nid,load\n1,1.5\n2,-2\n3,0.25\n", NULL},
        {.text = "Bridge trial\nsite load\na 1.5\nb -2\nc 0.25\n"},
        {.text = "Trial, day one\nload\n1,5\n-2,0\n0,25\n"},
        {.text = "Na\n1.5\n-2\n0.25\n"},
        {.text = "NaN\n1.5\nNA\n-2\n0.25\n"},
        {.text = "| who | x |\n|:--|--:|\n| a | 1.5 |\n| b | -2 |\n| c | 0.25 |\n"},
        {.text = "+------+\n x\n------\n1.5\n-2\n0.25\n======\n"},
        {.text = "a\t1.5\nb\t\\N\nc\t-2\nd\t0.25\n"},
        {.text = "Gr\xf6\xdf\x65\n1,5\n-2\n0,25\n"},
        {"x", "id;x;y\n1;1,5;9;\n2;-2;9;\n3;0,25;9;\n", NULL},
        {"x", "\"a\",\"x\",\"y\"\n\"p\",1.5,9,\n\"q\",-2,9,\n\"r\",0.25,9,\n", NULL},
        {"2", "2001,1.5\n2002,-2\n2003,0.25\n", NULL},
        {.text = "q,day,x\n2024Q1,3 Jan 2024,1.5\n2024-05,Jan-24,-2\n2024 Q3,1/2/24 9:30,0.25\n"},
        {"x", "n,grade,x\n1,Good,1.5\n2,Poor,-2\n3,Average,0.25\n", NULL},
        {.text = "film,x\nUp,1.5\nTotal Recall,-2\nAll That Jazz,0.25\n"},
        {"x2", "9,1.5\n9,-2\n9,0.25\n", NULL},
        {"2024", "place,2023,2024\ntotal,1,1.5\nb,1,-2\nc,1,0.25\n", NULL},
    };
    for (size_t i = 0; i < MCSA_COUNT(files); i++) {
        double *x = NULL;
        size_t rows = 0;
        mcsa_status status = load(arena, files[i], &x, &rows);
        if (status.code != MCSA_OK || rows != 3 || x[0] != 1.5 || x[1] != -2 || x[2] != 0.25)
            fail_msg("%s\ngave %zu rows. %s", files[i].text, rows, status.message);
    }
}

TEST(a_logical_column_is_ones_and_zeros)
{
    static const example files[] = {{"won", "age,won\n30,TRUE\n40,False\n", NULL},
                                    {NULL, "won\ntrue\nFALSE\n", NULL},
                                    {NULL, "won,x\nFALSE,1\nTRUE,0\n", NULL}};
    for (size_t i = 0; i < MCSA_COUNT(files); i++) {
        double *x = NULL;
        size_t rows = 0;
        assert_ok(load(arena, files[i], &x, &rows));
        assert_true(rows == 2 && x[0] == 1 && x[1] == 0);
    }
}

TEST(a_fault_or_a_doubt_is_named)
{
    static const example files[] = {
        {NULL, " \n", "empty"},
        {NULL, "x\n", "no rows"},
        {NULL, "Inf\n1\n", "line 1: x is 'Inf'"},
        {NULL, "about 1.5\n1\n", "line 1: x is 'about 1.5'"},
        {NULL, "week,paid\n1,kr 4.50\n2,kr 5.25\n", "choose one of week, paid"},
        {NULL, "day,t\n,kPa\nMon,5\n", "--skip 2 --column 2"},
        {NULL, "x\nNA\n?\n", "each has a missing value"},
        {NULL, "x\n1\n-\n", "line 3: x is '-'"},
        {NULL, "x\n1\n#DIV/0!\n", "line 3"},
        {NULL, "week,paid\n1,\"4,100.10\"\n2,\"5,250.00\"\n", "choose one of week, paid"},
        {NULL, "week,paid\n1,$41\n2,$52\n", "choose one of week, paid"},
        {NULL, "week,paid\n1,EUR 41\n2,EUR 52\n", "choose one of week, paid"},
        {NULL, "week;paid\n1;4 100,5 \u20ac\n2;5 250 \u20ac\n", "choose one of week, paid"},
        {NULL, "week,mass\n1,41 g\n2,52 g\n", "choose one of week, mass"},
        {NULL, "week,mass\n1,NA\n2,NA\n", "choose one of week, mass"},
        {"mass", "week,mass\n1,41 g\n2,52 g\n", "line 2: mass is '41 g'"},
        {"p", "Sensors: p q\n5 6\n7 8\n", "add --skip 1"},
        {"1", "Run of 3 May\nfit 2 0.1\n\nData follow here\n5 6\n7 8\n", "add --skip 4"},
        {"q", "p q r\n1 2 3\n4 6\n", "line 3: there are 2 cells for 3 columns"},
        {"1", "2,2,red,blue\n5,6,7,0\n8,9,3,1\n", "line 1: this may be a heading"},
        {"2", "place,2023,2024\na,5,6\nb,7,8\n", "add --skip 1"},
        {"2", "0,1,2\n0.5,0.7,0.1\n", "add --skip 1"},
        {NULL, "y\n1,7\n2,9\n3,4\n", "--skip 1 --column 2"},
        {NULL, "who,x\na,4\nb,5\nc,7\nYhteensa,16\n", "line 5: this row may be"},
        {NULL, "x\n0.1\n0.2\n0.4\n0.7\n", "--rows 3"},
        {NULL, "who,x\na,1\nb,2\nc,7\nMean,3.33\nSD,3.21\n", "line 5: this row may be"},
        {NULL, "who,x\na,1\nb,2\nTotal,3\nSource: a survey\n", "--rows 2"},
        {NULL, "who,x\na,1\nb,2\nsee,the,note\nc,3\n", "line 4"},
        {NULL, "x\n1\ncaf\xe9\n", "line 3: this is not UTF-8"},
        {NULL, "year,paid\n2020,$ (10)\n2021,$ -\n", "choose one of year, paid"},
        {NULL, "A title\n\n1,5\n4,5\n", "line 3: there are 2 cells"},
        {NULL, "12kg\n1\n", "line 1: x is '12kg'"},
        {NULL, "x\n1\nTRUE\n", "line 3: x is 'TRUE'"},
        {NULL, "TRUE\nFALSE\n", "line 2"},
        {NULL, "x\nabc\n1\n", "line 2: x is 'abc'"},
        {NULL, "x\n1\n\n1e999\n", "line 4"},
        {NULL, "who,x\na,about 1\nb,2\n", "line 2: x is 'about 1'"},
        {NULL, "who,x\na,tall\nb,tall\nc,2\n", "line 2: x is 'tall'"},
        {NULL, "who,x\n\na,\"1,400.5\"\n\nb,900\n", "line 3: x is '1,400.5'"},
        {NULL, "a;1.400,5\nb;900\n", "line 1: x2 is '1.400,5'"},
        {NULL, "2024-01-02 10,5\n2024-01-03 11,5\n", "no header"},
        {NULL, "x\nabout 1\nabout 2\n3\n", "line 2: x is 'about 1'"},
        {NULL, "who,x\na,1\nb,2\nTotal,3\n\n", "line 4: this row may be"},
        {NULL, "1,5\n2,5\n", "no header"},
        {NULL, "x,y\n1,2\n", "choose one of x, y"},
        {NULL, "x\n\"1,234\"\n\"12,000\"\n", "line 2: the ','"},
        {NULL, "who;x\na;1.234\nb;12\n", "line 2: the '.'"},
        {NULL, "who;x\na;1,5\nb;1.234\n", "line 3: x is '1.234', but"},
        {NULL, "x\n1 234\n2 345\n", "thousands"},
        {NULL, "x\n$1,234\n$2,345\n", "line 2"},
        {NULL, "PK\3\4", "workbook"},
        {"x", "x,y\n1,2\n1,5,2\n", "line 3: there are 3 cells"},
        {"x", "x,y\n1,\"a\n2,b\n3,c\n", "line 2: a quoted cell"},
        {"x", "x,x\n1,2\n", "2 columns are called"},
        {"3", "x,y\n1,2\n3,4\n", "positions run from 1 to 2"},
        {"hieght", "age,height\n1,2\n", "the nearest is 'height'"},
    };
    for (size_t i = 0; i < MCSA_COUNT(files); i++) {
        double *x;
        size_t rows;
        assert_refused(load(arena, files[i], &x, &rows), files[i].phrase);
    }
}

TEST(a_number_that_may_not_be_a_sample_is_named)
{
    static const example files[] = {
        {NULL, "Year,paid\n2020,CHF10\n2021,CHF30\n", "add --column Year"},
        {NULL, "day,note\n1/2,a\n1/3,b\n", "may just date the rows"},
        {NULL, ",x\ncount,3\nmean,20\nstd,1\nmin,1\nmax,5\n", "line 3: this row may be"},
        {NULL, "who,x\na,1\n#b,9\nc,3\n", "line 3: this row may be a sample, or a comment"},
        {NULL, "who,x\n#a,1\nb,9\nc,3\n", "line 2: this row may be a sample, or a comment"},
        {NULL, "   1.0e+03 *\n\n    0.0100\n    0.0300\n",
         "line 1: this may be a heading, or a factor"},
        {NULL, "who,x\na,4\nb,5\nEast total,9\nc,1\nd,2\n", "line 4: this row may be"},
        {NULL, "who,x\na,4\nb,5\nAll,9\n", "--rows 2"},
        {NULL, "who,x\na,4\nb,5\n,9\n", "--rows 2"},
        {NULL, ",who,x\n0,a,4\n1,b,5\n2,Mean,4.5\n", "--rows 2"},
        {NULL, "who,x\nWorld,9\na,4\nb,5\n", "--skip 2 --column 2"},
        {NULL, "who,x\na,4\nb,5\n\nWeights\na,70\n",
         "another table. To stop before it, add --rows 2"},
        {NULL, "3\n0.5\n0.7\n0.1\n", "add --skip 1"},
        {NULL, "0\n0.5\n0.7\n", "add --skip 1"},
        {"2", "0,1\n0.5,0.1\n0.7,0.2\n", "add --skip 1"},
        {"2", "place,2010,2015\na,5,6\nb,7,8\n", "add --skip 1"},
        {"2", ",v,v\nyear,2023,2024\nwho,,\na,5,6\n", "--skip 3 --column 2"},
        {NULL, "x\n4\n-999.0\n-7\n", "line 3: -999 may be"},
        {NULL, "x\n4\n9999.9\n7\n", "--missing 9999.9"},
        {NULL, "x\n4\n7\n----\n11\n", "--rows 2"},
        {NULL, " 4 a.txt\n 7 b.txt\n11 total\n", "--rows 2"},
    };
    for (size_t i = 0; i < MCSA_COUNT(files); i++) {
        double *x;
        size_t rows;
        assert_refused(load(arena, files[i], &x, &rows), files[i].phrase);
    }
}

TEST(no_column_is_chosen_because_its_neighbour_is_hard_to_read)
{
    static const char *const forms[] = {"about %d", "kr %d",   "%d\u00b11",    "%d-99",
                                        "[%d.]",    "=\"%d\"", "tensor(0.%d)", "1.%dD+01",
                                        "$ (%d)",   "1:%d.5"};
    for (size_t i = 0; i < MCSA_COUNT(forms); i++) {
        const char *text = "year,paid\n", *mark = strstr(forms[i], "%d");
        for (int row = 0; row < 3; row++)
            text = mcsa_format(arena, "%s%d,%.*s%d%s\n", text, 2020 + row, (int)(mark - forms[i]),
                               forms[i], 10 + 7 * row, mark + 2);
        double *x;
        size_t rows;
        assert_refused(load(arena, (example){.text = text}, &x, &rows), "one of year, paid");
    }
}

/* A title of each length puts the end of the first buffer at each place in a row. */
TEST(rows_and_line_numbers_survive_refilling_the_buffer)
{
    static const char row[] = "7,\"a\r\nb\"\r\n";
    enum { ROWS = 50, TITLE = MCSA_LONGEST_LINE - 300 };
    char *text = MCSA_NEW(arena, char, 2 * (size_t)MCSA_LONGEST_LINE);
    for (size_t extra = 0; extra < strlen(row); extra++) {
        char *end = stpcpy(text, "x,note\n# ");
        end = stpcpy((char *)memset(end, 'c', TITLE + extra) + TITLE + extra, "\n");
        for (int i = 0; i < ROWS; i++)
            end = stpcpy(end, row);
        MCSA_SCRATCH(scratch);
        mcsa_table table;
        assert_ok(mcsa_table_open(&scratch, file_of(&scratch, text), NULL, &table));
        while (mcsa_table_next(&table)) {
            assert_string_equal(table.row.cells[1], "a\nb");
            assert_int_equal(table.row.lines.number, 2 + 2 * table.rows);
        }
        assert_ok(table.row.lines.status);
        assert_int_equal(table.rows, ROWS);
    }
}

TEST(streaming_gives_every_number_once)
{
    mcsa_table table;
    size_t column, count, total = 0;
    double values[2];
    assert_ok(mcsa_column_open(arena, file_of(arena, "0\n1\n2\n3\n4\n"), 0, NULL, &table, &column));
    do {
        assert_ok(mcsa_column_read(&table, column, MCSA_COUNT(values), values, &count));
        for (size_t i = 0; i < count; i++)
            assert_close(values[i], (double)total++, 0);
    } while (count > 0);
    assert_int_equal(total, 5);
}

TEST(long_lines_and_wide_rows_are_refused)
{
    char *text = MCSA_NEW(arena, char, 2 * (size_t)MCSA_LONGEST_LINE);
    double *x;
    size_t rows;
    memset(stpcpy(text, ",x\n0,1\n"), ',', MCSA_MOST_COLUMNS);
    assert_refused(load(arena, (example){.text = text}, &x, &rows), "line 3: a row may hold");
    memset(stpcpy(text, "1\n"), '1', MCSA_LONGEST_LINE + 1);
    assert_refused(load(arena, (example){.text = text}, &x, &rows), "line 2: a line may hold");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(every_way_of_saving_a_column_gives_the_same_numbers),
        UNIT(a_logical_column_is_ones_and_zeros),
        UNIT(a_fault_or_a_doubt_is_named),
        UNIT(a_number_that_may_not_be_a_sample_is_named),
        UNIT(no_column_is_chosen_because_its_neighbour_is_hard_to_read),
        UNIT(rows_and_line_numbers_survive_refilling_the_buffer),
        UNIT(streaming_gives_every_number_once),
        UNIT(long_lines_and_wide_rows_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
