"""QuantEcon's modified policy iteration, on a sparse matrix."""
import numpy as np
from quantecon.markov import DiscreteDP
from scipy.sparse import csr_matrix

import inputs
from inputs import ACTIONS, GAMMA, SUCCESSORS

NAME = "QuantEcon"


def problem(states):
    model, pair = inputs.model(states), np.arange(states * ACTIONS)
    kernel = csr_matrix((model.probability.ravel(), (pair.repeat(SUCCESSORS), model.next.ravel())),
                        shape=(len(pair), states))
    return DiscreteDP((model.probability * model.reward).sum(1), kernel, GAMMA, pair // ACTIONS,
                      pair % ACTIONS)


def solve(job):
    # Its values are within epsilon / 2 of the truth.
    built = problem(job.size)
    return lambda: built.modified_policy_iteration(epsilon=2e-8).v.mean()
