"""Zhao's grid world, solved by value iteration, to judge the figures that use it."""
from collections.abc import Callable
from statistics import fmean

CELLS = "....." ".##.." "..#.." ".#T#." ".#..."
SIDE = 5
MOVES = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1), "stay": (0, 0)}


class GridWorld:
    def __init__(self, gamma: float, forbidden: float) -> None:
        def outcome(state: int, down: int, across: int) -> tuple[float, int]:
            row, column = state // SIDE + down, state % SIDE + across
            if not (0 <= row < SIDE and 0 <= column < SIDE):
                return -1, state
            after = SIDE * row + column
            return {".": 0, "#": forbidden, "T": 1}[CELLS[after]], after

        self.gamma = gamma
        self.outcomes = [[outcome(state, *move) for move in MOVES.values()]
                         for state in range(len(CELLS))]
        self.optimal = self.values(lambda state, q: max(q))
        self.best_actions = [[action for action, value in enumerate(q) if value > max(q) - 1e-8]
                             for q in self.action_values(self.optimal)]

    def action_values(self, v: list[float]) -> list[list[float]]:
        return [[reward + self.gamma * v[after] for reward, after in outcomes]
                for outcomes in self.outcomes]

    def values(self, worth: Callable[[int, list[float]], float]) -> list[float]:
        """The fixed point of v(s) = worth(s, q(s, .))."""
        v = [0.0] * len(CELLS)
        while True:
            old, v = v, [worth(state, q) for state, q in enumerate(self.action_values(v))]
            if max(abs(a - b) for a, b in zip(old, v)) < 1e-11:
                return v

    def average_value(self, epsilon: float, greedy: Callable[[int, list[float]], float]) -> float:
        """Of the policy that takes a random action with chance epsilon."""
        return fmean(self.values(lambda state, q: (1 - epsilon) * greedy(state, q)
                                 + epsilon * sum(q) / len(q)))
