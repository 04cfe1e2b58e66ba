"""The kinds of value that a function may take and return, as Python, C and the protocol say it."""
from typing import Any, Callable, NamedTuple, Sequence

Table = list[list[float]]
Episode = list[tuple[int, int, float]]
Model = Callable[[int, int], tuple[float, int]]
Curve = Callable[[float], float]


class Move(NamedTuple):
    """A row of a model. A next state of -1 ends the episode."""
    state: int
    action: int
    following: int
    probability: float = 1
    reward: float = 0
    noise: float = 0


class Kind(NamedTuple):
    name: str  # in the protocol
    annotation: Any
    python: str
    c: str
    from_table: str  # C that makes the argument from a Table
    result: str = ""  # number, list or table, if a function may return it
    alias: str = ""  # a line that Python starter code needs


KINDS = [
    Kind("number", float, "float", "double", "{}.at[0][0]", "number"),
    Kind("whole", int, "int", "int", "(int){}.at[0][0]", "number"),
    Kind("whole", bool, "bool", "int", "(int){}.at[0][0]", "number"),
    Kind("list", list[float], "list[float]", "List", "table_row({}, 0)", "list"),
    Kind("wholes", list[int], "list[int]", "List", "table_row({}, 0)", "list"),
    Kind("table", Table, "Table", "Table", "{}", "table",
         "Table = list[list[float]]  # table[row][column]"),
    Kind("episodes", list[Episode], "list[Episode]", "Episodes", "runner_episodes({})", "",
         "Episode = list[tuple[int, int, float]]  # a (state, action, reward) for each step"),
    Kind("model", Model, "Model", "Model", "runner_model({})", "",
         "Model = Callable[[int, int], tuple[float, int]]  "
         "# reward, next_state = step(state, action)"),
    Kind("curve", Curve, "Curve", "Curve", "runner_curve(table_row({}, 0))", "",
         "Curve = Callable[[float], float]"),
]


def as_rows(kind: Kind, value: Any) -> Sequence[Sequence[float]]:
    """A case gives a model as its moves, and a curve as its root, slope and bend."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if kind.result == "number":
        return [[value]]
    if kind.name == "episodes":
        return [(number, *visit) for number, episode in enumerate(value) for visit in episode]
    if kind.name == "model":
        return sorted(Move(*move) for move in value)
    return list(value) if kind.name == "table" else [value]


def number_text(number: float) -> str:
    return repr(float(number)).removesuffix(".0")


def row_words(row: Sequence[float], holds_floats: bool) -> list[str]:
    """A float keeps its point, so that Python reads it as one. A move's states and action are
    whole, and can index a list."""
    if not holds_floats:
        return [number_text(number) for number in row]
    wholes = Move._fields.index("probability") if isinstance(row, Move) else 0
    return [*map(number_text, row[:wholes]), *(repr(float(number)) for number in row[wholes:])]


def protocol_line(name: str, kind: Kind, value: Any) -> str:
    rows = as_rows(kind, value)
    if len({len(row) for row in rows}) != 1:
        raise ValueError(f"the argument {name} needs at least one row, and rows of one length")
    numbers = " ".join(word for row in rows for word in row_words(row, kind.name == "table"))
    return f"{kind.name} {name} {len(rows)} {len(rows[0])} {numbers}"
