"""The work that is timed: how mcsa is asked for each job, and how to read its answer."""
import math
import shutil
from pathlib import Path
from types import SimpleNamespace as Job

import numpy as np
import pandas as pd

import inputs
from inputs import EPSILON, GAMMA, LEARNER_STATES, OFFSET, saved
from peer_quantecon import problem

# Two independent estimates differ by more than this many standard errors once in 1e8 times.
APART = 5.8 * math.sqrt(2)
RECURSIONS = Path(__file__).with_name("recursions.md")


def mean_of(final, count):
    return final["mean"], APART * final["sd"] / math.sqrt(count)


def recursion(_, kind, count, steps):
    """A lone path has no spread to show, but its variance after K steps of 1/k is at most 1/K."""
    equation = inputs.EQUATIONS[kind]
    noise = ["--noise", f"t:{equation.degrees}"] if equation.degrees else []
    lone = {"sd": 1 / math.sqrt(steps)} if count == 1 else {}
    return Job(kind=kind, work="robbins_monro", equation=equation, count=count, steps=steps,
               command=["root", "--g", equation.text, *noise, "--paths", count, "--steps", steps],
               answer=lambda out: mean_of(out["final"] | lone, count))


def typed(_, name, count, steps, state="w", file=RECURSIONS, sd=None):
    """A lone path has no spread to show, so it is given a bound on that."""
    lone = {"sd": sd} if sd else {}
    return Job(kind="typed", name=name, count=count, steps=steps,
               command=["simulate", file, "--only", name, "--paths", count, "--steps", steps],
               answer=lambda out: mean_of(out["runs"][0]["final"][state] | lone, count))


def lone_momentum(folder, steps):
    """The variance of w is about alpha / (2 (1 - 0.9)), where alpha = 0.1 / sqrt(k)."""
    return typed(folder, "momentum", 1, steps, sd=steps**-0.25)


def learner(folder, name, count, steps):
    saved(folder, inputs.model_table, LEARNER_STATES)
    file = shutil.copy(RECURSIONS.with_name("learners.md"), folder)
    return typed(folder, name, count, steps, "mean(Q)", file)


def sgd(folder, count, steps, size=1000):
    return Job(kind="sgd", count=count, steps=steps, size=size,
               command=["sgd", "--loss", "(w1*a + w2*b + w3*c - y)^2/2", "--paths", count,
                        "--data", saved(folder, inputs.regression_table, size), "--steps", steps,
                        "--step", f"1/(k+{OFFSET})"],
               answer=lambda out: mean_of(out["final"][0], count))


def on_model(folder, size, command, *options, **job):
    file = saved(folder, inputs.model_table, size)
    return Job(size=size, file=file, command=[command, file, "--gamma", GAMMA, *options], **job)


def episodes(folder, size, count, steps=100):
    def answer(out):
        q = pd.DataFrame(out["q"])
        return q.estimate.mean(), APART * math.sqrt((q.exact_standard_error**2).sum()) / len(q)
    return on_model(folder, size, "estimate", "--policy", saved(folder, inputs.policy_table, size),
                    "--epsilon", EPSILON, "--episodes", count, "--horizon", steps - 1,
                    kind="episodes", count=count, steps=steps, answer=answer)


def learning(folder, method, count, *options, size=100, steps=100, **job):
    """A gross check: the learned policies' values agree to a fifth of what there is to gain."""
    def value(policy):
        return problem(size).evaluate_policy(policy).mean()

    def answer(out):
        gain = np.mean(out["optimal_values"]) - value(np.zeros(size, int))
        return np.mean(out["values"]), gain / 5
    return on_model(folder, size, "learn", "--method", method, "--episodes", count, "--horizon",
                    steps - 1, *options, count=count, steps=steps, answer=answer, score=value,
                    **job)


def mc_basic(folder, count, iterations=3):
    return learning(folder, "mc-basic", count, "--iterations", iterations, kind="mc_basic",
                    iterations=iterations)


def control(folder, count):
    return learning(folder, "epsilon-greedy", count, "--tail", 0, kind="control")


def solve(folder, size):
    return on_model(folder, size, "solve", "--tolerance", 1e-8, kind="solve",
                    answer=lambda out: (np.mean(out["values"]), 2e-8))


def read(folder, size):
    """Solving for one step ahead adds almost nothing to the reading."""
    return on_model(folder, size, "solve", "--horizon", 0, kind="read",
                    answer=lambda out: (len(out["states"]), 0))


def column_mean(folder, size):
    file = saved(folder, inputs.numbers_table, size)
    return Job(kind="column_mean", file=file, command=["mean", file],
               answer=lambda out: (out["estimate"], size * 2**-52))


def figure(folder):
    file = folder / "fig-2-2.csv"
    return Job(kind="figure", file=file, command=["figure", "fig-2-2", "--out", folder],
               answer=lambda _: (len(pd.read_csv(file)), 0))


JOBS = {
    "mean, 1e4 paths x 1e3": (recursion, "mean", 10**4, 1000),
    "mean, 1e5 paths x 1e3": (recursion, "mean", 10**5, 1000),
    "mean, 1e5 paths x 1e4": (recursion, "mean", 10**5, 10**4),
    "root, 1e4 paths x 1e3": (recursion, "root", 10**4, 1000),
    "root, 1e5 paths x 3e3": (recursion, "root", 10**5, 3000),
    "root, 128 paths x 3e6": (recursion, "root", 128, 3 * 10**6),
    "root with exp, 1e5 paths x 1e3": (recursion, "exp", 10**5, 1000),
    "root with tanh, 1e5 paths x 1e3": (recursion, "tanh", 10**5, 1000),
    "root with a power, 1e5 paths x 1e3": (recursion, "power", 10**5, 1000),
    "root with t noise, 1e5 paths x 300": (recursion, "student", 10**5, 300),
    "simulate momentum, 1e3 paths x 1e3": (typed, "momentum", 1000, 1000),
    "simulate momentum, 1e5 paths x 3e3": (typed, "momentum", 10**5, 3000),
    "simulate Adam, 1e5 paths x 3e3": (typed, "adam", 10**5, 3000),
    "simulate Q-learning, 1e5 paths x 1e3": (typed, "q_learning", 10**5, 1000),
    "simulate ten unknowns, 1e3 paths x 1e3": (typed, "linear", 1000, 1000, "w(1)"),
    "simulate ten unknowns, 1e4 paths x 3e3": (typed, "linear", 10**4, 3000, "w(1)"),
    "simulate table, rational step, 1e3 paths x 1e3": (learner, "rational", 1000, 1000),
    "simulate table, rational step, 1e3 paths x 1e5": (learner, "rational", 1000, 10**5),
    "simulate table, n^-0.7, 1e3 paths x 1e3": (learner, "power", 1000, 1000),
    "simulate table, n^-0.7, 1e3 paths x 1e5": (learner, "power", 1000, 10**5),
    "simulate table, control, 1e3 runs x 20 episodes": (learner, "starts", 1000, 1000),
    "simulate table, control, 1e3 runs x 2e3 episodes": (learner, "starts", 1000, 10**5),
    "simulate one path of momentum, 1e7": (lone_momentum, 10**7),
    "episodes, 100 states, N = 1e3": (episodes, 100, 1000),
    "episodes, 100 states, N = 1e4": (episodes, 100, 10**4),
    "episodes, 1e5 states, N = 3": (episodes, 10**5, 3),
    "mc-basic, N = 300": (mc_basic, 300),
    "mc-basic, N = 3,000": (mc_basic, 3000),
    "sgd, 1e4 paths x 1e3": (sgd, 10**4, 1000),
    "sgd, 1e5 paths x 1e3": (sgd, 10**5, 1000),
    "solve, 1e3 states": (solve, 1000),
    "solve, 1e5 states": (solve, 10**5),
    "read, 1e5 rows": (read, 3125),
    "read, 1e6 rows": (read, 31250),
    "column mean, 1e6 rows": (column_mean, 10**6),
    "column mean, 1e7 rows": (column_mean, 10**7),
    "figure 2.2, three formats": (figure,),
    "one path of mean, 1e7": (recursion, "mean", 1, 10**7),
    "one path of root, 1e7": (recursion, "root", 1, 10**7),
    "control, 1e5 episodes": (control, 10**5),
}
