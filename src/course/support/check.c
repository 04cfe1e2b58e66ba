/* Checks solution.c against the public cases in support/cases.txt. The handout gives the command.
 *
 * A test observes the length of an answer, a weighted sum of its numbers, or how many of a series
 * of such sums fall in an interval. The observation must lie between two limits. */
#define _POSIX_C_SOURCE 200809L /* NOLINT: the name is POSIX's */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "runner.h"

enum { LONGEST_TEXT = 8192, MOST_SWEEPS = 1000, SECONDS = 20 };
#define TEXT " %8191[^\r\n]"

static FILE *cases;

static void need(int condition)
{
    if (!condition) {
        fputs("Cannot read support/cases.txt. Run the check from the assignment's folder.\n",
              stderr);
        exit(2);
    }
}

static int best_action(const double *q, int actions)
{
    int best = 0;
    for (int action = 1; action < actions; action++)
        best = q[action] > q[best] ? action : best;
    return best;
}

/* The expected total reward from state 0, with ties in q going to the first action. */
static double greedy_value(Table moves, List q)
{
    const double *last = moves.at[moves.rows - 1];
    int states = (int)last[RUNNER_STATE] + 1, actions = (int)last[RUNNER_ACTION] + 1, changed = 1;
    double *values = new_list(states + 1).at + 1; /* from state -1 */
    if (q.length != states * actions)
        return NAN;
    for (int sweep = 0; sweep < MOST_SWEEPS && changed; sweep++) {
        changed = 0;
        for (int state = states - 1, row = moves.rows - 1; state >= 0; state--) {
            int best = best_action(&q.at[(long)state * actions], actions);
            double value = 0;
            for (; row >= 0 && moves.at[row][RUNNER_STATE] == state; row--) {
                const double *move = moves.at[row];
                if (move[RUNNER_ACTION] == best)
                    value += move[RUNNER_PROBABILITY] *
                             (move[RUNNER_REWARD] + values[(int)move[RUNNER_NEXT]]);
            }
            changed |= value != values[state];
            values[state] = value;
        }
    }
    return values[0];
}

typedef struct {
    List lengths, numbers; /* the numbers are the answers, or their values, one after another */
    const char *error;
} Answers;

static Answers ask(int repeats, int by_value)
{
    RunnerCall call;
    Answers answers = {new_list(repeats), new_list(0), NULL};
    need(runner_read(cases, &call));
    for (int i = 0, kept = 0; i < repeats && !answers.error; i++) {
        List answer = runner_make(&call, runner_functions, &answers.error);
        answers.lengths.at[i] = answer.length;
        if (by_value)
            answer = runner_number(greedy_value(runner_moves, answer));
        if (i == 0)
            answers.numbers = new_list(repeats * answer.length);
        for (int j = 0; j < answer.length && kept < answers.numbers.length; j++)
            answers.numbers.at[kept++] = answer.at[j];
        call.seed = (call.seed * 1103515245 + 12345) & 0x7fffffff;
    }
    return answers;
}

static List read_sums(int count, List numbers)
{
    List sums = new_list(count);
    int terms, first, stride;
    double weight;
    need(fscanf(cases, "%d", &terms) == 1);
    for (int term = 0; term < terms; term++) {
        need(fscanf(cases, "%d %d %lf", &first, &stride, &weight) == 3);
        for (int i = 0, at = first; i < count; i++, at += stride)
            sums.at[i] += at < numbers.length ? weight * numbers.at[at] : NAN;
    }
    return sums;
}

typedef struct {
    double least, most, tolerance, observed;
} Test;

static Test read_test(Answers answers, char *text)
{
    char kind[RUNNER_LONGEST_WORD];
    int count;
    double low, high;
    Test test = {0, 0, 0, 0};
    need(fscanf(cases, RUNNER_WORD " %lf %lf %lf %d %lf %lf", kind, &test.least, &test.most,
                &test.tolerance, &count, &low, &high) == 7);
    List sums = read_sums(count, answers.numbers);
    need(fscanf(cases, TEXT, text) == 1);
    if (strcmp(kind, "length") == 0) {
        test.observed = test.least;
        for (int i = 0; i < answers.lengths.length && test.observed == test.least; i++)
            test.observed = answers.lengths.at[i];
    } else if (strcmp(kind, "value") == 0) {
        test.observed = sums.at[0];
    } else {
        for (int i = 0; i < count; i++)
            test.observed += low <= sums.at[i] && sums.at[i] <= high;
    }
    return test;
}

/* How far a known mistake's observations are from the solution's: infinite unless all are near. */
static double read_distance(List observed, List tolerances)
{
    double distance = 0, theirs;
    for (int i = 0; i < observed.length; i++) {
        need(fscanf(cases, "%lf", &theirs) == 1);
        double allowed = tolerances.at[i] + 0x1p-30 * (1 + fabs(theirs));
        double gap = fabs(observed.at[i] - theirs) / allowed;
        if (!isnan(theirs) || !isnan(observed.at[i]))
            distance += gap <= 1 ? gap : INFINITY;
    }
    return distance;
}

static void print_input(const char *shown, const char *checks)
{
    printf("  input     %s\n", shown);
    if (strcmp(checks, "-") != 0)
        printf("  checks    %s\n", checks);
}

static int check_case(void)
{
    static char shown[LONGEST_TEXT], checks[LONGEST_TEXT], text[LONGEST_TEXT], hint[LONGEST_TEXT];
    int repeats, by_value, tests, mistakes, passed = 1;
    need(fscanf(cases, "%d %d %d %d input" TEXT " checks" TEXT, &repeats, &by_value, &tests,
                &mistakes, shown, checks) == 6);
    Answers answers = ask(repeats, by_value);
    if (answers.error) {
        print_input(shown, checks);
        printf("  error     %s\n", answers.error);
        return 0;
    }
    List observed = new_list(tests), tolerances = new_list(tests);
    for (int i = 0; i < tests; i++) {
        Test test = read_test(answers, text);
        observed.at[i] = test.observed;
        tolerances.at[i] = test.tolerance;
        if (passed && !(test.least <= test.observed && test.observed <= test.most)) {
            passed = 0;
            print_input(shown, checks);
            printf("  expected  %s\n  observed  %.10g\n", text, test.observed);
        }
    }
    double nearest = INFINITY;
    for (int i = 0; i < mistakes; i++) {
        double distance = read_distance(observed, tolerances);
        need(fscanf(cases, TEXT, text) == 1);
        size_t kept = distance < nearest ? 0 : strlen(hint);
        if (distance <= nearest)
            snprintf(hint + kept, LONGEST_TEXT - kept, "%s%.1000s", kept ? " Or: " : "", text);
        nearest = fmin(nearest, distance);
    }
    if (!passed && nearest < INFINITY)
        printf("  likely    %s\n", hint);
    return passed;
}

#ifdef _WIN32
#define check_case_in_time check_case
#else
#include <setjmp.h>
#include <signal.h>
#include <unistd.h>

static sigjmp_buf before_case;

static void give_up(int signal_number)
{
    siglongjmp(before_case, signal_number);
}

static int check_case_in_time(void)
{
    const char *limit = getenv("CHECK_SECONDS");
    if (sigsetjmp(before_case, 1)) {
        puts("  error     stopped for taking too long. Is there an endless loop?");
        return 0;
    }
    signal(SIGALRM, give_up);
    alarm(limit ? (unsigned)strtoul(limit, NULL, 10) : SECONDS);
    int passed = check_case();
    alarm(0);
    return passed;
}
#endif

/* Stops calling the function at the first case that it fails. */
static int check_function(void)
{
    char word[RUNNER_LONGEST_WORD];
    int passed = 1;
    while (fscanf(cases, RUNNER_WORD, word) == 1 && strcmp(word, "end") != 0) {
        if (passed)
            passed = check_case_in_time();
        else
            need(fscanf(cases, "%*[^\n]") != EOF);
    }
    return passed;
}

int main(void)
{
    char name[RUNNER_LONGEST_WORD];
    double score = 0, total = 0, points;
    cases = fopen("support/cases.txt", "r");
    need(cases != NULL);
    while (fscanf(cases, " function " RUNNER_WORD " %lf", name, &points) == 2) {
        puts(name);
        fflush(stdout);
        total += points;
        if (check_function()) {
            score += points;
            puts("  passed");
        }
    }
    printf("%g of %g points on the public cases\n", score, total);
    return score < total;
}
