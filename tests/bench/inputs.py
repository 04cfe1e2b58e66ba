"""The benchmark's models and data, as arrays for the peers and as files for mcsa."""
import functools
import os
from collections import namedtuple
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd

GAMMA, EPSILON, ACTIONS, SUCCESSORS, FEATURES, OFFSET = 0.95, 0.1, 4, 8, 3, 10
LEARNER_STATES = 100
CORES = len(os.sched_getaffinity(0))

# Robbins-Monro's g is w + bend(w) - 1. Each kind of job has a bend as mcsa reads it, the same for
# NumPy or JAX, and the degrees of freedom of its noise, or 0 for normal noise.
Equation = namedtuple("Equation", "text bend degrees")
EQUATIONS = {
    "mean": Equation("w - 1", None, 0),
    "root": Equation("w + 0.5*sin(w) - 1", lambda xp: lambda w: 0.5 * xp.sin(w), 0),
    "exp": Equation("w + 0.1*exp(w) - 1", lambda xp: lambda w: 0.1 * xp.exp(w), 0),
    "tanh": Equation("w + tanh(w) - 1", lambda xp: lambda w: xp.tanh(w), 0),
    "power": Equation("w + (1 + w^2)^0.3 - 1", lambda xp: lambda w: (1 + w * w) ** 0.3, 0),
    "student": Equation("w - 1", None, 5),
}

# Each array has a row for each pair. `keep` and `alias` are its alias table.
Model = namedtuple("Model", "next probability reward keep alias")


def alias_tables(probability):
    """Robin Hood's rule, on every row at once: the richest column tops up the poorest."""
    rows = np.arange(len(probability))
    left, keep = probability * SUCCESSORS, np.ones_like(probability)
    alias = np.zeros(probability.shape, np.int32)
    for _ in range(SUCCESSORS - 1):
        poor, rich = np.nanargmin(left, 1), np.nanargmax(left, 1)
        keep[rows, poor], alias[rows, poor] = left[rows, poor], rich
        left[rows, rich] -= 1 - left[rows, poor]
        left[rows, poor] = np.nan
    return keep, alias


@functools.cache
def model(states):
    generator, shape = np.random.default_rng(states), (states * ACTIONS, SUCCESSORS)
    probability = (1 + generator.multinomial(10**6 - SUCCESSORS, generator.dirichlet(
        np.ones(SUCCESSORS), shape[0]))) / 10**6
    return Model(generator.integers(states, size=shape, dtype=np.int32), probability,
                 generator.uniform(-1, 1, shape).round(4), *alias_tables(probability))


def model_table(states):
    arrays, pair = model(states), np.arange(states * ACTIONS).repeat(SUCCESSORS)
    return pd.DataFrame({"state": pair // ACTIONS, "action": pair % ACTIONS,
                         "next_state": arrays.next.ravel(), "reward": arrays.reward.ravel(),
                         "probability": arrays.probability.ravel()})


def policy_table(states):
    return pd.DataFrame({"state": range(states), "action": 0})


def regression_table(rows):
    generator = np.random.default_rng(rows)
    x = generator.standard_normal((rows, FEATURES))
    y = x @ [1, -2, 0.5] + generator.standard_normal(rows)
    return pd.DataFrame(np.column_stack([x, y]).round(6), columns=["a", "b", "c", "y"])


def numbers_table(rows):
    return pd.DataFrame({"x": np.random.default_rng(rows).normal(1, 1, rows).round(9)})


def saved(folder, table, size):
    path = folder / f"{table.__name__}_{size}.csv"
    if not path.exists():
        table(size).to_csv(path.with_suffix(".part"), index=False)
        path.with_suffix(".part").rename(path)
    return str(path)


def on_every_core(work, items, chunk):
    """Call work(generator, first, last) for each chunk of the items, on a thread for each core."""
    chunk = min(chunk, -(-items // CORES))

    def run(first):
        return work(np.random.Generator(np.random.SFC64(first)), first, min(first + chunk, items))
    with ThreadPoolExecutor(CORES) as pool:
        return np.concatenate(list(pool.map(run, range(0, items, chunk))))
