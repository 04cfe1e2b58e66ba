/* Checks solution.c against the public cases. The handout gives the command. */
#include <stdlib.h>
#include <string.h>

#include "runner.h"

enum { RIGHT = 0, MOST_STORIES = 16, LONGEST_TEXT = 4096 };
#define TEXT " %4095[^\r\n]"

static FILE *cases;

static void need(int condition)
{
    if (!condition) {
        fputs("Cannot read support/cases.txt. Run the check from the assignment's folder.\n",
              stderr);
        exit(2);
    }
}

/* Reads one line of the cases, and says whether the answer meets it. */
static int meets(const char *kind, List answer, char *expected, double *observed)
{
    int first, count, width, fewest, most, inside = 0;
    double low, high, sum = 0;
    if (strcmp(kind, "length") == 0) {
        need(fscanf(cases, "%d", &count) == 1);
        snprintf(expected, LONGEST_TEXT, "an answer of length %d", count);
        *observed = answer.length;
        return answer.length == count;
    }
    need(fscanf(cases, "%d %d %d %d %d %lf %lf" TEXT, &first, &count, &width, &fewest, &most, &low,
                &high, expected) == 8);
    for (int i = 0; i < count && answer.at && first + count * width <= answer.length; i++) {
        sum = 0;
        for (int j = 0; j < width; j++)
            sum += answer.at[first + i * width + j];
        inside += low <= sum && sum <= high;
    }
    *observed = count == 1 ? sum : inside;
    return fewest <= inside && inside <= most;
}

/* Follows the right answer and each known mistake through the cases of one function. */
static int check_function(void)
{
    int ruled_out[MOST_STORIES] = {0}, story;
    char kind[RUNNER_LONGEST_WORD], shown[LONGEST_TEXT] = "", text[LONGEST_TEXT];
    RunnerReply reply = {0};
    double observed;
    while (fscanf(cases, RUNNER_WORD, kind) == 1 && strcmp(kind, "end") != 0) {
        if (strcmp(kind, "input") == 0) {
            need(fscanf(cases, TEXT, shown) == 1 && runner_call(cases, &reply));
            continue;
        }
        need(fscanf(cases, "%d", &story) == 1 && story >= 0 && story < MOST_STORIES);
        if (strcmp(kind, "mistake") == 0) {
            need(fscanf(cases, TEXT, text) == 1);
            if (ruled_out[RIGHT] && !ruled_out[story])
                printf("  likely    %s\n", text);
        } else if (!meets(kind, reply.answer, text, &observed) || reply.error) {
            if (ruled_out[story]++ || story != RIGHT)
                continue;
            printf("  input     %s\n", shown);
            if (reply.error)
                printf("  error     %s\n", reply.error);
            else
                printf("  expected  %s\n  observed  %.10g\n", text, observed);
        }
    }
    return !ruled_out[RIGHT];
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
