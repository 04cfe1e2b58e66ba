"""What the figure of the three descents should show."""
import math
from statistics import fmean, pvariance

from figures.readback.figure import Figure

START = (-1.5, 1.5)


def describe(figure: Figure) -> None:
    keys, data = figure.keys, figure.data
    batch, k0, cloud = keys["batch"], keys["k0"], (data["point_x"], data["point_y"])
    x, y = map(fmean, cloud)
    paths = figure.panel("Paths to the centre of a cloud", "first coordinate of w",
                         "second coordinate")
    paths.symbols("dot", "grey", *cloud)
    paths.symbols("plus", "black", [x], [y])
    paths.note("grey", "start", *START)
    angles = [math.radians(degrees) for degrees in range(361)]
    for radius in (0.45 * i for i in range(1, 6)):
        paths.line("grey", (x + radius * math.cos(t) for t in angles),
                   (y + radius * math.sin(t) for t in angles), may_leave=True)

    errors = figure.panel("Noise takes over near the centre", "step k", "mean square error",
                          log="xy")
    spread = sum(pvariance(coordinate) for coordinate in cloud)
    for way, ink, symbol, noise, name in [
            ("full", "black dashed", "triangle", 0, "exact gradient"),
            ("batch", "blue", "dot", spread / batch, f"batch of {batch}"),
            ("single", "orange", "ring", spread, "one sample")]:
        square = [math.dist(START, (x, y)) ** 2]
        for k in range(1, int(keys["K"])):
            step = 1 / (k + k0)
            square.append((1 - step) ** 2 * square[-1] + step ** 2 * noise)
        exact = figure.exact(f"square_{way}", (square[int(k) - 1] for k in data["k"]))
        paths.line(ink, data[f"x_{way}"], data[f"y_{way}"])
        errors.line(ink, data["k"], exact)
        errors.symbols(symbol, ink.split()[0], data["k"], data[f"square_{way}"])
        errors.tag(ink.split()[0], exact[-1], name)

    figure.says(f"of {len(cloud[0])} points (grey)", r"\tfrac12\mathbb{E}|w - X|^2",
                f"steps 1/(k + {k0})", f"at {batch} sampled points",
                f"the first {len(data['x_full']) - 1} steps", f"over {keys['R']} paths",
                "like 1/k instead of 1/k^2")
