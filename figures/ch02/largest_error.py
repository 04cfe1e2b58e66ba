"""What the figure of the largest errors should show."""
import math

from figures.readback.figure import Figure

OPENS = 100    # the funnel says nothing of earlier steps
LEVEL = 1e-12  # the chance that a path ever leaves it


def describe(figure: Figure) -> None:
    keys = figure.keys
    last, begins = 10 ** keys["decades"], keys["begins"]
    decades = [(10 ** power, 10 ** (power + 1)) for power in range(int(keys["decades"]))]
    ending = "" if figure.is_narrow() else ", against the funnel of the theory"
    panel = figure.panel("The largest error in each decade" + ending, "step k",
                         "largest |w_k - w*|", log="xy")

    # After n steps the error is N(0, 1/n), and a union bound shares the level among the steps.
    z = math.sqrt(2 * math.log(2 * last / LEVEL))
    radii = figure.exact("radius", (z / math.sqrt(n) if n >= OPENS else math.nan
                                    for n, _ in decades))
    for decade, radius in zip(decades, radii):
        if decade[0] >= OPENS:
            panel.band("grey", decade, (panel.upward[0], radius))
            panel.line("black dashed", decade, (radius, radius))
    panel.tag("", radii[-1], "funnel")
    if begins < last:
        panel.line("vermilion", (begins, begins), panel.upward)
        panel.note("vermilion", "bias begins", x=begins)

    worst, above = [], []
    for arm, ink, name, after in [("unbiased", "blue", "no bias", 0),
                                  ("biased", "vermilion", "late bias", min(begins, last - 1))]:
        for path in figure.bundle(arm):
            for decade, error in zip(decades, path, strict=True):
                if decade[1] > after:
                    panel.line(ink, decade, (error, error))
        worst.append(max(path[-1] for path in figure.bundle(arm)))
        above.append(sum(path[-1] > radii[-1] for path in figure.bundle(arm)))
        panel.tag(ink, worst[-1], f"{name} {above[-1]} above")

    figure.says("Equation 2.10 with g = w - w^*, steps 1/k",
                f"bias of {keys['bias']} from step {begins}",
                f"funnel reaches {radii[-1]}", "Theorem 2.1",
                f"worst of {keys['shown']} paths errs by {worst[0]}, and {above[0]} rise",
                f"the worst errs by {worst[1]}, and {above[1]} do",
                f"{above[0]} of {keys['shown']} unbiased",
                f"{above[1]} of those with a late bias of {keys['bias']}")
