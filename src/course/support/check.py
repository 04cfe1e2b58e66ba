"""Checks your work against the public cases.

    python3 check.py            checks solution.py or solution.ipynb, whichever has more written
    python3 check.py COMMAND    checks a program in any language that speaks the protocol

As in the grader, each function runs in a process of its own. It is stopped after 20 seconds, or
after as many as the environment variable CHECK_SECONDS says.

support/cases.txt holds, for each function,

    function NAME POINTS
    case REPEATS BY_VALUE TESTS MISTAKES        for each case, followed by
    input TEXT
    checks TEXT
    call ...                                    as in the protocol
    KIND LEAST MOST TOLERANCE SUMS LOW HIGH TERMS (FIRST STRIDE WEIGHT)... TEXT     for each test
    OBSERVATION... HINT                         for each mistake that first shows in this case
    end
"""
from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from typing import Iterator, NamedTuple

from . import judge, runner

FOLDER = Path(runner.FOLDER)
SERVE = ("import sys; sys.path.insert(0, sys.argv[1]); from support import runner; "
         "runner.serve(sys.argv[2])")
MOST_OUTPUT, LINES_SHOWN, LOOKS_A_SECOND = 32 << 20, 20, 10


class Case(NamedTuple):
    opening: str
    call: judge.Call
    tests: list[judge.Test]
    mistakes: list[tuple[list[float], str]]


def say(text: str) -> None:
    """A Windows console may lack some of the characters."""
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding), flush=True)


def read_test(line: str) -> judge.Test:
    kind, least, most, tolerance, sums, low, high, count, rest = line.split(" ", 8)
    *words, text = rest.split(" ", 3 * int(count))
    terms = tuple(zip(map(int, words[::3]), map(int, words[1::3]), map(float, words[2::3])))
    return judge.Test(kind, float(least), float(most), float(tolerance), text, terms, int(sums),
                      float(low), float(high))


def read_case(heading: str, lines: Iterator[str]) -> Case:
    repeats, by_value, test_count, mistake_count = map(int, heading.split()[1:])
    shown, checks = (next(lines).split(" ", 1)[1] for _ in range(2))
    _, _, function, seed, count = next(lines).split()
    arguments = [next(lines) for _ in range(int(count))]
    call = judge.Call(function, int(seed), arguments, repeats, bool(by_value))
    tests = [read_test(next(lines)) for _ in range(test_count)]
    mistakes = [next(lines).split(" ", test_count) for _ in range(mistake_count)]
    opening = f"input     {shown}\n" + (f"checks    {checks}\n" if checks != "-" else "")
    return Case(opening, call, tests, [([*map(float, m[:-1])], m[-1]) for m in mistakes])


def run(command: list[str], folder: Path, calls: str) -> tuple[str, str]:
    """What the program printed, and how it ended."""
    seconds = int(os.environ.get("CHECK_SECONDS", 20))
    ending = f"stopped after {seconds} seconds. Is there an endless loop?"
    with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as output:
        source.write(calls.encode())
        source.seek(0)
        child = subprocess.Popen(command, cwd=folder, stdin=source, stdout=output, stderr=output,
                                 env=dict(os.environ, PYTHONIOENCODING="utf-8:replace"))
        try:
            for _ in range(seconds * LOOKS_A_SECOND):
                if os.fstat(output.fileno()).st_size > MOST_OUTPUT:
                    ending = "stopped after printing 32 MB. Is there an endless loop?"
                    break
                with suppress(subprocess.TimeoutExpired):
                    ending = f"the program ended, with status {child.wait(1 / LOOKS_A_SECOND)}"
                    break
        finally:
            child.kill()
            child.wait()
        output.seek(0)
        return output.read(MOST_OUTPUT).decode(errors="replace"), ending


def check_function(cases: list[Case], command: list[str], folder: Path) -> str:
    """What is wrong in the first case that fails; empty if none does."""
    firsts = list(accumulate((case.call.repeats for case in cases), initial=0))
    calls = "".join(case.call.text(first) for case, first in zip(cases, firsts))
    output, ending = run(command, folder, calls)
    printed = judge.REPLY.sub("", output + "\n").strip().splitlines()
    for line in printed[:LINES_SHOWN] + ["..."] * (len(printed) > LINES_SHOWN):
        say(f"  > {line:.200}")
    replies = judge.find_replies(output)
    for (opening, call, tests, mistakes), first in zip(cases, firsts):
        try:
            answers = [judge.read_answer(replies.get(first + i)) for i in range(call.repeats)]
        except judge.NoAnswer as error:
            return f"{opening}error     {str(error) or 'no answer: ' + ending}"
        observed = judge.observe(call, tests, answers)
        wrong = judge.objection(tests, observed)
        if wrong:
            hint = judge.likeliest(tests, observed, mistakes)
            return opening + wrong + (hint and f"\nlikely    {hint}")
    return ""


def check(command: list[str], folder: Path) -> int:
    lines = iter((FOLDER / "support/cases.txt").read_text(encoding="utf-8").splitlines())
    score = total = 0.0
    for heading in lines:
        _, name, points = heading.split()
        say(name)
        cases = [read_case(case, lines) for case in iter(lines.__next__, "end")]
        wrong = check_function(cases, command, folder)
        say("  " + (wrong.replace("\n", "\n  ") or "passed"))
        total += float(points)
        score += 0 if wrong else float(points)
    say(f"{score:g} of {total:g} points on the public cases")
    return int(score < total)


def check_file(path: Path, folder: Path) -> int:
    return check([sys.executable, "-B", "-X", "utf8", "-c", SERVE, str(FOLDER), str(path)], folder)


def check_cells(cells: list[str]) -> None:
    """For a notebook's last cell, which passes the code that has been run so far."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "solution.ipynb")
        path.write_text(json.dumps({"cells": [{"cell_type": "code", "source": cell}
                                              for cell in cells]}))
        check_file(path, Path.cwd())


def functions_written(path: Path) -> int:
    text = path.read_bytes()
    return text.count(b"def ") - text.count(b"raise NotImplementedError")


def main(command: list[str]) -> int:
    if command:
        return check(command, Path.cwd())
    paths = [path for path in (FOLDER / "solution.py", FOLDER / "solution.ipynb") if path.exists()]
    if not paths:
        sys.exit(f"There is no solution.py or solution.ipynb in {FOLDER}.")
    path = max(paths, key=functions_written)
    say(f"Checking {path.name}")
    return check_file(path, FOLDER)
