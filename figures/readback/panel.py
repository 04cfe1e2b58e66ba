"""What a panel should show, and how that differs from what it does.

The axes are read from their own tick labels. Every mark that is expected must be there, and every
mark that is there must be expected."""
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from figures.readback.marks import LINE_HEIGHT, TOLERANCE, Box, Drawing, Mark, box_around
from figures.readback.svg import Point
from figures.readback.wording import agree, number_in, tokens


class Unreadable(Exception):
    """The picture is too far from its description for the comparison to go on."""


class Axis:
    def __init__(self, ticks: Sequence[tuple[float, float]], log: bool) -> None:
        """A tick is its place on the page and its value."""
        self.log = log
        if len({value for _, value in ticks}) < 2 or (log and min(v for _, v in ticks) <= 0):
            raise Unreadable(f"an axis cannot be read from the ticks {[v for _, v in ticks]}")
        (self.origin, first), (end, last) = min(ticks), max(ticks)
        self.first = self.scaled(first)
        self.unit = (end - self.origin) / (self.scaled(last) - self.first)
        if any(abs(self.place(value) - place) > TOLERANCE for place, value in ticks):
            raise Unreadable(f"the ticks {[v for _, v in ticks]} are not where a "
                             f"{'logarithmic' if log else 'linear'} axis has them")

    def scaled(self, value: float) -> float:
        return math.log(max(value, 1e-300)) if self.log else value

    def place(self, value: float) -> float:
        return self.origin + self.unit * (self.scaled(value) - self.first)

    def value(self, place: float) -> float:
        scaled = self.first + (place - self.origin) / self.unit
        return math.exp(scaled) if self.log else scaled


def read_axis(ticks: list[tuple[float, str]], log: bool) -> Axis:
    try:
        return Axis([(place, number_in(text)) for place, text in ticks], log)
    except ValueError as error:
        raise Unreadable(f"a tick cannot be read: {error}") from error


def clipped(segment: tuple[Point, ...], frame: Box) -> tuple[Point, ...]:
    """The ends of the part of a segment that is well within the frame (Liang and Barsky)."""
    a, b = segment
    enters, leaves = 0.0, 1.0
    for start, end, low, high in zip(a, b, *frame.corners()):
        low, high = low + TOLERANCE, high - TOLERANCE
        if start != end:
            first, second = sorted((edge - start) / (end - start) for edge in (low, high))
            enters, leaves = max(enters, first), min(leaves, second)
        elif not low <= start <= high:
            return ()
    if enters >= leaves:
        return ()
    return tuple((a[0] + t * (b[0] - a[0]), a[1] + t * (b[1] - a[1])) for t in (enters, leaves))


def distance_to_segment(point: Point, a: Point, b: Point) -> float:
    z, span = complex(*point) - complex(*a), complex(*b) - complex(*a)
    along = min(1, max(0, (z / span).real)) if span else 0
    return abs(z - along * span)


def lines_off(lines: list[Mark], others: list[Mark]) -> Iterator[Mark]:
    """The points of the lines, at their ends and middles, that lie on no other of the same ink."""
    crossing = defaultdict(list)
    for other in others:
        box = box_around(list(other.points))
        for x in range(int(box.left - TOLERANCE), int(box.right + TOLERANCE) + 1):
            crossing[other.ink, x].append(other.points)
    for ink, point in {(line.ink, point): None for line in lines
                       for point in (*line.points, box_around(list(line.points)).middle())}:
        if not any(distance_to_segment(point, *ends) <= TOLERANCE
                   for ends in crossing[ink, int(point[0])]):
            yield Mark("line", ink, (point,))


def shows(drawn: Mark, expected: Mark) -> bool:
    return (drawn.kind, drawn.ink) == (expected.kind, expected.ink) \
        and not any(abs(a - b) > expected.slack
                    for points in zip(drawn.points, expected.points) for a, b in zip(*points)) \
        and agree(tokens(drawn.text), tokens(expected.text))


class Panel:
    """The methods that name a mark say that the panel should have it, in the data's units."""

    def __init__(self, drawing: Drawing, log: str, cells: int) -> None:
        self.frame, self.drawn = drawing.frame, drawing.marks
        self.expected: list[Mark] = []
        self.cut_off: list[Mark] = []
        left, top, right, bottom = self.frame
        if cells:
            self.x = Axis([(left, 0.5), (right, cells + 0.5)], False)
            self.y = Axis([(top, 0.5), (bottom, cells + 0.5)], False)
        else:
            self.x = read_axis(drawing.x_ticks, "x" in log)
            self.y = read_axis(drawing.y_ticks, "y" in log)
            if self.x.unit < 0 or self.y.unit > 0:
                raise Unreadable("an axis runs backwards")
        # In a grid, a mark may be anywhere in its cell.
        self.slack = self.x.unit / 2 if cells else TOLERANCE
        self.across = self.x.value(left), self.x.value(right)
        self.upward = self.y.value(bottom), self.y.value(top)

    def place(self, x: float, y: float) -> Point:
        return self.x.place(x), self.y.place(y)

    def line(self, ink: str, xs: Iterable[float], ys: Iterable[float],
             may_leave: bool = False) -> None:
        points = [self.place(x, y) for x, y in zip(xs, ys, strict=True) if not math.isnan(y)]
        if not may_leave:
            self.cut_off += [Mark("line", ink, (p,)) for p in points if not self.frame.holds(p)]
        self.expected += [Mark("line", ink, ends) for ends in zip(points, points[1:])]

    def level(self, ink: str, y: float) -> None:
        self.line(ink, self.across, (y, y))

    def symbols(self, kind: str, ink: str, xs: Iterable[float], ys: Iterable[float],
                text: str = "") -> None:
        self.expected += [Mark(kind, ink, (self.place(x, y),), text, self.slack)
                          for x, y in zip(xs, ys, strict=True) if not math.isnan(y)]

    def band(self, ink: str, xs: tuple[float, float], ys: tuple[float, float]) -> None:
        corners = box_around(list(map(self.place, xs, ys))).corners()
        self.expected.append(Mark("band", ink, corners))

    def tag(self, ink: str, y: float, text: str) -> None:
        height = min(max(self.y.place(y), self.frame.top), self.frame.bottom)
        self.expected.append(Mark("tag", ink, ((math.nan, height),), text))

    def legend(self, ink: str, text: str) -> None:
        self.expected.append(Mark("legend", ink, (), text))

    def note(self, ink: str, text: str, x: float = math.nan, y: float = math.nan) -> None:
        self.expected.append(Mark("note", ink, (self.place(x, y),), text, LINE_HEIGHT))

    def in_words(self, mark: Mark) -> str:
        places = [f"({self.x.value(x):.4g}, {self.y.value(y):.4g})" for x, y in mark.points]
        text = f"'{mark.text}'" if mark.text else ""
        return " ".join([text, "at" if places else "", *places]).strip().replace("nan", "any")

    def faults(self) -> list[str]:
        drawn_lines, true_lines = ([mark for mark in marks if mark.kind == "line"]
                                   for marks in (self.drawn, self.expected))
        visible = [line._replace(points=ends) for line in true_lines
                   if (ends := clipped(line.points, self.frame))]
        missing = list(lines_off(visible, drawn_lines))
        extra = [mark for mark in self.drawn if mark.kind != "line"]
        for expected in self.expected:
            if expected.kind != "line":
                found = next((mark for mark in extra if shows(mark, expected)), None)
                if found:
                    extra.remove(found)
                else:
                    missing.append(expected)
        extra += lines_off(drawn_lines, true_lines)

        faults = []
        for fault, marks in ("missing", missing), ("unexpected", extra), ("cut off", self.cut_off):
            for (ink, kind), count in Counter((mark.ink, mark.kind) for mark in marks).items():
                first = next(mark for mark in marks if (mark.ink, mark.kind) == (ink, kind))
                more = f", and at {count - 1} more places" if count > 1 else ""
                faults.append(f"{fault}: {f'{ink} {kind}'.strip()} {self.in_words(first)}{more}")
        return faults
