"""Judges a function's answers to a case, for the self-check and for the grader.

An answer is a row of numbers. A test observes one thing about it: its length, a weighted sum of its
numbers, or how many of a series of such sums fall in an interval. The observation must lie between
two limits. All the probability is in the limits, so judging needs none.
"""
from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from itertools import filterfalse
from math import inf, isnan, nan
from typing import Iterable, NamedTuple

from .runner import Outcomes, outcomes_of, rows_of

# The i-th sum is that of weight * answer[first + i * stride], over these (first, stride, weight).
Terms = tuple[tuple[int, int, float], ...]
Answers = list[list[float]]
LONGEST_ERROR, LONGEST_ANSWER = 400, 1 << 23
REPLY = re.compile(r"@(answer|error) ([0-9]{1,9})(?![0-9])(.*)\n")
MOST_SWEEPS = 1000
ROUNDING = 2.0**-30


class Test(NamedTuple):
    kind: str  # length, value or count
    least: float
    most: float
    tolerance: float  # two observations that are this near may come from the same mistake
    text: str
    terms: Terms = ()
    sums: int = 1
    low: float = -inf
    high: float = inf


class Call(NamedTuple):
    function: str
    seed: int
    arguments: list[str]  # lines of the protocol
    repeats: int
    by_value: bool  # each answer is a table q, which stands for the value of its greedy policy

    def seeds(self) -> list[int]:
        seeds = [self.seed]
        while len(seeds) < self.repeats:
            seeds.append((seeds[-1] * 1103515245 + 12345) % 2**31)
        return seeds

    def text(self, first_number: int = 0) -> str:
        lines = "".join(line + "\n" for line in self.arguments)
        return "".join(f"call {number} {self.function} {seed} {len(self.arguments)}\n{lines}"
                       for number, seed in enumerate(self.seeds(), first_number))


class NoAnswer(Exception):
    """Holds the error that came instead, or nothing if there was no reply at all."""


def find_replies(output: str) -> dict[int, tuple[str, str]]:
    """Picks the replies out from whatever else was printed. A line cut short is no reply."""
    replies: dict[int, tuple[str, str]] = {}
    for mark, number, rest in REPLY.findall(output[:output.rfind("\n") + 1]):
        replies.setdefault(int(number), (mark, rest.strip()))
    return replies


def read_answer(reply: tuple[str, str] | None) -> list[float]:
    if not reply:
        raise NoAnswer()
    mark, text = reply
    if mark == "error":
        raise NoAnswer(text[:LONGEST_ERROR] or "an error with no message")
    if len(text) > LONGEST_ANSWER:
        raise NoAnswer("the answer is far too long")
    try:
        return list(map(float, text.split()))
    except ValueError:
        raise NoAnswer(f"the answer holds something that is not a number: {text[:LONGEST_ERROR]}")


def greedy_value(outcomes: Outcomes, q: list[float]) -> float:
    """The expected total reward from state 0, with ties in q going to the first action."""
    states, actions = (last + 1 for last in max(outcomes))
    if len(q) != states * actions:
        return nan
    rows = [q[state * actions:(state + 1) * actions] for state in range(states)]
    chosen = [outcomes.get((state, max(range(actions), key=row.__getitem__)), [])
              for state, row in enumerate(rows)]
    values = [0.0] * (states + 1)  # the last is for state -1
    for _ in range(MOST_SWEEPS):
        before = list(values)
        for s in reversed(range(states)):
            values[s] = sum([p * (reward + values[to]) for to, p, reward, _ in chosen[s]])
        if values == before:
            break
    return values[0]


def numbers_of(call: Call, answers: Answers) -> list[float]:
    """What the tests look at: the answers, or their values, one after another."""
    if not call.by_value:
        return [number for answer in answers for number in answer]
    moves = rows_of(next(line for line in call.arguments if line.startswith("model")))
    outcomes = outcomes_of(moves)
    return [greedy_value(outcomes, answer) for answer in answers]


def sums_of(terms: Terms, count: int, numbers: list[float]) -> list[float]:
    """In increasing order, less any that are not numbers or that lie past the end."""
    sums = [0.0] * count
    for first, stride, weight in terms:
        column = numbers[first::stride] if stride else numbers[first:first + 1] * count
        sums = [total + weight * number for total, number in zip(sums, column)]
    return sorted(filterfalse(isnan, sums))


def count_between(ordered: list[float], low: float, high: float) -> int:
    return bisect_right(ordered, high) - bisect_left(ordered, low)


def observe(call: Call, tests: list[Test], answers: Answers) -> list[float]:
    numbers = numbers_of(call, answers)
    series = {key: sums_of(*key, numbers) for key in {(t.terms, t.sums) for t in tests}}

    def observation(test: Test) -> float:
        sums = series[test.terms, test.sums]
        if test.kind == "length":
            return next((len(each) for each in answers if len(each) != test.least), test.least)
        if test.kind == "value":
            return sums[0] if sums else nan
        return count_between(sums, test.low, test.high)
    return [observation(test) for test in tests]


def objection(tests: list[Test], observed: list[float]) -> str:
    """What the first failed test expected and observed; empty if none failed."""
    for test, value in zip(tests, observed):
        if not test.least <= value <= test.most:
            return f"expected  {test.text}\nobserved  {value:.10g}"
    return ""


def likeliest(tests: list[Test], observed: list[float],
              mistakes: Iterable[tuple[list[float], str]]) -> str:
    """The hints of the known mistakes whose observations are nearest, if any is near in all."""
    near = []
    for theirs, hint in mistakes:
        gaps = [abs(a - b) / (test.tolerance + ROUNDING * (1 + abs(b)))
                for test, a, b in zip(tests, observed, theirs) if not (isnan(a) and isnan(b))]
        if all(gap <= 1 for gap in gaps):
            near.append((sum(gaps), hint))
    return " Or: ".join(hint for distance, hint in near if distance == min(near)[0])
