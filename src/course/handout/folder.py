"""Writes each student's folder: a handout, starter code, and a self-check with its cases."""
from __future__ import annotations

import re
from itertools import product
from pathlib import Path
from typing import Any, Iterator, NamedTuple

from ..assignment import Assignment, BadAssignment, Function
from ..grading.marking import Paper
from ..kinds import number_text
from . import examples, page, starter


class Part(NamedTuple):
    """What one function adds to a folder."""
    cases: str
    example: str
    files: dict[str, str]


def case_lines(paper: Paper) -> Iterator[str]:
    """In the form that support/check.py describes."""
    for place, question in enumerate(paper.questions):
        call, mistakes = question.call, paper.mistakes_revealed_by(place)
        yield f"case {call.repeats} {call.by_value:d} {len(question.tests)} {len(mistakes)}"
        yield f"input {question.shown}\nchecks {question.checks or '-'}"
        yield call._replace(repeats=1).text().rstrip("\n")
        for test in question.tests:
            numbers = [test.least, test.most, test.tolerance, test.sums, test.low, test.high,
                       len(test.terms), *(number for term in test.terms for number in term)]
            yield " ".join([test.kind, *map(number_text, numbers), test.text])
        for observed, hint in mistakes:
            yield " ".join([*map(number_text, observed), hint])


def make_part(assignment: Assignment, function: Function, student: str, language: str) -> Part:
    paper = Paper(assignment, function, student)
    first = paper.questions[0]
    files = {examples.table_path(function, name): text
             for name, text in examples.table_files(function, first.case.arguments).items()}
    return Part("\n".join(case_lines(paper)), page.example_html(first, language), files)


def is_untouched(path: Path, blank: str) -> bool:
    """Whichever self-check a notebook carries."""
    packed = re.compile(rb"b64decode\([^)]*\)")
    return packed.sub(b"", path.read_bytes()) == packed.sub(b"", blank.encode())


def hand_out(assignment: Assignment, title: str, rubric: list[dict[str, Any]], language: str,
             folders: dict[str, Path]) -> None:
    """Refuses to replace a solution that has been worked on."""
    functions = assignment.functions
    file = "solution.c" if language == "c" else "solution.py"
    blank = (starter.c_starter if language == "c" else starter.python_starter)(title, functions)
    support = starter.support_files(language, functions, True)
    starters = {file: blank}
    if language == "python":
        starters["solution.ipynb"] = starter.notebook_starter(title, functions, {})
    for folder, (name, text) in product(folders.values(), starters.items()):
        if (folder / name).exists() and not is_untouched(folder / name, text):
            raise BadAssignment(f"{folder / name} holds other work; move it, or choose another "
                                "--out")
    html = page.render(assignment, title, language)
    points = {row["function"]: row["points"] for row in rubric}
    parts: dict[str, Part] = {}
    for student, folder in folders.items():
        for function in functions:
            if function.name not in parts or not hasattr(function.cases, "shared"):
                parts[function.name] = make_part(assignment, function, student, language)
        files = {path: text for part in parts.values() for path, text in part.files.items()}
        files["support/cases.txt"] = "".join(f"function {name} {points[name]}\n{part.cases}\nend\n"
                                             for name, part in parts.items())
        if language == "python":
            starters["solution.ipynb"] = starter.notebook_starter(title, functions, support | files)
        files["handout.html"] = page.fill(html, student, rubric,
                                          {name: part.example for name, part in parts.items()})
        starter.save_files(folder, support | starters | files)
