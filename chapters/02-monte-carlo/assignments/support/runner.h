/* Calls the functions in solution.c for the self-check and for the grader. */
#ifndef RUNNER_H
#define RUNNER_H

#include <stdio.h>

#include "course.h"

enum { RUNNER_OUT_OF_MEMORY = 12, RUNNER_LONGEST_WORD = 64 };
#define RUNNER_WORD "%63s"

/* An argument, read in every way that its kind allows. */
typedef struct {
    double number;
    int whole;
    List list;
    Table table;
    Episodes episodes;
    Model model;
    Curve curve;
} RunnerArgument;

typedef struct {
    const char *name;
    List (*call)(const RunnerArgument *arguments);
} RunnerFunction;

/* In calls.c, which is written for each assignment. The list ends with a null name. */
extern const RunnerFunction runner_functions[];

/* Any result as a list. */
List runner_number(double value);
List runner_whole(int value);
List runner_list(List list);
List runner_table(Table table);

typedef struct {
    int number;
    List answer;
    const char *error; /* NULL if there is an answer */
} RunnerReply;

/* Reads a call and makes it. Returns 0 at the end of the input. */
int runner_call(FILE *in, RunnerReply *reply);

#endif
