"""MC Basic. Read handout.html, then check your work with: python3 check.py"""
from typing import Callable

Table = list[list[float]]  # table[row][column]
Episode = list[tuple[int, int, float]]  # a (state, action, reward) for each step
Model = Callable[[int, int], tuple[float, int]]  # reward, next_state = step(state, action)


def start_values(episodes: list[Episode], states: int, actions: int, gamma: float) -> Table:
    """For each pair, the average return of the episodes that start with it."""
    raise NotImplementedError


def greedy_policy(q: Table) -> Table:
    """A policy that puts all the probability of each state on its best action."""
    raise NotImplementedError


def improve(step: Model, policy: Table, gamma: float, horizon: int, episodes: int) -> Table:
    """One iteration: estimate q for every pair under the policy, and be greedy for it."""
    raise NotImplementedError


def mc_basic(step: Model, policy: Table, gamma: float, horizon: int, episodes: int,
             iterations: int) -> Table:
    """The policy after so many iterations."""
    raise NotImplementedError
