"""Stochastic gradient descent. Read handout.html, then check your work with: python3 check.py"""

Table = list[list[float]]  # table[row][column]


def gradient(w: list[float], x: list[float], y: float) -> list[float]:
    """The gradient in w of the loss on one row of data."""
    raise NotImplementedError


def sgd(x: Table, y: list[float], start: list[float], alpha: list[float]) -> list[float]:
    """The weights after one step for each row of the data, in order."""
    raise NotImplementedError


def batch_descent(x: Table, y: list[float], start: list[float], alpha: list[float],
                  batch: int) -> list[float]:
    """The weights after one step for each batch of rows, in order."""
    raise NotImplementedError


def sampled_sgd(data: list[float], start: float, alpha: list[float], paths: int) -> list[float]:
    """Where each of many independent paths of Example 2.1 ends, on values that you draw."""
    raise NotImplementedError
