"""Incremental means. Read handout.html, then check your work with: python3 check.py"""


def running_means(x: list[float]) -> list[float]:
    """The mean of the first k samples, for k = 1, ..., n."""
    raise NotImplementedError


def mean_path(x: list[float], alpha: list[float], start: float) -> list[float]:
    """The path w[1], ..., w[n+1] of Equation 2.9, beginning with the start."""
    raise NotImplementedError


def careful_step(w: float, alpha: float, x: float) -> float:
    """One step of Equation 2.9, in a form that gives x at alpha = 1 however large w is."""
    raise NotImplementedError


def final_estimates(mu: float, sigma: float, alpha: float, start: float, steps: int,
                    paths: int) -> list[float]:
    """Where each of many independent paths ends, on normal samples that you draw."""
    raise NotImplementedError
