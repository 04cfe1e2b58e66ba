"""Calls the functions in solution.py for the self-check and for the grader.

A call is a line `call NUMBER FUNCTION SEED ARGUMENTS`, then a line `KIND NAME ROWS COLUMNS ...`
for each argument. Its reply is `@answer NUMBER ...` or `@error NUMBER MESSAGE`.
"""
from __future__ import annotations

import os
import random
import sys

TYPE_CHECKING = False  # importing typing would make every start half as long again
if TYPE_CHECKING:
    from typing import Any, Callable, Iterator

FOLDER = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
OUT_OF_MEMORY = 12

Table = list[list[float]]


def as_episodes(rows: Table) -> list[list[tuple[int, int, float]]]:
    return [[(int(state), int(action), reward) for of, state, action, reward in rows if of == e]
            for e in range(int(rows[-1][0]) + 1)]


def as_model(rows: Table, seed: str) -> Callable[[int, int], tuple[float, int]]:
    generator = random.Random("model " + seed)
    outcomes: dict[tuple[float, float], Table] = {}
    for state, action, *outcome in rows:
        outcomes.setdefault((state, action), []).append(outcome)

    def step(state: int, action: int) -> tuple[float, int]:
        if (state, action) not in outcomes:
            raise ValueError(f"step({state}, {action}): there is no such state and action")
        left = generator.random()
        for following, probability, reward, noise in outcomes[state, action]:
            left -= probability
            if left < 0:
                break
        return generator.gauss(reward, noise) if noise else reward, int(following)
    return step


def as_curve(root: float, slope: float, bend: float) -> Callable[[float], float]:
    return lambda w: (w - root) * (slope + bend / (1 + abs(w - root)))


def read_argument(line: str, seed: str) -> Any:
    kind, _, _, columns, *words = line.split()
    numbers, width = [float(word) for word in words], int(columns)
    rows = [numbers[i:i + width] for i in range(0, len(numbers), width)]
    makers: dict[str, Callable[[], Any]] = {
        "number": lambda: numbers[0],
        "whole": lambda: int(numbers[0]),
        "list": lambda: numbers,
        "table": lambda: rows,
        "episodes": lambda: as_episodes(rows),
        "model": lambda: as_model(rows, seed),
        "curve": lambda: as_curve(*numbers),
    }
    return makers[kind]()


def flatten(answer: Any) -> list[float]:
    """The numbers in an answer, which may hold lists, tuples or NumPy arrays."""
    if hasattr(answer, "tolist"):
        answer = answer.tolist()
    if answer is None or isinstance(answer, (str, dict, set)):
        raise TypeError(f"the answer should hold numbers and lists, not {answer!r:.60}")
    if hasattr(answer, "__iter__"):
        return [number for part in answer for number in flatten(part)]
    return [float(answer)]


def load() -> Any:
    sys.dont_write_bytecode = True
    sys.path.insert(0, FOLDER)
    return __import__("solution")


def call(solution: Any, lines: list[str]) -> list[float]:
    _, _, function, seed, _ = lines[0].split()
    random.seed(int(seed))
    return flatten(getattr(solution, function)(*(read_argument(line, seed) for line in lines[1:])))


def read_call(heading: str, lines: Iterator[str]) -> list[str]:
    return [heading] + [next(lines) for _ in range(int(heading.split()[-1]))]


def describe(error: BaseException) -> str:
    """One line, with the place in solution.py where the error arose."""
    if isinstance(error, NotImplementedError):
        return "not written yet"
    place, trace = "", error.__traceback__
    while trace:
        if os.path.basename(trace.tb_frame.f_code.co_filename) == "solution.py":
            place = f" (solution.py, line {trace.tb_lineno})"
        trace = trace.tb_next
    return " ".join(f"{type(error).__name__}: {error}{place}".split())


def serve() -> None:
    out, lines = sys.stdout, iter(sys.stdin.read().splitlines())
    try:
        solution = load()
    except MemoryError:
        raise
    except (Exception, SystemExit) as error:
        sys.exit(describe(error))
    for heading in lines:
        number = heading.split()[1]
        try:
            answer = call(solution, read_call(heading, lines))
            print("@answer", number, " ".join(map(repr, answer)), file=out, flush=True)
        except MemoryError:
            raise
        except (Exception, SystemExit) as error:
            print("@error", number, describe(error), file=out, flush=True)


if __name__ == "__main__":
    try:
        serve()
    except MemoryError:
        sys.exit(OUT_OF_MEMORY)
