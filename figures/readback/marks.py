"""Sorts the ink of a page into panels, and each panel's into the marks that a reader sees."""
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from figures.readback.svg import Point, Shape, read_svg

# In points. gnuplot truncates to 0.01, and an axis read from two near ticks magnifies that.
# The thinnest curve is twice as wide as this.
TOLERANCE = 0.2
LINE_HEIGHT = 12
FRAME_WIDTH, LEADER_WIDTH, THICK = 0.6, 0.35, 2  # as in style.gp and tags.gp


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def holds(self, point: Point, margin: float = TOLERANCE) -> bool:
        return (self.left - margin <= point[0] <= self.right + margin
                and self.top - margin <= point[1] <= self.bottom + margin)

    def corners(self) -> tuple[Point, Point]:
        return (self.left, self.top), (self.right, self.bottom)

    def middle(self) -> Point:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2


def box_around(points: list[Point]) -> Box:
    xs, ys = zip(*points)
    return Box(min(xs), min(ys), max(xs), max(ys))


class Mark(NamedTuple):
    kind: str  # such as "line", "band", "dot", "tag" or "heading"
    ink: str   # such as "blue" or "black dashed"
    points: tuple[Point, ...] = ()  # a coordinate that is NaN may be anything
    text: str = ""
    slack: float = TOLERANCE


@dataclass
class Drawing:
    """One panel. A tick is its place on the page and its text."""
    frame: Box
    x_ticks: list[tuple[float, str]] = field(default_factory=list)
    y_ticks: list[tuple[float, str]] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)


def ink_of(stroke: Shape) -> str:
    return " ".join([stroke.hue, *stroke.dashes.split(), *["thick"] * (stroke.width >= THICK)])


def take_near(shapes: list[Shape], kind: str, where: Box, end: int = -1) -> list[Shape]:
    """Removes the shapes of this kind that end in a place, and gives them from the top down."""
    taken = [shape for shape in shapes if shape.kind == kind and where.holds(shape.points[end])]
    shapes[:] = [shape for shape in shapes if not any(shape is each for each in taken)]
    return sorted(taken, key=lambda shape: shape.points[0][1])


def read_ticks(drawing: Drawing, shapes: list[Shape]) -> None:
    left, top, right, bottom = drawing.frame
    for tick in take_near(shapes, "stroke", Box(left, bottom + 1, right, bottom + 5)):
        x = tick.points[0][0]
        for label in take_near(shapes, "text", Box(x, bottom, x, bottom + 1.5 * LINE_HEIGHT)):
            drawing.x_ticks.append((x, label.text))
    for tick in take_near(shapes, "stroke", Box(left - 5, top, left - 1, bottom)):
        y = tick.points[0][1]
        for label in take_near(shapes, "text", Box(left - LINE_HEIGHT, y - 2, left, y + 2)):
            drawing.y_ticks.append((y, label.text))


def read_tags(shapes: list[Shape]) -> Iterator[Mark]:
    """A tag in the margin is a leader from some height, a bar of colour, and a line or two."""
    for leader in [shape for shape in shapes if shape.width == LEADER_WIDTH]:
        shapes.remove(leader)
        (_, height), (x, y) = leader.points
        beside = Box(x, y - 0.95 * LINE_HEIGHT, x + LINE_HEIGHT, y + 0.95 * LINE_HEIGHT)
        bars = [shape for shape in shapes if shape.kind == "stroke"
                and Box(x, y, x + LINE_HEIGHT, y).holds(box_around(shape.points).middle())]
        for bar in bars:
            shapes.remove(bar)
        yield Mark("tag", " ".join(bar.hue for bar in bars), ((math.nan, height),),
                   " ".join(line.text for line in take_near(shapes, "text", beside)))


def read_texts(frame: Box, shapes: list[Shape]) -> Iterator[Mark]:
    for text in [shape for shape in shapes if shape.text]:
        shapes.remove(text)
        x, y = text.points[0]
        if text.kind == "upright text":
            yield Mark("y label", "", (), text.text)
        elif not frame.top <= y <= frame.bottom:
            yield Mark("heading" if y < frame.top else "x label", "", (), text.text)
        elif samples := take_near(shapes, "stroke", Box(x - 5, y, x - 4, y)):
            ink = ink_of(samples[0])
            if samples[0].hue != text.hue:
                ink += f", named in {text.hue}"
            yield Mark("legend", ink, (), text.text)
        else:
            yield Mark("note", text.hue, ((x, y),), text.text)


def is_rectangle(shape: Shape) -> bool:
    return len({x for x, _ in shape.points}) <= 2 and len({y for _, y in shape.points}) <= 2


def read_arrows(shapes: list[Shape]) -> Iterator[Mark]:
    for head in [shape for shape in shapes if shape.kind == "fill" and not is_rectangle(shape)]:
        shapes.remove(head)
        box = box_around(head.points)
        x, y = box.middle()
        ways = []
        for shaft in take_near(shapes, "stroke", box):
            across, down = x - shaft.points[0][0], y - shaft.points[0][1]
            reach = {"up": -down, "right": across, "down": down, "left": -across}
            ways.append(max(reach, key=lambda way: reach[way]))
        yield Mark("arrow", head.hue, ((x, y),), " ".join(ways))


def read_plot(shapes: list[Shape]) -> list[Mark]:
    marks: list[Mark] = []
    for shape in shapes:
        box = box_around(shape.points)
        if shape.kind == "stroke":
            ink = ink_of(shape)
            marks += [Mark("line", ink, ends) for ends in zip(shape.points, shape.points[1:])]
        elif shape.kind == "fill":
            # It hides whatever was drawn wholly beneath it.
            marks = [mark for mark in marks if not all(map(box.holds, mark.points))]
            if shape.hue != "white":
                marks.append(Mark("band", shape.hue, box.corners()))
        elif shape.kind != "outline":
            marks.append(Mark(shape.kind, shape.hue, tuple(shape.points)))
        elif len(shape.points) > 8:  # the rest are the edges of cells and of arrowheads
            marks.append(Mark("ring", shape.hue, (box.middle(),)))
    return list(dict.fromkeys(marks))


def is_frame(shape: Shape) -> bool:
    return (shape.hue, shape.width) == ("grey", FRAME_WIDTH) and len(shape.points) > 2 \
        and is_rectangle(shape)


def read_drawings(path: Path) -> list[Drawing]:
    """The panels of a picture, row by row."""
    width, shapes = read_svg(path)
    frames = sorted({box_around(shape.points) for shape in shapes if is_frame(shape)},
                    key=lambda frame: (round(frame.top), frame.left))
    across = sum(round(frame.top) == round(frames[0].top) for frame in frames)
    by_panel: list[list[Shape]] = [[] for _ in frames]
    for shape in shapes:
        if not is_frame(shape):
            x, y = shape.points[0]
            # A row of panels begins with its headings.
            row = sum(frame.top - 1.5 * LINE_HEIGHT < y for frame in frames[across::across])
            by_panel[row * across + min(int(across * x / width), across - 1)].append(shape)
    drawings = [Drawing(frame) for frame in frames]
    for drawing, own in zip(drawings, by_panel):
        read_ticks(drawing, own)
        drawing.marks = [*read_tags(own), *read_texts(drawing.frame, own), *read_arrows(own),
                         *read_plot(own)]
    return drawings
