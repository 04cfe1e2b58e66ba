"""A figure as it was saved, for figures/chNN/name.py to describe. That file's `describe` works
out the exact values afresh, and says what each panel and the caption should show."""
import csv
import importlib
import json
import math
from collections.abc import Iterable
from pathlib import Path

from figures.readback.marks import Mark, read_drawings
from figures.readback.panel import Panel, Unreadable
from figures.readback.wording import prose_faults

FIGURES = Path(__file__).parent.parent


def read_columns(path: Path) -> dict[str, list[float]]:
    """An empty cell is NaN, but for those that pad the end of a column."""
    with open(path, newline="") as file:
        header, *rows = csv.reader(file)
    columns = {}
    for name, *cells in zip(header, *rows):
        while cells and not cells[-1]:
            cells.pop()
        columns[name] = [float(cell or "nan") for cell in cells]
    return columns


class Figure:
    def __init__(self, stem: Path) -> None:
        self.record = json.loads(stem.with_suffix(".json").read_text())
        self.keys: dict[str, float] = self.record["parameters"]
        columns = read_columns(stem.with_suffix(".csv"))
        self.data = {name: columns[name] for name in columns if not name.startswith("exact_")}
        self.unchecked = {name: columns[name] for name in columns if name not in self.data}
        self.drawings = read_drawings(stem.with_suffix(".svg"))
        self.panels: list[Panel] = []
        self.phrases: list[str] = []
        self.faults: list[str] = []

    def bundle(self, stem: str) -> list[list[float]]:
        """The columns stem_1, stem_2, ... of the paths that are shown."""
        return [self.data[f"{stem}_{path + 1}"] for path in range(int(self.keys["shown"]))]

    def exact(self, name: str, values: Iterable[float]) -> list[float]:
        """Says what the column exact_NAME should hold, and gives that back."""
        true, saved = list(values), self.unchecked.pop(f"exact_{name}")
        if len(true) != len(saved):
            self.faults.append(f"exact_{name} has {len(saved)} rows, not {len(true)}")
        scale = max(abs(value) for value in true if not math.isnan(value))
        for row, (a, b) in enumerate(zip(saved, true), 1):
            if not (math.isclose(a, b, rel_tol=1e-7, abs_tol=1e-9 * scale * (min(true) <= 0))
                    or (math.isnan(a) and math.isnan(b))):
                self.faults.append(f"exact_{name} has {a} in row {row}, not {b}")
                break
        return true

    def panel(self, heading: str, x: str = "", y: str = "", log: str = "", cells: int = 0) -> Panel:
        """The next panel, with its axes' labels. `log` names the axes that are logarithmic.
        A square grid has no ticks, and gives the number of cells on a side."""
        if len(self.panels) == len(self.drawings):
            raise Unreadable(f"there is no panel for '{heading}'")
        panel = Panel(self.drawings[len(self.panels)], log, cells)
        texts = {"heading": heading, "x label": x, "y label": y}
        panel.expected += [Mark(kind, "", (), text) for kind, text in texts.items() if text]
        self.panels.append(panel)
        return panel

    def is_narrow(self) -> bool:
        return max(drawing.frame.right for drawing in self.drawings) < 4 * 72

    def says(self, *phrases: str) -> None:
        """Phrases of the caption and alt text, which together hold its numbers and formulas."""
        self.phrases += phrases


def faults_of(stem: Path) -> list[str]:
    """Reads back NAME.svg, NAME.csv and NAME.json, where `stem` is the folder and NAME."""
    module = stem.name.replace("-", "_")
    source = next(FIGURES.glob(f"ch*/{module}.py"), None)
    if not source:
        return [f"there is no {module}.py beside its drawing, to say what it should show"]
    figure = Figure(stem)
    try:
        importlib.import_module(f"figures.{source.parent.name}.{module}").describe(figure)
    except Unreadable as error:
        return [f"panel {len(figure.panels) + 1}: {error}"]
    except KeyError as error:
        return [f"the data has no {error}"]
    faults = figure.faults + [f"nothing checks {name}" for name in figure.unchecked]
    if len(figure.drawings) > len(figure.panels):
        faults.append(f"there are {len(figure.drawings)} panels, not {len(figure.panels)}")
    for number, panel in enumerate(figure.panels, 1):
        faults += [f"panel {number}: {fault}" for fault in panel.faults()]
    prose = f"{figure.record['caption']} {figure.record['alt']}"
    return faults + prose_faults(prose, figure.phrases)
