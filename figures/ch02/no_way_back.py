"""What the figure of the trap should show."""
from statistics import fmean

from figures.readback.figure import Figure


def describe(figure: Figure) -> None:
    keys = figure.keys
    panel = figure.panel("With no way back, the visits stop", "steps in the episode",
                         "visits to the first state", log="xy")
    ends = {}
    for world, ink, name in ("loop", "blue", "a way back"), ("trap", "vermilion", "a trap"):
        for path in figure.bundle(world):
            panel.line(ink, figure.data["steps"], path)
        ends[world] = fmean(path[-1] for path in figure.bundle(world))
        panel.tag(ink, ends[world], name)
    # Each step leaves with chance epsilon / 2.
    expected = 2 / keys["epsilon"]
    panel.level("black dashed", expected)
    panel.tag("", expected, f"2/ε = {expected}")
    figure.says(f"Definition 2.2 with varepsilon = {keys['epsilon']}",
                f"after {keys['K']} steps, our {keys['shown']} episodes average {ends['loop']}",
                f"2/varepsilon = {expected} on average", f"ours average {ends['trap']}",
                f"near {expected}")
