"""The Robbins-Monro algorithm. Read handout.html, then check your work with: python3 check.py"""
from typing import Callable

Curve = Callable[[float], float]


def step_sizes(scale: float, offset: float, power: float, count: int) -> list[float]:
    """The steps scale / (k + offset)^power, for k = 1, ..., count."""
    raise NotImplementedError


def steps_qualify(power: float) -> bool:
    """Whether the steps 1 / k^power meet condition 2 of Theorem 2.1."""
    raise NotImplementedError


def robbins_monro(g: Curve, start: float, alpha: list[float], eta: list[float]) -> list[float]:
    """The path w[1], ..., w[n+1] of Equation 2.10, beginning with the start."""
    raise NotImplementedError


def final_iterates(g: Curve, start: float, scale: float, sigma: float, steps: int,
                   paths: int) -> list[float]:
    """Where each of many independent paths ends, with normal noise that you draw."""
    raise NotImplementedError
