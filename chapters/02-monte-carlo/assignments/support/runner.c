/* A call is a line `call NUMBER FUNCTION SEED ARGUMENTS`, then a line `KIND NAME ROWS COLUMNS ...`
 * for each argument. */
#include "runner.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ARGUMENTS = 8 };

static uint64_t student_generator, model_generator;
static Table model;
static List curve;
static const char *error;

/* Memory is kept until the program ends, which is soon. */
static void *zeros(int count, size_t size)
{
    static void *latest;
    latest = calloc(count > 0 ? (size_t)count : 1, size);
    if (!latest) {
        fputs("out of memory\n", stderr);
        exit(RUNNER_OUT_OF_MEMORY);
    }
    return latest;
}

List new_list(int length)
{
    return (List){length, zeros(length, sizeof(double))};
}

Table new_table(int rows, int columns)
{
    Table table = {rows, columns, zeros(rows, sizeof(double *))};
    for (int row = 0; row < rows; row++)
        table.at[row] = new_list(columns).at;
    return table;
}

List table_row(Table table, int row)
{
    return (List){table.columns, table.at[row]};
}

void not_written_yet(int unused, ...)
{
    (void)unused;
    error = "not written yet";
}

/* SplitMix64, by Steele, Lea and Flood. */
static double uniform_from(uint64_t *generator)
{
    uint64_t z = *generator += UINT64_C(0x9e3779b97f4a7c15);
    z = (z ^ z >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ z >> 27) * UINT64_C(0x94d049bb133111eb);
    return ((double)((z ^ z >> 31) >> 12) + 0.5) / 0x1p52;
}

/* Box and Muller's method. */
static double normal_from(uint64_t *generator)
{
    double radius = sqrt(-2 * log(uniform_from(generator)));
    return radius * cos(2 * acos(-1) * uniform_from(generator));
}

double random_uniform(void)
{
    return uniform_from(&student_generator);
}

double random_normal(void)
{
    return normal_from(&student_generator);
}

static Move step(int state, int action)
{
    enum { STATE, ACTION, NEXT, PROBABILITY, REWARD, NOISE };
    const double *taken = NULL;
    double left = uniform_from(&model_generator);
    for (int row = 0; row < model.rows && left >= 0; row++)
        if (model.at[row][STATE] == state && model.at[row][ACTION] == action) {
            taken = model.at[row];
            left -= taken[PROBABILITY];
        }
    if (!taken) {
        fprintf(stderr, "step(%d, %d): there is no such state and action\n", state, action);
        exit(EXIT_FAILURE);
    }
    return (Move){taken[REWARD] + taken[NOISE] * normal_from(&model_generator), (int)taken[NEXT]};
}

static double g(double w)
{
    enum { ROOT, SLOPE, BEND };
    double d = w - curve.at[ROOT];
    return d * (curve.at[SLOPE] + curve.at[BEND] / (1 + fabs(d)));
}

static Episodes as_episodes(Table rows)
{
    Episodes episodes = {0, zeros(rows.rows, sizeof(Episode))};
    for (int i = 0; i < rows.rows; i++) {
        const double *row = rows.at[i];
        if (i == 0 || row[0] != rows.at[i - 1][0])
            episodes.at[episodes.length++].at = zeros(rows.rows, sizeof(Visit));
        Episode *latest = &episodes.at[episodes.length - 1];
        latest->at[latest->length++] = (Visit){(int)row[1], (int)row[2], row[3]};
    }
    return episodes;
}

static int read_argument(FILE *in, RunnerArgument *argument)
{
    char kind[RUNNER_LONGEST_WORD];
    int rows, columns;
    if (fscanf(in, RUNNER_WORD " %*s %d %d", kind, &rows, &columns) != 3 || rows < 1)
        return 0;
    Table table = argument->table = new_table(rows, columns);
    for (int i = 0; i < rows * columns; i++)
        if (fscanf(in, "%lf", &table.at[i / columns][i % columns]) != 1)
            return 0;
    argument->list = table_row(table, 0);
    argument->number = table.at[0][0];
    argument->model = step;
    argument->curve = g;
    if (strcmp(kind, "whole") == 0)
        argument->whole = (int)argument->number;
    if (strcmp(kind, "episodes") == 0)
        argument->episodes = as_episodes(table);
    if (strcmp(kind, "model") == 0)
        model = table;
    if (strcmp(kind, "curve") == 0)
        curve = argument->list;
    return 1;
}

List runner_number(double value)
{
    List list = new_list(1);
    list.at[0] = value;
    return list;
}

List runner_whole(int value)
{
    return runner_number(value);
}

List runner_list(List list)
{
    return list;
}

List runner_table(Table table)
{
    List list = new_list(table.rows * table.columns);
    for (int i = 0; i < list.length; i++)
        list.at[i] = table.at[i / table.columns][i % table.columns];
    return list;
}

int runner_call(FILE *in, RunnerReply *reply)
{
    static RunnerArgument arguments[MOST_ARGUMENTS];
    char name[RUNNER_LONGEST_WORD];
    unsigned long seed;
    int count;
    if (fscanf(in, " call %d " RUNNER_WORD " %lu %d", &reply->number, name, &seed, &count) != 4)
        return 0;
    for (int i = 0; i < count; i++)
        if (i == MOST_ARGUMENTS || !read_argument(in, &arguments[i]))
            return 0;
    student_generator = seed;
    model_generator = ~student_generator;
    error = "there is no such function";
    for (const RunnerFunction *function = runner_functions; function->name; function++)
        if (strcmp(function->name, name) == 0) {
            error = NULL;
            reply->answer = function->call(arguments);
        }
    reply->error = error;
    return 1;
}
