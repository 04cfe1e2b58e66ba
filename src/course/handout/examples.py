"""Calls as text: briefly for feedback, and as code that a student can run."""
from __future__ import annotations

import re
import textwrap
from typing import Any, Sequence

from ..assignment import Function
from ..kinds import Kind, as_rows, row_words

MOST_ROWS, MOST_ENTRIES, LONGEST_CALL = 24, 40, 4000
WIDTH = 76
SHORT_LIST = re.compile(r"[(\[][-0-9., e]{1,40}[)\]]")
MOVE_COLUMNS = "state, action, next state, probability, mean reward, its sd"


def listed(items: Sequence[str], most: int | None = None) -> str:
    return ", ".join([*items[:most], *["..."] * (len(items) > len(items[:most]))])


def numbers_text(row: Sequence[float], most: int | None = None, floats: bool = False) -> str:
    return listed(row_words(row, floats), most)


def python_value(kind: Kind, value: Any, brief: bool) -> str:
    rows = as_rows(kind, value)
    most_rows, most_entries = (MOST_ROWS, MOST_ENTRIES) if brief else (None, None)
    floats = kind.name in ("number", "list", "table")  # as the runner passes them
    if kind.name == "episodes":
        return "[%s]" % listed(["[%s]" % listed([f"({s:.0f}, {a:.0f}, {float(r)})"
                                                 for s, a, r in episode]) for episode in value])
    if kind.name in ("table", "model"):
        table = "[%s]" % listed([f"[{numbers_text(row, most_entries, floats)}]" for row in rows],
                                most_rows)
        return table if kind.name == "table" else f"model({table})"
    text = numbers_text(rows[0], most_entries, floats)
    return f"curve({text})" if kind.name == "curve" else f"[{text}]" if kind.c == "List" else text


def call_text(function: Function, arguments: Sequence[Any]) -> str:
    text = listed([f"{name}={python_value(kind, value, True)}"
                   for (name, kind), value in zip(function.parameters.items(), arguments)])
    return f"{function.name}({text if len(text) < LONGEST_CALL else text[:LONGEST_CALL] + '...'})"


def wrapped(line: str) -> str:
    """Short lists are kept whole."""
    glued = SHORT_LIST.sub(lambda found: found[0].replace(" ", "\0"), line)
    return textwrap.fill(glued, WIDTH, subsequent_indent="    ", break_long_words=False,
                         break_on_hyphens=False).replace("\0", " ")


def table_files(function: Function, arguments: Sequence[Any]) -> dict[str, str]:
    """The text of each table that is too long to print, by the name of its argument."""
    tables = {name: as_rows(kind, value)
              for (name, kind), value in zip(function.parameters.items(), arguments)
              if kind.name in ("table", "model")}
    return {name: f"{len(rows)} {len(rows[0])}\n"
            + "".join(" ".join(row_words(row, True)) + "\n" for row in rows)
            for name, rows in tables.items() if len(rows) > MOST_ROWS}


def table_path(function: Function, name: str) -> str:
    return f"support/{function.name}-{name}.txt"


def python_example(function: Function, arguments: Sequence[Any]) -> str:
    lines, words, needed = [], [], set()
    in_files = table_files(function, arguments)
    for (name, kind), value in zip(function.parameters.items(), arguments):
        text = python_value(kind, value, False)
        if name in in_files:
            needed.add("read_table")
            text = f'read_table("{table_path(function, name)}")'
        elif kind.name == "model":
            rows = "".join(f"    [{numbers_text(row)}],\n" for row in as_rows(kind, value))
            text = f"[  # {MOVE_COLUMNS}\n{rows}]"
        if kind.name == "model":
            lines.append(f"{name} = model({text})")
            text = name
        needed |= {kind.name} & {"model", "curve"}
        words.append(f"{name}={text}")
    imports = [f"from support.runner import {listed(sorted(needed))}"] if needed else []
    return "\n".join([*imports, *lines, wrapped(f"print({function.name}({listed(words)}))")])


def c_example(function: Function, arguments: Sequence[Any]) -> str:
    lines, words = [], []
    in_files = table_files(function, arguments)
    for (name, kind), value in zip(function.parameters.items(), arguments):
        rows = as_rows(kind, value)
        block = ",\n".join("    " + numbers_text(row) for row in rows)
        if name in in_files:
            text = f'read_table("{table_path(function, name)}")'
        elif kind.name == "episodes":
            text = f"EPISODES( /* episode, state, action, reward */\n{block})"
        elif kind.name in ("table", "model"):
            legend = f"\n    /* {MOVE_COLUMNS} */" if kind.name == "model" else ""
            text = f"TABLE({len(rows[0])},{legend}\n{block})"
        elif kind.result == "number":
            text = numbers_text(rows[0])
        else:
            text = f"{kind.c.upper()}({numbers_text(rows[0])})" if rows[0] else "new_list(0)"
        if kind.name in ("table", "model", "episodes"):
            lines.append(f"{kind.c} {name} = {f'MODEL({text})' if kind.name == 'model' else text};")
            text = name
        words.append(text)
    shown = f"show_{function.returns.result}({function.name}({listed(words)}));"
    return "\n".join([*lines, wrapped(shown)])
