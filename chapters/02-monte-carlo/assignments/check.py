"""Checks your work against the public cases.

    python3 check.py            checks solution.py
    python3 check.py COMMAND    checks a program in any language that speaks the protocol
"""
import os
import re
import subprocess
import sys
from functools import partial
from typing import Callable, Iterator

from support import runner

Caller = Callable[[list[str]], list[float]]
RIGHT = "0"


def call_program(command: list[str], lines: list[str]) -> list[float]:
    printed = subprocess.run(command, input="\n".join(lines) + "\n", stdout=subprocess.PIPE,
                             text=True, errors="replace").stdout
    reply = re.search(rf"@(answer|error) {lines[0].split()[1]}\b(.*)", printed)
    if not reply or reply[1] == "error":
        raise RuntimeError(reply[2] if reply else "the program gave no answer")
    return [float(word) for word in reply[2].split()]


def objection(kind: str, terms: str, answer: list[float]) -> str:
    """What is wrong with the answer, by one line of the cases; empty if nothing is."""
    if kind == "length":
        observed, expected = f"{len(answer)}", f"an answer of length {terms}"
        met = len(answer) == int(terms)
    else:
        *words, expected = terms.split(" ", 7)
        first, count, width, fewest, most = map(int, words[:5])
        low, high = map(float, words[5:])
        sums = [sum(answer[first + i * width:first + (i + 1) * width]) for i in range(count)]
        inside = sum(low <= value <= high for value in sums)
        observed, met = f"{sums[0] if count == 1 else inside:.10g}", fewest <= inside <= most
    return "" if met else f"  expected  {expected}\n  observed  {observed}"


def check_function(lines: Iterator[str], call: Caller) -> bool:
    """Follows the right answer and each known mistake through the cases of one function."""
    ruled_out: set[str] = set()
    shown, error, answer = "", "", [0.0]
    for line in iter(lambda: next(lines), "end"):
        kind, rest = line.split(" ", 1)
        story, _, terms = rest.partition(" ")
        if kind == "input":
            shown, request = rest, runner.read_call(next(lines), lines)
            try:
                answer = [] if error else call(request)
            except Exception as raised:
                answer, error = [], "  error     " + runner.describe(raised)
        elif kind == "mistake":
            if RIGHT in ruled_out and story not in ruled_out:
                print("  likely    " + terms)
        elif story not in ruled_out and (wrong := error or objection(kind, terms, answer)):
            ruled_out.add(story)
            if story == RIGHT:
                print(f"  input     {shown}\n{wrong}")
    return RIGHT not in ruled_out


def main(command: list[str]) -> int:
    call = partial(call_program, command) if command else partial(runner.call, runner.load())
    with open(os.path.join(runner.FOLDER, "support", "cases.txt"), encoding="utf-8") as file:
        lines = iter(file.read().splitlines())
    score = total = 0.0
    for heading in lines:
        _, name, points = heading.split()
        print(name, flush=True)
        total += float(points)
        if check_function(lines, call):
            score += float(points)
            print("  passed")
    print(f"{score:g} of {total:g} points on the public cases")
    return int(score < total)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
