"""Epsilon-greedy control. Read handout.html, then check your work with: python3 check.py"""
from typing import Callable

Table = list[list[float]]  # table[row][column]
Episode = list[tuple[int, int, float]]  # a (state, action, reward) for each step
Model = Callable[[int, int], tuple[float, int]]  # reward, next_state = step(state, action)


def epsilon_greedy(q: list[float], epsilon: float) -> list[float]:
    """The probabilities of Definition 2.2, for one state with action values q."""
    raise NotImplementedError


def soft_value(q: list[float], epsilon: float) -> float:
    """The value of that state under the epsilon-greedy policy."""
    raise NotImplementedError


def draw_actions(q: list[float], epsilon: float, count: int) -> list[int]:
    """So many independent actions from the epsilon-greedy policy."""
    raise NotImplementedError


def first_visit_q(episodes: list[Episode], states: int, actions: int, gamma: float) -> Table:
    """For each pair, the average return after its first visit in each episode."""
    raise NotImplementedError


def every_visit_q(episodes: list[Episode], states: int, actions: int, gamma: float) -> Table:
    """For each pair, the average return after all of its visits."""
    raise NotImplementedError


def control(step: Model, states: int, actions: int, gamma: float, epsilon: float,
            episodes: int) -> Table:
    """The table q after so many episodes of epsilon-greedy Monte Carlo control."""
    raise NotImplementedError
