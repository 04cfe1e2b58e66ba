"""Calls the functions of a solution for the self-check and for the grader.

A call is a line `call NUMBER FUNCTION SEED ARGUMENTS`, then a line `KIND NAME ROWS COLUMNS ...`
for each argument. Its reply is `@answer NUMBER ...` or `@error NUMBER MESSAGE`.
"""
from __future__ import annotations

import os
import sys
from bisect import bisect
from functools import lru_cache, partial
from itertools import accumulate

from . import loader, repeatable
from .repeatable import model_generator

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, Iterator, Sequence
    Rows = Sequence[Sequence[float]]

Outcomes = dict[tuple[int, int], list[tuple[int, float, float, float]]]
FOLDER = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
OUT_OF_MEMORY = 12
SKIPS_SHOWN = 3


def take_step(outcomes: Outcomes, edges: dict[tuple[int, int], list[float]], state: int,
              action: int) -> tuple[float, int]:
    pair = state, action
    if pair not in outcomes:
        raise ValueError(f"step({state}, {action}): there is no such state and action")
    following, _, reward, noise = outcomes[pair][bisect(edges[pair], model_generator.random())]
    return model_generator.gauss(reward, noise) if noise else reward, following


def outcomes_of(rows: Rows) -> Outcomes:
    outcomes: Outcomes = {}
    for state, action, following, probability, reward, noise in rows:
        outcome = (int(following), probability, float(reward), noise)
        outcomes.setdefault((int(state), int(action)), []).append(outcome)
    return outcomes


def model(rows: Rows) -> Callable[[int, int], tuple[float, int]]:
    """step(state, action), from rows of state, action, next state, probability, mean reward and the
    reward's standard deviation."""
    outcomes = outcomes_of(rows)
    edges = {pair: list(accumulate([outcome[1] for outcome in possible[:-1]]))
             for pair, possible in outcomes.items()}
    return partial(take_step, outcomes, edges)


def curve_at(root: float, slope: float, bend: float, w: float) -> float:
    return (w - root) * (slope + bend / (1 + abs(w - root)))


def curve(root: float, slope: float, bend: float) -> Callable[[float], float]:
    return partial(curve_at, root, slope, bend)


def as_written(word: str) -> float:
    """In a table, states and actions are written as whole numbers, and all else with a point."""
    return int(word) if word.lstrip("-").isdigit() else float(word)


def read_table(path: str) -> list[list[float]]:
    """From a file of the assignment, which begins with the numbers of rows and columns."""
    with open(os.path.join(FOLDER, path), encoding="utf-8") as file:
        return [[as_written(word) for word in line.split()] for line in file][1:]


def as_episodes(rows: Rows) -> list[list[tuple[int, int, float]]]:
    episodes: dict[float, list[tuple[int, int, float]]] = {}
    for episode, state, action, reward in rows:
        episodes.setdefault(episode, []).append((int(state), int(action), reward))
    return list(episodes.values())


@lru_cache(maxsize=16)
def rows_of(line: str) -> Rows:
    kind, _, rows, columns, *words = line.split()
    numbers = [as_written(word) if kind == "table" else float(word) for word in words]
    width = int(columns)
    return [numbers[row * width:(row + 1) * width] for row in range(int(rows))]


@lru_cache(maxsize=1)
def model_of(line: str) -> Callable[[int, int], tuple[float, int]]:
    return model(rows_of(line))


# Each gives a new copy, which the solution may change.
MAKERS: dict[str, Callable[[Rows], Any]] = {
    "number": lambda rows: rows[0][0],
    "whole": lambda rows: int(rows[0][0]),
    "list": lambda rows: list(rows[0]),
    "wholes": lambda rows: [int(number) for number in rows[0]],
    "table": lambda rows: [list(row) for row in rows],
    "episodes": as_episodes,
    "curve": lambda rows: curve(*rows[0]),
}


def read_argument(line: str) -> Any:
    kind = line[:line.index(" ")]
    return model_of(line) if kind == "model" else MAKERS[kind](rows_of(line))


def flatten(answer: Any) -> list[float]:
    """The numbers in an answer, which may hold lists, tuples or NumPy arrays."""
    if hasattr(answer, "tolist"):
        answer = answer.tolist()
    if answer is None or isinstance(answer, (str, dict, set)):
        raise TypeError(f"the answer should hold numbers and lists, not {answer!r:.60}")
    if not hasattr(answer, "__iter__"):
        return [float(answer)]
    numbers: list[float] = []
    for part in answer:
        if type(part) in (float, int):
            numbers.append(float(part))
        else:
            numbers += flatten(part)
    return numbers


def call(function: Callable[..., Any], seed: int, arguments: Sequence[str]) -> Any:
    repeatable.restart(seed)
    return function(*map(read_argument, arguments))


def describe(error: BaseException, folder: str = os.getcwd()) -> str:
    """One line, with the place in the folder's files where the error arose."""
    if isinstance(error, NotImplementedError):
        return "not written yet"
    place, trace = "", error.__traceback__
    while trace:
        within, name = os.path.split(trace.tb_frame.f_code.co_filename)
        if within == folder or name == "solution.ipynb":
            place = f" ({name}, line {trace.tb_lineno})"
        trace = trace.tb_next
    if isinstance(error, (NameError, AttributeError)) and loader.skipped:
        place += ". Loading skipped " + ", ".join(loader.skipped[:SKIPS_SHOWN])
    return " ".join(f"{type(error).__name__}: {error}{place}".split())


def load(path: str, seed: int) -> Any:
    repeatable.install(os.getcwd())
    repeatable.restart(~seed)
    try:
        return loader.load(path)
    except Exception as error:
        sys.exit(describe(error))


def replies(solution: Any, calls: str) -> Iterator[str]:
    lines = iter(calls.splitlines())
    for heading in lines:
        _, number, function, seed, count = heading.split()
        arguments = [next(lines) for _ in range(int(count))]
        try:
            answer = flatten(call(getattr(solution, function), int(seed), arguments))
            yield f"@answer {number} {' '.join(map(repr, answer))}\n"
        except MemoryError:
            sys.exit(OUT_OF_MEMORY)
        except (Exception, SystemExit) as error:
            yield f"@error {number} {describe(error)}\n"


def serve(path: str) -> None:
    """Answers the calls on standard input. With none, it only loads the solution."""
    out, calls = sys.stdout, sys.stdin.read()
    with open(os.devnull, "w") as sys.stdout:
        solution = load(path, int(calls.split(maxsplit=4)[3]) if calls else 0)
    sys.stdout = out
    for reply in replies(solution, calls):
        print(reply, end="", file=out, flush=True)
    os._exit(0)  # without tidying up, or waiting for threads that the solution left
