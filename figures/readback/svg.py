"""The ink in an SVG file from gnuplot, in the order it was laid down. Lengths are in points."""
import math
import re
import xml.etree.ElementTree as ElementTree
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

Point = tuple[float, float]

HUES = {"blue": (0, 114, 178), "vermilion": (213, 94, 0), "green": (0, 158, 115),
        "orange": (230, 159, 0), "sky": (86, 180, 233), "purple": (204, 121, 167)}
SYMBOLS = {"#gpPt0": "plus", "#gpPt1": "cross", "#gpPt5": "ring", "#gpPt6": "dot",
           "#gpPt8": "triangle"}
BASELINE = 3.25  # how far a baseline is below the middle of its 10 pt text


@dataclass
class Shape:
    kind: str  # "stroke", "outline", "fill", "text", "upright text", or a symbol's name
    hue: str
    points: list[Point]
    width: float = 0
    dashes: str = ""  # "", "dashed" or "dotted"
    text: str = ""


def numbers(text: str) -> list[float]:
    return [float(number) for number in re.findall(r"-?[\d.]+", text)]


def points_in(text: str) -> list[Point]:
    values = numbers(text)
    return list(zip(values[::2], values[1::2]))


def hue_of(colour: str) -> str:
    """What a reader would call it. Mixing with white scales 255 - rgb, and keeps its direction."""
    rgb = numbers(colour) if colour.startswith("rgb") else [255 * (colour != "black")] * 3
    if min(rgb) == 255:
        return "white"
    if min(rgb) == max(rgb):
        return "black" if rgb[0] < 64 else "grey"

    def likeness(name: str) -> float:
        direction = [255 - part for part in HUES[name]]
        return sum((255 - a) * b for a, b in zip(rgb, direction)) / math.hypot(*direction)
    return max(HUES, key=likeness)


def text_of(element: ElementTree.Element) -> str:
    """Raised text follows a ^ and lowered text a _, and both end in a space."""
    text, drop = element.text or "", 0.0
    for span in element:
        drop += numbers(span.get("dy", "0"))[0]
        part = "".join(span.itertext())
        if abs(drop) > 1 and part:
            part = ("_" if drop > 0 else "^") + part + " "
        text += part + (span.tail or "").strip()
    return text.strip()


def strokes(path: str, style: dict[str, str]) -> Iterator[Shape]:
    colour = style["color"] if style["stroke"] == "currentColor" else style["stroke"]
    hue, dashes = hue_of(colour), ""
    if hue in HUES and sum(numbers(colour)) > sum(HUES[hue]):
        hue = f"pale {hue}"
    if "stroke-dasharray" in style:
        dash, gap, *_ = numbers(style["stroke-dasharray"])
        dashes = "dotted" if dash < gap / 2 else "dashed"
    for part in path.split("M"):
        if "L" in part:
            yield Shape("outline" if "Z" in part else "stroke", hue, points_in(part),
                        float(style.get("stroke-width", 1)), dashes)


def shapes_under(element: ElementTree.Element, inherited: dict[str, str]) -> Iterator[Shape]:
    style = inherited | element.attrib
    tag = element.tag.split("}")[-1]
    if tag == "defs" or style.get("class") == "gridline" or float(style.get("opacity", 1)) == 0:
        return
    place = points_in(style.get("transform", ""))[:1]
    if tag == "path":
        yield from strokes(style["d"], style)
    elif tag == "polygon":
        yield Shape("fill", hue_of(style["fill"]), points_in(style["points"]))
    elif tag == "use":
        symbol = style["{http://www.w3.org/1999/xlink}href"]
        yield Shape(SYMBOLS.get(symbol, symbol), hue_of(style["color"]), place)
    elif tag == "text" and text_of(element):
        (x, y), = place
        yield Shape("upright text" if "rotate" in style["transform"] else "text",
                    hue_of(style["fill"]), [(x, y - BASELINE)], text=text_of(element))
    else:
        for child in element:
            yield from shapes_under(child, style)


def read_svg(path: Path) -> tuple[float, list[Shape]]:
    """The width of the page, and all that is on it but the grid lines."""
    root = ElementTree.parse(path).getroot()
    return numbers(root.attrib["viewBox"])[2], list(shapes_under(root, {}))
