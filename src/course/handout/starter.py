"""Starter code, from the reference's signatures and summaries, and the files that go beside it."""
from __future__ import annotations

import base64
import html
import json
import marshal
import textwrap
import zlib
from functools import cache
from importlib.util import MAGIC_NUMBER, cache_from_source
from pathlib import Path

from ..assignment import Function
from ..kinds import KINDS

SUPPORT = Path(__file__).resolve().parents[1] / "support"
WIDTH = 100
PYTHON_RUNNER = ["__init__.py", "runner.py", "loader.py", "repeatable.py"]
C_RUNNER = ["course.h", "runner.h", "runner.c", "clock.c", "examples.h"]
CHECK_SCRIPT = '''"""Checks your work against the public cases: python3 check.py"""
import sys

from support.check import main

if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
'''
UNPACK_CELL = '''# @title Run this cell first. It unpacks the self-check.
if __name__ == "__main__":
    import base64, json, pathlib, sys, tempfile, zlib
    sys.path.insert(0, tempfile.mkdtemp())
    pathlib.Path(sys.path[0], "support").mkdir()
    for _name, _text in json.loads(zlib.decompress(base64.b64decode("{packed}"))).items():
        pathlib.Path(sys.path[0], _name).write_text(_text, encoding="utf-8")
'''
CHECK_CELL = '''# Checks the cells that you have run. Run it as often as you like.
if __name__ == "__main__":
    from support.check import check_cells
    check_cells(In)
'''
C_BLANKS = {"number": "0", "list": "new_list(0)", "table": "new_table(0, 0)"}


def signature(opening: str, parameters: list[str], closing: str) -> str:
    """Breaks long lines between parameters only."""
    glued = ", ".join(each.replace(" ", "\0") for each in parameters) + closing.replace(" ", "\0")
    return textwrap.fill(opening + glued, WIDTH, subsequent_indent=" " * len(opening),
                         break_on_hyphens=False).replace("\0", " ")


def python_cells(functions: list[Function]) -> list[str]:
    """The names of the types, and then each function."""
    used = [kind for each in functions for kind in (*each.parameters.values(), each.returns)]
    aliases = "".join(kind.alias + "\n" for kind in KINDS if kind.alias and kind in used)
    parts = ["from typing import Callable\n\n" * ("Callable" in aliases) + aliases]
    for function in functions:
        heading = signature(f"def {function.name}(",
                            [f"{name}: {kind.python}"
                             for name, kind in function.parameters.items()],
                            f") -> {function.returns.python}:")
        summary = function.summary.replace("\\", "\\\\").replace('"', "'")
        docstring = textwrap.fill(f'"""{summary}"""', WIDTH, initial_indent="    ",
                                  subsequent_indent="    ")
        parts.append(f"{heading}\n{docstring}\n    raise NotImplementedError\n")
    return parts


def python_starter(title: str, functions: list[Function]) -> str:
    aliases, *definitions = python_cells(functions)
    opening = f"# {title}. Read handout.html, then check your work with: python3 check.py\n"
    gap = "\n" if aliases and not aliases.startswith("from") else ""
    return "\n\n".join([opening + gap + aliases, *definitions])


def notebook_starter(title: str, functions: list[Function], support: dict[str, str]) -> str:
    """It carries the self-check within it, since Colab is given nothing else."""
    packed = base64.b64encode(zlib.compress(json.dumps(support).encode())).decode()
    opening = (f"# {html.escape(title)}\n\nRead `handout.html`. Run the first cell, write and run "
               "the functions, and run the last cell to check them. The grader reads from top to "
               "bottom, so restart and run all before you hand in this notebook.")
    hidden = {"cellView": "form", "jupyter": {"source_hidden": True}}
    sources = [UNPACK_CELL.format(packed=packed), *filter(None, python_cells(functions)),
               CHECK_CELL]
    cells = [{"cell_type": "code", "metadata": hidden if source is sources[0] else {},
              "source": source.strip().splitlines(True), "execution_count": None, "outputs": []}
             for source in sources]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {"kernelspec": kernel},
                       "cells": [{"cell_type": "markdown", "metadata": {}, "source": [opening]},
                                 *cells]}, indent=1)


def c_comment(text: str) -> str:
    return textwrap.fill(f"/* {text.replace('*/', '* /')} */", WIDTH, subsequent_indent=" * ")


def c_starter(title: str, functions: list[Function]) -> str:
    parts = [c_comment(f"{title}. handout.html explains each function, and gives the command that "
                       "checks your work. support/course.h explains the types, and offers random "
                       "numbers.") + '\n#include <math.h>\n\n#include "support/course.h"\n']
    for function in functions:
        parameters = [f"{kind.c} {name}" for name, kind in function.parameters.items()]
        heading = signature(f"{function.returns.c} {function.name}(", parameters or ["void"], ")")
        parts.append(f"{c_comment(function.summary)}\n{heading}\n{{\n"
                     f"    TODO({', '.join(function.parameters) or 0});\n"
                     f"    return {C_BLANKS[function.returns.result]};\n}}\n")
    return "\n".join(parts)


def c_calls(functions: list[Function]) -> str:
    """C cannot call a function by name, so each gets a line that does. Including the solution lets
    the compiler compare its functions with these calls."""
    parts = ["/* Written by mcsa. A main of your own in solution.c is left unused. */\n"
             '#define main unused_main\n#include "../solution.c"\n#include "runner.h"\n']
    for function in functions:
        name = function.name
        arguments = ", ".join(kind.from_table.format(f"given[{i}]")
                              for i, kind in enumerate(function.parameters.values()))
        parts.append(
            f"static List runner_call_{name}(const Table *given)\n{{\n"
            f"    (void){name}; /* solution.c must keep every function of the starter code */\n"
            f"    return runner_{function.returns.result}({name}({arguments}));\n}}\n")
    table = "".join(f'    {{"{each.name}", runner_call_{each.name}}},\n' for each in functions)
    return "\n".join([*parts, f"const RunnerFunction runner_functions[] = {{\n{table}"
                              "    {0, 0},\n};\n"])


def support_files(language: str, functions: list[Function], with_check: bool) -> dict[str, str]:
    """The runner, with the self-check or else with the grader's main, by path."""
    if language == "c":
        names = [*C_RUNNER, "check.c" if with_check else "serve.c"]
        written = {"support/calls.c": c_calls(functions)}
    else:
        names = PYTHON_RUNNER + ["judge.py", "check.py"] * with_check
        written = {"check.py": CHECK_SCRIPT} if with_check else {}
    return {f"support/{name}": (SUPPORT / name).read_text() for name in names} | written


def save_files(folder: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


@cache
def bytecode(name: str, text: str) -> bytes:
    """A .pyc file of the kind that is not compared with its source (PEP 552)."""
    unchecked = (1).to_bytes(4, "little") + bytes(8)
    return MAGIC_NUMBER + unchecked + marshal.dumps(compile(text, name, "exec", dont_inherit=True))


def save_bytecode(folder: Path, files: dict[str, str]) -> None:
    """Spares each of a submission's runs from compiling the runner again."""
    for name, text in files.items():
        if name.endswith(".py"):
            path = Path(cache_from_source(str(folder / name)))
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(bytecode(name, text))
