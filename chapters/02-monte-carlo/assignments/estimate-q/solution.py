"""Estimating action values. Read handout.html, then check your work with: python3 check.py"""
from typing import Callable

Table = list[list[float]]  # table[row][column]
Model = Callable[[int, int], tuple[float, int]]  # reward, next_state = step(state, action)


def discounted_return(rewards: list[float], gamma: float) -> float:
    """The sum of gamma^t times rewards[t]."""
    raise NotImplementedError


def average_return(rewards: Table, gamma: float) -> float:
    """The average discounted return of the episodes, one on each row."""
    raise NotImplementedError


def truncation_bound(gamma: float, horizon: int, largest: float) -> float:
    """The most that the rewards after t = horizon can add to a return."""
    raise NotImplementedError


def estimate_q(step: Model, policy: Table, gamma: float, horizon: int, episodes: int) -> Table:
    """Equation 2.7 for every state and action, as a table shaped like the policy."""
    raise NotImplementedError
